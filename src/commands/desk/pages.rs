//! The desk's pages. Those that also exist in the output folder use the same templates, with actions added.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value, json};

use super::describe::{self, DecisionView};
use super::http::Query;
use super::{Desk, DeskState, hand, journal, queue, words};
use crate::course::class;
use crate::course::export::settled;
use crate::course::intake::identity::{IdKind, Identity};
use crate::model::results::{Submission, file_name};
use crate::report::{html, overview};
use crate::support::error::{Error, Result};
use crate::support::sync::lock;

/// The most cards, decisions and actions on a page.
const CARDS: usize = 60;
const DECISIONS: usize = 200;
const ACTIONS: usize = 30;

impl Desk {
    /// The page at `path`. If `blind`, every page except "By hand" is replaced by a notice that names are hidden.
    pub(super) fn page(&self, path: &str, query: &Query, blind: bool) -> Result<Option<String>> {
        let view = self.view();
        let (results, cards) = (&view.scored.results, queue::cards(&view, self.is_being_diagnosed()));
        let frame = |name: &str, own: Value| self.frame(&view, name, cards.len(), blind, own);
        if path == "hand" {
            let Some(sitting) = hand::Sitting::open(&view, query, blind)? else { return Ok(None) };
            let Some(at) = sitting.at() else {
                return html::desk("By hand", &frame("graded", json!(sitting))).map(Some);
            };
            let (turn, detail) = sitting.turn(&view, at, blind)?;
            return html::by_hand(results, &detail, &frame("hand", json!(turn))).map(Some);
        } else if blind {
            return html::desk("Names are hidden", &frame("hidden", json!({}))).map(Some);
        }
        let student = |folder: &str| {
            let name = path.strip_prefix(folder)?.strip_suffix(".html")?;
            results.submissions.iter().position(|result| file_name(&result.id) == name)
        };
        let page = if let Some(at) = student("feedback/") {
            html::feedback(results, &view.folder.detail(&view.scored, at)?)
        } else if let Some(at) = student("staff/") {
            let (id, detail) = (&results.submissions[at].id, view.folder.detail(&view.scored, at)?);
            let described = view.decisions_on(id).map(|decision| DecisionView {
                id: decision.id(),
                ..describe::decision(&view.with_current_place(decision, &detail), &view.scored)
            });
            let own = json!({"student": id, "decisions": Vec::from_iter(described), "handle": hand::handle(results, id), "findings": view.findings(id)});
            html::staff_at_desk(results, &detail, &frame("student", own))
        } else {
            match path {
                "" => {
                    let shown: Vec<_> = cards.iter().take(CARDS).map(|card| card.shown(&cards, &view)).collect();
                    let suspects = overview::suspect_cases(&results.submissions);
                    let scores_only = view.folder.origin.as_ref().is_some_and(|origin| origin.scores_only);
                    let own = json!({"cards": shown, "suspects": suspects, "scores_only": scores_only});
                    html::desk("Queue", &frame("queue", own))
                }
                "index.html" => {
                    html::index(results, &|id| class::read_detail(&self.dir, id).ok(), Some(&frame("class", json!({}))))
                }
                "decisions" => html::desk("Decisions", &frame("decisions", decisions_page(&view, query))),
                "finish" => html::desk("Finish", &frame("finish", finish(&view, &cards))),
                _ => return Ok(None),
            }
        };
        page.map(Some)
    }

    /// The template data that all pages share, with the data of the page `name` under the key `page`. `open` is the
    /// number of cards in the queue.
    fn frame(&self, view: &DeskState, name: &str, open: usize, blind: bool, own: Value) -> Value {
        let results = &view.scored.results;
        let graded = |item| results.submissions.iter().filter(move |result| hand::waits(view, result, item));
        let cases = results
            .rubric
            .iter()
            .flat_map(|item| &item.criteria)
            .flat_map(|it| it.cases.iter().chain(&it.hidden_cases));
        let mut once = HashSet::new();
        let settings = view.decisions.iter().filter(|decision| !decision.is_entry());
        // An error may quote a line of the policy, or name a student's file.
        let shown = |error: &Error| if blind { "Show names to read why.".into() } else { error.to_string() };
        let mut frame = json!({
            "blind": blind,
            "is_being_diagnosed": self.is_being_diagnosed(),
            "root": format!("/{}/", self.token),
            "view": name,
            "course": results.title(),
            "user": describe::user(),
            "files": view.files_key(),
            "open": open,
            "by_hand": hand::items(results).next().is_some(),
            "waiting": hand::items(results).flat_map(graded).count(),
            "policy": view.folder.policy_path.display().to_string(),
            "policy_error": view.policy_error.as_ref().map(shown),
            "store_error": lock(&self.store_error).as_ref().map(shown),
            "needs_run": view.needs_run(),
            "rubric": results.rubric,
            "max_score": results.max_score,
            "cases": cases.filter(|case| once.insert(*case)).collect::<Vec<_>>(),
            "bank": view.scored.policy.bank,
            "settings": settings.map(|decision| (decision.kind.clone(), json!(describe::decision(decision, &view.scored)))).collect::<Map<_, _>>(),
        });
        frame["page"] = own;
        frame
    }
}

fn decisions_page(view: &DeskState, query: &Query) -> Value {
    let wanted = query.get("find").map_or(String::new(), |words| words.trim().to_lowercase());
    let fits = |said: &DecisionView| {
        let texts =
            [Some(&said.what), said.student.as_ref(), said.why.as_ref(), said.signed.as_ref().map(|(by, _)| by)];
        texts.into_iter().flatten().any(|text| text.to_lowercase().contains(&wanted))
    };
    let entries = view
        .decisions
        .iter()
        .filter(|decision| decision.is_entry())
        .map(|decision| describe::decision(decision, &view.scored));
    let mut entries: Vec<DecisionView> = entries.filter(fits).collect();
    // The page shows this list reversed: decisions for the whole class come first, and within each part the newest.
    entries.sort_by_key(|said| (said.student.is_none(), said.signed.as_ref().map(|(_, when)| when.clone())));
    let actions = journal::read(&view.folder.dir);
    let undone: BTreeSet<&String> = actions.iter().flat_map(|action| &action.undoes).collect();
    let recent = actions.iter().rev().take(ACTIONS).map(|action| {
        json!({"id": action.id, "what": action.what, "signed": [action.by, action.when], "undone": undone.contains(&action.id)})
    });
    json!({
        "find": query.get("find"),
        "more": entries.len().saturating_sub(DECISIONS),
        "entries": entries.iter().rev().take(DECISIONS).collect::<Vec<_>>(),
        "actions": recent.collect::<Vec<_>>(),
        "absent": view.scored.results.missing.iter().map(|student| student.called()).collect::<Vec<_>>(),
        "warnings": Vec::from_iter(view.scored.warnings.iter().map(|warning| words::remark(warning))),
    })
}

/// The LMS whose download `result` came in, if its id tells. Finish then offers that one's gradebook.
fn lms_of(result: &Submission) -> Option<&'static str> {
    match Identity::of(&result.id, &result.student) {
        Identity::Lms(IdKind::Canvas, _) => Some("Canvas"),
        Identity::Lms(IdKind::Moodle, _) => Some("Moodle"),
        Identity::Lms(IdKind::Brightspace, _) => Some("Brightspace"),
        Identity::User => Some("Blackboard"),
        _ => None,
    }
}

fn finish(view: &DeskState, cards: &[queue::Card]) -> Value {
    let results = &view.scored.results;
    let held = results.submissions.iter().filter(|result| settled(result, false).is_none() && !result.excused);
    let is_listed = |result: &Submission| result.student.id.is_some() || !result.student.members.is_empty();
    let has_roster = !results.missing.is_empty() || results.submissions.iter().any(|it| it.student.id.is_some());
    let open = cards.chunk_by(|a, b| a.kind == b.kind);
    let open = open.map(|cards| (cards[0].kind, queue::Card::students(cards)));
    json!({
        "lms": results.submissions.iter().find_map(lms_of),
        "total": results.submissions.len(),
        "held": html::who(held),
        "missing": results.missing.iter().filter(|student| !student.excused).count(),
        "unlisted": html::who(results.submissions.iter().filter(|result| has_roster && !is_listed(result))),
        "excused": results.submissions.iter().filter(|result| result.excused).count()
            + results.missing.iter().filter(|student| student.excused).count(),
        "has_answers": view.decisions.iter().any(|decision| decision.kind == "answer"),
        "cards": open.collect::<Vec<_>>(),
    })
}
