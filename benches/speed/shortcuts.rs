//! What each shortcut saves: the processor time of a class with an empty cache, with the shortcut and without.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use framegrade::internal::class::read_results;
use framegrade::internal::sandbox::Shortcut;

use crate::Result;
use crate::class::{forty, grade};
use crate::course::Course;
use crate::measure::Target::{AtLeast, Unset};
use crate::measure::{Row, Target, medians, run, shown};
use crate::shell_loop::{CLASSES, clocks, recorded, samples};

/// A shortcut that saves less than this percentage of any real class's time is not worth its risk.
const LEAST_SAVING: f64 = 20.0;

struct Class {
    name: String,
    assignment: PathBuf,
    submissions: PathBuf,
}

impl Class {
    /// `folder` holds the assignment `lab` and the folder `class`.
    fn of(course: &Course, name: &str, folder: &Path) -> Result<Self> {
        Ok(Self { name: name.into(), assignment: recorded(course, folder)?, submissions: folder.join("class") })
    }
}

/// A row for each shortcut that is in use here: on the samples that it is meant for, or on every class that [`CLASSES`] names.
pub fn each(course: &Course) -> Result<Vec<Row>> {
    let in_use = || Shortcut::ALL.into_iter().filter(|shortcut| course.vexed.sandbox.takes(*shortcut));
    let mut rows = Vec::new();
    if let Some(folders) = env::var_os(CLASSES) {
        for folder in env::split_paths(&folders) {
            let class = Class::of(course, &folder.display().to_string(), &folder.canonicalize()?)?;
            for shortcut in in_use() {
                rows.push(saving(course, shortcut, &class, Unset)?);
            }
        }
        return Ok(rows);
    }
    for shortcut in in_use() {
        rows.push(saving(course, shortcut, &samples_for(course, shortcut)?, AtLeast(LEAST_SAVING))?);
    }
    Ok(rows)
}

fn samples_for(course: &Course, shortcut: Shortcut) -> Result<Class> {
    let (language, extension) = match shortcut {
        Shortcut::ProgramForkServer | Shortcut::PrecompiledHeaders => {
            let submissions = course.class(&forty(course))?;
            return Ok(Class { name: "40 Vexed samples".into(), assignment: "vexed".into(), submissions });
        }
        Shortcut::PythonForkServer => ("Python", "py"),
        Shortcut::JavacServer => ("Java", "java"),
        Shortcut::CompilerForkServer | Shortcut::LoopTracing => ("C", "c"),
    };
    // The samples' loop that counts would take most of the time, with every shortcut and without.
    let folder = samples(course, extension)?;
    for entry in fs::read_dir(folder.join("class"))? {
        let path = entry?.path();
        let text = fs::read_to_string(&path)?;
        if text.contains(" -= 1") {
            match shortcut {
                Shortcut::LoopTracing => fs::write(&path, text.replace(" -= 1", " -= 0").replace(" += 1", " += 0"))?,
                _ => fs::remove_file(&path)?,
            }
        }
    }
    Class::of(course, &format!("{language} samples"), &folder)
}

fn saving(course: &Course, shortcut: Shortcut, class: &Class, target: Target) -> Result<Row> {
    let graded = |disabled: &str| -> Result<(Duration, Vec<_>)> {
        let (cache, out) = (course.fresh()?, course.fresh()?);
        let mut command = grade(&class.assignment, &class.submissions, &out);
        command.env("XDG_CACHE_HOME", cache).env("FRAMEGRADE_DISABLE", disabled);
        let [_, processor] = clocks(|| run(&mut command).map(drop))?;
        Ok((processor, read_results(&out)?.submissions.iter().map(|result| result.score).collect()))
    };
    let [with, without] = medians(3, || {
        let ((with, scores), (without, plain_scores)) = (graded("")?, graded(shortcut.name())?);
        if scores != plain_scores {
            return Err(format!("`{}` changes a score of {}", shortcut.name(), class.name).into());
        }
        Ok([with, without])
    })?;
    Ok(Row {
        work: format!("Processor time that `{}` saves on {}", shortcut.name(), class.name),
        measured: format!("{} with, {} without", shown(with), shown(without)),
        figure: 100.0 * (1.0 - with.div_duration_f64(without)),
        unit: "%",
        target,
    })
}
