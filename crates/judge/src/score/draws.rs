//! The deduction for a game of chance that draws its random values wrongly. Each kind of fault is charged once.

use super::share;
use crate::model::assignment::Assignment;
use crate::model::points::Points;
use crate::model::results::{Finding, ItemScore, Mistake, Submission};

/// What can be wrong with a draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DrawFaultKind {
    Range,
    Options,
    GivenAway,
    HardCoded,
    DrawnAnew,
}

#[derive(Debug, Clone)]
pub struct DrawFault {
    pub kind: DrawFaultKind,
    /// In words for the student.
    pub summary: String,
    pub place: Option<Finding>,
}

impl DrawFaultKind {
    /// The name of the mistake's criterion, which the rubric does not have; its title; and how many tenths of the points
    /// it costs beyond what wording does. The more it spoils a game, the more it costs.
    fn about(self) -> (&'static str, &'static str, i64) {
        match self {
            Self::Range => ("draw-range", "The random number has the wrong range", 1),
            Self::Options => ("draw-options", "The random choice has the wrong options", 1),
            Self::GivenAway => ("draw-given-away", "The secret is shown before the game", 1),
            Self::HardCoded => ("draw-hard-coded", "The secret is not random", 2),
            Self::DrawnAnew => ("draw-anew", "The secret changes during the game", 3),
        }
    }
}

/// Charges each kind of fault once. Its share is of the points of the criteria that look at any of `cases`.
/// A program that has lost half of an item to wrong results pays half as much there.
pub fn charge_draws(assignment: &Assignment, cases: &[String], mut faults: Vec<DrawFault>, result: &mut Submission) {
    faults.sort_by_key(|fault| fault.kind);
    faults.dedup_by_key(|fault| fault.kind);
    let with_wording = |item: &ItemScore| item.score.unwrap_or_default() + assignment.wording_cost(item.max_score);
    let earned: Vec<Points> = result.items.iter().map(|item| with_wording(item).min(item.max_score)).collect();
    for DrawFault { kind, summary, place } in faults {
        let (criterion, title, tenths) = kind.about();
        let cost = |(index, item): (usize, &ItemScore)| {
            let criteria = assignment.criteria().filter(|(id, _)| id.item == index).map(|(_, criterion)| criterion);
            let drawing =
                criteria.filter(|it| it.cases.iter().any(|case| cases.iter().any(|name| name == case.as_str())));
            let points: Points = drawing.map(|criterion| criterion.points).sum();
            let cost = assignment.wording_cost(points) + points.share(tenths, 10);
            let cost = cost.share(earned[index].hundredths(), item.max_score.hundredths().max(1));
            ItemScore { score: item.score.min(Some(cost)), ..item.clone() }
        };
        let costs = result.items.iter().enumerate().map(cost);
        let costs: Vec<ItemScore> = costs.filter(|cost| cost.score > Some(Points::ZERO)).collect();
        if costs.is_empty() {
            result.notes.push(summary);
            continue;
        }
        let mistake = Mistake {
            criterion: criterion.into(),
            title: title.into(),
            summary,
            hint: Some("This costs once, however many cases it bears on.".into()),
            findings: place.into_iter().collect(),
            ..Mistake::default()
        };
        share::take(assignment, &costs, mistake, result);
    }
}
