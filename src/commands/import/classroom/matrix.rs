//! Spells out a job that GitHub runs once for each entry of its `strategy.matrix`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use yaml_rust2::Yaml;

use super::steps::text;

/// GitHub runs no more jobs than this for one matrix.
const MOST_JOBS: usize = 256;

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{\{\s*matrix\.([\w.-]+)\s*\}\}").expect("it is valid"));

/// The variables of one run of a job.
type Entry = BTreeMap<String, Yaml>;

/// The steps of each run of `job`, with the matrix's values in them.
pub fn runs(job: &Yaml) -> Vec<Vec<Yaml>> {
    let steps = job["steps"].as_vec().map_or(&[][..], Vec::as_slice);
    entries(&job["strategy"]["matrix"])
        .iter()
        .map(|entry| steps.iter().map(|step| filled(step, entry)).collect())
        .collect()
}

fn entries(matrix: &Yaml) -> Vec<Entry> {
    let as_entry = |table: &Yaml| -> Entry {
        table.as_hash().into_iter().flatten().map(|(key, value)| (text(key), value.clone())).collect()
    };
    let mut axes = as_entry(matrix);
    let [included, excluded]: [Vec<Entry>; 2] = ["include", "exclude"]
        .map(|key| axes.remove(key).and_then(Yaml::into_vec).iter().flatten().map(as_entry).collect());
    let mut all = if axes.is_empty() && !included.is_empty() { Vec::new() } else { vec![Entry::new()] };
    for (key, values) in axes.iter().filter_map(|(key, values)| Some((key, values.as_vec()?))) {
        let with =
            |entry: &Entry, value: &Yaml| entry.clone().into_iter().chain([(key.clone(), value.clone())]).collect();
        all = all.iter().flat_map(|entry| values.iter().map(|value| with(entry, value))).take(MOST_JOBS).collect();
    }
    all.retain(|entry| !excluded.iter().any(|out| out.iter().all(|(key, value)| entry.get(key) == Some(value))));
    // An included entry adds its variables to those whose axes it agrees with, or else is a run of its own.
    let mut added = Vec::new();
    for more in included {
        let agrees = |entry: &&mut Entry| {
            more.iter().all(|(key, value)| !axes.contains_key(key) || entry.get(key) == Some(value))
        };
        if all.iter_mut().filter(agrees).map(|entry| entry.extend(more.clone())).count() == 0 {
            added.push(more);
        }
    }
    all.into_iter().chain(added).collect()
}

fn filled(value: &Yaml, entry: &Entry) -> Yaml {
    let variable = |found: &Captures| {
        let mut path = found[1].split('.');
        let value = path.next().and_then(|key| entry.get(key)).map(|value| path.fold(value, |value, key| &value[key]));
        value.map_or_else(|| found[0].into(), text)
    };
    match value {
        Yaml::String(template) => Yaml::String(VARIABLE.replace_all(template, variable).into()),
        Yaml::Hash(table) => Yaml::Hash(table.iter().map(|(key, value)| (key.clone(), filled(value, entry))).collect()),
        other => other.clone(),
    }
}
