//! What the instructor's page shows.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::player::{self, Frame};
use super::source::{self, Findings, Note};
use super::{as_text, percent, rounded_percent};
use crate::model::points::Points;
use crate::model::results::file_name;
use crate::model::results::{Detail, Ignored, Missing, Mistake, Question, Results, RubricItem, Status, Submission};
use crate::report::overview::{self, MissedCriterion, MistakeGroup};
use crate::report::{exceptions, questions};

/// How many students' details are in memory at once.
const DETAILS_KEPT: usize = 16;

/// How many ways to miss one criterion get an example. The rest are listed together.
const WAYS_SHOWN: usize = 5;

#[derive(Serialize)]
pub(super) struct Page<'a> {
    pub course: &'a str,
    results: Summary<'a>,
    looks: Vec<ReviewGroupView<'a>>,
    questions: Vec<QuestionView<'a>>,
    /// How many programs that do not build have a repair that does not count yet.
    repairable: usize,
    suspects: Vec<String>,
    exceptions: Vec<(String, Vec<String>)>,
    scores: Option<Scores>,
    items: Vec<Item<'a>>,
    criteria: Vec<MissedCriterionView<'a>>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Summary<'a> {
    max_score: Points,
    ran: usize,
    shard: Option<(usize, usize)>,
    protections: &'a [String],
    missing: &'a [Missing],
    ignored: &'a [Ignored],
}

#[derive(Serialize)]
struct QuestionView<'a> {
    sentence: String,
    /// Each with the number of programs that print it.
    phrasings: Vec<(&'a Question, usize)>,
    /// The `[[answer]]` block that answers this question in a policy.
    block: String,
    who: StudentLinks,
}

impl<'a> QuestionView<'a> {
    fn of(question: questions::OpenQuestion<'a>) -> Self {
        let phrasings = question.phrasings.iter().map(|it| (it.question, it.who.len())).collect();
        Self { sentence: question.sentence(), phrasings, block: question.block(), who: who(question.who) }
    }
}

/// Students who need a look for one reason.
#[derive(Serialize)]
struct ReviewGroupView<'a> {
    status: &'static str,
    why: &'a str,
    who: StudentLinks,
    /// What a repair would earn, if this is one student.
    repair: Option<String>,
}

#[derive(Serialize)]
pub struct StudentLinks {
    count: usize,
    /// HTML.
    links: String,
}

#[derive(Serialize)]
struct Scores {
    count: usize,
    mean: Points,
    median: Points,
    full: usize,
    bins: Vec<Bin>,
}

#[derive(Serialize)]
struct Bin {
    label: String,
    count: usize,
    height: i64,
}

#[derive(Serialize)]
struct Item<'a> {
    id: &'a str,
    title: &'a str,
    points: Points,
    hidden: bool,
    mean: Points,
    /// The percentage of the programs that ran which passed this item.
    rate: usize,
    cases: Vec<(&'a str, usize)>,
}

/// A criterion, and the ways in which the class missed it.
#[derive(Serialize)]
struct MissedCriterionView<'a> {
    name: String,
    title: &'a str,
    count: usize,

    ways: Vec<Example<'a>>,
    others: StudentLinks,
}

#[derive(Serialize)]
struct Example<'a> {
    mistake: &'a Mistake,
    id: &'a str,
    link: String,
    who: StudentLinks,

    /// An [`ExampleRun`]. It is serialised at once, since it borrows from details that are not kept in memory.
    shown: minijinja::Value,
}

#[derive(Serialize)]
struct ExampleRun<'a> {
    typed: Vec<&'a String>,
    frame: Option<Frame<'a>>,
    findings: Findings<'a>,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    name: Option<&'a str>,
    email: Option<&'a str>,
    link: String,
    status: &'static str,
    score: Option<Points>,
    items: Vec<(Option<Points>, bool)>,
    adjusted: BTreeSet<&'a str>,
    /// What a repaired copy earns.
    repaired: Option<Points>,
}

impl<'a> Page<'a> {
    pub fn new(results: &'a Results, detail_of: &dyn Fn(&str) -> Option<Detail>) -> Self {
        // One student may be the example of a thousand mistakes, so the last few details stay at hand.
        let recent: RefCell<Vec<(String, Rc<Detail>)>> = RefCell::default();
        let detail_of = &|id: &str| {
            let mut recent = recent.borrow_mut();
            let known = recent.iter().position(|(other, _)| other == id).map(|at| recent.remove(at).1);
            let detail = known.unwrap_or_else(|| Rc::new(detail_of(id).unwrap_or_default()));
            recent.insert(0, (id.to_owned(), Rc::clone(&detail)));
            recent.truncate(DETAILS_KEPT);
            detail
        };
        let ran: Vec<&Submission> = results.submissions.iter().filter(|s| overview::ran(s)).collect();
        let groups = overview::mistakes(&results.submissions);
        let looks = overview::review_groups(results).into_iter().map(|look| ReviewGroupView {
            status: if look.status == Status::Graded { "near-zero" } else { look.status.name() },
            why: look.why,
            repair: look.who[0].repair.as_ref().filter(|_| look.who.len() == 1).map(|it| it.summary(results.max_score)),
            who: who(look.who),
        });
        let repairable = |s: &&Submission| s.repair.is_some() && !overview::ran(s) && !overview::was_seen(s);
        Self {
            course: results.title(),
            results: Summary {
                max_score: results.max_score,
                ran: ran.len(),
                shard: results.shard.as_ref().map(|shard| (shard.index, shard.count)),
                protections: &results.protections,
                missing: &results.missing,
                ignored: &results.ignored,
            },
            looks: looks.collect(),
            questions: questions::open(&results.submissions).into_iter().map(QuestionView::of).collect(),
            repairable: results.submissions.iter().filter(repairable).count(),
            suspects: overview::suspect_cases(&results.submissions),
            exceptions: exceptions::sections(&results.submissions),
            scores: scores(results),
            items: results.rubric.iter().map(|item| Item::new(item, &ran)).collect(),
            criteria: groups.iter().map(|group| MissedCriterionView::new(group, detail_of)).collect(),
            rows: results.submissions.iter().map(|submission| Row::new(submission, &results.rubric)).collect(),
        }
    }
}

/// The name of a student's pages, as part of a URL.
pub(super) fn link(id: &str) -> String {
    in_url(&file_name(id)) + ".html"
}

pub(super) fn in_url(text: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, UNSAFE).to_string()
}

/// Links to these students' staff views, from the top of the folder.
pub fn who<'a>(students: impl IntoIterator<Item = &'a Submission>) -> StudentLinks {
    let anchor = |s: &Submission| format!("<a href=\"staff/{}\">{}</a>", link(&s.id), as_text(&overview::label(s)));
    let links: Vec<String> = students.into_iter().map(anchor).collect();
    StudentLinks { count: links.len(), links: links.join(", ") }
}

fn mean(scores: &[Points]) -> Points {
    scores.iter().copied().sum::<Points>().share(1, scores.len() as i64)
}

fn scores(results: &Results) -> Option<Scores> {
    let mut scores: Vec<Points> = results.submissions.iter().filter_map(|submission| submission.score).collect();
    scores.sort();
    let middle = scores.get(scores.len().checked_sub(1)? / 2..=scores.len() / 2)?;
    let mut counts = [0; 11];
    for score in &scores {
        counts[percent(score.hundredths(), results.max_score.hundredths()) as usize / 10] += 1;
    }
    let tallest = counts.into_iter().max()?;
    let bins = counts.iter().enumerate().map(|(tenth, &count)| Bin {
        label: (tenth * 10).to_string(),
        count,
        height: percent(count as i64, tallest as i64),
    });
    Some(Scores {
        count: scores.len(),
        mean: mean(&scores),
        median: mean(middle),
        full: counts[10],
        bins: bins.collect(),
    })
}

impl<'a> Item<'a> {
    fn new(item: &'a RubricItem, ran: &[&Submission]) -> Self {
        let rate = |passed: usize| rounded_percent(passed, ran.len());
        let score = |s: &Submission| s.items.iter().find(|scored| scored.id == item.id).and_then(|scored| scored.score);
        let scores: Vec<Points> = ran.iter().filter_map(|s| score(s)).collect();
        let passed = |s: &&&Submission| match item.points {
            Points::ZERO => s.mistakes.iter().all(|mistake| mistake.item != item.id),
            points => score(s) >= Some(points),
        };
        let mut failures: BTreeMap<&str, usize> = item
            .criteria
            .iter()
            .flat_map(|it| it.cases.iter().chain(&it.hidden_cases))
            .map(|case| (case.as_str(), 0))
            .collect();
        for case in ran.iter().flat_map(|s| &s.failed_cases) {
            failures.get_mut(case.as_str()).into_iter().for_each(|count| *count += 1);
        }
        let mut cases: Vec<_> =
            failures.into_iter().map(|(case, n)| (case, rate(ran.len().saturating_sub(n)))).collect();
        cases.sort_by_key(|(_, rate)| *rate);
        let RubricItem { id, title, points, hidden, .. } = item;
        let rate = rate(ran.iter().filter(passed).count());
        Self { id, title, points: *points, hidden: *hidden, mean: mean(&scores), rate, cases }
    }
}

impl<'a> MissedCriterionView<'a> {
    fn new(group: &MissedCriterion<'a>, detail_of: &dyn Fn(&str) -> Rc<Detail>) -> Self {
        let first = group.ways[0].mistake;
        let name = format!("{}.{}", first.item, first.criterion);
        Self {
            name,
            title: &first.title,
            count: group.count,
            ways: group.ways.iter().take(WAYS_SHOWN).map(|way| Example::new(way, detail_of)).collect(),
            others: who(group.ways.iter().skip(WAYS_SHOWN).flat_map(|way| way.who.iter().copied())),
        }
    }
}

impl<'a> Example<'a> {
    fn new(way: &MistakeGroup<'a>, detail_of: &dyn Fn(&str) -> Rc<Detail>) -> Self {
        let (mistake, id) = (way.mistake, way.who[0].id.as_str());
        let detail = detail_of(id);
        let mut shown = ExampleRun {
            typed: Vec::new(),
            frame: None,
            findings: source::excerpts(&detail.sources, Note::of_mistake(mistake)),
        };
        if let Some(view) = detail.cases.iter().find(|view| Some(&view.case) == mistake.case.as_ref()) {
            let (turn, frame) = player::place(view, Some(mistake));
            shown.typed = view.turns.iter().take(turn + 1).flat_map(|turn| &turn.typed).collect();
            let frame = view.turns.get(turn).and_then(|turn| turn.frames.get(frame));
            shown.frame = frame.filter(|frame| frame.differs || mistake.at.is_some()).map(Frame::new);
        }
        let who = who(way.who.iter().copied());
        Self { mistake, id, link: link(id), who, shown: minijinja::value::Serde(&shown).into() }
    }
}

impl<'a> Row<'a> {
    fn new(submission: &'a Submission, rubric: &[RubricItem]) -> Self {
        let is_near_zero = submission.status == Status::Graded && overview::is_near_zero(submission, rubric);
        Self {
            id: &submission.id,
            name: submission.student.name.as_deref(),
            email: submission.student.email.as_deref(),
            link: link(&submission.id),
            status: if is_near_zero { "near-zero" } else { submission.status.name() },
            score: submission.score,
            items: submission.items.iter().map(|item| (item.score, item.score < Some(item.max_score))).collect(),
            repaired: submission.repair.as_ref().map(|repair| repair.score),
            adjusted: submission
                .adjustments
                .iter()
                .map(|adjustment| adjustment.kind.name())
                .chain(submission.excused.then_some("excused"))
                .collect(),
        }
    }
}
