//! Our own code that is linked into a program. Each object file is compiled once for each compiler.

use std::path::PathBuf;

use crate::build::job::{Job, OURS};
use crate::build::toolchain::{self, Tool};
use crate::build::{Builder, Language, RECIPE, Work};
use crate::support::error::Result;
use crate::support::files::{self, File, Files, Key};

/// The code that runs trials, for a program that has probes.
pub fn for_trials(builder: &Builder, tool: &Tool, language: Language) -> Result<Files> {
    // Use `-fno-plt`, since the runner shares its memory with the trial, which could overwrite the table that PLT calls
    // go through.
    compiled(builder, tool, language, "trials", include_str!("support/trials.c"), &["-O1", "-fno-plt", "-fPIC"])
}

/// The same code as a library, which runs trials of a program that was built in the usual way.
pub fn trial_library(builder: &Builder, language: Language) -> Result<PathBuf> {
    const LIBRARY: &str = "libtrials.so";
    let tool = builder.toolchain.of(language)?;
    let objects = for_trials(builder, &tool, language)?;
    let folder = builder.once(&Key::default().part(LIBRARY).files(&objects).finish(), |to| {
        let done = Job::new(&tool).args(["-shared", "-o", LIBRARY]).args(objects.keys()).run(builder, &objects)?;
        let made = done.file(LIBRARY)?.ok_or_else(|| toolchain::broken(language, &[], false, &done.why()))?;
        files::write(&Files::from([(LIBRARY.into(), made)]), to)
    })?;
    Ok(folder.join(LIBRARY))
}

/// The code that steers the draws of `<random>`, if the program names one of its engines.
pub fn for_draws(work: &Work<'_>, tool: &Tool, language: Language) -> Result<Files> {
    const ENGINES: [&str; 4] = ["mt19937", "default_random_engine", "minstd_rand", "random_device"];
    let names_engine = |file: &File| {
        let text = file.text();
        ENGINES.iter().any(|engine| text.contains(engine))
    };
    if language != Language::Cpp || !work.merged.files.values().any(names_engine) {
        return Ok(Files::new());
    }
    // `draws.cpp` reads an engine through another type of the same layout. That is safe only without optimisation.
    let flags = ["-O0", "-fPIC", "-std=gnu++11"];
    compiled(work.builder, tool, language, "draws", include_str!("support/draws.cpp"), &flags)
}

fn compiled(
    builder: &Builder,
    tool: &Tool,
    language: Language,
    name: &str,
    source: &str,
    flags: &[&str],
) -> Result<Files> {
    let key = Key::default().part(RECIPE).part(&tool.identity).value(&language).part(name).finish();
    let folder = builder.once(&key, |to| {
        let (unit, object) = (format!("{name}.c"), format!("{name}.o"));
        let job = Job::new(tool).args(flags).args(["-c", "-x", if language == Language::C { "c" } else { "c++" }]);
        let done = job.args([&unit, "-o", &object]).run(builder, &Files::from([(unit.clone(), File::new(source))]))?;
        let made = done.file(&object)?.ok_or_else(|| toolchain::broken(language, &[], false, &done.why()))?;
        files::write(&Files::from([(format!("{OURS}/{object}"), made)]), to)
    })?;
    files::read(&folder)
}
