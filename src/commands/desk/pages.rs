//! The desk's pages. Those that the folder has too are made from the same templates, with actions added.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value, json};

use super::describe::{self, DecisionView};
use super::http::Query;
use super::{Desk, DeskState, hand, journal, queue};
use crate::course::class;
use crate::course::export::settled;
use crate::model::results::file_name;
use crate::report::{html, overview};
use crate::support::error::Result;
use crate::support::sync::lock;

/// The most cards, decisions and actions on a page.
const CARDS: usize = 60;
const DECISIONS: usize = 200;
const ACTIONS: usize = 30;

impl Desk {
    pub(super) fn page(&self, path: &str, query: &Query) -> Result<Option<String>> {
        let view = self.view();
        let (results, cards) = (&view.scored.results, queue::cards(&view));
        let frame = |name: &str, own: Value| self.frame(&view, name, cards.len(), own);
        let student = |folder: &str| {
            let name = path.strip_prefix(folder)?.strip_suffix(".html")?;
            results.submissions.iter().position(|result| file_name(&result.id) == name)
        };
        let page = if let Some(at) = student("feedback/") {
            html::feedback(results, &view.folder.detail(&view.scored, at)?)
        } else if let Some(at) = student("staff/") {
            let id = &results.submissions[at].id;
            let own = view.decisions.iter().filter(|decision| decision.text("student").as_ref() == Some(id));
            let own: Vec<DecisionView> = own.map(|decision| describe::decision(decision, &view.scored)).collect();
            let own = json!({"student": id, "decisions": own, "handle": hand::handle(results, id)});
            html::staff_at_desk(results, &view.folder.detail(&view.scored, at)?, &frame("student", own))
        } else {
            match path {
                "" => {
                    let shown: Vec<_> = cards.iter().take(CARDS).map(queue::Card::shown).collect();
                    let own = json!({"cards": shown, "suspects": overview::suspect_cases(&results.submissions)});
                    html::desk("Queue", &frame("queue", own))
                }
                "index.html" => {
                    html::index(results, &|id| class::read_detail(&self.dir, id).ok(), Some(&frame("class", json!({}))))
                }
                "hand" => match hand::hand_page(&view, query)? {
                    Some((hand_page, detail)) => html::by_hand(results, &detail, &frame("hand", json!(hand_page))),
                    None => return Ok(None),
                },
                "decisions" => html::desk("Decisions", &frame("decisions", decisions_page(&view, query))),
                "finish" => html::desk("Finish", &frame("finish", finish(&view, &cards))),
                _ => return Ok(None),
            }
        };
        page.map(Some)
    }

    /// What every page knows, and what the page `name` adds.
    fn frame(&self, view: &DeskState, name: &str, open: usize, own: Value) -> Value {
        let results = &view.scored.results;
        let graded = |item| results.submissions.iter().filter(move |result| hand::waits(result, item));
        let cases = results
            .rubric
            .iter()
            .flat_map(|item| &item.criteria)
            .flat_map(|it| it.cases.iter().chain(&it.hidden_cases));
        let mut once = HashSet::new();
        let settings = view.decisions.iter().filter(|decision| !decision.is_entry());
        let mut frame = json!({
            "root": format!("/{}/", self.token),
            "view": name,
            "course": results.title(),
            "user": describe::user(),
            "files": view.files_key(),
            "open": open,
            "by_hand": hand::items(results).next().is_some(),
            "waiting": hand::items(results).flat_map(graded).count(),
            "policy": view.folder.policy_path.display().to_string(),
            "policy_error": view.policy_error.as_ref().map(ToString::to_string),
            "store_error": lock(&self.store_error).as_ref().map(ToString::to_string),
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
    // Those for the whole class first, and the newest first.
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
        "warnings": view.scored.warnings,
    })
}

fn finish(view: &DeskState, cards: &[queue::Card]) -> Value {
    let results = &view.scored.results;
    let held = results.submissions.iter().filter(|result| settled(result, false).is_none());
    let open = cards.chunk_by(|a, b| a.kind == b.kind);
    let open = open.map(|cards| (cards[0].kind, queue::Card::students(cards)));
    json!({
        "total": results.submissions.len(),
        "held": html::who(held),
        "missing": results.missing.len(),
        "has_answers": view.decisions.iter().any(|decision| decision.kind == "answer"),
        "cards": open.collect::<Vec<_>>(),
    })
}
