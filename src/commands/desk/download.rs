//! Files that pass between the browser and the desk: exports, and work that came by email.

use std::fs;
use std::path::PathBuf;
use std::sync::MutexGuard;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::http::Query;
use super::{Desk, words};
use crate::course::class;
use crate::course::export::{self, Format, Options};
use crate::model::results::file_name;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, Key};
use crate::support::saved;
use crate::support::sync::lock;

/// The folder for uploaded work, relative to the policy's folder.
const UPLOADS: &str = "added/";

/// Whether `path` can be one that [`Desk::upload`] gave.
pub(super) fn is_upload(path: &str) -> bool {
    path.starts_with(UPLOADS) && files::is_name(path) && !path.contains('\\')
}

/// Uploaded work that lies beside the policy for one request. It is removed again unless it is [kept](Self::keep).
pub(super) struct PlacedUpload<'a> {
    /// The file to remove on drop. `None` if nothing is to be removed.
    path: Option<PathBuf>,
    _only_one: MutexGuard<'a, ()>,
}

impl PlacedUpload<'_> {
    pub fn keep(mut self) {
        self.path = None;
    }
}

impl Drop for PlacedUpload<'_> {
    fn drop(&mut self) {
        let Some(path) = &self.path else { return };
        let _ = fs::remove_file(path);
        // Its own folder and that of all uploads go too, if they are empty.
        path.ancestors().skip(1).take(2).for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

impl Desk {
    /// Makes an export as `framegrade export` does, and says where to fetch it. `sheet` is the LMS's own, or empty.
    pub(super) fn export(&self, query: &Query, sheet: &[u8]) -> Result<Value> {
        let to = query.get("to").map_or("", String::as_str);
        let format =
            Format::from_str(to, false).ok().filter(|format| ![Format::Similarity, Format::Page].contains(format));
        let format = format.ok_or_else(|| Error::input(format!("the desk exports no `{to}`")))?;
        if format == Format::Feedback {
            self.complete_feedback()?;
        }
        let view = self.store()?;
        if view.policy_error.is_some() || view.needs_run() {
            return Err(Error::input("the scores do not follow the policy yet").help("reload the page to see why"));
        }
        let kind = if matches!(format, Format::Feedback | Format::Sakai) { "zip" } else { "csv" };
        let name = file_name(&format!("{}-{to}.{kind}", view.scored.results.assignment));
        let given = tempfile::tempdir_in(self.downloads.path()).doing("make a temporary folder")?;
        let (out, sheet_path) = (self.downloads.path().join(&name), given.path().join("the sheet"));
        saved::write(&sheet_path, sheet)?;
        let title = |key| query.get(key).filter(|title| !title.is_empty() && !sheet.is_empty()).cloned();
        let options = Options {
            sheet: (!sheet.is_empty()).then_some(sheet_path),
            column: title("column"),
            comment_column: title("comment_column"),
            id_column: title("id_column"),
            include_provisional: query.contains_key("provisional"),
            out: Some(out),
            from_desk: true,
            ..Options::default()
        };
        // Remove the temporary folders from messages, since those paths mean nothing to someone at a browser.
        let plain = |text: &str| {
            let text = text.replace(&format!("{}/", given.path().display()), "");
            text.replace(&format!("{}/", self.downloads.path().display()), "")
        };
        let exported = export::export(std::slice::from_ref(&self.dir), format, &options)
            .map_err(|error| Error::input(plain(error.message())).help(plain(error.next_step().unwrap_or(""))))?;
        let mut remarks: Vec<String> = exported.remarks.iter().map(|remark| words::remark(&plain(remark))).collect();
        if format == Format::Feedback && class::is_being_diagnosed(&self.dir) {
            remarks.push("Lines and repairs are still being looked for. Download it again to have them too.".into());
        } else if self.is_being_diagnosed() {
            let remark = "Repairs and counterexamples are still being looked for. Check the queue before you upload.";
            remarks.push(remark.into());
        }
        Ok(json!({"name": name, "remarks": remarks}))
    }

    /// The export that was last made under `name`.
    pub(super) fn download(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let made = fs::read_dir(self.downloads.path()).doing("list the exports")?.flatten();
        let found =
            made.filter(|entry| entry.file_name() == name).map(|entry| entry.path()).find(|path| path.is_file());
        found.map(|path| fs::read(&path).reading(&path)).transpose()
    }

    /// Stores an upload in a temporary folder until a decision adds it. Returns the path that it will then have,
    /// relative to the policy.
    pub(super) fn upload(&self, query: &Query, bytes: &[u8]) -> Result<Value> {
        let name = file_name(query.get("name").map_or("work", String::as_str));
        let path = format!("{UPLOADS}{}/{name}", &Key::default().part(bytes).finish()[..12]);
        saved::write(&self.downloads.path().join(&path), bytes)?;
        Ok(json!({"path": path}))
    }

    /// Copies the upload with this `path` into the policy's folder, where a run can find it.
    pub(super) fn put_beside_policy(&self, path: &str) -> Result<PlacedUpload<'_>> {
        let _only_one = lock(&self.placing);
        let (held, place) = (self.downloads.path().join(path), self.policy_path().with_file_name(path));
        let is_new = is_upload(path) && held.is_file() && !place.exists();
        if is_new {
            saved::write(&place, fs::read(&held).reading(&held)?)?;
        }
        Ok(PlacedUpload { path: is_new.then_some(place), _only_one })
    }
}
