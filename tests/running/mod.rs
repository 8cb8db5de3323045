//! Starts the small programs of this folder in a sandbox.

#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use framegrade::internal::sandbox::{Launch, Layer, Process, ProcessOutput, Sandbox, Scratch};
use framegrade::internal::testing::can_run;

pub static STRONGEST: LazyLock<Sandbox> = LazyLock::new(|| Sandbox::detect().unwrap());

/// Holds what the tests compile. The sandbox's janitor removes it when they end.
pub static BUILT: LazyLock<Scratch> = LazyLock::new(|| STRONGEST.scratch().unwrap());

static STUDENT: LazyLock<String> =
    LazyLock::new(|| compile("gcc", "student.c", "student", &["-Wall", "-Wextra", "-Werror", "-pthread"]));

/// Compiles a file of this folder into a folder of its own, and returns the program's path.
pub fn compile(compiler: &str, source: &str, name: &str, flags: &[&str]) -> String {
    let program = BUILT.path().join(name);
    assert!(
        Command::new(compiler).args(flags).arg(source_path(source)).arg("-o").arg(&program).status().unwrap().success()
    );
    program.to_str().unwrap().into()
}

pub fn source_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/running").join(name)
}

pub fn command(argv: &[&str]) -> Launch {
    Launch { argv: argv.iter().map(Into::into).collect(), ..Launch::default() }
}

/// `student.c`, doing what `args` say.
pub fn student(args: &[&str]) -> Launch {
    command(&[&[STUDENT.as_str()], args].concat())
}

/// A shell script, in which `$0` is `student.c`.
pub fn shell(script: &str) -> Launch {
    Launch { readable: vec![STUDENT.as_str().into()], ..command(&["/bin/sh", "-c", script, &STUDENT]) }
}

pub fn python(code: &str) -> Launch {
    command(&["/usr/bin/python3", "-S", "-c", code])
}

/// A sandbox for each different set of protections that withholding some leaves here.
pub fn every_sandbox() -> &'static [Sandbox] {
    static ALL: LazyLock<Vec<Sandbox>> = LazyLock::new(|| {
        let subset = |bits: usize| (0..4).filter(move |n| bits >> n & 1 == 1).map(|n| Layer::PROTECTIONS[n]);
        let mut all: Vec<_> = (0..16).map(|bits| Sandbox::without(&Vec::from_iter(subset(bits))).unwrap()).collect();
        all.sort_by_key(Sandbox::protections);
        all.dedup_by_key(|sandbox| sandbox.protections());
        all
    });
    can_run(ALL.len() == 16, "root, namespaces, Landlock and seccomp, to try every set of protections");
    &ALL
}

pub fn has(sandbox: &Sandbox, layer: Layer) -> bool {
    sandbox.why_missing(layer).is_none()
}

/// A program in a fresh folder.
pub struct Run {
    pub process: Process,
    pub scratch: Scratch,
}

impl Run {
    pub fn start(sandbox: &Sandbox, launch: &Launch) -> Self {
        let scratch = sandbox.scratch().unwrap();
        let process = sandbox.start(&Launch { folder: scratch.path().into(), ..launch.clone() }).unwrap();
        Self { process, scratch }
    }

    pub fn hear(&mut self) -> ProcessOutput {
        self.process.next_turn().unwrap()
    }

    pub fn say(&mut self, line: &str) -> ProcessOutput {
        self.process.type_line(line).unwrap();
        self.hear()
    }
}

/// What a program does until it first waits or ends.
pub fn first_turn(sandbox: &Sandbox, launch: &Launch) -> ProcessOutput {
    Run::start(sandbox, launch).hear()
}

pub fn text(heard: &ProcessOutput) -> String {
    String::from_utf8_lossy(&heard.output).into()
}
