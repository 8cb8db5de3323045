//! A throw-away assignment and class.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use assert_cmd::assert::Assert;
use serde_json::Value;

use crate::common::Folder;

pub const RIGHT: &str = "n = int(input('Number: '))\nprint(n * 2)\n";
/// Loses the 4 points of `negative`.
pub const NO_MINUS: &str = "n = int(input('Number: '))\nprint(abs(n) * 2)\n";
/// Loses the 3 points of the hidden item.
pub const NO_LARGE: &str = "n = int(input('Number: '))\nprint(n * 2 if n < 999 else 'overflow')\n";
/// Python refuses it.
pub const BROKEN: &str = "n = int(input('Number: '))\nprint(n * 2))\n";

pub const ASSIGNMENT: &str = r#"format = 1
name = "double"

[reference]
source = "solution.py"

[[item]]
id = "positive"
title = "Doubles a number"
points = 3
cases = ["small"]

[[item]]
id = "negative"
title = "Keeps the sign"
points = 4
cases = ["minus"]

[[item]]
id = "large"
title = "Copes with large numbers"
points = 3
cases = ["secret"]
hidden = true
"#;
pub const BY_HAND: &str = "\n[[item]]\nid = \"style\"\ntitle = \"Style\"\npoints = 5\nby_hand = true\n";

/// A folder with `double/` and `class/`.
pub struct Course(Folder);

impl Deref for Course {
    type Target = Folder;
    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Course {
    /// Each submission is a file's name in the class, and its text.
    pub fn new(submissions: &[(&str, &str)]) -> Self {
        let course = Self(Folder::new());
        course.write("double/assignment.toml", ASSIGNMENT).write("double/solution.py", RIGHT);
        for (case, line) in [("small", "4\n"), ("minus", "-7\n"), ("secret", "86421\n")] {
            course.write(&format!("double/cases/{case}.in"), line);
        }
        for (name, text) in submissions {
            course.write(&format!("class/{name}"), text);
        }
        course.run("record double").success();
        course
    }

    /// A copy of a folder of `tests/stored/`, with its output folder called `out`.
    pub fn stored(name: &str) -> Self {
        let course = Self(Folder::stored(name));
        std::fs::rename(course.path("graded"), course.path("out")).unwrap();
        course
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.0.write(name, content);
        self
    }

    /// Writes `out/policy.toml`; `body` starts at line 2.
    pub fn policy(&self, body: &str) -> &Self {
        self.write("out/policy.toml", format!("format = 1\n{body}"))
    }

    /// A command that can be started without waiting for it.
    pub fn process(&self, arguments: &str) -> Command {
        let model = self.command(arguments);
        let mut command = Command::new(model.get_program());
        command.args(model.get_args()).envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.current_dir(self.0.path());
        command
    }

    /// Starts a command without waiting for it; its standard error can be read.
    pub fn start(&self, arguments: &str) -> Child {
        self.process(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    pub fn grade(&self) -> Assert {
        self.run("grade double class --out out")
    }

    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }

    pub fn result(&self, id: &str) -> Value {
        self.results()["submissions"].as_array().unwrap().iter().find(|s| s["id"] == id).unwrap().clone()
    }

    /// Each submission as "id score", with its status unless that is `graded`.
    pub fn scores(&self) -> Vec<String> {
        let line =
            |s: &Value| format!("{} {} {}", s["id"].as_str().unwrap(), s["score"], s["status"].as_str().unwrap());
        self.results()["submissions"].as_array().unwrap().iter().map(|s| line(s).replace(" graded", "")).collect()
    }

    /// The files below `folder` that a user sees, with their text.
    pub fn visible(&self, folder: &str) -> BTreeMap<String, String> {
        let mut files = framegrade::internal::files::read(&self.path(folder)).unwrap();
        files.retain(|name, _| !name.starts_with(".framegrade/"));
        files.into_iter().map(|(name, file)| (name, file.text())).collect()
    }
}
