//! Compiles the libraries that are loaded into programs, and names the content that this build holds, so that nothing
//! cached by another build is taken for its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    compile_shims()?;
    publish("FRAMEGRADE_CONTENT_KEY", &["fixtures", "snapshots", "src"])?;
    publish("FRAMEGRADE_BUILD_KEY", &["src/build"])
}

/// See `src/build/shim.rs`. On Linux they name no version of the C library, so they load beside any.
fn compile_shims() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let is = |variable: &str, value: &str| env::var(variable).is_ok_and(|set| set == value);
    let (is_linux, compiler) =
        (is("CARGO_CFG_TARGET_OS", "linux"), cc::Build::new().opt_level(1).debug(false).get_compiler());
    let compile = |name: &str, arguments: &[&str]| {
        let mut command = compiler.to_command();
        command.current_dir("src/build/support").args(["-shared", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]);
        if is_linux {
            command.args(["-nostdlib", "-s", "-Wl,--no-as-needed"]);
            command.args(is("CARGO_CFG_TARGET_ARCH", "aarch64").then_some("-mno-outline-atomics"));
        }
        let is_made = command.args(arguments).arg("-o").arg(out.join(name)).status()?.success();
        if is_made { Ok(()) } else { Err(io::Error::other(format!("{command:?} failed"))) }
    };
    ["with-clock", "without-clock", "for-tools", "announce"]
        .iter()
        .try_for_each(|name| fs::write(out.join(name), ""))?;
    if !is_linux {
        return compile("announce", &["announce.c"]);
    }
    // Before glibc 2.34, `dlsym` is in this library. Only its name is taken from the empty stand-in.
    compile("libdl.so", &["-Wl,-soname,libdl.so.2", "-x", "c", "/dev/null"])?;
    let dl = &*out.join("libdl.so").to_string_lossy().into_owned();
    compile("with-clock", &["standby.c", "clock.c", "surroundings.c", dl])?;
    compile("without-clock", &["standby.c"])?;
    compile("for-tools", &["-DFOR_TOOLS", "standby.c", dl])?;
    compile("announce", &["announce.c", dl])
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
