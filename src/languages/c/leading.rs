//! Finds the standard headers that a unit includes before any other code. Only those can be precompiled safely.

use std::collections::BTreeSet;

use super::includes;
use super::repair::Sources;
use super::standard::is_standard;
use crate::build::names;

/// More headers than this are not followed.
const MOST: usize = 40;

/// The standard headers with which a unit begins, also by way of the first header of the submission's own.
pub fn includes(sources: &Sources, unit: &str, flags: &[String]) -> Vec<String> {
    let (mut headers, mut next, mut seen) = (Vec::new(), Some(unit.to_owned()), BTreeSet::new());
    while let Some(name) = next.take().filter(|name| headers.len() < MOST && seen.insert(name.clone())) {
        let Some(source) = sources.all.get(&name) else { break };
        let opening = includes::opening(&source.text, is_standard);
        // A guard that is already defined hides the includes within it.
        if opening.guard.is_some_and(|guard| flags.iter().any(|flag| flag.contains(&guard)) || !seen.insert(guard)) {
            break;
        }
        next = opening.own.and_then(|own| names::normal(&format!("{}{own}", names::folder(&name))));
        headers.extend(opening.headers);
    }
    headers
}
