//! Tells what one of Classroom's tests does, from its commands and the files that they name.

use super::command::{self, Selection, Start};
use super::steps::Step;
use super::unapplied;
use crate::build::outside::recognise::{is_in_test_folder, is_named_as_test};
use crate::build::{Language, names};
use crate::commands::import::Folder;
use crate::commands::import::folder::mentions;
use crate::model::assignment::TestRunner;
use crate::support::files;

const BUILD_TOOLS: [&str; 4] = ["mvn", "mvnw", "gradle", "gradlew"];

/// What a test's commands do.
pub enum Kind {
    /// The test runs unit tests. The string is the project's folder, which is empty or ends with a slash.
    UnitTests(String, Vec<Selection>),
    /// The test starts a program. The list has the source files and `make` targets that its build commands name.
    Program(Start, Vec<String>),
    Other,
}

pub fn kind_of(folder: &Folder, step: &Step) -> Kind {
    let commands = |script: &str| command::simple_commands(&command::without_installing(script));
    let (Some(mut setup), Some(mut run)) = (commands(&step.setup), commands(&step.run)) else { return Kind::Other };
    // Drop set-up commands that run a script which only installs things, such as a `./setup.sh` with nothing but
    // `pip install`.
    let only_installs = |word: &String| {
        let script = files::normal(word).filter(|name| name.ends_with(".sh") && folder.names.contains(name));
        let inner = script.and_then(|name| commands(&folder.text(&name).ok()?));
        inner.is_some_and(|inner| inner.iter().all(|words| ["true", "echo", "set"].contains(&words[0].as_str())))
    };
    setup.retain(|words| words.len() > 2 || !words.last().is_some_and(only_installs));
    let is_build_tool = |words: &Vec<String>| BUILD_TOOLS.contains(&names::base(&words[0]));
    let prepares = |words: &Vec<String>| {
        command::only_prepares(words) || is_build_tool(words) || words[0] == "echo" && !words.contains(&">".into())
    };
    let selections: Vec<Selection> = run.iter().filter_map(|words| unit_tests(folder, words)).collect();
    let all = || setup.iter().chain(&run);
    if !selections.is_empty() {
        // Python's tests find their modules and files from the folder in which they are run.
        let is_python = selections
            .iter()
            .any(|it| matches!(it, Selection::Arguments(TestRunner::Pytest | TestRunner::Unittest, _)));
        let is_own_way = is_python && (run.iter().any(|words| words[0] == "cd") || !step.output.is_empty());
        let is_own_way = is_own_way || selections.iter().any(|it| selects_by_cmake_names(folder, it));
        let is_plain = all().all(|words| prepares(words) || unit_tests(folder, words).is_some());
        return if is_plain && !is_own_way {
            Kind::UnitTests(project_of(folder, &run), selections)
        } else {
            Kind::Other
        };
    }
    let Some(mut start) = run.pop().and_then(|words| command::start_of(&words)) else { return Kind::Other };
    let entered = run.iter().filter(|words| words[0] == "cd").filter_map(|words| words.get(1));
    let entered = files::normal(&entered.map(|path| format!("{path}/")).collect::<String>());
    start.folder = entered.filter(|path| !path.is_empty()).map_or(String::new(), |path| path + "/");
    let before: Vec<&Vec<String>> = setup.iter().chain(&run).collect();
    let built: Vec<String> =
        before.iter().flat_map(|words| &words[1..]).filter(|word| Language::of(word).is_some()).cloned().collect();
    let is_test = |name: &String| is_named_as_test(name) && !name.ends_with(".out") || is_in_test_folder(name);
    let is_grader = |name: &String| folder.names.contains(name) && name.to_lowercase().contains("grader");
    // The Makefile may link a test's own `main` with the student's functions.
    let makes_driver = before.iter().any(|words| words[0] == "make") && {
        let makefiles = folder.names.iter().filter(|name| names::is_makefile(name));
        let rules: String = makefiles.filter_map(|name| folder.text(name).ok()).collect();
        let is_driver = |name: &&String| Language::of(name).is_some() && is_named_as_test(name);
        let is_its_target = |rule: &&str| rule.split(':').next().is_some_and(|made| mentions(made, &start.program));
        let mut drivers = folder.names.iter().filter(is_driver);
        drivers.any(|name| rules.lines().filter(is_its_target).any(|rule| mentions(rule, names::stem(name))))
    };
    let has_driver = built.iter().any(is_test)
        || is_test(&start.program) && built.is_empty()
        || is_grader(&start.program)
        || makes_driver;
    let is_script = folder.names.contains(&start.program)
        && folder.file(&start.program).is_ok_and(|it| it.bytes.starts_with(b"#!"))
        && Language::of(&start.program).is_none();
    let is_usual = before.iter().all(|words| prepares(words))
        && unapplied::words(folder, step).iter().all(|word| unapplied::only_makes_stricter(word));
    let of_make = before.iter().filter(|words| words[0] == "make").flat_map(|words| &words[1..]);
    let is_target = |word: &&String| {
        word.starts_with(char::is_alphabetic) && !word.contains('=') && !["all", "clean"].contains(&word.as_str())
    };
    let targets = of_make.filter(is_target).filter(|target| *target != names::base(&start.program)).cloned();
    let built = built.into_iter().chain(targets).collect();
    match !step.output.is_empty() && is_usual && !has_driver && !is_script && !needs_shell(folder, step, &start) {
        true => Kind::Program(start, built),
        false => Kind::Other,
    }
}

/// Whether the command does what a case cannot: it joins standard error to the output, has the shell fill in a
/// wildcard, or gives the program a source file, which may be the student's.
fn needs_shell(folder: &Folder, step: &Step, start: &Start) -> bool {
    let needs_it = |argument: &String| {
        let path = files::normal(&format!("{}{argument}", start.folder)).unwrap_or_default();
        let is_unquoted = step.run.split_whitespace().any(|word| word == argument);
        is_unquoted && argument.contains(['*', '?', '[']) || names::is_source(&path) && folder.names.contains(&path)
    };
    let last = step.run.trim_end().rsplit(['\n', ';']).next().and_then(|line| line.rsplit("&&").next());
    last.is_some_and(|command| command.contains("2>&1")) || start.arguments.iter().any(needs_it)
}

/// Whether `ctest -R` selects among names that `add_test` gives, which are not the names of the unit tests.
fn selects_by_cmake_names(folder: &Folder, selection: &Selection) -> bool {
    let adds_tests = |name: &String| folder.text(name).is_ok_and(|text| mentions(&text.to_lowercase(), "add_test"));
    matches!(selection, Selection::Regex(pattern) if !pattern.is_empty())
        && folder.called("CMakeLists.txt").filter(|name| !Folder::is_of_library(name)).any(adds_tests)
}

/// The folder of the project whose tests the commands run, as `cd lab1` or `mvn -f lab1/pom.xml` names it.
fn project_of(folder: &Folder, commands: &[Vec<String>]) -> String {
    let mut path = String::new();
    for words in commands {
        let is_build_tool = BUILD_TOOLS.contains(&names::base(&words[0]));
        let leads_there = |word: &str| {
            word == "cd" || is_build_tool && ["-f", "--file", "-p", "-pl", "--project-dir"].contains(&word)
        };
        path.extend(
            words
                .windows(2)
                .filter(|pair| leads_there(&pair[0]))
                .map(|pair| format!("{}/", pair[1].trim_end_matches("pom.xml"))),
        );
        let tasks = words.iter().filter(|_| is_build_tool).filter_map(|word| word.strip_suffix(":test"));
        path.extend(tasks.map(|project| format!("{}/", project.replace(':', "/"))));
        if command::unit_tests(words).is_some() {
            break;
        }
    }
    let path = files::normal(&path).filter(|path| !path.is_empty()).map_or(String::new(), |path| path + "/");
    // A folder such as `build/` is made by the commands, and holds no project.
    let has_sources = folder.names.iter().any(|name| name.starts_with(&path) && names::is_source(name));
    if has_sources || commands.iter().any(|words| BUILD_TOOLS.contains(&names::base(&words[0]))) {
        path
    } else {
        String::new()
    }
}

/// As [`command::unit_tests`], and also for a file of tests that is run as a script.
fn unit_tests(folder: &Folder, words: &[String]) -> Option<Selection> {
    command::unit_tests(words).or_else(|| {
        let Start { program, arguments, .. } = command::start_of(words)?;
        let runs_itself = program.ends_with(".py") && folder.text(&program).ok()?.contains("unittest.main");
        let module = program.trim_end_matches(".py").replace('/', ".");
        let named: Vec<String> =
            arguments.iter().filter(|it| !it.starts_with('-')).map(|it| format!("{module}.{it}")).collect();
        runs_itself
            .then(|| Selection::Arguments(TestRunner::Unittest, if named.is_empty() { vec![module] } else { named }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_does_more_than_a_case_or_a_suite_can_is_run_as_it_is() {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("CMakeLists.txt"), "add_test(NAME stack COMMAND tests)").unwrap();
        std::fs::write(root.path().join("sample.c"), "").unwrap();
        let folder = Folder::read(root.path()).unwrap();
        let kind = |run: &str| kind_of(&folder, &Step { run: run.into(), output: "1".into(), ..Step::default() });
        for run in [
            "python3 m.py 2>&1",
            "python3 m.py data/*.txt",
            "python3 -O m.py",
            "java -Dsize=3 Main",
            "./lexer sample.c",
            "make SIZE=3 && ./lab",
            "cmake -DSIZE=3 . && make && ./lab",
            "ctest -R stack",
        ] {
            assert!(matches!(kind(run), Kind::Other), "{run}");
        }
        for run in ["python3 -u m.py 3 '*' 4", "java -cp out Main", "make CC=gcc 2>&1 && ./lab"] {
            assert!(matches!(kind(run), Kind::Program(..)), "{run}");
        }
        assert!(matches!(kind("make clean part1 && ./lab"), Kind::Program(_, built) if built == ["part1"]));
    }
}
