//! `audit.toml`: the faults that an instructor has marked as harmless.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::Fault;
use crate::error::{Error, Result};
use crate::{escape, saved};

/// The file's name in an assignment's folder.
pub const MARKS: &str = "audit.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    harmless: Vec<Mark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mark {
    reason: Spanned<String>,
    faults: Vec<String>,
}

/// The reason for each marked fault, by its id.
pub(super) fn read(root: &Path) -> Result<BTreeMap<String, String>> {
    let path = root.join(MARKS);
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let text = saved::read(&path)?;
    let mut reasons = BTreeMap::new();
    for Mark { reason, faults } in saved::parse_toml::<Stored>(&path, &text, 1)?.harmless {
        if reason.get_ref().trim().is_empty() {
            return Err(Error::at(&path, &text, reason.span().start, "the reason is empty")
                .help("say why no student should lose points for these faults"));
        }
        reasons.extend(faults.iter().map(|id| (id.trim().to_lowercase(), reason.get_ref().clone())));
    }
    Ok(reasons)
}

/// The lines that mark `faults`, once they are given a reason. A new file needs its `format` too.
pub(super) fn to_paste<'a>(faults: impl Iterator<Item = &'a Fault>, is_new_file: bool) -> String {
    let line = |fault: &Fault| {
        let place = if fault.function.is_empty() { &fault.file } else { &fault.function };
        format!("  \"{}\", # {}: {}\n", fault.id, escape::line(place), fault.summary())
    };
    let format = if is_new_file { "format = 1\n\n" } else { "" };
    format!("{format}[[harmless]]\nreason = \"\"\nfaults = [\n{}]\n", faults.map(line).collect::<String>())
}
