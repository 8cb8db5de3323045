//! What needs a person, with all who share it together.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::{View, hand, journal, words};
use crate::course::policy::Doubt;
use crate::course::policy::edit::Line;
use crate::model::results::{Status, Submission};
use crate::report::{html, overview, questions};

/// One thing to decide. `kind` chooses its words and its actions on the page.
#[derive(Serialize)]
pub(super) struct Card<'a> {
    pub kind: &'static str,
    count: usize,
    #[serde(skip)]
    who: Vec<&'a Submission>,
    about: Value,
}

/// A card with its students, which only those on the page need.
#[derive(Serialize)]
pub(super) struct Shown<'a> {
    #[serde(flatten)]
    card: &'a Card<'a>,
    ids: Vec<&'a str>,
    who: html::Who,
}

impl<'a> Card<'a> {
    fn new(kind: &'static str, who: Vec<&'a Submission>, about: Value) -> Self {
        Self { kind, count: who.len(), who, about }
    }

    /// How many students are on any of `cards`.
    pub fn students(cards: &[Self]) -> usize {
        cards.iter().flat_map(|card| &card.who).map(|result| &result.id).collect::<BTreeSet<_>>().len()
    }

    pub fn shown(&self) -> Shown<'_> {
        let ids = self.who.iter().map(|result| result.id.as_str()).collect();
        Shown { card: self, ids, who: html::who(self.who.iter().copied()) }
    }
}

/// The kinds of card that are about students, in the order in which they are best decided.
const ORDER: [&str; 9] = ["fault", "unsure", "changed", "untimed", "patch", "misnamed", "attempt", "unbuilt", "low"];

/// Why `result` needs a look, as kinds of card, each with what those on one card have in common.
fn reasons(view: &View, result: &Submission, automatic: &Submission) -> Vec<(&'static str, String)> {
    let reason = result.reason.as_deref().unwrap_or("");
    if result.status == Status::GraderError {
        return vec![("fault", reason.into())];
    }
    let lines = reason.lines().filter(|_| result.status == Status::NeedsReview);
    let asked: Vec<String> = result.questions.iter().map(|question| question.reason()).collect();
    let (mut all, mut unsure) = (Vec::new(), Vec::new());
    for line in lines.take_while(|line| Doubt::of(line) != Doubt::NotBuilt) {
        match Doubt::of(line) {
            Doubt::Changed => all.push(("changed", String::new())),
            Doubt::Untimed => all.push(("untimed", String::new())),
            Doubt::Patch(_) => all.push(("patch", line.into())),
            Doubt::Other if !asked.iter().any(|own| own == line) => unsure.push(line),
            _ => {}
        }
    }
    all.dedup();
    all.extend((!unsure.is_empty()).then(|| ("unsure", unsure.join("\n"))));
    let chosen = |line: &Line| line.kind == "counts" && line.text("student").as_ref() == Some(&result.id);
    if result.higher_attempt().is_some() && !result.reviewed && !view.lines.iter().any(chosen) {
        all.push(("attempt", result.id.clone()));
    }
    if result.misnamed.iter().any(|file| !file.taken) && !overview::was_seen(result) {
        all.push(("misnamed", String::new()));
    } else if automatic.status == Status::BuildFailed && !overview::was_seen(result) {
        // Each repair is its own.
        let own = result.repair.as_ref().map_or("", |_| &result.id);
        let error = overview::first_error(automatic.reason.as_deref().unwrap_or(""));
        all.push(("unbuilt", format!("{}\n{own}", error.split_once(": error: ").map_or(error, |(_, what)| what))));
    } else if unsure.is_empty()
        && result.withheld.is_none()
        && overview::is_near_zero(result, &view.standing.results.rubric)
    {
        all.push(("low", result.mistakes.first().map_or(String::new(), |mistake| mistake.signature.clone())));
    }
    all
}

/// All that is open, in the order in which to take it.
pub(super) fn cards(view: &View) -> Vec<Card<'_>> {
    let (results, policy) = (&view.standing.results, &view.standing.policy);
    let mut cards = Vec::new();
    for (question, who) in questions::open(&results.submissions) {
        cards.push(Card::new("question", who, json!(question)));
    }
    let mut groups: BTreeMap<(Option<usize>, &str, String), Vec<&Submission>> = BTreeMap::new();
    for (result, automatic) in results.submissions.iter().zip(&view.book.automatic) {
        for (kind, shared) in reasons(view, result, &automatic.result) {
            groups.entry((ORDER.iter().position(|known| *known == kind), kind, shared)).or_default().push(result);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|((rank, ..), who)| (*rank, std::cmp::Reverse(who.len())));
    for ((_, kind, shared), who) in groups {
        let first = who[0];
        let repair = first.repair.as_ref().filter(|_| who.len() == 1);
        let about = json!({
            "why": if kind == "unbuilt" { shared.lines().next().unwrap_or("") } else { &shared },
            // A reason quotes the case, and then the prompt.
            "prompt": shared.split('`').nth(3),
            "mistake": first.mistakes.first(),
            "score": who.iter().all(|result| result.score == first.score).then_some(first.score),
            "attempts": first.higher_attempt(),
            "misnamed": who.iter().flat_map(|result| &result.misnamed).take(10).collect::<Vec<_>>(),
            "repair": repair,
            "summary": repair.map(|repair| repair.summary(results.max_score)),
        });
        cards.push(Card::new(kind, who, about));
    }
    for item in hand::items(results) {
        let who: Vec<&Submission> = results.submissions.iter().filter(|result| hand::waits(result, item)).collect();
        cards.extend((!who.is_empty()).then(|| Card::new("hand", who, json!(item))));
    }
    for path in policy.unread_sheets(&view.book.dir, &results.rubric) {
        let named = view.lines.iter().find(|line| line.kind == "sheets").and_then(|line| line.value.as_array());
        let name = policy.name_of(&path);
        let sheets: Vec<Value> = named.into_iter().flatten().cloned().chain([json!(name)]).collect();
        cards.insert(0, Card::new("sheet", Vec::new(), json!({"name": name, "sheets": sheets})));
    }
    let lost = journal::lost(&journal::read(&view.book.dir), &view.lines);
    if !lost.is_empty() {
        let lines: Vec<_> = lost.iter().map(|line| words::said(line, &view.standing)).collect();
        cards.insert(0, Card::new("lost", Vec::new(), json!(lines)));
    }
    cards
}
