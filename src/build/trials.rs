//! Builds a copy of a submission that has probes, with the code that runs its trials in each language.

use std::path::Path;

use super::given::Merged;
use super::job::Job;
use super::toolchain::{self, Tool};
use super::{Build, Builder, Language, Purpose, RECIPE, own};
use crate::model::assignment::BuildSettings;
use crate::support::error::Result;
use crate::support::files::{self, File, Files, Key};

pub const PYTHON: (&str, &str) =
    ("framegrade_trials.py", include_str!("../languages/python/support/framegrade_trials.py"));
pub const JAVA_CLASS: &str = "framegrade.FramegradeTrials";
const OBJECT: &str = ".framegrade/trials.o";

impl Builder {
    /// Builds `files`, whose probes call that code. `None` where the assignment builds in a way of its own.
    /// If it does not build, the message is all that the compiler printed.
    pub fn build_for_trials(&self, files: &Files, settings: &BuildSettings, root: &Path) -> Result<Option<Build>> {
        let merged = Merged::new(files, settings, root)?;
        (!own::applies(settings)).then(|| self.build_as(&merged, settings, Purpose::Trials)).transpose()
    }
}

/// The path and the text of the Java class.
pub fn java() -> (String, File) {
    let text = format!("package framegrade; {}", include_str!("../languages/java/support/FramegradeTrials.java"));
    (format!("{}.java", JAVA_CLASS.replace('.', "/")), File::new(text))
}

/// [`OBJECT`] for a program in `language`. It is compiled once.
pub fn native(builder: &Builder, tool: &Tool, language: Language) -> Result<Files> {
    let key = Key::default().part(RECIPE).part(&tool.identity).value(&language).part(OBJECT).finish();
    let folder = builder.once(&key, |to| {
        let job = Job::new(tool).args(["-O1", "-c", "-x", if language == Language::C { "c" } else { "c++" }]);
        let source = Files::from([("trials.c".into(), File::new(include_str!("../languages/c/support/trials.c")))]);
        let done = job.args(["trials.c", "-o", "trials.o"]).run(builder, &source)?;
        let object = done.file("trials.o")?.ok_or_else(|| toolchain::broken(language, &[], false, &done.why()))?;
        files::write(&Files::from([(OBJECT.into(), object)]), to)
    })?;
    files::read(&folder)
}
