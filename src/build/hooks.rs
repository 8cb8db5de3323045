//! Preloads our libraries into a launch.

use std::path::PathBuf;

use super::{Builder, shim};
use crate::sandbox::Launch;
use crate::support::error::Result;

const PRELOAD: &str = if cfg!(target_os = "macos") { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };

/// Has a dynamically linked executable announce its reads, where that is needed.
pub fn announce_native(builder: &Builder, launch: &mut Launch) -> Result<()> {
    if builder.sandbox.needs_announcements()
        && let Some(library) = shim::ANNOUNCE.library(builder)?
    {
        preload(launch, library);
        launch.announces = true;
    }
    Ok(())
}

/// Gives a program a stand-in for `/tmp` where the sandbox cannot give it one of its own. Preload nothing after this.
pub fn redirect_tmp(builder: &Builder, launch: &mut Launch) -> Result<()> {
    if builder.sandbox.why_missing(crate::sandbox::Layer::Namespaces).is_some()
        && let Some(library) = shim::TMP.library(builder)?
    {
        preload(launch, library);
    }
    Ok(())
}

/// A note for a program that has no hook where it needs one.
pub fn inexact(builder: &Builder, launch: &Launch) -> Option<String> {
    (builder.sandbox.needs_announcements() && !launch.announces).then(|| {
        "This machine cannot see when this program waits for input, so turns are inexact: output may be shown beside \
         a later line than the one that caused it. That costs no points."
            .into()
    })
}

/// Appends `library` to the libraries that the dynamic loader preloads.
pub fn preload(launch: &mut Launch, library: PathBuf) {
    add_library(launch, library, |list, part| format!("{list}:{part}"));
}

/// Puts `library` before the other libraries that the dynamic loader preloads.
pub fn preload_first(launch: &mut Launch, library: PathBuf) {
    add_library(launch, library, |list, part| format!("{part}:{list}"));
}

fn add_library(launch: &mut Launch, library: PathBuf, join: fn(&str, &str) -> String) {
    let mut add = |name: &str, part: &str| match launch.env.iter_mut().find(|(other, _)| other == name) {
        Some((_, list)) => *list = join(list, part),
        None => launch.env.push((name.into(), part.into())),
    };
    let path = library.to_string_lossy();
    // Linux's loader splits `LD_PRELOAD` at spaces, but not `LD_LIBRARY_PATH`. So a path with a space is given as a
    // bare name and a search folder.
    let readable = match path.rsplit_once('/').filter(|_| path.contains(' ') && !cfg!(target_os = "macos")) {
        Some((folder, name)) => {
            add(PRELOAD, name);
            add("LD_LIBRARY_PATH", folder);
            folder.into()
        }
        None => {
            add(PRELOAD, &path);
            library.clone()
        }
    };
    launch.readable.push(readable);
}
