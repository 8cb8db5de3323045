//! Previews a request, or carries it out.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::conflict::ChangedField;
use super::describe::{self, DecisionView};
use super::mask::NameMask;
use super::request::{ActionRequest, Operation, Plan};
use super::{Desk, DeskState, assignment, hand, journal, words};
use crate::course::class::{Origin, ScoredClass};
use crate::course::policy::edit::{Decision, Draft};
use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, Results, Status};
use crate::report::html;
use crate::support::error::{Error, Result};
use crate::support::escape::{self, count};
use crate::support::files::Key;

/// The most students that a preview lists.
const LISTED: usize = 300;

/// One student's score and status.
struct Row<'a> {
    id: &'a str,
    name: Option<&'a str>,
    score: Option<Points>,
    automatic_score: Option<Points>,
    status: Status,
    adjustments: &'a [Adjustment],
    excused: bool,
    is_above_maximum: bool,
}

/// How one student's score or status changes.
#[derive(Serialize)]
struct ScoreChange<'a> {
    id: &'a str,
    name: Option<&'a str>,
    before: Option<Points>,
    after: Option<Points>,
    change: Option<String>,
    /// The new status, if it has changed.
    status: Option<Status>,
    /// The new score has points above a maximum.
    over: bool,
    /// Whether the student is excused, before and after.
    excused: (bool, bool),
    /// The student gets points back, and also has points that were added by hand. The same mistake may then be refunded
    /// twice.
    has_added_points: bool,
}

#[derive(Default, Serialize)]
struct Effect<'a> {
    moved: Vec<ScoreChange<'a>>,
    /// How many scores change. `more` is the number of changed students that `moved` does not list.
    scores: usize,
    more: usize,
    /// How many students get different adjustments but keep their score, for example because an override has set it.
    held: usize,
    replaces: Vec<DecisionView>,
    /// Earlier decisions that added points for the same students. The new points come on top of those.
    adds_to: Vec<DecisionView>,
    /// The fields that have changed since the form was opened.
    changed: &'a [ChangedField],
    /// The request would replace or add to a decision that its author has not seen.
    is_conflict: bool,
    warnings: Vec<String>,
    blind: bool,
}

impl Row<'_> {
    fn sum_of(&self, kind: AdjustmentKind) -> Points {
        self.adjustments.iter().filter(|made| made.kind == kind).map(|made| made.change).sum()
    }

    /// The automatic score, plus what rulings and a repair give back.
    fn earned(&self) -> Points {
        let paid_back = self.sum_of(AdjustmentKind::Ruling) + self.sum_of(AdjustmentKind::Repair);
        self.automatic_score.unwrap_or_default() + paid_back
    }
}

fn rows(results: &Results) -> impl Iterator<Item = Row<'_>> {
    let missing = results.missing.iter().map(|student| Row {
        id: student.called(),
        name: student.name.as_deref(),
        score: student.score,
        automatic_score: None,
        status: Status::Missing,
        adjustments: &student.adjustments,
        excused: student.excused,
        is_above_maximum: !student.above_maximum.is_empty(),
    });
    let present = results.submissions.iter().map(|result| Row {
        id: &result.id,
        name: result.student.name.as_deref(),
        score: result.score,
        automatic_score: result.automatic_score,
        status: result.status,
        adjustments: &result.adjustments,
        excused: result.excused,
        is_above_maximum: !result.above_maximum.is_empty(),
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
            let excused = (old.is_some_and(|old| old.excused), new.excused);
            if (score, status, excused.0) == (new.score, Some(new.status), excused.1) {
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
                over: new.is_above_maximum,
                excused,
                has_added_points: new.sum_of(AdjustmentKind::Override) > Points::ZERO
                    && old.is_some_and(|old| new.earned() > old.earned()),
            });
        }
        let (scores, more) = (moved.iter().filter(|m| m.change.is_some()).count(), moved.len().saturating_sub(LISTED));
        moved.truncate(LISTED);
        Self { moved, scores, more, held, ..Self::default() }
    }

    fn summary(&self) -> String {
        let figure = |score: Option<Points>| score.map_or("no score".into(), |score| score.to_string());
        match (&self.moved[..], self.scores) {
            ([ScoreChange { excused: (false, true), .. }], 0) => "The score no longer counts.".into(),
            ([ScoreChange { excused: (true, false), .. }], 0) => "The score counts again.".into(),
            (_, 0) => "No score changed.".into(),
            ([only], _) => format!("The score went from {} to {}.", figure(only.before), figure(only.after)),
            (_, scores) => format!("{} changed.", count(scores, "score")),
        }
    }
}

/// The author of the request and the current time, with which its decisions are signed.
fn signature(by: &str) -> (String, String) {
    let by = Some(by.trim().to_owned()).filter(|by| !by.is_empty()).unwrap_or_else(describe::user);
    (escape::line(&escape::shorten(&by, 60)), jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M UTC").to_string())
}

/// A warning if `plan` adds points to a hand-graded item that has no grade yet. Those points would become the item's
/// whole grade.
fn graded_in_passing(plan: &Plan, view: &DeskState) -> Option<String> {
    let results = &view.scored.results;
    let gives_points = |new: &&Decision| new.value["add"].as_f64().is_some_and(|points| points >= 0.0);
    plan.edits.iter().flat_map(|edit| &edit.new).filter(gives_points).find_map(|new| {
        let result = &results.submissions[view.find(&new.text("student")?)?];
        let item = hand::items(results).find(|item| new.value["item"] == item.id)?;
        let warning = format!(
            "“{}” has no grade yet, so these points become its whole grade. For a bonus, add them to the total.",
            item.title
        );
        (!view.scored.policy.hand_grade(result, item).is_given).then_some(warning)
    })
}

/// The answer to a request that is not saved: what it would change, and what it would replace.
fn preview(
    request: &ActionRequest,
    plan: &Plan,
    view: &DeskState,
    after: &ScoredClass,
    results: &Results,
) -> Result<Value> {
    let is_conflict = plan.to_be_seen.iter().any(|id| !request.seen.contains(id));
    let described = |decision: &Decision| {
        let (said, class) = (describe::decision(decision, &view.scored), &view.scored.results);
        let student = said.student.as_ref().and_then(|id| view.find(id)).filter(|_| request.blind);
        let mask = student.map(|at| NameMask::in_class(&class.submissions[at], class)).unwrap_or_default();
        DecisionView { what: mask.over(&said.what), ..said }
    };
    let new_warnings = after.warnings.iter().filter(|warning| !view.scored.warnings.contains(warning));
    let effect = Effect {
        replaces: plan.replaced.iter().take(10).map(described).collect(),
        adds_to: plan.added_before.iter().take(10).map(described).collect(),
        changed: &plan.changed,
        is_conflict,
        warnings: new_warnings.map(|warning| words::remark(warning)).chain(graded_in_passing(plan, view)).collect(),
        blind: request.blind,
        ..Effect::of(&view.scored.results, results)
    };
    Ok(json!({"saved": false, "conflict": is_conflict, "seen": plan.to_be_seen, "preview": html::effect(&effect)?}))
}

impl Desk {
    pub(super) fn act(&self, request: &ActionRequest) -> Result<Value> {
        let form = if let Operation::Put(form) = &request.operation { Some(form) } else { None };
        form.filter(|_| request.save).map(|form| form.require_words()).transpose()?;
        let upload = form.and_then(|form| form.added_path()).map(|path| self.put_beside_policy(path)).transpose()?;
        let mut draft = Draft::open(&self.policy_path())?;
        let view = self.view();
        if view.policy_error.is_some() {
            return Err(
                Error::input("the policy file has a mistake").help("reload the page to see it, and fix it first")
            );
        }
        if request.files.as_ref().is_some_and(|files| *files != view.files_key()) {
            return Err(Error::input("work was handed in since this page was made").help("reload the page"));
        }
        let (by, when) = signature(&request.by);
        let plan = request.operation.plan(&view, &draft.decisions(), &(by.clone(), when.clone()))?;
        draft.apply(&plan.edits);
        let text = draft.text();
        let after = view.folder.with_policy(Some(&text))?;
        let needs_run = after.runs_key != view.scored.runs_key || after.is_incomplete || !plan.files.is_empty();

        if !request.save || plan.to_be_seen.iter().any(|id| !request.seen.contains(id)) {
            drop(draft);
            let run = needs_run.then(|| self.preview_run(text, &plan.files)).transpose()?;
            return preview(request, &plan, &view, &after, run.as_ref().unwrap_or(&after.results));
        }
        if plan.edits.is_empty() && plan.files.is_empty() {
            return Ok(json!({"saved": true, "said": "That was saved already, so nothing has changed."}));
        }
        if needs_run {
            // Try the run first, so that a policy which it would refuse is never saved. The real run then finds its
            // results in the cache.
            self.preview_run(text.clone(), &plan.files)?;
        }

        let undoes = if let Operation::Undo { action } = &request.operation { Some(action.clone()) } else { None };
        let what = describe::action(&plan, undoes.as_deref(), &after, &view);
        let id = Key::default().part(&text).value(&jiff::Timestamp::now()).finish();
        let Plan { edits, files, .. } = plan;
        let action = journal::Action { format: journal::FORMAT, id, by, when, what, edits, files, undoes };
        if !action.files.is_empty() {
            assignment::apply(&Origin::require(&self.dir)?.assignment, &action.files)?;
        }
        // Write the journal before the policy. If the desk is killed between the two, it later offers to restore the
        // decision.
        journal::append(&self.dir, &action)?;
        if action.edits.is_empty() {
            drop(draft)
        } else {
            draft.save()?
        }
        upload.into_iter().for_each(|upload| upload.keep());
        let run = needs_run.then(|| self.regrade()).transpose()?;
        self.wake.notify_all();
        let summary = Effect::of(&view.scored.results, run.as_ref().unwrap_or(&after.results)).summary();
        let unnamed = if action.undoes.is_some() { "Done." } else { "Saved." };
        let said = format!("{} {summary}", if request.blind { unnamed } else { &action.what });
        Ok(json!({"saved": true, "said": said, "action": action.id}))
    }

    pub(super) fn grade_again(&self) -> Result<Value> {
        let before = self.view();
        let summary = Effect::of(&before.scored.results, &self.regrade()?).summary();
        Ok(json!({"saved": true, "said": format!("Graded again. {summary}")}))
    }
}
