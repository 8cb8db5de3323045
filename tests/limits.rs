//! Each limit stops a program, says so, and keeps what was printed.

mod running;

use framegrade::internal::assignment::Limits;
use framegrade::internal::sandbox::{Launch, Layer, Sandbox};
use framegrade::internal::transcript::{Ending, Limit};
use running::*;

/// The program is fine under the default limits, and is stopped under `limits`, with and without namespaces.
#[track_caller]
fn assert_stopped(launch: &Launch, limits: Limits, limit: Limit) {
    let free = first_turn(&Sandbox::unconfined(), launch);
    assert!(matches!(free.ended, None | Some(Ending::Exited(0))), "{:?}", free.ended);
    for sandbox in [&*STRONGEST, &Sandbox::without(&Layer::PROTECTIONS).unwrap()] {
        let heard = first_turn(sandbox, &Launch { limits: limits.clone(), ..launch.clone() });
        assert_eq!(heard.ended, Some(Ending::Stopped(limit)), "{:?}", sandbox.protections());
        assert!(heard.output.starts_with(b"start\n"));
    }
}

#[test]
fn cpu_time_is_limited_for_all_processes_together() {
    let limits = Limits { cpu_seconds: 0.15, ..Limits::default() };
    assert_stopped(&student(&["compute", "300"]), limits.clone(), Limit::Cpu);
    assert_stopped(&student(&["share-work", "80"]), limits, Limit::Cpu);
}

#[test]
fn an_endless_loop_is_stopped_before_it_ends() {
    let limits = Limits { cpu_seconds: 0.1, ..Limits::default() };
    let heard = first_turn(&STRONGEST, &Launch { limits, ..shell("\"$0\" compute 1500; echo finished") });
    assert_eq!((text(&heard), heard.ended), ("start\n".into(), Some(Ending::Stopped(Limit::Cpu))));
}

#[test]
fn waiting_for_a_core_costs_nothing() {
    let limits = Limits { cpu_seconds: 0.4, wall_seconds: 0.1, ..Limits::default() };
    let launch = Launch { limits, ..student(&["compute", "200"]) };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(first_turn(&STRONGEST, &launch).ended, Some(Ending::Exited(0))));
        }
    });
}

#[test]
fn an_idle_program_is_stopped_with_its_children() {
    let limits = Limits { wall_seconds: 0.2, ..Limits::default() };
    for sandbox in [&*STRONGEST, &Sandbox::unconfined()] {
        let heard = first_turn(sandbox, &Launch { limits: limits.clone(), ..shell("echo start; sleep 60 & wait") });
        assert_eq!((text(&heard), heard.ended), ("start\n".into(), Some(Ending::Stopped(Limit::Wall))));
    }
}

#[test]
fn output_between_pauses_resets_the_wall_limit_but_not_for_ever() {
    let ending = |pauses: u32, wall_seconds| {
        let code = format!("import time\nfor _ in range({pauses}): print('.'); time.sleep(0.05)");
        first_turn(&STRONGEST, &Launch { limits: Limits { wall_seconds, ..Limits::default() }, ..python(&code) }).ended
    };
    assert_eq!(ending(16, 0.4), Some(Ending::Exited(0)));
    assert_eq!(ending(1000, 0.2), Some(Ending::Stopped(Limit::Wall)));
}

#[test]
fn memory_is_limited() {
    assert_stopped(&student(&["grow", "96"]), Limits { memory_mb: 32, ..Limits::default() }, Limit::Memory);
}

#[test]
fn the_memory_of_a_large_grader_is_not_the_programs() {
    let ballast = vec![1u8; 300 << 20];
    let launch = Launch { limits: Limits { memory_mb: 32, ..Limits::default() }, ..student(&["compute", "50"]) };
    assert_eq!(first_turn(&STRONGEST, &launch).ended, Some(Ending::Exited(0)));
    drop(std::hint::black_box(ballast));
}

#[test]
fn sanitizers_work_within_the_limits() {
    let program = compile("gcc", "student.c", "sanitized", &["-fsanitize=address", "-pthread"]);
    for sandbox in [&*STRONGEST, &Sandbox::without(&[Layer::Namespaces]).unwrap()] {
        let heard = first_turn(sandbox, &Launch { reserves_address_space: true, ..command(&[&program, "grow", "8"]) });
        assert!(text(&heard).contains("LeakSanitizer: detected memory leaks"), "{}", text(&heard));
    }
}

#[test]
fn processes_and_threads_are_limited() {
    let limits = Limits { processes: 8, ..Limits::default() };
    assert_stopped(&student(&["fork", "40"]), limits.clone(), Limit::Processes);
    assert_stopped(&student(&["threads", "40"]), limits, Limit::Processes);
}

#[test]
fn files_are_limited_one_by_one_and_together() {
    let limits = Limits { disk_mb: 2, ..Limits::default() };
    assert_stopped(&student(&["big-file", "5"]), limits.clone(), Limit::Disk);
    assert_stopped(&student(&["many-files", "5"]), limits.clone(), Limit::Disk);
    assert_stopped(&python("print('start'); open('f', 'wb').write(bytes(5 << 20))"), limits, Limit::Disk);
}

#[test]
fn the_files_that_a_case_brings_are_not_counted() {
    let scratch = STRONGEST.scratch().unwrap();
    std::fs::write(scratch.path().join("data"), vec![0; 3 << 20]).unwrap();
    let limits = Limits { disk_mb: 2, ..Limits::default() };
    let launch = Launch { folder: scratch.path().into(), limits, ..student(&["big-file", "1"]) };
    assert_eq!(STRONGEST.run(&launch).unwrap().ended, Some(Ending::Exited(0)));
}

#[test]
fn a_flood_on_either_stream_is_cut_at_the_limit() {
    assert_stopped(&student(&["flood", "100"]), Limits { output_kb: 8, ..Limits::default() }, Limit::Output);
    for verb in ["flood", "flood-errors"] {
        let heard = first_turn(&STRONGEST, &Launch { stderr_apart: true, ..student(&[verb, "100000"]) });
        assert_eq!(heard.ended, Some(Ending::Stopped(Limit::Output)));
        assert_eq!(heard.output.len() + heard.errors.len(), 1 << 20);
        assert!(heard.output.starts_with(b"start\n"));
    }
}

#[test]
fn a_flood_is_called_a_flood_even_if_time_runs_out_first() {
    let limits = Limits { cpu_seconds: 0.2, ..Limits::default() };
    let launch = Launch { limits, ..python("print('z' * 99_999)\nfor _ in range(5_000_000): print()") };
    assert_eq!(first_turn(&STRONGEST, &launch).ended, Some(Ending::Stopped(Limit::Output)));
}

#[test]
fn exit_codes_and_signals_are_reported_under_every_set_of_protections() {
    for sandbox in every_sandbox() {
        assert_eq!(first_turn(sandbox, &shell("exit 127")).ended, Some(Ending::Exited(127)));
        assert_eq!(first_turn(sandbox, &student(&["abort"])).ended, Some(Ending::Crashed(libc::SIGABRT)));
    }
}
