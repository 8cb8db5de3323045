//! Learns how a program plays a game of marks, such as tic-tac-toe, by trying moves and watching the screen.
//!
//! The same few moves are typed in one notation after another. They touch every row and column, and give neither player
//! a winning line. The right notation is the one in which each move changes only its own square on the screen.

use super::Declared;
use super::dialect::Dialect;
use super::driver::Driver;
use super::learn::Learnt;
use crate::frames::Cell;
use crate::frames::board::{self, learn};
use crate::frames::dialogue::acts::starts_act;
use crate::frames::dialogue::prompt::Prompt;
use crate::model::assignment::intention::{Intention, Reply};
use crate::model::assignment::{Case, Marking};
use crate::model::transcript::Transcript;
use crate::play::Stage;
use crate::play::dialogue::search::Trials;
use crate::support::error::Result;

/// The most trial runs for the way into a game and the notation, and for going on after each kind of refusal.
const MOST_TRIALS: (usize, usize) = (100, 6);

/// The extra cost of a guess once a trial run has given evidence against it.
const UNLIKELY: u32 = 6;

/// A row and a column, from 1.
type Move = (usize, usize);

pub struct Survey<'a> {
    follower: &'a Declared<'a>,
    stage: &'a Stage<'a>,
    game: Marking<'a>,
    case: Case,
    /// The intentions that come before the first move, taken from the first way to the first goal.
    opening: Vec<Intention>,
}

impl<'a> Survey<'a> {
    pub fn new(follower: &'a Declared<'a>, stage: &'a Stage<'a>, game: Marking<'a>, blank: &Case) -> Result<Self> {
        let (mut case, mut opening) = (blank.clone(), Vec::new());
        if !follower.dialogue.goals.is_empty() {
            follower.add_way(&Learnt::default(), (0, 0), 1, &mut case, &mut opening)?;
        }
        opening.truncate(opening.iter().position(|intention| intention.input == game.input).unwrap_or(0));
        Ok(Self { follower, stage, game, case, opening })
    }

    /// Searches for the board and the notation, and stores them in `learnt`. If no board is found, the dialect is
    /// unchanged.
    pub fn run(&self, learnt: &mut Learnt) -> Result<()> {
        let shape = self.game.shape;
        let (rows, columns) = (shape.rows, shape.columns);
        let falls = self.game.square.row.is_none();
        // The first move is the rightmost, so that its mark shifts no other cell.
        let moves: Vec<Move> = match falls {
            true => (1..=columns).rev().map(|at| (rows, at)).chain((1..rows).rev().map(|at| (at, columns))).collect(),
            false => {
                let diagonal = (1..=rows.max(columns)).map(|at| (at.min(rows), at.min(columns)));
                [(1, columns)].into_iter().chain(diagonal).collect()
            }
        };
        let index = |&(row, column): &Move| (row - 1) * columns + column - 1;
        let squares: Vec<usize> = moves.iter().map(index).collect();
        let fresh = Dialect { on_board: true, ..Dialect::default() };
        let watch = |outputs: &[Vec<u8>]| learn::layout(shape, outputs, &squares);
        let Some((mut dialect, mut layout)) = self.search(learnt, &fresh, &moves, MOST_TRIALS.0, watch)? else {
            return Ok(());
        };
        let corner = (rows, 1);
        if learn::is_labelled(&layout)
            && let Some((_, output)) = self.search(learnt, &dialect, &[corner], 1, |outputs| outputs.last().cloned())?
        {
            learn::relabel(&mut layout, shape, squares[0], &output);
        }
        dialect.layout = Some(layout.clone());
        // After a refusal, a program may wait for a key without saying so.
        let next = (if falls { rows } else { 2 }, 2);
        let mut refusals = vec![vec![corner; if falls { rows + 1 } else { 2 }], vec![corner, (next.0, columns + 1)]];
        refusals.extend((!falls).then(|| vec![corner, (rows + 1, next.1)]));
        let goes_on = |outputs: &[Vec<u8>]| {
            board::last(&layout, shape, outputs.last()?).filter(|cells| cells[index(&next)] != Cell::empty(shape))
        };
        for mut moves in refusals {
            moves.push(next);
            if let Some((wiser, _)) = self.search(learnt, &dialect, &moves, MOST_TRIALS.1, goes_on)? {
                dialect = Dialect { account: dialect.account, ..wiser };
            }
        }
        learnt.dialect = dialect;
        Ok(())
    }

    /// Plays `moves` with the likeliest guesses first, until `evidence` accepts the output of the moves.
    fn search<T>(
        &self,
        learnt: &mut Learnt,
        dialect: &Dialect,
        moves: &[Move],
        most: usize,
        evidence: impl Fn(&[Vec<u8>]) -> Option<T>,
    ) -> Result<Option<(Dialect, T)>> {
        let intentions: Vec<Intention> =
            self.opening.iter().cloned().chain(moves.iter().map(|square| self.intention(*square))).collect();
        let mut trials = Trials::new(1, most);
        while let Some(trial) = trials.next(&learnt.patience) {
            let mut driver = Driver::new(self.follower, &intentions, dialect.clone());
            driver.forks = trial.forks();
            let transcript = self.stage.play(&self.case, &mut driver)?;
            let outputs = outputs(&transcript);
            let of_moves = outputs.get(outputs.len().saturating_sub(moves.len())..).filter(|_| driver.is_done());
            if let Some(found) = of_moves.filter(|outputs| outputs.len() == moves.len()).and_then(&evidence) {
                return Ok(Some((driver.dialect, found)));
            }
            learnt.patience.count(&transcript);
            if let ([.., roles, forms], true) = (&mut driver.forks.costs[..], transcript.lost.is_some()) {
                let unlikely = if self.asks_again(&transcript) { roles } else { forms };
                unlikely.iter_mut().skip(1).for_each(|cost| *cost += UNLIKELY);
            }
            trials.add_after(&trial, &driver.forks);
        }
        Ok(None)
    }

    /// Whether the prompt at which the first move was typed appears again. If it does, it is probably the prompt for a
    /// move, so other notations are tried next. If not, it is probably a question before the game, so other replies
    /// are.
    fn asks_again(&self, transcript: &Transcript) -> bool {
        let before_moves = transcript.turns.windows(2).filter(|pair| starts_act(&pair[1])).skip(self.opening.len());
        let mut prompts = before_moves.map(|pair| Prompt::read(&self.follower.reader.words(&pair[0].output)).signature);
        prompts.next().is_none_or(|first| prompts.any(|later| later == first))
    }

    fn intention(&self, (row, column): Move) -> Intention {
        let input = &self.follower.dialogue.inputs[self.game.input];
        let value = |field| if field == self.game.square.column { column } else { row }.to_string();
        let values: Vec<String> = (0..input.fields.len()).map(value).collect();
        let line = format!("{} {}", input.name, values.join(" "));
        Intention { step: 1, input: self.game.input, reply: Reply::Values(values), line, follows: false }
    }
}

/// What the program printed for each intention.
fn outputs(transcript: &Transcript) -> Vec<Vec<u8>> {
    let acts = transcript.turns.chunk_by(|_, turn| !starts_act(turn)).skip(1);
    acts.map(|turns| turns.iter().map(|turn| &turn.output[..]).collect::<Vec<_>>().join(&b'\n')).collect()
}
