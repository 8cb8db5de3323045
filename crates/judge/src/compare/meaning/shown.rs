//! Chooses which grid the feedback shows for a step that the program skipped.

use crate::compare::{Difference, Reading};

/// A copy of the run in which each skipped step with a wrong grid shows the last grid that was drawn. `differences` are
/// made to point at that grid. `None` if there is no such step.
pub fn with_standing_grids(expected: &Reading, actual: &Reading, differences: &mut [Difference]) -> Option<Reading> {
    let mut shown: Option<Reading> = None;
    for difference in differences.iter_mut().filter(|difference| difference.actual.is_none()) {
        let is_grid = |step: &usize| {
            difference.expected.and_then(|at| expected.steps[*step].frames.get(at)).is_some_and(|it| it.grid.is_some())
        };
        let passed_over = |step: &usize| *step > 0 && actual.steps.get(*step).is_none_or(|step| step.typed.is_empty());
        let Some(step) = (difference.step..expected.steps.len()).filter(passed_over).find(is_grid) else { continue };
        let mut earlier = actual.steps.iter().take(step).flat_map(|step| &step.frames);
        let Some(standing) = earlier.rfind(|frame| frame.grid.is_some()) else { continue };
        let steps = &mut shown.get_or_insert_with(|| actual.clone()).steps;
        steps.resize_with(steps.len().max(step + 1), Default::default);
        steps[step].frames = vec![standing.clone()];
        (difference.step, difference.actual) = (step, Some(0));
    }
    shown
}
