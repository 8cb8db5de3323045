//! Finds sheets of grades that the policy does not read, such as a second TA's.

use std::fs;
use std::path::{Path, PathBuf};

use super::sheet;
use crate::course::intake::table::Table;
use crate::course::policy::checked::Policy;
use crate::model::results::RubricItem;

const KINDS: [&str; 6] = ["csv", "tsv", "txt", "xlsx", "xls", "ods"];

impl Policy {
    /// The files beside the policy, or in the output folder `out`, whose grades are not used.
    pub fn unread_sheets(&self, out: &Path, rubric: &[RubricItem]) -> Vec<PathBuf> {
        let real = |path: &Path| fs::canonicalize(path).ok();
        let read: Vec<PathBuf> = self.files.iter().filter_map(|path| real(path)).collect();
        let beside = std::path::absolute(&self.seen_path).ok().and_then(|path| real(path.parent()?));
        let mut folders: Vec<PathBuf> = beside.into_iter().chain(real(out)).collect();
        folders.dedup();
        let files = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let mut unread: Vec<PathBuf> = files.filter(|path| self.holds_grades(path, rubric)).collect();
        unread.retain(|path| real(path).is_some_and(|path| !read.contains(&path)));
        unread.sort();
        unread
    }

    /// Whether `path` looks like a sheet of grades. Its name starts with `overrides`, or it has a grade by hand that is
    /// still missing.
    fn holds_grades(&self, path: &Path, rubric: &[RubricItem]) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if !name.rsplit_once('.').is_some_and(|(_, kind)| KINDS.contains(&kind)) || !path.is_file() {
            return false;
        }
        let has = |id: &str, item: &str| {
            self.students.get(id).is_some_and(|own| own.overrides.iter().any(|o| o.item.as_deref() == Some(item)))
        };
        let adds = |table: Table| sheet::grades_by_hand(&table, rubric).any(|(id, item)| !has(id, item));
        name.starts_with("overrides") || (rubric.iter().any(|item| item.by_hand) && Table::read(path).is_ok_and(adds))
    }

    /// A warning for each of [`Self::unread_sheets`].
    pub fn unread_warnings(&self, out: &Path, rubric: &[RubricItem]) -> Vec<String> {
        let warning = |path: PathBuf| {
            let (shown, name) = (path.display(), toml::Value::from(self.name_of(&path)));
            format!(
                "{shown} looks like a sheet of grades and is not read; to read it, add `sheets = [{name}]` at the top of the policy"
            )
        };
        self.unread_sheets(out, rubric).into_iter().map(warning).collect()
    }

    /// How the policy names the file at `path`, which is canonical.
    pub fn name_of(&self, path: &Path) -> String {
        let beside = std::path::absolute(&self.seen_path).ok().and_then(|own| own.parent()?.canonicalize().ok());
        beside.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
    }
}
