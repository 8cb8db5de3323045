//! The assignments that are built into the binary. One is unpacked into the cache, and then read like any other.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use crate::model::assignment::FILE_NAME;
use crate::support::cache::Cache;
use crate::support::error::{Context, Result};

static FIXTURES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures");
static SNAPSHOTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/snapshots");

/// The names of the built-in assignments.
pub fn builtin_names() -> Vec<&'static str> {
    let assignments = FIXTURES.dirs().filter(|folder| FIXTURES.contains(folder.path().join(FILE_NAME)));
    assignments.filter_map(|folder| folder.path().to_str()).collect()
}

/// The folder of the built-in assignment `name`, if there is one.
pub(super) fn unpack(name: &str) -> Result<Option<PathBuf>> {
    if !builtin_names().contains(&name) {
        return Ok(None);
    }
    let key = format!("{name}-{}", env!("FRAMEGRADE_CONTENT_KEY"));
    let folder = Cache::open()?.folder("assignment", &key, |to| {
        for (part, embedded) in [("fixtures", &FIXTURES), ("snapshots", &SNAPSHOTS)] {
            let base = to.join(part);
            std::fs::create_dir_all(base.join(name)).writing(&base)?;
            embedded.get_dir(name).map_or(Ok(()), |folder| folder.extract(&base)).writing(&base)?;
        }
        Ok(())
    })?;
    Ok(Some(folder.join("fixtures").join(name)))
}
