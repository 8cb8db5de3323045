//! What the tests of the command line share: throw-away assignments, and the check of a pack's samples.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use framegrade::internal::load;
use framegrade::internal::results::{Results, Submission};
use tempfile::TempDir;

/// The real binary, with a cache that all tests share.
pub fn framegrade() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framegrade"));
    command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    // Lines and repairs cost builds, and have tests of their own.
    command.env("FRAMEGRADE_SCORES_ONLY", "1");
    command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY").env_remove("CLICOLOR_FORCE");
    command
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// A throw-away folder in which commands run.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of a folder of `tests/stored/`.
    pub fn stored(name: &str) -> Self {
        let (folder, from) = (Self::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name));
        framegrade::internal::files::write(&framegrade::internal::files::read(&from).unwrap(), folder.path()).unwrap();
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// `framegrade` with these blank-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = framegrade();
        command.current_dir(self.path()).args(arguments.split(' '));
        command
    }

    pub fn results(&self, out: &str) -> Results {
        serde_json::from_str(&self.read(&format!("{out}/results.json"))).unwrap()
    }
}

/// Grades all the samples of a built-in assignment as one class, and holds each to what `samples.toml` says.
pub fn assert_samples_score_as_written(name: &str) -> Vec<Submission> {
    let samples = load::samples::read(&load::assignment(&fixture(name)).unwrap()).unwrap();
    let folder = Folder::new();
    for sample in &samples {
        framegrade::internal::files::write(
            &sample.files().unwrap(),
            &folder.path().join("class").join(sample.name.as_str()),
        )
        .unwrap();
    }
    folder.command(&format!("grade {name} class --out out")).assert().success();
    let results = folder.results("out").submissions;
    let mut surprises = Vec::new();
    for sample in &samples {
        let result = results.iter().find(|result| sample.name == *result.id).unwrap();
        assert!(sample.score.is_some() && sample.loses.is_some(), "{} lacks its score", sample.name);
        assert_eq!(result.status.name(), "graded", "{}: {:?}", sample.name, result.reason);
        surprises.extend(sample.surprise(result).map(|surprise| format!("{}: {surprise}", sample.name)));
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    results
}
