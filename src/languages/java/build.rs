//! Java: lays each file where its package and public class say, and finds the class to run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use super::{TRIALS_CLASS, javac_server, pinned};
use crate::build::choose::{self, Candidate};
use crate::build::job::{Done, Job, OURS};
use crate::build::program::Start;
use crate::build::{Builder, Language, Made, Purpose, Tried, Work, names, scan, toolchain};
use crate::support::error::Result;
use crate::support::files::{self, File, Files, Key};

/// For a quick start, few threads, and the same behaviour on every machine.
pub const RUN_FLAGS: [&str; 11] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:ActiveProcessorCount=1",
    "-Xshare:auto",
    "-Xlog:disable",
    "-Xms16m",
    "-Xmx512m",
    "-Xss128m",
    "-Dfile.encoding=UTF-8",
    "-Djava.io.tmpdir=.",
];

/// Further flags for running a student's program, in addition to `RUN_FLAGS`.
const PROGRAM_FLAGS: [&str; 6] = [
    // Delay JIT compilation. Most runs end before compiling the library's start-up code would pay off, and a busy loop
    // is compiled only a few milliseconds later.
    "-XX:CompileThresholdScaling=10",
    // Since Java 22 the console may be a line editor, which redraws the screen.
    "-Djdk.console=java.base",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.name=student",
    "-Duser.home=.",
];

/// What a Java file declares.
#[derive(Default)]
pub struct Unit {
    package: Vec<String>,
    public_type: Option<String>,
    /// The class with `main`, within its package.
    pub main_class: Option<String>,
}

impl Unit {
    pub fn read(text: &str) -> Self {
        let code = scan::code(text);
        let tokens: Vec<(usize, &str)> = scan::tokens(&code).collect();
        let word =
            |index: usize| tokens.get(index).map_or("", |&(at, token)| text.get(at..at + token.len()).unwrap_or(token));
        let (mut unit, mut open, mut declared, mut public) = (Self::default(), Vec::new(), None, false);
        // `record` may also name a variable, as in `record instanceof Row`.
        let is_declared = |index: usize| word(index) != "record" || ["(", "<"].contains(&word(index + 2));
        for index in 0..tokens.len() {
            match word(index) {
                "package" if index == 0 => {
                    let parts = (1..tokens.len()).map(word).take_while(|part| *part != ";");
                    unit.package = parts.filter(|part| is_name(part)).take(30).map(String::from).collect();
                }
                "public" if open.is_empty() => public = true,
                "class" | "interface" | "enum" | "record"
                    if word(index.wrapping_sub(1)) != "." && is_name(word(index + 1)) && is_declared(index) =>
                {
                    declared = Some(word(index + 1));
                    if std::mem::take(&mut public) && unit.public_type.is_none() {
                        unit.public_type = declared.map(String::from);
                    }
                }
                "{" => open.push(declared.take()),
                "}" => drop(open.pop()),
                "void" if word(index + 1) == "main" && word(index + 2) == "(" => {
                    let class = open.iter().flatten().copied().collect::<Vec<_>>().join("$");
                    if unit.main_class.is_none() || open.is_empty() || unit.public_type.as_ref() == Some(&class) {
                        unit.main_class = Some(class);
                    }
                }
                _ => {}
            }
        }
        // In a compact source file, `main` stands outside any class, and all types are members of an unnamed one.
        if unit.main_class.as_deref() == Some("") {
            unit.public_type = None;
        }
        unit
    }

    /// Where the compiler expects the file `name`.
    pub fn path(&self, name: &str) -> String {
        let folders: String = self.package.iter().map(|part| format!("{part}/")).collect();
        format!("{folders}{}.java", self.public_type.as_deref().unwrap_or(self.stem(name)))
    }

    /// A compact source file's class is named after the file, which an LMS may have renamed.
    fn stem<'a>(&self, name: &'a str) -> &'a str {
        let stem = names::stem(name);
        if is_name(stem) || self.main_class.as_deref() != Some("") { stem } else { "CompactMain" }
    }
}

/// Whether `word` can name a class or a package, as `_1_Triple`, `$Cash` and `Übung` can.
fn is_name(word: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii();
    word.starts_with(|c: char| !c.is_ascii_digit()) && word.chars().all(is_allowed)
}

pub fn build(work: &mut Work) -> Tried<Made> {
    let merged = work.merged;
    let mut sources = choose::sources(merged, Language::Java);
    sources.retain(|name| names::base(name) != "module-info.java");
    let texts: BTreeMap<&str, String> = sources.iter().map(|&name| (name, work.text(name))).collect();
    let units: BTreeMap<&str, Unit> = texts.iter().map(|(&name, text)| (name, Unit::read(text))).collect();
    let candidates = sources.iter().filter(|name| units[*name].main_class.is_some()).map(|&name| {
        let reached = texts.iter().filter(|(other, _)| **other == name || texts[name].contains(names::stem(other)));
        Candidate { name, size: reached.map(|(_, text)| text.len()).sum(), minor: false }
    });
    let main = choose::main(work, candidates.collect());

    // If two files have the same public class, the likelier file is kept.
    sources.sort_by_key(|&name| {
        (
            Some(name) != main,
            !merged.ours.contains(name),
            choose::doubt(merged, name),
            names::distance(name, main.unwrap_or("")),
        )
    });
    let mut laid: BTreeMap<String, &str> = BTreeMap::new();
    for &name in &sources {
        let path = units[name].path(name);
        match *laid.entry(path.clone()).or_insert(name) {
            first if first != name => work.note(format!("{name} was left out, since {first} holds the same class.")),
            _ if names::base(&path) == names::base(name) || units[name].public_type.is_none() => {}
            _ => work.note(format!("{name} was compiled as {}, the name of its public class.", names::base(&path))),
        }
    }
    work.outcome.sources = laid.values().map(|&name| name.into()).collect();
    let files: Files = laid.iter().map(|(path, name)| (path.clone(), File::new(&texts[name]))).collect();
    let mut built = compile(work, &files, &laid, laid.keys().cloned().collect())?;
    if let Some(main) = main.filter(|_| built.is_err() && laid.len() > 1)
        && let Ok(classes) = compile(work, &files, &laid, vec![units[main].path(main)])?
    {
        let is_built = |path: &str| classes.contains_key(&format!("{}.class", path.trim_end_matches(".java")));
        let unused: Vec<&str> =
            laid.iter().filter(|(path, name)| **name != main && !is_built(path)).map(|(_, name)| *name).collect();
        work.outcome.sources.retain(|name| !unused.contains(&name.as_str()));
        work.note(format!("The program builds only without {}, which it does not use.", names::list(unused)));
        built = Ok(classes);
    }
    Ok(built.and_then(|files| {
        let main = main.ok_or("No class has a `public static void main(String[] args)`.")?;
        let class = units[main].main_class.clone().filter(|class| !class.is_empty());
        let class =
            [units[main].package.clone(), vec![class.unwrap_or(units[main].stem(main).into())]].concat().join(".");
        Ok(Made { files, start: Start::Entry { entry: class, flags: run_flags(Language::Java.flags(work.settings)) } })
    }))
}

/// The classes of one of our own source files. It is compiled once.
pub fn compile_own(builder: &Builder, name: &str, source: &str) -> Result<Files> {
    let javac = builder.toolchain.of(Language::Java)?;
    let folder = builder.once(&Key::default().part(source).part(&javac.identity).finish(), |to| {
        let sources = Files::from([(name.into(), File::new(source))]);
        let done = javac_on(builder, &["-d", ".", name].map(String::from), &sources)?;
        if !done.ok {
            return Err(toolchain::broken(Language::Java, &[], false, &done.why()));
        }
        files::write(&done.files(|name| name.ends_with(".class"))?, to)
    })?;
    files::read(&folder)
}

fn javac_on(builder: &Builder, arguments: &[String], files: &Files) -> Result<Done> {
    let javac = builder.toolchain.of(Language::Java)?;
    let job = Job::new(&javac).reserving_address_space().args(RUN_FLAGS.map(|flag| format!("-J{flag}")));
    javac_server::compile(builder, &javac, arguments, files).map_or_else(|| job.args(arguments).run(builder, files), Ok)
}

/// What the JVM is given to run `class` from the folder `built`.
pub fn arguments(built: &Path, flags: &[String], class: &str) -> Vec<OsString> {
    let mut all: Vec<OsString> = RUN_FLAGS.iter().chain(&PROGRAM_FLAGS).map(Into::into).collect();
    let (mut class_path, mut flags) = (OsString::from(built), flags.iter());
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "-cp" | "-classpath" | "--class-path" => {
                class_path.push(format!(":{}", flags.next().map_or("", String::as_str)))
            }
            _ => all.push(flag.into()),
        }
    }
    all.extend(["-cp".into(), class_path, class.into()]);
    all
}

/// Those of the compiler's flags that the program needs too.
fn run_flags(flags: &[String]) -> Vec<String> {
    let is_shared =
        |flag: &str| ["--add-modules", "--module-path", "-p", "-cp", "-classpath", "--class-path"].contains(&flag);
    let wanted = |at: usize| {
        let name = flags[at].split('=').next().unwrap_or("");
        name == "--enable-preview" || is_shared(name) || at > 0 && is_shared(&flags[at - 1])
    };
    (0..flags.len()).filter(|&at| wanted(at)).map(|at| flags[at].clone()).collect()
}

/// Compiles `roots` and what they use, and returns the classes. `laid` gives each file's own name.
fn compile(work: &mut Work, files: &Files, laid: &BTreeMap<String, &str>, roots: Vec<String>) -> Tried<Files> {
    let (mut files, mut roots) = (files.clone(), roots);
    if work.purpose == Purpose::Trials {
        let path = format!("{}.java", TRIALS_CLASS.replace('.', "/"));
        roots.push(path.clone());
        files.insert(path, File::new(concat!("package framegrade; ", include_str!("support/FramegradeTrials.java"))));
    }
    match run_javac(work, &files, laid, &roots)? {
        Ok(classes) => pinned::pin(work.builder, classes).map(Ok),
        failed => Ok(failed),
    }
}

fn run_javac(work: &mut Work, files: &Files, laid: &BTreeMap<String, &str>, roots: &[String]) -> Tried<Files> {
    let classes = format!("{OURS}/classes/");
    let ours = ["-encoding", "UTF-8", "-proc:none", "-Xlint:all,-serial,-path", "-sourcepath", ".", "-d", &classes];
    let flags = ours.map(String::from).into_iter().chain(Language::Java.flags(work.settings).iter().cloned());
    let arguments: Vec<String> = flags.chain(roots.iter().map(|root| names::argument(root))).collect();
    let mut done = javac_on(work.builder, &arguments, files)?;
    let renamed = done.output.lines().map(|line| {
        let named =
            line.split_once(':').and_then(|(path, rest)| Some((laid.get(path.trim_start_matches("./"))?, rest)));
        named.map_or_else(|| format!("{line}\n"), |(name, rest)| format!("{name}:{rest}\n"))
    });
    done.output = renamed.collect();
    work.keep_warnings(&done.output);
    if !done.ok {
        return Ok(Err(if work.purpose == Purpose::Trials { done.output } else { done.why() }));
    }
    let made = done.files(|name| name.starts_with(&classes))?;
    Ok(Ok(made.into_iter().map(|(name, file)| (name[classes.len()..].into(), file)).collect()))
}
