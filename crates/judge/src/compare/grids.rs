//! The aspects of a grid: its cells, the settled grid, the steps between, its layout.

use super::account::Account;
use super::drawing::Drawing;
use super::text;
use super::{Degree, Difference, Look, Outcome};
use crate::frames::{Frame, Grid, Step};
use crate::model::assignment::{GridCheck, GridPart, GridShape, Leniency, Take};
use crate::support::escape::count;
use crate::support::escape::quote;

/// A grid, and the index of its frame in its step.
#[derive(Clone, Copy)]
struct Shown<'a> {
    at: usize,
    frame: &'a Frame,
    grid: &'a Grid,
}

struct Grids<'a> {
    look: &'a Look<'a>,
    check: &'a GridCheck,
    name: &'a str,
    shape: &'a GridShape,
    drawing: Drawing,
}

pub fn compare(look: &Look<'_>, check: &GridCheck) -> Outcome {
    let wanted = |name: &str| check.grids.is_empty() || check.grids.iter().any(|frame| frame == name);
    let rules = look.assignment.frames.iter().filter(|rule| wanted(&rule.name));
    let mut shapes =
        rules.filter_map(|rule| Some((rule.name.as_str(), rule.grid.as_ref()?))).take(check.grids.len().max(1));
    let shown =
        look.expected.steps.iter().flat_map(|step| &step.frames).any(|it| it.grid.is_some() && wanted(&it.name));
    let difference = shapes.find_map(|(name, shape)| {
        let mut grids = Grids { look, check, name, shape, drawing: Drawing::default() };
        if look.leniency.symbols || check.part == GridPart::Layout {
            grids.drawing = grids.learn_drawing();
        }
        // No move has been made at the start. So `settled` and `steps` skip the opening grid, unless the criterion
        // names step 0.
        let skips_start = look.criterion.steps.is_none() && look.expected.steps.len() > 1;
        look.each_step(|number, expected, actual| match check.part {
            GridPart::Settled | GridPart::Steps if number == 0 && skips_start => None,
            GridPart::Settled => grids.settled(number),
            GridPart::Steps => grids.steps(number, expected, actual),
            _ => grids.one(number, expected, actual),
        })
    });
    Outcome::from(difference).only_if(shown, "the reference shows no grid")
}

impl<'a> Grids<'a> {
    fn in_step(&self, step: &'a Step) -> impl DoubleEndedIterator<Item = Shown<'a>> + use<'a> {
        let name = self.name;
        let named = step.frames.iter().enumerate().filter(move |(_, frame)| frame.name == name);
        named.filter_map(|(at, frame)| Some(Shown { at, frame, grid: frame.grid.as_ref()? }))
    }

    /// The last grid that was drawn in `steps`.
    fn standing(&self, steps: &'a [Step]) -> Option<&'a Grid> {
        steps.iter().rev().find_map(|step| self.in_step(step).next_back()).map(|shown| shown.grid)
    }

    fn learn_drawing(&self) -> Drawing {
        let (expected, actual) = (&self.look.expected.steps, &self.look.actual.steps);
        let starts =
            self.standing(&expected[..expected.len().min(1)]).zip(self.standing(&actual[..actual.len().min(1)]));
        let later = expected.iter().skip(1).flat_map(|step| self.in_step(step)).map(|shown| shown.grid);
        starts.map_or_else(Drawing::default, |(start, first)| {
            Drawing::learn(&std::iter::once(start).chain(later).collect::<Vec<_>>(), first)
        })
    }

    fn account(&self, before: Option<&Grid>, expected: &Grid, actual: &Grid) -> String {
        let start = self.standing(self.look.expected.steps.get(..1).unwrap_or_default()).map(|start| &start.cells);
        let restarts = start == Some(&expected.cells) && before.is_some_and(|before| before.cells != expected.cells);
        let (before, actual) = (before.map(|grid| &grid.cells[..]), &self.drawing.read(actual, expected));
        Account { name: self.name, shape: self.shape, before, expected: &expected.cells, actual, restarts }.words()
    }

    fn none_shown(&self, number: usize, expected: Option<usize>) -> Difference {
        let what = format!("expected the {}, but your program showed none", self.name);
        self.look.found(Degree::Unseen, number, &what).between(expected, None)
    }

    fn settled(&self, number: usize) -> Option<Difference> {
        let (expected, actual) = (&self.look.expected.steps, &self.look.actual.steps);
        let wanted = self.standing(&expected[..=number])?;
        let last = |steps: &'a [Step]| self.in_step(&steps[number]).next_back().map(|shown| shown.at);
        let Some(shown) = self.standing(&actual[..=number]) else {
            return last(expected).map(|at| self.none_shown(number, Some(at)));
        };
        if self.drawing.same(shown, wanted) || self.catches_up(number, shown) {
            return None;
        }
        let mut what = self.account(self.standing(&expected[..number]), wanted, shown);
        if let (None, Some(_), Some(instead)) = (last(actual), last(expected), actual[number].frames.first()) {
            what += &format!("; your program showed no {} and printed {}", self.name, quote(&instead.text()));
        }
        Some(self.look.wrong(number, &what).between(last(expected), last(actual)))
    }

    /// Whether the program's state is right, and it only failed to draw the step's last grid. That is so if `shown` is
    /// one of the reference's intermediate grids, and the program's first grid in the next step is right.
    fn catches_up(&self, number: usize, shown: &Grid) -> bool {
        let (expected, actual) = (&self.look.expected.steps, &self.look.actual.steps);
        let next = |steps: &'a [Step]| self.in_step(steps.get(number + 1)?).next();
        self.in_step(&expected[number]).any(|on_the_way| self.drawing.same(shown, on_the_way.grid))
            && next(expected)
                .zip(next(actual))
                .is_some_and(|(wanted, shown)| self.drawing.same(shown.grid, wanted.grid))
    }

    /// The grids of a step that show something new.
    fn changes(&self, step: &'a Step, mut before: Option<&'a Grid>) -> Vec<Shown<'a>> {
        self.in_step(step)
            .filter(|shown| before.replace(shown.grid).is_none_or(|before| before.cells != shown.grid.cells))
            .collect()
    }

    fn steps(&self, number: usize, expected: &'a Step, actual: &'a Step) -> Option<Difference> {
        if let Some(unsettled) = self.settled(number) {
            return Some(Difference { degree: Degree::Unseen, ..unsettled });
        }
        let before = self.standing(&self.look.expected.steps[..number]);
        let wanted = self.changes(expected, before);
        let mut shown = self.changes(actual, self.standing(&self.look.actual.steps[..number]));
        if before.zip(shown.first()).is_some_and(|(before, first)| self.drawing.same(first.grid, before)) {
            shown.remove(0);
        }
        let agreed =
            wanted.iter().zip(&shown).take_while(|(wanted, shown)| self.drawing.same(shown.grid, wanted.grid)).count();
        let before = agreed.checked_sub(1).map(|last| wanted[last].grid).or(before);
        let (name, place) = (self.name, agreed + 1);
        let (wanted_next, shown_next) = (wanted.get(agreed), shown.get(agreed));
        let what = match (wanted_next, shown_next) {
            (None, None) => return None,
            (Some(next), Some(other)) if shown.len() >= wanted.len() => {
                format!("in {name} {place} of {}, {}", wanted.len(), self.account(before, next.grid, other.grid))
            }
            (Some(next), _) => {
                let skipped = before.map_or(String::new(), |before| {
                    format!(", in which {}", self.account(Some(before), next.grid, before))
                });
                format!(
                    "expected {}, but your program showed {}; the first one missing is {name} {place}{skipped}",
                    count(wanted.len(), name),
                    shown.len()
                )
            }
            (None, Some(_)) => {
                format!("expected {}, but your program showed {}", count(wanted.len(), name), shown.len())
            }
        };
        let shown_next = shown_next.filter(|_| shown.len() >= wanted.len());
        Some(self.look.wrong(number, &what).between(wanted_next.map(|next| next.at), shown_next.map(|other| other.at)))
    }

    /// The cells or the layout of the step's first grid, or of its last if the criterion takes that.
    fn one(&self, number: usize, expected: &'a Step, actual: &'a Step) -> Option<Difference> {
        let pick = |step: &'a Step| {
            if self.check.take == Take::Last { self.in_step(step).next_back() } else { self.in_step(step).next() }
        };
        let wanted = pick(expected)?;
        let Some(shown) = pick(actual) else { return Some(self.none_shown(number, Some(wanted.at))) };
        let is_layout = self.check.part == GridPart::Layout;
        let difference = match self.drawing.same(shown.grid, wanted.grid) {
            true if is_layout => self.look.wrong(number, &self.layout(wanted, shown)?),
            true => return None,
            false => {
                let what = self.account(self.standing(&self.look.expected.steps[..number]), wanted.grid, shown.grid);
                self.look.found(if is_layout { Degree::Unseen } else { Degree::Wrong }, number, &what)
            }
        };
        Some(difference.between(Some(wanted.at), Some(shown.at)))
    }

    fn layout(&self, wanted: Shown<'_>, shown: Shown<'_>) -> Option<String> {
        let leniency = Leniency { punctuation: false, ..self.look.leniency };
        let (expected, actual) = (surroundings(wanted, leniency.spacing), surroundings(shown, leniency.spacing));
        let same =
            |a: usize, b: usize| expected.get(a).zip(actual.get(b)).is_some_and(|(a, b)| text::same(a, b, &leniency));
        let at = (0..expected.len().max(actual.len())).find(|&at| !same(at, at))?;
        let (name, wanted_line, shown_line) = (self.name, wanted.frame.lines.get(at), shown.frame.lines.get(at));
        let side = |grid: &Grid| if grid.spots.first().is_some_and(|spot| at < spot.line) { "above" } else { "below" };
        let is_row = |grid: &Grid| grid.spots.iter().any(|spot| spot.line == at);
        Some(match (wanted_line, shown_line) {
            (Some(line), _) if expected.len() > actual.len() && !is_row(wanted.grid) => {
                format!("the line {} is missing {} the {name}", quote(line), side(wanted.grid))
            }
            (_, Some(line)) if expected.len() < actual.len() && !is_row(shown.grid) => {
                format!("the line {} does not belong {} the {name}", quote(line), side(shown.grid))
            }
            (Some(line), Some(other)) => format!("the {name}'s line {} should be {}", quote(other), quote(line)),
            _ => format!("the {name} has {} instead of {}", count(actual.len(), "line"), expected.len()),
        })
    }
}

/// A grid's lines with every cell replaced by `□`. If spacing is ignored, a run of one border character is shortened to
/// one character, so `-----` equals `---`.
fn surroundings(shown: Shown<'_>, spacing_is_free: bool) -> Vec<String> {
    let mut lines: Vec<Vec<char>> = shown.frame.lines.iter().map(|line| line.chars().collect()).collect();
    for spot in shown.grid.spots.iter().rev() {
        let line = &mut lines[spot.line];
        line.resize(line.len().max(spot.end), ' ');
        line.splice(spot.start..spot.end, ['□']);
    }
    if spacing_is_free {
        lines.iter_mut().for_each(|line| line.dedup_by(|a, b| a == b && !a.is_alphanumeric() && *a != '□'));
    }
    lines.into_iter().map(String::from_iter).collect()
}
