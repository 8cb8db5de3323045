//! Tells what a test's shell command does: run unit tests, start the student's program, or something else.

use std::sync::LazyLock;

use regex::Regex;

use crate::build::names;
use crate::build::outside::Test;
use crate::model::assignment::{TestRunner, fits};

/// A command that installs or fetches something.
static INSTALLS: LazyLock<Regex> = LazyLock::new(|| {
    let tools = r"(?:\S*/)?pip3?|python[\d.]*\s+-m\s+(?:pip|venv|ensurepip)|apt(?:-get)?|add-apt-repository|conda|brew|wget|curl|(?:source|\.)\s+\S*activate|git\s+(?:clone|submodule|config)";
    Regex::new(&format!(
        r"(?m)(^|&&|;|\bthen\b)[ \t]*(?:sudo\s+(?:-\w+\s+)*)?(?:{tools})(?:[ \t](?:\\\n|>&|[^;&\n])*|$)"
    ))
    .expect("it is valid")
});
static SUDO: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bsudo\s+(?:-\w+\s+)*").expect("it is valid"));
/// Commands that prepare a run, and decide nothing but whether the program builds.
const PREPARING: [&str; 17] = [
    "true", "gcc", "g++", "cc", "c++", "clang", "clang++", "javac", "rustc", "make", "cmake", "chmod", "cd", "mkdir",
    "rm", "ls", "export",
];
/// Options of pytest that select tests, and take a value.
const SELECTING: [&str; 5] = ["-k", "-m", "--deselect", "--ignore", "--ignore-glob"];
/// Options of pytest that bear on no result, and take a value.
const WITH_VALUE: &str =
    "-p -n -r --tb --timeout --maxfail --junitxml --junit-xml --cov-report --color --capture --durations --html";
/// Prefixes of the pytest options that affect no result and need no value.
const HARMLESS: &str = "-v -q -s -x -r -l --verbose --quiet --exitfirst --showlocals --no-header --no-summary \
    --disable-warnings --disable-pytest-warnings --cache-clear --json-report --self-contained-html --cov \
    --ff --failed-first --nf --new-first --full-trace --strict-markers --junit-prefix --log-";
/// Prefixes of the options of `python` and `java` that do not change what a program prints.
const OF_INTERPRETERS: [&str; 10] =
    ["-u", "-B", "-3", "-cp", "-classpath", "--class-path", "-jar", "-Xm", "-Xss", "-Dfile.encoding"];
/// This command is appended to a workflow step that changes the folder, since GitHub starts each step in the top
/// folder.
pub const BACK_TO_TOP: &str = "cd \"$GITHUB_WORKSPACE\"";

/// The script with `true` in place of each command that installs something, and without `sudo`.
pub fn without_installing(script: &str) -> String {
    SUDO.replace_all(&INSTALLS.replace_all(script, "$1 true "), "").into()
}

/// Splits a script into simple commands, each as a list of words. `|`, `<` and `>` become words of their own. `None` if
/// the script does more than run commands in sequence, for example if it uses `$` or `||`.
pub fn simple_commands(script: &str) -> Option<Vec<Vec<String>>> {
    let (mut commands, mut quote) = (vec![String::new()], None);
    let script = script.replace("\\\n", " ").replace("2>&1", "").replace(BACK_TO_TOP, "");
    let mut characters = script.chars().peekable();
    while let Some(c) = characters.next() {
        let current = commands.last_mut()?;
        match (quote, c) {
            (None | Some('"'), '\\') => current.extend([Some(c), characters.next()].into_iter().flatten()),
            (None | Some('"'), '$' | '`') => return None,
            (None, '\'' | '"') | (Some('\''), '\'') | (Some('"'), '"') => {
                quote = quote.xor(Some(c));
                current.push(c);
            }
            (None, '&') if characters.next_if_eq(&'&').is_some() => commands.push(String::new()),
            (None, ';' | '\n') => commands.push(String::new()),
            (None, '|' | '<') if characters.peek() == Some(&c) => return None,
            (None, '&' | '(' | '{') => return None,
            (None, '|' | '<' | '>') => current.extend([' ', c, ' ']),
            _ => current.push(c),
        }
    }
    let words: Option<Vec<Vec<String>>> = commands.iter().map(|command| shlex::split(command)).collect();
    let without_prefix = |words: Vec<String>| {
        let is_limit = words.first().is_some_and(|first| first == "timeout");
        let is_setting = |word: &String| word.starts_with("PYTHONPATH=");
        words.into_iter().skip(if is_limit { 2 } else { 0 }).skip_while(is_setting).collect::<Vec<_>>()
    };
    Some(words?.into_iter().map(without_prefix).filter(|words| !words.is_empty()).collect())
}

fn tool_of(words: &[String]) -> &str {
    let tool = names::base(&words[0]);
    if tool == "py" || tool.starts_with("python") { "python" } else { tool }
}

pub fn only_prepares(words: &[String]) -> bool {
    PREPARING.contains(&tool_of(words))
}

/// Which of a suite's tests a command runs.
pub enum Selection {
    /// Those that this runner lists with these arguments.
    Arguments(TestRunner, Vec<String>),
    /// Those JUnit tests that one of these patterns names, as Gradle's `--tests` does; with none, all.
    Names(Vec<String>),
    /// Those GoogleTest or Catch2 tests whose name matches, as with `ctest -R`.
    Regex(String),
}

/// Maven runs the classes with these names, unless it is told others.
const MAVEN_CLASSES: [&str; 4] = ["Test*", "*Test", "*Tests", "*TestCase"];

/// Whether a plain `mvn test` runs a JUnit test.
pub fn is_run_by_maven(test: &Test) -> bool {
    names_test(&MAVEN_CLASSES.map(|class| format!("{class}.*")), test)
}

/// The unit tests that one simple command runs, if it runs any.
pub fn unit_tests(words: &[String]) -> Option<Selection> {
    if words.iter().any(|word| ["|", "<", ">"].contains(&word.as_str())) {
        return None;
    }
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.rsplit(':').next().unwrap_or(word)));
    let after = |option: &str| -> Vec<String> {
        let joined = words.iter().filter_map(|word| word.strip_prefix(option)?.strip_prefix('='));
        let apart = words.windows(2).filter(|pair| pair[0] == option).map(|pair| pair[1].as_str());
        joined.chain(apart).map(String::from).collect()
    };
    let module = words.iter().position(|word| word == "-m").filter(|_| tool_of(words) == "python");
    let (tool, arguments) = match module {
        Some(at) => (words.get(at + 1)?.as_str(), &words[at + 2..]),
        None => (tool_of(words), &words[1..]),
    };
    Some(match tool {
        "pytest" | "py.test" | "pytest-3" => Selection::Arguments(TestRunner::Pytest, selecting(arguments)?),
        "unittest" => Selection::Arguments(TestRunner::Unittest, arguments.into()),
        "mvn" | "mvnw" if has(&["test", "verify", "package", "install"]) && !has(&["-DskipTests"]) => {
            let named: Vec<String> =
                after("-Dtest").iter().flat_map(|list| list.split(',')).flat_map(of_maven).collect();
            let is_all_negative = named.iter().all(|pattern| pattern.starts_with('!'));
            let usual = MAVEN_CLASSES.iter().filter(|_| is_all_negative).map(|class| format!("{class}.*"));
            Selection::Names(named.iter().cloned().chain(usual).collect())
        }
        "gradle" | "gradlew" if has(&["test", "build", "check"]) && after("-x").is_empty() => {
            Selection::Names(after("--tests"))
        }
        "java" if has(&["org.junit.runner.JUnitCore"]) => {
            Selection::Names(words.iter().skip_while(|word| !word.ends_with("JUnitCore")).skip(1).cloned().collect())
        }
        "java"
            if words.iter().any(|word| word.contains("junit-platform-console"))
                && (has(&["-jar"]) || words.iter().any(|it| it.ends_with("ConsoleLauncher"))) =>
        {
            let packages = [after("-p"), after("--select-package")].concat().into_iter().map(|it| format!("{it}.*"));
            let named = ["-c", "--select-class", "-m", "--select-method"].into_iter().flat_map(after);
            Selection::Names(named.map(|name| name.replace('#', ".")).chain(packages).collect())
        }
        "ctest" => Selection::Regex([after("-R"), after("--tests-regex")].concat().join("|")),
        _ if !after("--gtest_filter").is_empty() => Selection::Arguments(TestRunner::Googletest, arguments.into()),
        _ => return None,
    })
}

/// `CalcTest#adds+subtracts` gives `CalcTest.adds` and `CalcTest.subtracts`.
fn of_maven(pattern: &str) -> Vec<String> {
    let (class, methods) = pattern.trim().split_once('#').unwrap_or((pattern.trim(), "*"));
    let class = class.replace("**/", "").replace('/', ".");
    let class = Some(class.trim_end_matches(".java")).filter(|class| !class.is_empty()).unwrap_or("*");
    methods.split('+').map(|method| format!("{class}.{method}")).collect()
}

/// Those of pytest's arguments that select tests. `None` if another one may bear on the result.
fn selecting(arguments: &[String]) -> Option<Vec<String>> {
    let (mut kept, mut words) = (Vec::new(), arguments.iter());
    while let Some(word) = words.next() {
        let option = word.split('=').next().unwrap_or(word);
        let takes_value = WITH_VALUE.split_whitespace().any(|it| it == option);
        if SELECTING.contains(&option) || word.starts_with("-k") {
            kept.extend(
                [Some(word), SELECTING.contains(&word.as_str()).then(|| words.next()).flatten()]
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
        } else if takes_value {
            if option == word {
                words.next();
            }
        } else if !word.starts_with('-') {
            kept.push(word.clone());
        } else if option == "--cov-fail-under" || !HARMLESS.split_whitespace().any(|it| word.starts_with(it)) {
            return None;
        }
    }
    Some(kept)
}

/// Whether patterns of Maven or Gradle select a JUnit test. One that starts with `!` takes tests away.
pub fn names_test(patterns: &[String], test: &Test) -> bool {
    let class = test.class.replace('$', ".");
    let names = |pattern: &str| {
        let pattern = pattern.replace('$', ".");
        let starts = [0].into_iter().chain(class.match_indices('.').map(|(at, _)| at + 1));
        // A wildcard stays within the class's own name, so `Test*` does not select a package or a method.
        let mut wholes = starts.map(|start| format!("{}.{}", &class[start..], test.function()));
        wholes.any(|whole| fits(&pattern, &whole) || fits(&format!("{pattern}.*"), &whole))
    };
    let (excluded, included): (Vec<&String>, Vec<&String>) = patterns.iter().partition(|it| it.starts_with('!'));
    (included.is_empty() || included.iter().any(|it| names(it))) && !excluded.iter().any(|it| names(&it[1..]))
}

/// A command that only starts a program.
pub struct Start {
    /// The script, class or executable.
    pub program: String,
    /// The folder in which it starts, which is empty or ends with a slash.
    pub folder: String,
    pub arguments: Vec<String>,
    pub input: Option<Input>,
}

pub enum Input {
    Text(String),
    File(String),
}

pub fn start_of(words: &[String]) -> Option<Start> {
    let (mut words, mut input) = (words.to_vec(), None);
    if let Some(at) = words.iter().position(|word| word == "|") {
        let before: Vec<String> = words.drain(..=at).collect();
        let unescaped = |text: &str| Some(text.replace("\\n", "\n")).filter(|text| !text.contains(['\\', '%']));
        input = Some(match before[..at].iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["cat", file] => Input::File(file.into()),
            ["printf", text] => Input::Text(unescaped(text)?),
            ["echo", "-e", text] | ["echo", text] => Input::Text(unescaped(text)? + "\n"),
            _ => return None,
        });
    }
    if let Some(at) = words.iter().position(|word| word == "<") {
        input = Some(Input::File(words.get(at + 1)?.clone()));
        words.drain(at..at + 2);
    }
    if words.is_empty() || words.iter().any(|word| ["|", "<", ">"].contains(&word.as_str())) {
        return None;
    }
    let is_interpreted = ["python", "java"].contains(&tool_of(&words));
    let at = if is_interpreted {
        let is_path = |at: usize| ["-cp", "-classpath", "--class-path"].contains(&words[at - 1].as_str());
        let at = (1..words.len()).find(|&at| !words[at].starts_with('-') && !is_path(at))?;
        let is_usual = |at: usize| is_path(at) || OF_INTERPRETERS.iter().any(|it| words[at].starts_with(it));
        (1..at).all(is_usual).then_some(at)?
    } else if words == ["make", "run"] {
        1
    } else {
        (words[0].contains('/') && !words[0].ends_with(".sh")).then_some(0)?
    };
    let program = words[at].trim_start_matches("./").into();
    Some(Start { program, folder: String::new(), arguments: words[at + 1..].into(), input })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selects(command: &str, class: &str, name: &str) -> bool {
        match unit_tests(&simple_commands(command).unwrap()[0]) {
            Some(Selection::Names(patterns)) => names_test(&patterns, &Test::named(class, name)),
            _ => panic!("{command}"),
        }
    }

    #[test]
    fn maven_and_gradle_select_by_class_and_method() {
        for command in [
            "mvn -B test",
            "./mvnw test -Dtest=CalcTest",
            "mvn test -Dtest='Other,Calc*#subs+adds'",
            "gradle test",
            "./gradlew test --tests a.CalcTest.adds",
            "gradle test --tests '*adds'",
            "java -cp lib/junit.jar:. org.junit.runner.JUnitCore a.CalcTest",
        ] {
            assert!(selects(command, "a.CalcTest", "adds(int)[1]"), "{command}");
        }
        for command in ["mvn test -Dtest=CalcTest#add", "mvn test '-Dtest=!CalcTest'", "gradle test --tests Calc"] {
            assert!(!selects(command, "a.CalcTest", "adds()"), "{command}");
        }
        assert!(!selects("mvn test", "a.Checks", "adds()"));
    }

    #[test]
    fn installing_is_left_out_and_the_rest_stays() {
        let script = without_installing("sudo -H pip3 install pytest >/dev/null 2>&1 && sudo make; ./pipe");
        assert_eq!(simple_commands(&script).unwrap(), [["true"], ["make"], ["./pipe"]]);
        assert_eq!(simple_commands("a | grep -q 1 || echo no"), None);
    }
}
