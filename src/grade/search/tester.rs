//! Tries one input on a program and on the accepted references, by the rubric's aspects and leniency.

use super::ProbeInput;
use super::described::output_matches;
use crate::build::Program;
use crate::grade::Grader;
use crate::grade::chance::OwnDraws;
use crate::grade::compare::{Compared, Degree, Reading};
use crate::grade::values::Subject;
use crate::model::assignment::{Assignment, Case, Check, CriterionId, Leniency, Limits, Meaning};
use crate::model::transcript::{Ending, Limit, Transcript};
use crate::play::{Session, Stage};
use crate::support::error::{Result, suggest};

/// During a search, a program's CPU limit is divided by this, so that an endless loop does not use up the budget.
const CPU_DIVISOR: f64 = 10.0;

/// The most graded cases from which a program's wording is learnt.
const MOST_WORDING_CASES: usize = 12;

/// What all searches of one assignment share.
pub struct Tester<'a> {
    pub grader: &'a Grader,
    /// A copy of the assignment in which the compared criteria look at every step.
    rubric: Assignment,
    criteria: Vec<CriterionId>,
    reference: Program,
    alternatives: Vec<(Program, &'a [String])>,
}

/// A program under test.
pub struct ProgramUnderTest<'a> {
    pub program: &'a Program,
    draws: OwnDraws<'a>,
    session: Session<'a>,
    references: Session<'a>,
    /// Its runs of some graded cases, which show its own wording.
    known: Vec<(&'a Case, Transcript)>,
    limits: Limits,
}

impl<'a> Tester<'a> {
    pub fn new(grader: &'a Grader) -> Result<Self> {
        let assignment = &grader.assignment;
        if assignment.build.calls.as_ref().is_some_and(|calls| !calls.beside_console) {
            return Err(crate::support::error::Error::input(
                "a search varies typed input, and this assignment only calls functions",
            )
            .help("`framegrade audit` says which faults its cases miss"));
        }
        let criteria = chosen_criteria(assignment)?;
        let rubric = assignment.clone().with(|contents| {
            criteria.iter().for_each(|id| contents.file.items[id.item].criteria[id.index].steps = None);
        });
        let alternatives =
            assignment.alternatives.iter().map(|other| Ok((grader.reference(Some(other))?, &other.args[..])));
        let mut reference = grader.reference(None)?;
        reference.use_fork_server(&grader.builder)?;
        let alternatives = alternatives.collect::<Result<_>>()?;
        Ok(Self { grader, rubric, criteria, reference, alternatives })
    }

    pub fn prepare(&self, program: &'a Program) -> Result<ProgramUnderTest<'a>> {
        let limits = &self.grader.assignment.limits;
        let limits = Limits { cpu_seconds: limits.cpu_seconds / CPU_DIVISOR, ..limits.clone() };
        let (session, references) = (self.grader.session(None)?, self.grader.session(None)?);
        let has_values = self.criteria.iter().any(|id| matches!(self.rubric.criterion(*id).check, Check::Values));
        let cases =
            self.grader.assignment.graded_cases().into_iter().take(if has_values { MOST_WORDING_CASES } else { 0 });
        let draws = OwnDraws::of(self.grader, program)?;
        let known = cases
            .filter_map(|case| Some((case, draws.beside(case, self.grader.snapshots().get(&case.name)?.first()?)?)))
            .map(|(case, program)| Ok((case, session.play(&self.grader.stage(&program, &[]), case)?)))
            .collect::<Result<_>>()?;
        Ok(ProgramUnderTest { program, draws, session, references, known, limits })
    }

    pub fn reference_stage(&self) -> Stage<'_> {
        self.grader.stage(&self.reference, &self.grader.assignment.probe.args)
    }

    /// Whether the search may start from this case. In a free dialogue only the cases of the compared criteria qualify,
    /// since a meaning holds only for input like theirs.
    pub fn starts_from(&self, case: &Case) -> bool {
        let uses = |id: &CriterionId| self.rubric.criterion(*id).cases.iter().any(|name| *name == *case.name);
        !case.calls && case.long_input.is_none() && (self.rubric.dialogue.is_none() || self.criteria.iter().any(uses))
    }

    /// Whether the input of a run of the reference is one that the spec covers.
    pub fn is_valid(&self, run: &Transcript) -> bool {
        let like_a_case = || self.grader.snapshots().values().flatten().any(|known| known.ending == run.ending);
        let ended_well = matches!(run.ending, Ending::Waiting | Ending::Exited(0)) || like_a_case();
        ended_well
            && run.unread == 0
            && run.lost.is_none()
            && !run.turns.iter().any(|turn| output_matches(&self.rubric.probe.open, turn))
    }

    /// What the reference does with an input, if the input is valid.
    pub fn expected(&self, input: &ProbeInput, session: &Session<'_>) -> Result<Option<Transcript>> {
        Ok(Some(session.play(&self.reference_stage(), &input.case)?).filter(|run| self.is_valid(run)))
    }

    /// A quick first check, against the run of the reference that made up the input. `differs` confirms it.
    pub fn may_differ(
        &self,
        under_test: &mut ProgramUnderTest<'_>,
        input: &ProbeInput,
        expected: Reading,
    ) -> Result<bool> {
        let Some(actual) = self.play(under_test, &input.case, &expected.transcript)? else { return Ok(false) };
        Ok(actual != expected.transcript && self.compare(under_test, input, &[expected], actual).is_some())
    }

    /// How the program differs from the reference and all its alternatives. `None` if it does not, or if the input is
    /// invalid.
    pub fn differs(&self, under_test: &mut ProgramUnderTest<'_>, input: &ProbeInput) -> Result<Option<Compared>> {
        let Some(expected) = self.expected(input, &under_test.references)? else { return Ok(None) };
        let Some(actual) = self.play(under_test, &input.case, &expected)? else { return Ok(None) };
        let comparer = self.grader.comparer();
        let mut accepted = vec![comparer.read(expected)];
        let mut compared = self.compare(under_test, input, &accepted, actual.clone());
        for (program, args) in &self.alternatives {
            if compared.is_none() {
                break;
            }
            accepted
                .push(comparer.read(self.grader.session(None)?.play(&self.grader.stage(program, args), &input.case)?));
            compared = self.compare(under_test, input, &accepted, actual.clone());
        }
        Ok(compared)
    }

    /// Gives the program its whole CPU limit from now on. Returns whether it had less.
    pub fn restore_cpu_limit(&self, under_test: &mut ProgramUnderTest<'_>) -> bool {
        std::mem::replace(&mut under_test.limits, self.rubric.limits.clone()) != self.rubric.limits
    }

    fn stage_of<'s>(&'s self, under_test: &'s ProgramUnderTest<'_>) -> Stage<'s> {
        Stage { limits: &under_test.limits, ..self.grader.stage(under_test.program, &[]) }
    }

    /// `None` in a game of chance, if the program cannot be given the draws of `expected`.
    fn play(
        &self,
        under_test: &ProgramUnderTest<'_>,
        case: &Case,
        expected: &Transcript,
    ) -> Result<Option<Transcript>> {
        let Some(program) = &under_test.draws.beside(case, expected) else { return Ok(None) };
        under_test.session.play_beside(&Stage { program, ..self.stage_of(under_test) }, case, expected).map(Some)
    }

    fn compare(
        &self,
        under_test: &ProgramUnderTest<'_>,
        input: &ProbeInput,
        accepted: &[Reading],
        actual: Transcript,
    ) -> Option<Compared> {
        // A wall-clock timeout, or a run that could not be followed, is no proof of a mistake.
        if actual.lost.is_some() || actual.ending == Ending::Stopped(Limit::Wall) {
            return None;
        }
        let given = |id: &CriterionId| {
            let Check::Verdict(name) = &self.rubric.criterion(*id).check else { return true };
            let mut verdicts = accepted[0].transcript.verdicts.iter().filter(|it| it.check == *name).peekable();
            verdicts.peek().is_some() && verdicts.all(|verdict| verdict.passed)
        };
        let is_reworded = |id: &CriterionId| {
            let has_right_values = |it: &Reading| {
                self.grader.comparer().has_right_values(
                    &self.rubric,
                    *id,
                    Subject { strings: under_test.program.strings.as_deref(), answers: Some(&self.grader.answers) },
                    &under_test.known,
                    &input.case,
                    [&it.transcript, &actual],
                )
            };
            matches!(self.rubric.criterion(*id).check, Check::Values) && accepted.iter().any(has_right_values)
        };
        let criteria: Vec<CriterionId> =
            self.criteria.iter().copied().filter(|id| given(id) && !is_reworded(id)).collect();
        let still_playing = actual.ending == Ending::Waiting;
        let mut compared =
            self.grader.comparer().compare_with(&self.rubric, &input.case.name, &criteria, accepted, actual);
        // A random program need not give a referee the chance to see all that the reference did.
        compared.differences.retain(|id, (difference, _)| {
            !(matches!(self.rubric.criterion(*id).check, Check::Verdict(_))
                && difference.degree == Degree::Unseen
                && still_playing)
        });
        (!compared.differences.is_empty()).then_some(compared)
    }
}

/// The criteria that `[probe]` names. By default, one for each distinct check and leniency among those that look at
/// whole runs.
pub fn chosen_criteria(assignment: &Assignment) -> Result<Vec<CriterionId>> {
    let name = |id: CriterionId| format!("{}.{}", assignment.items[id.item].id, assignment.criterion(id).id);
    let names: Vec<(String, CriterionId)> = assignment.criteria().map(|(id, _)| (name(id), id)).collect();
    if !assignment.probe.criteria.is_empty() {
        let find = |wanted: &crate::model::assignment::Name| {
            names.iter().find(|(name, _)| *wanted == **name).map(|(_, id)| *id).ok_or_else(|| {
                let help = suggest(wanted, names.iter().map(|(name, _)| name.as_str()));
                assignment.error_at(wanted, format!("there is no criterion `{wanted}`")).help(help)
            })
        };
        return assignment.probe.criteria.iter().map(find).collect();
    }
    let mut ways = std::collections::HashSet::new();
    // A tolerance in one criterion says that the spec allows rounding, so an exact one holds only in its own cases.
    let tolerance = |id: CriterionId| assignment.leniency_of(id).tolerance.unwrap_or(-1.0);
    let mut criteria: Vec<_> = assignment.criteria().collect();
    criteria.sort_by(|(a, _), (b, _)| tolerance(*b).total_cmp(&tolerance(*a)));
    let whole_runs = criteria.into_iter().filter(|(id, criterion)| {
        let way = format!("{:?}", (&criterion.check, Leniency { tolerance: None, ..assignment.leniency_of(*id) }));
        criterion.steps.is_none()
            && criterion.check.is_played()
            && !matches!(&criterion.check, Check::Meaning(check) if check.meaning != Meaning::Moves)
            && ways.insert(way)
    });
    let chosen: Vec<CriterionId> = whole_runs.map(|(id, _)| id).collect();
    if chosen.is_empty() {
        return Err(assignment
            .error_at(&assignment.name, "no criterion looks at whole runs, so there is nothing to compare")
            .help("add [probe] with `criteria = [\"ITEM.CRITERION\"]`"));
    }
    Ok(chosen)
}
