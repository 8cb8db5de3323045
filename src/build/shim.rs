//! The libraries that are loaded into programs. Each is embedded as C, and compiled into the cache on first use.

use std::path::PathBuf;

use super::job::Job;
use super::{Builder, Language, toolchain};
use crate::support::error::{Error, Result};
use crate::support::files::{self, File, Files, Key};

/// A library's name, and its sources by theirs.
#[derive(Clone, Copy)]
pub struct Shim(&'static str, &'static [(&'static str, &'static str)]);

const STANDBY: (&str, &str) = ("standby.c", include_str!("support/standby.c"));
pub const WITH_CLOCK: Shim = Shim(
    "libframegrade.so",
    &[
        STANDBY,
        ("clock.c", include_str!("support/clock.c")),
        ("surroundings.c", include_str!("support/surroundings.c")),
    ],
);
pub const WITHOUT_CLOCK: Shim = Shim("libframegrade.so", &[STANDBY]);
pub const FOR_TOOLS: Shim =
    Shim("standby.so", &[("tools.c", concat!("#define FOR_TOOLS\n", include_str!("support/standby.c")))]);
pub const ANNOUNCE: Shim = Shim("libannounce.so", &[("announce.c", include_str!("support/announce.c"))]);

impl Shim {
    pub fn text(self) -> String {
        self.1.iter().map(|(_, text)| *text).collect()
    }

    /// Where it is; `None` where there is no compiler to make it.
    pub fn library(self, builder: &Builder) -> Result<Option<PathBuf>> {
        let Ok(compiler) = builder.toolchain.of(Language::C).or_else(|_| builder.toolchain.of(Language::Cpp)) else {
            return Ok(None);
        };
        let key = Key::default().part(self.text()).part(&compiler.identity).finish();
        let folder = builder.cache.folder("toolchain", &key, |to| {
            let sources: Files = self.1.iter().map(|&(name, text)| (name.into(), File::new(text))).collect();
            let job = Job::new(&compiler).args(["-x", "c", "-O1", "-shared", "-fPIC", "-s"]).args(sources.keys());
            let done = job.args(["-o", self.0, "-ldl"]).run(builder, &sources)?;
            let library = done.file(self.0)?.ok_or_else(|| toolchain::broken(Language::C, &[], false, &done.why()))?;
            files::write(&Files::from([(self.0.into(), library)]), to)
        })?;
        if folder.to_string_lossy().contains([':', ';']) {
            return Err(Error::grader(format!("no library can be loaded from {}", builder.cache.path().display()))
                .help("set XDG_CACHE_HOME to a path with no colon or semicolon"));
        }
        Ok(Some(folder.join(self.0)))
    }
}
