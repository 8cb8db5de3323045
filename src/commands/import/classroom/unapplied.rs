//! Finds what a test's commands ask for beyond a usual build and a selection of tests.
//!
//! A command that becomes a case or a part of a suite is not run, so these words would be lost.

use super::command;
use super::steps::Step;
use crate::build::{elf, names};
use crate::commands::import::Folder;
use crate::support::files;

const COMPILERS: [&str; 7] = ["gcc", "g++", "cc", "c++", "clang", "clang++", "javac"];
/// A target of `make` with one of these in its name passes or fails by itself.
const CHECKS: [&str; 8] = ["test", "check", "lint", "style", "tidy", "format", "valgrind", "leak"];
/// Prefixes of the Maven and Gradle options that can be dropped safely. They either select tests in a way that the
/// import applies, or affect no result.
const OF_BUILD_TOOLS: &str = "-Dtest= --tests -f -p --project-dir -B --batch-mode -q --quiet -e -X -U -o --offline \
    -ntp --no-transfer-progress --no-daemon --console -i --info --stacktrace --continue --rerun --warning-mode \
    -DfailIfNoTests -Dsurefire.failIfNoSpecifiedTests -Dstyle.color -DtrimStackTrace";
/// Their goals that only build, or that run the unit tests.
const GOALS: [&str; 11] = [
    "clean",
    "compile",
    "test-compile",
    "test",
    "package",
    "verify",
    "install",
    "build",
    "check",
    "assemble",
    "classes",
];
/// Options of CTest and of JUnit's console that narrow the tests, and that we do not apply.
const OF_CTEST: [&str; 8] = ["-E", "-L", "-LE", "-I", "-T", "--exclude-regex", "--label-regex", "--label-exclude"];
const OF_JUNIT: [&str; 10] = [
    "-t",
    "-T",
    "-n",
    "-N",
    "--include-tag",
    "--exclude-tag",
    "--include-classname",
    "--exclude-classname",
    "--include-package",
    "--exclude-package",
];

/// The words of a step's commands that bear on its result, and that only running them would apply.
pub fn words(folder: &Folder, step: &Step) -> Vec<String> {
    let script = command::without_installing(&format!("{}\n{}", step.setup, step.run));
    let commands = command::simple_commands(&script).unwrap_or_default();
    let is_started = |target: &str| commands.iter().any(|words| names::base(&words[0]) == target);
    let is_data = |word: &str| {
        let name = files::normal(word).filter(|name| folder.names.contains(name) && !names::is_litter(name));
        name.is_some_and(|name| folder.file(&name).is_ok_and(|file| !elf::is_machine_code(&file.bytes)))
    };
    let mut lost = Vec::new();
    for words in &commands {
        let tool = names::base(&words[0]);
        let is_junit = words.iter().any(|word| word.contains("junit-platform-console"));
        // A build that skips its tests only prepares.
        let only_builds = words.iter().any(|word| word == "-DskipTests" || word == "-x");
        let is_lost = |before: &str, word: &str| {
            let option = word.split('=').next().unwrap_or(word);
            match tool {
                "export" => !["PYTHONPATH", "PATH", "CLASSPATH", "JAVA_HOME"].contains(&option),
                "rm" => is_data(word),
                "make" if word.contains('=') => !word.starts_with('-') && !["CC", "CXX"].contains(&option),
                "make" => before != "-C" && CHECKS.iter().any(|it| word.contains(it)) && !is_started(word),
                "cmake" => word.starts_with("-D") && (!word.starts_with("-DCMAKE_") || option.contains("_FLAGS")),
                "mvn" | "mvnw" | "gradle" | "gradlew" => !only_builds && !is_usual_for_build_tool(before, word),
                "ctest" => OF_CTEST.contains(&option),
                "java" => is_junit && OF_JUNIT.contains(&option),
                _ => COMPILERS.contains(&tool) && (changes_the_code(word) || only_makes_stricter(word)),
            }
        };
        for pair in words.windows(2).filter(|pair| is_lost(&pair[0], &pair[1])) {
            lost.push(format!("{tool} {}", pair[1]));
        }
    }
    lost.dedup();
    lost
}

/// The Makefiles that define a macro of the course's own.
pub fn makefiles_with_macros(folder: &Folder) -> Vec<&String> {
    let defines = |word: &str| word.strip_prefix("-D").is_some_and(|name| !name.starts_with('_'));
    let has_macro = |name: &&String| folder.text(name).is_ok_and(|text| text.split([' ', '\t', '=']).any(defines));
    folder
        .names
        .iter()
        .filter(|name| names::is_makefile(name) && !Folder::is_of_library(name))
        .filter(has_macro)
        .collect()
}

/// Whether an option of a compiler changes what the source means.
fn changes_the_code(word: &str) -> bool {
    ["-D", "-U", "-include", "-m32", "-fwrapv", "-funsigned-char", "-Wl,--wrap"].iter().any(|it| word.starts_with(it))
}

/// Whether one of [`words`] can only fail a program that would otherwise pass, and changes no output.
pub fn only_makes_stricter(word: &str) -> bool {
    ["-Werror", "-pedantic-errors", "-fsanitize"].iter().any(|flag| word.contains(flag))
}

fn is_usual_for_build_tool(before: &str, word: &str) -> bool {
    let is_value = ["--tests", "-f", "--file", "-p", "-pl", "--project-dir", "--console"].contains(&before);
    // Gradle's `:app:test` is a goal of a project, and Maven's `checkstyle:check` one of a plugin.
    let is_goal = GOALS.contains(&word) || word.starts_with(':') && word.ends_with(":test");
    is_value || is_goal || word == "--file" || OF_BUILD_TOOLS.split_whitespace().any(|it| word.starts_with(it))
}
