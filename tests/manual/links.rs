//! Every link of the manual leads to a file and a heading that exist, and every page can be reached from the README.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

use crate::{anchor, in_repository};

/// A page without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked() {
    let link = Regex::new(r"\]\(([^)#:\s]*)(?:#([^)\s]+))?\)").unwrap();
    let readme = in_repository("README.md").canonicalize().unwrap();
    let (mut reached, mut unread, mut broken) = (BTreeSet::from([readme.clone()]), vec![readme], Vec::new());
    while let Some(page) = unread.pop() {
        for found in link.captures_iter(&prose(&page)) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading =
                |target: &PathBuf| found.get(2).is_none_or(|it| anchors(target).contains(&it.as_str().into()));
            match target.canonicalize().ok().filter(has_heading) {
                Some(target) if is_page(&target) && reached.insert(target.clone()) => unread.push(target),
                Some(_) => {}
                None => broken.push(format!("{}: {}", page.display(), &found[0])),
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    let files =
        WalkDir::new(in_repository("docs")).into_iter().map(|entry| entry.unwrap().path().canonicalize().unwrap());
    let unlinked: Vec<PathBuf> = files.filter(|path| is_page(path) && !reached.contains(path)).collect();
    assert!(unlinked.is_empty(), "no page links to {unlinked:#?}");
}
