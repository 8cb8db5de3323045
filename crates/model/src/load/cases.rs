//! Reads the cases: each script, with its settings and its files.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::existing;
use crate::assignment::{Case, Contents, Name, Switch};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, File, Files};
use crate::support::saved;

/// The most lines and bytes of a `batch` case that are typed line by line. Longer input is given all at once.
const MOST_TYPED: (usize, usize) = (500, 64 << 10);
const RESTART: &str = "=== restart";

/// The lines of a script, however it was saved. An empty line is Enter; the last line break ends the last line.
pub fn parse_script(bytes: &[u8]) -> Vec<String> {
    saved::decode(bytes).lines().map(str::to_owned).collect()
}

/// Whether the input of a `batch` case is given all at once, and not typed.
pub fn is_long(input: &[u8]) -> bool {
    input.len() > MOST_TYPED.1 || input.iter().filter(|byte| **byte == b'\n').count() > MOST_TYPED.0
}

/// A copy of `file` in which `lines` overwrite the same number of lines, starting at line `first` (counted from 1).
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

/// The files that every case gets: those of `files/` and of `[run]`.
pub(super) fn shared_files(assignment: &Contents) -> Result<Files> {
    let folder = assignment.root.join("files");
    let mut shared = if folder.is_dir() { files::read(&folder)? } else { Files::new() };
    add_named(assignment, assignment.run.files.as_deref().unwrap_or_default(), &mut shared)?;
    Ok(shared)
}

/// The case `name` before it has a script: its settings, and its own files laid over the shared ones.
pub fn without_script(assignment: &Contents, name: &str) -> Result<Case> {
    let mut settings = assignment.case_settings.get(name).cloned().unwrap_or_default().over(&assignment.run);
    let mut files = assignment.shared_files.clone();
    if let Some(absent) = settings.without.iter().find(|name| !crate::support::files::is_name(name)) {
        return Err(assignment
            .error_at(absent, "this is no file of the working folder")
            .help("give its name there, such as `contacts.txt`"));
    }
    if settings.files.as_ref().is_some_and(Vec::is_empty) {
        settings.without.extend(files.keys().map(|name| Name::from(name.as_str())));
    }
    if assignment.is_scripted() && settings.batch != Some(true) {
        settings.restart.get_or_insert_with(|| Switch::On(RESTART.into()));
    }
    files.retain(|name, _| !settings.without.iter().any(|absent| files::collide(absent, name)));
    add_named(assignment, settings.files.as_deref().unwrap_or_default(), &mut files)?;
    add_own(&assignment.root.join("cases").join(format!("{name}.files")), &mut files)?;
    Ok(Case { name: name.to_owned(), files, settings, ..Case::default() })
}

fn with_input(case: Case, input: Vec<u8>) -> Case {
    if case.is_batch() && is_long(&input) {
        let is_plain = input.is_ascii() && !input.contains(&b'\r') && !input.contains(&0);
        return Case {
            long_input: Some(if is_plain { File::new(input) } else { File::new(saved::decode(&input)) }),
            ..case
        };
    }
    let open_end = case.is_batch() && saved::decode(&input).ends_with(|last| last != '\n');
    Case { script: parse_script(&input), open_end, ..case }
}

/// Moves a script's `=== draws` line, which is not typed, to the case's draws.
fn with_draws(mut case: Case, path: &Path) -> Result<Case> {
    let is_draws = |line: &String| {
        let mut words = line.trim_start().strip_prefix("===").unwrap_or_default().split_whitespace();
        words.next().is_some_and(|word| word.eq_ignore_ascii_case("draws"))
    };
    let fault = |line: usize, cause: &str| Error::input(format!("{}:{line}: {cause}", path.display()));
    if let Some(later) = case.script.iter().skip(1).position(is_draws) {
        return Err(fault(later + 2, "`=== draws` is not the script's first line")
            .help("put all of the case's draws on the first line, as in `=== draws 3 6`"));
    }
    if !case.script.first().is_some_and(is_draws) {
        return Ok(case);
    }
    let line = case.script.remove(0);
    let rest = line.trim_start_matches(['=', ' ', '\t']).get("draws".len()..).unwrap_or_default();
    // To a shell, an index such as `#2` would start a comment.
    case.draws = shlex::split(&rest.replace(" #", " \\#")).unwrap_or_default();
    if case.draws.is_empty() || case.draws.iter().any(|word| word.is_empty() || word.contains('\t')) {
        return Err(fault(1, "`=== draws` needs the values that the reference is to draw")
            .help("write them as in `=== draws 3 6`, and quote one that has a blank, as in `=== draws 'ice cream'`"));
    }
    Ok(case)
}

fn add_named(assignment: &Contents, paths: &[Name], files: &mut Files) -> Result<()> {
    paths.iter().try_for_each(|path| add_own(&existing(assignment, path)?, files))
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

/// Every `cases/NAME.in` and `cases/NAME.calls` of an assignment.
pub(super) fn read_all(assignment: &Contents) -> Result<BTreeMap<String, Case>> {
    let folder = assignment.root.join("cases");
    let mut cases = BTreeMap::new();
    if !folder.is_dir() {
        return Ok(cases);
    }
    for entry in WalkDir::new(&folder).min_depth(1).max_depth(1) {
        let entry = entry.reading(&folder)?;
        let file_name = entry.file_name().to_string_lossy();
        let Some((name, extension)) = file_name.rsplit_once('.').filter(|_| !file_name.starts_with('.')) else {
            continue;
        };
        let case = match extension {
            "in" | "IN" => {
                let case = with_input(without_script(assignment, name)?, saved::read_bytes(entry.path())?);
                with_draws(case, entry.path())?
            }
            "calls" | "CALLS" => {
                Case { calls: true, script: super::calls::read(entry.path())?, ..without_script(assignment, name)? }
            }
            _ => continue,
        };
        let calls = case.calls;
        if cases.insert(name.to_owned(), case).is_some_and(|other| other.calls != calls) {
            return Err(Error::input(format!("{} has both {name}.in and {name}.calls", folder.display()))
                .help("give one of them another name"));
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
