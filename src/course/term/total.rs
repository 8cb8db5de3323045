//! One student's term: their late days, their total, and where they are heading.

use crate::model::points::Points;
use crate::model::term::{Lab, Row, State, Trend};

/// A student who misses this many labs in a row has stopped. It is also the number of recent labs that are compared
/// with the earlier ones.
const RECENT: usize = 2;
/// A student is falling if their mean drops by this many percentage points.
const FALL: f64 = 20.0;

/// Spends up to `budget` late days on the labs, in `order`. Each lab gets the fewest days that give the largest refund.
///
/// `refunds` says for each lab what one day gives back, what two do, and so on.
pub(super) fn spend_late_days(row: &mut Row, refunds: &[&[Points]], order: &[usize], budget: usize) {
    for &lab in order {
        let affordable = (1..).zip(refunds[lab]).take(budget - row.late_days);
        let best =
            affordable.filter(|(_, refund)| **refund > Points::ZERO).min_by_key(|&(days, &refund)| (-refund, days));
        let Some((days, &refund)) = best else { continue };
        let cell = &mut row.cells[lab];
        (cell.late_days, cell.refund, cell.score) = (days, refund, cell.score.map(|score| score + refund));
        row.late_days += days;
    }
}

fn percent(row: &Row, labs: &[Lab], lab: usize) -> f64 {
    100.0 * row.cells[lab].score.unwrap_or_default().to_f64() / labs[lab].max_score.to_f64()
}

/// Drops the lowest labs, though never all, and takes the weighted mean of the rest. A missing lab counts as 0.
/// One from which the student is excused is left out, and uses up no drop.
pub(super) fn add_up(row: &mut Row, labs: &[Lab], order: &[usize], drop_lowest: usize) {
    let counts = |lab: &usize| labs[*lab].weight > Points::ZERO && row.cells[*lab].state != State::Excused;
    let counted: Vec<usize> = order.iter().copied().filter(counts).collect();
    if counted.is_empty() || counted.iter().any(|&lab| row.cells[lab].state == State::Pending) {
        return;
    }
    let mut lowest: Vec<usize> = counted.iter().copied().filter(|&lab| !labs[lab].keep).collect();
    lowest.sort_by(|&a, &b| {
        percent(row, labs, a).total_cmp(&percent(row, labs, b)).then(labs[b].weight.cmp(&labs[a].weight))
    });
    lowest.into_iter().take(drop_lowest.min(counted.len() - 1)).for_each(|lab| row.cells[lab].dropped = true);
    let kept = || counted.iter().copied().filter(|&lab| !row.cells[lab].dropped);
    let sum: f64 = kept().map(|lab| percent(row, labs, lab) * labs[lab].weight.to_f64()).sum();
    let weights: Points = kept().map(|lab| labs[lab].weight).sum();
    row.total = Some(Points::from_hundredths((100.0 * sum / weights.to_f64()).round() as i64));
}

pub(super) fn trend(row: &Row, labs: &[Lab]) -> Option<Trend> {
    let missed = row
        .cells
        .iter()
        .rev()
        .filter(|cell| cell.state != State::Excused)
        .take_while(|cell| cell.state == State::Missing)
        .count();
    if missed >= RECENT {
        return Some(Trend::Stopped { labs: missed });
    }
    // A missing lab counts as 0, as it does in the total.
    let has_score = |lab: usize| matches!(row.cells[lab].state, State::Scored | State::Missing);
    let scored = (0..labs.len()).filter(|&lab| has_score(lab) && labs[lab].max_score > Points::ZERO);
    let scores: Vec<f64> = scored.map(|lab| percent(row, labs, lab)).collect();
    let (before, recent) = scores.split_at(scores.len().checked_sub(RECENT).filter(|&at| at > 0)?);
    let [from, to] = [before, recent].map(|part| part.iter().sum::<f64>() / part.len() as f64);
    // One bad lab that they have recovered from is no fall.
    let fell = from - to >= FALL && recent.last().is_some_and(|last| from - last >= FALL);
    fell.then(|| Trend::Falling { from: from.round() as i64, to: to.round() as i64 })
}
