//! Generates `docs/reference/commands.md` from the command line's own help.

use std::collections::BTreeSet;

use clap::{Arg, Command};
use framegrade::internal::{COMMANDS_BY_JOB, command_line};

use crate::common::framegrade;
use crate::{assert_current, row, table_head};

const INTRODUCTION: &str = "\
<!-- Generated from src/cli by `UPDATE_MANUAL=1 cargo test --test manual`. Do not edit. -->
# Commands

This page lists every command and option. `framegrade COMMAND --help` prints the same text.

| Exit code | Meaning |
|---|---|
| 0 | Yes: the command is done, the program has full marks, or nothing differs |
| 1 | No: the program lost points, a snapshot differs, or a fault was found |
| 2 | The call or the assignment is wrong. The message says what to change |
| 3 | The grader failed, for example because a compiler is missing |

[Environment variables](environment.md) and the [keys of `assignment.toml`](keys.md) have pages of their own.
";

fn argument(argument: &Arg) -> String {
    let value = argument.get_value_names().map_or("", |names| names[0].as_str());
    let takes_value = argument.get_action().takes_values();
    let name = match argument.get_long() {
        Some(long) if takes_value => format!("`--{long} {value}`"),
        Some(long) => format!("`--{long}`"),
        None => format!("`{value}`"),
    };
    let short = argument.get_short().map(|short| format!(", `-{short}`")).unwrap_or_default();
    let mut help = argument.get_help().unwrap_or_else(|| panic!("{name} has no help")).to_string();
    if let ([default], true) = (argument.get_default_values(), takes_value) {
        help += &format!(" [default: {}]", default.display());
    }
    if let Some(variable) = argument.get_env() {
        help += &format!(" [default: on if ${} is true]", variable.display());
    }
    let values = if takes_value { argument.get_possible_values() } else { Vec::new() };
    let values = values.iter().map(|value| match value.get_help() {
        Some(help) => format!("<br>`{}`: {help}", value.get_name()),
        None => format!("<br>`{}`", value.get_name()),
    });
    help.extend(values);
    row([&(name + &short), &help])
}

fn section(command: &mut Command) -> String {
    let about = command.get_long_about().or(command.get_about()).unwrap().to_string();
    // clap drops the full stop of a summary.
    let about: String = about.split("\n\n").map(|part| part.trim_end_matches('.').to_owned() + ".\n\n").collect();
    let usage = command.render_usage().to_string().replace("Usage: ", "");
    let mut text = format!("\n### {}\n\n{about}```text\n{usage}\n```\n", command.get_name());
    let is_listed = |it: &&Arg| !it.is_hide_set() && it.get_id() != "help";
    let rows: String = command.get_arguments().filter(is_listed).map(argument).collect();
    if !rows.is_empty() {
        text += &format!("\n{}{rows}", table_head(["Argument", "Meaning"]));
    }
    text.extend(command.get_after_help().map(|more| format!("\n{more}\n")));
    text
}

#[test]
fn the_reference_of_commands_is_current() {
    let mut all = command_line();
    all.build();
    let mut page = format!("{INTRODUCTION}\n{}", table_head(["Job", "Commands"]));
    for (job, names) in COMMANDS_BY_JOB {
        let links: Vec<String> = names.iter().map(|name| format!("[`{name}`](#{name})")).collect();
        page += &row([job, &links.join(", ")]);
    }
    for (job, names) in COMMANDS_BY_JOB {
        page += &format!("\n## {job}\n");
        page.extend(names.iter().map(|name| section(all.find_subcommand_mut(name).unwrap())));
    }
    assert_current("docs/reference/commands.md", &page);
}

#[test]
fn the_help_lists_every_command_once_and_starts_with_a_newcomers() {
    let printed = framegrade().arg("--help").assert().success().get_output().stdout.clone();
    let help = String::from_utf8(printed).unwrap();
    let entries = help.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
    let listed: Vec<&str> = entries.map(|(name, _)| name).filter(|name| !name.starts_with('-')).collect();
    assert_eq!(listed[..3], ["init", "check", "grade"]);
    let all = command_line();
    let commands: BTreeSet<&str> = all.get_subcommands().map(Command::get_name).collect();
    assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (commands.len(), commands));
}
