//! Explains what went wrong with a file that a program is to keep: it used another name, or left the file as it was.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::compare::Compared;
use crate::model::assignment::{Assignment, Case};
use crate::model::results::{Detail, Mistake, Unchecked};
use crate::model::transcript::Transcript;
use crate::support::escape::{line, quote};
use crate::support::files::{self, Files};

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""([^"\n]{1,200})"|'([^'\n]{1,200})'"#).expect("it is valid"));
/// The most file names in a source that are compared with each other.
const MOST_NAMES: usize = 100;

/// What a run did with the files that the rubric looks at.
#[derive(Debug, Clone, Default)]
pub struct Kept {
    /// Those that are still as the case supplied them, though the reference changes them.
    untouched: Vec<String>,
    /// Files that the program made under a name similar to an expected one.
    others: Vec<String>,
}

impl Kept {
    pub fn of(case: &Case, expected: &Transcript, actual: &Transcript) -> Self {
        let is_untouched = |name: &&String| {
            let (supplied, left) = (case.files.get(*name).map(|file| &file.bytes[..]), actual.files.get(*name));
            supplied.is_some() && supplied == left.map(Vec::as_slice) && left != expected.files.get(*name)
        };
        Self {
            untouched: case.written.iter().filter(is_untouched).cloned().collect(),
            others: actual.files.keys().filter(|name| !case.written.contains(name)).cloned().collect(),
        }
    }
}

pub fn explain(assignment: &Assignment, runs: &BTreeMap<String, Compared>, sources: &Files, detail: &mut Detail) {
    let case_of = |mistake: &Mistake| assignment.cases.get(mistake.case.as_ref()?);
    let file_of = |mistake: &Mistake| {
        let mut criteria = assignment.criteria();
        let (_, of) =
            criteria.find(|(id, it)| assignment.items[id.item].id == *mistake.item && it.id == *mistake.criterion)?;
        of.check.file().map(|name| name.to_string())
    };
    let kept = |mistake: &Mistake| Some(&runs.get(mistake.case.as_ref()?)?.kept);
    let mistakes = &mut detail.result.mistakes;
    for mistake in mistakes.iter_mut() {
        if let Some(file) =
            file_of(mistake).filter(|file| kept(mistake).is_some_and(|kept| kept.untouched.contains(file)))
        {
            mistake.summary =
                format!("Your program did not change the file {}: it is still as the case supplied it.", quote(&file));
            // Show no comparison of the file, since the program did not write its content.
            mistake.at = None;
        }
    }
    let is_visible = |mistake: &Mistake| case_of(mistake).is_some_and(|case| !case.hidden);
    let restarts = |mistake: &&mut Mistake| is_visible(mistake) && case_of(mistake).and_then(Case::restart).is_some();
    if let Some(mistake) = mistakes.iter_mut().find(restarts).filter(|_| assignment.shared_files.is_empty()) {
        mistake.summary.insert_str(0, &two_names(sources).unwrap_or_default());
    }
    let cases = mistakes.iter().filter(|mistake| is_visible(mistake)).filter_map(case_of);
    let mut wanted: Vec<&String> = cases.flat_map(|case| case.written.iter().chain(case.files.keys())).collect();
    wanted.sort();
    wanted.dedup();
    let literals = if wanted.is_empty() { Vec::new() } else { literals(sources) };
    let is_known = |name: &str| {
        assignment.cases.values().any(|case| case.files.contains_key(name) || case.written.iter().any(|it| it == name))
    };
    for name in wanted {
        let is_meant = |used: &str| files::is_nearly(used, name) && !is_known(used);
        let is_spelt_right = literals.iter().any(|(text, _)| text == name);
        let written = mistakes
            .iter()
            .filter(|it| is_visible(it))
            .filter_map(kept)
            .flat_map(|kept| &kept.others)
            .find(|used| is_meant(used));
        // If the source also has the right name, a similar one may be a backup. It then counts only if it differs just
        // in letter case, or if that file was written.
        let named = literals.iter().find(|(text, _)| {
            is_meant(text) && (!is_spelt_right || text.eq_ignore_ascii_case(name) || written == Some(text))
        });
        let Some(used) = named.map(|(text, _)| text).or(written).cloned() else { continue };
        let is_about = |mistake: &Mistake| is_visible(mistake) && file_of(mistake).as_ref() == Some(name);
        let has_it = |mistake: &Mistake| {
            is_visible(mistake) && case_of(mistake).is_some_and(|case| case.files.contains_key(name))
        };
        let Some(first) = mistakes.iter().position(is_about).or_else(|| mistakes.iter().position(has_it)) else {
            continue;
        };
        let place = named.map_or(String::new(), |(_, place)| format!(" at {}", line(place)));
        let how = if used.eq_ignore_ascii_case(name) { " Letter case counts in the name of a file." } else { "" };
        let sentence =
            format!("Your program uses the file {}{place}, but it must be {}.{how}", quote(&used), quote(name));
        let alike: Vec<Mistake> = mistakes.extract_if(first + 1.., |mistake| is_about(mistake)).collect();
        let replaces = is_about(&mistakes[first]);
        let first = &mut mistakes[first];
        first.summary = if replaces { sentence } else { format!("{sentence}\n{}", first.summary) };
        for Mistake { item, criterion, title, cost, signature, unchecked, .. } in alike {
            let own = Unchecked { item, criterion, title, cost, signature: Some(signature.clone()) };
            let signed =
                |part: Unchecked| Unchecked { signature: part.signature.clone().or(Some(signature.clone())), ..part };
            first.unchecked.extend([own].into_iter().chain(unchecked).map(signed));
        }
    }
}

/// Reports two similar file names in the source, such as `scores.txt` and `score.txt`. Even if any name is allowed, a
/// program must not save under one name and load under another.
fn two_names(sources: &Files) -> Option<String> {
    let is_file = |text: &str| !text.contains(' ') && text.rsplit_once('.').is_some_and(|(_, end)| end.len() > 1);
    let names: Vec<_> = literals(sources).into_iter().filter(|(text, _)| is_file(text)).take(MOST_NAMES).collect();
    let mut pairs = names.iter().flat_map(|first| names.iter().map(move |second| [first, second]));
    let pair = pairs.find(|[first, second]| first.0 != second.0 && files::is_nearly(&first.0, &second.0))?;
    let [first, second] = pair.map(|(text, place)| format!("{} at {}", quote(text), line(place)));
    Some(format!("Your program uses {first}, but {second}. Those are two different files.\n"))
}

/// The texts in quotes, each with its `FILE:LINE`.
fn literals(sources: &Files) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, file) in sources {
        for (text, number) in file.text().lines().zip(1..) {
            let found = LITERAL.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
            all.extend(
                found.map(|found| (found.as_str().trim_start_matches("./").to_owned(), format!("{name}:{number}"))),
            );
        }
    }
    all
}
