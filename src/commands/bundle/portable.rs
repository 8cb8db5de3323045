//! Packs a program so that it runs whatever C library the platform has.
//!
//! A dynamically linked program travels with this machine's loader and libraries, and a script starts it through them.
//! No variable is set, so the compilers and programs that it starts use the platform's own libraries.

use std::fs;
use std::path::{Path, PathBuf};

use crate::build::elf::{self, Elf};
use crate::model::transcript::Ending;
use crate::sandbox::{Console, Launch, Sandbox};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{File, Files};

/// Adds `program` to `files` as `bin/<name>`.
pub(super) fn add(name: &str, program: &Path, files: &mut Files) -> Result<()> {
    let mut put =
        |name: &str, bytes: &[u8]| files.insert(format!("bin/{name}"), File { executable: true, ..File::new(bytes) });
    let bytes = fs::read(program).reading(program)?;
    if elf::is_for_another("x86_64", &bytes) {
        return Err(Error::input(format!("{} is not built for x86-64, which Gradescope runs", program.display()))
            .help("make the bundle on an x86-64 Linux machine"));
    }
    let Some(loader) = Elf::read(&bytes).and_then(|elf| elf.loader) else {
        put(name, &bytes);
        return Ok(());
    };
    // The script starts the program through the loader, so `current_exe` gives the loader's path. The loader must
    // therefore lie in `bin/`, where framegrade looks for the programs installed with it.
    put("ld.so", &fs::read(loader).reading(loader)?);
    for (library, path) in libraries(loader, program)? {
        put(&library, &fs::read(&path).reading(&path)?);
    }
    put(&format!("{name}.elf"), &bytes);
    put(name, b"#!/bin/sh\nexec \"${0%/*}/ld.so\" --library-path \"${0%/*}\" \"$0.elf\" \"$@\"\n");
    Ok(())
}

/// Each library that the loader finds for `program`: the name that it is asked for by, and its path.
fn libraries(loader: &Path, program: &Path) -> Result<Vec<(String, PathBuf)>> {
    let sandbox = Sandbox::unconfined();
    let scratch = sandbox.scratch()?;
    let heard = sandbox.run(&Launch {
        argv: vec![loader.into(), "--list".into(), program.canonicalize().reading(program)?.into()],
        env: std::env::var("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH".into(), path)).into_iter().collect(),
        folder: scratch.path().into(),
        console: Console::Pipes,
        ..Launch::default()
    })?;
    let listing = String::from_utf8_lossy(&heard.output);
    if heard.ended != Some(Ending::Exited(0)) {
        return Err(Error::grader(format!("cannot list the libraries of {}: {listing}", program.display())));
    }
    let library = |line: &str| {
        let (name, found) = line.trim().split_once(" => ")?;
        Some((name.to_owned(), found.rsplit_once(" (")?.0.into())).filter(|_| !name.contains('/'))
    };
    Ok(listing.lines().filter_map(library).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_without_a_loader_is_packed_as_it_is() {
        let mut header = b"\x7fELF\x02\x01\x01".to_vec();
        header.resize(64, 0);
        header[18] = 62;
        let program = tempfile::NamedTempFile::new().unwrap();
        fs::write(&program, &header).unwrap();
        let mut files = Files::new();
        add("game", program.path(), &mut files).unwrap();
        assert_eq!(files, Files::from([("bin/game".into(), File { executable: true, ..File::new(&header) })]));

        header[18] = 183;
        fs::write(&program, &header).unwrap();
        assert!(add("game", program.path(), &mut files).unwrap_err().to_string().contains("not built for x86-64"));
    }
}
