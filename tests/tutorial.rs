//! Follows `docs/tutorial.md` as it stands: saves its files, runs its commands, and compares what they print.

mod common;

use std::path::Path;

use assert_cmd::Command;
use common::Folder;
use framegrade::internal::files;

/// Runs a command of the page. With `--play`, it is typed what the page shows after the bank's prompts.
fn run(folder: &Folder, command: &str, shown: &str) {
    let programs = Path::new(env!("CARGO_BIN_EXE_framegrade")).parent().unwrap();
    let typed = shown.lines().filter_map(|line| line.strip_prefix("Choice: ").or(line.strip_prefix("Amount: ")));
    let keys: String = typed.filter(|_| command.contains("--play")).map(|line| format!("{line}\n")).collect();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(folder.path()).write_stdin(keys);
    shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    shell.env("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    shell.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY").env_remove("CLICOLOR_FORCE");
    let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    let trimmed = |text: &str| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    assert!(trimmed(&printed) == trimmed(shown), "$ {command}\nThe page says:\n{shown}\nIt printed:\n{printed}");
}

#[test]
fn the_tutorial_leads_from_an_empty_folder_to_a_graded_class() {
    let (page, folder) = (include_str!("../docs/tutorial.md"), Folder::new());
    for block in page.split("\n```").skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap();
        if let Some((_language, file)) = label.split_once(' ') {
            folder.write(file, format!("{text}\n"));
        } else if label == "console" {
            for step in format!("\n{text}").split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                run(&folder, command, shown);
            }
        }
    }
    assert_eq!(folder.results("results").submissions.len(), 4);
    assert!(folder.read("bank/assignment.toml").lines().count() <= 30);
    let mut made = files::read(&folder.path().join("bank")).unwrap();
    made.remove("assignment.schema.json");
    let text = |files: files::Files| files.into_iter().map(|(name, file)| (name, file.text())).collect::<Vec<_>>();
    assert_eq!(text(made), text(files::read("examples/bank".as_ref()).unwrap()));
}
