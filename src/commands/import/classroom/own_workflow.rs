//! Reads a workflow that grades with commands of the course's own, and with none of Classroom's actions.
//!
//! Each step that runs something is a test, and passes if it exits with 0. Which of them look at the student's work
//! is found by a run without it.

use yaml_rust2::Yaml;

use super::steps::{Step, condition, entering, text};
use super::{command, matrix};
use crate::commands::import::{Course, Folder, Source};
use crate::support::error::Result;

/// A workflow is assumed to grade if its file name contains one of these. The likelier ones come first.
const OF_GRADING: [&str; 5] = ["classroom", "grad", "evalu", "test", "check"];

/// The course that the workflow `name` gives. It has no items if no step is a test that can be run here.
pub fn read(source: &Source, name: &str) -> Result<Course> {
    let mut course = super::read(source, "a workflow with commands of its own", steps(&source.folder.yaml(name)?))?;
    course.needs_a_pass = true;
    let why = if course.items.is_empty() {
        "it is a workflow with no step that tests the work here"
    } else {
        "any points that its commands work out; each step that tests the work has one point"
    };
    course.leave_out(&[name], why);
    Ok(course)
}

/// The workflow that grades, if there is one.
pub fn find(folder: &Folder) -> Option<&String> {
    let rank = |name: &String| {
        let file = name.strip_prefix(".github/workflows/")?.to_lowercase();
        OF_GRADING
            .iter()
            .position(|word| file.contains(word))
            .filter(|_| file.ends_with(".yml") || file.ends_with(".yaml"))
    };
    folder.names.iter().filter_map(|name| Some((rank(name)?, name))).min().map(|(_, name)| name)
}

fn steps(workflow: &Yaml) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for job in workflow["jobs"].as_hash().into_iter().flat_map(|jobs| jobs.values()) {
        for run in matrix::runs(job) {
            let mut before = String::new();
            let is_on = |step: &&Yaml| condition(step).is_none_or(|it| it != "false");
            for step in run.iter().filter(is_on).filter(|step| step["run"].as_str().is_some()) {
                let script = script_of(step, job, workflow);
                let commands = command::simple_commands(&command::without_installing(&script));
                let prepares = |words: &Vec<String>| {
                    // `make` builds, and `make test` tests.
                    command::only_prepares(words) && !(words[0] == "make" && words.len() > 1) || words[0] == "echo"
                };
                if commands.is_some_and(|all| all.iter().all(prepares)) {
                    // Each step starts in the top folder.
                    before += &if script.contains("cd ") { format!("({script}\n)\n") } else { script + "\n" };
                    continue;
                }
                let obstacle = if script.contains("${{") {
                    Some("it depends on a value that only GitHub has".into())
                } else if !["", "bash", "sh"].contains(&&*text(&step["shell"])) {
                    Some("it is not a command of bash".into())
                } else {
                    None
                };
                let setup = if obstacle.is_none() { std::mem::take(&mut before) } else { String::new() };
                // A matrix of systems or versions repeats a step.
                if !steps.iter().any(|known| (&known.setup, &known.run) == (&setup, &script)) {
                    let plain = Step { is_plain_step: true, condition: condition(step), ..Step::default() };
                    steps.push(Step { name: text(&step["name"]), setup, run: script, obstacle, ..plain });
                }
            }
        }
    }
    steps
}

/// A step's commands, after those that give it its variables and its folder.
fn script_of(step: &Yaml, job: &Yaml, workflow: &Yaml) -> String {
    let quoted = |value: &Yaml| crate::support::escape::shell(&text(value));
    let variables = [workflow, job, step].into_iter().flat_map(|level| level["env"].as_hash()).flatten();
    let known = variables.filter(|(_, value)| !text(value).contains("${{"));
    let mut script: String = known.map(|(key, value)| format!("export {}={}\n", text(key), quoted(value))).collect();
    script.extend(entering(step, job, workflow));
    script + text(&step["run"]).trim()
}
