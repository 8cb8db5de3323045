//! Confines a program with the sandbox of macOS, which is known as Seatbelt.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::model::transcript::Ending;
use crate::support::error::{Context, Result};
use crate::{Console, Launch, Sandbox};

const TOOL: &str = "/usr/bin/sandbox-exec";

/// Where people keep their files. Nothing in them can be read unless it is given.
const PRIVATE: [&str; 5] = ["/Users", "/Volumes", "/private/tmp", "/private/var/folders", "/private/var/tmp"];

/// Of two rules that fit, the later holds. Apple's compilers keep a table of their own paths in `xcrun_db`.
const PROFILE: &str = r#"(version 1) (allow default) (deny network*) (deny file-write*) (deny appleevent-send) (deny lsopen)
(deny signal) (allow signal (target same-sandbox))
(deny file-read-data PRIVATE) (allow file-read-data READABLE)
(allow file-read-data file-write* WRITABLE (regex #"^/dev/(null|zero|tty|ttys[0-9]+|fd/[0-9]+)$" #"/T/xcrun_db[^/]*$"))"#;

pub(super) fn is_there() -> bool {
    cfg!(target_os = "macos") && Path::new(TOOL).exists()
}

/// Whether a program can use its own folder, and can neither read nor write its neighbour's.
pub(super) fn holds(sandbox: &Sandbox) -> Result<bool> {
    let (own, other) = (sandbox.scratch()?, sandbox.scratch()?);
    let secret = other.path().join("secret");
    fs::write(&secret, "x").writing(&secret)?;
    let script = r#"echo x >own && cat own && ! cat "$0" && ! (echo x >"$0")"#;
    let argv = vec!["/bin/sh".into(), "-c".into(), script.into(), secret.into()];
    let launch = Launch { argv, folder: own.path().into(), console: Console::Pipes, ..Launch::default() };
    Ok(sandbox.run(&launch)?.ended == Some(Ending::Exited(0)))
}

pub(super) fn hides(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = path.ancestors().find_map(|above| above.canonicalize().ok());
    real.is_some_and(|real| PRIVATE.iter().any(|private| real.starts_with(private)))
}

/// The words that go before a program's own. Paths are parameters, so that no name can change the profile.
pub(super) fn prefix(launch: &Launch, own: &Path, announcements: Option<&Path>) -> Vec<OsString> {
    let readable = launch.readable.iter().cloned().chain([launch.argv[0].clone().into()]);
    let lists: [(&str, Vec<PathBuf>); 3] = [
        ("PRIVATE", PRIVATE.map(Into::into).into()),
        ("READABLE", readable.collect()),
        ("WRITABLE", [own].into_iter().chain(announcements).map(Into::into).collect()),
    ];
    let (mut words, mut profile) = (vec![TOOL.into()], PROFILE.to_owned());
    for (list, paths) in lists {
        let mut filters = Vec::new();
        for path in paths {
            let name = format!("p{}", words.len());
            filters.push(format!(r#"(subpath (param "{name}"))"#));
            words.extend(["-D".into(), assignment(&name, path.canonicalize().unwrap_or(path).into())]);
        }
        profile = profile.replace(list, &filters.join(" "));
    }
    words.extend(["-p".into(), profile.into(), "/usr/bin/env".into()]);
    // macOS removes `DYLD_*` variables when it starts a system program, so `env` sets them again.
    let for_loader = launch.env.iter().filter(|(name, _)| name.starts_with("DYLD_"));
    words.extend(for_loader.map(|(name, value)| assignment(name, value.into())));
    words
}

fn assignment(name: &str, value: OsString) -> OsString {
    [name.into(), "=".into(), value].into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_never_part_of_the_profile() {
        let odd = r#"/Users/a")(allow default)("#;
        let env = vec![("DYLD_INSERT_LIBRARIES".into(), "/hook".into())];
        let launch = Launch { argv: vec![odd.into()], env, ..Launch::default() };
        let words = prefix(&launch, Path::new("/own"), None);
        let [.., profile, _, variable] = &words[..] else { panic!() };
        let profile = profile.to_str().unwrap();
        assert!(profile.contains(r#"(allow file-read-data (subpath (param "p11")))"#) && !profile.contains("/Users"));
        assert!(words.contains(&format!("p11={odd}").into()) && variable == "DYLD_INSERT_LIBRARIES=/hook");
    }
}
