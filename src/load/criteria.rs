//! Turns each written criterion into a typed one, and refuses those whose keys do not go together.

use super::settings;
use super::validate::known_frame;
use crate::model::assignment::{
    Aspect, Assignment, Check, Criterion, FramesCheck, GridCheck, GridPart, Item, Lenience, Meaning, MeaningCheck,
    Name, TextPart, WrittenCriterion,
};
use crate::support::error::Result;
use crate::support::files;

/// The criteria of an item. Without written ones, each of its cases is one.
pub(super) fn of(assignment: &Assignment, item: &Item) -> Result<Vec<Criterion>> {
    let of_case = |(case, points): (&Name, _)| WrittenCriterion {
        id: case.clone(),
        title: format!("Case `{case}`"),
        points,
        cases: vec![case.clone()],
        file: item.file.clone(),
        ..WrittenCriterion::default()
    };
    let written = match item.written.is_empty() {
        true => item.cases.iter().zip(item.points.split(item.cases.len())).map(of_case).collect(),
        false => item.written.clone(),
    };
    let typed = |written: WrittenCriterion| {
        let check = check(assignment, &written, aspect(assignment, item, &written))?;
        Ok(Criterion {
            cases: if written.cases.is_empty() && check.has_cases() { item.cases.clone() } else { written.cases },
            check,
            id: written.id,
            title: written.title,
            points: written.points,
            steps: written.steps,
            leniency: written.leniency,
            tolerance: written.tolerance,
            wildcards: written.wildcards,
            needs: written.needs,
            excused_by: written.excused_by,
            shown_by: written.shown_by,
            hint: written.hint,
        })
    };
    written.into_iter().map(typed).collect()
}

/// The aspect that is written, or else the one that the other keys call for.
fn aspect(assignment: &Assignment, item: &Item, written: &WrittenCriterion) -> Aspect {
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
        None if assignment.format >= 2 && assignment.is_scripted() && !is_strict => Aspect::Values,
        _ => Aspect::Turns,
    }
}

fn check(assignment: &Assignment, written: &WrittenCriterion, aspect: Aspect) -> Result<Check> {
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
            demand(assignment.is_scripted(), "looks at values, which needs plain scripts", "choose another aspect")?;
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
        Aspect::Verdict => (written.check.clone().filter(|_| assignment.referee.is_some()).map(Check::Verdict))
            .ok_or_else(|| fault("needs a referee's verdict", "add `check = \"NAME\"` here, and a [referee] table")),
        Aspect::Source => {
            let rule = written.rule.clone().ok_or_else(|| fault("has no rule", "add `rule = { kind = \"...\" }`"))?;
            settings::check_rule(&rule)
                .map_err(|cause| fault(&format!("has a bad rule: {cause}"), "correct the rule"))?;
            Ok(Check::Source(rule))
        }
        Aspect::Meaning => {
            demand(assignment.dialogue.is_some(), "needs a dialogue", "add a [dialogue] table")?;
            let meaning = written.meaning.ok_or_else(|| fault("has no meaning", "add `meaning = \"...\"`"))?;
            match meaning {
                Meaning::Says => demand(words.is_some(), "has no words", "add `words = '...'`")?,
                Meaning::Shows | Meaning::Grid | Meaning::Moves | Meaning::Stays | Meaning::Objects => has_grid()?,
                _ => {}
            }
            Ok(Check::Meaning(MeaningCheck { meaning, words: words.clone(), unless: unless.clone() }))
        }
    }
}
