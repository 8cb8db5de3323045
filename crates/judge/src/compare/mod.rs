//! Compares a transcript with the accepted ones, criterion by criterion. It is a pure function of its arguments.

mod accepted;
mod account;
pub mod align;
mod calls;
mod conclude;
pub mod crash;
mod drawing;
mod grids;
mod late;
mod look;
mod marks;
pub mod meaning;
mod messages;
mod output;
mod quoted;
mod refereed;
mod returned;
mod shown;
mod strays;
pub mod text;
mod turns;
pub mod view;
mod way;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub use crash::{Death, Traceback};
pub use look::{Degree, Difference, Look, Outcome, quote_typed};
pub use quoted::{Quoted, QuotedLine};

use self::shown::Shown;
use super::end_of_input;
use super::values::{Learnt, Loss, Reworded};
use crate::frames::{Cutter, Memory, Step, board};
use crate::model::assignment::{Assignment, Check, CriterionId};
use crate::model::results::{CaseView, Question};
use crate::model::snapshot::Snapshots;
use crate::model::transcript::{Ending, Lost, Transcript};
use crate::support::lookalike;

/// A transcript, cut into steps and frames.
#[derive(Debug, Clone)]
pub struct Reading {
    pub transcript: Transcript,
    pub steps: Vec<Step>,
}

/// A result that is lost, with the turn and the frame that show it.
pub type LossAt = (Loss, (usize, usize));

/// What one case shows of a submission.
#[derive(Debug, Clone, Default)]
pub struct Compared {
    /// The criteria that this case shows to be met.
    pub passed: BTreeSet<CriterionId>,
    /// How each criterion that fails here fails, and where that is in `view`.
    pub differences: BTreeMap<CriterionId, (Difference, (usize, usize))>,
    /// For each failed criterion, what the program did there. This holds no feedback text, since a mistake's signature
    /// is made from it.
    pub ways: BTreeMap<CriterionId, String>,
    /// The criteria that this case cannot check, and why.
    pub unchecked: BTreeMap<CriterionId, &'static str>,
    /// An explanation of the first difference if it is hard to see, such as a character that looks like another.
    pub hard_to_see: Option<String>,
    /// For each failed criterion that looks at values: the results that it loses, and where each is in `view`.
    pub losses: BTreeMap<CriterionId, Vec<LossAt>>,
    /// The questions that each criterion raises here, answered or not.
    pub questions: BTreeMap<CriterionId, Vec<Question>>,
    /// The differences of wording, for each criterion that looks at values.
    pub wording: BTreeMap<CriterionId, Vec<Reworded>>,
    /// Where `view` shows the first of them, if this is the first visible case that has any.
    pub wording_at: Option<(usize, usize)>,
    /// The run itself, kept for [`Comparer::conclude`] unless it is the reference's.
    run: Option<Transcript>,
    /// Both runs side by side, if any criterion fails.
    pub view: Option<CaseView>,
    /// Why a person should look at this run before its score is relied on.
    pub doubt: Option<Lost>,
    /// Why a person should look even if no case fails: a plain script was followed by a guess.
    pub guessed: Option<Lost>,
    /// Whether a grid could be read in this run. `None` if the reference shows none here, or the run printed too little
    /// to tell.
    pub shows_grid: Option<bool>,
    /// The run is not identical to the reference's, and its first output differs only in spacing.
    pub spacing_differs: bool,
    /// The program ended before it had read anything, where the reference goes on.
    pub ends_at_once: bool,
    pub traceback: Option<Traceback>,
    /// Present if the program crashed or was stopped.
    pub death: Option<Death>,
    /// How long the case is, to choose the shortest that shows a mistake.
    pub length: (usize, usize),
    pub dialect: Vec<String>,
    pub kept: super::kept_files::Kept,
}

/// Holds the accepted transcripts of an assignment, ready for comparing.
pub struct Comparer {
    cutter: Cutter,
    accepted: BTreeMap<String, Vec<Reading>>,
    memory: OnceLock<Memory>,
    /// Of the reference, and then of each alternative.
    learnt: OnceLock<Vec<Learnt>>,
}

impl Comparer {
    pub fn new(assignment: &Assignment, snapshots: &Snapshots) -> Self {
        let cutter = Cutter::new(assignment, snapshots.values().flatten());
        let mut comparer = Self { cutter, accepted: BTreeMap::new(), memory: OnceLock::new(), learnt: OnceLock::new() };
        let read_all =
            |transcripts: &Vec<Transcript>| transcripts.iter().cloned().map(|one| comparer.read(one)).collect();
        comparer.accepted = snapshots.iter().map(|(case, transcripts)| (case.clone(), read_all(transcripts))).collect();
        comparer
    }

    /// Turns on a cache, so that an output which recurs is cut into frames only once. This saves time when many
    /// programs play the same cases.
    pub fn remember(&self) {
        self.memory.get_or_init(Memory::default);
    }

    /// Cuts any transcript of this assignment.
    pub fn read(&self, transcript: Transcript) -> Reading {
        Reading { steps: self.cutter.read_with(&transcript, self.memory.get()), transcript }
    }

    /// Compares a run of a graded case with its snapshots, for every criterion that has the case.
    pub fn compare(&self, assignment: &Assignment, case: &str, actual: Transcript) -> Compared {
        let criteria: Vec<CriterionId> = assignment.looking_at(case).map(|(id, _)| id).collect();
        let accepted = self.accepted.get(case).map_or(&[][..], Vec::as_slice);
        self.compare_with(assignment, case, &criteria, accepted, actual)
    }

    /// Compares a run with some accepted ones, the reference's first. A criterion passes if it matches any of them.
    pub fn compare_with(
        &self,
        assignment: &Assignment,
        case: &str,
        criteria: &[CriterionId],
        accepted: &[Reading],
        mut actual: Transcript,
    ) -> Compared {
        let Some(reference) = accepted.first() else { return Compared::default() };
        let buffered = assignment.cases.get(case).is_some_and(|case| case.settings.pipes == Some(true));
        if buffered || actual.inexact || reference.transcript.inexact {
            late::recut(&mut actual, &reference.transcript);
        }
        let has_values = criteria.iter().any(|id| matches!(assignment.criterion(*id).check, Check::Values));
        let run = (has_values && actual != reference.transcript).then(|| actual.clone());
        if has_values && !end_of_input::was_sent(&reference.transcript) {
            end_of_input::take_back(&mut actual);
        }
        let mut compared = Compared {
            run,
            kept: assignment
                .cases
                .get(case)
                .map(|case| super::kept_files::Kept::of(case, &reference.transcript, &actual))
                .unwrap_or_default(),
            length: (reference.steps.len(), reference.steps.iter().map(|step| step.frames.len()).sum()),
            dialect: actual.dialect.iter().map(ToString::to_string).collect(),
            guessed: actual.lost.clone().filter(|_| assignment.is_scripted()),
            ends_at_once: ends_at_once(&actual) && !ends_at_once(&reference.transcript),
            ..Compared::default()
        };
        let same = accepted.iter().find(|accepted| accepted.transcript == actual);
        let cut;
        let actual = match same {
            Some(same) => same,
            None => {
                cut = in_reference_marks(assignment, self.read(actual), reference);
                &cut
            }
        };
        let mut found: Vec<(CriterionId, Difference, usize)> = Vec::new();
        for &id in criteria.iter().filter(|id| assignment.criterion(**id).check.is_played()) {
            match nearest(assignment, case, id, accepted, actual) {
                (Outcome::Pass, which) => {
                    compared.passed.insert(id);
                    compared.wording.extend(calls::wording(assignment, id, &accepted[which], actual));
                }
                (Outcome::CannotCheck(why), _) => drop(compared.unchecked.insert(id, why)),
                (Outcome::Fail(difference), which) => {
                    let check = &assignment.criterion(id).check;
                    compared.ways.insert(id, way::of(check, &difference, &accepted[which], actual));
                    found.push((id, difference, which));
                }
            }
        }
        compared.shows_grid = strays::shows_grid(reference, actual);
        compared.spacing_differs = same.is_none()
            && !assignment.cases.get(case).is_some_and(|case| case.is_batch())
            && turns::only_spacing_differs(reference, actual);
        if let Some(&(first, ref difference, shown)) = found.first() {
            compared.doubt = strays::unseen_board(assignment, reference, actual)
                .or_else(|| actual.transcript.lost.clone())
                .or_else(|| strays::unknown_question(assignment, reference, actual));
            compared.traceback = crash::traceback(&actual.transcript);
            if let [Some(wanted), Some(printed)] =
                way::first_lines(&assignment.criterion(first).check, difference, &accepted[shown], actual)
            {
                compared.hard_to_see = lookalike::explain(wanted.trim(), printed.trim())
                    .filter(|_| difference.words.contains(printed.trim()));
            }
            let seen = found.iter().map(|(id, difference, which)| (*id, difference.seen_from(*which == shown)));
            let Shown { view, places, death } =
                shown::show(assignment, case, [&accepted[shown], actual], &seen.collect::<Vec<_>>());
            for ((id, difference, _), at) in found.into_iter().zip(places) {
                compared.differences.insert(id, (difference, at));
            }
            (compared.view, compared.death) = (Some(view), death);
        }
        compared
    }
}

/// Renames the marks on a run's boards to the reference's, in the order in which they first appear. A first player's
/// `x` then equals the reference's `X`.
fn in_reference_marks(assignment: &Assignment, mut run: Reading, reference: &Reading) -> Reading {
    if let Some(shape) = assignment.board().filter(|_| run.transcript.layout.is_some()) {
        board::rename(shape, &mut run.steps, &board::roles(shape, &reference.steps));
    }
    run
}

fn ends_at_once(run: &Transcript) -> bool {
    run.turns.len() == 1 && run.ending != Ending::Waiting
}

/// The outcome beside the accepted run that `actual` is nearest to, and which that is.
fn nearest(
    assignment: &Assignment,
    case: &str,
    id: CriterionId,
    accepted: &[Reading],
    actual: &Reading,
) -> (Outcome, usize) {
    let (case, criterion, leniency) =
        (assignment.cases.get(case), assignment.criterion(id), assignment.leniency_of(id));
    let mut nearest: Option<(Difference, usize)> = None;
    for (which, expected) in accepted.iter().enumerate() {
        match (Look { assignment, case, criterion, leniency, expected, actual }).compare() {
            Outcome::Fail(new) if nearest.as_ref().is_none_or(|(best, _)| new.degree < best.degree) => {
                nearest = Some((new, which));
            }
            Outcome::Fail(_) => {}
            outcome => return (outcome, which),
        }
    }
    nearest.map_or((Outcome::CannotCheck("it has no snapshot"), 0), |(best, which)| (Outcome::Fail(best), which))
}
