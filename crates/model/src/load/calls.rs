//! Reads `.calls` cases, and gives a criterion the check that the kind of its cases calls for.

use std::path::Path;

use crate::assignment::{
    Assignment, CallScript, Calls, Case, Check, Contents, Criterion, Item, MOST_CALLS, Name, RunSettings, callee,
};
use crate::support::error::{Error, Result};
use crate::support::saved;

/// The calls and statements of a file, without its comments and empty lines.
pub(super) fn read(path: &Path) -> Result<Vec<String>> {
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with('#') && !line.starts_with("#include");
    let text = saved::read(path)?;
    let lines: Vec<String> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).map(Into::into).collect();
    match lines.len() {
        1..=MOST_CALLS => Ok(lines),
        0 => {
            Err(Error::input(format!("{} holds no call", path.display()))
                .help("write one call a line, such as `half(7)`"))
        }
        _ => Err(Error::input(format!("{} has more than {MOST_CALLS} lines", path.display()))
            .help("split it into several cases")),
    }
}

/// Gives the criteria of `.calls` cases their check, and each function of such a case a criterion of its own.
pub(super) fn settle_criteria(assignment: &mut Contents) -> Result<()> {
    for at in 0..assignment.items.len() {
        let item = &assignment.items[at];
        let settled: Result<Vec<_>> =
            item.criteria.iter().map(|criterion| of_criterion(assignment, item, criterion)).collect();
        assignment.file.items[at].criteria = settled?.concat();
    }
    Ok(())
}

/// What the build must know of the calls; `None` if the program is only played at the console.
pub(super) fn to_build(assignment: &Assignment) -> Result<Option<Calls>> {
    let (calling, console): (Vec<&Case>, Vec<&Case>) = assignment.cases.values().partition(|case| case.calls);
    let has_own_way = assignment.build.command.is_some() || assignment.build.run.is_some();
    if let Some(case) = calling.first().filter(|_| has_own_way || !assignment.is_scripted()) {
        let message =
            format!("the case `{}` calls functions, which needs the usual build and no dialogue or referee", case.name);
        return Err(assignment
            .error_at(&Name::found_in(&assignment.text, &case.name), message)
            .help("remove `command` and `run` from [build], or move the calls to an assignment of their own"));
    }
    if !has_own_way && (!calling.is_empty() || console.is_empty() && !assignment.suites.is_empty()) {
        let scripts =
            calling.iter().map(|case| CallScript { lines: case.script.clone(), hidden: case.hidden }).collect();
        return Ok(Some(Calls { scripts, own: Vec::new(), beside_console: !console.is_empty() }));
    }
    Ok(None)
}

fn of_criterion(assignment: &Contents, item: &Item, criterion: &Criterion) -> Result<Vec<Criterion>> {
    let cases = || criterion.cases.iter().filter_map(|name| assignment.cases.get(name.as_str()));
    let is_whole = matches!(criterion.check, Check::Turns | Check::Values);
    let Some(case) = cases().find(|case| case.calls).filter(|_| is_whole) else {
        return of_console(assignment, criterion, is_whole).map(|criterion| vec![criterion]);
    };
    if cases().any(|case| !case.calls) {
        return Err(assignment
            .error_at(&criterion.id, format!("the criterion `{}` has both `.calls` and `.in` cases", criterion.id))
            .help("give each kind a criterion of its own"));
    }
    let whole = Criterion { check: Check::Calls, ..criterion.clone() };
    let functions = if item.written.is_empty() && criterion.cases.len() == 1 && criterion.steps.is_none() {
        functions(case)
    } else {
        Vec::new()
    };
    if functions.len() < 2 {
        return Ok(vec![whole]);
    }
    let mut shares = whole.points.split(case.script.len());
    let of_function = |(name, steps): (&str, Vec<i64>)| Criterion {
        id: whole.id.renamed(&format!("{}-{name}", whole.id)),
        title: format!("`{name}` in the case `{}`", case.name),
        points: shares.by_ref().take(steps.len()).sum(),
        steps: Some(steps),
        ..whole.clone()
    };
    Ok(functions.into_iter().map(of_function).collect())
}

/// Settles a criterion that makes no calls. Its check becomes `Check::Output` if it looks at the whole run, and one of
/// its cases sets `strict`, `includes` or `matches`.
fn of_console(assignment: &Contents, criterion: &Criterion, is_whole: bool) -> Result<Criterion> {
    let cases = || criterion.cases.iter().filter_map(|name| Some((name, assignment.cases.get(name.as_str())?)));
    let is_strict = |RunSettings { strict, includes, matches, .. }: &RunSettings| {
        *strict == Some(true) || includes.is_some() || matches.is_some()
    };
    let needs_batch = |case: &Case| is_strict(&case.settings) || case.settings.relative_tolerance.is_some();
    if let Some((name, _)) = cases().find(|(_, case)| needs_batch(case) && case.settings.batch != Some(true)) {
        let message = format!("the case `{name}` has a setting that only a `batch` case can have");
        return Err(assignment.error_at(name, message).help("add `batch = true` under [run]"));
    }
    let is_output = is_whole && cases().any(|(_, case)| is_strict(&case.settings));
    Ok(Criterion { check: if is_output { Check::Output } else { criterion.check.clone() }, ..criterion.clone() })
}

/// The functions that a case calls, each with its steps, so that each can be scored alone. It is empty if the case has
/// a statement, since its lines then depend on each other.
fn functions(case: &Case) -> Vec<(&str, Vec<i64>)> {
    let mut functions: Vec<(&str, Vec<i64>)> = Vec::new();
    for (line, step) in case.script.iter().zip(1..) {
        let name = callee(line);
        if name.is_empty() || name == line || !name.chars().all(|c| c.is_alphanumeric() || "_.:".contains(c)) {
            return Vec::new();
        }
        match functions.iter_mut().find(|(known, _)| *known == name) {
            Some((_, steps)) => steps.push(step),
            None => functions.push((name, vec![step])),
        }
    }
    functions
}
