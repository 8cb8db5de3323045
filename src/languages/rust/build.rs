//! Rust: a lone crate, or a Cargo project with no dependencies, built with `rustc` alone.

use crate::build::choose::{self, Candidate};
use crate::build::job::{Job, OURS};
use crate::build::{Language, Made, Tried, Work, elf, names, ready};
use crate::support::files::{File, Files};

/// What a build needs from `Cargo.toml`.
struct Manifest {
    folder: String,
    name: String,
    version: String,
    edition: String,
    library: String,
    dependencies: Vec<String>,
}

impl Manifest {
    /// The manifest of the package that holds `main`.
    fn of(main: &str, files: &Files) -> Option<Self> {
        let above =
            files.iter().filter(|(name, _)| names::base(name) == "Cargo.toml" && main.starts_with(names::folder(name)));
        let (path, file) = above.max_by_key(|(name, _)| name.len())?;
        let table: toml::Table = file.text().parse().ok()?;
        let text = |section: &str, key: &str| Some(table.get(section)?.get(key)?.as_str()?.to_owned());
        let dependencies = table.get("dependencies").and_then(|found| found.as_table());
        Some(Self {
            folder: names::folder(path).into(),
            name: text("lib", "name").or(text("package", "name"))?,
            version: text("package", "version").unwrap_or("0.0.0".into()),
            edition: text("package", "edition").unwrap_or("2015".into()),
            library: format!("{}{}", names::folder(path), text("lib", "path").unwrap_or("src/lib.rs".into())),
            dependencies: dependencies.map(|found| found.keys().cloned().collect()).unwrap_or_default(),
        })
    }
}

pub fn build(work: &mut Work) -> Tried<Made> {
    let merged = work.merged;
    let sources = choose::sources(merged, Language::Rust);
    let mut files = merged.files.clone();
    files.retain(|_, file| !elf::is_machine_code(&file.bytes));
    files.extend(sources.iter().map(|&name| (name.into(), File::new(work.text(name)))));
    let (starts, modules): (Vec<&str>, Vec<&str>) =
        sources.iter().partition(|name| Language::Rust.has_entry(&files[**name].text()));
    let shared: usize = modules.iter().map(|name| files[*name].bytes.len()).sum();
    let candidates = starts.iter().map(|&name| Candidate {
        name,
        size: files[name].bytes.len() + shared,
        minor: names::base(name) == "build.rs",
    });
    // With no `main`, the compiler explains what is missing.
    let main = choose::main(work, candidates.collect()).or(sources.first().copied()).unwrap_or("main.rs");
    work.outcome.sources =
        sources.iter().filter(|name| **name == main || !starts.contains(name)).map(|&name| name.into()).collect();

    let Some(manifest) = Manifest::of(main, &files) else {
        let built = compile(work, files.clone(), main, "2021", None)?;
        return Ok(if built.is_ok() { built } else { compile(work, files, main, "2024", None)?.or(built) });
    };
    let built = compile(work, files, main, &manifest.edition, Some(&manifest))?;
    Ok(built.map_err(|why| match manifest.dependencies.as_slice() {
        [] => why,
        crates => format!(
            "Only the standard library can be used here, and Cargo.toml asks for {}.\n{why}",
            names::list(crates)
        ),
    }))
}

fn compile(work: &mut Work, mut files: Files, main: &str, edition: &str, manifest: Option<&Manifest>) -> Tried<Made> {
    let (rustc, linker) = (work.builder.toolchain.of(Language::Rust)?, work.builder.toolchain.of(Language::C)?);
    let mut job = Job::new(&rustc).reading(linker.readable.clone()).reserving_address_space();
    job = job.args(["--edition", edition, "--color=never", "-Cstrip=debuginfo", "-Ccodegen-units=1"]);
    job = job.args([format!("-Clinker={}", linker.path.display())]).args(Language::Rust.flags(work.settings));
    files.insert(format!("{OURS}/keep"), File::new(""));
    let mut output = String::new();
    if let Some(Manifest { folder, name, version, library, .. }) = manifest {
        job = job
            .env("CARGO_PKG_NAME", name)
            .env("CARGO_PKG_VERSION", version)
            .env("CARGO_MANIFEST_DIR", &format!("./{folder}"));
        if files.contains_key(library) {
            let (name, made) = (name.replace(|c: char| !c.is_alphanumeric(), "_"), format!("{OURS}/libown.rlib"));
            let args = ["--crate-type=rlib", "--crate-name", &name, &names::argument(library), "-o", &made];
            let done = job.clone().args(args).run(work.builder, &files)?;
            let Some(file) = done.file(&made)? else { return Ok(Err(done.why())) };
            job = job.args(["--extern", &format!("{name}={made}")]);
            files.insert(made, file);
            output = done.output;
        }
    }
    let made = format!("{OURS}/program");
    let done = job.args(["--crate-name=program", &names::argument(main), "-o", &made]).run(work.builder, &files)?;
    work.keep_warnings(&(output + &done.output));
    Ok(done.file(&made)?.map(ready::binary).ok_or_else(|| done.why()))
}
