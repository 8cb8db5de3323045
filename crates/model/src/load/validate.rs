//! Finds the mistakes in an assignment before anything runs, each at its line and with its fix.

use std::collections::{HashMap, HashSet};

use super::{existing, settings};
use crate::assignment::{
    Assignment, Case, Check, Contents, Criterion, CriterionId, DefaultAspect, FrameRule, Item, Name, PROMPT, TEXT,
};
use crate::points::Points;
use crate::support::error::{Result, nearest, suggest};

/// The most rows or columns of a grid.
const LONGEST_SIDE: usize = 200;

pub(super) fn check(assignment: &Assignment) -> Result<()> {
    if assignment.items.is_empty() {
        return Err(assignment
            .error_at(&assignment.name, "the assignment has no items")
            .help("add an [[item]] with `id`, `title`, `points` and `cases`"));
    }
    check_wording(assignment)?;
    check_programs(assignment)?;
    unique(assignment, "frame", assignment.frames.iter().map(|frame| &frame.name))?;
    assignment.frames.iter().try_for_each(|frame| check_frame(assignment, frame))?;
    unique(assignment, "item", assignment.items.iter().map(|item| &item.id))?;
    assignment.items.iter().try_for_each(|item| check_item(assignment, item))?;
    check_case_tables(assignment)?;
    check_hidden(assignment)?;
    check_links(assignment)?;
    super::dialogue::check(assignment)?;
    settings::check_referee(assignment)
}

fn check_wording(assignment: &Assignment) -> Result<()> {
    let fault = |key: &str, message: &str, help: &str| {
        let line =
            Name::found_in(&assignment.text, assignment.text.lines().find(|line| line.starts_with(key)).unwrap_or(key));
        Err(assignment.error_at(&line, format!("`{key}` {message}")).help(help))
    };
    let used = [
        ("wording", assignment.wording.is_some()),
        ("prompts", assignment.prompts.is_some()),
        ("wording_lines", !assignment.wording_lines.is_empty()),
        ("value_lines", !assignment.value_lines.is_empty()),
    ];
    let has_values = assignment.aspect == DefaultAspect::Values || assignment.compares_values();
    match used.iter().find(|(_, used)| *used) {
        Some((key, _)) if !has_values => fault(
            key,
            "has no effect where the whole text counts",
            "remove it, or write `format = 2` and no top-level `aspect`",
        ),
        _ if assignment.wording.is_some_and(|share| !(0.0..=1.0).contains(&share)) => fault(
            "wording",
            "is a share of the points, from 0 to 1",
            "write 0.1 for a tenth, or 0 to make wording free",
        ),
        _ if assignment.unset_memory.is_some_and(|share| !(0.0..=1.0).contains(&share)) => fault(
            "unset_memory",
            "is a share of the points, from 0 to 1",
            "write 0.1 for a tenth, or 0 to make it free",
        ),
        _ => Ok(()),
    }
}

fn known_case(assignment: &Assignment, case: &Name) -> Result<()> {
    if assignment.cases.contains_key(case.as_str()) {
        return Ok(());
    }
    let script = assignment.root.join("cases").join(format!("{case}.in"));
    let write = format!("write {}, with one typed line a line", script.display());
    let help = match nearest(case, assignment.cases.keys().map(String::as_str)) {
        Some(near) => format!("did you mean `{near}`? If not, {write}"),
        None => write,
    };
    Err(assignment.error_at(case, format!("there is no case `{case}`")).help(help))
}

fn unique<'a>(assignment: &Assignment, what: &str, names: impl Iterator<Item = &'a Name>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        if name.trim().is_empty() || name.contains(['/', '\n']) {
            return Err(assignment
                .error_at(name, format!("`{name}` cannot be the name of this {what}"))
                .help("choose a short name of letters, digits and dashes"));
        }
        if !seen.insert(name.as_str()) {
            return Err(assignment
                .error_at(name, format!("duplicate {what} `{name}`"))
                .help(format!("give each {what} a name of its own, or remove one")));
        }
    }
    Ok(())
}

fn check_programs(assignment: &Assignment) -> Result<()> {
    let table = |name: &str| Name::found_in(&assignment.text, name);
    if let Some(reference) = &assignment.reference {
        if reference.source.is_some() == reference.command.as_ref().is_some_and(|command| !command.is_empty()) {
            return Err(assignment
                .error_at(&table("[reference]"), "the reference needs either `source` or `command`")
                .help("write `source = \"solution\"`, naming the file or folder of your solution"));
        }
        for path in reference.source.iter().chain(&reference.model) {
            existing(assignment, path)?;
        }
        for path in assignment.alternatives.iter().filter_map(|alternative| alternative.source.as_ref()) {
            existing(assignment, path)?;
        }
    }
    let build = settings::check_build(&assignment.build, &assignment.root);
    build.map_err(|cause| assignment.error_at(&table("[build]"), cause))?;
    unique(assignment, "alternative", assignment.alternatives.iter().map(|alternative| &alternative.name))?;
    let mut cases = assignment.alternatives.iter().flat_map(|alternative| alternative.cases.iter().flatten());
    cases.try_for_each(|case| known_case(assignment, case))?;
    if let Some(rule) = assignment.reply_rules.iter().find(|rule| rule.replies.is_empty()) {
        return Err(assignment
            .error_at(&table(&rule.name), format!("the reply `{}` types nothing", rule.name))
            .help("write `type = [\"y\"]`, or `type = [\"\"]` for Enter"));
    }
    Ok(())
}

fn check_frame(assignment: &Assignment, frame: &FrameRule) -> Result<()> {
    let fault = |message: &str, help: &str| Err(assignment.error_at(&frame.name, message).help(help));
    if frame.grid.is_some() == frame.start.is_some() {
        return fault(
            "a frame needs either `grid` or `match`",
            "add `match = \"...\"` for text, or `grid = { rows = 3, columns = 3 }`",
        );
    }
    if let Some(grid) = &frame.grid {
        if ![grid.rows, grid.columns].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return fault(&format!("a grid has 1 to {LONGEST_SIDE} rows and columns"), "correct `rows` and `columns`");
        }
        if grid.symbols.as_ref().is_some_and(String::is_empty) {
            return fault(
                "the grid's `symbols` is empty",
                "list the characters that a cell can be, or leave it out for numbers",
            );
        }
    }
    frame.above.iter().try_for_each(|grid| known_frame(assignment, grid, true))
}

pub(super) fn known_frame(assignment: &Contents, name: &Name, must_be_grid: bool) -> Result<()> {
    let declared = assignment.frames.iter().filter(|frame| !must_be_grid || frame.grid.is_some());
    let given = if must_be_grid { &[][..] } else { &[PROMPT, TEXT] };
    let known: Vec<&str> = declared.map(|frame| frame.name.as_str()).chain(given.iter().copied()).collect();
    if known.contains(&name.as_str()) {
        return Ok(());
    }
    let what = if must_be_grid { "grid" } else { "frame" };
    Err(assignment.error_at(name, format!("there is no {what} `{name}`")).help(suggest(name, known)))
}

fn check_item(assignment: &Assignment, item: &Item) -> Result<()> {
    let fault = |message: String, help: &str| Err(assignment.error_at(&item.id, message).help(help));
    if item.points < Points::ZERO {
        return fault(format!("the item `{}` has negative points", item.id), "give it 0 or more");
    }
    if item.file.is_some() && !item.written.is_empty() {
        return fault(format!("the item `{}` has both `file` and criteria", item.id), "move `file` into a criterion");
    }
    match (item.by_hand, item.criteria.is_empty()) {
        (true, true) => return Ok(()),
        (true, false) => {
            return fault(
                format!("the item `{}` is graded by hand, yet has cases", item.id),
                "remove `by_hand`, or its cases and criteria",
            );
        }
        (false, true) => {
            return fault(
                format!("the item `{}` checks nothing", item.id),
                "add `cases = [\"NAME\"]`, an [[item.criterion]], or `by_hand = true`",
            );
        }
        (false, false) => {}
    }
    unique(assignment, "case", item.cases.iter())?;
    item.cases.iter().try_for_each(|case| known_case(assignment, case))?;
    unique(assignment, "criterion", item.criteria.iter().map(|criterion| &criterion.id))?;
    item.criteria.iter().try_for_each(|criterion| check_criterion(assignment, item, criterion))?;
    let sum: Points = item.criteria.iter().map(|criterion| criterion.points).sum();
    if sum != item.points {
        let message = format!("the item `{}` has {} points, but its criteria add up to {sum}", item.id, item.points);
        return fault(message, "change the points so that they agree");
    }
    Ok(())
}

fn check_criterion(assignment: &Assignment, item: &Item, criterion: &Criterion) -> Result<()> {
    criterion.cases.iter().try_for_each(|case| known_case(assignment, case))?;
    let fault = |lack: &str, help: &str| {
        Err(assignment.error_at(&criterion.id, format!("the criterion `{}` {lack}", criterion.id)).help(help))
    };
    let cases = || criterion.cases.iter().map(|case| &assignment.cases[case.as_str()]);
    match &criterion.check {
        _ if criterion.points < Points::ZERO => fault("has negative points", "give it 0 or more"),
        _ if criterion.tolerance.or(item.tolerance).is_some_and(|by| by.is_nan() || by < 0.0) => {
            fault("has a negative tolerance", "give it 0 or more")
        }
        _ if criterion.steps.as_ref().is_some_and(Vec::is_empty) => {
            fault("looks at no step", "list some `steps`, or leave the key out")
        }
        check if check.has_cases() && criterion.cases.is_empty() => fault("has no cases", "add `cases = [\"NAME\"]`"),
        check if check.has_cases() && assignment.referee.is_none() && cases().all(|case| misses(criterion, case)) => {
            fault(
                "looks at steps that none of its cases has, so every program would pass",
                "correct `steps`: 0 is the start, 1 the script's first line, -1 its last",
            )
        }
        Check::Errors if !cases().all(|case| case.settings.errors_apart == Some(true)) => fault(
            "looks at standard error, which its cases mix with the output",
            "add `errors_apart = true` under [run]",
        ),
        _ => Ok(()),
    }
}

/// Whether a case has none of the steps that a criterion looks at. This is false for an empty script, which its author
/// may not have written yet.
fn misses(criterion: &Criterion, case: &Case) -> bool {
    let last = case.script.len() + usize::from(case.settings.end_input == Some(true));
    !case.script.is_empty() && !(0..=last).any(|step| criterion.looks_at(step, last))
}

fn check_case_tables(assignment: &Assignment) -> Result<()> {
    assignment.case_settings.keys().try_for_each(|case| {
        let table = Name::found_in(&assignment.text, &format!("case.{case}"));
        known_case(assignment, &table.renamed(case))
    })
}

fn check_hidden(assignment: &Assignment) -> Result<()> {
    for (id, criterion) in assignment.criteria() {
        let hidden = assignment.hidden_cases(id);
        let beside = |case: &&Name| assignment.criteria().any(|(_, other)| other.hidden_cases.contains(case));
        if let Some(case) = criterion.cases.iter().filter(|case| !hidden.contains(case)).find(beside) {
            let message =
                format!("the case `{case}` is visible in `{}`, and hidden in another criterion", criterion.id);
            return Err(assignment.error_at(case, message).help("put it in `hidden_cases` here too, or in neither"));
        }
        if !assignment.items[id.item].hidden && !hidden.is_empty() && hidden.len() >= criterion.cases.len() {
            let message = format!("the criterion `{}` has only hidden cases", criterion.id);
            return Err(assignment.error_at(&criterion.id, message).help("add a visible case, or hide its item"));
        }
    }
    let mut owners: HashMap<&str, &Item> = HashMap::new();
    for (id, criterion) in assignment.criteria() {
        let item = &assignment.items[id.item];
        for case in criterion.cases.iter().filter(|case| !criterion.hidden_cases.contains(case)) {
            let other = owners.entry(case).or_insert(item);
            if other.hidden != item.hidden {
                let message = format!(
                    "the case `{case}` is in the items `{}` and `{}`, and only one of them is hidden",
                    other.id, item.id
                );
                return Err(assignment.error_at(case, message).help("give the hidden item a case of its own"));
            }
        }
    }
    Ok(())
}

fn check_links(assignment: &Assignment) -> Result<()> {
    for (id, criterion) in assignment.criteria() {
        for link in criterion.links() {
            let linked = assignment.linked(id, link);
            if linked.is_empty() {
                let full = |(other, criterion): (CriterionId, &Criterion)| {
                    format!("{}.{}", assignment.items[other.item].id, criterion.id)
                };
                let names: Vec<String> = assignment.criteria().map(full).collect();
                let own = assignment.items[id.item].criteria.iter().map(|criterion| criterion.id.as_str());
                let help = suggest(link, own.chain(names.iter().map(String::as_str)));
                return Err(assignment.error_at(link, format!("there is no criterion `{link}`")).help(help));
            }
            if !assignment.items[id.item].hidden && linked.iter().any(|other| assignment.items[other.item].hidden) {
                return Err(assignment
                    .error_at(
                        link,
                        format!("`{link}` is hidden, so students could not be told why `{}` failed", criterion.id),
                    )
                    .help("remove this link"));
            }
        }
    }
    let mut done = HashSet::new();
    assignment.criteria().try_for_each(|(id, _)| check_circle(assignment, id, &mut Vec::new(), &mut done))
}

fn check_circle(
    assignment: &Assignment,
    id: CriterionId,
    path: &mut Vec<CriterionId>,
    done: &mut HashSet<CriterionId>,
) -> Result<()> {
    if done.contains(&id) {
        return Ok(());
    }
    path.push(id);
    for link in assignment.criterion(id).links() {
        for other in assignment.linked(id, link) {
            if path.contains(&other) {
                return Err(assignment
                    .error_at(link, format!("`{link}` leads back to `{}`", assignment.criterion(id).id))
                    .help("criteria cannot need or excuse each other in a circle; remove one link"));
            }
            check_circle(assignment, other, path, done)?;
        }
    }
    path.pop();
    done.insert(id);
    Ok(())
}
