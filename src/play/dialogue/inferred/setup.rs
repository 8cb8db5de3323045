//! Finds the questions that a game asks before the first move, such as its level or its range, and replies to them.
//!
//! Their words say little: `Pick a number` may want the range or the first guess. So they are found by what the
//! program does. It reacts to a move in a way that depends on the move, but goes on in the same way after any reply to
//! such a question. The replies are then chosen so that the program draws from the reference's range.

use super::asking::Asking;
use super::learn::{Learner, Played, dies_of_script};
use super::player::Dialect;
use super::questions::{Line, Questions, Script, is_number};
use super::words;
use crate::frames::screen;
use crate::frames::tokens::gist;
use crate::model::assignment::Case;
use crate::model::transcript::{Draw, DrawKind, Input, Lost};
use crate::play::dialogue::asides::{self, Aside};
use crate::support::error::Result;

/// The most such questions of one program.
const MOST_QUESTIONS: usize = 3;
/// The most combinations of replies that are played.
const MOST_TRIALS: usize = 16;

/// Words with which a question names a setting of the game, and no move.
const SETTINGS: &str = "tries attempts chances lives rounds games players level difficulty mode name age old bet money \
    range bound limit max highest largest biggest upper top min lowest smallest lower start end seed nivel dificultad";

/// The first prompt of a run that was not taken for a question of the program's own.
#[derive(Debug, Clone)]
pub struct FirstPrompt {
    /// `None` if it surely asks for a move, since it is the reference's prompt or offers a key for the move.
    pub asking: Option<Asking>,
    /// The turn that holds the program's reaction to what was typed there.
    pub reaction: usize,
    /// The program then asked for something else or refused the line, as it would if the line was no move.
    pub is_suspect: bool,
}

impl FirstPrompt {
    /// Looks at what the program asks after it has got a line here.
    pub fn note_next(&mut self, next: &Asking) {
        self.is_suspect = match self.asking.as_ref().map(Asking::last_words) == Some(next.last_words()) {
            true => next.refuses || next.is_menu || (!next.replies && next.prompt.lead.is_empty()),
            false => !matches!(next.aside, Some(Aside::Again | Aside::Stop)),
        };
    }
}

/// Replies that let the game begin.
struct Setup {
    dialect: Dialect,
    /// The program's first draw under these replies.
    draw: Option<Draw>,
    /// In how many ways its draws differ from the reference's.
    misses: usize,
    /// The lines of the longest game that it leaves unread, as it does at a level with few tries.
    unread: usize,
    /// The questions that got the replies.
    questions: Vec<Asking>,
}

struct Search<'l, 'a> {
    learner: &'l mut Learner<'a>,
    case: (&'a Case, &'a Script),
    trials_left: usize,
    found: Vec<Setup>,
    /// The questions that have a reply in the present trial.
    questions: Vec<Asking>,
}

/// A dialect with a reply for each question that comes before the game, if there are any. `run` is the first learning
/// case, played with the likeliest guesses.
pub fn find(learner: &mut Learner<'_>, run: &Played) -> Result<Option<Dialect>> {
    let mut search =
        Search { case: learner.cases[0], learner, trials_left: MOST_TRIALS, found: Vec::new(), questions: Vec::new() };
    search.go_on_from(run)?;
    let range = |setup: &Setup| setup.draw.as_ref().map(|draw| (draw.low, draw.count));
    let replies_set_range = search.found.iter().any(|setup| range(setup) != range(&search.found[0]));
    let best = std::mem::take(&mut search.found).into_iter().min_by_key(|setup| (setup.misses, setup.unread));
    let Some(best) = best else { return Ok(None) };
    let doubt = if best.misses > 1 && replies_set_range {
        Some(Lost::at("", "it lets the player set its range, and no reply gave the reference's range".into()))
    } else {
        search.ignored_move(&best)?
    };
    Ok(Some(Dialect { doubt, ..best.dialect }))
}

impl Search<'_, '_> {
    /// Records the dialect of `run` if the game began in it. Otherwise tries each reply to the question that held it up.
    fn go_on_from(&mut self, run: &Played) -> Result<()> {
        let Some(question) = self.question_in(run)? else {
            let has_begun = run.signs.first_prompt.is_some() || self.case.1.lines.is_empty();
            let has_drawn = !run.transcript.draws.0.is_empty();
            if !run.dialect.replies.is_empty() && has_begun && has_drawn && !dies_of_script(&run.transcript) {
                let (unread, questions) = (self.unread_in_longest_game(&run.dialect)?, self.questions.clone());
                self.found.push(Setup { unread, questions, ..Setup::of(run, self.case.1) });
            }
            return Ok(());
        };
        if run.dialect.replies.len() == MOST_QUESTIONS {
            return Ok(());
        }
        for reply in replies(question, self.learner.follower.reference.questions) {
            if self.trials_left == 0 || self.found.iter().any(|setup| setup.misses == 0 && setup.unread == 0) {
                break;
            }
            self.trials_left -= 1;
            let mut dialect = run.dialect.clone();
            dialect.replies.insert(question.last_words(), reply);
            let trial = self.learner.play(self.case.0, self.case.1, &dialect)?;
            if self.learner.patience.count(&trial.transcript) {
                self.trials_left = 0;
            } else if !trial.signs.refuses_reply {
                self.questions.push(question.clone());
                self.go_on_from(&trial)?;
                self.questions.pop();
            }
        }
        Ok(())
    }

    /// How many more lines than the reference a program leaves unread, in the longest case that has a single secret.
    fn unread_in_longest_game(&self, dialect: &Dialect) -> Result<usize> {
        let follower = self.learner.follower;
        let games = follower.reference.questions.scripts.iter().filter(|(_, it)| it.draws.len() == 1);
        let games = games.filter_map(|(name, script)| Some((follower.assignment.cases.get(name)?, script)));
        let longest = games.max_by_key(|(_, script)| script.lines.len()).filter(|(_, it)| it.lines.len() > 2);
        let Some((case, script)) = longest else { return Ok(0) };
        Ok(self.learner.play(case, script, dialect)?.transcript.unread.saturating_sub(script.unread))
    }

    /// A program that throws its first guess away also goes on in the same way after any reply. So a question that
    /// takes a number, as a move does, must name a setting or change the range.
    fn ignored_move(&self, setup: &Setup) -> Result<Option<Lost>> {
        let (case, script) = self.case;
        let takes_numbers = script.lines.first().is_some_and(|line| is_number(&line.text));
        if !takes_numbers || self.learner.follower.reference.questions.plays_before_asking(script) {
            return Ok(None);
        }
        let range = |draw: Option<&Draw>| draw.map(|draw| (draw.low, draw.count));
        for asking in &setup.questions {
            let Ok(number) = setup.dialect.replies[&asking.last_words()].parse::<i64>() else { continue };
            let names_setting = SETTINGS.split(' ').any(|it| asking.words.iter().any(|word| word.text.starts_with(it)));
            if names_setting || asking.is_menu || asking.aside.is_some() || words::asks_for_length(&asking.text) {
                continue;
            }
            let mut dialect = setup.dialect.clone();
            dialect.replies.insert(asking.last_words(), (if number > 2 { number - 1 } else { number + 1 }).to_string());
            if range(self.learner.play(case, script, &dialect)?.transcript.draws.0.first())
                == range(setup.draw.as_ref())
            {
                let reason = format!(
                    "what is typed at {} seems to change nothing; check that it is not a move that the program ignores",
                    asking.quoted()
                );
                return Ok(Some(Lost::at(&asking.prompt.text(), reason)));
            }
        }
        Ok(None)
    }

    /// The first prompt of a run, if it is a question that comes before the game.
    fn question_in<'r>(&self, run: &'r Played) -> Result<Option<&'r Asking>> {
        let Some(first @ FirstPrompt { asking: Some(asking), .. }) = &run.signs.first_prompt else { return Ok(None) };
        let follower = self.learner.follower;
        let is_move = |_: &&Line| !follower.reference.questions.plays_before_asking(self.case.1);
        let Some(line) = self.case.1.lines.first().filter(is_move) else {
            return Ok(run.transcript.draws.0.first().is_none_or(|draw| draw.step > 0).then_some(asking));
        };
        let dies_there = dies_of_script(&run.transcript) && run.transcript.turns.len() == first.reaction + 1;
        if !line.is_answered || !(first.is_suspect || dies_there) {
            return Ok(None);
        }
        let is_answered_otherwise = |(_, script): &(&String, &Script)| {
            script.lines.first().is_some_and(|other| other.is_answered && other.reply != line.reply)
        };
        let other = follower.reference.questions.scripts.iter().find(is_answered_otherwise);
        let Some((case, script)) = other.and_then(|(name, it)| Some((follower.assignment.cases.get(name)?, it))) else {
            return Ok(None);
        };
        let is_alike = dies_there || reaction(&self.learner.play(case, script, &run.dialect)?) == reaction(run);
        Ok(is_alike.then_some(asking))
    }
}

impl Setup {
    /// Another size of the range counts twice, since another start may only be another way to draw.
    fn of(run: &Played, script: &Script) -> Self {
        let draws = &run.transcript.draws.0;
        let ranges = draws.first().zip(script.draws.first());
        let ranges = ranges.filter(|(own, wanted)| own.kind == DrawKind::Int && wanted.kind == DrawKind::Int);
        let of_range = |(own, wanted): (&Draw, &Draw)| {
            2 * usize::from(own.count != wanted.count) + usize::from(own.low != wanted.low)
        };
        let misses = ranges.map_or(0, of_range) + usize::from(draws.len() < script.draws.len());
        Self { dialect: run.dialect.clone(), draw: draws.first().cloned(), misses, unread: 0, questions: Vec::new() }
    }
}

/// The words with which a program reacts to the line at its first prompt, without those that repeat the line.
fn reaction(run: &Played) -> Option<Vec<String>> {
    let turn = run.transcript.turns.get(run.signs.first_prompt.as_ref()?.reaction)?;
    let Some(Input::Line(typed)) = &turn.input else { return None };
    Some(words_without(&turn.output, typed))
}

/// The words of some output, without numbers, single letters and the line that was `typed` before it.
pub fn words_without(output: &[u8], typed: &str) -> Vec<String> {
    let (text, typed) = (gist(&screen::lines(output).join(" ")), gist(typed));
    text.split(' ')
        .filter(|word| *word != typed && word.len() > 1 && !word.contains(char::is_numeric))
        .map(str::to_owned)
        .collect()
}

/// The replies that are worth trying, the likeliest first: a yes, the keys that the prompt offers, the ends of the
/// reference's range, small numbers and a name.
fn replies(asking: &Asking, questions: &Questions) -> Vec<String> {
    let draw = questions.scripts.values().find_map(|script| script.draws.first());
    let is_numeric = |draw: &&Draw| matches!(draw.kind, DrawKind::Int | DrawKind::Raw | DrawKind::Real);
    let mut numbers = vec![1, 2];
    if let Some(draw) = draw.filter(is_numeric) {
        let count = i64::try_from(draw.outcomes.unwrap_or(draw.count)).unwrap_or(1);
        // A call that starts at 0 mostly has 1 added to it, as `nextInt(100) + 1` has.
        let (low, high) = (draw.low.max(1), draw.low.max(1).saturating_add(count) - 1);
        let has = |list: &str| words::of(list).iter().any(|it| it.is_in(&asking.words));
        // A bound gets no number next to the reference's, since that would hide a range that is off by one.
        numbers = if has("rounds games players dice") {
            vec![low, 2, draw.low, high]
        } else if has("lower lowest min small start") {
            vec![low, draw.low, high]
        } else {
            vec![high, low, 2]
        };
    }
    let keys = asking.keys.iter().filter(|_| asking.shows_keys).map(|key| key.text.clone());
    let mut replies: Vec<String> = Vec::new();
    let yes = asking.aside.map(|aside| aside.replies(&asking.prompt, true, &[]).remove(0));
    for reply in yes.into_iter().chain(keys).chain(numbers.iter().map(i64::to_string)).chain([asides::NAME.into()]) {
        if !replies.contains(&reply) {
            replies.push(reply);
        }
    }
    replies
}
