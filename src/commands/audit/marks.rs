//! `audit.toml`: the faults that an instructor has marked as harmless, or as holes that are known.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::Fault;
use crate::support::error::{Error, Result};
use crate::support::escape;
use crate::support::saved;

/// The file's name in an assignment's folder.
pub const MARKS: &str = "audit.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MarksFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    harmless: Vec<Group>,
    #[serde(default)]
    missed: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    reason: Spanned<String>,
    faults: Vec<String>,
}

/// What an instructor has written in `audit.toml` about a fault that keeps full marks.
#[derive(Debug, Clone)]
pub struct Mark {
    /// If this is false, the fault should cost points, and the reason says why no case catches it.
    pub is_harmless: bool,
    pub reason: String,
}

/// By the fault's id.
pub type Marks = BTreeMap<String, Mark>;

pub(super) fn read(root: &Path) -> Result<Marks> {
    let path = root.join(MARKS);
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    let text = saved::read(&path)?;
    let MarksFile { harmless, missed, .. } = saved::parse_toml(&path, &text, 1)?;
    let groups = harmless.into_iter().map(|group| (true, group)).chain(missed.into_iter().map(|group| (false, group)));
    let mut marks = Marks::new();
    for (is_harmless, Group { reason, faults }) in groups {
        if reason.get_ref().trim().is_empty() {
            return Err(Error::at(&path, &text, reason.span().start, "the reason is empty")
                .help("say why these faults may keep full marks"));
        }
        let mark = Mark { is_harmless, reason: reason.into_inner() };
        marks.extend(faults.iter().map(|id| (id.trim().to_lowercase(), mark.clone())));
    }
    Ok(marks)
}

/// The TOML that marks `faults` as harmless, for the instructor to paste and give a reason. A new file also needs its
/// `format`.
pub(super) fn to_paste<'a>(faults: impl Iterator<Item = &'a Fault>, is_new_file: bool) -> String {
    let line = |fault: &Fault| {
        let place = if fault.function.is_empty() { &fault.change.file } else { &fault.function };
        format!("  \"{}\", # {}: {}\n", fault.id, escape::line(place), fault.summary())
    };
    let format = if is_new_file { "format = 1\n\n" } else { "" };
    format!("{format}[[harmless]]\nreason = \"\"\nfaults = [\n{}]\n", faults.map(line).collect::<String>())
}
