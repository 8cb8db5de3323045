//! Blackboard: a flat zip of `<Assignment>_<user>_attempt_<time>_<file>`, with a receipt for each attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::{original, text};
use crate::course::intake::node::Node;
use crate::course::intake::{Class, Entry, names};
use crate::model::results::Student;
use crate::support::error::Result;

/// What Blackboard put in a file's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name<'a> {
    /// `<Assignment>_<user>`. Either may hold underscores.
    pub stem: &'a str,
    pub time: DateTime,
    /// None for the receipt.
    pub file: Option<&'a str>,
}

/// Reads a name of the download. The word `attempt` may be in any language.
pub fn parse(name: &str) -> Option<Name<'_>> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^(.+?_.+?)_\p{L}+_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$").expect("a valid pattern")
    });
    let found = FORM.captures(name)?;
    let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found[2]).ok()?;
    Some(Name { stem: found.get(1)?.as_str(), time, file: found.get(3).map(|file| file.as_str()) })
}

/// What a receipt says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Receipt {
    pub name: Option<String>,
    pub user: Option<String>,
    /// Each file's name in the download, and the name that the student gave it.
    pub files: BTreeMap<String, String>,
}

/// Reads a receipt by its layout, since its labels are translated.
pub fn receipt(text: &str) -> Receipt {
    let value = |line: &str| line.split_once(':').map(|(_, value)| names::decode(value.trim().as_bytes()));
    let who = text.lines().next().and_then(value).unwrap_or_default();
    let (name, user) = match who.strip_suffix(')').and_then(|who| who.rsplit_once('(')) {
        Some((name, user)) => (name.trim(), Some(user.to_owned())),
        None => (who.as_str(), None),
    };
    // The files come last. What the student typed stands above them and is not trusted.
    let listed = text.lines().rev().take_while(|line| line.is_empty() || line.starts_with(['\t', ' ']));
    let values: Vec<String> = listed.filter_map(value).collect();
    let files = values.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect();
    Receipt { name: Some(name.to_owned()).filter(|name| !name.is_empty()), user, files }
}

#[derive(Default)]
struct Attempt {
    receipt: Receipt,
    receipt_name: Option<String>,
    /// Each file as it came, and as the student named it.
    files: Vec<(String, Node)>,
}

/// Attempts by the stem of their names, then by time.
type Attempts = BTreeMap<String, BTreeMap<DateTime, Attempt>>;

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut attempts = Attempts::new();
    let mut listed_in = BTreeMap::new();
    for child in children.iter().filter(|child| child.is_file()) {
        if let Some(Name { stem, time, file: None }) = parse(&child.name) {
            let receipt = receipt(&text(child)?);
            listed_in.extend(receipt.files.keys().map(|stored| (stored.clone(), (stem, time))));
            let attempt = Attempt { receipt, receipt_name: Some(child.name.clone()), files: Vec::new() };
            attempts.entry(stem.into()).or_default().insert(time, attempt);
        }
    }
    for child in &children {
        let (stem, time, file) = match (parse(&child.name), listed_in.get(&child.name)) {
            (Some(Name { file: None, .. }), _) => continue,
            (Some(Name { stem, time, file: Some(file) }), _) => (stem, time, file),
            (None, Some(&(stem, time))) => (stem, time, child.name.as_str()),
            (None, None) => {
                class.stray(child, "Blackboard");
                continue;
            }
        };
        let attempt = attempts.entry(stem.into()).or_default().entry(time).or_default();
        let file = attempt.receipt.files.get(&child.name).map_or(file, String::as_str);
        attempt.files.push((child.name.clone(), original(child, file).into_part()));
    }
    let titles = titles(&attempts);
    let mut by_user: BTreeMap<String, BTreeMap<(DateTime, String), Attempt>> = BTreeMap::new();
    for (stem, theirs) in attempts {
        let after_title =
            titles.iter().rev().find_map(|title| stem.strip_prefix(title)).filter(|user| !user.is_empty());
        let user = stated_user(&stem, &theirs).or(after_title).or(stem.rsplit('_').next()).unwrap_or(&stem).to_owned();
        by_user
            .entry(user)
            .or_default()
            .extend(theirs.into_iter().map(|(time, attempt)| ((time, stem.clone()), attempt)));
    }
    for (user, theirs) in by_user {
        class.add_attempts(theirs.into_iter().map(|((time, _), attempt)| attempt.entry(&user, time)).collect());
    }
    Ok(())
}

/// The user whom a receipt names, if the stem agrees.
fn stated_user<'a>(stem: &str, attempts: &'a BTreeMap<DateTime, Attempt>) -> Option<&'a str> {
    let mut users = attempts.values().filter_map(|attempt| attempt.receipt.user.as_deref());
    users.find(|user| !user.is_empty() && stem.strip_suffix(user).is_some_and(|title| title.ends_with('_')))
}

/// The assignment's title followed by `_`, which starts each stem. It comes from the receipts, of which there may be
/// several versions. Without receipts, it is the longest common prefix of the stems that ends in `_`.
fn titles(attempts: &Attempts) -> BTreeSet<String> {
    let stated = attempts.iter().filter_map(|(stem, theirs)| stem.strip_suffix(stated_user(stem, theirs)?));
    let mut titles: BTreeSet<String> = stated.map(Into::into).collect();
    if let (true, Some(first)) = (titles.is_empty(), attempts.keys().next()) {
        let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
        titles.extend(starts.find(|start| attempts.keys().all(|stem| stem.starts_with(start))).map(Into::into));
    }
    titles
}

impl Attempt {
    fn entry(self, id: &str, time: DateTime) -> Entry {
        let (mut came_as, parts): (Vec<String>, Vec<Node>) = self.files.into_iter().unzip();
        came_as.extend(self.receipt_name);
        let student = Student { name: self.receipt.name, submitted_local: Some(time), came_as, ..Student::default() };
        Entry { id: id.into(), student, parts, ..Entry::default() }
    }
}
