//! The desk's queue of things that a person must decide. Students with the same problem share one card.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::{DeskState, describe, hand, journal};
use crate::course::class;
use crate::model::points::Points;
use crate::model::results::{Answers, Doubt, DoubtKind, Status, Submission};
use crate::report::{counterexamples, html, overview, questions};
use crate::support::escape::first_few;

/// What a card is about. Cards about students come in this order, in which they are best decided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CardKind {
    /// The scores do not follow the policy: it has a mistake, or needs a run.
    Outdated,
    /// Decisions that the desk saved are gone from the policy.
    Lost,
    /// A sheet of grades is not read.
    Sheet,
    /// The search for repairs and counterexamples was stopped.
    Unsearched,
    Question,
    /// The grader failed.
    Fault,
    Unsure,
    /// The files changed after a decision.
    Changed,
    /// The LMS marked the work late, and the policy has no deadline.
    Undated,
    /// The work is marked late or was added by staff, and has no time.
    Untimed,
    Patch,
    Misnamed,
    /// Another attempt would score higher.
    Attempt,
    Unbuilt,
    /// The score is near zero.
    Low,
    /// Programs with full marks are wrong on other input.
    Lucky,
    /// Added points lead above a maximum.
    Above,
    /// Grades by hand are missing.
    Hand,
}

impl CardKind {
    /// Whether reviewing a student's score removes them from cards of this kind. The review may be made on any card.
    fn ends_with_review(self) -> bool {
        use CardKind::*;
        matches!(self, Question | Unsure | Changed | Patch | Misnamed | Attempt | Unbuilt | Low | Lucky)
    }
}

/// One thing to decide. `kind` chooses its words and its actions on the page.
#[derive(Serialize)]
pub(super) struct Card<'a> {
    pub kind: CardKind,
    count: usize,
    #[serde(skip)]
    who: Vec<&'a Submission>,
    about: Value,
}

/// A card with the details of its students. These are computed only for the cards that the page shows.
#[derive(Serialize)]
pub(super) struct CardView<'a> {
    #[serde(flatten)]
    card: &'a Card<'a>,
    ids: Vec<&'a str>,
    who: html::StudentLinks,
    /// For each student, the `saw` value to save with a review. It limits the review to the findings that the page
    /// shows.
    reviews: BTreeMap<&'a str, Value>,
    /// Other kinds of card that a review of these students would settle too, each with the students concerned.
    also_settles: Vec<(CardKind, String)>,
}

impl<'a> Card<'a> {
    fn new(kind: CardKind, who: Vec<&'a Submission>, about: Value) -> Self {
        Self { kind, count: who.len(), who, about }
    }

    /// How many students are on any of `cards`.
    pub fn students(cards: &[Self]) -> usize {
        cards.iter().flat_map(|card| &card.who).map(|result| &result.id).collect::<BTreeSet<_>>().len()
    }

    /// This card as the page shows it. `all` is the whole queue, which is searched for other cards with the same
    /// students.
    pub fn shown(&self, all: &[Self], view: &DeskState) -> CardView<'_> {
        let ids: Vec<&str> = self.who.iter().map(|result| result.id.as_str()).collect();
        let own: BTreeSet<&str> = ids.iter().copied().collect();
        let mut shared: BTreeMap<CardKind, Vec<&String>> = BTreeMap::new();
        for other in all.iter().filter(|other| other.kind != self.kind && other.kind.ends_with_review()) {
            let both = other.who.iter().map(|result| &result.id).filter(|id| own.contains(id.as_str()));
            both.for_each(|id| shared.entry(other.kind).or_default().push(id));
        }
        let also_settles = shared.into_iter().map(|(kind, ids)| (kind, first_few(&ids, 3))).collect();
        let reviewed = ids.iter().filter(|_| self.kind.ends_with_review());
        let reviews = reviewed.map(|id| (*id, json!({"saw": view.findings(id)}))).collect();
        CardView { card: self, ids, reviews, who: html::who(self.who.iter().copied()), also_settles }
    }
}

/// The reasons why `result` needs a look. Each is a kind of card and a grouping key. Students with the same kind and
/// key share a card.
fn reasons(view: &DeskState, result: &Submission, automatic: &Submission) -> Vec<(CardKind, String)> {
    if result.excused {
        return Vec::new();
    }
    if result.status == Status::GraderError {
        return vec![(CardKind::Fault, result.reason.clone().unwrap_or_default())];
    }
    let (mut all, mut unsure) = (Vec::new(), Vec::new());
    for Doubt { kind, message } in &result.doubts {
        match kind {
            DoubtKind::FilesChanged if result.is_last_attempt() => all.push((CardKind::Changed, String::new())),
            DoubtKind::FilesChanged => all.push((CardKind::Changed, "earlier attempt".into())),
            DoubtKind::LateWithoutTime => all.push((CardKind::Untimed, String::new())),
            DoubtKind::PatchNotUsed => all.push((CardKind::Patch, message.clone())),
            DoubtKind::Unsure { .. } => unsure.push(message.as_str()),
            // These get their cards from the questions, the rubric and the automatic result.
            DoubtKind::Question { .. } | DoubtKind::NoGrade | DoubtKind::NotBuilt => {}
        }
    }
    all.dedup();
    all.extend((!unsure.is_empty()).then(|| (CardKind::Unsure, unsure.join("\n"))));
    let has_decision = |kind: &str| view.decisions_on(&result.id).any(|decision| decision.kind == kind);
    if result.student.marked_late && view.scored.results.deadline.is_none() && !has_decision("extension") {
        all.push((CardKind::Undated, String::new()));
    }
    if result.higher_attempt().is_some() && !result.reviewed && !view.scored.policy.has_chosen_attempt(result) {
        all.push((CardKind::Attempt, result.id.clone()));
    }
    // Each repair gets a card of its own.
    let own = result.repair.as_ref().map_or("", |_| &result.id);
    if result.misnamed.iter().any(|file| !file.taken) && !overview::was_seen(result) {
        all.push((CardKind::Misnamed, String::new()));
    } else if automatic.status == Status::BuildFailed && !overview::was_seen(result) {
        let error = overview::first_error(automatic.reason.as_deref().unwrap_or(""));
        all.push((
            CardKind::Unbuilt,
            format!("{}\n{own}", error.split_once(": error: ").map_or(error, |(_, what)| what)),
        ));
    } else if unsure.is_empty()
        && !result.doubts.iter().any(|doubt| matches!(doubt.kind, DoubtKind::Question { .. }))
        && overview::is_near_zero(result, &view.scored.results.rubric)
    {
        let mistake = result.mistakes.first().map_or("", |mistake| mistake.signature.as_str());
        all.push((CardKind::Low, format!("{mistake}\n{own}")));
    }
    all
}

/// All that is open, in the order in which to take it.
pub(super) fn cards(view: &DeskState, is_being_diagnosed: bool) -> Vec<Card<'_>> {
    let (results, policy) = (&view.scored.results, &view.scored.policy);
    let mut cards = Vec::new();
    if !is_being_diagnosed && class::lacks_diagnoses(&view.folder.dir) {
        cards.push(Card::new(CardKind::Unsearched, Vec::new(), Value::Null));
    }
    for question in questions::open(&results.submissions) {
        let all =
            |same: bool| -> Answers { question.phrasings.iter().map(|it| (it.question.id.clone(), same)).collect() };
        let phrasings = question.phrasings.iter().map(|it| json!({"words": it.question, "count": it.who.len()}));
        let phrasings: Vec<Value> = phrasings.collect();
        let about =
            json!({"sentence": question.sentence(), "phrasings": phrasings, "all": all(true), "none": all(false)});
        cards.push(Card::new(CardKind::Question, question.who, about));
    }
    let mut groups: BTreeMap<(CardKind, String), Vec<&Submission>> = BTreeMap::new();
    for (result, automatic) in results.submissions.iter().zip(&view.folder.automatic) {
        for (kind, shared) in reasons(view, result, &automatic.result) {
            groups.entry((kind, shared)).or_default().push(result);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|((kind, _), who)| (*kind, std::cmp::Reverse(who.len())));
    for ((kind, shared), who) in groups {
        let first = who[0];
        let repair = first.repair.as_ref().filter(|_| who.len() == 1);
        let about = json!({
            "why": if kind == CardKind::Unbuilt { shared.lines().next().unwrap_or("") } else { &shared },
            "prompt": first.doubts.iter().find_map(|doubt| match &doubt.kind {
                DoubtKind::Unsure { prompt } => prompt.as_ref(),
                _ => None,
            }),
            "mistake": first.mistakes.first(),
            "score": who.iter().all(|result| result.score == first.score).then_some(first.score),
            "attempts": first.higher_attempt(),
            "names": (kind == CardKind::Untimed).then(|| Vec::from_iter(who.iter().map(|result| overview::label(result)))),
            "misnamed": who.iter().flat_map(|result| &result.misnamed).take(10).collect::<Vec<_>>(),
            "repair": repair,
            "summary": repair.map(|repair| repair.summary(results.max_score)),
        });
        cards.push(Card::new(kind, who, about));
    }
    for mut group in counterexamples::groups(&results.submissions) {
        group.who.retain(|result| !result.reviewed && !result.excused);
        let Some(first) = group.who.first().and_then(|result| result.counterexample.as_ref()) else { continue };
        let about = json!({"sentence": group.sentence(), "input": first.input, "why": first.summary});
        cards.push(Card::new(CardKind::Lucky, group.who, about));
    }
    cards.extend(above_maximum(view));
    for item in hand::items(results) {
        let who: Vec<&Submission> =
            results.submissions.iter().filter(|result| hand::waits(view, result, item)).collect();
        cards.extend((!who.is_empty()).then(|| Card::new(CardKind::Hand, who, json!(item))));
    }
    for path in policy.unread_sheets(&view.folder.dir, &results.rubric) {
        let named = view
            .decisions
            .iter()
            .find(|decision| decision.kind == "sheets")
            .and_then(|decision| decision.value.as_array());
        let name = policy.name_of(&path);
        let sheets: Vec<Value> = named.into_iter().flatten().cloned().chain([json!(name)]).collect();
        cards.insert(0, Card::new(CardKind::Sheet, Vec::new(), json!({"name": name, "sheets": sheets})));
    }
    let lost = journal::lost(&journal::read(&view.folder.dir), &view.decisions);
    if !lost.is_empty() {
        let decisions: Vec<_> = lost.iter().map(|decision| describe::decision(decision, &view.scored)).collect();
        cards.insert(0, Card::new(CardKind::Lost, Vec::new(), json!(decisions)));
    }
    if view.policy_error.is_some() || view.needs_run() {
        cards.insert(0, Card::new(CardKind::Outdated, Vec::new(), Value::Null));
    }
    cards
}

/// One card for the total and one for each item in which someone has points above the maximum. Students who handed in
/// nothing are included.
fn above_maximum(view: &DeskState) -> Vec<Card<'_>> {
    let results = &view.scored.results;
    let present = results.submissions.iter().map(|result| (result.id.as_str(), &result.above_maximum));
    let absent = results.missing.iter().map(|student| (student.called(), &student.above_maximum));
    let mut by_item: BTreeMap<&Option<String>, Vec<(&str, Points)>> = BTreeMap::new();
    for (id, all) in present.chain(absent) {
        all.iter().for_each(|excess| by_item.entry(&excess.item).or_default().push((id, excess.points)));
    }
    let card = |(item, rows): (&Option<String>, Vec<(&str, Points)>)| {
        let who = rows.iter().filter_map(|(id, _)| Some(&results.submissions[view.find(id)?])).collect();
        let each: BTreeMap<&str, Value> =
            rows.iter().map(|(id, points)| (*id, json!({"extra_credit": points}))).collect();
        let item = results.rubric.iter().find(|own| Some(&own.id) == item.as_ref());
        Card::new(CardKind::Above, who, json!({"item": item, "rows": rows, "each": each}))
    };
    by_item.into_iter().map(card).collect()
}
