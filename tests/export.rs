//! `framegrade export`, on stored results.

mod common;
#[path = "export/formats.rs"]
mod formats;
#[path = "export/owners.rs"]
mod owners;
#[path = "export/platforms.rs"]
mod platforms;
#[path = "export/sheets.rs"]
mod sheets;
#[path = "export/term.rs"]
mod term;

use std::fs;

use assert_cmd::assert::Assert;
use common::Folder;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

/// An output folder.
struct Stored(Folder);

impl Stored {
    /// Only the fields that the contract promises: one submission of each status.
    fn bare() -> Self {
        let all = [
            submission("41", "graded", Some(8.25)),
            submission("42", "needs-review", Some(3.0)),
            submission("43", "grader-error", None),
            submission("44", "build-failed", Some(0.0)),
        ];
        Self::new(json!({"submissions": all}))
    }

    fn new(mut results: Value) -> Self {
        (results["format"], results["assignment"], results["max_score"]) = (json!(1), json!("lab3"), json!(10));
        let stored = Self(Folder::new());
        stored.write("results.json", results.to_string());
        stored
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.0.write(name, bytes);
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn export(&self, format: &str, more: &[&str]) -> Assert {
        self.0.command(&format!("export . --to {format}")).args(more).assert()
    }

    fn text(&self, format: &str, more: &[&str]) -> String {
        String::from_utf8(self.export(format, more).success().get_output().stdout.clone()).unwrap()
    }

    fn json(&self, format: &str, more: &[&str]) -> Value {
        serde_json::from_str(&self.text(format, more)).unwrap()
    }

    fn fill(&self, format: &str, sheet: impl AsRef<[u8]>, more: &[&str]) -> Assert {
        self.write("sheet.csv", sheet);
        self.export(format, &[&["--sheet", "sheet.csv"], more].concat())
    }
}

fn submission(id: &str, status: &str, score: Option<f64>) -> Value {
    json!({"id": id, "status": status, "score": score, "items": [{"id": "menu", "score": score, "max_score": 10}]})
}

/// A submission with 8.25 points, and what the download said about its student.
fn graded(id: &str, student: Value) -> Value {
    let mut graded = submission(id, "graded", Some(8.25));
    graded["student"] = student;
    graded
}
