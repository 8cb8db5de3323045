//! Grading by hand, one student after another, with or without their names.

use regex::{Captures, Regex, RegexBuilder};
use serde::Serialize;
use serde_json::Value;

use super::DeskState;
use super::describe::{self, DecisionView};
use super::http::Query;
use crate::model::points::Points;
use crate::model::results::{AdjustmentKind, Detail, DoubtKind, Results, RubricItem, Submission};
use crate::support::error::{Context, Result};
use crate::support::files::Key;

/// The keys of a [`Detail`] under which stands what a student or their program wrote.
const WRITTEN: [&str; 13] = [
    "sources", "text", "summary", "reason", "message", "file", "notes", "before", "after", "code", "comment",
    "dialect", "prompt",
];

/// Stands for a student in a page that must not name them.
pub(super) fn handle(results: &Results, id: &str) -> String {
    Key::default().part(&results.assignment).part(id).finish()[..16].into()
}

/// Where the student with this id or handle stands in the results.
pub(super) fn find(view: &DeskState, named: &str) -> Option<usize> {
    let results = &view.scored.results;
    view.find(named).or_else(|| results.submissions.iter().position(|result| handle(results, &result.id) == named))
}

/// Blots out a student's id, name and address.
pub(super) struct NameMask(Option<Regex>);

impl NameMask {
    pub fn of(result: &Submission, blind: bool) -> Self {
        let known =
            [Some(&result.id), result.student.name.as_ref(), result.student.email.as_ref()].into_iter().flatten();
        let parts =
            result.student.name.iter().chain([&result.id]).flat_map(|name| name.split([' ', ',', '_', '-', '.']));
        let mut words: Vec<&str> =
            known.map(String::as_str).chain(parts).filter(|word| word.chars().count() > 2).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let pattern = words.into_iter().map(regex::escape).collect::<Vec<_>>().join("|");
        Self(
            (blind && !pattern.is_empty())
                .then(|| RegexBuilder::new(&pattern).case_insensitive(true).build().ok())
                .flatten(),
        )
    }

    /// Each character is replaced by one, so marks keep their places.
    pub fn over(&self, text: &str) -> String {
        let blot = |found: &Captures| {
            let word = found.get_match();
            let within = text[..word.start()].ends_with(char::is_alphabetic)
                || text[word.end()..].starts_with(char::is_lowercase);
            if within { word.as_str().into() } else { "▒".repeat(word.as_str().chars().count()) }
        };
        self.0.as_ref().map_or(text.into(), |names| names.replace_all(text, blot).into_owned())
    }

    fn over_all(&self, value: &mut Value, written: bool) {
        match value {
            Value::String(text) if written => *text = self.over(text),
            Value::Array(values) => values.iter_mut().for_each(|value| self.over_all(value, written)),
            Value::Object(values) => {
                values
                    .iter_mut()
                    .for_each(|(key, value)| self.over_all(value, written || WRITTEN.contains(&key.as_str())));
            }
            _ => {}
        }
    }

    fn over_detail(&self, detail: &Detail, called: String) -> Result<Detail> {
        let mut value = serde_json::to_value(detail).doing("hide the names")?;
        self.over_all(&mut value, false);
        let mut detail: Detail = serde_json::from_value(value).doing("hide the names")?;
        detail.sources = detail.sources.into_iter().map(|(name, text)| (self.over(&name), text)).collect();
        (detail.result.id, detail.result.student) = (called, Default::default());
        detail.unbuilt.clear();
        Ok(detail)
    }
}

/// The items that a person grades.
pub(super) fn items(results: &Results) -> impl Iterator<Item = &RubricItem> {
    results.rubric.iter().filter(|item| item.by_hand && item.points > Points::ZERO)
}

fn given(result: &Submission, item: &RubricItem) -> Option<Points> {
    let own = result
        .adjustments
        .iter()
        .find(|made| made.kind == AdjustmentKind::HandGraded && made.item.as_ref() == Some(&item.id));
    own.map(|made| made.change)
}

/// Whether `result` waits for its grade in `item`.
pub(super) fn waits(result: &Submission, item: &RubricItem) -> bool {
    given(result, item).is_none() && result.has_doubt(&DoubtKind::NoGrade)
}

/// One student's turn.
#[derive(Serialize)]
pub(super) struct HandGradingPage<'a> {
    item: &'a RubricItem,
    items: Vec<&'a RubricItem>,
    blind: bool,
    handle: String,
    /// Everyone in order: their handle, what they are called, and whether they wait.
    all: Vec<(String, String, bool)>,
    at: usize,
    done: usize,
    /// The handle of the next one who waits.
    next: Option<String>,
    /// The score before the comments, if there is one, and what was said with it.
    given: Option<Points>,
    reason: Option<String>,
    changed: bool,
    bank: Vec<BankOption>,
    comments: Vec<DecisionView>,
    /// What the comments on this item add up to.
    commented: Points,
    /// The lines that saving replaces.
    seen: Vec<String>,
}

#[derive(Serialize)]
struct BankOption {
    #[serde(flatten)]
    said: DecisionView,
    uses: usize,
    /// The line by which this student has it, for the work as a whole.
    given: Option<String>,
    has: bool,
}

/// The page that `query` asks for: by default, the first student who waits. `None` if nothing is graded by hand.
pub(super) fn hand_page<'a>(view: &'a DeskState, query: &Query) -> Result<Option<(HandGradingPage<'a>, Detail)>> {
    let (results, blind) = (&view.scored.results, query.get("blind").is_some_and(|blind| blind == "1"));
    let items: Vec<&RubricItem> = items(results).collect();
    let named = items.iter().find(|item| Some(&item.id) == query.get("item"));
    let open = || items.iter().find(|item| results.submissions.iter().any(|result| waits(result, item)));
    let Some(&item) = named.or_else(open).or(items.first()) else { return Ok(None) };
    let mut order: Vec<(String, usize)> =
        results.submissions.iter().enumerate().map(|(at, result)| (handle(results, &result.id), at)).collect();
    if blind {
        order.sort();
    }
    let all = (1..).zip(&order).map(|(number, (handle, at))| {
        let result = &results.submissions[*at];
        let called = if blind {
            format!("Student {number}")
        } else {
            result.student.name.as_ref().unwrap_or(&result.id).clone()
        };
        (handle.clone(), called, waits(result, item))
    });
    let all: Vec<(String, String, bool)> = all.collect();
    let asked =
        query.get("at").and_then(|named| find(view, named)).and_then(|at| order.iter().position(|own| own.1 == at));
    let at = asked.or_else(|| all.iter().position(|(.., waits)| *waits)).unwrap_or(0);
    let Some(&(ref handle, index)) = order.get(at) else { return Ok(None) };

    let detail = view.folder.detail(&view.scored, index)?;
    let (result, mask) = (&results.submissions[index], NameMask::of(&results.submissions[index], blind));
    let own = || view.decisions.iter().filter(|decision| decision.text("student").as_ref() == Some(&result.id));
    let offered = view.decisions.iter().filter(|decision| decision.kind == "bank").zip(&view.scored.policy.bank);
    let offered = offered.filter(|(_, banked)| banked.item.as_ref().is_none_or(|own| *own == item.id)).map(
        |(decision, banked)| {
            let mut uses = own().filter(|decision| decision.text("bank").as_ref() == Some(&banked.id)).peekable();
            let (has, given) = (
                uses.peek().is_some(),
                uses.find(|decision| decision.value.get("line").is_none()).map(|decision| decision.id()),
            );
            BankOption { said: describe::decision(decision, &view.scored), uses: banked.uses, given, has }
        },
    );
    let comments =
        own().filter(|decision| decision.kind == "comment").map(|decision| describe::decision(decision, &view.scored));
    let sets =
        || own().filter(|decision| decision.kind == "override" && decision.text("item").as_ref() == Some(&item.id));
    let hand_page = HandGradingPage {
        handle: handle.clone(),
        done: all.iter().filter(|(.., waits)| !waits).count(),
        next: all.iter().cycle().skip(at + 1).take(all.len() - 1).find(|(.., waits)| *waits).map(|next| next.0.clone()),
        given: given(result, item),
        reason: sets().find_map(|decision| decision.value.get("score").and(decision.text("comment"))),
        changed: result.has_doubt(&DoubtKind::FilesChanged),
        bank: offered.collect(),
        comments: comments
            .map(|said| DecisionView { what: mask.over(&said.what), student: None, value: Value::Null, ..said })
            .collect(),
        commented: result.comments.iter().filter(|c| c.item.as_ref() == Some(&item.id)).map(|c| c.points).sum(),
        seen: own().map(|decision| decision.id()).collect(),
        item,
        items,
        blind,
        all,
        at,
    };
    let detail = if blind { mask.over_detail(&detail, hand_page.all[at].1.clone())? } else { detail };
    Ok(Some((hand_page, detail)))
}
