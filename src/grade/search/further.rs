//! Tries a program that has full marks on further inputs, which are generated once for the assignment.
//!
//! The program is judged as if those inputs were cases. So a counterexample is just what would cost it points once the
//! instructor adds that case.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::tester::chosen_criteria;
use super::{Explorer, Tester, case_of, generated_input, inferred, screening, with_cases};
use crate::grade::compare::Compared;
use crate::grade::{Grader, Runner, cases};
use crate::model::assignment::{Assignment, Case, Check, Criterion, CriterionId, Name};
use crate::model::results::{Counterexample, Detail, GeneratedInput};
use crate::model::snapshot;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{Files, Key};

/// The cache's name for the further inputs of an assignment.
const KIND: &str = "further-inputs";
/// The number of further inputs for a C or C++ reference, whose students' programs start quickly, and for any other.
const MOST_INPUTS: [usize; 2] = [24, 16];

/// What a grader keeps for the search.
#[derive(Default)]
pub struct FurtherInputs {
    key: OnceLock<Option<String>>,
    extended: OnceLock<Result<Option<Box<Extended>>>>,
}

/// A grader of the assignment with the further inputs as cases. Input `n` is the case `case_name(n)`.
struct Extended {
    grader: Grader,
    inputs: Vec<GeneratedInput>,
    /// For each input, whether a real run of the reference matches its snapshot. That is unknown at first if the
    /// snapshot comes from a trial.
    confirmed: Vec<OnceLock<bool>>,
}

impl Extended {
    fn is_confirmed(&self, index: usize) -> bool {
        let matches = || -> Result<bool> {
            let (runner, name): (&Runner, _) = (&self.grader, case_name(index));
            let (program, case) = (runner.reference(None)?, &runner.assignment.cases[&name]);
            let run = runner.session(None)?.play(&runner.stage(&program, &[]), case)?;
            Ok(self.grader.snapshots[&name].iter().any(|it| (&it.turns, it.ending) == (&run.turns, run.ending)))
        };
        *self.confirmed[index].get_or_init(|| matches().unwrap_or(false))
    }
}

/// An input, with the snapshots of the reference and of each alternative.
#[derive(Serialize, Deserialize)]
struct Recorded {
    input: GeneratedInput,
    snapshots: Vec<String>,
    #[serde(default)]
    is_from_trial: bool,
}

fn case_name(index: usize) -> String {
    format!("further input {index:03}")
}

/// Whether a criterion fails without a person's judgement. `Dimes: 0` may be left out beside other results, so the
/// judge asks about that. But a program is wrong if it prints nothing for its only result, or for a bare `0` of a list.
fn is_sure(compared: &Compared, id: CriterionId) -> bool {
    let Some(losses) = compared.losses.get(&id) else { return true };
    let loses_all = losses.iter().map(|(loss, _)| loss.share).sum::<f64>() > 0.99;
    let questions = || compared.questions.get(&id).into_iter().flatten();
    let has_no_label = questions().all(|question| !question.expected.contains(char::is_alphabetic));
    let says_nothing = questions().all(|question| question.printed.is_empty());
    losses.iter().any(|(loss, _)| !loss.is_open) || says_nothing && (loses_all || has_no_label)
}

impl Grader {
    /// A cache key for what the further inputs depend on, in addition to [`Grader::key_for`]. `None` if there can be no
    /// further inputs: the reference has no source and no `[probe]` describes the input, a referee plays, or no case is
    /// played.
    pub fn further_key(&self) -> Option<&str> {
        let key = || {
            let assignment = &self.assignment;
            assignment.reference.as_ref().filter(|_| assignment.referee.is_none() && !self.cases.is_empty())?;
            let source = inferred::reference_files(self).ok()?;
            let can_generate = super::is_described(assignment) || source.is_some() && assignment.is_scripted();
            let key = self.conditions("").part(self.key()).files(&source.unwrap_or_default());
            can_generate.then(|| key.finish())
        };
        self.further.key.get_or_init(key).as_deref()
    }

    /// Whether [`Grader::counterexample`] has anything to look for.
    pub fn would_search(&self, detail: &Detail) -> bool {
        self.has_full_marks(&detail.result) && !detail.unstable && self.further_key().is_some()
    }

    /// The first of the further inputs on which `files` lose points for more than wording.
    pub fn counterexample(&self, files: &Files, settled: Option<&toml::Table>) -> Result<Option<Counterexample>> {
        let Some(extended @ Extended { grader, inputs, .. }) = self.extended()? else { return Ok(None) };
        let build = grader.build(files)?;
        let Ok(program) = &build.program else { return Ok(None) };
        let mut stand_ins = screening::stand_ins(grader, files, &build, (0..inputs.len()).map(case_name))?;
        let (shown, is_unstable) = loop {
            let shown = cases::play_and_compare(grader, program, settled, &stand_ins)?;
            let before = stand_ins.len();
            stand_ins.retain(|name, _| shown.0.get(name).is_some_and(|compared| compared.differences.is_empty()));
            if stand_ins.len() == before {
                break shown;
            }
        };
        if is_unstable {
            return Err(Error::grader("a run was ended by the clock, so it shows nothing"));
        }
        let fails = |(index, input): (usize, &GeneratedInput)| {
            let compared = shown.get(&case_name(index)).filter(|compared| compared.doubt.is_none())?;
            let sure = compared.differences.iter().filter(|(id, _)| is_sure(compared, **id));
            let (id, (difference, _)) = sure.min_by_key(|(_, (difference, _))| difference.step)?;
            let mut input = extended.is_confirmed(index).then(|| input.clone())?;
            // A random game goes on long after it has shown the mistake.
            if super::is_described(&self.assignment) {
                input.script.truncate(difference.step.max(1));
            }
            let (item, criterion) = (&grader.assignment.items[id.item], grader.assignment.criterion(*id));
            let (item, criterion) = (item.id.to_string(), criterion.id.to_string());
            Some(Counterexample { input, summary: difference.words.clone(), item, criterion })
        };
        Ok(inputs.iter().enumerate().find_map(fails))
    }

    fn extended(&self) -> Result<Option<&Extended>> {
        // Do the work on a thread outside the class's thread pool. A pool thread that waits for parallel work may pick
        // up another student's job, reach this same initialisation, and deadlock.
        let apart = || std::thread::scope(|scope| scope.spawn(|| self.extend()).join());
        let extended = self.further.extended.get_or_init(|| apart().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        extended.as_ref().map(Option::as_deref).map_err(Clone::clone)
    }

    fn extend(&self) -> Result<Option<Box<Extended>>> {
        let Some(key) = self.further_key() else { return Ok(None) };
        let key = Key::default().part(key).part(self.reference(None)?.key()).finish();
        let recorded: Vec<Recorded> = match self.cache.get(KIND, &key).and_then(|it| serde_json::from_slice(&it).ok()) {
            Some(recorded) => recorded,
            None => {
                let recorded = self.record_inputs(self.generate_inputs()?)?;
                self.cache.put(KIND, &key, &serde_json::to_vec(&recorded).doing("store further inputs")?)?;
                recorded
            }
        };
        if recorded.is_empty() {
            return Ok(None);
        }
        let (mut snapshots, mut inputs, mut confirmed) = (self.snapshots.clone(), Vec::new(), Vec::new());
        for Recorded { input, snapshots: bodies, is_from_trial } in recorded {
            snapshots
                .insert(case_name(inputs.len()), bodies.iter().filter_map(|it| snapshot::decode(it).ok()).collect());
            inputs.push(input);
            confirmed.push(if is_from_trial { OnceLock::new() } else { OnceLock::from(true) });
        }
        let mut grader = Grader::with_snapshots(self.with_inputs(&inputs)?, snapshots)?;
        grader.answers = self.answers.clone();
        Ok(Some(Box::new(Extended { grader, inputs, confirmed })))
    }

    fn generate_inputs(&self) -> Result<Vec<GeneratedInput>> {
        let assignment = &self.assignment;
        if super::is_described(assignment) {
            let tester = Tester::new(self)?;
            let mut explorer = Explorer::new(&tester, 1)?.past_the_cases();
            let games = (0..5 * MOST_INPUTS[1]).filter_map(|_| explorer.next().transpose()).take(MOST_INPUTS[1]);
            return games.map(|game| Ok(game?.0.to_generated("counterexample"))).collect();
        }
        let Some(files) = inferred::reference_files(self)? else { return Ok(Vec::new()) };
        // A stored input holds no draws, so it could not reproduce a game of chance.
        if self.reference(None)?.draws || self.compared_criteria().is_empty() {
            return Ok(Vec::new());
        }
        let is_compiled =
            inferred::reference_build(self, &files)?.language.is_some_and(|language| language.has_sanitizers());
        let found = inferred::further_inputs(self, &files, MOST_INPUTS[usize::from(!is_compiled)])?;
        let inputs = found.cases.iter().map(|it| generated_input(assignment, &it.case, &found.like));
        Ok(inputs.filter(|input| assignment.cases.contains_key(&input.like)).collect())
    }

    /// Plays the inputs for their snapshots, and leaves out any that the reference does not get through.
    fn record_inputs(&self, inputs: Vec<GeneratedInput>) -> Result<Vec<Recorded>> {
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        let runner = Runner::new(self.with_inputs(&inputs)?)?;
        let cases: Vec<&Case> = (0..inputs.len()).map(|index| &runner.assignment.cases[&case_name(index)]).collect();
        let can_try = self.assignment.alternatives.is_empty() && !super::is_described(&self.assignment);
        let tried = screening::of_reference(self, &runner, if can_try { &cases } else { &[] })?;
        let mut runs: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for alternative in [None].into_iter().chain(runner.assignment.alternatives.iter().map(Some)) {
            let (program, session) = (runner.reference(alternative)?, runner.session(None)?);
            let stage = runner.stage(&program, alternative.map_or(&[], |alternative| &alternative.args));
            for (index, case) in cases.iter().enumerate() {
                let run = tried.get(&case.name).cloned().map_or_else(|| runner.record(&session, &stage, case), Ok)?;
                runs.entry(index).or_default().push(run);
            }
        }
        let recorded = |(input, (index, runs)): (GeneratedInput, (usize, Vec<_>))| {
            let snapshots = runs.iter().map(snapshot::encode).collect();
            let is_from_trial = tried.contains_key(&case_name(index));
            super::is_fit(&runs[0]).then_some(Recorded { input, snapshots, is_from_trial })
        };
        Ok(inputs.into_iter().zip(runs).filter_map(recorded).collect())
    }

    /// The criteria that hold for any input. One that asks for a given text or pattern holds only for its own cases.
    fn compared_criteria(&self) -> Vec<CriterionId> {
        let assignment = &self.assignment;
        let is_fixed = |case: &Case| {
            let settings = &case.settings;
            settings.includes.is_some() || settings.matches.is_some() || !settings.accepts.is_empty()
        };
        if self.cases.iter().any(|(case, _)| is_fixed(case)) {
            return Vec::new();
        }
        let of_calls = assignment.criteria().find(|(_, criterion)| matches!(criterion.check, Check::Calls));
        if self.cases.iter().all(|(case, _)| case.calls) {
            return of_calls.into_iter().map(|(id, _)| id).collect();
        }
        let mut criteria = chosen_criteria(assignment).unwrap_or_default();
        // Such a criterion may not hold for input unlike that of its own cases, unless `[probe]` says so.
        let is_general = |check: &Check| matches!(check, Check::Values | Check::Turns | Check::Output);
        criteria.retain(|id| super::is_described(assignment) || is_general(&assignment.criterion(*id).check));
        criteria
    }

    /// The assignment with `inputs` as cases, and copies of the compared criteria that look at all of them.
    fn with_inputs(&self, inputs: &[GeneratedInput]) -> Result<Assignment> {
        let case = |(index, input)| Ok(Case { name: case_name(index), ..case_of(&self.assignment, input)? });
        let cases: Vec<Case> = inputs.iter().enumerate().map(case).collect::<Result<_>>()?;
        let names: Vec<Name> = cases.iter().map(|case| Name::from(case.name.as_str())).collect();
        Ok(with_cases(self.assignment.clone(), &cases).with(|contents| {
            for id in self.compared_criteria() {
                let original = contents.criterion(id).clone();
                let copy = Criterion { cases: names.clone(), hidden_cases: Vec::new(), steps: None, ..original };
                contents.file.items[id.item].criteria.push(copy);
            }
            contents.file.alternatives.iter_mut().flat_map(|it| &mut it.cases).for_each(|it| it.extend(names.clone()));
        }))
    }
}
