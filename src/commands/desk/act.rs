//! Previews a request, or carries it out.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::describe::{self, DecisionView};
use super::request::{ActionRequest, Operation};
use super::{Desk, journal};
use crate::course::class;
use crate::course::policy::edit::{Decision, Draft};
use crate::model::points::Points;
use crate::model::results::{Adjustment, Results, Status};
use crate::report::html;
use crate::support::error::{Error, Result};
use crate::support::escape::{self, count};
use crate::support::files::Key;

/// The most students that a preview lists.
const LISTED: usize = 300;

/// Where one student stands.
struct Row<'a> {
    id: &'a str,
    name: Option<&'a str>,
    score: Option<Points>,
    status: Status,
    adjustments: &'a [Adjustment],
}

/// How one student's standing changes.
#[derive(Serialize)]
struct ScoreChange<'a> {
    id: &'a str,
    name: Option<&'a str>,
    before: Option<Points>,
    after: Option<Points>,
    change: Option<String>,
    /// The new status, if it is another.
    status: Option<Status>,
    /// It ends above the maximum.
    over: bool,
}

#[derive(Serialize)]
struct Effect<'a> {
    moved: Vec<ScoreChange<'a>>,
    /// How many scores change, and how many more students than are listed.
    scores: usize,
    more: usize,
    /// How many it concerns whose score stays, as where that was set.
    held: usize,
    replaces: Vec<DecisionView>,
    warnings: Vec<String>,
    blind: bool,
}

fn rows(results: &Results) -> impl Iterator<Item = Row<'_>> {
    let missing = results.missing.iter().map(|student| Row {
        id: student.called(),
        name: student.name.as_deref(),
        score: student.score,
        status: Status::Missing,
        adjustments: &student.adjustments,
    });
    let present = results.submissions.iter().map(|result| Row {
        id: &result.id,
        name: result.student.name.as_deref(),
        score: result.score,
        status: result.status,
        adjustments: &result.adjustments,
    });
    present.chain(missing)
}

impl<'a> Effect<'a> {
    fn of(before: &Results, after: &'a Results) -> Self {
        let before: HashMap<&str, Row> = rows(before).map(|row| (row.id, row)).collect();
        let (mut moved, mut held) = (Vec::new(), 0);
        for new in rows(after) {
            let old = before.get(new.id);
            let (score, status) = old.map_or((None, None), |old| (old.score, Some(old.status)));
            if (score, status) == (new.score, Some(new.status)) {
                let points = |row: &Row| row.adjustments.iter().map(|made| made.change).collect::<Vec<_>>();
                held += usize::from(old.is_some_and(|old| points(old) != points(&new)));
                continue;
            }
            let change = new.score.unwrap_or_default() - score.unwrap_or_default();
            moved.push(ScoreChange {
                id: new.id,
                name: new.name.filter(|name| *name != new.id),
                before: score,
                after: new.score,
                change: (score != new.score).then(|| html::signed(change)),
                status: Some(new.status).filter(|new| Some(*new) != status),
                over: new.score > Some(after.max_score),
            });
        }
        let (scores, more) = (moved.iter().filter(|m| m.change.is_some()).count(), moved.len().saturating_sub(LISTED));
        moved.truncate(LISTED);
        Self { moved, scores, more, held, replaces: Vec::new(), warnings: Vec::new(), blind: false }
    }

    fn summary(&self) -> String {
        let figure = |score: Option<Points>| score.map_or("no score".into(), |score| score.to_string());
        match (&self.moved[..], self.scores) {
            (_, 0) => "No score changed.".into(),
            ([only], _) => format!("The score went from {} to {}.", figure(only.before), figure(only.after)),
            (_, scores) => format!("{} changed.", count(scores, "score")),
        }
    }
}

/// Who gives the request, and now.
fn signature(by: &str) -> (String, String) {
    let by = Some(by.trim().to_owned()).filter(|by| !by.is_empty()).unwrap_or_else(describe::user);
    (escape::line(&escape::shorten(&by, 60)), jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M UTC").to_string())
}

impl Desk {
    pub(super) fn act(&self, request: &ActionRequest) -> Result<Value> {
        let mut draft = Draft::open(&self.policy_path())?;
        let view = self.view();
        if view.policy_error.is_some() {
            return Err(
                Error::input("the policy file has a mistake").help("reload the page to see it, and mend it first")
            );
        }
        if request.files.as_ref().is_some_and(|files| *files != view.files_key()) {
            return Err(Error::input("work was handed in since this page was made").help("reload the page"));
        }
        let (decisions, (by, when)) = (draft.decisions(), signature(&request.by));
        let edits = request.operation.edits(&view, &decisions, &(by.clone(), when.clone()))?;
        draft.apply(&edits);
        let text = draft.text();
        let after = view.folder.with_policy(Some(&text))?;
        let needs_run = after.runs_key != view.scored.runs_key || after.is_incomplete;

        let is_put = matches!(request.operation, Operation::Put { .. });
        let replaced: Vec<&Decision> = edits.iter().flat_map(|edit| &edit.old).filter(|_| is_put).collect();
        let seen: Vec<String> = replaced.iter().map(|decision| decision.id()).collect();
        let before = &view.scored.results;
        if !request.save || seen.iter().any(|id| !request.seen.contains(id)) {
            drop(draft);
            let run = needs_run.then(|| self.regrade(Some(text))).transpose()?;
            let mut warnings = after.warnings.clone();
            warnings.retain(|warning| !view.scored.warnings.contains(warning));
            let effect = Effect {
                replaces: replaced.iter().take(10).map(|decision| describe::decision(decision, &view.scored)).collect(),
                warnings: warnings.iter().map(|warning| describe::unplaced(warning)).collect(),
                blind: request.blind,
                ..Effect::of(before, run.as_ref().map_or(&after.results, |run| &run.results))
            };
            return Ok(json!({"saved": false, "seen": seen, "preview": html::effect(&effect)?}));
        }
        if edits.is_empty() {
            return Ok(json!({"saved": true, "said": "The policy says so already."}));
        }
        if needs_run {
            // What the run would refuse must not reach the file. The run after it then finds all in the cache.
            self.regrade(Some(text.clone()))?;
        }

        let (what, undoes) = match &request.operation {
            Operation::Undo { action } => {
                (format!("Undone: {}", describe::undone(&edits, &view.scored)), Some(action.clone()))
            }
            _ => (describe::done(&edits, &after, &view.scored), None),
        };
        let id = Key::default().part(&text).value(&jiff::Timestamp::now()).finish();
        let action = journal::Action { format: journal::FORMAT, id, by, when, what, edits, undoes };
        // Noted first: after a kill between the two, the desk offers to put the line back.
        journal::append(&self.dir, &action)?;
        draft.save()?;
        let run = needs_run.then(|| self.regrade(None)).transpose()?;
        self.wake.notify_all();
        let summary = Effect::of(before, run.as_ref().map_or(&after.results, |run| &run.results)).summary();
        let said = format!("{} {summary}", if request.blind { "Saved." } else { &action.what });
        Ok(json!({"saved": true, "said": said, "action": action.id}))
    }

    pub(super) fn keep_answers(&self) -> Result<Value> {
        Ok(json!({"saved": true, "said": class::keep_answers(&self.dir)?}))
    }

    pub(super) fn grade_again(&self) -> Result<Value> {
        let before = self.view();
        let summary = Effect::of(&before.scored.results, &self.regrade(None)?.results).summary();
        Ok(json!({"saved": true, "said": format!("Graded again. {summary}")}))
    }
}
