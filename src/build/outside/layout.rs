//! Merges a suite's files and a student's into one folder. The tests must come from the course, and the code under test
//! must come from the student.

use std::collections::BTreeSet;

use super::SuiteRun;
use super::recognise::{holds_tests, is_in_test_folder, is_named_as_test, is_test_code, python_imports};
use crate::build::{Language, names};
use crate::languages::java;
use crate::model::assignment::TestRunner;
use crate::support::files::{self, File, Files};

/// A student's files that would configure a runner, or pass for its report.
const RUNNER_SETTINGS: [&str; 9] = [
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "junit-platform.properties",
    "report.xml",
];
/// A student's files that a test would take for its framework. `Test.java` hides the `@Test` of `org.junit.*`.
const FRAMEWORK_FILES: [&str; 7] =
    ["Test.java", "Assert.java", "Assertions.java", "catch.hpp", "catch_amalgamated.hpp", "gtest.h", "gmock.h"];
const FRAMEWORK_FOLDERS: [&str; 7] =
    ["org/junit/", "junit/", "org/hamcrest/", "org/opentest4j/", "gtest/", "gmock/", "catch2/"];

/// The files among which a suite runs.
pub struct Layout {
    pub suite: Files,
    pub student: Files,
    /// Folders in which Python finds modules that the tests import, such as `src/`.
    pub import_roots: BTreeSet<String>,
    /// The student's own sources that a file of the suite hides, since both have one name.
    pub hidden: Files,
    /// The old names of the student's Python modules that were renamed, so as not to be hidden.
    pub renamed: Vec<String>,
}

/// The part of a layout that is the same for every student.
pub(super) struct CourseFiles {
    suite: Files,
    /// The paths that the suite's Python files may import.
    imports: BTreeSet<String>,
    model: Files,
    /// The paths at which the tests look for a student's files.
    pub expected: Vec<String>,
}

impl CourseFiles {
    pub fn of(run: &SuiteRun<'_>) -> Self {
        let suite = without_student_work(run.files.clone(), run.model);
        let imports: BTreeSet<String> = suite.iter().flat_map(|(name, file)| python_imports(name, file)).collect();
        let model = with_package_folders(run.model.clone(), &suite, &imports);
        let mut expected = run.suite.expects.clone();
        if expected.is_empty() {
            let of_model = model.iter().filter(|(name, file)| !is_copy_of_test(name, file, &suite));
            expected.extend(run.required.iter().chain(of_model.map(|(name, _)| name)).cloned());
        }
        expected.retain(|name| !suite.contains_key(name));
        Self { suite, imports, model, expected }
    }
}

impl Layout {
    pub fn new(run: &SuiteRun<'_>) -> Self {
        let (runner, CourseFiles { suite, imports, model, expected }) = (run.suite.runner, CourseFiles::of(run));
        let expected: Vec<&String> = expected.iter().collect();
        let mut student = with_package_folders(run.submission.clone(), &suite, &imports);
        let copies: Files = student.extract_if(.., |name, file| is_copy_of_test(name, file, &suite)).collect();
        rename(&mut student, &expected);
        let is_lacking = |(name, _): &(&String, &File)| {
            let is_theirs =
                |own: &String| files::collide(own, name) || names::is_source(name) && names::same_base(own, name);
            !student.keys().any(is_theirs)
        };
        let supplied: Files =
            run.supplied.iter().filter(is_lacking).map(|(name, file)| (name.clone(), file.clone())).collect();
        student.extend(supplied);

        let test_folders: BTreeSet<String> =
            suite.keys().filter(|name| is_in_test_folder(name)).map(|name| names::folder(name).into()).collect();
        student.retain(|name, _| {
            let is_java = Language::of(name) == Some(Language::Java);
            let is_among_tests = !is_java && test_folders.iter().any(|folder| name.starts_with(folder));
            !meddles(name) && (!is_among_tests || expected.contains(&name))
        });

        let place =
            |files: Files| if runner == Some(TestRunner::Junit) { by_class(files, &run.suite.expects) } else { files };
        let (suite, model, mut student) = (place(suite), place(model.clone()), place(student));
        student.retain(|name, _| !is_of_framework(name));
        let of_framework = model.iter().filter(|(name, _)| is_of_framework(name) && !suite.contains_key(*name));
        student.extend(of_framework.map(|(name, file)| (name.clone(), file.clone())));

        let mut hidden = Vec::new();
        student.retain(|name, file| {
            let rival = suite.iter().find(|rival| compete((name, file), *rival, &suite, expected.contains(&name)));
            let Some((_, rival)) = rival else { return true };
            if names::is_source(name) && !is_test_code(name, file) && !is_version_of(file, rival) {
                hidden.push((name.clone(), file.clone()));
            }
            false
        });
        // With the code and its tests in one file, the suite would test only itself.
        if !student.keys().any(|name| names::is_source(name)) {
            hidden.extend(copies.into_iter().filter(|(name, _)| !is_named_as_test(name) && !is_in_test_folder(name)));
        }
        let import_roots = import_roots(&student, &imports);
        let mut layout =
            Self { suite, student, import_roots, hidden: hidden.into_iter().collect(), renamed: Vec::new() };
        if matches!(runner, Some(TestRunner::Pytest | TestRunner::Unittest)) {
            layout.renamed = layout.keep_hidden_modules();
        }
        layout
    }

    /// All the files, with the student's sources as UTF-8.
    pub fn files(&self) -> Files {
        let as_laid = |(name, file): (&String, &File)| {
            (name.clone(), if names::is_source(name) { File::new(file.text()) } else { file.clone() })
        };
        self.student.iter().map(as_laid).chain(self.suite.clone()).collect()
    }

    /// Keeps the student's hidden Python modules under other names, `utils.py` as `_own_utils.py`. Returns their old
    /// names, which the runner redirects when the student's code imports them.
    fn keep_hidden_modules(&mut self) -> Vec<String> {
        let is_module = |name: &String, file: &mut File| {
            name.ends_with(".py") && names::depth(name) == 0 && !holds_tests(name, file)
        };
        if !self.student.keys().any(|name| names::is_source(name)) {
            return Vec::new();
        }
        let modules: Files = self.hidden.extract_if(.., is_module).collect();
        self.student.extend(modules.iter().map(|(name, file)| (format!("_own_{name}"), file.clone())));
        modules.keys().map(|name| names::stem(name).into()).collect()
    }
}

/// The suite without those of its files that students are to write, such as a solution that lies beside the tests.
fn without_student_work(mut suite: Files, model: &Files) -> Files {
    let is_same = |name: &str, file: &File, (own, text): (&String, &File)| {
        names::same_base(name, own) && (!holds_tests(name, file) || file.text() == text.text())
    };
    let mut solution: Vec<(&String, &File)> = model.iter().filter(|(name, _)| names::is_source(name)).collect();
    solution.retain(|(name, file)| {
        let is_test = is_in_test_folder(name) || is_named_as_test(name) && holds_tests(name, file);
        !is_test && !is_of_framework(name) && !["__init__.py", "conftest.py"].contains(&names::base(name))
    });
    // If the suite holds only part of the solution, such as a header, that part is meant to be given to students.
    let holds_solution = solution.iter().all(|own| suite.iter().any(|(name, file)| is_same(name, file, *own)));
    let imported: BTreeSet<String> = suite.iter().flat_map(|(name, file)| python_imports(name, file)).collect();
    suite.retain(|name, file| {
        let is_solution = holds_solution && solution.iter().any(|own| is_same(name, file, *own));
        let is_in_main = format!("/{name}").contains("/src/main/") && names::is_source(name);
        // Recognise code under test that looks like a test, such as an imported `primes.py` with a function
        // `test_prime`.
        let is_tested = imported.contains(name)
            && !is_in_test_folder(name)
            && !is_named_as_test(name)
            && file.text().lines().any(|line| line.starts_with("def test"));
        !is_solution && !is_in_main && !is_tested
    });
    suite
}

/// Whether `name` is a copy of one of the suite's files of tests, in whatever folder.
fn is_copy_of_test(name: &str, file: &File, suite: &Files) -> bool {
    let has_namesake = suite.iter().any(|(test, file)| names::same_base(name, test) && holds_tests(test, file));
    has_namesake && holds_tests(name, file)
}

/// Restores the package folder that the tests import from. If they import `shop.calc`, then `calc.py` and the files
/// beside it go into `shop/`. This is needed because intake strips a top folder that holds the whole submission.
fn with_package_folders(files: Files, suite: &Files, imports: &BTreeSet<String>) -> Files {
    let is_found = |path: &str| suite.contains_key(path) || files.keys().any(|name| names::ends_with(name, path));
    let lost_folder = |path: &String| {
        let mut cuts = path.match_indices('/').map(|(at, _)| path.split_at(at + 1));
        let (folder, _) = cuts.find(|(_, rest)| *rest != "__init__.py" && files.contains_key(*rest))?;
        let is_present = files.keys().any(|name| name.starts_with(folder));
        (!is_present && !is_in_test_folder(path)).then(|| folder.to_owned())
    };
    match imports.iter().filter(|path| !is_found(path)).find_map(lost_folder) {
        Some(folder) => files.into_iter().map(|(name, file)| (format!("{folder}{name}"), file)).collect(),
        None => files,
    }
}

/// The folders from which the tests' imports start, and those of the imported modules, which may import each other.
fn import_roots(student: &Files, imports: &BTreeSet<String>) -> BTreeSet<String> {
    let root_of = |path: &String| {
        let holders = student.keys().filter(|name| names::ends_with(name, path));
        let likeliest = holders.min_by_key(|name| (names::doubt(name), names::depth(name)))?;
        let beside = if path.ends_with("__init__.py") { "" } else { names::folder(likeliest) };
        Some([likeliest[..likeliest.len() - path.len()].to_owned(), beside.to_owned()])
    };
    imports.iter().filter_map(root_of).flatten().filter(|root| !root.is_empty()).collect()
}

/// Renames a student's source to each `expected` path that is absent. It takes a file of that name in another folder,
/// or else the only spare file in that language.
fn rename(student: &mut Files, expected: &[&String]) {
    let is_named_by_file = |name: &str| {
        names::is_source(name) && Language::of(name) != Some(Language::Java) && names::base(name) != "__init__.py"
    };
    let kind = |name: &str| (Language::of(name), names::is_header(name));
    for name in expected.iter().filter(|name| is_named_by_file(name)) {
        if student.keys().any(|other| files::collide(other, name)) {
            continue;
        }
        let is_spare = |other: &&String| {
            is_named_by_file(other) && kind(other) == kind(name) && !expected.contains(other) && !meddles(other)
        };
        let spare: Vec<&String> = student.keys().filter(is_spare).collect();
        let namesake = spare.iter().filter(|other| names::same_base(other, name)).min_by_key(|it| names::doubt(it));
        // A file that has the name of another expected one is kept for that.
        let mut likely = spare.clone();
        likely.retain(|other| {
            (spare.len() == 1 || names::doubt(other) == 0) && !expected.iter().any(|it| names::same_base(it, other))
        });
        let only = if likely.len() == 1 && names::doubt(name) != 1 { likely.first() } else { None };
        if let Some(found) = namesake.or(only).map(|found| (*found).clone()) {
            let file = student.remove(&found);
            student.extend(file.map(|file| ((*name).clone(), file)));
        }
    }
}

fn meddles(name: &str) -> bool {
    let is_report = name.starts_with("reports/") && names::has_extension(name, &["xml"]) || name == "reports";
    is_report || RUNNER_SETTINGS.contains(&names::base(name)) || names::has_extension(name, &["jar", "so", "pth"])
}

fn is_of_framework(name: &str) -> bool {
    FRAMEWORK_FILES.contains(&names::base(name))
        || FRAMEWORK_FOLDERS.iter().any(|folder| format!("/{name}").contains(&format!("/{folder}")))
}

/// Whether the tests could find a student's file where they mean one of the suite's, or the other way round.
fn compete((own, file): (&str, &File), (of_suite, rival): (&String, &File), suite: &Files, is_expected: bool) -> bool {
    if files::collide(&own.to_lowercase(), &of_suite.to_lowercase()) {
        return true;
    }
    if names::is_header(of_suite) {
        // A source finds the header beside it first, so two headers of one name can often both stay.
        let is_beside_test = suite.keys().any(|test| Language::of(test).is_some() && names::distance(test, own) == 0);
        return names::base(own) == names::base(of_suite) && (is_beside_test || is_version_of(file, rival));
    }
    let Some(module) = of_suite.strip_suffix(".py").filter(|_| names::stem(of_suite) != "__init__") else {
        return false;
    };
    let is_in_package = suite.contains_key(&format!("{}__init__.py", names::folder(of_suite)));
    let top = of_suite.split('/').next().unwrap_or(of_suite);
    // Python imports a package in preference to a module of the same name, and a module in preference to a folder
    // without `__init__.py`.
    let hides_it = own == format!("{module}/__init__.py") || own == format!("{top}.py");
    let package = format!("{}/__init__.py", names::stem(of_suite));
    let shares_its_name = !is_in_package && !is_expected && [names::base(of_suite), &package].contains(&own);
    hides_it || shares_its_name
}

/// Whether `a` is a version of `b`, which means that at least half of its lines are also in `b`.
fn is_version_of(a: &File, b: &File) -> bool {
    let lines = |file: &File| -> BTreeSet<String> {
        file.text().lines().filter(|line| line.contains(char::is_alphanumeric)).map(|line| line.trim().into()).collect()
    };
    let (own, other) = (lines(a), lines(b));
    2 * own.intersection(&other).count() >= own.len()
}

/// Moves each Java source to the path that its package and class require. Other files stay where they are. If two files
/// define the same class, the one at an `expected` path wins, or else the one that looks less like a test or a backup.
fn by_class(files: Files, expected: &[String]) -> Files {
    let mut files: Vec<(String, File)> = files.into_iter().collect();
    let is_expected =
        |name: &str| expected.iter().any(|path| names::ends_with(path, name) || names::ends_with(name, path));
    files.sort_by_cached_key(|(name, _)| (is_expected(name), std::cmp::Reverse(names::doubt(name))));
    let place = |(name, file): (String, File)| match Language::of(&name) {
        Some(Language::Java) => (java::Unit::read(&file.text()).path(&name), file),
        _ => (name, file),
    };
    files.into_iter().map(place).collect()
}
