//! Runs `framegrade` at a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::process::Command;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::common::Folder;

/// All that it writes when `keys` have been typed ahead, their echo included. It must succeed.
pub fn at_terminal(folder: &Folder, arguments: &str, keys: &str) -> String {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let name = ptsname(&master, Vec::new()).unwrap();
    let mut options = File::options();
    options.read(true).write(true).custom_flags(libc::O_NOCTTY);
    let open = || options.open(std::ffi::OsStr::from_bytes(name.as_bytes())).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_framegrade"))
        .args(arguments.split(' '))
        .current_dir(folder.path())
        .envs([("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache")), ("NO_COLOR", "1")])
        .stdin(open())
        .stdout(open())
        .stderr(open())
        .spawn()
        .unwrap();
    let (mut master, mut seen) = (File::from(master), Vec::new());
    master.write_all(keys.as_bytes()).unwrap();
    // Reading ends in an error once the other side is closed.
    let _ = master.read_to_end(&mut seen);
    let seen = String::from_utf8(seen).unwrap().replace("\r\n", "\n");
    assert!(child.wait().unwrap().success(), "{seen}");
    seen
}
