//! The referee's connection to the Board under test. It makes calls, sets up the position that a rule needs, and starts
//! a new game if the current one cannot test the rule.

use std::fmt::Display;

use super::super::board::Size;
use super::super::grid::{At, Cover, Grid};
use super::super::wire::{Answer, Call, Getters, Outcome};
use super::Turn;
use super::script::Trial;
use crate::console::{self, Stop};

/// A trial tries other boards until it has taken this many turns. With wrong counts, most games end at their first
/// click.
const PATIENCE: usize = 1500;
const PATIENCE_WITH_EXTRAS: usize = 100;
/// The trial's own board is tried this often, and then small ones of other sizes.
const OWN_BOARD_TRIES: u64 = 8;

/// Types a line for a step of the script, and gives the turn that follows.
pub type Link<'a> = &'a mut dyn FnMut(usize, String) -> console::Result<Turn>;
pub type Rule = fn(&mut Table) -> Judged;
pub type Judged<T = ()> = Result<T, Miss>;

/// Why a rule was not seen to hold.
pub enum Miss {
    /// The Board breaks it. `expected` is what the turn should have printed.
    Broken { message: String, turn: usize, expected: Option<String> },
    /// The rule could not be checked, because another feature that it needs does not work.
    Blocked(String),
    /// This game had no position that tests the rule, so another game should be tried.
    Retry(String),
    /// The grader is gone.
    Stop(Stop),
}

pub struct Table<'a> {
    link: Link<'a>,
    last: Turn,
    /// Why no more calls can be made.
    gone: Option<String>,
    pub trial: Trial,
    /// The Board's fields after the latest call that could change them.
    pub grid: Grid,
    pub getters: Getters,
    /// What the Board printed during the last call.
    pub printed: String,
    /// The last call of `hint`, in any game, returned a position. The driver passes that position to the next call.
    pub holds_hint: bool,
}

impl<'a> Table<'a> {
    pub fn new(first: Turn, link: Link<'a>) -> Self {
        let gone = first.ending.as_ref().map(|ended| format!("before the first call, the program {ended}"));
        let (trial, grid, getters, printed) = Default::default();
        Self { link, last: first, gone, trial, grid, getters, printed, holds_hint: false }
    }

    pub fn turn(&self) -> usize {
        self.last.turn
    }

    /// Whether the Board called `exit`, which it is likely to do only where a game ends.
    pub fn exited(&self) -> bool {
        self.last.state == "exited"
    }

    /// Tries `rule` on the trial's board and then on others, until one gives a chance to judge it.
    pub fn try_out(&mut self, rule: Rule) -> Judged {
        let (trial, began) = (self.trial, self.turn());
        let patience = if trial.extra { PATIENCE_WITH_EXTRAS } else { PATIENCE };
        let mut attempt = 1;
        let mut judged = rule(self);
        while matches!(judged, Err(Miss::Retry(_))) && self.turn().saturating_sub(began) < patience {
            if attempt >= OWN_BOARD_TRIES {
                (self.trial.size, self.trial.click) = spare_board(attempt);
            }
            judged = rule(self);
            attempt += 1;
        }
        self.trial = trial;
        judged
    }

    /// `judged`, but with a broken rule forgiven if `cause` fails too: the mistake then costs under that rule alone.
    pub fn unless_due_to(&mut self, judged: Judged, cause: Rule, flags: bool) -> Judged {
        if !matches!(judged, Err(Miss::Broken { .. })) {
            return judged;
        }
        let own = std::mem::replace(&mut self.trial.flags, flags);
        let caused = self.try_out(cause);
        self.trial.flags = own;
        match caused {
            Err(Miss::Broken { .. }) => Ok(()),
            Err(Miss::Stop(stop)) => Err(Miss::Stop(stop)),
            _ => judged,
        }
    }

    /// The rule is broken, as the last call shows.
    pub fn broken<T>(&self, message: impl Display) -> Judged<T> {
        Err(Miss::Broken {
            message: format!("{message}.").replace("!.", "!").replace("..", "."),
            turn: self.turn(),
            expected: None,
        })
    }

    /// Returns a function that adds the expected answer to a broken rule, so that feedback can mark the difference.
    /// `fix` turns the Board's last answer into the right one.
    pub fn instead(&self, mend: impl FnOnce(&mut Answer)) -> impl FnOnce(Miss) -> Miss {
        move |mut miss| {
            if let (Miss::Broken { expected, .. }, Some(mut answer)) = (&mut miss, Answer::parse(&self.last.output)) {
                mend(&mut answer);
                *expected = Some(format!("{answer}>"));
            }
            miss
        }
    }

    pub fn demand(&self, holds: bool, message: impl Display) -> Judged {
        if holds { Ok(()) } else { self.broken(message) }
    }

    /// Makes the call that a rule is about, so a crash breaks the rule.
    pub fn call(&mut self, call: Call) -> Judged<Outcome> {
        if let Some(why) = &self.gone {
            return Err(Miss::Blocked(why.clone()));
        }
        self.last = (self.link)(self.trial.step, call.line()).map_err(Miss::Stop)?;
        let Size { width, height, .. } = self.trial.size;
        let fits = |grid: &Grid| grid.fields.is_empty() || (grid.width, grid.height()) == (width.into(), height.into());
        let why = match (&self.last.ending, Answer::parse(&self.last.output).filter(|answer| fits(&answer.grid))) {
            (None, Some(answer)) => {
                if let Some(getters) = answer.getters {
                    (self.getters, self.grid) = (getters, answer.grid);
                }
                self.printed = answer.printed;
                return Ok(answer.outcome);
            }
            (Some(ended), _) => format!("{call} on a {width}x{height} board did not come back: the program {ended}"),
            (None, None) => format!("{call} gave no answer; a Board must not read input or disturb the output"),
        };
        self.gone = Some(why.clone());
        self.broken(why)
    }

    /// Makes a call that only prepares a rule, so a crash blocks the rule.
    pub fn prepare(&mut self, call: Call) -> Judged<Outcome> {
        self.call(call).map_err(Miss::in_preparation)
    }

    /// Makes a click that a rule is about. After it, the Board has fields.
    pub fn click(&mut self, call: Call) -> Judged<Outcome> {
        let outcome = self.call(call)?;
        if self.grid.fields.is_empty() {
            return self.broken(format_args!("{call} {outcome} and left the board without fields"));
        }
        Ok(outcome)
    }

    /// A new Board of the trial's size.
    pub fn fresh(&mut self) -> Judged {
        self.prepare(Call::New)?;
        let set = Call::Set(self.trial.size);
        match self.prepare(set)? {
            outcome if outcome.threw() => Err(Miss::Retry(format!("{set} {outcome}"))),
            _ => Ok(()),
        }
    }

    /// The first click, which may end the game. The spec lets it give up on placing the mines, with `ErrSys`.
    pub fn first_click(&mut self) -> Judged<Outcome> {
        let call = Call::Uncover(self.trial.click);
        match self.call(call)? {
            outcome if !self.grid.fields.is_empty() => Ok(outcome),
            outcome if outcome.threw() => Err(Miss::Retry(format!("the first click, {call}, {outcome}"))),
            outcome => Err(Miss::Blocked(format!("the first click, {call}, {outcome} and made no fields"))),
        }
    }

    /// A new Board with its mines laid.
    pub fn laid(&mut self) -> Judged<Outcome> {
        self.fresh()?;
        if self.trial.extra && self.trial.size.width != self.trial.size.height {
            super::setup::probe_edges(self).map_err(Miss::in_preparation)?;
        }
        self.first_click().map_err(Miss::in_preparation)
    }

    /// A new game that is still going after its first click.
    pub fn start(&mut self) -> Judged {
        let outcome = self.laid()?;
        self.go_on(&outcome)
    }

    /// Goes on from the first click. Wrong counts are put right, since they would spoil what other rules look at.
    pub fn go_on(&mut self, outcome: &Outcome) -> Judged {
        self.going(outcome)?;
        if self.grid.miscounted().is_some() {
            self.prepare(Call::Recount)?;
        }
        if self.grid.fields.is_empty() { Err(none_of("fields")) } else { Ok(()) }
    }

    /// Fails with [`Miss::Retry`] if this game is over, so that the rule is tried in another.
    pub fn going(&self, outcome: &Outcome) -> Judged {
        if outcome.threw() || self.grid.is_swept() || self.grid.shows_a_mine() {
            let cause = if self.grid.miscounted().is_some() { ", perhaps because the counts are wrong" } else { "" };
            return Err(Miss::Retry(format!("every game ended too early{cause} (the last call {outcome})")));
        }
        Ok(())
    }

    /// Prepares a rule by uncovering, flagging or unflagging one field.
    pub fn make(&mut self, at: At, cover: Cover) -> Judged {
        if self.grid[at].cover == cover {
            return Ok(());
        }
        let call = if cover == Cover::Uncovered { Call::Uncover(at) } else { Call::Action(at) };
        let outcome = self.click(call).map_err(Miss::in_preparation)?;
        self.going(&outcome)?;
        if self.grid[at].cover != cover {
            return Err(Miss::Blocked(format!("{call} left that field {}, and not {cover}", self.grid[at].cover)));
        }
        Ok(())
    }

    /// The first position that passes `wanted`; `what` names it if there is none.
    pub fn find(&self, what: &str, wanted: impl Fn(&Grid, At) -> bool) -> Judged<At> {
        self.grid.positions().find(|&at| wanted(&self.grid, at)).ok_or_else(|| none_of(what))
    }

    /// Demands that `call` returned `wanted`, for the reason `why`.
    pub fn answered(&self, call: Call, outcome: &Outcome, wanted: bool, why: &str) -> Judged {
        self.demand(
            *outcome == Outcome::Answered(wanted),
            format_args!("{call} {outcome}. It should return {wanted}: {why}"),
        )
        .map_err(self.instead(|answer| answer.outcome = Outcome::Answered(wanted)))
    }

    /// Demands that after `call` each field is covered, flagged or uncovered as in `expected`, and holds the same.
    pub fn left(&self, call: Call, expected: &Grid, why: &str) -> Judged {
        let Some(at) = expected.positions().find(|&at| self.grid[at] != expected[at]) else { return Ok(()) };
        let (found, wanted) = (self.grid[at], expected[at]);
        if found.cover == wanted.cover {
            return self
                .broken(format_args!("{call} changed the value of {at} from {} to {}", wanted.value, found.value))
                .map_err(self.instead(|answer| answer.grid = expected.clone()));
        }
        self.broken(format_args!("After {call}, {at} is {}. It should be {}: {why}", found.cover, wanted.cover))
            .map_err(self.instead(|answer| answer.grid = expected.clone()))
    }
}

impl Miss {
    /// Turns a broken rule into a blocked one. It is for a step that only prepares the rule under test.
    pub fn in_preparation(self) -> Self {
        match self {
            Self::Broken { message, .. } => Self::Blocked(message.trim_end_matches('.').into()),
            other => other,
        }
    }
}

pub fn none_of(what: &str) -> Miss {
    Miss::Retry(format!("no game had {what}"))
}

/// `grid` after uncovering `targets` by the rules.
pub fn opened(grid: &Grid, targets: impl IntoIterator<Item = At>) -> Grid {
    let mut after = grid.clone();
    targets.into_iter().for_each(|at| after.flood(at));
    after
}

/// Whether a game is well short of either ending, so that a mistake in the endings cannot show.
pub fn is_quiet(grid: &Grid) -> bool {
    !grid.shows_a_mine() && grid.fields.iter().filter(|field| field.is_hidden() && !field.is_mine()).count() >= 3
}

/// A square board, from a fifth to a half of it mines, and a click in a corner.
fn spare_board(attempt: u64) -> (Size, At) {
    let mut rng = fastrand::Rng::with_seed(attempt);
    let side = rng.u8(5..=7);
    let area = u16::from(side * side);
    let mut edge = || if rng.bool() { 0 } else { i32::from(side) - 1 };
    let click = At(edge(), edge());
    (Size { width: side, height: side, mines: rng.u16(area / 5..=area / 2) }, click)
}
