//! The built-in references against `snapshots/`, through insta: the same files that `framegrade test` reads.

mod common;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;

use common::{Folder, fixture};
use framegrade::internal::grade::Runner;
use framegrade::internal::load;
use framegrade::internal::load::builtin_names;
use framegrade::internal::review::{self, Recording};
use framegrade::internal::snapshot;

/// Asserts every snapshot of an assignment, and only then fails, so that one run proposes all that changed.
fn assert_snapshots(folder: &Path) {
    let runner = Runner::new(load::assignment(folder).unwrap()).unwrap();
    let mut changed = Vec::new();
    for Recording { path, transcript, .. } in review::play_references(&runner).unwrap() {
        // Where turns are inexact, a run that differs only in its turns stands for the stored one.
        let run =
            load::snapshots::read(&path).ok().filter(|stored| review::same(stored, &transcript)).unwrap_or(transcript);
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(std::path::absolute(path.parent().unwrap()).unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let assert = || settings.bind(|| insta::assert_snapshot!(name, snapshot::encode(&run)));
        changed.extend(catch_unwind(AssertUnwindSafe(assert)).is_err().then(|| name.to_owned()));
    }
    assert!(changed.is_empty(), "changed: {changed:?}; run `cargo insta review` or `framegrade review`");
    assert_eq!(review::unused(&runner.assignment).unwrap(), [""; 0]);
}

#[test]
fn each_reference_matches_its_snapshots() {
    if let Some(folder) = std::env::var_os("FRAMEGRADE_TEST_ASSIGNMENT") {
        return assert_snapshots(folder.as_ref());
    }
    assert!(!builtin_names().is_empty());
    std::thread::scope(|scope| {
        for name in builtin_names() {
            scope.spawn(|| assert_snapshots(&fixture(name)));
        }
    });
}

/// Runs the test above on the assignment `a` in `folder`, with insta told to `update`.
fn through_insta(folder: &Folder, update: &str) -> bool {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "each_reference_matches_its_snapshots"]);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("INSTA_")) {
        test.env_remove(name);
    }
    test.env("FRAMEGRADE_TEST_ASSIGNMENT", folder.path().join("a")).env("INSTA_UPDATE", update);
    test.env("INSTA_WORKSPACE_ROOT", folder.path()).output().unwrap().status.success()
}

#[test]
fn accepting_through_insta_or_framegrade_gives_the_same_body() {
    let folder = Folder::new();
    let body = || folder.read("a/snapshots/start.snap").split_once("\n---\n").unwrap().1.to_owned();
    folder.write("a/game.py", "input('old ')").command("init a").assert().success();
    let (old, old_body) = (folder.read("a/snapshots/start.snap"), body());
    folder.write("a/game.py", r"import os; os.write(1, b'---\n=== turn 1\n\\ \r\n\xe9 \n\nnew '); input()");

    assert!(!through_insta(&folder, "new"));
    folder.command("review a --accept").assert().success();
    let ours = body();
    assert_ne!(ours, old_body);
    assert!(through_insta(&folder, "no"));

    folder.write("a/snapshots/start.snap", old);
    assert!(through_insta(&folder, "always"));
    assert_eq!(body(), ours);
    folder.command("test a").assert().success();
}
