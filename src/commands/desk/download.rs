//! Files that pass between the browser and the desk: exports, and work that came by email.

use std::fs;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::Desk;
use super::http::Query;
use crate::course::export::{self, Format, Options};
use crate::model::results::file_name;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, Key};
use crate::support::saved;

/// Beside the policy.
const UPLOADS: &str = "added/";

/// Whether `path` can be one that [`Desk::upload`] gave.
pub(super) fn is_upload(path: &str) -> bool {
    path.starts_with(UPLOADS) && files::is_name(path) && !path.contains('\\')
}

impl Desk {
    /// Makes an export as `framegrade export` does, and says where to fetch it. `sheet` is the LMS's own, or empty.
    pub(super) fn export(&self, query: &Query, sheet: &[u8]) -> Result<Value> {
        let to = query.get("to").map_or("", String::as_str);
        let format =
            Format::from_str(to, false).ok().filter(|format| ![Format::Similarity, Format::Page].contains(format));
        let format = format.ok_or_else(|| Error::input(format!("the desk exports no `{to}`")))?;
        let view = self.store()?;
        if view.policy_error.is_some() || view.needs_run() {
            return Err(Error::input("the scores do not follow the policy yet").help("reload the page to see why"));
        }
        let kind = if matches!(format, Format::Feedback | Format::Sakai) { "zip" } else { "csv" };
        let name = file_name(&format!("{}-{to}.{kind}", view.scored.results.assignment));
        let given = tempfile::tempdir_in(self.downloads.path()).doing("make a temporary folder")?;
        let (out, sheet_path) = (self.downloads.path().join(&name), given.path().join("the sheet"));
        saved::write(&sheet_path, sheet)?;
        let options = Options {
            sheet: (!sheet.is_empty()).then_some(sheet_path),
            column: query.get("column").filter(|title| !title.is_empty() && !sheet.is_empty()).cloned(),
            include_provisional: query.contains_key("provisional"),
            out: Some(out),
            from_desk: true,
            ..Options::default()
        };
        // The paths mean nothing in a browser.
        let plain = |text: &str| {
            let text = text.replace(&format!("{}/", given.path().display()), "");
            text.replace(&format!("{}/", self.downloads.path().display()), "")
        };
        let exported = export::export(std::slice::from_ref(&self.dir), format, &options)
            .map_err(|error| Error::input(plain(error.message())).help(plain(error.next_step().unwrap_or(""))))?;
        Ok(json!({"name": name, "remarks": exported.remarks.iter().map(|remark| plain(remark)).collect::<Vec<_>>()}))
    }

    /// The export that was last made under `name`.
    pub(super) fn download(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let made = fs::read_dir(self.downloads.path()).doing("list the exports")?.flatten();
        let found =
            made.filter(|entry| entry.file_name() == name).map(|entry| entry.path()).find(|path| path.is_file());
        found.map(|path| fs::read(&path).reading(&path)).transpose()
    }

    /// Stores a file beside the policy, and gives its path from there.
    pub(super) fn upload(&self, query: &Query, bytes: &[u8]) -> Result<Value> {
        let name = file_name(query.get("name").map_or("work", String::as_str));
        let path = format!("{UPLOADS}{}/{name}", &Key::default().part(bytes).finish()[..12]);
        saved::write(&self.policy_path().with_file_name(&path), bytes)?;
        Ok(json!({"path": path}))
    }
}
