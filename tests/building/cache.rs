//! Builds in the cache, and the `cache` command.

use assert_cmd::Command;
use predicates::str::contains;

use super::bench::*;

#[test]
fn the_same_files_are_built_once_even_by_several_threads() {
    let bench = Bench::new();
    // Each real build would print another number.
    let toml = "command = 'od -An -N8 -tx8 /dev/urandom > n'\nrun = 'cat n'";
    let build = |text| bench.build_with(toml, &[("a.txt", text)]);
    let all = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(|| build("a"))).map(|one| one.join().unwrap()));
    assert!(all.iter().all(|one| output(one) == output(&all[0]) && program(one).key() == program(&all[0]).key()));
    let changed = build("b");
    assert!(output(&changed) != output(&all[0]) && program(&changed).key() != program(&all[0]).key());
}

#[test]
fn the_command_shows_and_clears() {
    let home = tempfile::tempdir().unwrap();
    let cache = framegrade::internal::cache::Cache::at(&home.path().join("framegrade"), 1 << 30).unwrap();
    cache.put("runs", "a", &vec![0; 3 << 20]).unwrap();
    let command = |limit: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_framegrade"));
        command.arg("cache").env("XDG_CACHE_HOME", home.path()).env("FRAMEGRADE_CACHE_MB", limit);
        command
    };
    command("").assert().success().stdout(contains("3.0 MB of at most 2048 MB"));
    command("lots").assert().code(2).stderr(contains("not a whole number"));
    command("50").arg("--clear").assert().success().stdout(contains("A running grader is using the rest"));
    drop(cache);
    command("50").arg("--clear").assert().success().stdout(contains("Removed 3.0 MB.\n0.0 MB of at most 50 MB"));
}
