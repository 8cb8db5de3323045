//! What is added to a launch for the sandbox's sake: a hook that announces reads, and a Python that stands by.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use super::toolchain::Tool;
use super::{Builder, java, shim};
use crate::sandbox::{Launch, Warm};
use crate::support::error::{Context, Result};
use crate::support::files::{self, File, Files, Key};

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

/// Has the loader load a library after those that it already does.
pub fn preload(launch: &mut Launch, library: PathBuf) {
    let mut add = |name: &str, part: &str| match launch.env.iter_mut().find(|(other, _)| other == name) {
        Some((_, list)) => *list += &format!(":{part}"),
        None => launch.env.push((name.into(), part.into())),
    };
    let path = library.to_string_lossy();
    // Linux's loader splits that list at spaces, but not its search path.
    match path.rsplit_once('/').filter(|_| path.contains(' ') && !cfg!(target_os = "macos")) {
        Some((folder, name)) => {
            [(PRELOAD, name), ("LD_LIBRARY_PATH", folder)].into_iter().for_each(|(to, part)| add(to, part))
        }
        None => add(PRELOAD, &path),
    }
    launch.readable.push(library);
}

/// Has the JVM that `launch` names so far announce its reads, where that is needed.
pub fn announce_java(builder: &Builder, javac: &Tool, launch: &mut Launch) -> Result<()> {
    const AGENT: &str = "FramegradeAnnounce";
    const SOURCE: &str = include_str!("../languages/java/support/FramegradeAnnounce.java");
    if !builder.sandbox.needs_announcements() {
        return Ok(());
    }
    let folder = builder.once(&Key::default().part("agent").part(SOURCE).part(&javac.identity).finish(), |to| {
        let class = format!("{AGENT}.class");
        let made = &java::compile_own(builder, &format!("{AGENT}.java"), SOURCE)?[&class];
        let manifest = format!("Premain-Class: {AGENT}\n");
        let jar = jar([("META-INF/MANIFEST.MF", manifest.as_bytes()), (&class, &made.bytes)]).doing("pack a jar")?;
        files::write(&Files::from([("announce.jar".into(), File::new(jar))]), to)
    })?;
    launch.argv.push(format!("-javaagent:{}", folder.join("announce.jar").display()).into());
    launch.readable.push(folder);
    launch.announces = true;
    Ok(())
}

fn jar(entries: [(&str, &[u8]); 2]) -> zip::result::ZipResult<Vec<u8>> {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        jar.start_file(name, zip::write::SimpleFileOptions::default())?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}

/// Lets the Python that `launch` names so far run its script in a copy of a standby, where there can be one.
pub fn warm_python(builder: &Builder, launch: &mut Launch) -> Result<()> {
    const SOURCE: &str = include_str!("../languages/python/support/standby.py");
    if builder.sandbox.allows_standbys()
        && let Some(library) = shim::FOR_TOOLS.library(builder)?
    {
        let script = builder.holding(&[("standby.py", SOURCE)])?.join("standby.py");
        launch.warm = Some(Warm { shared: launch.argv.len(), waits_by: vec![script, library] });
    }
    Ok(())
}
