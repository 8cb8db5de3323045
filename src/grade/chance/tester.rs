//! Plays and judges a program's cases under a mapping. A case is played only once with the same answers.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::game::Game;
use super::mapping::Mapping;
use crate::build::Program;
use crate::build::draws::{CaseAnswers, Steering};
use crate::grade::compare::{Compared, crash};
use crate::grade::runs::Runs;
use crate::grade::score::{self, Evidence};
use crate::grade::values::Subject;
use crate::grade::{Grader, cases};
use crate::model::assignment::Case;
use crate::model::points::Points;
use crate::model::results::Answers;
use crate::model::transcript::{Ending, Input, Limit, Transcript};
use crate::play::Session;
use crate::support::error::Result;
use crate::support::files::Key;

/// What a run is cached under, beside its program.
fn run_key(case_key: &str, answers: &CaseAnswers) -> String {
    let add = |key: Key, (step, lines): (&usize, &Vec<_>)| {
        key.value(step).part(lines.iter().map(ToString::to_string).collect::<String>())
    };
    answers.iter().fold(Key::default().part(case_key), add).finish()
}

/// Plays one submission.
pub struct Tester<'a> {
    pub grader: &'a Grader,
    program: &'a Program,
    /// For some cases, an edited copy that is played in place of the submission.
    copies: BTreeMap<String, Program>,
    settled: Option<&'a toml::Table>,
    steering: Steering,
    session: Session<'a>,
    /// The session has played a case, and so has learnt how to follow the program.
    has_learnt: bool,
    /// By the key of the program.
    stored: BTreeMap<String, Runs<'a>>,
}

/// All cases, as they went under one mapping.
pub struct Attempt {
    pub mapping: Mapping,
    pub steering: Steering,
    pub runs: BTreeMap<String, Transcript>,
    /// The verdicts without the instructor's answers, so that an answer never changes which draws are chosen.
    compared: BTreeMap<String, Compared>,
    /// The cases for which [`is_wrong`] holds.
    pub wrong: BTreeSet<String>,
    /// The cases that differ in more than their wording, even if they only raise a question.
    pub differing: BTreeSet<String>,
    /// How many cases the program ends where the reference does.
    pub ending_alike: usize,
    pub score: Points,
}

impl Attempt {
    /// The lower, the better.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.wrong.len(), Reverse(self.ending_alike), Reverse(self.score), self.differing.len())
    }

    pub fn is_unstable(&self) -> bool {
        self.runs.values().any(|run| run.ending == Ending::Stopped(Limit::Wall))
    }
}

/// Whether it crashed or was stopped, other than by the end of input in a game that the script does not finish.
pub fn has_died(run: &Transcript) -> bool {
    crash::heading(run).is_some() && !outlasts_script(run)
}

/// Whether a player would see no difference between two runs.
pub fn go_alike(a: &Transcript, b: &Transcript) -> bool {
    (&a.turns, a.ending, &a.files) == (&b.turns, b.ending, &b.files)
}

fn outlasts_script(run: &Transcript) -> bool {
    run.ending == Ending::Waiting || run.turns.last().is_some_and(|turn| turn.input == Some(Input::End))
}

impl<'a> Tester<'a> {
    pub fn new(grader: &'a Grader, program: &'a Program, settled: Option<&'a toml::Table>) -> Result<Self> {
        let (copies, steering, stored) = Default::default();
        Ok(Self {
            grader,
            program,
            copies,
            settled,
            steering,
            session: grader.session(settled)?,
            has_learnt: false,
            stored,
        })
    }

    /// The graded cases.
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + use<'a> {
        self.grader.cases.iter().map(|(case, _)| case)
    }

    /// Uses this steering for all cases from now on. Each steering gets a new session, since what a session learnt of
    /// the program's dialogue under other draws may be wrong: a game with the wrong secret seems to ask for too much
    /// input.
    pub fn steer(&mut self, steering: &Steering) -> Result<()> {
        if *steering != self.steering {
            (self.steering, self.session, self.has_learnt) =
                (steering.clone(), self.grader.session(self.settled)?, false);
        }
        Ok(())
    }

    /// The run of a case with these answers, and the current steering in all others: from the cache, or played now.
    pub fn play(&mut self, case: &Case, answers: &CaseAnswers) -> Result<Transcript> {
        let key = run_key(&case.key(), answers);
        if let Some(run) = self.stored(case)?.get(&key) {
            return Ok(run);
        }
        let play = |case: &Case, steering| {
            self.session.play(&self.grader.stage(&self.player_of(case).steered(steering), &[]), case)
        };
        let mut steering = self.steering.clone();
        let is_experiment = steering.insert(case.name.clone(), answers.clone()).as_ref() != Some(answers);
        // The follower learns from one case, with whatever program and answers it is first given.
        if !self.has_learnt && (is_experiment || !self.copies.is_empty()) {
            let learning = self.grader.followed().and_then(|followed| followed.questions.learning_cases.first());
            if let Some(first) = learning.and_then(|name| self.grader.assignment.cases.get(name)) {
                play(first, self.steering.clone())?;
            }
        }
        let run = play(case, steering)?;
        self.has_learnt = true;
        self.stored(case)?.put(&key, &run)?;
        Ok(run)
    }

    /// The run of a case with no answers. The script is typed as it stands, which is quicker than to follow the program.
    pub fn play_plainly(&mut self, case: &Case) -> Result<Transcript> {
        let key = format!("plain-{}", case.key());
        if let Some(run) = self.stored(case)?.get(&key) {
            return Ok(run);
        }
        let program = self.player_of(case).steered(Steering::from([(case.name.clone(), CaseAnswers::new())]));
        let run = self.grader.runner.session(None)?.play(&self.grader.stage(&program, &[]), case)?;
        self.stored(case)?.put(&key, &run)?;
        Ok(run)
    }

    /// Makes an edited copy play a case in place of the submission.
    pub fn use_copy(&mut self, case: &Case, mut copy: Program) {
        // With the submission's string literals, all copies count as one program for the follower, and the judge treats
        // the inserted words as values.
        (copy.strings, copy.draws) = (self.program.strings.clone(), true);
        self.copies.insert(case.name.clone(), copy);
        // The next call of `steer` starts a new session.
        self.steering.clear();
    }

    /// Goes back to the submission, and returns the copies by their cases.
    pub fn take_copies(&mut self) -> BTreeMap<String, Program> {
        self.steering.clear();
        std::mem::take(&mut self.copies)
    }

    fn player_of(&self, case: &Case) -> &Program {
        self.copies.get(&case.name).unwrap_or(self.program)
    }

    /// The cached runs of the program that plays `case`.
    fn stored(&mut self, case: &Case) -> Result<&mut Runs<'a>> {
        let program = self.copies.get(&case.name).unwrap_or(self.program);
        Ok(match self.stored.entry(program.key().into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(cases::stored_runs(self.grader, program, self.settled)?),
        })
    }

    pub fn steering(&self, game: &Game, mapping: &Mapping) -> Steering {
        self.cases().map(|case| (case.name.clone(), mapping.answers(game, case))).collect()
    }

    pub fn attempt(&mut self, mapping: Mapping, steering: Steering) -> Result<Attempt> {
        self.steer(&steering)?;
        let mut runs = BTreeMap::new();
        for case in self.cases() {
            runs.insert(case.name.clone(), self.play(case, &steering[&case.name])?);
        }
        Ok(self.judged(mapping, steering, runs))
    }

    /// The attempt in which the cases went as `runs`.
    pub fn judged(&self, mapping: Mapping, steering: Steering, runs: BTreeMap<String, Transcript>) -> Attempt {
        let evidence = Evidence { cases: self.judge(&runs, None), ..Evidence::default() };
        let ends_alike = |(name, run): &(&String, &Transcript)| {
            let expected = self.grader.snapshots.get(*name).and_then(|accepted| accepted.first());
            let ending = |run: &Transcript| (run.unread, outlasts_script(run), has_died(run));
            expected.is_some_and(|expected| ending(expected) == ending(run))
        };
        let cases_where = |is_so: fn(&Compared) -> bool| {
            evidence.cases.iter().filter(|(_, compared)| is_so(compared)).map(|(name, _)| name.clone()).collect()
        };
        Attempt {
            mapping,
            steering,
            wrong: cases_where(is_wrong),
            differing: cases_where(|compared| !compared.differences.is_empty()),
            ending_alike: runs.iter().filter(ends_alike).count(),
            score: score::at_best(&self.grader.assignment, &evidence).score.unwrap_or_default(),
            compared: evidence.cases,
            runs,
        }
    }

    /// The verdict on a case if it went as `run`, and all others as in `attempt`.
    pub fn verdict_with(&self, attempt: &Attempt, case: &str, run: Transcript) -> Compared {
        let mut runs = attempt.runs.clone();
        runs.insert(case.into(), run);
        self.judge(&runs, None).remove(case).unwrap_or_default()
    }

    /// The verdicts that are scored. The `skipped` cases need draws that the program cannot make. That fault is charged
    /// once by itself, so they keep their points.
    pub fn final_verdicts(&self, mut attempt: Attempt, skipped: &[String]) -> BTreeMap<String, Compared> {
        if skipped.is_empty() && attempt.compared.values().all(|it| it.questions.values().all(Vec::is_empty)) {
            return attempt.compared;
        }
        attempt.runs.retain(|name, _| !skipped.contains(name));
        let mut compared = self.judge(&attempt.runs, Some(&self.grader.answers));
        for (name, accepted) in self.grader.snapshots.iter().filter(|(name, _)| skipped.contains(name)) {
            compared.extend(accepted.first().map(|run| (name.clone(), self.compare(name, run))));
        }
        compared
    }

    /// Stores the runs. Those of `own` also go where all later steps look for the submission's runs.
    pub fn save(&mut self, own: &BTreeMap<String, Transcript>) -> Result<()> {
        if let Some(stored) = self.stored.get_mut(self.program.key()) {
            for (case, key) in &self.grader.cases {
                if stored.get(key).as_ref() != own.get(&case.name) {
                    own.get(&case.name).map_or(Ok(()), |run| stored.put(key, run))?;
                }
            }
        }
        self.stored.values().try_for_each(Runs::save)
    }

    fn compare(&self, case: &str, run: &Transcript) -> Compared {
        self.grader.comparer().compare(&self.grader.assignment, case, run.clone())
    }

    fn judge(&self, runs: &BTreeMap<String, Transcript>, answers: Option<&Answers>) -> BTreeMap<String, Compared> {
        let mut compared = runs.iter().map(|(name, run)| (name.clone(), self.compare(name, run))).collect();
        let subject = Subject { strings: self.program.strings.as_deref(), answers };
        self.grader.comparer().conclude(&self.grader.assignment, &mut compared, subject);
        compared
    }
}

/// Whether a case loses something which no answer to a question could give back.
pub fn is_wrong(compared: &Compared) -> bool {
    let is_only_asked = |id| compared.losses.get(id).is_some_and(|losses| losses.iter().all(|(loss, _)| loss.is_open));
    !compared.differences.keys().all(is_only_asked)
}
