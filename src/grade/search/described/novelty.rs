//! Tracks which features the runs of the reference have shown, as a fuzzer tracks coverage. The search continues from
//! runs that showed a rare one.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use crate::frames::tokens::gist;
use crate::frames::{Grid, PROMPT, Step};
use crate::grade::search::ProbeInput;

/// The most inputs that are kept to go on from.
const MOST_KEPT: usize = 5000;

/// The inputs that first showed each feature, and how often each feature has been seen.
#[derive(Default)]
pub struct StartingPoints {
    seen: HashMap<u64, u32>,
    kept: Vec<(u64, ProbeInput)>,
}

impl StartingPoints {
    /// Counts a run's features, and keeps its script up to each step that shows a new one.
    pub fn add(&mut self, input: &ProbeInput, steps: &[Step]) {
        let mut before = None;
        for (number, step) in steps.iter().enumerate() {
            let mut new = None;
            for feature in features(number.checked_sub(1).map(|last| &steps[last]), step, &mut before) {
                let count = self.seen.entry(feature).or_default();
                *count += 1;
                new = new.or((*count == 1).then_some(feature));
            }
            if let Some(feature) = new.filter(|_| self.kept.len() < MOST_KEPT) {
                self.kept.push((feature, input.with_script(&input.case.script[..number.min(input.case.script.len())])));
            }
        }
    }

    /// An input to go on from: of a few chosen at random, the one whose feature is rarest.
    pub fn pick(&self, rng: &mut Rng) -> Option<&ProbeInput> {
        let some: Vec<_> = (0..3).filter_map(|_| rng.choice(&self.kept)).collect();
        some.into_iter().min_by_key(|(feature, _)| self.seen.get(feature)).map(|(_, input)| input)
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The features of a step, as hashes: its messages, those together with the previous step's, and the shape of each
/// change to its grid.
fn features<'a>(last: Option<&Step>, step: &'a Step, before: &mut Option<&'a Grid>) -> Vec<u64> {
    let said = |step: &Step| {
        let mut said: Vec<String> =
            step.frames.iter().filter(|frame| frame.grid.is_none()).map(|frame| gist(&frame.text())).collect();
        said.dedup();
        hash(said)
    };
    let asked = last.and_then(|last| last.frames.last()).filter(|frame| frame.name == PROMPT).map(|frame| &frame.lines);
    let mut features = vec![
        hash((said(step), last.map(said))),
        hash((said(step), asked)),
        hash((said(step), step.frames.len().min(40) / 4)),
    ];
    for frame in &step.frames {
        match (&frame.grid, *before) {
            (Some(grid), Some(before)) => features.extend(change(before, grid)),
            (None, _) if frame.name != PROMPT => features.push(hash(&frame.lines)),
            _ => {}
        }
        *before = frame.grid.as_ref().or(*before);
    }
    // A nearly empty grid late in a game is worth going on from, though its moves are nothing new.
    let kinds_left = before.map(|grid| grid.cells.iter().collect::<BTreeSet<_>>().len());
    features.push(hash((kinds_left, step.frames.last().map(|frame| &frame.lines))));
    features
}

/// The features of a change of up to eight cells: the positions of the cells relative to the first, and what that one
/// held before and after.
fn change(before: &Grid, after: &Grid) -> Vec<u64> {
    let changed: Vec<usize> =
        (0..before.cells.len().min(after.cells.len())).filter(|&at| before.cells[at] != after.cells[at]).collect();
    let Some(&first) = changed.first().filter(|_| changed.len() <= 8) else { return Vec::new() };
    let shape: Vec<usize> = changed.iter().map(|at| at - first).collect();
    vec![hash(&shape), hash((shape.len().min(3), before.cells[first], after.cells[first], shape.get(1)))]
}
