//! An agent that says when a Java program waits for input, where the kernel cannot be asked.

use std::io::{Cursor, Write};

use super::build::compile_own;
use crate::build::Builder;
use crate::build::toolchain::Tool;
use crate::sandbox::Launch;
use crate::support::error::{Context, Result};
use crate::support::files::{self, File, Files, Key};

/// Adds the agent to the JVM command in `launch`, if the sandbox needs programs to announce their reads.
pub fn add_agent(builder: &Builder, javac: &Tool, launch: &mut Launch) -> Result<()> {
    const AGENT: &str = "FramegradeAnnounce";
    const SOURCE: &str = include_str!("support/FramegradeAnnounce.java");
    if !builder.sandbox.needs_announcements() {
        return Ok(());
    }
    let folder = builder.once(&Key::default().part("agent").part(SOURCE).part(&javac.identity).finish(), |to| {
        let class = format!("{AGENT}.class");
        let made = &compile_own(builder, &format!("{AGENT}.java"), SOURCE)?[&class];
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
