//! Compiles the libraries that are loaded into programs, and names the content that this build holds, so that nothing
//! cached by another build is taken for its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each library's name, its sources, and the flags that they are compiled with.
const SHIMS: [(&str, &[&str], &[&str]); 5] = [
    (
        "with-clock",
        &["fork_server.c", "clock.c", "pauses.c", "random.c", "draws.c", "commands.c", "surroundings.c"],
        &[],
    ),
    ("without-clock", &["fork_server.c"], &[]),
    ("for-tools", &["fork_server.c"], &["-DFOR_TOOLS"]),
    ("announce", &["announce.c"], &[]),
    ("tmp", &["tmp.c"], &[]),
];

fn main() -> io::Result<()> {
    compile_shims()?;
    publish("FRAMEGRADE_CONTENT_KEY", &["crates", "fixtures", "snapshots", "src"])?;
    publish("FRAMEGRADE_BUILD_KEY", &["src/build", "src/languages"])
}

/// See `src/build/shim.rs`. On Linux they name no version of the C library, so they load beside any.
fn compile_shims() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let is = |variable: &str, value: &str| env::var(variable).is_ok_and(|set| set == value);
    let (is_linux, mut build) = (is("CARGO_CFG_TARGET_OS", "linux"), cc::Build::new());
    build.opt_level(1).debug(false).flag("-fno-stack-protector").flag("-U_FORTIFY_SOURCE");
    #[allow(deprecated, reason = "for a static framegrade, `cc` would otherwise link these statically too")]
    build.static_flag(false);
    if is_linux && is("CARGO_CFG_TARGET_ARCH", "aarch64") {
        build.flag("-mno-outline-atomics");
    }
    let link = |name: &str, inputs: &[PathBuf], flags: &[&str]| {
        let mut command = build.get_compiler().to_command();
        command.arg("-shared").args(if is_linux { &["-nostdlib", "-s", "-Wl,--no-as-needed"][..] } else { &[] });
        let is_made = command.args(flags).args(inputs).arg("-o").arg(out.join(name)).status()?.success();
        if is_made { Ok(()) } else { Err(io::Error::other(format!("the C compiler could not link `{name}`"))) }
    };
    // Before glibc 2.34, `dlsym` is in this library. Only its name is taken from the empty stand-in.
    let dl = is_linux.then(|| out.join("libdl.so"));
    if is_linux {
        link("libdl.so", &[], &["-Wl,-soname,libdl.so.2", "-x", "c", "/dev/null"])?;
    }
    for (name, sources, flags) in SHIMS {
        fs::write(out.join(name), "")?;
        if is_linux || name == "announce" {
            let sources = sources.iter().map(|source| Path::new("src/build/support").join(source));
            let mut inputs = build.clone().flags(flags).files(sources).compile_intermediates();
            inputs.extend(dl.clone());
            link(name, &inputs, &[])?;
        }
    }
    Ok(())
}

/// Gives the crate a variable that changes with the content of these folders.
fn publish(variable: &str, folders: &[&str]) -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in folders {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env={variable}={:016x}", hasher.finish());
    Ok(())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.to_string_lossy().hash(hasher);
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| add(child, hasher))
}
