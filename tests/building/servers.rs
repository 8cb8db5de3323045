//! Python's fork server, a `javac` that keeps running and the proof that a program spins change nothing but the time.

use framegrade::internal::assignment::Limits;
use framegrade::internal::build::Program;
use framegrade::internal::sandbox::{ForkServers, Launch, Layer, ProcessOutput, Sandbox, Shortcut};
use framegrade::internal::testing::can_run;
use framegrade::internal::transcript::{Ending, Limit};

use super::bench::*;

/// What a program does when it is given one line, and whether it was a copy of a fork server.
fn hear(program: &Program, change: impl Fn(&mut Launch)) -> (ProcessOutput, bool) {
    hear_on(&SANDBOX, program, change)
}

fn hear_on(sandbox: &Sandbox, program: &Program, change: impl Fn(&mut Launch)) -> (ProcessOutput, bool) {
    let (fork_servers, mut launch) = (ForkServers::default(), program.launch("".as_ref(), 1));
    launch.argv.extend(["an argument".into(), "".into()]);
    change(&mut launch);
    let mut run = fork_servers.start(sandbox, program.data_files(), launch, false).unwrap();
    let mut output = run.process.next_turn().unwrap().output;
    run.process.type_line("21").unwrap();
    let (heard, is_copy) = (run.process.next_turn().unwrap(), run.is_copy());
    output.extend(heard.output.clone());
    fork_servers.take_back(run);
    (ProcessOutput { output, ..heard }, is_copy)
}

#[test]
fn a_copy_of_python_is_a_plain_start_whatever_other_students_did() {
    if !has_fork_servers() {
        return;
    }
    let class = [
        "import builtins, os, sys\nbuiltins.print = os.environ['X'] = 'x'\nopen('left', 'w')\nsys.exit(3)",
        "import os, sys\nprint(sorted(globals()), __name__, __doc__, sys.argv, os.listdir(), 'X' in os.environ)",
        "import os, sys\nprint(__file__ == os.path.abspath(sys.argv[0]), sys.path[0] == os.getcwd(), sys.stdout.line_buffering)",
        "import random, time\nprint(random.random(), time.time(), set('abcdef'), input('n? '))",
        "def f(n):\n    return f(n + 1)\nf(0)",
        "import helper\nprint('before', end='')\nhelper.fail(input())",
        "import atexit\natexit.register(print, 'last')\nraise SystemExit('a message')",
        "class A:\n    def __del__(self):\n        print('gone', word)\nword = 'now'\na = A()",
        "out = open(1, 'w', 999, closefd=False)\nout.write('never closed')\n1 / 0",
        "import os, signal\nos.kill(os.getpid(), signal.SIGTERM)",
        "import os\nprint(os.getppid() != 1 or os.getpid(), os.getpid() == os.getsid(0), sorted(os.listdir('/proc/self/fd')))",
        "import os\nprint(os.path.exists('/tmp/note-of-a-test'), open('/tmp/note-of-a-test', 'w').write('x'))",
        "print(open('/dev/stdin').readline(), file=open('/dev/tty', 'w'), flush=True)",
        "import os, time\nif os.fork() == 0:\n    time.sleep(60)\nprint('left a child')",
        "import os\nos.abort()",
    ];
    for withheld in MACHINES {
        let bench = Bench::on(Sandbox::without(withheld).unwrap());
        for (number, text) in class.iter().enumerate() {
            let built = bench.build(&[
                (&format!("main{number}.py"), &format!("{text}\n# import helper\nimport helper")),
                ("helper.py", "def fail(n):\n    n + 1"),
            ]);
            let (sandbox, program) = (&bench.sandbox, built.program.unwrap());
            let (copy, is_copy) = hear_on(sandbox, &program, |_| ());
            let (plain, _) = hear_on(sandbox, &program, |launch| launch.interpreter_server = None);
            assert_eq!(without_folders(&copy), without_folders(&plain), "{withheld:?} {text}");
            assert_eq!((copy.ended, is_copy), (plain.ended, true), "{withheld:?} {text}");
        }
    }
}

/// Without namespaces, a traceback names the scratch folder, which differs from run to run.
fn without_folders(heard: &ProcessOutput) -> String {
    let text = String::from_utf8_lossy(&heard.output);
    text.split('"').map(|part| part.rsplit('/').next().unwrap()).collect()
}

#[test]
fn a_copy_is_confined_without_namespaces() {
    if !has_fork_servers() {
        return;
    }
    let terminal = rustix::pty::openpt(rustix::pty::OpenptFlags::RDWR).unwrap();
    rustix::pty::unlockpt(&terminal).unwrap();
    let name = rustix::pty::ptsname(&terminal, Vec::new()).unwrap();
    let text = format!(
        "import os, socket
for attempt in (lambda: open({name:?}, 'w'), socket.socket, lambda: os.setpgid(0, 0), lambda: open('/etc/passwd')):
    try:
        attempt()
        print('yes')
    except OSError:
        print('no')"
    );
    for withheld in &MACHINES[1..] {
        let bench = Bench::on(Sandbox::without(withheld).unwrap());
        let (heard, is_copy) = hear_on(&bench.sandbox, program(&bench.build(&[("a.py", &text)])), |_| ());
        assert_eq!((String::from_utf8_lossy(&heard.output).as_ref(), is_copy), ("no\nno\nno\nno\n", true));
        assert!(!bench.sandbox.takes(Shortcut::ProgramForkServer));
    }
}

#[test]
fn a_javac_server_keeps_nothing_of_the_submission_before() {
    let bench = Bench::new();
    let main = ("Main.java", "class Main { public static void main(String[] a) { System.out.print(Helper.N); } }");
    let says = |helper| hear(&bench.build(&[main, ("Helper.java", helper)]).program.unwrap(), |_| ()).0.output;
    assert_eq!(says("class Helper { static final int N = 1; }"), b"1");
    assert!(bench.build(&[main]).program.unwrap_err().contains("Main.java:1: error: cannot find symbol"));
    assert_eq!(says("class Helper { static final int N = 2; }"), b"2");
}

#[test]
fn only_a_program_that_comes_round_to_the_same_state_is_stopped_early() {
    let bench = Bench::new();
    // Each would end by itself within the limit, if at all. The alarm has no handler, so it ends those that spin.
    let ending = |name: &str, text: &str| {
        let program = bench.build(&[(name, text)]).program.unwrap();
        hear(&program, |launch| launch.limits = Limits { cpu_seconds: 60.0, ..Limits::default() }).0.ended.unwrap()
    };
    let c = |body: &str| {
        let head = "#include <signal.h>\n#include <sys/time.h>\n#include <time.h>\n#include <unistd.h>\n";
        let timer = "void after(long micros) { setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 0}, {micros / 1000000, micros % 1000000}}, 0); }";
        ending(
            "a.c",
            &format!(
                "{head}volatile int done;\nvoid stop(int s) {{ done = s; }}\n{timer}\nint main(void) {{ after(5000000); {body} }}"
            ),
        )
    };
    if can_run(SANDBOX.why_missing(Layer::Namespaces).is_none(), "namespaces, to trace a program") {
        assert_eq!(c("for (;;);"), Ending::Stopped(Limit::Cpu));
        assert_eq!(c("int n = 7; while (n != 1) n = n % 2 ? n : n / 2;"), Ending::Stopped(Limit::Cpu));
        let python = "import signal\nsignal.setitimer(signal.ITIMER_VIRTUAL, 5)\nn = 7\nwhile n > 0:\n    m = n - 1";
        assert_eq!(ending("a.py", python), Ending::Stopped(Limit::Cpu));
    }
    let slow = [
        "for (volatile long n = 0; n < 60000000; n++);",
        "for (double x = 0; x < 3e7; x += 1);",
        "signal(SIGVTALRM, stop); after(200000); while (!done);",
        "while (getppid() && done++ < 500000);",
    ];
    for body in slow {
        assert_eq!(c(body), Ending::Exited(0), "{body}");
    }
}

#[test]
fn a_fork_server_that_is_turned_off_makes_no_copy() {
    if !has_fork_servers() {
        return;
    }
    let c = printing("");
    for (shortcut, source) in
        [(Shortcut::PythonForkServer, ("a.py", "print()")), (Shortcut::ProgramForkServer, ("a.c", &c))]
    {
        let is_copy = |disabled: &[Shortcut]| {
            let (bench, sandbox) = (Bench::without(disabled), Sandbox::detect().unwrap().disabling(disabled));
            let program = bench.build(&[source]).program.unwrap();
            let launch = program.launch("".as_ref(), 1);
            ForkServers::default().start(&sandbox, program.data_files(), launch, false).unwrap().is_copy()
        };
        assert_eq!([is_copy(&[]), is_copy(&[shortcut])], [true, false], "{shortcut:?}");
    }
}
