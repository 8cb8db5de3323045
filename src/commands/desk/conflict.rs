//! Compares what a form showed with what the policy says now, field by field.
//!
//! A form sends the fields that it `saw` beside those that it would write. If someone has changed one of them
//! meanwhile, nothing is saved until the person has seen both and chosen.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::course::policy::edit::Decision;

type Fields = Map<String, Value>;

/// A field that has changed since the form was opened.
#[derive(Serialize)]
pub(super) struct ChangedField {
    name: String,
    saw: Value,
    theirs: Value,
    /// The value that the field would have after saving.
    mine: Value,
}

impl ChangedField {
    /// A change to a value that the form displayed but cannot edit. Saving leaves the current value.
    pub fn shown(name: &str, saw: Value, theirs: Value) -> Self {
        Self { name: name.into(), saw, mine: theirs.clone(), theirs }
    }
}

/// The fields of a decision. A setting such as `attempt` has one, `value`.
fn fields(decision: &Decision) -> Fields {
    decision.value.as_object().cloned().unwrap_or_else(|| Fields::from_iter([("value".into(), decision.value.clone())]))
}

/// Whether two fields are equal. `3` equals `3.0`, and a missing field equals an empty one.
fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    let [a, b] = [a, b].map(|value| value.filter(|value| !value.is_null() && *value != ""));
    let numbers = a.and_then(Value::as_f64).zip(b.and_then(Value::as_f64));
    a == b || numbers.is_some_and(|(a, b)| a == b)
}

/// Whether `decision` still says what a form `saw`.
pub(super) fn is_as_seen(decision: &Decision, saw: &Fields) -> bool {
    let now = fields(decision);
    saw.iter().all(|(name, seen)| is_same(Some(seen), now.get(name)))
}

/// Does a three-way merge of the form's decision `new` with the `current` one. `saw` has the fields as they were when
/// the form was opened.
///
/// A field that the author did not see or did not edit keeps its current value. The only field of a one-field form
/// always counts as edited, since saving it confirms the value.
///
/// Returns the fields that someone else has changed meanwhile to a value other than the form's.
pub(super) fn merge(new: &mut Decision, current: Option<&Decision>, saw: &Fields) -> Vec<ChangedField> {
    let (now, mut mine) = (current.map(fields).unwrap_or_default(), fields(new));
    let is_touched = |name: &String| !is_same(saw.get(name), mine.get(name));
    let means_all = current.is_none() || saw.len() == 1;
    let touched: Vec<&String> = saw.keys().filter(|name| means_all || is_touched(name)).collect();
    let mut changed = Vec::new();
    for (name, seen) in saw.iter().filter(|(name, seen)| !is_same(Some(seen), now.get(*name))) {
        if is_same(mine.get(name), now.get(name)) {
            continue;
        }
        match now.get(name) {
            _ if touched.contains(&name) => {}
            Some(theirs) => drop(mine.insert(name.clone(), theirs.clone())),
            None => drop(mine.shift_remove(name)),
        }
        let [theirs, mine] = [&now, &mine].map(|fields| fields.get(name).cloned().unwrap_or_default());
        changed.push(ChangedField { name: name.clone(), saw: seen.clone(), theirs, mine });
    }
    if new.value.is_object() {
        for (name, unseen) in now.into_iter().filter(|(name, _)| !saw.contains_key(name)) {
            mine.entry(name).or_insert(unseen);
        }
        new.value = mine.into();
    }
    changed
}
