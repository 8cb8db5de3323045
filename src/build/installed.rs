//! A fingerprint of the installed software. It is part of cache keys, so that a build which failed for lack of a
//! header, library or package is tried again once that is installed.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::toolchain::{Tool, stamp};
use crate::languages::Language;
use crate::support::files::Key;

/// Files that change whenever a system package is installed or removed.
const DATABASES: [&str; 5] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
    "/etc/ld.so.cache",
];
/// The folders of an installation that change when something is put there by hand.
const FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "share/java", "conda-meta"];

/// Changes when something is installed in the system, beside `tool`, or beside anything else on `PATH`.
pub fn key(tool: Option<&Tool>) -> String {
    let on_path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let parts = on_path.iter().chain(tool.iter().flat_map(|tool| &tool.readable));
    let prefixes = parts.filter(|part| part.ends_with("bin") || part.ends_with("lib")).filter_map(|part| part.parent());
    let prefixes: BTreeSet<&Path> = prefixes.chain(["/usr", "/usr/local"].map(Path::new)).collect();
    let mut paths: BTreeSet<PathBuf> = DATABASES.map(PathBuf::from).into();
    for prefix in prefixes.into_iter().filter(|prefix| prefix.is_absolute() && *prefix != "/") {
        paths.extend(FOLDERS.map(|folder| prefix.join(folder)));
        let packages = Language::all().flat_map(|language| language.library_folders(prefix));
        paths.extend(packages.chain(["include", "lib/node_modules"].map(|name| prefix.join(name))).flat_map(children));
    }
    paths.iter().fold(Key::default(), |key, path| key.part(stamp(path))).finish()
}

pub fn children(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let all = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    all.filter(|path| path.file_name() != Some(OsStr::new("__pycache__")))
}
