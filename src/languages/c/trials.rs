//! The code that runs trials, which is linked into a program that has probes.

use crate::build::job::Job;
use crate::build::toolchain::{self, Tool};
use crate::build::{Builder, Language, RECIPE};
use crate::support::error::Result;
use crate::support::files::{self, File, Files, Key};

const OBJECT: &str = ".framegrade/trials.o";

/// [`OBJECT`] for a program in `language`. It is compiled once.
pub fn runner(builder: &Builder, tool: &Tool, language: Language) -> Result<Files> {
    let key = Key::default().part(RECIPE).part(&tool.identity).value(&language).part(OBJECT).finish();
    let folder = builder.once(&key, |to| {
        let job = Job::new(tool).args(["-O1", "-c", "-x", if language == Language::C { "c" } else { "c++" }]);
        let source = Files::from([("trials.c".into(), File::new(include_str!("support/trials.c")))]);
        let done = job.args(["trials.c", "-o", "trials.o"]).run(builder, &source)?;
        let object = done.file("trials.o")?.ok_or_else(|| toolchain::broken(language, &[], false, &done.why()))?;
        files::write(&Files::from([(OBJECT.into(), object)]), to)
    })?;
    files::read(&folder)
}
