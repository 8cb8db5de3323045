//! Turns each written criterion into a typed one, and refuses those whose keys do not go together.

use super::validate::known_frame;
use crate::assignment::{
    Aspect, Check, Contents, Criterion, FramesCheck, GridCheck, GridPart, Item, Lenience, Meaning, MeaningCheck, Name,
    TWIN, TextPart, WrittenCriterion,
};
use crate::support::error::Result;
use crate::support::files;

/// The criteria of an item. If the item lists none, it gets one for each of its cases or of its suite's tests.
pub(super) fn of(assignment: &Contents, item: &Item) -> Result<Vec<Criterion>> {
    let of_case = |(case, points): (&Name, _)| {
        item.each.under(WrittenCriterion {
            id: case.clone(),
            title: crate::results::default_title(case),
            points,
            cases: vec![case.clone()],
            file: item.file.clone(),
            ..WrittenCriterion::default()
        })
    };
    let written: Vec<_> = match item.written.is_empty() {
        true => super::outside::of_item(item)
            .unwrap_or_else(|| item.cases.iter().zip(item.points.split(item.cases.len())).map(of_case).collect()),
        false => item.written.iter().map(|written| item.each.under(written.clone())).collect(),
    };
    let typed = |written: WrittenCriterion| {
        let check = check(assignment, &written, aspect(assignment, item, &written))?;
        let check = super::outside::check(assignment, item, &written)?.unwrap_or(check);
        let (visible, hidden_cases) = cases(assignment, item, &written);
        Ok(Criterion {
            cases: if check.has_cases() {
                visible.into_iter().chain(hidden_cases.clone()).collect()
            } else {
                written.cases
            },
            hidden_cases,
            check,
            id: written.id,
            title: written.title,
            points: written.points,
            steps: written.steps,
            leniency: written.leniency,
            tolerance: written.tolerance,
            wildcards: written.wildcards,
            needs: written.needs.unwrap_or_default(),
            excused_by: written.excused_by,
            shown_by: written.shown_by,
            hint: written.hint,
        })
    };
    written.into_iter().map(typed).collect()
}

/// A criterion's visible cases and its hidden ones. The visible cases are its own, else its item's, else the case that
/// is named like its id. The hidden ones are its `hidden_cases`, and `NAME.hidden` for each visible case `NAME`.
fn cases(assignment: &Contents, item: &Item, written: &WrittenCriterion) -> (Vec<Name>, Vec<Name>) {
    let exists = |case: &Name| {
        ["in", "calls"].iter().any(|kind| assignment.root.join("cases").join(format!("{case}.{kind}")).is_file())
    };
    let visible = match [&written.cases, &item.cases].into_iter().find(|cases| !cases.is_empty()) {
        Some(cases) => cases.clone(),
        None => Some(written.id.clone()).filter(exists).into_iter().collect(),
    };
    let is_named = |case: &Name| {
        let of = |item: &Item| item.cases.contains(case) || item.written.iter().any(|it| it.cases.contains(case));
        assignment.items.iter().any(of) || written.hidden_cases.contains(case)
    };
    let twins = visible.iter().map(|case| case.renamed(&format!("{case}{TWIN}")));
    let twins = twins.filter(|twin| exists(twin) && !is_named(twin));
    let hidden = written.hidden_cases.iter().cloned().chain(twins).collect();
    (visible, hidden)
}

/// The aspect that is written, or else the one that the other keys call for.
fn aspect(assignment: &Contents, item: &Item, written: &WrittenCriterion) -> Aspect {
    let leniency = written.leniency.as_ref().or(item.leniency.as_ref()).or(assignment.leniency.as_ref());
    let is_strict =
        leniency.is_some_and(|it| it.is_empty() || it.contains(&Lenience::Exact) || it.contains(&Lenience::LineEnds));
    match written.aspect {
        Some(aspect) if aspect != Aspect::Turns => aspect,
        _ if written.rule.is_some() => Aspect::Source,
        _ if written.check.is_some() => Aspect::Verdict,
        _ if written.file.is_some() => Aspect::File,
        _ if written.meaning.is_some() => Aspect::Meaning,
        _ if !written.frames.is_empty() => Aspect::Text,
        None if assignment.compares_values_by_default() && !is_strict => Aspect::Values,
        _ => Aspect::Turns,
    }
}

fn check(assignment: &Contents, written: &WrittenCriterion, aspect: Aspect) -> Result<Check> {
    let WrittenCriterion { id, frames, take, words, unless, .. } = written;
    let fault = |lack: &str, help: &str| assignment.error_at(id, format!("the criterion `{id}` {lack}")).help(help);
    let demand = |holds: bool, lack: &str, help: &str| if holds { Ok(()) } else { Err(fault(lack, help)) };
    let has_grid = || {
        let help = "add a [[frame]] with `grid = { rows = ..., columns = ... }`";
        let holds = assignment.frames.iter().any(|frame| frame.grid.is_some());
        demand(holds, "looks at a grid, but the assignment has none", help)
    };
    let of_text = |part| {
        let help = "add `frames = [\"NAME\"]`: a [[frame]], `prompt`, or `text` for all other lines";
        demand(!frames.is_empty(), "names no frames", help)?;
        Ok(Check::Frames(FramesCheck { part, frames: frames.clone(), take: *take }))
    };
    let of_grid = |part| {
        frames.iter().try_for_each(|frame| known_frame(assignment, frame, true))?;
        has_grid().map(|()| Check::Grid(GridCheck { part, grids: frames.clone(), take: *take }))
    };
    frames.iter().try_for_each(|frame| known_frame(assignment, frame, false))?;
    match aspect {
        Aspect::Values => {
            demand(
                assignment.referee.is_none(),
                "looks at values, which a referee does not give",
                "choose another aspect",
            )?;
            Ok(Check::Values)
        }
        Aspect::Turns => Ok(Check::Turns),
        Aspect::Errors => Ok(Check::Errors),
        Aspect::Exit => Ok(Check::Exit),
        Aspect::Extra => Ok(Check::Extra),
        Aspect::Warnings => Ok(Check::Warnings),
        Aspect::Memory => Ok(Check::Memory),
        Aspect::Text => of_text(TextPart::Text),
        Aspect::Message => of_text(TextPart::Message),
        Aspect::Number => of_text(TextPart::Number),
        Aspect::Layout => of_grid(GridPart::Layout),
        Aspect::Cells => of_grid(GridPart::Cells),
        Aspect::Settled => of_grid(GridPart::Settled),
        Aspect::Steps => of_grid(GridPart::Steps),
        Aspect::File => (written.file.clone().filter(|file| files::is_name(file)).map(Check::File))
            .ok_or_else(|| fault("names no file in the working folder", "add `file = \"NAME\"`")),
        Aspect::Verdict => {
            demand(assignment.referee.is_some(), "needs a referee's verdict", "add a [referee] table")?;
            Ok(Check::Verdict(written.check.clone().unwrap_or_else(|| id.to_string())))
        }
        Aspect::Source => {
            let rule = written.rule.clone().ok_or_else(|| fault("has no rule", "add `rule = { kind = \"...\" }`"))?;
            Ok(Check::Source(rule))
        }
        Aspect::Meaning => {
            demand(assignment.dialogue.is_some(), "needs a dialogue", "add a [dialogue] table")?;
            let meaning = written.meaning.ok_or_else(|| fault("has no meaning", "add `meaning = \"...\"`"))?;
            match meaning {
                Meaning::Names => {
                    let help = "give the grid `symbols`, and an input the fields `row` and `column`, or `column` alone";
                    demand(assignment.marking().is_some(), "needs a game of marks", help)?;
                    demand(words.is_some(), "has no words", "add `words = '...'`")?;
                }
                Meaning::Says => demand(words.is_some(), "has no words", "add `words = '...'`")?,
                Meaning::Shows
                | Meaning::Grid
                | Meaning::Moves
                | Meaning::Stays
                | Meaning::Objects
                | Meaning::Stops => has_grid()?,
                _ => {}
            }
            Ok(Check::Meaning(MeaningCheck { meaning, words: words.clone(), unless: unless.clone() }))
        }
    }
}
