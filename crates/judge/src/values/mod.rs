//! Judges a program by its results, apart from its wording.
//!
//! | Stage | Modules | Gives |
//! |---|---|---|
//! | Read | [`read`], [`hidden_letters`] | Each run as lines, with its prompts set apart |
//! | Learn | [`literals`], [`template`], [`groups`], [`menus`], [`slots`], [`figure`] | A program's literal text, and the slots of its values |
//! | | [`reference`], [`messages`] | Which of the reference's slots are results, and which lines are a choice |
//! | Align | [`rounds`], [`mapping`], [`meaning`], [`play`] | The student's slot for each result, and words for each message |
//! | Decide | [`results`], [`choice`], [`game`], [`status`], [`strays`], [`ending`] | A [`verdict`] on each result, which names its [`rule`] |
//! | Tell | [`tell`], [`wording`], [`show`] | Sentences for the student, and questions for the instructor |

mod choice;
mod ending;
mod figure;
mod game;
mod groups;
mod hidden_letters;
pub mod lexicon;
mod literals;
mod mapping;
mod meaning;
mod menus;
mod messages;
mod number;
mod play;
mod read;
mod reference;
mod results;
mod rounds;
mod rule;
pub mod show;
mod slots;
mod status;
mod strays;
mod tell;
mod template;
mod verdict;
mod wording;

use std::collections::BTreeSet;

pub use rule::Rule;
pub use tell::{Judged, Loss};
pub use wording::Reworded;

use self::choice::Choosing;
use self::literals::Literals;
use self::mapping::Mapping;
use self::read::Run;
use self::reference::Reference;
use self::results::Results;
use self::rounds::Round;
use self::template::Guide;
use self::verdict::{Fault, Verdict};
use crate::model::assignment::{Assignment, Case, CriterionId, Wildcard};
use crate::model::results::Answers;
use crate::model::transcript::Transcript;

/// What is known of a program beside its runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Subject<'a> {
    /// The string literals of its source, if there is any source.
    pub strings: Option<&'a [String]>,
    /// The instructor's answers to questions.
    pub answers: Option<&'a Answers>,
}

/// What was learnt of the reference, or of an alternative.
pub struct Learnt(Reference);

/// The phrases that the instructor has declared to be wording in a case.
fn masks<'a>(assignment: &'a Assignment, case: &str) -> Vec<&'a Wildcard> {
    let looking = assignment.looking_at(case);
    looking.flat_map(|(id, _)| assignment.leniency_of(id).wildcards).chain(&assignment.wording_lines).collect()
}

impl Learnt {
    /// `runs` come in the order of their cases' names.
    pub fn of<'a>(assignment: &Assignment, runs: impl Iterator<Item = (&'a Case, &'a Transcript)>) -> Self {
        let read = |(case, run): (&Case, &Transcript)| Run::read(case, run, None, &masks(assignment, &case.name));
        let runs = runs.filter(|(case, _)| !case.calls).map(read).collect();
        Self(Reference::learn(runs, assignment.reference_strings.as_deref(), &assignment.value_lines))
    }

    /// Judges all the runs of one program together, as the criterion `id` would look at each.
    pub fn judge(
        &self,
        assignment: &Assignment,
        id: CriterionId,
        subject: Subject<'_>,
        runs: &[(&Case, &Transcript)],
    ) -> Vec<(String, Judged)> {
        let (reference, leniency) = (&self.0, &assignment.leniency_of(id));
        let read = |(case, run): &(&Case, &Transcript)| {
            let index = reference.runs.binary_search_by(|run| run.case.cmp(&case.name)).ok()?;
            Some((index, Run::read(case, run, Some(&reference.runs[index]), &masks(assignment, &case.name))))
        };
        let (indexes, mut actual): (Vec<usize>, Vec<Run>) = runs.iter().filter_map(read).unzip();
        hidden_letters::rewrite(&indexes.iter().map(|index| &reference.runs[*index]).collect::<Vec<_>>(), &mut actual);
        let guide = |index: &usize| Guide {
            options: reference.options.clone(),
            has_pictures: reference.is_game(),
            ..Guide::of(reference.results_of(*index), &assignment.value_lines)
        };
        let literals = Literals::of(subject.strings, &actual);
        figure::mark(&mut actual, &reference.drawing_chars);
        template::mark(&mut actual, &literals, &indexes.iter().map(guide).collect::<Vec<_>>());
        let slots = slots::learn(&actual);

        let pairs: Vec<(&Run, &Run)> = indexes.iter().map(|index| &reference.runs[*index]).zip(&actual).collect();
        let of_pair = |pair: usize| rounds::of(pair, indexes[pair], pairs[pair].0, pairs[pair].1);
        let rounds: Vec<Round<'_>> = (0..pairs.len()).flat_map(of_pair).collect();
        let mapping = Mapping::find(reference, &slots, &rounds, leniency);
        let results = Results { reference, rounds: &rounds, mapping: &mapping, leniency };
        let demanded = reference.choices.iter().filter(|choice| choice.is_demanded());
        let choices: Vec<Choosing<'_>> = demanded.map(|choice| Choosing::new(choice, &results, &slots)).collect();

        let mut verdicts: Vec<Vec<Verdict>> = vec![Vec::new(); pairs.len()];
        for (pair, verdict) in results.decide().into_iter().chain(choices.iter().flat_map(Choosing::decide)) {
            verdicts[pair].push(verdict);
        }
        status::ask_if_never_shown(&pairs, &mut verdicts);
        let excused = game::soften(reference, &rounds, &mut verdicts);
        // A program that loses nothing else gets a second look, for lines that are out of place.
        let fails = |verdicts: &[Verdict]| verdicts.iter().any(|verdict| !verdict.faults.is_empty());
        let has_right_results = !verdicts.iter().any(|own| own.iter().any(Verdict::is_wrong));
        let cannot_be_quit = has_right_results && ending::cannot_be_quit(reference, &pairs, &literals);
        if has_right_results {
            for (pair, fault) in strays::find(reference, &rounds) {
                if !fails(&verdicts[pair]) && pairs[pair].1.crash.is_none() {
                    verdicts[pair].push(Verdict::failed(2, fault));
                }
            }
        }
        let does_work = !reference.varies() || results.does_work() || choices.iter().any(Choosing::does_work);
        let criterion = assignment.criterion(id);
        let tell = |(pair, mut verdicts): (usize, Vec<Verdict>)| {
            let (expected, actual) = pairs[pair];
            let looks_at = |step: usize| criterion.looks_at(step.min(expected.last_step), expected.last_step);
            verdicts.iter_mut().for_each(|verdict| verdict.keep_steps(looks_at));
            verdicts.retain(|verdict| verdict.counts());
            if looks_at(expected.last_step) {
                verdicts.extend(
                    results.uncalled_for(pair).filter(|_| !expected.lines.iter().any(|line| reference.decides(line))),
                );
                verdicts.extend(ending::decide(reference, indexes[pair], actual, &verdicts, &pairs, cannot_be_quit));
            }
            if !does_work {
                deny_luck(&mut verdicts, expected, actual);
            }
            let (excused, answers) = (&excused[pair], subject.answers);
            let teller = tell::Teller { assignment, reference, expected, actual, excused, leniency, answers };
            (expected.case.clone(), teller.tell(&verdicts, &looks_at))
        };
        verdicts.into_iter().enumerate().map(tell).collect()
    }

    /// The literal text that these cases show, in pieces: all that a students' copy needs of the reference's source.
    pub fn literal_text(&self, cases: &BTreeSet<&str>) -> BTreeSet<String> {
        let lines = self.0.runs.iter().filter(|run| cases.contains(&*run.case)).flat_map(|run| &run.lines);
        let of_line = |line: &read::Line| {
            let mut text = line.text.clone();
            let computed = line.values.iter().rev().filter(|value| !value.is_literal);
            computed.for_each(|value| text.replace_range(value.range.clone(), "{}"));
            text
        };
        lines.map(of_line).collect()
    }
}

/// Removes all credit in one case from a program that does no work, such as one that always prints the same answer.
fn deny_luck(verdicts: &mut Vec<Verdict>, expected: &Run, actual: &Run) {
    let fault = Fault { rule: Rule::NoWork, expected: Vec::new(), actual: Vec::new(), step: actual.last_step };
    fn words(run: &Run) -> impl Iterator<Item = &str> {
        run.lines.iter().flat_map(|line| line.text.split_whitespace())
    }
    let has_same_output = actual.crash.is_none() && words(expected).eq(words(actual));
    if has_same_output || verdicts.iter().all(|verdict| verdict.faults.is_empty()) {
        *verdicts = vec![Verdict::failed(0, fault)];
    }
    verdicts.retain(|verdict| !verdict.faults.is_empty());
    for verdict in verdicts {
        verdict.right.clear();
        verdict.faults.iter_mut().filter(|fault| fault.rule.asks()).for_each(|fault| fault.rule = Rule::WrongValue);
    }
}
