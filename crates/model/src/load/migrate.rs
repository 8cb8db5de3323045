//! Reads `assignment.toml` in any format, and gives it in the current one. No other code knows of the older format.

use std::path::Path;

use serde::Deserialize;

use crate::assignment::{Aspect, AssignmentFile, DefaultAspect, FORMAT, Lenience, Leniency, Switch};
use crate::support::error::Result;
use crate::support::saved;

#[derive(Deserialize)]
struct Stated {
    format: u32,
    aspect: Option<DefaultAspect>,
}

/// Parses `text`, the content of `path`.
pub(super) fn parse(path: &Path, text: &str) -> Result<AssignmentFile> {
    let mut file = saved::parse_toml(path, text, FORMAT)?;
    let stated: Stated = saved::parse_toml(path, text, FORMAT)?;
    rename_keys(&mut file);
    if stated.format == 1 {
        write_out_format_1(&mut file, &stated);
    }
    Ok(file)
}

/// `[[answer]]` is now `[[reply]]`, and `[[dialogue.question]]` is now `[[dialogue.input]]`. Both formats take all
/// four.
fn rename_keys(file: &mut AssignmentFile) {
    file.reply_rules.append(&mut file.replies_under_former_name);
    if let Some(dialogue) = &mut file.dialogue {
        dialogue.inputs.append(&mut dialogue.inputs_under_former_name);
    }
}

/// Writes out the settings that format 1 implied. docs/assignment.md lists the same settings for people.
fn write_out_format_1(file: &mut AssignmentFile, stated: &Stated) {
    file.aspect = stated.aspect.unwrap_or(DefaultAspect::Turns);
    file.build.misnamed.get_or_insert(Switch::Off);
    file.unset_memory.get_or_insert(0.0);
    file.follow.get_or_insert(false);
    file.run.restart.get_or_insert(Switch::Off);
    for case in file.case_settings.values_mut() {
        // In format 1, `files = []` had no effect. In format 2, it removes the shared files.
        case.files.take_if(|files| files.is_empty());
    }
    for item in &mut file.items {
        if item.written.is_empty() {
            // In format 1, `each` applied only to explicit criteria, and not to those made from the item's cases.
            item.each = Default::default();
        }
        for criterion in &mut item.written {
            if item.each.under(criterion.clone()).aspect != Some(Aspect::Exit) {
                continue;
            }
            let chosen = criterion.leniency.as_ref().or(item.leniency.as_ref()).or(file.leniency.as_ref());
            if !chosen.is_some_and(|chosen| Leniency::of(chosen).exact) {
                criterion.leniency = Some(vec![Lenience::ExitCode]);
            }
        }
    }
}
