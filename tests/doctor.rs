//! `framegrade doctor` says what works, and exits 0 only if this machine can grade.

use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use predicates::str::{contains, is_match};

fn doctor(cache: &Path, withheld: &str) -> Assert {
    cargo_bin_cmd!("framegrade")
        .arg("doctor")
        .env("XDG_CACHE_HOME", cache)
        .env("FRAMEGRADE_WITHHOLD", withheld)
        .assert()
}

#[test]
fn it_reports_protections_and_languages() {
    let cache = tempfile::tempdir().unwrap();
    doctor(cache.path(), "")
        .success()
        .stdout(is_match(r"yes +C\+\+ .*turns are exact").unwrap())
        .stdout(is_match(r"yes +Python .*turns are exact").unwrap())
        .stdout(contains("This machine can grade C++, C"));
    doctor(cache.path(), "namespaces,landlock,seccomp,user,proc,terminal")
        .code(1)
        .stdout(is_match("no +landlock +withheld").unwrap())
        .stdout(is_match(r"yes +C\+\+ .*turns are exact").unwrap())
        .stdout(contains("could read and change all of your files"))
        .stdout(contains("could use the network"));
}

#[test]
fn a_misspelt_layer_is_refused() {
    let cache = tempfile::tempdir().unwrap();
    doctor(cache.path(), "landlok").code(2).stderr(contains("did you mean `landlock`?"));
}

#[test]
fn a_misspelt_shortcut_is_refused() {
    let cache = tempfile::tempdir().unwrap();
    let mut doctor = cargo_bin_cmd!("framegrade");
    doctor.arg("doctor").env("XDG_CACHE_HOME", cache.path()).env("FRAMEGRADE_DISABLE", "javac-server,loop-tracng");
    doctor.assert().code(2).stderr(contains("did you mean `loop-tracing`?"));
}
