//! Finds the mistakes in the settings that stand by themselves: `[build]`, `[referee]` and a criterion's `rule`.

use std::path::Path;

use super::existing;
use crate::assignment::{Assignment, BuildSettings, Name, SourceRule};
use crate::support::error::Result;
use crate::support::files;

/// Checks the settings against the assignment's folder. The message says what is wrong and how to fix it.
pub fn check_build(build: &BuildSettings, root: &Path) -> Result<(), String> {
    let given = [("replace", &build.replace), ("supply", &build.supply), ("driver", &build.driver)];
    for (key, paths) in given {
        if let Some(path) = paths.iter().find(|path| path.is_empty() || !root.join(path).exists()) {
            return Err(format!(
                "`{key}` names `{path}`, which is not there; give a path from the assignment's folder"
            ));
        }
    }
    for (key, names) in [("require", &build.require), ("link", &build.link)] {
        if let Some(name) = names.iter().find(|name| !files::is_name(name)) {
            return Err(format!("`{key}` names `{name}`; give the name of a student's file, such as `Board.cpp`"));
        }
    }
    if !build.link.is_empty() && build.driver.is_empty() {
        return Err("`link` says what is linked with a driver; add `driver`, or remove `link`".into());
    }
    if !build.flags.is_empty() && (build.command.is_some() || build.run.is_some()) {
        return Err("`flags` has no effect beside `command` or `run`; put the flags in the command".into());
    }
    if let Some(flag) = build.flags.iter().find(|flag| flag.starts_with('-') && flag.contains(" -")) {
        return Err(format!("`flags` holds `{flag}` as one argument; give each in its own quotes"));
    }
    if build.command.as_ref().is_some_and(|command| command.trim().is_empty()) {
        return Err("`command` is empty; give a shell command, or remove it".into());
    }
    if build.run.is_some() && build.run_words().is_empty() {
        return Err("`run` is empty or has an unclosed quote; give a command such as `./game`".into());
    }
    Ok(())
}

/// Checks the `[referee]` table.
pub fn check_referee(assignment: &Assignment) -> Result<()> {
    let Some(settings) = &assignment.referee else { return Ok(()) };
    let fault = |message: &str, help: &str| {
        Err(assignment.error_at(&Name::found_in(&assignment.text, "[referee]"), message).help(help))
    };
    if settings.source.is_some() == settings.command.as_ref().is_some_and(|command| !command.is_empty()) {
        return fault(
            "the referee needs either `source` or `command`",
            "write `source = \"referee.py\"`, naming its file or folder",
        );
    }
    if assignment.dialogue.is_some() || !assignment.reply_rules.is_empty() {
        return fault(
            "a referee chooses every line, so [dialogue] and [[reply]] would have no effect",
            "remove them, or the referee",
        );
    }
    settings.source.iter().try_for_each(|source| existing(assignment, source).map(drop))
}

/// Says what is wrong with the rule itself, and how to fix it.
pub fn check_rule(rule: &SourceRule) -> Result<(), String> {
    let demand = |holds: bool, problem: &str| if holds { Ok(()) } else { Err(problem.to_owned()) };
    match rule {
        SourceRule::All { of } => {
            demand(!of.is_empty(), "`of` is empty; list the rules that must hold")?;
            of.iter().try_for_each(check_rule)
        }
        SourceRule::Functions { at_least: 0, .. }
        | SourceRule::Uses { at_least: 0, .. }
        | SourceRule::Query { at_least: Some(0), .. } => Err("`at_least = 0` always holds; write 1 or more".into()),
        SourceRule::Avoids { constructs, names, includes } => demand(
            constructs.len() + names.len() + includes.len() > 0,
            "this rule avoids nothing; add `constructs`, `names` or `includes`",
        ),
        SourceRule::NoLiteral { matching, .. } => match regex::Regex::new(matching) {
            Ok(pattern) => demand(!pattern.is_match(""), "`matching` matches every string; narrow it"),
            Err(cause) => Err(format!("`matching` is not a regular expression: {cause}")),
        },
        SourceRule::Comments { on } => demand(!on.is_empty(), "`on` is empty; list \"files\", \"functions\" or both"),
        SourceRule::Class { name, .. } => demand(!name.trim().is_empty(), "`name` is empty; name the class"),
        SourceRule::Query { at_least, forbid, .. } => {
            demand(!(*forbid && at_least.is_some()), "a query takes `at_least` or `forbid`; remove one of them")
        }
        _ => Ok(()),
    }
}
