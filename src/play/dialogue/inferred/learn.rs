//! Finds the dialect of a program whose prompts are not the reference's. The prompts order the guesses, and the judge
//! decides between those that the prompts leave open. One dialect serves all the cases.

use framegrade_judge::compare::crash;
use framegrade_judge::values::lexicon::Class;

use super::player::{Decision, Dialect, Latitude, Signs};
use super::questions::Script;
use super::{Inferred, Loss, setup, words};
use crate::frames::{prompts, screen};
use crate::model::assignment::Case;
use crate::model::transcript::{Ending, Lost, Transcript};
use crate::play::Stage;
use crate::play::dialogue::search::{Forks, Guess, Patience, Trials};
use crate::support::error::Result;
use crate::support::escape::quote;

/// The most trial runs of one failed case: for a program that shows trouble with its input, and for any other.
const MOST_TRIALS: (usize, usize) = (32, 8);
/// The most dialects that are tried on all the learning cases.
const MOST_CHECKS: usize = 8;
/// Thresholds for review, as the mean share lost per case. From `MUCH_LOST`, a program needs review if some input did
/// not fit its prompt. From `MOSTLY_LOST`, it also does if it got stuck in most cases.
const MUCH_LOST: f64 = 0.3;
const MOSTLY_LOST: f64 = 0.7;
/// Errors with which a program dies of a line that it cannot read.
const READING_ERRORS: [&str; 8] = [
    "FileNotFound",
    "ValueError",
    "KeyError",
    "IndexError",
    "EOFError",
    "InputMismatch",
    "NumberFormat",
    "NoSuchElement",
];

/// One run, and what its player noticed.
#[derive(Clone)]
pub struct Played {
    pub transcript: Transcript,
    pub signs: Signs,
    pub forks: Forks,
    /// The dialect that it was played in, with the guesses of its trial.
    pub dialect: Dialect,
}

/// The learning cases, played in one dialect.
pub struct Attempt {
    pub dialect: Dialect,
    pub runs: Vec<Played>,
    /// The share of each case that the judge finds wrong.
    lost: Vec<f64>,
    /// For each case, its share in `lost`, plus 1 if it failed and shows trouble with the input.
    badness: Vec<f64>,
}

impl Attempt {
    fn total(&self) -> f64 {
        self.badness.iter().sum()
    }

    fn mean_lost(&self) -> f64 {
        self.lost.iter().sum::<f64>() / self.lost.len() as f64
    }

    /// Whether about half of the cases fail, or more. A program that is not followed fails nearly all.
    fn mostly_fails(&self) -> bool {
        5 * self.lost.iter().filter(|lost| **lost > 0.0).count() >= 2 * self.lost.len()
    }

    /// Whether some cases fail, and a line that did not fit its prompt may be why.
    ///
    /// A question that the program asks only between two rounds shows in just the failed cases. Another order may show
    /// in just the passed ones: two swapped factors do no harm until one has a fraction, and that run ends too early.
    fn fails_by_misfit(&self) -> bool {
        let (failed, passed): (Vec<_>, Vec<_>) = self.runs.iter().zip(&self.lost).partition(|(_, lost)| **lost > 0.0);
        let misfits = |runs: &[(&Played, &f64)]| !runs.is_empty() && runs.iter().all(|it| it.0.signs.misfit.is_some());
        !failed.is_empty() && (misfits(&failed) || misfits(&passed))
    }

    /// Whether the prompts say beyond doubt that the script as it stands would be the wrong input. A program that
    /// passes with it all the same has its values or its options swapped.
    fn is_told(&self) -> bool {
        let is_told = |signs: &Signs| signs.relabelled || (signs.reordered && signs.unnamed.is_empty());
        self.runs.iter().any(|run| is_told(&run.signs))
    }
}

pub struct Learner<'a> {
    pub follower: &'a Inferred<'a>,
    pub stage: &'a Stage<'a>,
    pub cases: Vec<(&'a Case, &'a Script)>,
    pub patience: Patience,
    pub is_game: bool,
    /// A game of chance also goes wrong under draws that are not the case's. Its results count only once some line has
    /// not fitted its prompt.
    pub heeds_results: bool,
}

impl Learner<'_> {
    /// The best attempt. `known` gives the run of a case with the likeliest guesses, if it has been played.
    pub fn learn(&mut self, mut known: impl FnMut(&Case) -> Option<Played>) -> Result<Attempt> {
        let mut runs = Vec::new();
        for (case, script) in self.cases.clone() {
            let run = known(case).map_or_else(|| self.play(case, script, &Dialect::default()), Ok)?;
            let is_slow = self.patience.count(&run.transcript);
            runs.push(run);
            if is_slow {
                break;
            }
        }
        self.cases.truncate(runs.len());
        let mut dialect = Dialect::default();
        if let Some(run) = runs.first().filter(|_| self.is_game)
            && let Some(found) = setup::find(self, run)?
        {
            (runs, dialect) = (vec![self.play(self.cases[0].0, self.cases[0].1, &found)?], found);
        }
        self.heeds_results |= runs.iter().any(|run| run.signs.misfit.is_some() && !dies_of_script(&run.transcript));
        let first = self.judged(dialect, runs);
        let mut plain = None;
        if first.total() > 0.0 && first.runs.iter().any(|run| run.signs.departs) && !first.is_told() {
            let attempt = self.attempt(Dialect { is_plain: true, ..Dialect::default() })?;
            if attempt.mean_lost() < first.mean_lost() && attempt.total() <= first.total() {
                if !attempt.mostly_fails() {
                    return Ok(attempt);
                }
                plain = Some(attempt);
            }
        }
        let (mut found, mut checks) = (None, MOST_CHECKS);
        let may_be_misled = first.mostly_fails() || first.fails_by_misfit();
        while may_be_misled && found.as_ref().is_none_or(|found: &Attempt| found.total() > 0.0) {
            let now = found.as_ref().unwrap_or(&first);
            let Some(better) = self.improve(now, !first.is_told(), &mut checks)? else { break };
            found = Some(better);
        }
        // Keep the new dialect only if it at least halves the badness, since a smaller gain may be luck. If the program
        // merely ended early, it must also halve the share that is lost.
        let only_ended = self.cases.iter().zip(&first.runs).all(|((_, script), run)| {
            run.transcript.unread > script.unread && crash::in_words(&run.transcript).is_none()
        });
        let most_lost = first.mean_lost() / if only_ended { 2.0 } else { 1.0 };
        let found = found.filter(|found| 2.0 * found.total() <= first.total() && found.mean_lost() <= most_lost);
        Ok(best_of(plain.into_iter().chain(found)).unwrap_or(first))
    }

    /// Tries other guesses in the worst case, until some make all the cases together better.
    fn improve(&mut self, now: &Attempt, reorders: bool, checks: &mut usize) -> Result<Option<Attempt>> {
        let worst = (0..self.cases.len()).rev().max_by(|a, b| now.badness[*a].total_cmp(&now.badness[*b])).unwrap_or(0);
        let (case, script) = self.cases[worst];
        let has_trouble = self.trouble(script, &now.runs[worst]);
        let asks_more = now.runs[worst].signs.asks_more;
        let latitude = Latitude { reshapes: has_trouble, asks_more, reorders };
        let mut trials = Trials::new(1, if has_trouble { MOST_TRIALS.0 } else { MOST_TRIALS.1 });
        let (mut attempts, mut nearest) = (Vec::new(), (now.badness[worst], None));
        while let Some(trial) = trials.next(&self.patience).filter(|_| *checks > 0) {
            let is_first = trial.is_likeliest();
            // The likeliest run has already been played. Play it again only if `latitude` allows more guesses, to
            // discover the forks that those add.
            let run = match is_first && !has_trouble && !(reorders && now.runs[worst].signs.has_rivals) {
                true => now.runs[worst].clone(),
                false => self.follower.play_in(self.stage, case, script, &now.dialect, latitude, trial.forks())?,
            };
            self.patience.count(&run.transcript);
            trials.add_after(&trial, &run.forks);
            let defies_prompts = run.signs.reordered && run.signs.misfit.is_some();
            // A program that reads word by word prints the same when lines are joined. Such a dialect would only hide
            // that some lines were left unread.
            let changes_nothing = prompts::whole(&run.transcript) == prompts::whole(&now.runs[worst].transcript);
            if is_first || defies_prompts || changes_nothing {
                continue;
            }
            let badness = self.badness(&[(case, script, &run)]).1[0];
            if badness == 0.0 {
                *checks -= 1;
                let attempt = self.attempt(run.dialect)?;
                if !attempt.mostly_fails() && attempt.total() < now.total() {
                    return Ok(Some(attempt));
                }
                attempts.push(attempt);
            } else if badness < nearest.0 {
                nearest = (badness, Some(run.dialect));
            }
        }
        // A program with a real mistake passes in no dialect, so also try the dialect that came closest.
        if let Some(dialect) = nearest.1.filter(|_| *checks > 0) {
            *checks -= 1;
            attempts.push(self.attempt(dialect)?);
        }
        Ok(best_of(attempts).filter(|best| best.total() < now.total()))
    }

    pub fn play(&self, case: &Case, script: &Script, dialect: &Dialect) -> Result<Played> {
        self.follower.play_in(self.stage, case, script, dialect, Latitude::default(), Forks::default())
    }

    fn attempt(&self, dialect: Dialect) -> Result<Attempt> {
        let runs = self.cases.iter().map(|(case, script)| self.play(case, script, &dialect)).collect::<Result<_>>()?;
        Ok(self.judged(dialect, runs))
    }

    fn judged(&self, dialect: Dialect, runs: Vec<Played>) -> Attempt {
        let all: Vec<_> = self.cases.iter().zip(&runs).map(|((case, script), run)| (*case, *script, run)).collect();
        let (lost, badness) = self.badness(&all);
        Attempt { dialect, runs, lost, badness }
    }

    /// What each run loses, and how bad it is.
    fn badness(&self, runs: &[(&Case, &Script, &Played)]) -> (Vec<f64>, Vec<f64>) {
        let lost: Vec<f64> = if self.heeds_results {
            let judged: Vec<_> = runs.iter().map(|(case, _, run)| (*case, &run.transcript)).collect();
            let losses = self.follower.reference.judge.losses(self.stage.program, &judged);
            // Words that the judge would ask about count as wrong only where the input did not fit.
            let lost = |((_, script, run), loss): (&(&Case, &Script, &Played), Loss)| {
                let is_misled = run.signs.misfit.is_some() || stuck(script, run).is_some();
                loss.wrong + if is_misled { loss.open } else { 0.0 }
            };
            runs.iter().zip(losses).map(lost).collect()
        } else {
            runs.iter().map(|(_, _, run)| f64::from(u8::from(dies_of_script(&run.transcript)))).collect()
        };
        let with_trouble = |((_, script, run), lost): (&(&Case, &Script, &Played), &f64)| {
            lost + f64::from(u8::from(*lost > 0.0 && self.trouble(script, run)))
        };
        let badness = runs.iter().zip(&lost).map(with_trouble).collect();
        (lost, badness)
    }

    /// Whether a run shows that the program may not have got the input that it wanted.
    fn trouble(&self, script: &Script, run: &Played) -> bool {
        let transcript = &run.transcript;
        let wants_more = script.ending != Ending::Waiting
            && (transcript.ending == Ending::Waiting || framegrade_judge::end_of_input::was_sent(transcript));
        let reads_less = transcript.unread > script.unread;
        wants_more || reads_less || run.signs.misfit.is_some() || crash::in_words(transcript).is_some()
    }

    /// Why a person should look at this program, and the case that shows it. A visible case is preferred.
    pub fn doubt(&self, attempt: &Attempt) -> Option<(String, Lost)> {
        let runs = || self.cases.iter().zip(&attempt.runs).zip(&attempt.lost);
        let stuck_runs = runs().filter(|(((_, script), run), lost)| **lost > 0.0 && stuck(script, run).is_some());
        let is_stuck = attempt.mean_lost() >= MOSTLY_LOST && 2 * stuck_runs.count() > attempt.runs.len();
        let is_order = |guess: &Guess<Decision>| matches!(guess.value, Decision::Line(_) | Decision::Values(..));
        let tried_order = attempt.dialect.decisions.values().any(|guess| guess.blind && is_order(guess));
        runs().find_map(|(((case, script), run), lost)| {
            let signs = &run.signs;
            // Where only one prompt names no field, it asks for the field that is left.
            let why = if tried_order && signs.reordered && signs.unnamed.len() > 1 {
                Some(Lost::at(&signs.last_prompt, ORDER_GUESSED.into()))
            } else if let Some(doubt) = signs.guess.as_ref().or(attempt.dialect.doubt.as_ref()) {
                Some(doubt.clone())
            } else if *lost > 0.0 && signs.retried.is_some() {
                signs.retried.clone()
            } else if *lost > 0.0 && (attempt.mean_lost() >= MUCH_LOST || attempt.fails_by_misfit()) {
                let unclear = signs.made_up.clone().or_else(|| signs.misfit.clone());
                unclear.or_else(|| if is_stuck { stuck(script, run) } else { None })
            } else {
                None
            };
            Some((case.name.clone(), why?))
        })
    }
}

const ORDER_GUESSED: &str = "its prompts do not tell in which order it wants its values, and it does better in \
    another order than the reference's; check that it does not use them swapped";

fn best_of(attempts: impl IntoIterator<Item = Attempt>) -> Option<Attempt> {
    attempts.into_iter().min_by(|a, b| a.total().total_cmp(&b.total()))
}

fn cannot_read(run: &Transcript) -> bool {
    crash::traceback(run).is_some_and(|it| READING_ERRORS.iter().any(|error| it.exception.contains(error)))
}

/// Whether it cannot read a line of the script. A game that is not over may also die when its input is ended.
pub fn dies_of_script(run: &Transcript) -> bool {
    cannot_read(run) && !framegrade_judge::end_of_input::was_sent(run)
}

/// How a program with prompts of its own failed to take the script, if it did.
fn stuck(script: &Script, run: &Played) -> Option<Lost> {
    let (transcript, prompt) = (&run.transcript, &run.signs.last_prompt);
    let last = transcript.turns.iter().rfind(|turn| turn.step <= script.lines.len())?;
    let said = screen::lines(crash::before_report(&last.output)).join(" ");
    let what = if script.ending != Ending::Waiting && run.signs.asks_more {
        "it asks for more than the reference does"
    } else if cannot_read(transcript) {
        "it could not read what was typed"
    } else if transcript.unread > script.unread && crash::in_words(transcript).is_none() {
        "it ended before it had asked for all that the reference asks for"
    } else if !script.refuses && words::has(Class::Refusal, &said) {
        "it refused what was typed"
    } else if said.is_empty() && !script.last_line.is_empty() && transcript.ending == Ending::Exited(0) {
        "it ended without a word"
    } else {
        return None;
    };
    let is_asked = run.signs.has_own_words && transcript.turns.len() > 1;
    is_asked.then(|| Lost::at(prompt, format!("after {}, {what}", quote(prompt))))
}
