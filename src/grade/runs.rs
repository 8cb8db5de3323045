//! The cached transcripts of one program. After a change to the rubric nothing is run again, and after a new case only
//! that case is.

use std::collections::BTreeMap;

use crate::model::snapshot;
use crate::model::transcript::{Ending, Limit, Transcript};
use crate::support::cache::Cache;
use crate::support::error::{Context, Result};

const KIND: &str = "runs";
/// The entry that holds the context of the runs, in place of a transcript.
const CONTEXT: &str = "context";
/// Transcripts up to this size share one entry; a larger one has its own, so they are never all in memory.
const SMALL: usize = 64 << 10;

pub struct Runs<'a> {
    cache: &'a Cache,
    key: String,
    /// Snapshot bodies, by the key of their case.
    small: BTreeMap<String, String>,
    changed: bool,
}

impl<'a> Runs<'a> {
    /// `key` must cover everything that could change a run, apart from the case.
    pub fn open(cache: &'a Cache, key: String) -> Self {
        let small = cache.get(KIND, &key).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { cache, key, small, changed: false }
    }

    pub fn get(&self, case_key: &str) -> Option<Transcript> {
        match self.small.get(case_key)?.as_str() {
            "" => snapshot::decode(str::from_utf8(&self.cache.get(KIND, &self.own_key(case_key))?).ok()?).ok(),
            body => snapshot::decode(body).ok(),
        }
    }

    /// Stores a transcript, unless the run was stopped by the wall-clock limit.
    pub fn put(&mut self, case_key: &str, transcript: &Transcript) -> Result<()> {
        if transcript.ending == Ending::Stopped(Limit::Wall) {
            return Ok(());
        }
        let mut body = snapshot::encode(transcript);
        if body.len() > SMALL {
            self.cache.put(KIND, &self.own_key(case_key), std::mem::take(&mut body).as_bytes())?;
        }
        self.small.insert(case_key.to_owned(), body);
        self.changed = true;
        Ok(())
    }

    /// If the runs were stored under another `context`, drops them, except those for which `is_independent` returns
    /// true.
    pub fn keep_unless_changed(&mut self, context: &str, is_independent: impl Fn(&str, &Transcript) -> bool) {
        if self.small.insert(CONTEXT.into(), context.into()).is_none_or(|stored| stored != context) {
            let is_stale =
                |key: &&String| *key != CONTEXT && !self.get(key).is_some_and(|run| is_independent(key, &run));
            let stale: Vec<String> = self.small.keys().filter(is_stale).cloned().collect();
            stale.iter().for_each(|key| drop(self.small.remove(key)));
        }
    }

    pub fn save(&self) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        self.cache.put(KIND, &self.key, &serde_json::to_vec(&self.small).doing("store transcripts")?)
    }

    fn own_key(&self, case_key: &str) -> String {
        format!("{}-{case_key}", self.key)
    }
}
