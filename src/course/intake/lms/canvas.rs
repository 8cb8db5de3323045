//! Canvas: a flat zip of `<name>[_LATE]_<user id>_<attachment id>_<file>`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{TEXT_ENTRY, entry_of, original};
use crate::course::intake::node::Node;
use crate::course::intake::{Class, names};
use crate::languages::Language;
use crate::support::error::Result;
use crate::support::files::Files;

/// What Canvas put in a file's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name<'a> {
    /// The student's or group's name, run together; none under anonymous grading.
    pub student: Option<&'a str>,
    pub late: bool,
    pub user: &'a str,
    /// The attachment's id and its name; none for a text or link entry.
    pub file: Option<(u128, &'a str)>,
}

/// Reads a name of the download.
pub fn parse(name: &str) -> Option<Name<'_>> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let rest = r"_(?:(?<attachment>[0-9]{1,30})_(?<file>.+)|(?:text|link)\.html)$";
        [r"^(?<late>LATE_)?anon_(?<user>[A-Za-z0-9]+)", r"^(?<student>[\w-]*?)(?<late>_(?i:late))?_(?<user>[0-9]+)"]
            .map(|start| Regex::new(&format!("(?s){start}{rest}")).expect("a valid pattern"))
    });
    let found = FORMS.iter().find_map(|form| form.captures(name))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    let file = part("attachment").and_then(|id| id.parse().ok()).zip(part("file"));
    Some(Name { student: part("student"), late: part("late").is_some(), user: part("user")?, file })
}

/// Every way to parse a name. `team_1_4107_88213_a.c` may be `a.c` from user 4107 of the group "Team_1", or `88213_a.c`
/// from user 1.
///
/// There are at most two readings, since Canvas removes the underscores around any number in the middle of a student's
/// or group's name.
pub fn readings(name: &str) -> impl Iterator<Item = Name<'_>> {
    let first = parse(name);
    let second = first.as_ref().filter(|first| !first.late).and_then(|first| {
        let (student, rest) = name.split_at(first.student?.len() + 1 + first.user.len());
        let [_, user, attachment, file] = rest.splitn(4, '_').collect::<Vec<_>>()[..] else { return None };
        let attachment = attachment.parse().ok().filter(|_| !attachment.starts_with(['0', '+']) && !file.is_empty())?;
        Some(Name { student: Some(student), late: false, user, file: Some((attachment, file)) })
    });
    // For a group such as "Team_1", the name of a text entry can also be read as an uploaded file `text.html`.
    let typed =
        first.as_ref().filter(|first| matches!(first.file, Some((_, "text.html" | "link.html"))) && !first.late);
    let typed = typed.and_then(|first| {
        let (student, rest) = name.split_at(first.student?.len() + 1 + first.user.len());
        Some(Name { student: Some(student), late: false, user: rest.split('_').nth(1)?, file: None })
    });
    first.into_iter().chain(second.or(typed))
}

/// Chooses a reading for each child whose name has two. The ids in one download are of a similar size, so the reading
/// that is nearest to the ids of the unambiguous names wins.
fn read_all(children: &[Node]) -> Vec<Option<Name<'_>>> {
    let all: Vec<Vec<Name>> = children.iter().map(|child| readings(&child.name).collect()).collect();
    let size = |name: &Name| Some([name.user.parse::<f64>().ok()?.ln_1p(), (name.file?.0 as f64).ln_1p()]);
    let clear: Vec<&Name> = all.iter().filter(|readings| readings.len() == 1).flatten().collect();
    let known: BTreeSet<_> = clear.iter().map(|name| (name.student, name.user)).collect();
    let sizes: Vec<[f64; 2]> = clear.into_iter().filter_map(size).collect();
    let usual = [0, 1].map(|part| sizes.iter().map(|size| size[part]).sum::<f64>() / sizes.len().max(1) as f64);
    let oddness = |name: &Name| size(name).map(|size| (size[0] - usual[0]).abs() + (size[1] - usual[1]).abs());
    let mut uploads = BTreeMap::<u128, usize>::new();
    all.iter().filter_map(|readings| readings.first()?.file).for_each(|(id, _)| *uploads.entry(id).or_default() += 1);
    let is_groups = |first: &Name, second: &Name| {
        if let Some(sure) = [first, second].iter().position(|name| known.contains(&(name.student, name.user))) {
            return sure == 1;
        }
        let Some(((attachment, _), (other, _))) = first.file.zip(second.file) else { return first.user.len() < 3 };
        // The second reading wins if the first would give two uploads one id. With no unambiguous name to compare, it
        // also wins if the first one's user id is as small as a group's number.
        uploads[&attachment] > 1
            || if sizes.is_empty() {
                first.user.len() < 3 && other > attachment
            } else {
                oddness(second) < oddness(first)
            }
    };
    let choose = |readings: &Vec<Name<'_>>| matches!(&readings[..], [first, second] if is_groups(first, second));
    all.iter().map(|readings| readings.get(usize::from(choose(readings))).cloned()).collect()
}

/// Whether the names only look like Canvas's, as `lab_2026_1_one.c` or `one_2026_10_03.c` do.
///
/// In a real download no two uploads share an id, and one user has one name.
pub(super) fn is_coincidence(children: &[Node]) -> bool {
    let names: Vec<Name> = read_all(children).into_iter().flatten().collect();
    let uploads: Vec<_> = names.iter().filter_map(|name| Some((name.user, name.file?.0))).collect();
    let mut named = BTreeMap::new();
    (uploads.len() > 1 && uploads.iter().all(|upload| *upload == uploads[0]))
        || names.iter().any(|name| *named.entry(name.user).or_insert(name.student) != name.student)
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut named: Vec<(&Node, Option<Name>)> = children.iter().zip(read_all(&children)).collect();
    named.sort_by_key(|(_, name)| Reverse(name.as_ref().and_then(|name| Some(name.file?.0))));
    let mut entries = BTreeMap::new();
    for (child, name) in named {
        let Some(name) = name else {
            class.stray(child, "Canvas");
            continue;
        };
        let entry = entry_of(&mut entries, name.user);
        entry.suffixed = true;
        entry.student.name = name.student.filter(|name| !name.is_empty()).map(Into::into);
        entry.student.marked_late |= name.late;
        entry.student.came_as.push(child.name.clone());
        match name.file {
            Some((_, file)) => entry.parts.push(original(child, file).into_part()),
            None => class.ignore(&child.name, TEXT_ENTRY),
        }
    }
    class.entries.extend(entries.into_values());
    Ok(())
}

/// The names that `name` may have had before Canvas added `-1` or `-<uuid>` in front of one of its extensions.
pub fn unsuffixed(name: &str) -> Vec<String> {
    static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[1-9][0-9]?)(\.|$)").expect("a valid pattern")
    });
    let without = |found: regex::Captures<'_>| {
        let whole = found.get(0).filter(|whole| whole.start() > 0)?;
        Some(format!("{}{}{}", &name[..whole.start()], &found[1], &name[whole.end()..]))
    };
    SUFFIX.captures_iter(name).filter_map(without).collect()
}

/// Removes the suffix that Canvas adds to a repeated upload, so that `main-1.py` becomes `main.py`. This is done only
/// if the assignment or the student's own code asks for the restored name.
pub(in crate::course::intake) fn restore_names(
    files: &mut Files,
    newest_first: &[&str],
    expected: &[String],
    notes: &mut Vec<String>,
) {
    if newest_first.iter().all(|name| unsuffixed(name).is_empty()) {
        return;
    }
    let wanted = wanted_names(files, expected);
    let mut settled = BTreeSet::new();
    for &name in newest_first {
        let restored = unsuffixed(name).into_iter().find(|plain| wanted.contains(plain));
        let plain = restored.filter(|_| !wanted.contains(name)).unwrap_or(name.into());
        if !settled.insert(plain.clone()) {
            if plain != name && files.remove(name).is_some() {
                notes.push(format!("{name} was left out: a later upload of {plain} was graded."));
            }
        } else if plain != name
            && !files.keys().any(|path| path.strip_prefix(&plain).is_some_and(|rest| rest.starts_with('/')))
            && let Some(file) = files.remove(name)
        {
            let replaced =
                if files.insert(plain.clone(), file).is_some() { ", in place of the earlier upload" } else { "" };
            notes.push(format!("Canvas renamed {plain} to {name}; it was graded as {plain}{replaced}."));
        }
    }
}

/// The expected names, the usual ones, and those that the sources include, import, open or declare.
fn wanted_names(files: &Files, expected: &[String]) -> BTreeSet<String> {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r#"["'<](?:\./)?(?<file>[^\s"'<>/]+\.[A-Za-z+]+)["'>]"#,
            r"(?m:^[ \t]*(?:from|import)[ \t]+)(?<py>[\w, \t]+)",
            r"\b(?:class|interface|enum|record)\s+(?<java>\w+)",
            r"\bmod\s+(?<rs>\w+)",
            r#"["']\./(?<js>[\w-]+)["']"#,
        ];
        Regex::new(&forms.join("|")).expect("a valid pattern")
    });
    let usual = ["Makefile", "makefile", "Cargo.toml", "package.json"];
    let mut wanted: BTreeSet<String> = usual.into_iter().map(Into::into).collect();
    wanted.extend(Language::all().map(|language| language.main_file().to_lowercase()));
    wanted.extend(expected.iter().filter_map(|path| path.rsplit('/').next()).map(Into::into));
    for (_, file) in files.iter().filter(|(name, _)| names::is_source(name)) {
        for found in MENTION.captures_iter(&file.text()) {
            wanted.extend(found.name("file").map(|file| file.as_str().to_owned()));
            for extension in ["py", "java", "rs", "js"] {
                let words = found.name(extension).map_or("", |words| words.as_str()).split([',', ' ', '\t']);
                wanted.extend(words.filter(|word| !word.is_empty()).map(|word| format!("{word}.{extension}")));
            }
        }
    }
    // If `Board.h` is wanted, so are the sources with the same stem, such as `Board.cpp`.
    let stems: Vec<String> = wanted
        .iter()
        .filter_map(|name| name.strip_suffix(".h").or(name.strip_suffix(".hpp")))
        .map(Into::into)
        .collect();
    wanted.extend(stems.iter().flat_map(|stem| ["c", "cc", "cpp"].map(|extension| format!("{stem}.{extension}"))));
    wanted
}
