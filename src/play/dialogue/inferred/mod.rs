//! Follows a program through plain scripts, with the questions that the reference's prompts give.
//!
//! | Module | Job |
//! |---|---|
//! | [`words`], [`keys`], [`asking`] | Read a prompt: its telling words, and the keys that it offers |
//! | [`forms`] | Gives a number as a month's name, or a percentage as a fraction |
//! | [`questions`] | Reads the reference's runs, to know what each line of a script is |
//! | [`player`] | Matches those lines to one program's prompts, and forks where the words leave a choice |
//! | [`learn`] | Searches those forks when the likeliest guesses fail, and says when a person should look |
//! | [`setup`] | Finds the questions that a game asks before the first move, by how the program reacts |

mod asking;
mod forms;
mod keys;
mod learn;
mod player;
mod questions;
mod setup;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

pub use questions::Questions;

use self::learn::{Learner, Played};
use self::player::{Dialect, Latitude, Matcher, Signs};
use self::questions::Script;
use super::search::{Forks, Patience};
use super::settled::Settled;
use crate::build::Program;
use crate::model::assignment::{Assignment, Case, Following, ReplyRule};
use crate::model::transcript::{Lost, Transcript};
use crate::play::{ScriptPlayer, Stage, restart};
use crate::sandbox::Scratch;
use crate::support::error::Result;
use crate::support::files::Key;
use crate::support::sync::lock;

/// The most cases from which a dialect is learnt.
const MOST_LEARNING_CASES: usize = 6;

/// Decides whether runs of graded cases are right.
pub trait Judge: Sync {
    /// What the program loses in each case.
    fn losses(&self, program: &Program, runs: &[(&Case, &Transcript)]) -> Vec<Loss>;
}

/// Shares of one case, from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub struct Loss {
    pub wrong: f64,
    /// The share that is withheld until the instructor answers a question.
    pub open: f64,
}

/// What is needed from a recorded assignment in order to follow a program's prompts.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub questions: &'a Questions,
    pub judge: &'a dyn Judge,
}

struct Learnt {
    dialect: Dialect,
    /// Why a person should look, and the case that shows it.
    doubt: Option<(String, Lost)>,
}

/// Plays the cases of one program.
pub struct Inferred<'a> {
    assignment: &'a Assignment,
    reference: Reference<'a>,
    pub(super) settled: Settled,
    answers: Vec<ReplyRule>,
    /// By the key of the program's string literals, so that builds which differ only in their flags share a dialect.
    learnt: Mutex<BTreeMap<String, Arc<Learnt>>>,
    /// Caches that keep a run from being played twice. `for_learning` holds runs that were played for the caller and
    /// can be reused for learning. `for_caller` holds the reverse.
    for_learning: Mutex<BTreeMap<String, Played>>,
    for_caller: Mutex<BTreeMap<String, Transcript>>,
}

impl<'a> Inferred<'a> {
    pub(super) fn new(assignment: &'a Assignment, reference: Reference<'a>, settled: Settled) -> Result<Self> {
        settled.check_against(reference.questions.fields.iter().map(|field| field.prompt.as_str()))?;
        let answers = settled.reply_rules.iter().chain(&assignment.reply_rules).cloned().collect();
        let (learnt, for_learning, for_caller) = Default::default();
        Ok(Self { assignment, reference, settled, answers, learnt, for_learning, for_caller })
    }

    /// Plays a case, unless it is not followed. `expected` is the reference's run, if the script is not a graded one.
    pub(super) fn play(
        &self,
        stage: &Stage<'_>,
        case: &Case,
        expected: Option<&Transcript>,
    ) -> Result<Option<Transcript>> {
        let questions = self.reference.questions;
        let is_graded = |script: &&Script| script.lines.iter().map(|line| &line.text).eq(&case.script);
        let graded = questions.scripts.get(&case.name).filter(is_graded);
        let new = expected.filter(|_| graded.is_none()).map(|run| questions.script(case, run));
        let (Some(script), following) = (graded.or(new.as_ref()), self.following(stage, case)) else { return Ok(None) };
        let play =
            |dialect: &Dialect| self.play_in(stage, case, script, dialect, Latitude::default(), Forks::default());
        match following {
            Following::Off => return Ok(None),
            Following::Asides => return Ok(Some(play(&Dialect::default())?.transcript)),
            Following::Full => {}
        }
        let program = stage
            .program
            .strings
            .as_deref()
            .map_or(stage.program.key().into(), |it| Key::default().value(&it).finish());
        let known = lock(&self.learnt).get(&program).cloned();
        let (learnt, likeliest) = match known {
            Some(learnt) => (learnt, None),
            None => {
                let run = play(&Dialect::default())?;
                self.keep_for_learning(stage, case, &run);
                if !run.signs.has_own_words {
                    return Ok(Some(run.transcript));
                }
                (self.learn(stage, program)?, Some(run.transcript))
            }
        };
        let is_likeliest = learnt.dialect.is_likeliest();
        let kept = self.run_key(stage, case).and_then(|key| lock(&self.for_caller).remove(&key));
        let mut transcript = match kept.or(likeliest.filter(|_| is_likeliest)) {
            Some(transcript) => transcript,
            None => play(&learnt.dialect)?.transcript,
        };
        transcript.lost =
            learnt.doubt.clone().filter(|(at, _)| *at == case.name && graded.is_some()).map(|(_, why)| why);
        Ok(Some(transcript))
    }

    /// How far the program's prompts are followed in this case. If it buffers its output, its prompts arrive after
    /// their answers, so they cannot be used to match values.
    fn following(&self, stage: &Stage<'_>, case: &Case) -> Following {
        let following = self.assignment.following(case);
        if stage.program.holds_back { following.min(Following::Asides) } else { following }
    }

    fn play_in(
        &self,
        stage: &Stage<'_>,
        case: &Case,
        script: &Script,
        dialect: &Dialect,
        latitude: Latitude,
        forks: Forks,
    ) -> Result<Played> {
        let literals = stage.program.strings.as_deref().unwrap_or_default();
        let (questions, following) = (self.reference.questions, self.following(stage, case));
        let mut state = (dialect.clone(), forks, Signs::default());
        let mut play_part = |part: &Case, before: usize, look: &mut dyn FnMut(&Scratch) -> Result<()>| {
            let plain = ScriptPlayer::new(part, &self.answers);
            let mut player = Matcher::new(questions, script, plain, &self.settled, literals, following);
            player.keep_to(before..before + part.script.len());
            player.latitude = latitude;
            (player.dialect, player.forks, player.signs) = std::mem::take(&mut state);
            let transcript = stage.play_and_look(part, &mut player, look);
            state = (player.dialect, player.forks, player.signs);
            transcript
        };
        let transcript = match case.restart() {
            Some(line) => restart::play(stage, case, line, play_part)?,
            None => play_part(case, 0, &mut |_| Ok(()))?,
        };
        let (dialect, forks, signs) = state;
        Ok(Played { transcript, signs, forks, dialect })
    }

    /// Whether the program's results depend on random numbers, which may be steered to match the reference's.
    fn is_game_of_chance(&self, stage: &Stage<'_>) -> bool {
        stage.program.draws && self.reference.questions.draws
    }

    /// A cache key for a run. A game of chance has none, since its runs do not repeat.
    fn run_key(&self, stage: &Stage<'_>, case: &Case) -> Option<String> {
        let key = Key::default().part(stage.program.key()).value(&stage.args).value(stage.limits);
        (!self.is_game_of_chance(stage)).then(|| key.part(&case.name).part(case.key()).finish())
    }

    fn keep_for_learning(&self, stage: &Stage<'_>, case: &Case, run: &Played) {
        if self.reference.questions.learning_cases.contains(&case.name) {
            lock(&self.for_learning).extend(self.run_key(stage, case).map(|key| (key, run.clone())));
        }
    }

    /// Learns the program's dialect once, while other threads wait.
    fn learn(&self, stage: &Stage<'_>, program: String) -> Result<Arc<Learnt>> {
        let mut known = lock(&self.learnt);
        if let Some(learnt) = known.get(&program) {
            return Ok(Arc::clone(learnt));
        }
        let questions = self.reference.questions;
        let is_game = self.is_game_of_chance(stage);
        let names = questions.learning_cases.iter().take(if is_game { 1 } else { usize::MAX });
        let cases = names.filter_map(|name| Some((self.assignment.cases.get(name)?, questions.scripts.get(name)?)));
        let (cases, patience) = (cases.collect(), Patience::default());
        let mut learner = Learner { follower: self, stage, cases, patience, is_game, heeds_results: !is_game };
        let attempt = learner.learn(|case| lock(&self.for_learning).remove(&self.run_key(stage, case)?))?;
        let doubt = learner.doubt(&attempt);
        let runs = learner.cases.iter().zip(attempt.runs);
        lock(&self.for_caller)
            .extend(runs.filter_map(|((case, _), run)| Some((self.run_key(stage, case)?, run.transcript))));
        let learnt = Arc::new(Learnt { dialect: attempt.dialect, doubt });
        known.insert(program, Arc::clone(&learnt));
        Ok(learnt)
    }
}

/// The cases from which dialects are learnt. Each adds the most fields and options, and visible cases come first.
fn learning_cases(assignment: &Assignment, questions: &Questions) -> Vec<String> {
    let is_followed =
        |name: &&String| assignment.cases.get(*name).is_some_and(|it| assignment.following(it) == Following::Full);
    let mut open: Vec<&String> = questions.scripts.keys().filter(is_followed).collect();
    let asked = |name: &String| -> BTreeSet<(usize, Option<&str>)> {
        let values = questions.scripts[name].values.iter();
        values.map(|it| (it.field, questions.fields[it.field].option(&it.text).map(|key| key.text.as_str()))).collect()
    };
    let (mut chosen, mut covered) = (Vec::new(), BTreeSet::new());
    while chosen.len() < MOST_LEARNING_CASES {
        let worth = |at: &usize| {
            let name = open[*at];
            (asked(name).difference(&covered).count(), !questions.scripts[name].refuses, !assignment.is_hidden(name))
        };
        let Some(best) = (0..open.len()).rev().max_by_key(worth) else { break };
        covered.extend(asked(open[best]));
        chosen.push(open.remove(best).clone());
    }
    chosen.sort_by_key(|name| assignment.is_hidden(name));
    chosen
}
