//! Follows the README, the tutorial and the guides as a reader would, each in an empty folder.
//!
//! A code block whose label has a path, such as `python lab/solution.py`, is saved under that path. In a `console`
//! block, each line that starts with `$ ` is run, and must print the lines below it. There, `...` stands for any lines.

use std::path::Path;

use assert_cmd::Command;
use framegrade::internal::files;

use crate::common::Folder;
use crate::{assert_current, in_repository, read};

const FENCE: &str = "\n```";
const ANY_LINES: &str = "...";

/// What a command of the page prints. With `--play`, it is typed what the page shows after the tutorial's prompts.
fn run(folder: &Folder, command: &str, shown: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_framegrade")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(folder.path());
    if command.contains("--play") {
        let typed = shown.lines().filter_map(|line| line.strip_prefix("Choice: ").or(line.strip_prefix("Amount: ")));
        shell.write_stdin(typed.map(|line| format!("{line}\n")).collect::<String>());
    }
    shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    shell.env("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    shell.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY").env_remove("CLICOLOR_FORCE");
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [ANY_LINES, rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// Runs the commands of a `console` block. Returns the block, with today's output wherever the page's is wrong.
fn run_block(folder: &Folder, block: &str) -> String {
    let mut today = String::from("console");
    for step in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = run(folder, command, shown);
        let [shown, printed] = [shown, &printed].map(|text| text.lines().map(str::trim_end).collect::<Vec<_>>());
        today += &format!("\n$ {command}");
        let lines = if matches(&shown, &printed) { shown } else { printed };
        today.extend(lines.iter().map(|line| format!("\n{line}")));
    }
    today
}

/// Follows the page at `path`, and returns the folder in which that was done.
fn follow(path: &str) -> Folder {
    let (page, folder) = (read(path), Folder::new());
    assert!(page.contains("```console\n$ "), "{path} runs no command");
    let mut parts: Vec<String> = page.split(FENCE).map(str::to_owned).collect();
    for block in parts.iter_mut().skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap();
        if let Some((_language, file)) = label.split_once(' ') {
            folder.write(file, format!("{text}\n"));
        } else if label == "console" {
            *block = run_block(&folder, text);
        }
    }
    assert_current(path, &parts.join(FENCE));
    folder
}

#[test]
fn dots_stand_for_whole_lines_only() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(matches(&["a", "..."], &["a"]));
    assert!(!matches(&["a", "...", "d"], &["a", "d", "e"]));
    assert!(!matches(&["a..."], &["ab"]));
}

#[test]
fn the_readme_shows_what_happens() {
    follow("README.md");
}

#[test]
fn the_tutorial_leads_from_an_empty_folder_to_a_graded_class() {
    let folder = follow("docs/tutorial.md");
    assert_eq!(folder.results("results").submissions.len(), 5);
    assert!(folder.read("bank/assignment.toml").lines().count() <= 30);
    let mut made = files::read(&folder.path().join("bank")).unwrap();
    made.remove("assignment.schema.json");
    let text = |files: files::Files| files.into_iter().map(|(name, file)| (name, file.text())).collect::<Vec<_>>();
    assert_eq!(text(made), text(files::read(&in_repository("examples/bank")).unwrap()));
}

/// A test for each guide, and one that no guide lacks a test.
macro_rules! guides {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            follow(&format!("docs/guides/{}.md", stringify!($name).replace('_', "-")));
        })*

        #[test]
        fn every_guide_is_followed() {
            let pages = files::read(&in_repository("docs/guides")).unwrap();
            let followed = [$(stringify!($name).replace('_', "-") + ".md"),*];
            assert_eq!(pages.keys().cloned().collect::<Vec<_>>(), followed);
        }
    };
}

guides!(board_game, calculation, command_line_tool, existing_tests, functions, game_of_chance, menu, unit_tests);
