//! Applies a unified diff to files: an instructor's repair of a submission, or the change that makes a sample.

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};

use crate::files::{File, Files};

/// Splits `diff` into one patch for each file.
pub fn parse(diff: &str) -> Result<Vec<FilePatch<'_, str>>, String> {
    let by_git = diff.lines().any(|line| line.starts_with("diff --git "));
    let options = if by_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let parts: Result<Vec<_>, _> = PatchSet::parse(diff, options).collect();
    let parts = parts.map_err(|cause| cause.to_string())?;
    if parts.is_empty() { Err("it changes no file".into()) } else { Ok(parts) }
}

/// Applies `diff` to a copy of `handed`, or says why it does not apply. The lines of `diff` must end in `\n`.
pub fn apply(diff: &str, handed: &Files) -> Result<Files, String> {
    let (parts, mut files) = (parse(diff)?, handed.clone());
    // `diff -N` dates the side on which a file is absent to 1970.
    let is_absent = |side: &str, path: &str| {
        let dated = diff.lines().filter_map(|line| line.strip_prefix(side)?.split_once('\t'));
        dated.into_iter().any(|(name, date)| {
            name.trim_matches('"') == path && ["1970-01-01", "1969-12-31"].iter().any(|day| date.starts_with(day))
        })
    };
    let is_new = |old: &str| is_absent("--- ", old);
    let roots = roots(&parts, handed, is_new);
    let mut made = Files::new();
    for part in &parts {
        let hunks = part.patch().as_text();
        let changed = |name: &str, file: &File| {
            let hunks = hunks.ok_or(format!("its change of {name} is binary"))?;
            let text = diffy::apply(&file.text(), hunks)
                .map_err(|_| format!("{name} does not hold the lines that it changes"))?;
            Ok::<_, String>(if hunks.hunks().is_empty() {
                file.clone()
            } else {
                File { executable: file.executable, ..File::new(text) }
            })
        };
        let (from, to, keep) = match part.operation() {
            // Skip git's entries for binary litter such as `.DS_Store`. They have no hunks, and such files are no part
            // of a submission.
            FileOperation::Create(_) if hunks.is_none() => continue,
            FileOperation::Delete(path) | FileOperation::Modify { original: path, .. }
                if hunks.is_none() && find(handed, &[path]).is_err() =>
            {
                continue;
            }
            FileOperation::Delete(path) => (Some(find(handed, &[path])?), None, false),
            FileOperation::Create(path) => (None, Some(new_name(path, path, &roots)?), false),
            FileOperation::Modify { original, modified } if is_new(original) => {
                (None, Some(new_name(original, modified, &roots)?), false)
            }
            FileOperation::Modify { original, modified } => {
                let name = find(handed, &[original, modified])?;
                (Some(name.clone()), (!is_absent("+++ ", modified)).then_some(name), false)
            }
            FileOperation::Rename { from, to } => {
                (Some(find(handed, &[from])?), Some(new_name(to, to, &roots)?), false)
            }
            FileOperation::Copy { from, to } => (Some(find(handed, &[from])?), Some(new_name(to, to, &roots)?), true),
        };
        if let Some(to) = to {
            // A series of commits may change one file twice.
            let before = from
                .as_ref()
                .map_or(File::new(""), |from| made.get(from).filter(|_| *from == to).unwrap_or(&handed[from]).clone());
            made.insert(to.clone(), changed(from.as_ref().unwrap_or(&to), &before)?);
        }
        if !keep && let Some(from) = from {
            files.remove(&from);
        }
    }
    files.extend(made);
    Ok(files)
}

/// The prefixes, such as `b/s0042/`, that stand for the submission's folder in the diff. They are learnt from the paths
/// of files that the submission already has.
fn roots(parts: &[FilePatch<'_, str>], files: &Files, is_new: impl Fn(&str) -> bool) -> Vec<String> {
    let paths = parts.iter().flat_map(|part| match part.operation() {
        FileOperation::Modify { original, modified } if !is_new(original) => vec![modified.to_string()],
        FileOperation::Delete(path) => vec![path.replacen("a/", "b/", 1)],
        FileOperation::Rename { from, .. } | FileOperation::Copy { from, .. } => {
            vec![from.to_string(), format!("b/{from}")]
        }
        _ => Vec::new(),
    });
    paths.filter_map(|path| Some(path.strip_suffix(&find(files, &[&path]).ok()?)?.to_owned())).collect()
}

/// The file that a diff's header means, from whichever folder the diff was made.
fn find(files: &Files, paths: &[&str]) -> Result<String, String> {
    let within = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|r| r.is_empty() || r.ends_with('/'));
    let base = |path: &str| path.rsplit('/').next().unwrap_or("").to_owned();
    let by_path = paths.iter().find_map(|path| files.keys().filter(|name| within(path, name)).max_by_key(|n| n.len()));
    let namesakes: Vec<&String> = files.keys().filter(|name| paths.iter().any(|p| base(p) == base(name))).collect();
    match (by_path, namesakes.as_slice()) {
        (Some(name), _) | (None, &[name]) => Ok(name.clone()),
        _ => {
            let names: Vec<&str> = files.keys().take(10).map(String::as_str).collect();
            Err(format!("it changes {}, and the files are {}", paths[0], names.join(", ")))
        }
    }
}

/// The name, within the submission, of a file that the diff adds. `path` is from its `+++` line, and `old` is from its
/// `---` line.
fn new_name(old: &str, path: &str, roots: &[String]) -> Result<String, String> {
    let within_root = roots.iter().filter_map(|root| path.strip_prefix(root.as_str())).min_by_key(|name| name.len());
    let mut tails = path.match_indices('/').map(|(at, _)| &path[at..]);
    let in_both = tails.find(|tail| old != path && old.ends_with(tail)).map(|tail| &tail[1..]);
    let name = within_root.or(in_both).or(path.strip_prefix("b/")).unwrap_or(path);
    let outside = name.split('/').any(|part| matches!(part, "" | "." | ".."));
    if outside { Err(format!("it adds {path}, which is no plain path in the submission")) } else { Ok(name.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(diff: &str, name: &str, text: &str) -> Result<Files, String> {
        super::apply(diff, &Files::from([(name.to_owned(), File::new(text))]))
    }

    #[test]
    fn a_patch_fits_however_the_source_was_saved_and_wherever_the_diff_was_made() {
        for (old, new) in [("a/main.c", "b/main.c"), ("class/s1/lab/main.c\t2026-02-03", "fixed.c"), ("x", "main.c")] {
            let diff = format!("--- {old}\n+++ {new}\n@@ -1,2 +1,2 @@\n one\n-two!!\n+two\n");
            let files = apply(&diff, "lab/main.c", "\u{feff}one\r\ntwo!!\r\n").unwrap();
            assert_eq!(files["lab/main.c"].text(), "one\ntwo\n");
            assert!(apply(&diff, "lab/main.c", "one\ntwo\n").unwrap_err().contains("does not hold the lines"));
        }
    }

    #[test]
    fn a_patch_adds_no_file_outside_the_submission() {
        let add = |path: &str| apply(&format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+x\n"), "main.c", "");
        assert!(add("b/lab.h").unwrap().contains_key("lab.h"));
        assert!(add("b/../lab.h").is_err() && add("/lab.h").is_err());
    }
}
