//! A case: its script, its files, and how it is run.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Assignment, Name};
use crate::error::{Context, Error, Result};
use crate::files::{self, File, Files, Key};
use crate::saved;

/// How cases are run: all of them under `[run]`, one under `[case.NAME]`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunSettings {
    /// The program's arguments.
    pub args: Option<Vec<String>>,
    /// Environment variables to set.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Files and folders whose files are laid in the working folder, beside those of `files/`.
    #[serde(default, skip_serializing)]
    pub files: Vec<Name>,
    /// Connect the program to pipes instead of a terminal.
    pub pipes: Option<bool>,
    /// Keep standard error apart from the output.
    pub errors_apart: Option<bool>,
    /// Send end of input (Ctrl-D) after the script's last line.
    pub end_input: Option<bool>,
    /// Pins the program's clock and random numbers.
    pub seed: Option<u64>,
    /// Shown with a mistake in the case.
    #[serde(skip_serializing)]
    pub hint: Option<String>,
}

impl RunSettings {
    fn over(self, shared: &Self) -> Self {
        Self {
            args: self.args.or_else(|| shared.args.clone()),
            env: shared.env.clone().into_iter().chain(self.env).collect(),
            files: self.files,
            pipes: self.pipes.or(shared.pipes),
            errors_apart: self.errors_apart.or(shared.errors_apart),
            end_input: self.end_input.or(shared.end_input),
            seed: self.seed.or(shared.seed),
            hint: self.hint.or_else(|| shared.hint.clone()),
        }
    }
}

/// An input script, with the files that it needs.
#[derive(Debug, Clone, Default)]
pub struct Case {
    pub name: String,
    /// A step a line.
    pub script: Vec<String>,
    /// All that lies in the working folder at the start.
    pub files: Files,
    pub settings: RunSettings,
    /// The files that some criterion expects the program to write.
    pub written: Vec<String>,
    /// It belongs to a hidden item, so no run of another case may learn of its input.
    pub hidden: bool,
}

impl Case {
    pub fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or(1)
    }

    /// The script as its `.in` file holds it.
    pub fn script_text(&self) -> String {
        self.script.iter().map(|line| format!("{line}\n")).collect()
    }

    /// Covers all of the case that can change a run.
    pub fn key(&self) -> String {
        Key::default().value(&self.script).files(&self.files).value(&self.settings).value(&self.written).finish()
    }
}

/// The lines of a script, however it was saved. An empty line is Enter; the last line break ends the last line.
pub fn parse_script(bytes: &[u8]) -> Vec<String> {
    saved::decode(bytes).lines().map(str::to_owned).collect()
}

/// `file` with its lines from line `first` on (from 1) replaced by as many as `lines` has.
pub fn splice(file: &File, first: usize, lines: &str) -> File {
    let text = file.text();
    let mut old = text.split_inclusive('\n');
    let mut new: String = old.by_ref().take(first.saturating_sub(1)).collect();
    if !new.is_empty() && !new.ends_with('\n') {
        new.push('\n');
    }
    for line in lines.lines() {
        old.next();
        new.extend([line, "\n"]);
    }
    new.extend(old);
    File::new(new)
}

impl Assignment {
    /// The files that every case gets: those of `files/` and of `[run]`.
    pub fn shared_files(&self) -> Result<Files> {
        let folder = self.root.join("files");
        let mut shared = if folder.is_dir() { files::read(&folder)? } else { Files::new() };
        self.add_named(&self.run.files, &mut shared)?;
        Ok(shared)
    }

    /// The case `name` with this script: its settings, and its own files laid over `shared`.
    pub fn case_with(&self, name: &str, script: Vec<String>, shared: &Files) -> Result<Case> {
        let settings = self.case_settings.get(name).cloned().unwrap_or_default().over(&self.run);
        let mut files = shared.clone();
        self.add_named(&settings.files, &mut files)?;
        add_own(&self.root.join("cases").join(format!("{name}.files")), &mut files)?;
        let looking = self.criteria().filter(|(_, criterion)| criterion.cases.iter().any(|case| case == name));
        let mut written: Vec<String> =
            looking.filter_map(|(_, criterion)| Some(criterion.file.as_ref()?.to_string())).collect();
        written.sort();
        written.dedup();
        Ok(Case { name: name.to_owned(), script, files, settings, written, hidden: self.is_hidden(name) })
    }

    fn add_named(&self, paths: &[Name], files: &mut Files) -> Result<()> {
        paths.iter().try_for_each(|path| add_own(&self.existing(path)?, files))
    }
}

/// Lays the files at `path`, if there are any, over `files`.
fn add_own(path: &Path, files: &mut Files) -> Result<()> {
    let own = if path.exists() { files::read(path)? } else { Files::new() };
    own.into_iter().try_for_each(|(name, file)| lay_over(files, &name, file))
}

/// Adds a file to `files`. One named `NAME@N` replaces lines of `NAME`, from line N on.
pub fn lay_over(files: &mut Files, name: &str, file: File) -> Result<()> {
    let Some((whole, line)) = name.rsplit_once('@').and_then(|(whole, line)| Some((whole, line.parse().ok()?))) else {
        files.insert(name.to_owned(), file);
        return Ok(());
    };
    let base = files.get_mut(whole).ok_or_else(|| {
        Error::input(format!("the file {name} replaces lines of {whole}, which its case does not have"))
            .help(format!("put {whole} in the assignment's files/ folder"))
    })?;
    *base = splice(base, line, &file.text());
    Ok(())
}

/// Every `cases/NAME.in` of an assignment.
pub(super) fn read_all(assignment: &Assignment) -> Result<BTreeMap<String, Case>> {
    let folder = assignment.root.join("cases");
    let mut cases = BTreeMap::new();
    if !folder.is_dir() {
        return Ok(cases);
    }
    let shared = assignment.shared_files()?;
    for entry in WalkDir::new(&folder).min_depth(1).max_depth(1) {
        let entry = entry.reading(&folder)?;
        let file_name = entry.file_name().to_string_lossy();
        let name = file_name.strip_suffix(".in").or_else(|| file_name.strip_suffix(".IN"));
        if let Some(name) = name.filter(|name| !name.starts_with('.')) {
            let script = parse_script(&saved::read_bytes(entry.path())?);
            cases.insert(name.to_owned(), assignment.case_with(name, script, &shared)?);
        }
    }
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_line_is_enter_and_crlf_is_one_line_end() {
        assert_eq!(parse_script(b"\xef\xbb\xbfabc\r\n\r\n x \r\n"), ["abc", "", " x "]);
        assert_eq!(parse_script(b"last"), ["last"]);
        assert!(parse_script(b"").is_empty());
    }

    #[test]
    fn a_part_replaces_as_many_lines_as_it_has() {
        assert_eq!(splice(&File::new("a\nb\nc\nd"), 2, "x\ny\n").text(), "a\nx\ny\nd");
        assert_eq!(splice(&File::new("a"), 2, "x\n").text(), "a\nx\n");
    }
}
