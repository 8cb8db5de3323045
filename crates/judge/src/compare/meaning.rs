//! Checks the criteria of a dialogue in which the program may use any wording.
//!
//! A step that acts on a grid is judged only while the program's grid equals the reference's. Once the grids differ,
//! later steps count as `Degree::Unseen`, so that only the criterion that caught the first difference reports a
//! mistake.

mod shown;
mod sides;
mod words;

use std::cell::OnceCell;

pub use shown::with_standing_grids;

use super::account::Account;
use super::{Degree, Difference, Look, Outcome, Reading};
use crate::frames::Cell;
use crate::frames::dialogue::acts::{Act, Reader, alike, plain, starts_act};
use crate::frames::dialogue::prompt::Prompt;
use crate::model::assignment::{DialogueInput, GridShape, Meaning, MeaningCheck};
use crate::model::transcript::Ending;
use crate::model::transcript::Rule;

/// The first of the worst differences in the steps that the criterion looks at.
pub fn compare(look: &Look<'_>, check: &MeaningCheck) -> Outcome {
    let blank = look.assignment.board().map(|shape| vec![Cell::empty(shape); shape.rows * shape.columns]);
    let judge = Judge { look, check, reader: Reader::new(look.assignment), acts: OnceCell::new(), blank };
    let last = look.expected.steps.len().saturating_sub(1);
    let mut steps = (1..=last).filter(|step| look.criterion.looks_at(*step, last));
    let each = |judge: &dyn Fn(usize) -> Option<Difference>| {
        steps.clone().filter_map(judge).min_by_key(|difference| std::cmp::Reverse(difference.degree))
    };
    // `some` passes if any step passes and none is wrong. It is for steps that all test the same thing, so one that
    // could be judged is enough.
    let some = |judge: &dyn Fn(usize) -> Option<Difference>, steps: Vec<usize>| {
        let all: Vec<Option<Difference>> = steps.into_iter().map(judge).collect();
        let passed = all.contains(&None);
        let found = all.into_iter().flatten().filter(|difference| !passed || difference.degree == Degree::Wrong);
        found.min_by_key(|difference| std::cmp::Reverse(difference.degree))
    };
    let still = || steps.clone().filter(|step| !judge.changes(look.expected, *step)).collect();
    let difference = match check.meaning {
        Meaning::Asks => each(&|step| judge.unasked(step)),
        Meaning::AsWorded => each(&|step| judge.as_worded(step)),
        Meaning::Grid => each(&|step| judge.grid(step).or_else(|| judge.stale(step))),
        Meaning::Moves => each(&|step| judge.moves(step)),
        Meaning::Stays => some(&|step| judge.stays(step), still()),
        Meaning::Objects => some(&|step| judge.objects(step), still()),
        Meaning::Refuses => each(&|step| judge.refuses(step)),
        Meaning::GoesOn => some(&|step| judge.astray(step).or_else(|| judge.goes_on(step)), steps.clone().collect()),
        Meaning::Announces => each(&|step| judge.announces(step).or_else(|| judge.unowned_side(step))),
        Meaning::Names => each(&|step| judge.names_side(step)),
        Meaning::Shows => steps.clone().next_back().and_then(|step| judge.shows(step)),
        Meaning::Says => {
            steps.clone().next_back().and_then(|step| judge.says(step).or_else(|| judge.unowned_side(step)))
        }
        Meaning::Ends => judge.ends(last),
        Meaning::Stops => return judge.stops(last.max(1)),
        Meaning::Survives => judge.survives(),
    };
    // A program that keeps reading and never shows a grid must not pass as one that refuses a move or plays on.
    let mid_game = (2..=last).any(|step| look.criterion.looks_at(step, last));
    let unshown = || {
        judge.shows(last).filter(|_| {
            mid_game && look.actual.transcript.layout.is_none() && judge.standing(look.expected, last).is_some()
        })
    };
    let has_steps = steps.next().is_some() || matches!(check.meaning, Meaning::Ends | Meaning::Survives);
    Outcome::from(difference.or_else(unshown)).only_if(has_steps, "it looks at no line of the script")
}

struct Judge<'a> {
    look: &'a Look<'a>,
    check: &'a MeaningCheck,
    reader: Reader,
    acts: OnceCell<Vec<Act>>,
    /// The board before the first move of a game of marks, which need not be drawn.
    blank: Option<Vec<Cell>>,
}

/// Whether the run was given the input of this step, and did not skip it.
fn served(run: &Reading, step: usize) -> bool {
    run.transcript.turns.iter().any(|turn| turn.step == step && starts_act(turn))
}

impl<'a> Judge<'a> {
    fn acts(&self) -> &[Act] {
        self.acts.get_or_init(|| self.reader.acts(&self.look.actual.transcript))
    }

    fn last_act(&self, step: usize) -> Option<&Act> {
        self.acts().iter().rfind(|act| act.step == step)
    }

    fn last_step(&self) -> usize {
        self.look.actual.steps.len().saturating_sub(1)
    }

    fn grid_name(&self) -> &str {
        self.look.assignment.frames.iter().find(|frame| frame.grid.is_some()).map_or("grid", |frame| &frame.name)
    }

    fn shape(&self) -> Option<&'a GridShape> {
        self.look.assignment.board()
    }

    /// The grid that stands after a step.
    fn standing<'s>(&'s self, run: &'s Reading, step: usize) -> Option<&'s [Cell]> {
        self.drawn(run, step).or(self.blank.as_deref().filter(|_| run.transcript.layout.is_some()))
    }

    /// The last grid that was drawn up to a step.
    fn drawn<'r>(&self, run: &'r Reading, step: usize) -> Option<&'r [Cell]> {
        let frames = run.steps.iter().take(step + 1).rev().flat_map(|step| step.frames.iter().rev());
        frames.filter_map(|frame| self.reader.in_play(frame)).next()
    }

    fn changes(&self, run: &Reading, step: usize) -> bool {
        step > 0 && self.standing(run, step) != self.standing(run, step - 1)
    }

    /// The inputs that the reference is given in a step.
    fn inputs(&self, step: usize) -> impl Iterator<Item = &'a DialogueInput> {
        let turns = self.look.expected.transcript.turns.iter().filter(move |turn| turn.step == step);
        turns.filter_map(|turn| {
            let dialogue = self.look.assignment.dialogue.as_ref()?;
            Some(&dialogue.inputs[dialogue.input(turn.rule.as_ref()?.input()?)?])
        })
    }

    /// A difference at a step, or at the end of a run that did not get so far.
    fn found(&self, degree: Degree, step: usize, what: &str) -> Difference {
        self.look.found(degree, step.min(self.last_step()), what)
    }

    /// The difference for a program that did not ask for the input of step `next`. It describes what the program did
    /// instead, at the end of the step before.
    fn instead(&self, degree: Degree, next: usize) -> Difference {
        let step = (next - 1).min(self.last_step());
        let wanted = self.inputs(step + 1).next().map_or("more", |input| &input.about);
        let mut what = format!("your program should ask for {wanted}");
        if step < self.last_step() || self.look.actual.transcript.ending == Ending::Waiting {
            let said = self.acts().iter().rfind(|act| act.step <= step).map(|act| &act.screen.sentences[..]);
            what += &format!(", but it went on with {}", Prompt::read(said.unwrap_or_default()).quoted());
        }
        self.found(degree, step, &what)
    }

    fn unasked(&self, step: usize) -> Option<Difference> {
        (!served(self.look.actual, step)).then(|| self.instead(Degree::Unseen, step))
    }

    fn goes_on(&self, step: usize) -> Option<Difference> {
        let stops = served(self.look.expected, step + 1) && !served(self.look.actual, step + 1);
        stops.then(|| self.instead(Degree::Wrong, step + 1))
    }

    /// Why a step cannot be judged, if so. Either the program did not get there, or its grid already differed from the
    /// reference's.
    fn astray(&self, step: usize) -> Option<Difference> {
        let before = |run| self.standing(run, step - 1);
        let on_grid = self.inputs(step).next().is_some_and(|input| input.options.is_empty());
        // In a game of marks, only which squares are taken matters here, and not by which side.
        let empty = self.shape().map(Cell::empty).filter(|_| self.look.actual.transcript.layout.is_some());
        let taken_alike =
            |a: &[Cell], b: &[Cell]| empty.is_some_and(|it| a.iter().map(|a| *a == it).eq(b.iter().map(|b| *b == it)));
        let same = before(self.look.expected)
            .is_none_or(|a| before(self.look.actual).is_some_and(|b| alike(a, b) || taken_alike(a, b)));
        let what = format!("the {} was not the one that this case needs, so it could not go on", self.grid_name());
        self.unasked(step).or_else(|| (on_grid && !same).then(|| self.found(Degree::Unseen, step - 1, &what)))
    }

    fn as_worded(&self, step: usize) -> Option<Difference> {
        let mut turns = self.look.actual.transcript.turns.iter().filter(|turn| turn.step == step);
        let but = turns.find_map(|turn| match &turn.rule {
            Some(Rule::Begins { name, deviation: Some(deviation) }) => Some((name, deviation)),
            _ => None,
        });
        let wrong = |(meant, but)| self.found(Degree::Wrong, step, &format!("your program did `{meant}`, but {but}"));
        but.map(wrong).or_else(|| self.unasked(step))
    }

    fn shows(&self, step: usize) -> Option<Difference> {
        let what = format!("expected the {}, but your program showed none", self.grid_name());
        self.drawn(self.look.actual, step).is_none().then(|| self.found(Degree::Unseen, step, &what))
    }

    fn grid(&self, step: usize) -> Option<Difference> {
        let Look { expected, actual, leniency, .. } = self.look;
        let wanted = self.standing(expected, step)?;
        let Some(shown) = self.standing(actual, step) else { return self.shows(step) };
        if wanted == shown || (leniency.symbols && alike(wanted, shown)) {
            return None;
        }
        let (name, shape) = (self.grid_name(), self.shape()?);
        let before = self.standing(expected, step - 1);
        let read = |cell: &Cell| Some(if shape.symbols.is_none() { plain(*cell) } else { *cell });
        let what = match shown.iter().map(read).collect::<Vec<_>>() {
            _ if alike(wanted, shown) => format!("the {name}'s empty cell should be shown as {}", Cell::empty(shape)),
            cells if cells.len() == wanted.len() => {
                Account { name, shape, before, expected: wanted, actual: &cells, restarts: false }.words()
            }
            _ => format!("the {name} is not whole"),
        };
        let frame = |run: &Reading| run.steps.get(step)?.frames.iter().rposition(|frame| frame.grid.is_some());
        Some(self.found(Degree::Wrong, step, &what).between(frame(expected), frame(actual)))
    }

    /// A difference if the reference draws a new grid in this step and the program does not. For a step that was
    /// skipped, the grid of the step before counts.
    fn stale(&self, step: usize) -> Option<Difference> {
        let draws = |run: &Reading| {
            let from = step - usize::from(!served(run, step));
            let mut frames = run.steps.iter().take(step + 1).skip(from).flat_map(|step| &step.frames);
            frames.any(|frame| self.reader.in_play(frame).is_some())
        };
        let what = format!("expected a new {}, but your program showed none", self.grid_name());
        (draws(self.look.expected) && !draws(self.look.actual)).then(|| self.found(Degree::Unseen, step, &what))
    }

    /// Checks that the grid changes as the reference's does. If the program loses a piece, the move counts as not seen
    /// and not as wrong, since a missing bounds check may be the real mistake.
    fn moves(&self, step: usize) -> Option<Difference> {
        let Look { expected, actual, .. } = self.look;
        if self.standing(expected, step - 1).is_none() || !self.changes(expected, step) {
            return None;
        }
        let pieces = |run, step| {
            let mut cells = self.standing(run, step).unwrap_or_default().to_vec();
            cells.sort_unstable();
            cells
        };
        let keeps = |run| pieces(run, step) == pieces(run, step - 1);
        // A game of marks that ends too soon need not draw its last board.
        let ends = actual.transcript.layout.is_some() && self.goes_on(step).is_some() && keeps(*actual);
        let degree = if ends || (keeps(*expected) && !keeps(*actual)) { Degree::Unseen } else { Degree::Wrong };
        self.astray(step).or_else(|| Some(Difference { degree, ..self.grid(step)? }))
    }

    fn stays(&self, step: usize) -> Option<Difference> {
        let changed = || {
            let what = format!("the {} should have stayed as it was, but it changed", self.grid_name());
            let frame = self.look.actual.steps.get(step)?.frames.iter().rposition(|frame| frame.grid.is_some());
            self.changes(self.look.actual, step).then(|| self.found(Degree::Wrong, step, &what).between(None, frame))
        };
        self.astray(step).or_else(changed).or_else(|| self.goes_on(step))
    }

    fn refuses(&self, step: usize) -> Option<Difference> {
        // If the program's menu gives every key a meaning, there is no invalid key to type, so the player skipped this
        // step.
        if !served(self.look.actual, step) && step < self.last_step() {
            return None;
        }
        let at_menu = self.inputs(step).any(|input| input.fields.is_empty());
        if at_menu {
            return self.unasked(step).or_else(|| self.goes_on(step)).or_else(|| self.stays(step));
        }
        self.stays(step).or_else(|| self.acts_on(step))
    }

    fn ends(&self, last: usize) -> Option<Difference> {
        match self.look.actual.transcript.ending {
            Ending::Exited(_) if self.last_step() + 1 >= last && self.last_step() > 0 => None,
            Ending::Waiting if served(self.look.actual, last) => {
                Some(self.found(Degree::Wrong, last, "your program should end, but it asked for more"))
            }
            _ => self.unasked(last).or_else(|| self.survives()),
        }
    }

    fn survives(&self) -> Option<Difference> {
        let ending = self.look.actual.transcript.ending;
        let sentence = format!("{}, your program {ending}.", self.look.when(self.last_step()));
        match ending {
            Ending::Crashed(_) | Ending::Stopped(_) => Some(self.look.at_end(Degree::Wrong, sentence)),
            _ => self.unasked(self.look.expected.steps.len().saturating_sub(1)),
        }
    }
}
