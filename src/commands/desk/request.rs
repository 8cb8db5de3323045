//! Turns a page's request into edits of the policy.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::assignment::FileEdit;
use super::conflict::{self, ChangedField};
use super::mask::NameMask;
use super::{DeskState, describe, hand, journal};
use crate::course::class::{self, comments};
use crate::course::policy::edit::{Decision, Edit};
use crate::model::points::Points;
use crate::model::results::{Detail, GeneratedInput, Results, Submission};
use crate::support::error::{Error, Result};
use crate::support::files::Key;

/// The kinds of entry that the desk writes. Each has its name, the keys that identify an entry (see [`slot`]), and
/// whether it is tied to a version of the student's files.
const ENTRIES: [(&str, &[&str], bool); 13] = [
    ("override", &["student", "item"], true),
    ("above_maximum", &["student", "item"], false),
    ("reviewed", &["student"], true),
    ("repair", &["student"], true),
    ("comment", &["student", "bank", "file", "line", "files"], true),
    ("bank", &["id"], false),
    ("ruling", &["student", "criterion", "mistake"], false),
    ("answer", &["question"], false),
    ("dialect", &["student"], false),
    ("extension", &["student"], false),
    ("handed_in", &["student"], false),
    ("counts", &["student"], false),
    ("added", &["student"], false),
];
/// In [`ActionRequest::seen`]: the person knows that the decision which their form showed has been removed.
const REMOVED: &str = "removed";
/// The settings of which a policy has only one.
const SETTINGS: [&str; 7] = ["late", "time_zone", "release", "sheets", "attempt", "missing", "course"];

#[derive(Deserialize)]
pub(super) struct ActionRequest {
    #[serde(flatten)]
    pub operation: Operation,
    #[serde(default)]
    pub by: String,
    /// If this is false, the request is only previewed.
    #[serde(default)]
    pub save: bool,
    /// The ids of the existing decisions that the person has been shown. Saving may replace only these, and the one
    /// that the form was opened on.
    #[serde(default)]
    pub seen: Vec<String>,
    /// The key of everyone's files when the page was made.
    pub files: Option<String>,
    /// The response must not name any student.
    #[serde(default)]
    pub blind: bool,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub(super) enum Operation {
    Put(Form),
    Remove {
        #[serde(rename = "line")]
        decision: String,
        /// Others to remove with it.
        #[serde(default)]
        also: Vec<String>,
    },
    Undo {
        action: String,
    },
    /// Restores the decisions that have vanished from the policy. `LeaveOut` accepts their loss instead.
    PutBack,
    LeaveOut,
    /// Copies the policy's answers into the assignment.
    KeepAnswers,
    /// Makes a counterexample's input a case of the assignment.
    AddCase {
        input: GeneratedInput,
    },
}

/// A decision, or one for each of `students`.
#[derive(Deserialize)]
pub(super) struct Form {
    kind: String,
    #[serde(default)]
    students: Vec<String>,
    /// A setting's only key is `value`.
    #[serde(default)]
    values: Map<String, Value>,
    /// Values that differ between students, by student.
    #[serde(default)]
    each: HashMap<String, Map<String, Value>>,
    /// For a form that edits one decision: each of its fields, as it was when the form was opened.
    saw: Option<Map<String, Value>>,
    /// For a grade by hand: what the page showed as the sum of that item's comments and added points.
    on_top: Option<Points>,
    /// Give this bank comment again, even if the student already has it on another line.
    #[serde(default)]
    again: bool,
}

/// The changes that a request would make.
#[derive(Default)]
pub(super) struct Plan {
    pub edits: Vec<Edit>,
    /// The edits to the assignment's files.
    pub files: Vec<FileEdit>,
    /// The name of the case that those add, if they add one.
    pub new_case: Option<String>,
    /// The decisions that a form replaces.
    pub replaced: Vec<Decision>,
    /// The points that were given to the same students before, where a form adds more.
    pub added_before: Vec<Decision>,
    /// The fields that have changed since the form was opened.
    pub changed: Vec<ChangedField>,
    /// What the request's `seen` must hold before it is saved.
    pub to_be_seen: Vec<String>,
}

/// A key of what `decision` decides, such as "the extension of this student". A new decision replaces an old one in the
/// same slot. Added points and free-text comments accumulate instead, so they have no slot.
pub(super) fn slot(decision: &Decision) -> Option<String> {
    let piles_up =
        decision.value.get("add").is_some() || (decision.kind == "comment" && decision.value.get("bank").is_none());
    let keys = ENTRIES.iter().find(|(kind, ..)| *kind == decision.kind).map(|(_, keys, _)| *keys);
    let keys = keys.or(SETTINGS.contains(&decision.kind.as_str()).then_some(&[])).filter(|_| !piles_up)?;
    Some(json!([decision.kind, keys.iter().map(|key| decision.text(key)).collect::<Vec<_>>()]).to_string())
}

fn changed_meanwhile() -> Error {
    Error::input("that decision has been changed or removed since").help("reload the page to see what stands")
}

fn removal(old: &Decision) -> Edit {
    Edit { old: Some(old.clone()), new: None }
}

impl Operation {
    /// What to change, given the `decisions` that the policy has. New decisions are `signed`.
    pub fn plan(&self, view: &DeskState, decisions: &[Decision], signed: &(String, String)) -> Result<Plan> {
        let lost = || journal::lost(&journal::read(&view.folder.dir), decisions);
        let edits = match self {
            Self::Put(form) => return form.plan(view, decisions, signed),
            Self::Undo { action } => return undo(journal::read(&view.folder.dir), action, decisions),
            Self::KeepAnswers => return Ok(Plan { files: FileEdit::keeping_answers(view)?, ..Plan::default() }),
            Self::AddCase { input } => {
                let (name, files) = FileEdit::adding_case(view, input)?;
                return Ok(Plan { files, new_case: Some(name), ..Plan::default() });
            }
            Self::Remove { decision, also } => {
                let find = |id: &String| decisions.iter().find(|known| known.id() == *id).ok_or_else(changed_meanwhile);
                let named: Vec<&Decision> = [decision].into_iter().chain(also).map(find).collect::<Result<_>>()?;
                let is_use = |other: &&Decision| named[0].kind == "bank" && other.text("bank") == named[0].text("id");
                named.iter().copied().chain(decisions.iter().filter(is_use)).map(removal).collect()
            }
            Self::PutBack => place(lost(), decisions),
            Self::LeaveOut => lost().iter().map(removal).collect(),
        };
        Ok(Plan { edits, ..Plan::default() })
    }
}

impl Form {
    /// The path of the work that it adds, if it adds any.
    pub fn added_path(&self) -> Option<&str> {
        self.values.get("path")?.as_str().filter(|_| self.kind == "added")
    }

    /// Fails if it is a comment without words. It can be previewed before they are typed.
    pub fn require_words(&self) -> Result<()> {
        let is_blank = self.values.get("text").and_then(Value::as_str).is_some_and(|text| text.trim().is_empty());
        if is_blank {
            Err(Error::input("the comment is empty").help("write what the student should read"))
        } else {
            Ok(())
        }
    }

    fn plan(&self, view: &DeskState, decisions: &[Decision], signed: &(String, String)) -> Result<Plan> {
        let decision = |(kind, value)| Decision { kind, value, signed: Some(signed.clone()) };
        let mut new: Vec<Decision> = written(view, decisions, self)?.into_iter().map(decision).collect();
        let mut plan = Plan::default();
        // The slot of the decision that the form showed. Its fields are compared, and not the decision as a whole.
        let mut shown = None;
        if let Some((saw, edited)) = self.saw.as_ref().zip(new.last_mut()).filter(|_| self.students.len() < 2) {
            shown = slot(edited);
            let rivals = decisions.iter().filter(|decision| shown.is_some() && slot(decision) == shown);
            let current = rivals.max_by_key(|rival| conflict::is_as_seen(rival, saw));
            plan.changed = conflict::merge(edited, current, saw);
            plan.to_be_seen.extend((!plan.changed.is_empty()).then(|| current.map_or(REMOVED.into(), Decision::id)));
        }
        if let Some((saw, now)) = self.on_top.zip(self.on_top_now(view)).filter(|(saw, now)| saw != now) {
            plan.changed.push(ChangedField::shown("comments and added points", json!(saw), json!(now)));
            plan.to_be_seen.push(format!("on top {now}"));
        }
        for new in &new {
            plan.edits.extend(self.superseded(new, view, decisions)?.into_iter().map(removal));
        }
        // Show earlier additions for the same student before saving. Otherwise two graders who answer the same
        // complaint would both add the points.
        let adds_for = |it: &Decision| it.text("student").filter(|_| it.value.get("add").is_some());
        let paid: HashSet<String> = new.iter().filter_map(adds_for).collect();
        let is_rival = |old: &&Decision| adds_for(old).is_some_and(|student| paid.contains(&student));
        plan.added_before = decisions.iter().filter(is_rival).cloned().collect();
        plan.to_be_seen.extend(plan.added_before.iter().map(Decision::id));
        plan.edits.extend(place(new, decisions));
        // A lapsed review has no effect, so it can be replaced without asking.
        let is_void = |old: &Decision| describe::is_lapsed_review(old, &view.scored);
        plan.replaced = plan.edits.iter().filter_map(|edit| edit.old.clone()).filter(|old| !is_void(old)).collect();
        plan.to_be_seen
            .extend(plan.replaced.iter().filter(|old| shown.is_none() || slot(old) != shown).map(Decision::id));
        Ok(plan)
    }

    /// What comments and added points come to now, in the item that this form grades by hand.
    fn on_top_now(&self, view: &DeskState) -> Option<Points> {
        let results = &view.scored.results;
        let result = &results.submissions[hand::find(view, self.students.first()?)?];
        let item = hand::items(results).find(|item| self.values.get("item").is_some_and(|id| *id == item.id))?;
        Some(hand::commented(result, item) + view.scored.policy.hand_grade(result, item).added.unwrap_or_default())
    }

    /// The decisions outside its own slot that `new` takes the place of.
    fn superseded<'a>(&self, new: &Decision, view: &DeskState, decisions: &'a [Decision]) -> Result<Vec<&'a Decision>> {
        let Some(student) = new.text("student") else { return Ok(Vec::new()) };
        let own =
            decisions.iter().filter(|old| old.text("student").as_ref() == Some(&student) && slot(old) != slot(new));
        Ok(match (new.kind.as_str(), new.text("bank")) {
            // `counts` and `handed_in` refer to the earlier attempts. If they stayed, the added work would not be
            // graded, or would get the wrong time.
            ("added", _) => own.filter(|old| ["counts", "handed_in"].contains(&old.kind.as_str())).collect(),
            // A comment of the bank is charged once, unless it is given again and on another line.
            ("comment", Some(bank)) => {
                let detail = class::read_detail(&view.folder.dir, &student)?;
                let place = |comment: &Decision| [comment.text("file"), comment.text("line")];
                let is_twin =
                    |old: &&Decision| !self.again || place(&view.with_current_place(old, &detail)) == place(new);
                own.filter(|old| old.text("bank").as_ref() == Some(&bank)).filter(is_twin).collect()
            }
            _ => Vec::new(),
        })
    }
}

fn undo(actions: Vec<journal::Action>, id: &str, decisions: &[Decision]) -> Result<Plan> {
    if actions.iter().any(|action| action.undoes.as_deref() == Some(id)) {
        return Err(Error::input("that has been undone already").help("reload the page to see what stands"));
    }
    let action = actions.into_iter().find(|action| action.id == id).ok_or_else(changed_meanwhile)?;
    let known: HashSet<String> = decisions.iter().map(Decision::id).collect();
    let ours: HashSet<String> = action.edits.iter().flat_map(|edit| &edit.new).filter_map(slot).collect();
    let slots: HashSet<String> = decisions.iter().filter_map(slot).filter(|slot| !ours.contains(slot)).collect();
    let back = |Edit { old, new }| match (new, old) {
        (Some(new), _) if !known.contains(&Decision::id(&new)) => Err(changed_meanwhile()),
        (None, Some(old)) if slot(&old).is_some_and(|own| slots.contains(&own)) => Err(changed_meanwhile()),
        (old, new) => Ok(Edit { old, new }),
    };
    let edits = action.edits.into_iter().rev().map(back).collect::<Result<_>>()?;
    Ok(Plan { edits, files: action.files.into_iter().map(FileEdit::reversed).collect(), ..Plan::default() })
}

/// The edits that add the `new` decisions. Each one replaces any existing decisions in its slot.
fn place(new: impl IntoIterator<Item = Decision>, decisions: &[Decision]) -> Vec<Edit> {
    let mut taken: HashMap<String, Vec<&Decision>> = HashMap::new();
    decisions
        .iter()
        .filter_map(|decision| Some((slot(decision)?, decision)))
        .for_each(|(slot, decision)| taken.entry(slot).or_default().push(decision));
    let mut edits = Vec::new();
    for new in new {
        let mut old = slot(&new).and_then(|slot| taken.remove(&slot)).unwrap_or_default();
        if !matches!(old[..], [only] if only.value == new.value) {
            let last = old.pop().cloned();
            edits.extend(old.into_iter().map(removal));
            edits.push(Edit { old: last, new: Some(new) });
        }
    }
    edits
}

/// The kind and the value of each decision that a form comes to.
fn written(view: &DeskState, decisions: &[Decision], form: &Form) -> Result<Vec<(String, Value)>> {
    let (kind, students) = (form.kind.as_str(), &form.students);
    let (mut values, mut all) = (form.values.clone(), Vec::new());
    values.retain(|_, value| !value.is_null());
    all.extend(values.shift_remove("time_zone").map(|zone| ("time_zone".into(), zone)));
    if SETTINGS.contains(&kind) {
        all.push((kind.into(), values.shift_remove("value").unwrap_or(values.into())));
        return Ok(all);
    }
    let (_, _, pinned) = (ENTRIES.iter().find(|(known, ..)| *known == kind))
        .ok_or_else(|| Error::input(format!("the desk writes no `{kind}`")).help("write it in the policy by hand"))?;
    if kind == "added" && !form.added_path().is_some_and(super::download::is_upload) {
        return Err(Error::input("no file was chosen").help("choose the work to add"));
    }
    // The answers to several phrasings are saved one by one, so that each can be changed or removed by itself.
    if let Some(by_id) = values.get("same").and_then(Value::as_object).filter(|_| kind == "answer") {
        let answer = |(id, same): (&String, &Value)| {
            let mut own = Map::from_iter([("question".into(), json!(id)), ("same".into(), same.clone())]);
            own.extend(values.get("comment").map(|comment| ("comment".into(), comment.clone())));
            (kind.to_owned(), own.into())
        };
        if by_id.is_empty() {
            return Err(Error::input("no phrasing has an answer").help("choose one for each that you are sure of"));
        }
        return Ok(by_id.iter().map(answer).collect());
    }
    if kind == "ruling" && values.get("cap").and_then(Value::as_f64) == Some(0.0) {
        values.shift_remove("cap");
        values.shift_insert(values.len().min(2), "accept".into(), true.into());
    }
    if kind == "handed_in" && students.is_empty() {
        return Err(Error::input("no student has a time").help("give one for each whose time you know"));
    }
    if kind == "dialect" {
        values = rule_of_dialect(&values);
    }
    if kind == "comment" && values.shift_remove("keep").is_some() {
        let said = ["text", "item", "points"].into_iter().filter_map(|key| values.shift_remove_entry(key));
        let said: Map<String, Value> = said.collect();
        let id = bank_id(&said);
        all.push(("bank".into(), [("id".into(), id.clone())].into_iter().chain(said).collect::<Map<_, _>>().into()));
        values.shift_insert(0, "bank".into(), id);
    }
    if students.is_empty() {
        all.push((kind.into(), values.clone().into()));
    }
    let results = &view.scored.results;
    let by_id: HashMap<&str, _> = results.submissions.iter().map(|result| (result.id.as_str(), result)).collect();
    for named in students {
        let by_handle = || results.submissions.iter().find(|result| hand::handle(results, &result.id) == *named);
        let result = by_id.get(named.as_str()).copied().or_else(by_handle);
        let id = result.map_or(named, |result| &result.id);
        let mut own: Map<String, Value> = [("student".into(), json!(id))].into_iter().chain(values.clone()).collect();
        own.extend(form.each.get(named).cloned().unwrap_or_default());
        if let Some(result) = result.filter(|_| kind == "comment") {
            place_in_source(&mut own, &class::read_detail(&view.folder.dir, &result.id)?, results)?;
        }
        if let Some((key, value)) = result.and_then(|result| circumstance(kind, result, view)) {
            own.entry(key).or_insert(value);
        }
        let files = result.and_then(|result| result.files_key.get(..comments::KEY_LENGTH)).filter(|_| *pinned);
        own.extend(files.map(|files| ("files".into(), files.into())));
        if kind == "dialect" {
            own = with_earlier_rules(own, decisions);
        }
        all.push((kind.into(), own.into()));
    }
    Ok(all)
}

/// An extra field that ties a decision of this `kind` to the current state of `result`, so that it does not apply to
/// later work or findings. For example, `counts` gets `of`, the number of attempts so far.
fn circumstance(kind: &str, result: &Submission, view: &DeskState) -> Option<(&'static str, Value)> {
    match kind {
        "reviewed" => Some(("saw", json!(view.findings(&result.id)?))),
        "counts" => Some(("of", json!(result.attempts.len().max(1)))),
        "handed_in" => {
            let when = result.attempts.last().map_or_else(|| result.student.when(), |last| Some(last.when.clone()));
            let time = when.filter(|when| when.starts_with(|c: char| c.is_ascii_digit()));
            let files = result.files_key.get(..comments::KEY_LENGTH).filter(|_| result.is_last_attempt());
            time.map(|time| ("instead_of", json!(time))).or(files.map(|files| ("files", json!(files))))
        }
        _ => None,
    }
}

/// Adds the code on a comment's line to the comment. Also restores the real file name, since the page may have shown it
/// with a name blotted out.
fn place_in_source(comment: &mut Map<String, Value>, detail: &Detail, class: &Results) -> Result<()> {
    let Some((file, line)) = comment.get("file").zip(comment.get("line").and_then(Value::as_u64)) else {
        return Ok(());
    };
    let blotted = NameMask::in_class(&detail.result, class).file_names(detail.sources.keys());
    let found = detail.sources.iter().find(|(name, _)| file == *name || *file == blotted[name]);
    let found = found.and_then(|(name, text)| Some((name, text.lines().nth((line as usize).checked_sub(1)?)?)));
    let (name, code) = found.ok_or_else(|| Error::input("the source has no such line").help("reload the page"))?;
    comment.extend([("file".into(), json!(name)), ("code".into(), json!(code.trim()))]);
    Ok(())
}

/// Builds a dialect from a form's `when`, and its `type` or `asks`. `when` is literal text, so it is escaped for use as
/// a regex.
fn rule_of_dialect(form: &Map<String, Value>) -> Map<String, Value> {
    let text = |key| form.get(key).and_then(Value::as_str);
    let when = regex::escape(text("when").unwrap_or("").trim());
    let rule = match text("asks") {
        Some(asks) => ("prompt".into(), json!([{"when": when, "asks": asks}])),
        None => ("reply".into(), json!([{"name": "staff", "when": when, "type": [text("type").unwrap_or("")]}])),
    };
    Map::from_iter([rule])
}

/// An id for a new bank comment: its first three words and a short hash, such as `use-a-loop-3fa2`.
fn bank_id(said: &Map<String, Value>) -> Value {
    let text = said.get("text").and_then(Value::as_str).unwrap_or("").to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(3);
    words.chain([&Key::default().value(said).finish()[..4]]).collect::<Vec<_>>().join("-").into()
}

/// A dialect that has the student's earlier rules too, after the new ones.
fn with_earlier_rules(mut own: Map<String, Value>, decisions: &[Decision]) -> Map<String, Value> {
    let same = |decision: &&Decision| {
        decision.kind == "dialect" && decision.text("student").as_deref() == own["student"].as_str()
    };
    let earlier = decisions.iter().find(same).and_then(|decision| decision.value.as_object());
    for (key, value) in earlier.into_iter().flatten() {
        match (own.get_mut(key), value) {
            (Some(Value::Array(rules)), Value::Array(more)) => {
                let others = more.iter().filter(|rule| rules.iter().all(|new| new["when"] != rule["when"]));
                rules.extend(others.cloned().collect::<Vec<_>>());
            }
            (None, _) => drop(own.insert(key.clone(), value.clone())),
            _ => {}
        }
    }
    own
}
