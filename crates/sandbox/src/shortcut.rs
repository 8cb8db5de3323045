//! The ways in which framegrade saves time. Each can be turned off, to measure it or to rule it out as the cause of a
//! fault.

use crate::support::error::{Error, Result, suggest};

const VARIABLE: &str = "FRAMEGRADE_DISABLE";

/// Something that makes grading faster, and must change no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    /// A compiled program is loaded once, and forked for each case.
    ProgramForkServer,
    /// Python is started once, and forked for each run of any student's script.
    PythonForkServer,
    /// gcc's compiler, assembler and linker are started once, and forked for each build.
    CompilerForkServer,
    /// `javac` keeps running between submissions.
    JavacServer,
    /// Standard headers with which many C++ programs begin are precompiled.
    PrecompiledHeaders,
    /// A program that is proved to loop for ever is stopped before its time is up.
    LoopTracing,
}

impl Shortcut {
    pub const ALL: [Self; 6] = [
        Self::ProgramForkServer,
        Self::PythonForkServer,
        Self::CompilerForkServer,
        Self::JavacServer,
        Self::PrecompiledHeaders,
        Self::LoopTracing,
    ];

    /// Its name in `FRAMEGRADE_DISABLE`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ProgramForkServer => "program-fork-server",
            Self::PythonForkServer => "python-fork-server",
            Self::CompilerForkServer => "compiler-fork-server",
            Self::JavacServer => "javac-server",
            Self::PrecompiledHeaders => "precompiled-headers",
            Self::LoopTracing => "loop-tracing",
        }
    }

    /// Those that `FRAMEGRADE_DISABLE` names. `all` stands for every one.
    pub(super) fn disabled() -> Result<Vec<Self>> {
        let mut disabled = Vec::new();
        let names = std::env::var(VARIABLE).unwrap_or_default().to_lowercase();
        for name in names.split([',', ' ']).filter(|name| !name.is_empty()) {
            match Self::ALL.into_iter().find(|shortcut| shortcut.name() == name) {
                Some(shortcut) => disabled.push(shortcut),
                None if name == "all" => disabled.extend(Self::ALL),
                None => {
                    return Err(Error::input(format!("{VARIABLE} names `{name}`, which is not a shortcut"))
                        .help(suggest(name, Self::ALL.map(Self::name).into_iter().chain(["all"]))));
                }
            }
        }
        Ok(disabled)
    }
}
