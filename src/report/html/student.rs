//! What the page about one submission shows.

use serde::Serialize;

use super::player::{self, Case};
use super::source::{self, Findings, Listing, Note};
use super::{percent, signed};
use crate::model::points::Points;
use crate::model::results::{
    AdjustmentKind, Detail, Mistake, Results, RubricCriterion, RubricItem, Submission, Unchecked,
};

#[derive(Serialize)]
pub(super) struct Page<'a> {
    pub course: &'a str,
    pub who: &'a str,
    staff: bool,
    max_score: Points,
    /// How many hidden items are left out of the score and its maximum.
    withheld: usize,
    result: &'a Submission,
    items: Vec<Item<'a>>,
    adjustments: Vec<Change<'a>>,
    mistakes: Vec<MistakeView<'a>>,
    cases: Vec<Case<'a>>,
    dialect: &'a [String],
    advice: Findings<'a>,
    comments: Findings<'a>,
    /// The lines that a repair changes, and for staff what it earns.
    repair: Findings<'a>,
    repaired: Option<String>,
    build_error: Findings<'a>,
    sources: Vec<Listing<'a>>,
    /// For staff: the other files that were handed in, with their text if that is stored.
    unbuilt: Vec<(&'a str, Option<Listing<'a>>)>,
}

#[derive(Serialize)]
struct Item<'a> {
    id: &'a str,
    title: &'a str,
    score: Option<Points>,
    points: Points,
    percent: i64,
    hidden: bool,
    by_hand: bool,
    /// A person has yet to grade it.
    waiting: bool,
    criteria: Vec<Criterion<'a>>,
}

#[derive(Serialize)]
struct Criterion<'a> {
    id: &'a str,
    title: &'a str,
    points: Points,
    earned: Points,
    /// `met`, `missed` or `unchecked`.
    state: &'static str,
    /// The number of the mistake that explains it.
    mistake: Option<usize>,
}

#[derive(Serialize)]
struct Change<'a> {
    kind: AdjustmentKind,
    title: &'static str,
    item: Option<&'a str>,
    change: String,
    comment: &'a str,
}

#[derive(Serialize)]
struct MistakeView<'a> {
    what: &'a Mistake,
    heading: &'a str,
    item: &'a str,
    cost: Points,
    /// The case, turn and frame in the player.
    place: Option<(usize, usize, usize)>,
    /// Its summary, unless that is only the first of its findings.
    summary: Option<&'a str>,
    findings: Findings<'a>,
    shows_in: Vec<&'a Unchecked>,
    unchecked: Vec<&'a Unchecked>,
}

impl<'a> Page<'a> {
    pub fn new(course: &'a Results, detail: &'a Detail, staff: bool) -> Self {
        let result = &detail.result;
        let title = |id: &'a str| course.rubric.iter().find(|item| item.id == id).map_or(id, |item| &item.title);
        let adjustments = result.adjustments.iter().map(|adjustment| Change {
            kind: adjustment.kind,
            title: adjustment.kind.title(),
            item: adjustment.item.as_deref().map(title),
            change: signed(adjustment.change),
            comment: &adjustment.comment,
        });
        let mistakes = result.mistakes.iter().map(|mistake| MistakeView {
            what: mistake,
            heading: mistake.heading(),
            item: title(&mistake.item),
            cost: mistake.total_cost(),
            place: detail.cases.iter().position(|view| Some(&view.case) == mistake.case.as_ref()).map(|case| {
                let (turn, frame) = player::place(&detail.cases[case], Some(mistake));
                (case, turn, frame)
            }),
            summary: mistake
                .findings
                .first()
                .is_none_or(|it| it.message != mistake.summary)
                .then_some(&mistake.summary),
            findings: source::excerpts(&detail.sources, Note::of_mistake(mistake)),
            shows_in: mistake.also_affects().0,
            unchecked: mistake.also_affects().1,
        });
        let advice = || detail.advice.iter().map(Note::found);
        let comments = || result.comments.iter().map(Note::comment);
        let repair = || {
            if staff { result.repair.as_ref() } else { detail.repair_to_tell() }.into_iter().flat_map(Note::of_repair)
        };
        let notes = result.mistakes.iter().flat_map(Note::of_mistake).chain(repair()).chain(advice()).chain(comments());
        let items: Vec<Item> = course.rubric.iter().map(|item| Item::new(item, result, staff)).collect();
        // A students' copy cannot grade its hidden items, and holds them as graded by hand.
        let withheld = |item: &&Item| item.hidden && item.waiting && result.adjustments.is_empty();
        let (withheld, points) =
            items.iter().filter(withheld).fold((0, Points::ZERO), |(n, sum), item| (n + 1, sum + item.points));
        let unbuilt = |(file, text): (&'a String, &Option<String>)| {
            (file.as_str(), text.as_ref().map(|text| source::file(file, text, &[])))
        };
        Self {
            course: course.title(),
            who: result.student.name.as_ref().unwrap_or(&result.id),
            staff,
            max_score: course.max_score - points,
            withheld,
            result,
            items,
            adjustments: adjustments.collect(),
            mistakes: mistakes.collect(),
            cases: detail.cases.iter().map(|view| Case::new(view, &result.mistakes)).collect(),
            dialect: &detail.dialect,
            advice: source::excerpts(&detail.sources, advice()),
            comments: source::excerpts(&detail.sources, comments()),
            repair: source::excerpts(&detail.sources, repair()),
            build_error: source::excerpts(&detail.sources, detail.build_error.iter().map(Note::found)),
            repaired: result.repair.as_ref().filter(|_| staff).map(|repair| repair.summary(course.max_score)),
            unbuilt: detail.unbuilt.iter().filter(|_| staff).map(unbuilt).collect(),
            sources: if staff { source::whole(&detail.sources, &Vec::from_iter(notes)) } else { Vec::new() },
        }
    }
}

impl<'a> Item<'a> {
    fn new(item: &'a RubricItem, result: &Submission, staff: bool) -> Self {
        let score = result.items.iter().find(|scored| scored.id == item.id).and_then(|scored| scored.score);
        let changes: Vec<Points> =
            result.adjustments.iter().filter(|a| a.item.as_ref() == Some(&item.id)).map(|a| a.change).collect();
        let visible = item.criteria.iter().filter(|_| (staff || !item.hidden) && !item.by_hand);
        let mut criteria: Vec<Criterion> = visible.map(|criterion| Criterion::new(item, criterion, result)).collect();
        // Where mistakes do not explain the score, as after a failed build, no criterion is known to be met.
        // A repair that counts brings its own mistakes.
        let later =
            result.adjustments.iter().filter(|a| a.item.as_ref() == Some(&item.id) && a.kind != AdjustmentKind::Repair);
        let automatic = score.map(|score| score - later.map(|a| a.change).sum());
        let explained = automatic == Some(criteria.iter().map(|criterion| criterion.earned).sum());
        if !explained || result.automatic_score == Some(Points::ZERO) && result.mistakes.is_empty() {
            for criterion in criteria.iter_mut().filter(|criterion| criterion.state == "met") {
                (criterion.state, criterion.earned) = ("unchecked", Points::ZERO);
            }
        }
        Self {
            id: &item.id,
            title: &item.title,
            score,
            points: item.points,
            percent: score.map_or(0, |score| percent(score.hundredths(), item.points.hundredths())),
            hidden: item.hidden,
            by_hand: item.by_hand,
            waiting: item.by_hand && changes.is_empty(),
            criteria,
        }
    }
}

impl<'a> Criterion<'a> {
    fn new(item: &RubricItem, criterion: &'a RubricCriterion, result: &Submission) -> Self {
        let mut shown = Self {
            id: &criterion.id,
            title: &criterion.title,
            points: criterion.points,
            earned: criterion.points,
            state: "met",
            mistake: None,
        };
        for (number, mistake) in (1..).zip(&result.mistakes) {
            let own =
                (mistake.item == item.id && mistake.criterion == criterion.id).then_some(("missed", mistake.cost));
            let unchecked = mistake.unchecked.iter().find(|u| u.item == item.id && u.criterion == criterion.id);
            let state = |other: &Unchecked| if other.signature.is_some() { "missed" } else { "unchecked" };
            if let Some((state, cost)) = own.or(unchecked.map(|other| (state(other), other.cost))) {
                // A mistake has a minimum cost, which can exceed the points of one small criterion.
                (shown.state, shown.earned) = (state, (shown.earned - cost).max(Points::ZERO));
                shown.mistake.get_or_insert(number);
            }
        }
        shown
    }
}
