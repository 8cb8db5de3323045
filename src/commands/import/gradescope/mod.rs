//! Reads what a Gradescope autograder's `run_autograder` does around its tests.
//!
//! If it only copies files and starts unit tests, these become a suite. If it does more, [`own_script`] runs it.

pub mod own_script;

use super::{Folder, suites};
use crate::build::names;
use crate::build::outside::GRADESCOPE_ENTRY;
use crate::model::assignment::fits;
use crate::support::error::Result;
use crate::support::files;

/// Where Gradescope puts the student's files and the course's. Here they share one folder.
pub const FOLDERS: [&str; 2] = ["/autograder/submission", "/autograder/source"];
/// Commands that only put files in place, or talk.
const HARMLESS: [&str; 13] =
    ["cp", "mv", "cd", "mkdir", "echo", "ls", "set", "exit", "chmod", "rm", "true", "cat", "tee"];

#[derive(Default)]
pub struct Script {
    /// The paths, among the course's files, to which it copies the student's.
    pub handed_in: Vec<String>,
    /// The script's lines that do anything other than put files in place and start the tests.
    pub other_lines: Vec<String>,
}

pub fn script(folder: &Folder) -> Result<Script> {
    let mut script = Script::default();
    let Some(name) = folder.called(GRADESCOPE_ENTRY).next() else { return Ok(script) };
    let (text, mut has_started) = (folder.text(name)?, false);
    let tests = suites::files_of_tests(folder)?;
    let is_test = |path: &&String| {
        !path.contains("submission/") && tests.iter().any(|it| fits(names::base(path), names::base(it)))
    };
    let text = text.replace("\\\n", " ");
    for (line, words) in text.lines().flat_map(|line| commands_of(line).into_iter().map(move |words| (line, words))) {
        let paths: Vec<&String> = words.iter().skip(1).filter(|word| !word.starts_with('-')).collect();
        match (words.first().map(String::as_str), &paths[..]) {
            (Some("cp" | "mv"), [from, to]) if from.contains("submission/") && names::is_source(from) => {
                let within = to.split_once("source").map_or(to.as_str(), |(_, within)| within);
                let path = if names::is_source(to) { within.into() } else { format!("{within}/{}", names::base(from)) };
                let path = files::normal(&format!("{}{path}", names::folder(name)));
                script.handed_in.extend(path.filter(|path| !path.contains(['*', '$'])));
            }
            // These change which tests there are.
            (Some("rm"), _) if paths.iter().any(is_test) => script.other_lines.push(line.trim().into()),
            (Some("cp" | "mv"), [from, to])
                if (is_test(from) || is_test(to))
                    && names::base(to).contains('.')
                    && !to.ends_with('.')
                    && !names::same_base(from, to) =>
            {
                script.other_lines.push(line.trim().into());
            }
            (Some(tool), _) if tool.starts_with("python") && !has_started => has_started = true,
            (Some(tool), _) if !HARMLESS.contains(&tool) => script.other_lines.push(line.trim().into()),
            _ => {}
        }
    }
    script.other_lines.dedup();
    Ok(script)
}

/// The words of each command of a line.
fn commands_of(line: &str) -> Vec<Vec<String>> {
    let spaced = line.replace(';', " ; ").replace("&&", " ; ").replace('|', " ; ");
    let words = shlex::split(&spaced).unwrap_or_else(|| vec![line.into()]);
    words.split(|word| word == ";").map(Vec::from).collect()
}

/// The path of the folder's `run_autograder`, unless all that it does is to start unit tests with Gradescope's runner.
pub fn own_script_in(folder: &Folder) -> Result<Option<&String>> {
    let Some(entry) = folder.called(GRADESCOPE_ENTRY).next() else { return Ok(None) };
    let is_standard = folder.sources()?.values().any(suites::starts_gradescope)
        && !suites::files_of_tests(folder)?.is_empty()
        && script(folder)?.other_lines.is_empty();
    Ok((!is_standard).then_some(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_of_a_line_is_read() {
        let root = tempfile::tempdir().unwrap();
        let others = ["cd source && python3 run_tests.py && python3 curve.py", "rm test_old.py"];
        let text = format!("# Don't edit; thanks\nmkdir -p out; cp test_old.py out/ || true\n{}", others.join("\n"));
        std::fs::write(root.path().join(GRADESCOPE_ENTRY), text).unwrap();
        std::fs::write(root.path().join("test_old.py"), "def test(): pass").unwrap();
        assert_eq!(script(&Folder::read(root.path()).unwrap()).unwrap().other_lines, others);
    }
}
