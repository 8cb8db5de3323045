//! Finds the standard headers that the compiler meets in a unit before anything else that matters.

use std::collections::BTreeSet;

use super::inert::Inert;
use super::repair::Sources;
use super::standard::is_standard;
use crate::build::{names, scan};

/// More headers than this are not followed.
const MOST: usize = 40;

/// How a unit begins, also by way of the submission's own headers.
#[derive(Default)]
pub struct Leading {
    pub headers: Vec<String>,
    /// The own headers that come before some of those, each after so many of them.
    passed: Vec<(usize, Inert)>,
}

impl Leading {
    pub fn of(sources: &Sources, unit: &str, flags: &[String]) -> Self {
        let (mut leading, mut next, mut seen) = (Self::default(), Some(unit.to_owned()), BTreeSet::new());
        while let Some(name) = next.take().filter(|name| leading.headers.len() < MOST && seen.insert(name.clone())) {
            let Some(source) = sources.all.get(&name) else { break };
            let mut opening = scan::opening(&source.text, is_standard);
            // A guard that is already defined hides the includes within it.
            if opening.guard.is_some_and(|guard| flags.iter().any(|flag| flag.contains(&guard)) || !seen.insert(guard))
            {
                break;
            }
            for (before, own) in opening.own {
                let own = names::normal(&format!("{}{own}", names::folder(&name))).unwrap_or_default();
                let Some(inert) = sources.all.get(&own).and_then(|source| Inert::read(&own, &source.text)) else {
                    opening.headers.truncate(before);
                    next = Some(own);
                    break;
                };
                seen.extend(inert.guard.clone());
                leading.passed.push((leading.headers.len() + before, inert));
            }
            leading.headers.extend(opening.headers);
        }
        leading.passed.retain(|(before, _)| *before < leading.headers.len());
        leading
    }

    /// The headers that come before all of the submission's own text, and the own headers that come before the rest.
    pub fn split(self) -> (Vec<String>, Vec<Inert>) {
        let first = self.passed.first().map_or(self.headers.len(), |(before, _)| *before);
        (self.headers[..first].to_vec(), self.passed.into_iter().map(|(_, inert)| inert).collect())
    }
}
