//! Each typed line gets exactly the output that it caused.

mod running;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use framegrade::internal::sandbox::{Console, Launch, Layer, ProcessOutput, Sandbox};
use framegrade::internal::transcript::{Ending, Limit};
use running::*;

static CPP: LazyLock<String> = LazyLock::new(|| compile("g++", "talk.cpp", "cpp", &["-Wall", "-Wextra", "-Werror"]));

const PYTHON_TALK: &str = "while True: print('got', input('> '), 'done', sep='\\n')";

fn waiting(output: &str) -> (String, Option<Ending>, bool) {
    (output.into(), None, true)
}

fn seen(heard: ProcessOutput) -> (String, Option<Ending>, bool) {
    (text(&heard), heard.ended, heard.exact)
}

#[track_caller]
fn assert_exact(sandbox: &Sandbox, launch: &Launch, turns: usize) {
    let mut run = Run::start(sandbox, launch);
    assert_eq!(seen(run.hear()), waiting("> "), "{:?}", sandbox.protections());
    for turn in 0..turns {
        assert_eq!(seen(run.say(&turn.to_string())), waiting(&format!("got\n{turn}\ndone\n> ")));
    }
}

/// All that a program prints for `lines`, late output included, and whether every turn was exact.
fn whole_dialogue(sandbox: &Sandbox, launch: &Launch, lines: &[&str]) -> (String, bool) {
    let mut run = Run::start(sandbox, launch);
    let mut turns = vec![run.hear()];
    turns.extend(lines.iter().map(|line| run.say(line)));
    let exact = turns.iter().all(|turn| turn.exact);
    turns.push(run.process.collect_late_output().unwrap());
    assert_eq!(turns.last().unwrap().ended, None);
    (turns.iter().map(text).collect(), exact)
}

fn soak(turns: usize) {
    struct Load(Arc<AtomicBool>);
    impl Drop for Load {
        fn drop(&mut self) {
            self.0.store(false, Ordering::Relaxed);
        }
    }
    let mut launches = [command(&[&CPP]), shell("\"$0\" talk | cat")];
    let load = Load(Arc::new(AtomicBool::new(true)));
    for _ in 0..2 * std::thread::available_parallelism().map_or(1, usize::from) {
        let busy = load.0.clone();
        std::thread::spawn(move || while busy.load(Ordering::Relaxed) {});
    }
    for launch in &mut launches {
        launch.limits.cpu_seconds = 60.0;
        assert_exact(&STRONGEST, launch, turns);
    }
}

#[test]
fn no_byte_lands_in_the_wrong_turn_under_load() {
    soak(200);
}

#[test]
#[ignore = "keeps every core busy for minutes"]
fn soak_of_20_000_turns() {
    soak(20_000);
}

#[test]
fn turns_are_exact_under_every_set_of_protections() {
    for sandbox in every_sandbox() {
        assert_exact(sandbox, &student(&["talk"]), 20);
        assert_exact(sandbox, &shell("\"$0\" talk; echo over"), 20);
    }
}

#[test]
fn turns_are_exact_in_python_with_or_without_a_line_editor() {
    assert_exact(&STRONGEST, &python(PYTHON_TALK), 50);
    let editor = python(&format!("import readline\n{PYTHON_TALK}"));
    assert_exact(&STRONGEST, &editor, 50);
    let mut run = Run::start(&STRONGEST, &editor);
    run.hear();
    let long = "x".repeat(100);
    assert_eq!(seen(run.say(&long)), waiting(&format!("got\n{long}\ndone\n> ")));
}

#[test]
fn turns_are_exact_in_java() {
    let classes = BUILT.path().join("classes");
    let mut javac = Command::new("javac");
    javac
        .args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d"])
        .arg(&classes)
        .arg(source_path("Talk.java"));
    assert!(javac.status().unwrap().success());
    let launch = command(&["/usr/bin/java", "-cp", classes.to_str().unwrap(), "Talk"]);
    let launch = Launch { readable: vec![classes], reserves_address_space: true, ..launch };
    assert_exact(&STRONGEST, &launch, 200);
    assert_exact(&Sandbox::without(&[Layer::Namespaces]).unwrap(), &launch, 20);
}

#[test]
fn turns_are_exact_in_rust() {
    assert_exact(&STRONGEST, &command(&[&compile("rustc", "talk.rs", "rust", &["-Dwarnings"])]), 50);
}

#[test]
fn turns_are_exact_through_shell_wrappers() {
    let by_bytes = "while printf '> '; read -r line; do /bin/echo got; echo \"$line\"; echo done; done";
    for script in
        [by_bytes, "cat | \"$0\" think | cat", "\"$0\" talk </dev/tty", "\"$0\" talk </dev/stdin >/dev/stdout"]
    {
        assert_exact(&STRONGEST, &shell(script), 20);
    }
}

#[test]
fn a_program_may_read_with_no_prompt_or_think_first() {
    let mut run = Run::start(&STRONGEST, &student(&["silent"]));
    assert_eq!(seen(run.hear()), waiting(""));
    assert_eq!(seen(run.say("")), waiting("got\n\ndone\n"));
    assert_exact(&STRONGEST, &student(&["think"]), 1);
}

#[test]
fn a_pause_does_not_end_a_turn() {
    let mut run = Run::start(&STRONGEST, &student(&["pause", "400"]));
    run.hear();
    assert_eq!(seen(run.say("a")), waiting("first\nsecond a\n"));
}

#[test]
fn typed_lines_are_not_echoed_even_if_the_program_asks() {
    assert_exact(&STRONGEST, &student(&["echo"]), 3);
}

#[test]
fn long_lines_and_control_characters_arrive_as_typed() {
    let controls: String = (0..=127u8).filter(|byte| *byte != b'\n').map(char::from).collect();
    let lengths = [4000, 4001, 4002, 4095, 4096, 8002, 65_536, 200_000];
    for console in [Console::Terminal, Console::Pipes] {
        let mut run = Run::start(&STRONGEST, &Launch { console, ..student(&["talk"]) });
        run.hear();
        for line in
            lengths.map(|length| "x".repeat(length)).into_iter().chain([controls.repeat(99), "\x04".repeat(5000)])
        {
            assert!(seen(run.say(&line)) == waiting(&format!("got\n{line}\ndone\n> ")), "{console:?} {}", line.len());
        }
    }
}

#[test]
fn a_long_line_arrives_whole_at_a_reader_of_single_bytes() {
    let mut run = Run::start(&STRONGEST, &shell("read -r line; echo ${#line}"));
    run.hear();
    assert_eq!(text(&run.say(&"x".repeat(9000))), "9000\n");
}

#[test]
fn the_terminal_has_a_fixed_size_and_pipes_are_no_terminal() {
    assert_eq!(text(&first_turn(&STRONGEST, &shell("stty size"))), "24 80\n");
    let piped = Launch { console: Console::Pipes, ..shell("test -t 0 || test -t 1 || echo pipes") };
    assert_eq!(text(&first_turn(&STRONGEST, &piped)), "pipes\n");
}

#[test]
fn end_of_input_reaches_the_program() {
    for console in [Console::Terminal, Console::Pipes] {
        let mut run = Run::start(&STRONGEST, &Launch { console, ..student(&["talk"]) });
        assert_eq!(seen(run.hear()), waiting("> "));
        run.process.end_input().unwrap();
        assert_eq!(seen(run.hear()), ("end\n".into(), Some(Ending::Exited(0)), true));
        assert!(!run.process.last_line_unread());
    }
}

#[test]
fn a_loop_that_ignores_end_of_input_keeps_its_earlier_turns_and_is_stopped() {
    let mut launch = command(&[&CPP]);
    launch.limits.output_kb = 16;
    let mut run = Run::start(&STRONGEST, &launch);
    run.hear();
    assert_eq!(seen(run.say("a")), waiting("got\na\ndone\n> "));
    run.process.end_input().unwrap();
    assert_eq!(run.hear().ended, Some(Ending::Stopped(Limit::Output)));
}

#[test]
fn standard_error_is_in_line_or_apart() {
    for console in [Console::Terminal, Console::Pipes] {
        let launch = Launch { console, ..shell("echo 1; echo 2 >&2; echo 3; read -r _") };
        assert_eq!(seen(first_turn(&STRONGEST, &launch)), waiting("1\n2\n3\n"));
        let heard = first_turn(&STRONGEST, &Launch { stderr_apart: true, ..launch });
        assert_eq!((heard.output, heard.errors), (b"1\n3\n".into(), b"2\n".into()));
    }
}

#[test]
fn typing_to_a_program_that_has_ended_always_gives_the_same_verdict() {
    for round in 0..200 {
        let console = [Console::Terminal, Console::Pipes][round % 2];
        let mut run = Run::start(&STRONGEST, &Launch { console, ..student(&["latin"]) });
        run.process.type_line("early").unwrap();
        let heard = run.hear();
        assert_eq!((heard.output, heard.ended), (vec![0xE9], Some(Ending::Exited(0))));
        assert!(run.process.last_line_unread());
        assert_eq!(run.say("late").ended, Some(Ending::Exited(0)));
        assert!(run.process.last_line_unread());
    }
}

#[test]
fn a_line_of_which_one_byte_was_read_is_not_unread() {
    let mut run = Run::start(&STRONGEST, &student(&["one-byte"]));
    run.hear();
    assert_eq!(run.say("quit").ended, Some(Ending::Exited(0)));
    assert!(!run.process.last_line_unread());
}

#[test]
fn an_execute_only_program_has_exact_turns() {
    let path = BUILT.path().join("execute-only");
    assert!(Command::new("cp").arg(&student(&[]).argv[0]).arg(&path).status().unwrap().success());
    fs::set_permissions(&path, fs::Permissions::from_mode(0o111)).unwrap();
    for sandbox in every_sandbox() {
        assert_exact(sandbox, &command(&[path.to_str().unwrap(), "talk"]), 3);
    }
}

#[test]
fn either_way_of_seeing_a_read_is_exact_by_itself() {
    for withheld in [Layer::Proc, Layer::Terminal] {
        let sandbox = Sandbox::without(&[withheld]).unwrap();
        assert_exact(&sandbox, &student(&["think"]), 200);
        assert_exact(&sandbox, &python(PYTHON_TALK), 20);
    }
}

#[test]
fn where_calls_are_hidden_no_output_is_lost_and_turns_say_so() {
    let editor = python(&format!("import readline\n{PYTHON_TALK}"));
    let piped = Launch { console: Console::Pipes, ..student(&["talk"]) };
    for withheld in [&[Layer::Proc][..], &[Layer::Proc, Layer::Terminal, Layer::Namespaces, Layer::Landlock]] {
        let sandbox = Sandbox::without(withheld).unwrap();
        for launch in [&editor, &piped, &shell("\"$0\" think; true")] {
            assert_eq!(
                whole_dialogue(&sandbox, launch, &["a", "b"]),
                ("> got\na\ndone\n> got\nb\ndone\n> ".into(), false)
            );
        }
        let paused = whole_dialogue(&sandbox, &student(&["pause", "500"]), &["a", "b"]);
        assert_eq!(paused, ("first\nsecond a\nfirst\nsecond b\n".into(), false));
    }
}

#[test]
fn an_event_loop_is_inexact_and_its_late_output_is_collected() {
    let code = "import asyncio, os
loop = asyncio.new_event_loop()
loop.add_reader(0, lambda: loop.call_later(0.2, os.write, 1, os.read(0, 99)))
loop.run_forever()";
    assert_eq!(whole_dialogue(&STRONGEST, &python(code), &["a", "b"]), ("a\nb\n".into(), false));
}

#[test]
fn a_line_editor_that_echoes_by_itself_is_not_heard() {
    let code = "import os, tty
tty.setraw(0)
while line := os.read(0, 99): os.write(1, line.replace(b'\\n', b'\\r\\n') + line.upper())";
    assert_eq!(whole_dialogue(&STRONGEST, &python(code), &["a", "b"]), ("A\nB\n".into(), true));
}

#[test]
fn a_thread_that_never_rests_does_not_hold_up_the_dialogue() {
    let mut run = Run::start(&STRONGEST, &student(&["spin"]));
    assert_eq!(seen(run.hear()), ("> ".into(), None, false));
    assert_eq!(seen(run.say("a")), ("got\na\ndone\n> ".into(), None, false));
}
