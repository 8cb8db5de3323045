//! Learns a program's dialect by trial runs. For each goal, the likeliest guesses are tried first, until a run reaches
//! the goal.

use super::Declared;
use super::dialect::Dialect;
use super::driver::Driver;
use super::survey::Survey;
use crate::frames::dialogue::acts::{alike, numbers_in};
use crate::model::assignment::{Case, Goal, RunSettings};
use crate::model::transcript::{Ending, Transcript};
use crate::play::Stage;
use crate::play::dialogue::search::{Patience, Trials};
use crate::support::error::Result;

/// The most trial runs for the first goal, which has the most to find out, and for each later one.
const MOST_TRIALS: (usize, usize) = (60, 12);

/// What the trial runs showed. It depends on the program, its settings and the assignment alone.
#[derive(Debug, Default)]
pub struct Learnt {
    pub dialect: Dialect,
    /// For each goal, the way that reached it.
    pub ways: Vec<Option<usize>>,
    pub patience: Patience,
}

impl Learnt {
    pub fn of(follower: &Declared<'_>, stage: &Stage<'_>, settings: &RunSettings) -> Result<Self> {
        let blank = Case { files: follower.shared.clone(), settings: settings.clone(), ..Case::default() };
        let mut learnt = Self::default();
        if let Some((game, _)) = follower.game {
            Survey::new(follower, stage, game, &blank)?.run(&mut learnt)?;
        }
        for goal in &follower.dialogue.goals {
            let way = learnt.search(follower, stage, &blank, goal)?;
            match way {
                Some(0) => {}
                Some(way) => learnt.dialect.note(format!("`{}` is reached by `{}`.", goal.name, goal.ways[way].script)),
                None => learnt.dialect.note(format!("No way was found to reach `{}`.", goal.name)),
            }
            learnt.ways.push(way);
        }
        Ok(learnt)
    }

    /// Whether the board was found or the first goal was reached. If not, a later goal may be reached by chance. Its
    /// guesses are then kept only if the goal is a whole grid.
    pub fn is_trusted(&self) -> bool {
        self.dialect.layout.is_some() || self.ways.first().is_none_or(Option::is_some)
    }

    /// Finds a way to the next goal, and keeps the guesses that led there.
    fn search(
        &mut self,
        follower: &Declared<'_>,
        stage: &Stage<'_>,
        blank: &Case,
        goal: &Goal,
    ) -> Result<Option<usize>> {
        let teaches = self.is_trusted() || goal.grid.is_some();
        let most = goal.ways.len() + if self.ways.is_empty() { MOST_TRIALS.0 } else { MOST_TRIALS.1 };
        let mut trials = Trials::new(goal.ways.len(), most);
        while let Some(trial) = trials.next(&self.patience) {
            let (mut case, mut intentions) = (blank.clone(), Vec::new());
            follower.add_way(self, (self.ways.len(), trial.way), 1, &mut case, &mut intentions)?;
            let mut driver = Driver::new(follower, &intentions, self.dialect.clone());
            driver.forks = trial.forks();
            driver.finally = goal.asks.as_ref().and_then(|name| follower.dialogue.input(name));
            let transcript = stage.play(&case, &mut driver)?;
            if is_reached(follower, goal, &driver, &transcript) {
                if teaches {
                    self.dialect = driver.dialect;
                }
                return Ok(Some(trial.way));
            }
            self.patience.count(&transcript);
            if teaches {
                trials.add_after(&trial, &driver.forks);
            }
        }
        Ok(None)
    }
}

fn is_reached(follower: &Declared<'_>, goal: &Goal, driver: &Driver<'_>, transcript: &Transcript) -> bool {
    let acts = follower.reader.acts(transcript);
    let standing = acts.iter().rev().find_map(|act| act.screen.grid.as_ref());
    let said = acts.last().map(|act| act.screen.sentences.join(" ")).unwrap_or_default();
    let asks = |name: &str| driver.stopped_at == follower.dialogue.input(name);
    let ended = matches!(transcript.ending, Ending::Exited(_));
    driver.is_done()
        && goal.grid.as_ref().is_none_or(|cells| standing.is_some_and(|grid| alike(grid, &numbers_in(cells))))
        && goal.prints.as_ref().is_none_or(|prints| prints.is_match(&said))
        && goal.asks.as_ref().is_none_or(|name| asks(name))
        && goal.past.as_ref().is_none_or(|name| !asks(name) && (ended || transcript.ending == Ending::Waiting))
        && (ended || !goal.ends)
}
