//! The names of what a machine may offer to confine and watch a program.

use crate::support::error::{Error, Result, suggest};

/// Something that a kernel may offer or withhold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// A private root folder and a private list of processes.
    Namespaces,
    /// Rules on which files can be opened.
    Landlock,
    /// A filter on system calls.
    Seccomp,
    /// A user id for each scratch folder.
    User,
    /// Reading which system call a program is in.
    Proc,
    /// Asking a terminal whether it has a reader.
    Terminal,
}

impl Layer {
    const ALL: [Self; 6] = [Self::Namespaces, Self::Landlock, Self::Seccomp, Self::User, Self::Proc, Self::Terminal];
    /// The layers that confine a program. The others detect when it waits for input.
    pub const PROTECTIONS: [Self; 4] = [Self::Namespaces, Self::Landlock, Self::Seccomp, Self::User];

    /// Its name in results and in `FRAMEGRADE_WITHHOLD`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::Seccomp => "seccomp",
            Self::User => "user",
            Self::Proc => "proc",
            Self::Terminal => "terminal",
        }
    }

    /// The layers that `FRAMEGRADE_WITHHOLD` names.
    pub(super) fn withheld() -> Result<Vec<Self>> {
        let names = std::env::var("FRAMEGRADE_WITHHOLD").unwrap_or_default().to_lowercase();
        let named = |name: &str| {
            Self::ALL.into_iter().find(|layer| layer.name() == name).ok_or_else(|| {
                Error::input(format!("FRAMEGRADE_WITHHOLD names `{name}`, which is not a layer"))
                    .help(suggest(name, Self::ALL.map(Self::name)))
            })
        };
        names.split([',', ' ']).filter(|name| !name.is_empty()).map(named).collect()
    }
}
