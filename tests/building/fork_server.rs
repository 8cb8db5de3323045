//! A copy of a fork server is what a plain start would have given, whatever the copies before it did.

use std::sync::LazyLock;

use framegrade::internal::assignment::Limits;
use framegrade::internal::build::{Builder, Program};
use framegrade::internal::cache::Cache;
use framegrade::internal::sandbox::{ForkServers, Launch, Scratch};
use framegrade::internal::transcript::{Ending, Limit};

use super::bench::*;

/// The sandbox's janitor removes it when the tests end.
static CACHE: LazyLock<Scratch> = LazyLock::new(|| SANDBOX.scratch().unwrap());
static TRACES: LazyLock<Program> = LazyLock::new(|| built(include_str!("traces.cpp")));

fn built(source: &str) -> Program {
    let builder = Builder::new(SANDBOX.clone(), Cache::at(CACHE.path(), 1 << 30).unwrap());
    program(&builder.build(&files(&[("main.cpp", source)]), &settings(""), CACHE.path()).unwrap()).clone()
}

#[derive(Debug)]
struct Played {
    is_copy: bool,
    told: String,
    ending: Option<Ending>,
}

fn play(fork_servers: &ForkServers, program: &Program, word: &str, secret: bool) -> Played {
    let limits = Limits { cpu_seconds: 0.3, memory_mb: 60, ..Limits::default() };
    let launch = Launch { limits, ..program.launch("".as_ref(), 1) };
    let mut run = fork_servers.start(&SANDBOX, &files(&[("given", "")]), launch, secret).unwrap();
    let told = String::from_utf8(run.process.next_turn().unwrap().output).unwrap();
    run.process.type_line(word).unwrap();
    let played = Played { is_copy: run.is_copy(), told, ending: run.process.next_turn().unwrap().ended };
    fork_servers.take_back(run);
    played
}

/// A change of secrecy is started plainly.
fn play_plainly(program: &Program) -> Played {
    let fork_servers = ForkServers::default();
    play(&fork_servers, program, "-", true);
    play(&fork_servers, program, "-", false)
}

#[test]
fn copies_start_and_end_as_a_plain_program_does() {
    if !has_fork_servers() {
        return;
    }
    let (fork_servers, done) = (ForkServers::default(), Some(Ending::Exited(7)));
    let plain = play_plainly(&TRACES);
    assert!(!plain.is_copy && plain.told.contains("run 1, ids"), "{plain:?}");
    let crashed = Some(Ending::Crashed(libc::SIGABRT));
    let work = [("work", done); 4];
    for (word, ending) in [("files", done), ("modes", done), ("abort", crashed), ("wait", None)].into_iter().chain(work)
    {
        let copy = play(&fork_servers, &TRACES, word, false);
        assert_eq!((copy.is_copy, copy.ending), (true, ending), "{word}");
        assert_eq!(copy.told, plain.told, "{word}");
    }
}

#[test]
fn no_trace_and_no_limit_reaches_the_next_case() {
    if !has_fork_servers() {
        return;
    }
    let stopped = |limit| Some(Ending::Stopped(limit));
    let others = [("trace", None), ("spin", stopped(Limit::Cpu)), ("hog", stopped(Limit::Memory))];
    let traces = ["tmp", "chmod", "child", "kill", "stop"].map(|word| (word, Some(Ending::Exited(7))));
    for (word, ending) in traces.into_iter().chain(others) {
        let fork_servers = ForkServers::default();
        let plain = play_plainly(&TRACES);
        let [copy, next, last] = [word, "-", "-"].map(|word| play(&fork_servers, &TRACES, word, false));
        assert!(copy.is_copy && last.is_copy, "{word}");
        assert_eq!(copy.ending, ending, "{word}");
        assert_eq!((next.told, next.ending), (plain.told, plain.ending), "{word}");
    }
}

#[test]
fn the_thousandth_case_is_a_copy_too() {
    if !has_fork_servers() {
        return;
    }
    let (fork_servers, program) = (ForkServers::default(), built("#include <cstdio>\nint main() { getchar(); }"));
    assert!((0..1000).all(|_| play(&fork_servers, &program, "-", false).is_copy));
}

#[test]
fn a_fork_server_never_serves_both_hidden_and_visible_cases() {
    if !has_fork_servers() {
        return;
    }
    let fork_servers = ForkServers::default();
    let copies = [true, true, false, false, true].map(|secret| play(&fork_servers, &TRACES, "-", secret).is_copy);
    assert_eq!(copies, [true, true, false, true, false]);
}

/// A program that does `early` along with the loader, where a fork server would do it only once.
fn with_early(early: &str, main: &str) -> Program {
    built(&format!(
        "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n\
         static void early(int, char **, char **) {{ {early} }}\n\
         __attribute__((section(\".preinit_array\"), used)) static auto *hook = early;\nint main() {{ {main} }}"
    ))
}

#[test]
fn what_a_program_does_before_its_first_fork_is_heard_and_metered() {
    if !has_fork_servers() {
        return;
    }
    let prints = with_early("write(1, \"early\", 5);", "");
    let hogs = with_early("if (!fork()) alarm(20), memset(malloc(99 << 20), 1, 99 << 20), pause();", "pause();");
    let (of_prints, of_hogs) = (ForkServers::default(), ForkServers::default());
    for _ in 0..3 {
        assert_eq!(play(&of_prints, &prints, "-", false).told, "early");
        assert_eq!(play(&of_hogs, &hogs, "-", false).ending, Some(Ending::Stopped(Limit::Memory)));
    }
}
