//! What a student gets: no loss for the machine, a habit or a compiler; and for a mistake, its line and a repair.

mod builds;
mod causes;
#[path = "../common/mod.rs"]
mod common;
mod compilers;
mod evidence;
mod habits;
mod lines;
mod machine;
mod repairs;

use common::Folder;
use framegrade::internal::results::Submission;

const DIAGNOSE: &[(&str, &str)] = &[("FRAMEGRADE_SCORES_ONLY", "0")];
const DOUBLE: &str = "print(2 * int(input('N: ')))";

/// A recorded assignment `lab` of 10 points. `top` goes before its item; each case is named by its index.
fn lab((name, text): (&str, &str), top: &str, cases: &[&str]) -> Folder {
    let folder = Folder::new();
    let names: Vec<String> = (0..cases.len()).map(|index| format!("c{index}")).collect();
    names.iter().zip(cases).for_each(|(name, script)| _ = folder.write(&format!("lab/cases/{name}.in"), script));
    let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = {names:?}");
    let toml = format!("format = 1\nname = 'lab'\nreference = {{ source = '{name}' }}\n{top}\n{item}");
    folder.write("lab/assignment.toml", toml).write(&format!("lab/{name}"), text);
    folder.command("record lab").assert().success();
    folder
}

/// Grades `programs` as a class, with these variables set. The results are in the order of their names.
fn grade(folder: &Folder, env: &[(&str, &str)], programs: &[(&str, &str)]) -> Vec<Submission> {
    programs.iter().for_each(|(name, text)| _ = folder.write(&format!("class/{name}"), text));
    folder.command("grade lab class --out out --unsafe-unconfined").envs(env.iter().copied()).assert().success();
    folder.results("out").submissions
}

#[track_caller]
fn assert_full_marks(results: &[Submission]) {
    let lost: Vec<_> = results.iter().filter(|result| result.score.is_none_or(|score| score.to_f64() < 10.0)).collect();
    assert!(lost.is_empty() && !results.is_empty(), "{lost:#?}");
}
