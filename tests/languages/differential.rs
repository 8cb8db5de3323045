//! What framegrade loads into a program must not change it.
//!
//! Each file or folder in `samples/LANGUAGE/` is an ordinary program. It is built and run plainly, and then by
//! framegrade on each back end and as an ordinary user without namespaces. Its output and exit code must be the same.
//!
//! A sample reads the lines of `NAME.in` beside it, or else `3` and `4`, and then the end of input. It exits with 0, and
//! prints nothing that differs between two plain runs. In a folder, the program starts in the file `main.*` or
//! `Main.java`. (`samples/dates/` belongs to another test.) To run only the samples whose names contain `WORD`:
//!
//! ```text
//! SAMPLE=WORD cargo test --test languages differential::python
//! ```

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;
use std::{env, fs};

use framegrade::internal::assignment::BuildSettings;
use framegrade::internal::build::{Builder, Program};
use framegrade::internal::cache::Cache;
use framegrade::internal::files::{self, File, Files};
use framegrade::internal::sandbox::{Layer, Sandbox};
use framegrade::internal::transcript::Ending;

/// Names the folder of prepared samples for the copy of this test that runs as another user.
const PREPARED: &str = "DIFFERENTIAL_FOLDER";
const NOBODY: u32 = 65534;

/// How a language's programs are built and run without framegrade. Both are shell commands, in which `$1` is the file
/// in which the program starts and `$2` is its name without the extension.
struct Plainly {
    folder: &'static str,
    build: &'static str,
    run: &'static str,
}

#[test]
fn c() {
    compare(Plainly { folder: "c", build: "gcc -w *.c -o program -lm -pthread", run: "./program" });
}

#[test]
fn cpp() {
    compare(Plainly { folder: "cpp", build: "g++ -w *.cpp -o program -pthread", run: "./program" });
}

#[test]
fn python() {
    compare(Plainly { folder: "python", build: "true", run: r#"python3 "$1""# });
}

#[test]
fn java() {
    let build = "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -nowarn -d . *.java";
    compare(Plainly { folder: "java", build, run: r#"java -XX:TieredStopAtLevel=1 "$2""# });
}

#[test]
fn javascript() {
    compare(Plainly { folder: "javascript", build: "true", run: r#"node --no-warnings "$1""# });
}

#[test]
fn rust() {
    compare(Plainly { folder: "rust", build: r#"rustc --edition 2021 -Awarnings "$1" -o program"#, run: "./program" });
}

fn compare(plainly: Plainly) {
    if let Some(prepared) = env::var_os(PREPARED) {
        return compare_without_namespaces(Path::new(&prepared));
    }
    let prepared = tempfile::tempdir_in("/tmp").unwrap();
    prepare(&plainly, prepared.path());
    let cache = tempfile::tempdir().unwrap();
    compare_in("the usual back end", Sandbox::detect().unwrap(), prepared.path(), cache.path());
    compare_in("the portable back end", Sandbox::portable("a test asks for it", true), prepared.path(), cache.path());
    if rustix::process::getuid().is_root() {
        compare_as_nobody(plainly.folder, prepared.path());
    } else {
        compare_without_namespaces(prepared.path());
    }
}

/// Gives each sample a folder in `prepared`, with its `source`, its `input`, its `plain` build and its `output`.
fn prepare(plainly: &Plainly, prepared: &Path) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/languages/samples").join(plainly.folder);
    let wanted = env::var("SAMPLE").unwrap_or_default();
    for path in children(&samples) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".in") || !name.contains(&wanted) {
            continue;
        }
        let (folder, source) = (prepared.join("samples").join(name), files::read(&path).unwrap());
        files::write(&source, &folder.join("source")).unwrap();
        files::write(&source, &folder.join("plain")).unwrap();
        fs::write(folder.join("input"), fs::read(path.with_extension("in")).unwrap_or(b"3\n4\n".into())).unwrap();
        let starts = |file: &&String| source.len() == 1 || file.to_lowercase().starts_with("main.");
        let main = source.keys().find(starts).unwrap_or_else(|| panic!("{name} has no main file"));
        let mut shell = Command::new("sh");
        let script = format!("{} >&2 && {} <../input >../output 2>&1", plainly.build, plainly.run);
        shell.args(["-c", &script, "sh", main, main.rsplit_once('.').unwrap().0]);
        let done = shell.current_dir(folder.join("plain")).env("LC_ALL", "C.UTF-8").env("TZ", "UTC0").output().unwrap();
        let output = fs::read_to_string(folder.join("output")).unwrap_or_default();
        assert!(done.status.success() && !output.is_empty(), "{name} fails plainly: {}{output}", printed(&done));
    }
}

fn compare_without_namespaces(prepared: &Path) {
    let (sandbox, cache) = (Sandbox::without(&[Layer::Namespaces]).unwrap(), tempfile::tempdir().unwrap());
    compare_in("an ordinary user without namespaces", sandbox, prepared, cache.path());
}

/// Runs this test again as a user who can enter neither the checkout nor root's home, where compilers may be.
fn compare_as_nobody(test: &str, prepared: &Path) {
    let copy = prepared.join("test");
    // A file that this process wrote could still be open in another thread's child, and then would not start.
    assert!(Command::new("cp").arg(env::current_exe().unwrap()).arg(&copy).status().unwrap().success());
    assert!(Command::new("chmod").args(["-R", "a+rX"]).arg(prepared).status().unwrap().success());
    let mut again = Command::new(copy);
    again.args(["--exact", &format!("differential::{test}")]).current_dir(prepared).uid(NOBODY).gid(NOBODY);
    let done = again.env_clear().env("PATH", env::var_os("PATH").unwrap()).env(PREPARED, prepared).output().unwrap();
    assert!(done.status.success() && printed(&done).contains("1 passed"), "{}", printed(&done));
}

fn compare_in(place: &str, sandbox: Sandbox, prepared: &Path, cache: &Path) {
    let sandbox = Arc::new(sandbox);
    let builder = Builder::new(sandbox.clone(), Cache::at(cache, 1 << 30).unwrap());
    let mut differences = Vec::new();
    for folder in children(&prepared.join("samples")) {
        let build = |files: &Files| builder.build(files, &BuildSettings::default(), prepared);
        let built = match build(&files::read(&folder.join("source")).unwrap()) {
            // This user has no such compiler, so the plain build is handed in.
            Err(error) if error.to_string().contains("is not on PATH") => {
                build(&Files::from([("program".into(), File::new(fs::read(folder.join("plain/program")).unwrap()))]))
            }
            built => built,
        };
        let [input, expected] = ["input", "output"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
        let name = folder.file_name().unwrap().display();
        match built.unwrap().program.map(|program| play(&sandbox, &program, &input)) {
            Ok((output, Some(Ending::Exited(0)))) if output == expected => {}
            Ok((output, ending)) => {
                differences.push(format!("{name} ended with {ending:?} and printed:\n{output}\nand not:\n{expected}"))
            }
            Err(why) => differences.push(format!("{name} does not build:\n{why}")),
        }
    }
    assert!(differences.is_empty(), "With {place}:\n\n{}", differences.join("\n\n"));
}

/// Types each line when the program waits, and then the end of input. Returns all that it printed, and how it ended.
fn play(sandbox: &Sandbox, program: &Program, input: &str) -> (String, Option<Ending>) {
    const MOST_ENDS: usize = 5;
    let scratch = sandbox.scratch().unwrap();
    files::write(program.data_files(), scratch.path()).unwrap();
    let mut process = sandbox.start(&program.launch(scratch.path(), 1)).unwrap();
    let mut heard = process.next_turn().unwrap();
    let mut output = heard.output.clone();
    for line in input.lines().map(Some).chain([None; MOST_ENDS]) {
        if heard.ended.is_some() {
            break;
        }
        match line {
            Some(line) => process.type_line(line).unwrap(),
            None => process.end_input().unwrap(),
        }
        heard = process.next_turn().unwrap();
        output.extend(&heard.output);
    }
    (String::from_utf8_lossy(&output).into_owned(), heard.ended)
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|_| panic!("there is no sample in {}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn printed(done: &Output) -> String {
    String::from_utf8_lossy(&[&done.stdout[..], &done.stderr].concat()).into_owned()
}
