//! Lays the sources out for similarity checkers: `subs/` and `base/` for JPlag and Moss, `info.csv` and `joined/` for
//! Dolos.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::spreadsheet::{table, text_cell};
use super::{ExportJob, remark};
use crate::course::class;
use crate::course::intake;
use crate::model::results::{Submission, file_name};
use crate::support::error::{Context, Error, Result};
use crate::support::escape;
use crate::support::files::{self, File, Files};
use crate::support::saved;

pub(super) fn write(job: &ExportJob, earlier: &[PathBuf], out: &Path, remarks: &mut Vec<String>) -> Result<()> {
    if out.exists() && fs::read_dir(out).reading(out)?.next().is_some() {
        return Err(Error::input(format!("{} is not empty", out.display())).help("give --out a new folder"));
    }
    let starter = job.options.starter.as_deref().map(starter).transpose()?;
    let mut info = vec![["filename", "full_name", "label", "created_at", "ignored"].map(String::from).to_vec()];
    let (mut groups, mut without_source) = (BTreeSet::new(), Vec::new());
    for submission in &job.results.submissions {
        let student = &submission.student;
        // A group's members share their files, so only the first of them is exported.
        if student.group.as_ref().is_some_and(|group| !groups.insert((group, &submission.files_key))) {
            continue;
        }
        let sources = stored(job.dir, submission);
        let id = spaceless(&submission.id);
        let Some(joined) = lay_out(sources, out, &format!("subs/{id}"), &format!("joined/{id}"))? else {
            without_source.push(submission);
            continue;
        };
        let created = student.submitted.map(|time| time.strftime("%Y-%m-%d %H:%M:%S +0000").to_string());
        let name = text_cell(student.name.as_ref().unwrap_or(&submission.id));
        info.push(vec![joined, name, submission.status.name().into(), created.unwrap_or_default(), "false".into()]);
    }
    let count = info.len() - 1;
    if count == 0 {
        return Err(Error::input(format!("{} stores no submission's source", job.dir.display()))
            .help("name the whole folder that `framegrade grade` wrote, with its details"));
    }
    for (year, dir) in (1..).zip(earlier) {
        let (label, before) = (dir.display().to_string(), info.len());
        each_of(dir, |id, sources| {
            let own = format!("{year}-{}", spaceless(id));
            let joined = lay_out(sources, out, &format!("old/{own}"), &format!("joined/old/{own}"))?;
            info.extend(
                joined.map(|joined| vec![joined, text_cell(id), text_cell(&label), String::new(), "false".into()]),
            );
            Ok(())
        })?;
        remarks.push(format!(
            "old/{year}-* are {} of {}.",
            escape::count(info.len() - before, "submission"),
            escape::line(&label)
        ));
    }
    if let Some(joined) = lay_out(starter.into_iter().flatten(), out, "base", "starter")? {
        info.push(vec![joined, "Starter code".into(), "starter".into(), String::new(), "true".into()]);
    }
    saved::write(&out.join("info.csv"), table(info)?)?;
    remarks.extend(remark("Left out, having no source", without_source));
    remarks.push(format!("Wrote the sources of {} to {}.", escape::count(count, "submission"), out.display()));
    Ok(())
}

/// A submission's sources, whether or not they were built. A file such as `main.cpp.txt` is named `main.cpp`.
fn stored(dir: &Path, submission: &Submission) -> Vec<(String, String)> {
    let detail = class::read_detail(dir, &submission.id).unwrap_or_default();
    let unbuilt =
        detail.unbuilt.into_iter().filter_map(|(name, text)| Some((name.trim_end_matches(".txt").to_owned(), text?)));
    let unbuilt = unbuilt.filter(|(name, _)| detail.sources.is_empty() && intake::is_source(name));
    unbuilt.collect::<Vec<_>>().into_iter().chain(detail.sources).collect()
}

/// Calls `take` with the id and the sources of each student of an earlier year. `dir` is an output folder, or a class
/// as it was handed in.
fn each_of(dir: &Path, mut take: impl FnMut(&str, Vec<(String, String)>) -> Result<()>) -> Result<()> {
    if dir.join("results.json").is_file() {
        return class::read_results(dir)?.submissions.iter().try_for_each(|one| take(&one.id, stored(dir, one)));
    }
    let sources = |entry: &intake::Entry| entry.open(&[]).map(|opened| texts(opened.files.unwrap_or_default()));
    intake::class(dir)?.entries.iter().try_for_each(|entry| take(&entry.id, sources(entry)?))
}

fn texts(files: Files) -> Vec<(String, String)> {
    files.into_iter().filter(|(name, _)| intake::is_source(name)).map(|(name, file)| (name, file.text())).collect()
}

fn starter(path: &Path) -> Result<Vec<(String, String)>> {
    let files = intake::submission(path, &[])?.files.map_err(|reason| {
        Error::input(format!("{}: {reason}", path.display()))
            .help("give --starter the files that students started from")
    })?;
    Ok(texts(files))
}

/// One step of a path, safe to store, and without the spaces that Moss cannot take.
fn spaceless(name: &str) -> String {
    file_name(name).replace(' ', "%20")
}

/// Writes `sources` into `folder`. Also writes them concatenated into one file, which is named `joined` plus their
/// extension. Returns that file's name, or `None` if there is no source.
fn lay_out(
    sources: impl IntoIterator<Item = (String, String)>,
    out: &Path,
    folder: &str,
    joined: &str,
) -> Result<Option<String>> {
    let mut sources: Vec<(String, String)> = sources.into_iter().filter(|(_, text)| !text.trim().is_empty()).collect();
    let extension = |name: &str| name.rsplit_once('.').map_or("txt".into(), |(_, extension)| spaceless(extension));
    // Headers come first, so that the joined file reads as the compiler sees it and takes the last one's extension.
    sources.sort_by_key(|(name, _)| (intake::is_source(name), !extension(name).starts_with('h')));
    let Some((last, _)) = sources.last() else { return Ok(None) };
    let joined = format!("{joined}.{}", extension(last));
    let whole: Vec<&str> = sources.iter().map(|(_, text)| text.as_str()).collect();
    let mut files = Files::from([(joined.clone(), File::new(whole.join("\n")))]);
    for (name, text) in &sources {
        let steps: Vec<String> = name.split('/').map(spaceless).collect();
        files.insert(format!("{folder}/{}", steps.join("/")), File::new(text));
    }
    fs::create_dir_all(out).writing(out)?;
    files::write(&files, out)?;
    Ok(Some(joined))
}
