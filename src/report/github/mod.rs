//! What GitHub Actions reads from a step: workflow commands in its output, and a summary in Markdown.

#[cfg(feature = "cli")]
pub mod feedback;
#[cfg(feature = "cli")]
mod step;

use std::sync::LazyLock;

use regex::Regex;

#[cfg(feature = "cli")]
pub use self::step::{MOST_ANNOTATIONS, Place, annotation, append_summary, fenced, markdown};
use crate::support::escape;

/// What a CI runner could take for a command: `::` at the start of a line, or `##[` and `##vso[` anywhere.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)(^\s*:):|(##[a-z]*)\[").expect("a valid pattern"));

/// Escapes one character of anything that a CI runner could take for a command, so `::error` becomes `:\x3aerror`.
pub fn escape_ci_commands(text: &str) -> String {
    // Colour codes inside a command would hide it here, and then be dropped on the way to the log.
    let plain = escape::unstyled(text);
    let spelt = |found: &regex::Captures| match found.get(1) {
        Some(colon) => format!("{}\\x3a", colon.as_str()),
        None => format!("{}\\x5b", &found[2]),
    };
    if COMMAND.is_match(&plain) { COMMAND.replace_all(&plain, spelt).into_owned() } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::escape_ci_commands;

    #[test]
    fn nothing_is_left_for_a_runner_to_obey() {
        assert_eq!(escape_ci_commands("  ::error::x\na::b ##[group]\n"), "  :\\x3aerror::x\na::b ##\\x5bgroup]\n");
        assert_eq!(escape_ci_commands("#\x1b[1m#\x1b[0m[error]"), "##\\x5berror]");
        assert_eq!(escape_ci_commands("\x1b[1mstd::cout\x1b[0m"), "\x1b[1mstd::cout\x1b[0m");
    }
}
