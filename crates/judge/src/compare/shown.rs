//! Makes the one view of a case that shows all its differences, and finds the place of each in it.

use super::crash::{self, Death};
use super::{Degree, Difference, Quoted, QuotedLine, Reading, look, meaning, output, refereed, view};
use crate::frames::{Frame, Step, TEXT, screen};
use crate::model::assignment::{Assignment, Check, CriterionId};
use crate::model::results::CaseView;

/// The most lines of a `batch` case's output in which a quoted line is sought.
const MOST_LINES: usize = 20_000;

pub struct Shown {
    pub view: CaseView,
    /// The turn and the frame of each difference.
    pub places: Vec<(usize, usize)>,
    pub death: Option<Death>,
}

/// Shows `found`, the differences between the two runs of `case`, each with its criterion.
pub fn show(
    assignment: &Assignment,
    case: &str,
    [expected, actual]: [&Reading; 2],
    found: &[(CriterionId, Difference)],
) -> Shown {
    let is_batch = assignment.cases.get(case).is_some_and(|case| case.is_batch());
    let last = actual.steps.len().saturating_sub(1);
    let report = report_of_crash(expected, actual);
    let mut differences: Vec<Difference> = found.iter().map(|(_, difference)| difference.clone()).collect();
    let death = crash::heading(&actual.transcript).zip(crash::in_words(&actual.transcript)).map(|(heading, how)| {
        let words = match is_batch {
            true => format!("Your program {how}."),
            false => format!("{}, your program {how}.", look::when(assignment, actual, last)),
        };
        let quoted = Quoted::new(None, report.first().map(|line| QuotedLine::new(line)));
        differences.push(Difference::new(Degree::Wrong, last, words.clone()).quoting(quoted));
        Death { step: last, heading, how, words, at: (0, 0) }
    });

    let check = |id: &CriterionId| &assignment.criterion(*id).check;
    let (mut view, mut places) = if found.first().is_some_and(|(id, _)| matches!(check(id), Check::Verdict(_))) {
        let checks = found.iter().map(|(id, _)| check(id)).chain([&Check::Exit]);
        refereed::view(case, &actual.transcript, checks.zip(&differences))
    } else if is_batch {
        let [wanted, printed] = output::texts_to_show(&expected.transcript, &actual.transcript);
        let (expected, mut actual) = (as_one_step(expected, &wanted), as_one_step(actual, &printed));
        set_apart(report, &mut actual);
        differences.iter_mut().for_each(|it| (it.step, it.expected, it.actual) = (0, None, None));
        view::side_by_side(case, Some(&expected), &actual, &differences)
    } else {
        let mut changed = None;
        if assignment.dialogue.is_some() {
            changed = meaning::with_standing_grids(expected, actual, &mut differences);
        }
        if !report.is_empty() {
            set_apart(report, changed.get_or_insert_with(|| actual.clone()));
        }
        view::side_by_side(case, Some(expected), changed.as_ref().unwrap_or(actual), &differences)
    };
    if assignment.dialogue.is_some() {
        let is_named = |it: &Difference| it.expected.or(it.actual).is_some() || !it.quoted.is_empty();
        let named = differences.iter().zip(&places).filter(|(difference, _)| is_named(difference));
        view::mark_only(&mut view, &named.map(|(_, at)| *at).collect::<Vec<_>>());
    }
    let death = death.map(|death| Death { at: places.pop().unwrap_or_default(), ..death });
    for ((id, _), at) in found.iter().zip(&mut places) {
        *at = view::place_beside_turns(&view, assignment.criterion(*id)).unwrap_or(*at);
    }
    Shown { view, places, death }
}

/// The last lines of a run, if they are the report of a crash that the reference does not have.
fn report_of_crash(expected: &Reading, actual: &Reading) -> Vec<String> {
    let crashes = |run: &Reading| crash::heading(&run.transcript).is_some();
    match actual.steps.last() {
        Some(Step { output, .. }) if crashes(actual) && !crashes(expected) => {
            screen::lines(&output[crash::before_report(output).len()..])
        }
        _ => Vec::new(),
    }
}

/// Moves the lines of a `report` out of the run's last frames and into a frame of their own.
fn set_apart(report: Vec<String>, run: &mut Reading) {
    let Some(Step { frames, .. }) = run.steps.last_mut().filter(|_| !report.is_empty()) else { return };
    for line in report.iter().rev() {
        let Some(frame) = frames.last_mut() else { break };
        // The report may begin in the middle of a line.
        let before = frame.lines.pop().and_then(|last| Some(last.strip_suffix(line.as_str())?.to_owned()));
        frame.lines.extend(before.filter(|before| !before.trim().is_empty()));
        frames.pop_if(|frame| frame.lines.is_empty());
    }
    frames.push(Frame { name: view::CRASH_REPORT.into(), lines: report, grid: None, phrase: None });
}

/// A `batch` case is given all its input at once, so it is shown as one step that prints `text`.
fn as_one_step(run: &Reading, text: &str) -> Reading {
    let mut step = Step::default();
    step.typed = run.steps.iter().flat_map(|step| step.typed.iter().cloned()).collect();
    let mut lines = screen::lines(text.as_bytes());
    lines.truncate(MOST_LINES);
    step.frames.extend((!lines.is_empty()).then(|| Frame { name: TEXT.into(), lines, grid: None, phrase: None }));
    Reading { transcript: run.transcript.clone(), steps: vec![step] }
}
