//! Keeps `javac` running between submissions, since starting it takes far longer than compiling one submission.
//!
//! The server is as confined as any compiler, runs no student's code, and sees one submission at a time. If anything
//! goes wrong, the caller falls back to a plain `javac`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;

use walkdir::WalkDir;

use crate::build::Builder;
use crate::build::job::{Done, Job};
use crate::build::toolchain::Tool;
use crate::sandbox::{Run, Shortcut};
use crate::support::files::{self, File, Files};
use crate::support::sync::lock;

const SOURCE: (&str, &str) = ("FramegradeCompile.java", include_str!("support/FramegradeCompile.java"));
/// The files through which the server gets its arguments and returns its messages. `FramegradeCompile.java` uses the
/// same names.
const ARGUMENTS: &str = ".framegrade-arguments";
const SAID: &str = ".framegrade-said";
const MOST_SAID: u64 = 1 << 20;
/// A server is replaced after this many compiles, long before it reaches the CPU limit of one build.
const MOST_COMPILES: usize = 100;

/// The idle servers, each with the number of compiles that it has done.
#[derive(Default)]
struct JavacServers(Mutex<Vec<(Run, usize)>>);

/// Compiles `files` with `arguments` in a server. `None` means that the caller must run a plain `javac`.
pub fn compile(builder: &Builder, javac: &Tool, arguments: &[String], files: &Files) -> Option<Done> {
    // These reach the JVM, or have the compiler load code.
    let is_odd = |flag: &String| ["-J", "-proc", "--proc", "-Xplugin", "@"].iter().any(|start| flag.starts_with(start));
    if !builder.sandbox.takes(Shortcut::JavacServer)
        || arguments.iter().any(|flag| flag != "-proc:none" && is_odd(flag))
    {
        return None;
    }
    let javacs = builder.shared::<JavacServers>();
    let idle = lock(&javacs.0).pop();
    let (mut run, count) = idle.or_else(|| Some((start(builder, javac)?, 0)))?;
    let mut files = files.clone();
    files.insert(ARGUMENTS.into(), File::new(format!("-cp\0.\0{}", arguments.join("\0"))));
    files::write(&files, run.folder.path()).ok()?;
    // The server may run as another user, so it needs these permissions. No other program can enter its folder.
    for entry in WalkDir::new(run.folder.path()).min_depth(1) {
        fs::set_permissions(entry.ok()?.path(), Permissions::from_mode(0o777)).ok()?;
    }
    run.process.type_line("").ok()?;
    let mut code = Vec::new();
    while !code.ends_with(b"\n") {
        code.extend(run.process.next_turn().ok().filter(|heard| heard.ended.is_none())?.output);
    }
    let output = String::from_utf8(run.folder.read(SAID, MOST_SAID).ok()??).ok()?;
    // Any exit code but 0 or 1 is a failure of the compiler itself, and so is a file that it could not write.
    let ok = code == b"0\n";
    (ok || code == b"1\n" && !output.contains("error while writing")).then_some(())?;
    let scratch = builder.sandbox.scratch().ok()?;
    for entry in fs::read_dir(run.folder.path()).ok()?.collect::<Result<Vec<_>, _>>().ok()? {
        fs::rename(entry.path(), scratch.path().join(entry.file_name())).ok()?;
    }
    if count < MOST_COMPILES {
        lock(&javacs.0).push((run, count + 1));
    }
    Some(Done { ok, limit: None, output, scratch })
}

fn start(builder: &Builder, javac: &Tool) -> Option<Run> {
    let source = builder.holding(&[SOURCE]).ok()?.join(SOURCE.0);
    let job = Job::new(&Tool::at(javac.path.with_file_name("java"), &[])).reserving_address_space();
    let job = job.args(super::build::RUN_FLAGS).args([source.to_str()?]).reading([source.clone()]);
    builder.sandbox.start_among(&Files::new(), job.into()).ok()
}
