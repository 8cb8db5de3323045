//! Makes an assignment of the tests that a course already has.
//!
//! A reader for each layout gives a [`Course`]; [`write`] makes the assignment's files of that, and [`solution`] tries
//! the instructor's program on them.

mod classroom;
mod expected;
mod kattis;
mod pairs;
mod solution;
mod suites;
mod write;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::Table;
use walkdir::WalkDir;

use super::author::init;
use crate::load;
use crate::model::assignment::FILE_NAME;
use crate::support::error::{Context, Error, Result};
use crate::support::escape::{self, count};
use crate::support::files::Files;

/// The most files in a folder of tests.
const MOST_FILES: usize = 20_000;
const MOST_NAMED: usize = 8;

/// A course's tests, whatever their layout was.
#[derive(Default)]
struct Course {
    /// What was found, as it follows "found".
    kind: String,
    tests: Vec<Test>,
    items: Vec<Item>,
    /// Top-level keys and tables of `assignment.toml`.
    settings: Table,
    /// More files of the assignment.
    files: Files,
    /// Each says what was left out, and why.
    left_out: Vec<String>,
    notes: Vec<String>,
}

#[derive(Default)]
struct Test {
    name: String,
    input: String,
    /// `None` if it must come from a solution.
    expected: Option<String>,
    /// The input is calls, and what is expected a value.
    calls: bool,
    /// Its `[case.NAME]`.
    settings: Table,
    files: Files,
}

/// A line of the rubric.
#[derive(Default)]
struct Item {
    id: String,
    title: String,
    /// By default, one for each case or test.
    points: Option<f64>,
    cases: Vec<String>,
    /// More keys of its table.
    settings: Table,
}

impl Course {
    /// Sets a key of a top-level table.
    fn set(&mut self, table: &str, key: &str, value: impl Into<toml::Value>) {
        let table = self.settings.entry(table).or_insert_with(|| Table::new().into());
        table.as_table_mut().map(|table| table.insert(key.into(), value.into()));
    }

    /// Adds a test to an item, under a name that no other has.
    fn add(&mut self, mut test: Test, item: usize) {
        let plain = slug(&test.name);
        let names = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
        test.name = names
            .into_iter()
            .find(|name| self.tests.iter().all(|other| !other.name.eq_ignore_ascii_case(name)))
            .unwrap_or(plain);
        self.items[item].cases.push(test.name.clone());
        self.tests.push(test);
    }

    /// A visible item and a hidden one. One that gets no cases is not written.
    fn with_two_items(kind: &str, [visible, hidden]: [(&str, &str); 2]) -> Self {
        let item = |(id, title): (&str, &str)| Item { id: id.into(), title: title.into(), ..Item::default() };
        let hidden = Item { settings: Table::from_iter([("hidden".into(), true.into())]), ..item(hidden) };
        Self { kind: kind.into(), items: vec![item(visible), hidden], ..Self::default() }
    }

    fn leave_out(&mut self, names: &[impl AsRef<str>], why: &str) {
        self.left_out.extend((!names.is_empty()).then(|| format!("{}: {why}", escape::first_few(names, MOST_NAMED))));
    }
}

/// A name for a case or an item.
fn slug(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "test".into() } else { words.join("-").chars().take(80).collect() }
}

/// A folder of tests, and the paths of its files.
struct Folder {
    root: PathBuf,
    names: BTreeSet<String>,
}

impl Folder {
    fn read(root: &Path) -> Result<Self> {
        let is_litter = |name: &str| {
            name.starts_with('.') && name != ".github" || ["__MACOSX", "__pycache__", "Thumbs.db"].contains(&name)
        };
        let mut names = BTreeSet::new();
        let walk = WalkDir::new(root).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())) {
            let entry = entry.reading(root)?;
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
            names.extend(entry.file_type().is_file().then(|| name.to_string_lossy().into_owned()));
            if names.len() > MOST_FILES {
                return Err(Error::input(format!("{} holds more than {MOST_FILES} files", root.display()))
                    .help("name the folder of one exercise's tests"));
            }
        }
        Ok(Self { root: root.into(), names })
    }

    fn text(&self, name: &str) -> Result<String> {
        crate::support::saved::read(&self.root.join(name))
    }
}

fn read(tests: &Path) -> Result<Course> {
    if tests.is_file() && tests.extension().is_some_and(|extension| extension == "json") {
        let above = tests.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let root = if above.ends_with(".github/classroom") { above.join("../..") } else { above.into() };
        return classroom::read(&Folder::read(&root)?, tests);
    }
    if tests.is_file() {
        return Err(Error::input(format!("{} is a file, not a folder of tests", tests.display()))
            .help("name the folder that holds the tests; unpack an archive first"));
    }
    let folder = Folder::read(tests)?;
    if let Some(name) = folder.names.iter().find(|name| name.rsplit('/').next() == Some("autograding.json")) {
        return classroom::read(&folder, &tests.join(name));
    }
    if kattis::is_package(&folder) {
        return kattis::read(&folder);
    }
    let course = pairs::read(&folder)?;
    Ok(if course.tests.iter().all(|test| test.expected.is_none() && !test.calls) {
        suites::read(&folder)?.unwrap_or(course)
    } else {
        course
    })
}

/// Writes an assignment in `dir`. Returns what to tell the user, a line each.
pub fn import(dir: &Path, tests: &Path, solution: Option<&Path>) -> Result<Vec<String>> {
    init::refuse_existing(dir, [FILE_NAME])?;
    let mut course = read(tests)?;
    if solution.is_none() {
        let (kept, open): (Vec<Test>, Vec<Test>) =
            std::mem::take(&mut course.tests).into_iter().partition(|test| test.expected.is_some());
        let open: Vec<String> = open.into_iter().map(|test| test.name).collect();
        course.tests = kept;
        course.items.iter_mut().for_each(|item| item.cases.retain(|case| !open.contains(case)));
        course.leave_out(&open, "there is no expected output; `--solution` would give one");
    }
    course.items.retain(|item| !item.cases.is_empty() || item.settings.contains_key("suite"));
    if course.items.is_empty() {
        let left_out: String = course.left_out.iter().map(|line| format!("\nleft out {line}")).collect();
        return Err(Error::input(format!("found no test in {}{left_out}", tests.display())).help(
            "name pairs such as 1.in and 1.out, a Kattis package, a folder with autograding.json, or a suite of unit tests",
        ));
    }
    let mut files = write::files(&mut course);
    let source = solution.map(|path| init::named_solution(dir, path, &mut files)).transpose()?;
    let text = write::text(&course, &init::name_of(dir), source.as_deref());
    init::finish(dir, files, text)?;
    let assignment = load::assignment(dir)?;

    let hidden = course.tests.iter().filter(|test| assignment.is_hidden(&test.name)).count();
    let hidden = if hidden > 0 { format!(", {hidden} of them hidden") } else { String::new() };
    let tests = course.items.iter().map(write::size).sum();
    let mut said =
        vec![format!("found {}: {}{hidden}, for {} points", course.kind, count(tests, "test"), assignment.max_score())];
    said.extend(course.left_out.iter().map(|line| format!("left out {line}")));
    said.extend(course.notes.iter().map(|note| format!("note: {note}")));
    if source.is_some() {
        said.extend(solution::try_out(assignment, &course)?);
    }
    said.push(format!("wrote {}", dir.join(FILE_NAME).display()));
    Ok(said)
}
