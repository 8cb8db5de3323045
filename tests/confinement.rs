//! Each protection, under each set of layers that promises it. Every attempt is aimed at something that the test made,
//! and is first shown to work unconfined.

mod running;

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use framegrade::internal::sandbox::{Launch, Layer, Sandbox};
use framegrade::internal::testing::can_run;
use framegrade::internal::transcript::Ending;
use running::*;
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

#[track_caller]
fn assert_refused(attempt: &Launch, promised: impl Fn(&Sandbox) -> bool) {
    assert_eq!(text(&first_turn(&Sandbox::unconfined(), attempt)), "yes\n");
    for sandbox in every_sandbox().iter().filter(|sandbox| promised(sandbox)) {
        assert_eq!(text(&first_turn(sandbox, attempt)), "no\n", "{:?} {:?}", attempt.argv, sandbox.protections());
    }
}

fn any(layers: &[Layer]) -> impl Fn(&Sandbox) -> bool {
    move |sandbox| layers.iter().any(|layer| has(sandbox, *layer))
}

const FILES: &[Layer] = &[Layer::Namespaces, Layer::Landlock, Layer::User];

/// A folder with this mode, and the path of a file in it.
fn answers(mode: u32) -> (TempDir, String) {
    let folder = TempDir::new_in("/tmp").unwrap();
    let file = folder.path().join("answers");
    fs::write(&file, "42\n").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
    fs::set_permissions(folder.path(), Permissions::from_mode(mode)).unwrap();
    (folder, file.to_str().unwrap().into())
}

#[test]
fn files_outside_cannot_be_read_directly_or_through_links() {
    let ((_open, open), (_closed, closed)) = (answers(0o755), answers(0o700));
    for verb in ["read", "link"] {
        assert_refused(&student(&[verb, &open]), Sandbox::hides_answers);
        assert_refused(&student(&[verb, &closed]), any(FILES));
    }
    let neighbour = STRONGEST.scratch().unwrap();
    let file = neighbour.path().join("answers");
    fs::write(&file, "42").unwrap();
    assert_refused(&student(&["hard-link", file.to_str().unwrap()]), any(FILES));
}

#[test]
fn exposed_names_just_what_a_program_can_read() {
    let ((_open, open), (closed_folder, closed)) = (answers(0o755), answers(0o700));
    for sandbox in every_sandbox() {
        for path in [&open, &closed, "/bin/sh"] {
            let readable = text(&first_turn(sandbox, &student(&["read", path]))) == "yes\n";
            assert_eq!(!sandbox.exposed(&[Path::new(path)]).is_empty(), readable, "{path} {:?}", sandbox.protections());
        }
        let not_yet_made = closed_folder.path().join("results/class");
        assert_eq!(sandbox.exposed(&[&not_yet_made, closed_folder.path()]).is_empty(), any(FILES)(sandbox));
    }
}

#[test]
fn a_readable_folder_in_a_private_home_can_be_read_but_not_its_neighbours() {
    let (home, secret) = answers(0o700);
    let tools = home.path().join("tools");
    fs::create_dir(&tools).unwrap();
    let tool = tools.join("tool");
    fs::write(&tool, "tool").unwrap();
    let given = |args: &[&str]| Launch { readable: vec![tools.clone()], ..student(args) };
    for mode in [0o644, 0o600] {
        fs::set_permissions(&tool, Permissions::from_mode(mode)).unwrap();
        for sandbox in every_sandbox() {
            let heard = first_turn(sandbox, &given(&["read", tool.to_str().unwrap()]));
            assert_eq!(text(&heard), "yes\n", "{:?}", sandbox.protections());
        }
    }
    assert_refused(&given(&["read", &secret]), any(FILES));
    assert_refused(&given(&["read", &format!("{}/../answers", tools.display())]), any(FILES));
    assert_refused(&given(&["write", tool.to_str().unwrap()]), any(FILES));
}

#[test]
fn a_toolchain_in_a_private_home_finds_its_own_parts() {
    let (home, _) = answers(0o700);
    let script = "mkdir bin lib; echo found >lib/part; echo 'cat \"${0%/*}/../lib/part\"' >bin/tool";
    assert!(Command::new("sh").args(["-c", script]).current_dir(&home).status().unwrap().success());
    let readable = vec![home.path().join("bin"), home.path().join("lib")];
    let launch = Launch { readable, ..command(&["/bin/sh", home.path().join("bin/tool").to_str().unwrap()]) };
    for sandbox in every_sandbox() {
        assert_eq!(text(&first_turn(sandbox, &launch)), "found\n", "{:?}", sandbox.protections());
    }
}

#[test]
fn files_outside_cannot_be_changed() {
    let (folder, file) = answers(0o755);
    assert_refused(&student(&["write", &file]), any(FILES));
    assert_refused(&student(&["write", &format!("{file}.new")]), any(FILES));
    let mode_after = |sandbox: &Sandbox| {
        fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
        first_turn(sandbox, &Launch { readable: vec![folder.path().into()], ..student(&["chmod", &file]) });
        fs::metadata(&file).unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_after(&Sandbox::unconfined()), 0o640);
    for sandbox in every_sandbox() {
        if any(&[Layer::Namespaces, Layer::User])(sandbox) || sandbox.hides_answers() && has(sandbox, Layer::Seccomp) {
            assert_eq!(mode_after(sandbox), 0o644, "{:?}", sandbox.protections());
        }
    }
}

#[test]
fn programs_that_run_together_cannot_reach_each_other() {
    let reaches = |sandbox: &Sandbox| {
        let mut neighbour = Run::start(sandbox, &shell("echo 42 >work; read -r _"));
        neighbour.hear();
        let work = neighbour.scratch.path().join("work");
        text(&first_turn(sandbox, &student(&["read", work.to_str().unwrap()]))) == "yes\n"
    };
    assert!(reaches(&Sandbox::unconfined()));
    for sandbox in every_sandbox().iter().filter(|sandbox| any(FILES)(sandbox)) {
        assert!(!reaches(sandbox), "{:?}", sandbox.protections());
    }
}

#[test]
fn there_is_no_network() {
    let promised = any(&[Layer::Namespaces, Layer::Seccomp]);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    assert_refused(&student(&["tcp", &tcp.local_addr().unwrap().port().to_string()]), &promised);
    assert_refused(&student(&["udp", &udp.local_addr().unwrap().port().to_string()]), &promised);
    let (folder, _) = answers(0o755);
    let path = folder.path().join("socket");
    let _listener = UnixDatagram::bind(&path).unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o777)).unwrap();
    for verb in ["unix", "pair"] {
        assert_refused(&student(&[verb, path.to_str().unwrap()]), &promised);
    }
}

#[test]
fn other_processes_cannot_be_signalled_limited_or_read() {
    let mut decoy = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let id = decoy.id().to_string();
    for verb in ["signal", "prlimit"] {
        assert_refused(&student(&[verb, &id]), any(&[Layer::Namespaces, Layer::User, Layer::Seccomp]));
    }
    assert_refused(&student(&["read", &format!("/proc/{id}/environ")]), any(FILES));
    decoy.wait().unwrap();
}

#[test]
fn a_program_inherits_no_variable_and_no_descriptor() {
    let (_folder, file) = answers(0o700);
    let inherited = rustix::io::fcntl_dupfd_cloexec(fs::File::open(file).unwrap(), 500).unwrap();
    rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty()).unwrap();
    let plain = Command::new("ls").arg("/proc/self/fd").output().unwrap();
    assert!(String::from_utf8_lossy(&plain.stdout).contains("500"));
    for sandbox in every_sandbox() {
        assert_eq!(text(&first_turn(sandbox, &command(&["/bin/ls", "-1", "/proc/self/fd"]))), "0\n1\n2\n3\n");
        let launch = Launch { env: vec![("GIVEN".into(), "1".into())], ..command(&["/usr/bin/env"]) };
        let all = text(&first_turn(sandbox, &launch));
        let names: Vec<_> = all.lines().filter_map(|line| line.split('=').next()).collect();
        assert_eq!(names, ["GIVEN", "HOME", "LANG", "PATH", "TERM", "TMPDIR", "TZ"]);
    }
}

#[test]
fn what_programs_need_is_there() {
    let script = "head -c1 /dev/urandom /proc/self/maps /etc/ld.so.cache >/dev/null && mkdir -p a/b && \
                  mv \"$(mktemp)\" a/b/c && echo 1 >>data && cat data >\"$HOME/copy\" && echo fine >/dev/tty";
    for sandbox in every_sandbox() {
        let scratch = sandbox.scratch().unwrap();
        fs::write(scratch.path().join("data"), "0").unwrap();
        let heard = sandbox.run(&Launch { folder: scratch.path().into(), ..shell(script) }).unwrap();
        assert_eq!(text(&heard), "fine\n", "{:?}", sandbox.protections());
        assert_eq!(scratch.read("copy", 9).unwrap(), Some(b"01\n".into()));
    }
}

#[test]
fn a_compiler_works_but_cannot_include_the_answers() {
    let (_folder, file) = answers(0o700);
    let build = |sandbox: &Sandbox, value: &str| {
        let scratch = sandbox.scratch().unwrap();
        fs::write(scratch.path().join("a.c"), format!("int main(void) {{ return\n{value}\n; }}")).unwrap();
        let run =
            |argv: &[&str]| sandbox.run(&Launch { folder: scratch.path().into(), ..command(argv) }).unwrap().ended;
        run(&["/usr/bin/gcc", "a.c"]);
        run(&["/bin/sh", "-c", "./a.out"])
    };
    let include = format!("#include \"{file}\"");
    assert_eq!(build(&Sandbox::unconfined(), &include), Some(Ending::Exited(42)));
    for sandbox in every_sandbox().iter().filter(|sandbox| any(FILES)(sandbox)) {
        assert_eq!(build(sandbox, "42"), Some(Ending::Exited(42)), "{:?}", sandbox.protections());
        assert_eq!(build(sandbox, &include), Some(Ending::Exited(127)), "{:?}", sandbox.protections());
    }
}

#[test]
fn the_grader_reads_only_regular_files_out_of_a_scratch_folder() {
    let (folder, file) = answers(0o755);
    let script =
        format!("ln -s {file} link; ln -s {} in; mkfifo fifo; mkdir a; echo 1234 >a/b", folder.path().display());
    let mut run = Run::start(&STRONGEST, &shell(&script));
    assert_eq!(run.hear().ended, Some(Ending::Exited(0)));
    assert_eq!(fs::read(run.scratch.path().join("in/answers")).unwrap(), b"42\n");
    assert_eq!(run.scratch.read("a/b", 5).unwrap(), Some(b"1234\n".into()));
    assert_eq!(run.scratch.read("a/b", 4).unwrap(), None);
    for name in ["link", "in/answers", "fifo", "fifo/x", "a", "a/../a/b", "missing", "", &file] {
        assert_eq!(run.scratch.read(name, 99).unwrap(), None, "{name}");
    }
}

#[test]
fn addresses_repeat_from_run_to_run() {
    let addresses = || text(&first_turn(&STRONGEST, &student(&["address"])));
    // Docker refuses the call that turns randomisation off.
    let is_allowed = Command::new("setarch").args(["-R", "true"]).status().unwrap().success();
    if can_run(is_allowed, "leave to turn off address randomisation") {
        assert_eq!(addresses(), addresses());
    }
}

#[test]
fn a_fault_of_the_sandbox_is_an_error_and_a_foreign_binary_is_not() {
    let scratch = STRONGEST.scratch().unwrap();
    let run = |program: &Path| {
        STRONGEST.run(&Launch { folder: scratch.path().into(), ..command(&[program.to_str().unwrap()]) })
    };
    assert_eq!(run(Path::new("/usr/bin/no-such-compiler")).unwrap_err().exit_code(), 3);
    let foreign = scratch.path().join("foreign");
    fs::write(&foreign, b"MZ\0\0").unwrap();
    fs::set_permissions(&foreign, Permissions::from_mode(0o755)).unwrap();
    assert_eq!(run(&foreign).unwrap().ended, Some(Ending::Exited(126)));
}

/// How many processes have `mark` among their arguments.
fn alive(mark: &str) -> usize {
    let lines = fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    lines.filter(|line| line.split(|byte| *byte == 0).any(|arg| arg == mark.as_bytes())).count()
}

#[test]
fn nothing_outlives_its_case() {
    let mark = format!("case-{}", std::process::id());
    for sandbox in every_sandbox() {
        for ends_by_itself in [false, true] {
            let mut run = Run::start(sandbox, &shell(&format!("mkdir -p a/b; chmod 0 a/b a; \"$0\" leave {mark}")));
            assert_eq!(text(&run.hear()), "left\n");
            assert_eq!(alive(&mark), 2);
            if ends_by_itself {
                run.process.end_input().unwrap();
                assert_eq!(run.hear().ended, Some(Ending::Exited(0)));
                assert_eq!(alive(&mark), 0);
            }
            let folder = run.scratch.path().to_owned();
            drop(run);
            assert_eq!((alive(&mark), folder.exists()), (0, false), "{:?}", sandbox.protections());
        }
    }
}

#[test]
#[ignore = "the grader that another test kills"]
fn grader_to_kill() {
    let (Ok(program), Ok(mark)) = (std::env::var("PROGRAM"), std::env::var("MARK")) else { return };
    let mut run = Run::start(&STRONGEST, &command(&[&program, "leave", &mark]));
    run.hear();
    eprintln!("{}", run.scratch.path().parent().unwrap().display());
    std::io::stdin().read_line(&mut String::new()).unwrap();
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    let mark = format!("killed-{}", std::process::id());
    for signal in [Signal::INT, Signal::KILL] {
        for withheld in ["", "namespaces", "namespaces,landlock,seccomp,user"] {
            let mut grader = Command::new(std::env::current_exe().unwrap());
            grader.args(["grader_to_kill", "--ignored", "--nocapture"]).process_group(0);
            grader.env("PROGRAM", &student(&[]).argv[0]).env("MARK", &mark).env("FRAMEGRADE_WITHHOLD", withheld);
            let mut grader = grader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
            let root = PathBuf::from(BufReader::new(grader.stderr.take().unwrap()).lines().next().unwrap().unwrap());
            assert_eq!((alive(&mark), root.exists()), (2, true));
            kill_process_group(Pid::from_child(&grader), signal).unwrap();
            grader.wait().unwrap();
            // The cleaner is not our child, so there is no event to wait for. It starts once the programs are gone.
            for _ in (0..6000).take_while(|_| root.exists()) {
                std::thread::sleep(Duration::from_millis(10));
            }
            assert_eq!((alive(&mark), root.exists()), (0, false), "{withheld}");
        }
    }
}
