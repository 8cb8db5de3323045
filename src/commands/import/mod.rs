//! Makes an assignment from the tests that a course already has.
//!
//! Each layout has a reader, which returns a [`Course`]. The reader also lists everything that affects a score and
//! cannot be imported. [`write`] turns the course into the assignment's files, and [`solution`] tries the instructor's
//! program on them. [`checks`] makes sure that the assignment can be both passed and failed.

mod checks;
mod classroom;
mod expected;
mod folder;
mod gradescope;
mod kattis;
mod kattis_groups;
mod libraries;
mod pairs;
mod solution;
mod students_tests;
mod suites;
mod unread;
mod vpl;
mod write;

use std::path::Path;
use std::sync::Arc;

use toml::Table;

use self::classroom::steps;
use self::folder::Folder;
use super::author::init;
use crate::build::{Builder, names};
use crate::course::intake;
use crate::grade::Grader;
use crate::load;
use crate::model::assignment::FILE_NAME;
use crate::sandbox::Sandbox;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::escape::{self, count};
use crate::support::files::Files;

const MOST_NAMED: usize = 8;

/// What is imported.
struct Source {
    folder: Folder,
    /// The instructor's solution, as it would be taken in from a student.
    solution: Option<Files>,
    /// Runs the course's unit tests, to find out which tests there are.
    builder: Builder,
}

/// What came of an import.
pub struct Imported {
    /// What to tell the user, a line each.
    pub said: Vec<String>,
    /// No check found a fault in the assignment.
    pub is_ready: bool,
}

/// A course's tests, whatever their layout was.
#[derive(Default)]
struct Course {
    /// A description of the layout, which completes the message "found ...".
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
    /// Each says why the assignment is not ready to grade.
    faults: Vec<String>,
    /// The folder is a repository, so any code in it is a starter or a solution and can be graded as a submission.
    is_repository: bool,
    /// Which commands are tests was guessed. Only a program that passes them shows that the guess was right.
    needs_a_pass: bool,
    /// Why the assignment is not ready if the folder's own code already passes every test.
    fault_if_finished: Option<String>,
}

#[derive(Default)]
struct Test {
    name: String,
    input: String,
    /// `None` if it must come from a solution.
    expected: Option<String>,
    /// The input is a function call, and `expected` is its return value.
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
    /// The item's points. The default is the sum of its criteria, or else one point for each case or test.
    points: Option<f64>,
    cases: Vec<String>,
    /// More keys of its table.
    settings: Table,
    criteria: Vec<Criterion>,
}

/// Cases or tests that earn their points only if all of them pass.
struct Criterion {
    id: String,
    title: String,
    points: f64,
    /// `cases` or `tests`, and their names.
    checks: (&'static str, Vec<String>),
}

impl Criterion {
    fn new(id: &str, title: &str, points: f64, key: &'static str, names: Vec<String>) -> Self {
        Self { id: id.replace('/', "."), title: title.into(), points, checks: (key, names) }
    }
}

impl Course {
    /// Sets a key of a top-level table.
    fn set(&mut self, table: &str, key: &str, value: impl Into<toml::Value>) {
        let table = self.settings.entry(table).or_insert_with(|| Table::new().into());
        table.as_table_mut().map(|table| table.insert(key.into(), value.into()));
    }

    /// Adds a test to an item, under a name that no other has. Returns that name.
    fn add(&mut self, mut test: Test, item: usize) -> String {
        let plain = slug(&test.name);
        let names = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
        test.name = names
            .into_iter()
            .find(|name| self.tests.iter().all(|other| !other.name.eq_ignore_ascii_case(name)))
            .unwrap_or(plain);
        let name = test.name.clone();
        self.items[item].cases.push(name.clone());
        self.tests.push(test);
        name
    }

    /// Adds files to `given/`. Each is supplied to any student who does not hand in a file of that name.
    fn give(&mut self, files: &Files) {
        if !files.is_empty() {
            self.files.extend(files.iter().map(|(path, file)| (format!("given/{path}"), file.clone())));
            self.set("build", "supply", vec!["given"]);
            let sources: Vec<&String> = files.keys().filter(|name| names::is_source(name)).collect();
            self.notes.extend((!sources.is_empty()).then(|| {
                format!(
                    "students get {} from given/; see that no answer is there",
                    escape::first_few(&sources, MOST_NAMED)
                )
            }));
        }
    }

    /// A visible item and a hidden one. One that gets no cases is not written.
    fn with_two_items(kind: &str, [visible, hidden]: [(&str, &str); 2]) -> Self {
        let item = |(id, title): (&str, &str)| Item { id: id.into(), title: title.into(), ..Item::default() };
        let hidden = Item { settings: Table::from_iter([("hidden".into(), true.into())]), ..item(hidden) };
        Self { kind: kind.into(), items: vec![item(visible), hidden], ..Self::default() }
    }

    /// Names the files of input whose bytes a program will not get as they are.
    fn name_unknown_encodings(&mut self, folder: &Folder, inputs: impl Iterator<Item = impl AsRef<str>>) {
        let inputs: Vec<_> = inputs.filter(|name| folder.has_unknown_encoding(name.as_ref())).collect();
        self.leave_out(&inputs, "its bytes as they are; it is not UTF-8, and programs get it as UTF-8");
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

/// A program's arguments, as a shell reads them. A quote that is never closed, as in `it's`, is a part of its word.
fn arguments(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(String::from).collect())
}

/// The folder that `tests` names, or that the file of tests belongs to.
fn root_of(tests: &Path) -> Result<std::path::PathBuf> {
    if !tests.is_file() {
        return Ok(tests.into());
    }
    if tests.extension().is_none_or(|extension| !["json", "yml", "yaml", "cases"].iter().any(|it| extension == *it)) {
        return Err(Error::input(format!("{} is a file, not a folder of tests", tests.display()))
            .help("name the folder that holds the tests; unpack an archive first"));
    }
    let above = tests.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let is_of_github = above.ends_with(".github/classroom") || above.ends_with(".github/workflows");
    Ok(if is_of_github { above.join("../..") } else { above.into() })
}

fn read(source: &Source, tests: &Path) -> Result<Course> {
    const JSON: &str = "GitHub Classroom's autograding.json";
    let folder = &source.folder;
    if tests.is_file() && tests.extension().is_some_and(|extension| extension == "json") {
        return classroom::read(source, JSON, steps::of_json(tests)?);
    }
    unread::refuse_lookalike(folder)?;
    if let [name, others @ ..] = &steps::find_workflows(folder)[..] {
        let workflow = match (folder.yaml(name), folder.called("autograding.json").next()) {
            (Err(_), Some(json)) => {
                let mut course = classroom::read(source, JSON, steps::of_json(&folder.root.join(json))?)?;
                course.leave_out(&[name], "it is not YAML, so GitHub cannot run it either");
                return Ok(course);
            }
            (workflow, _) => workflow?,
        };
        let mut course = classroom::read(source, "GitHub Classroom's workflow", steps::of_workflow(folder, &workflow))?;
        course.leave_out(&Vec::from_iter(folder.called("autograding.json")), "the workflow has taken its place");
        course.leave_out(others, &format!("it has tests and points too, and only {name} was read"));
        return Ok(course);
    }
    if let [name, others @ ..] = &Vec::from_iter(folder.called("autograding.json"))[..] {
        if let Some((inner, _)) = name.split_once("/.github/").filter(|_| !name.starts_with(".github/")) {
            let inner = folder.root.join(inner);
            if !others.is_empty() {
                return Err(Error::input(format!("{} holds several repositories", folder.root.display()))
                    .help(format!("name one, such as {}", inner.display())));
            }
            return read(&Source::new(&inner, source.solution.clone())?, &inner);
        }
        let mut course = classroom::read(source, JSON, steps::of_json(&folder.root.join(name))?)?;
        course.leave_out(others, &format!("it has tests and points too, and only {name} was read"));
        return Ok(course);
    }
    if kattis::is_package(folder) {
        return kattis::read(folder);
    }
    if let Some(name) = vpl::find(folder)? {
        return vpl::read(folder, name);
    }
    match gradescope::own_script_in(folder)? {
        Some(entry) => read_autograder(source, entry),
        None => read_by_content(source),
    }
}

/// Imports a Gradescope autograder as a whole if running it reveals its tests. Otherwise imports the unit tests or the
/// pairs that it contains.
fn read_autograder(source: &Source, entry: &str) -> Result<Course> {
    let why = match gradescope::own_script::read(source, entry)? {
        Ok(course) => return Ok(course),
        Err(why) => format!("{entry} was run, and could not be taken as it is: {why}"),
    };
    let mut course = read_by_content(source).map_err(|error| match error.exit_code() {
        2 => Error::input(format!("{}\n{why}", error.message())).help(error.next_step().unwrap_or("")),
        _ => error,
    })?;
    if course.items.iter().all(|item| write::size(item) == 0) {
        return Err(Error::input(why).help("name a solution, with the files and folders that a student would hand in"));
    }
    if !course.tests.is_empty() {
        course.leave_out(&[entry], "its points, groups, limits and comparison are lost");
        unread::doubt_pairs(source, &mut course, entry);
    }
    course.notes.push(why);
    Ok(course)
}

/// Reads a folder in which no file of a platform says what the tests are.
fn read_by_content(source: &Source) -> Result<Course> {
    let folder = &source.folder;
    // Beside unit tests, files such as `1.in` and `savedOut.txt` are most likely their data.
    let mut pairs = pairs::read(folder)?;
    let has_pairs = pairs.tests.iter().any(|test| test.calls || test.expected.is_some() && !test.input.is_empty());
    let found = pairs::find(&mut folder.names.iter().map(String::as_str).collect());
    let inputs: Vec<&str> = found.into_iter().map(|(_, input, _)| input).collect();
    if !has_pairs || suites::is_graded_by_tests(folder)? || suites::is_data_of_tests(folder, &inputs)? {
        if let Some(course) = suites::read(source)? {
            return Ok(course);
        }
    } else {
        pairs.leave_out(
            &suites::files_of_tests(folder)?,
            "unit tests beside the pairs; to import those, name their folder",
        );
    }
    let has_inputs_to_solve = source.solution.is_some() && !pairs.tests.is_empty();
    match classroom::own_workflow::find(folder) {
        Some(name) if has_pairs || has_inputs_to_solve => {
            pairs.leave_out(&[name], "beside the pairs it is not read. Its points and its comparison are lost");
        }
        Some(name) => {
            let course = classroom::own_workflow::read(source, name)?;
            if !course.items.is_empty() {
                return Ok(course);
            }
            pairs.left_out.splice(0..0, course.left_out);
        }
        None => {}
    }
    unread::refuse_or_name(source, &mut pairs)?;
    if source.solution.is_none() {
        pairs.faults.extend(checks::several_exercises(folder, &inputs));
        pairs.faults.extend(checks::missing_arguments(folder, &pairs.tests)?);
    }
    Ok(pairs)
}

impl Source {
    fn new(root: &Path, solution: Option<Files>) -> Result<Self> {
        let folder = Folder::read(root)?;
        Ok(Self { folder, solution, builder: Builder::new(Arc::new(Sandbox::detect()?), Cache::open()?) })
    }
}

/// Takes out the tests that have no expected output, and the items that are then empty.
fn leave_out_open_tests(course: &mut Course) {
    let open: Vec<String> = course.tests.extract_if(.., |test| test.expected.is_none()).map(|test| test.name).collect();
    for item in &mut course.items {
        item.cases.retain(|case| !open.contains(case));
        for Criterion { checks: (_, names), .. } in item.criteria.iter_mut().filter(|it| it.checks.0 == "cases") {
            names.retain(|case| !open.contains(case));
        }
        item.criteria.retain(|criterion| !criterion.checks.1.is_empty());
    }
    course.leave_out(&open, "there is no expected output; `--solution` would give one");
}

/// Writes an assignment in `dir`, and checks it.
pub fn import(dir: &Path, tests: &Path, solution: Option<&Path>) -> Result<Imported> {
    init::refuse_existing(dir, [FILE_NAME])?;
    let handed_in = |path: &Path| {
        intake::submission(path, &[])?.files.map_err(|why| {
            Error::input(format!("cannot take {} for a solution: {why}", path.display()))
                .help("name its file or folder")
        })
    };
    let source = Source::new(&root_of(tests)?, solution.map(handed_in).transpose()?)?;
    let mut course = read(&source, tests)?;
    if solution.is_none() {
        leave_out_open_tests(&mut course);
    }
    course.items.retain(|item| write::size(item) > 0);
    if course.items.is_empty() {
        let left_out: String = course.left_out.iter().map(|line| format!("\nleft out {line}")).collect();
        return Err(Error::input(format!("found no test in {}{left_out}", tests.display())).help(
            "name pairs such as 1.in and 1.out, a Kattis package, a repository of GitHub Classroom, VPL's cases, or unit tests",
        ));
    }
    course.fault_if_finished = students_tests::look_for(&source.folder, &mut course)?;
    let mut files = write::files(&mut course);
    let reference = solution.map(|path| init::named_solution(dir, path, &mut files)).transpose()?;
    let text = write::text(&course, &init::name_of(dir), reference.as_deref());
    init::finish(dir, files, text)?;
    let assignment = load::assignment(dir)?;

    let is_hidden = |item: &&Item| item.settings.contains_key("hidden");
    let hidden: usize = course.items.iter().filter(is_hidden).map(write::size).sum();
    let hidden = if hidden > 0 { format!(", {hidden} of them hidden") } else { String::new() };
    let tests = count(course.items.iter().map(write::size).sum(), "test");
    let mut said = vec![format!("found {}: {tests}{hidden}, for {} points", course.kind, assignment.max_score())];
    let disagreements = match solution {
        Some(_) if !course.tests.is_empty() => solution::try_out(assignment, &mut course)?,
        _ => Vec::new(),
    };
    let trusted = source.solution.as_ref().filter(|_| disagreements.is_empty());
    course.faults.extend(checks::contradictions(&course.tests));
    let grader = Grader::new(load::assignment(dir)?)?.scores_only(true);
    checks::grade(&grader, trusted, &mut course)?;
    if solution.is_none() && course.is_repository {
        checks::grade_own_code(&grader, &source, &mut course)?;
    }

    said.extend(course.left_out.iter().map(|line| format!("left out {line}")));
    said.extend(course.notes.iter().map(|note| format!("note: {note}")));
    said.extend(disagreements);
    if trusted.is_some() && course.faults.is_empty() {
        said.push("the solution passes every test, and is the reference".into());
    }
    said.push(format!("wrote {}", dir.join(FILE_NAME).display()));
    said.extend(course.faults.iter().map(|fault| format!("not ready to grade: {fault}")));
    Ok(Imported { said, is_ready: course.faults.is_empty() })
}
