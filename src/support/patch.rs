//! Applies a unified diff to files: an instructor's repair of a submission, or the change that makes a sample.

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};

use crate::support::files::{File, Files};

/// The changes in `diff`, a file each.
pub fn parse(diff: &str) -> Result<Vec<FilePatch<'_, str>>, String> {
    let parts: Result<Vec<_>, _> = PatchSet::parse(diff, ParseOptions::unidiff()).collect();
    let parts = parts.map_err(|cause| cause.to_string())?;
    if parts.is_empty() { Err("it changes no file".into()) } else { Ok(parts) }
}

/// A changed copy of `files`, or why `diff`, whose lines end in `\n`, does not fit them.
pub fn apply(diff: &str, files: &Files) -> Result<Files, String> {
    let mut files = files.clone();
    for part in parse(diff)? {
        let hunks = part.patch().as_text().ok_or("it is a binary patch")?;
        let (old, new) = match part.operation() {
            FileOperation::Delete(path) => {
                files.remove(&find(&files, &[path])?);
                continue;
            }
            FileOperation::Create(path) => {
                let text = diffy::apply("", hunks).map_err(|cause| cause.to_string())?;
                files.insert(new_name(path)?, File::new(text));
                continue;
            }
            FileOperation::Modify { original, modified } => (original, modified),
            FileOperation::Rename { from, to } | FileOperation::Copy { from, to } => (from, to),
        };
        let name = find(&files, &[old, new])?;
        let text = diffy::apply(&files[&name].text(), hunks)
            .map_err(|_| format!("{name} does not hold the lines that it changes"))?;
        let repaired = File { executable: files[&name].executable, ..File::new(text) };
        files.insert(name, repaired);
    }
    Ok(files)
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

fn new_name(path: &str) -> Result<String, String> {
    let name = path.strip_prefix("b/").unwrap_or(path);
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
