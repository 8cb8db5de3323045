//! Gives a workflow's variables to the commands of its tests.

use std::collections::BTreeMap;

use yaml_rust2::Yaml;

use super::steps::{Step, text};
use crate::commands::import::Folder;
use crate::commands::import::folder::mentions;
use crate::support::escape;

/// Prepends `export` commands for the `env` of `levels` to the test's commands. The levels are the workflow, the job
/// and the step.
///
/// A variable of the workflow or the job is probably meant for another step, unless the commands or the folder's code
/// mention it. Such a variable is not exported, but listed in `test.unapplied`. So is a variable whose value only
/// GitHub has.
pub fn export(folder: &Folder, levels: [&Yaml; 3], test: &mut Step) {
    let variables = levels.iter().flat_map(|level| level["env"].as_hash()).flatten();
    let variables: BTreeMap<String, String> = variables.map(|(key, value)| (text(key), text(value))).collect();
    let mut exports = String::new();
    for (key, value) in variables {
        let is_in_code = || folder.sources().is_ok_and(|all| all.values().any(|file| mentions(&file.text(), &key)));
        let is_used = !levels[2]["env"][key.as_str()].is_badvalue()
            || mentions(&test.run, &key)
            || mentions(&test.setup, &key)
            || is_in_code();
        if is_used && !value.contains("${{") {
            exports += &format!("export {key}={}\n", escape::shell(&value));
        } else {
            test.unapplied.push(format!("env: {key}"));
        }
    }
    for script in [&mut test.setup, &mut test.run].into_iter().filter(|script| !script.trim().is_empty()) {
        script.insert_str(0, &exports);
    }
}
