//! Makes the students' copy of an assignment.
//!
//! Nothing is copied unless a visible case or the build needs it, and `assignment.toml` is written anew from its
//! values, so no comment and no stray file can give anything away.

mod layout;
mod update;

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use toml::{Table, Value};

use self::update::Destination;
use crate::build::outside::SuiteRun;
use crate::commands::review;
use crate::frames::screen;
use crate::grade::Grader;
use crate::load;
use crate::model::answers::{self, KeptAnswers};
use crate::model::assignment::{Assignment, Case, Check, FILE_NAME, FrameRule, Name, TestRunner};
use crate::model::snapshot;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, File, Files};

const HEADING: &str = "# The students' copy. Check your work with `framegrade check THIS_FOLDER YOUR_PROGRAM`.\n\
    # A hidden item stands here without its cases, and is left for the course to grade.\n\n";
/// The only keys of a hidden item that the students' copy keeps.
const PUBLIC_KEYS_OF_HIDDEN_ITEM: [&str; 4] = ["id", "title", "points", "hidden"];

/// What the students' copy holds.
pub struct Published {
    pub cases: usize,
    pub hidden_items: usize,
    /// The copy was written into a students' repository, together with a workflow.
    pub is_repository: bool,
    pub notes: Vec<String>,
}

/// Writes the students' copy to `out`, or updates the one that is there, once it has been tried with the model
/// solution.
///
/// With `wheel`, which is framegrade's wheel or its address, `out` is the repository that students start from.
pub fn publish(grader: &Grader, out: &Path, wheel: Option<&str>) -> Result<Published> {
    let assignment = &grader.assignment;
    let whole = |path: &Path| path.canonicalize().ok();
    if whole(&assignment.root).zip(whole(out)).is_some_and(|(own, out)| own.starts_with(out)) {
        return Err(Error::input(format!("{} holds the assignment itself, with all its secrets", out.display()))
            .help("name another folder for the students' copy"));
    }
    let destination = Destination::open(out, wheel.is_some())?;
    let wheel = wheel.map_or_else(|| destination.wheel(), layout::wheel)?;
    let mut visible = assignment.graded_cases();
    visible.retain(|case| !case.hidden);
    let mut copy = StudentCopy { assignment, solutions: solutions(assignment), files: Files::new(), notes: Vec::new() };
    let mut table: Table = assignment.text.parse().doing("read assignment.toml again")?;
    remove_secrets(grader, &visible, &mut table);
    remove_hidden_suites(assignment, &mut table)?;
    name_expected_files(grader, &mut table)?;
    copy.add_cases(grader, &visible)?;
    let named = copy.add_named(&mut table)?;
    copy.remove_hidden(&named);
    if assignment.compares_values() && assignment.reference_strings.is_some() {
        let cases = visible.iter().map(|case| case.name.as_str()).collect();
        let pieces = grader.comparer().learnt(assignment).iter().flat_map(|learnt| learnt.literal_text(&cases));
        let text: String = pieces.map(|piece| piece + "\n").collect();
        copy.files.insert(format!("snapshots/{}", crate::model::load::strings::FILE_NAME), File::new(text));
    }
    copy.files.insert(FILE_NAME.into(), File::new(format!("{HEADING}{table}")));
    let kept = KeptAnswers::read(&assignment.root)?.for_students();
    if !kept.0.is_empty() {
        copy.files.insert(answers::FILE_NAME.into(), File::new(kept.text()?));
    }
    check_copy(grader, &copy.files)?;
    if assignment.reference.is_some() {
        let untested = |error| vec![format!("the snapshots were not tested: {error}")];
        copy.notes.extend(stale_snapshots(grader).unwrap_or_else(untested));
    }
    let is_repository = destination.is_repository();
    let contents = if is_repository {
        layout::repository(assignment, copy.files, wheel)
    } else {
        layout::folder(assignment, copy.files)
    };
    copy.notes.extend(destination.write(contents)?);
    let hidden_items = assignment.items.iter().filter(|item| item.hidden).count();
    Ok(Published { cases: visible.len(), hidden_items, is_repository, notes: copy.notes })
}

/// A note on each snapshot that the reference no longer matches.
fn stale_snapshots(grader: &Grader) -> Result<Vec<String>> {
    let mut runs = review::play_references(grader)?;
    runs.retain(|run| load::snapshots::read(&run.path).is_ok_and(|stored| !review::same(&stored, &run.transcript)));
    let advice = "is out of date: the reference now differs. Record and review it, then publish again";
    Ok(runs.iter().map(|run| format!("{} {advice}", review::tidy(&run.path).display())).collect())
}

/// Removes the reference, the hidden cases and all other secrets from the settings.
fn remove_secrets(grader: &Grader, visible: &[&Case], table: &mut Table) {
    let is_visible = |name: &str| visible.iter().any(|case| case.name == name);
    let keep_visible = |of: &mut Table| {
        if let Some(Value::Array(cases)) = of.get_mut("cases") {
            cases.retain(|case| case.as_str().is_some_and(is_visible));
        }
    };
    table.retain(|key, _| !["reference", "snapshots", "probe"].contains(&key));
    if let Some(Value::Table(cases)) = table.get_mut("case") {
        cases.retain(|name, _| is_visible(name));
    }
    edit_tables(table, "item", |item| {
        keep_visible(item);
        edit_tables(item, "criterion", |criterion| {
            criterion.remove("hidden_cases");
            keep_visible(criterion);
            true
        });
        if item.get("hidden") == Some(&Value::Boolean(true)) {
            item.retain(|key, _| PUBLIC_KEYS_OF_HIDDEN_ITEM.contains(&key));
            item.insert("by_hand".into(), true.into());
        }
        true
    });
    edit_tables(table, "alternative", |alternative| {
        alternative.retain(|key, _| ["name", "cases"].contains(&key));
        keep_visible(alternative);
        alternative.get("cases").and_then(Value::as_array).is_none_or(|cases| !cases.is_empty())
    });
    let mut frames = grader.assignment.frames.iter();
    edit_tables(table, "frame", |_| !frames.next().is_some_and(|frame| is_secret(grader, frame)));
}

/// Removes the suites that no visible item uses. Fails if students need a suite that also holds hidden tests.
fn remove_hidden_suites(assignment: &Assignment, table: &mut Table) -> Result<()> {
    let Some(Value::Table(suites)) = table.get_mut("suite") else { return Ok(()) };
    let visible = assignment.criteria().filter(|(id, _)| !assignment.items[id.item].hidden);
    let used: Vec<&Name> = visible
        .filter_map(|(_, it)| if let Check::Suite(check) = &it.check { Some(&check.tool) } else { None })
        .collect();
    suites.retain(|name, _| used.iter().any(|used| **used == *name));
    if let Some(suite) = used.iter().find(|suite| assignment.suites[&****suite].runner == Some(TestRunner::Gradescope))
    {
        return Err(assignment
            .error_at(
                suite,
                format!("students need the suite `{suite}`, a whole autograder that may hold the solution"),
            )
            .help("mark its items `hidden = true`, and give students cases or another suite to check with"));
    }
    match used.into_iter().find(|suite| !crate::grade::outside::hidden_patterns(assignment, suite).is_empty()) {
        None => Ok(()),
        Some(suite) => Err(assignment
            .error_at(suite, format!("students need the suite `{suite}`, which also holds hidden tests"))
            .help("move those to a suite of their own")),
    }
}

/// Writes out each suite's `expects`, whose default comes from the model solution that the copy lacks. A student's
/// `lab5.py` is then tested as `leap.py` by their own `check`, as it is by `grade`.
fn name_expected_files(grader: &Grader, table: &mut Table) -> Result<()> {
    let (Some(Value::Table(suites)), Some(model)) = (table.get_mut("suite"), grader.model()?) else { return Ok(()) };
    for (name, written) in suites.iter_mut() {
        let suite = &grader.assignment.suites[name];
        let paths = SuiteRun::of(&grader.assignment, suite, &Files::new(), &model)?.expected_paths();
        // Java's files are placed by their classes, whatever their names are.
        let needs_paths = suite.expects.is_empty() && suite.runner != Some(TestRunner::Junit) && !paths.is_empty();
        if needs_paths && let Value::Table(written) = written {
            written.insert("expects".into(), paths.into());
        }
    }
    Ok(())
}

/// Edits each `[[key]]`, and keeps those for which `edit` says so.
fn edit_tables(table: &mut Table, key: &str, mut edit: impl FnMut(&mut Table) -> bool) {
    if let Some(Value::Array(tables)) = table.get_mut(key) {
        tables.retain_mut(|value| value.as_table_mut().is_some_and(&mut edit));
    }
}

/// Whether a `[[frame]]` rule could reveal hidden output. That is so if only hidden cases print a line that matches its
/// pattern, and no visible criterion uses the frame.
fn is_secret(grader: &Grader, frame: &FrameRule) -> bool {
    let assignment = &grader.assignment;
    let Some(pattern) = &frame.start else { return false };
    let printed = |hidden: bool| {
        let runs = grader.snapshots().iter().filter(|(case, _)| assignment.is_hidden(case) == hidden);
        let mut turns = runs.flat_map(|(_, runs)| runs).flat_map(|run| &run.turns);
        turns.any(|turn| screen::lines(&turn.output).iter().any(|line| pattern.is_match(line)))
    };
    let mut visible = assignment.criteria().filter(|(id, _)| !assignment.items[id.item].hidden);
    !visible.any(|(_, criterion)| criterion.check.frames().iter().any(|name| *name == *frame.name))
        && printed(true)
        && !printed(false)
}

/// Where the reference, the model solution and the alternatives lie.
fn solutions(assignment: &Assignment) -> BTreeSet<PathBuf> {
    let reference = assignment.reference.iter();
    let alternatives = assignment.alternatives.iter();
    let sources = (reference.clone().flat_map(|reference| [&reference.source, &reference.model]))
        .chain(alternatives.clone().map(|alternative| &alternative.source));
    let commands = reference.map(|reference| &reference.command).chain(alternatives.map(|other| &other.command));
    let paths = sources.flatten().filter_map(|source: &Name| assignment.root.join(&**source).canonicalize().ok());
    let words = commands.flatten().flatten().filter_map(|word| assignment.root.join(word).canonicalize().ok());
    let shared = assignment.root.join("files").canonicalize().ok();
    let is_data = |path: &PathBuf| shared.as_ref().is_some_and(|shared| path.starts_with(shared));
    paths.chain(words.filter(|path| path.is_file() && !is_data(path))).collect()
}

struct StudentCopy<'a> {
    assignment: &'a Assignment,
    solutions: BTreeSet<PathBuf>,
    files: Files,
    notes: Vec<String>,
}

impl StudentCopy<'_> {
    fn add_cases(&mut self, grader: &Grader, visible: &[&Case]) -> Result<()> {
        let assignment = self.assignment;
        for case @ Case { name, .. } in visible {
            self.files.insert(case.path(), File::new(case.script_text()));
            for (alternative, run) in
                assignment.recorded_from(name).zip(grader.snapshots().get(name).into_iter().flatten())
            {
                let path = assignment.snapshot_path(name, alternative);
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                self.files.insert(format!("snapshots/{file}"), File::new(snapshot::file_text(name, run)));
            }
        }
        let own = visible.iter().map(|case| format!("cases/{}.files", case.name));
        for folder in own.chain(["files".into(), "starter".into()]).filter(|path| assignment.root.join(path).exists()) {
            self.add(&folder)?;
        }
        Ok(())
    }

    /// Copies the files that the settings name, and makes the settings name the copies. Returns their paths there.
    fn add_named(&mut self, table: &mut Table) -> Result<Vec<String>> {
        let mut added = Vec::new();
        let mut paths = Vec::new();
        for (section, value) in table.iter_mut() {
            let keys: &[&str] = match section.as_str() {
                "build" => &["replace", "supply", "driver"],
                "referee" => &["source", "command"],
                _ => &["files"],
            };
            texts_under(keys, value, false, &mut paths);
        }
        for path in paths.into_iter().filter(|path| !path.is_empty()) {
            if self.assignment.root.join(&*path).exists() {
                *path = self.add(path)?;
                added.push(path.clone());
            }
        }
        if self.assignment.referee.is_some() {
            self.notes.push("`check` runs the referee, so students need it too".into());
        }
        Ok(added)
    }

    /// Removes the files of hidden cases that were copied as part of a folder. One that the visible settings name too,
    /// in `named`, stays.
    fn remove_hidden(&mut self, named: &[String]) {
        let hidden = self.assignment.case_settings.iter().filter(|(case, _)| self.assignment.is_hidden(case));
        for secret in hidden.flat_map(|(_, settings)| settings.files.iter().flatten()).map(|path| path_in_copy(path)) {
            let within = |inner: &str, outer: &str| Path::new(inner).starts_with(outer);
            let wanted = |name: &str| named.iter().any(|path| within(name, path) && within(path, &secret));
            self.files.retain(|name, _| !within(name, &secret) || wanted(name));
        }
    }

    /// Copies a file or folder of the assignment. Returns its path in the copy.
    fn add(&mut self, path: &str) -> Result<String> {
        let from = self.assignment.root.join(path);
        let whole = from.canonicalize().reading(&from)?;
        let hidden = ["cases", "samples"].map(|folder| self.assignment.root.join(folder)).into_iter();
        let secret = hidden.chain([self.assignment.snapshots_folder()]).filter_map(|path| path.canonicalize().ok());
        if let Some(secret) = self.solutions.iter().cloned().chain(secret).find(|secret| secret.starts_with(&whole)) {
            return Err(Error::input(format!("students need `{path}`, which would give away {}", secret.display()))
                .help("move what they need to a folder of its own, and name that in assignment.toml"));
        }
        if self.solutions.iter().any(|solution| whole.starts_with(solution)) {
            self.notes.push(format!("`{path}` is part of a solution, and is in the copy since the settings name it"));
        }
        let to = path_in_copy(path);
        for (name, file) in files::read(&from)? {
            self.files.insert(if from.is_dir() { format!("{to}/{name}") } else { to.clone() }, file);
        }
        Ok(to)
    }
}

/// Collects each text in `value` that stands, however deep, under one of `keys`.
fn texts_under<'a>(keys: &[&str], value: &'a mut Value, under: bool, found: &mut Vec<&'a mut String>) {
    match value {
        Value::String(text) if under => found.push(text),
        Value::Array(values) => values.iter_mut().for_each(|value| texts_under(keys, value, under, found)),
        Value::Table(table) => {
            for (key, value) in table.iter_mut() {
                texts_under(keys, value, under || keys.contains(&key.as_str()), found);
            }
        }
        _ => {}
    }
}

/// Where a path stands in the copy. One that leaves the assignment's folder goes under `outside`.
fn path_in_copy(path: &str) -> String {
    let parts = Path::new(path).components().filter(|part| *part != Component::CurDir);
    let part = |part: Component| match part {
        Component::Normal(name) => name.to_string_lossy().into_owned(),
        _ => "outside".into(),
    };
    parts.map(part).collect::<Vec<_>>().join("/")
}

/// Fails unless the copy loads, and gives the model solution all the visible points.
fn check_copy(grader: &Grader, copy: &Files) -> Result<()> {
    let folder = tempfile::tempdir().doing("make a temporary folder")?;
    files::write(copy, folder.path())?;
    let theirs = Grader::new(load::assignment(folder.path()).doing("make a students' copy that loads")?)?;
    let Some(model) = grader.model()? else { return Ok(()) };
    let result = theirs.grade(&model).result;
    if theirs.has_full_marks(&result) {
        return Ok(());
    }
    grader.check_model()?;
    // The copy is not to blame if the original fails this program too. That can happen when the reference serves as the
    // model solution, since it may be in another language or break a source rule.
    if !grader.has_full_marks(&grader.grade(&model).result) {
        return Ok(());
    }
    let why = result.mistakes.first().map(|mistake| mistake.summary.clone()).or(result.reason).unwrap_or_default();
    Err(Error::input(format!("the model solution would not pass in the students' copy: {why}"))
        .help("a visible case may need a file that a hidden one names; name it in the visible case's `files` too"))
}
