//! The forms of a step's annotations and of its summary, with GitHub's limits.

use std::io::Write as _;
use std::path::Path;

use super::escape_ci_commands;
use crate::support::error::{Context, Result};
use crate::support::escape::{self, shorten};
use crate::support::saved;

/// GitHub drops a step's whole summary once it is over 1 MiB.
const SUMMARY_BYTES: usize = 900 << 10;
/// GitHub shows no more annotations of one kind than this for a step.
pub const MOST_ANNOTATIONS: usize = 10;

/// A file's path from the top of the repository, and a line of it.
pub type Place = (String, usize);

/// The workflow command for an annotation. `kind` is `error`, `warning` or `notice`.
pub fn annotation(kind: &str, place: Option<Place>, title: &str, message: &str) -> String {
    let data = |text: &str| escape_ci_commands(&escape::line(&shorten(text, 500))).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(file, line)| format!("file={},line={line},", property(&file))).unwrap_or_default();
    format!("::{kind} {place}title={}::{}\n", property(title), data(message))
}

/// Appends the text that `write` returns to the summary at `path`. `write` gets the number of bytes that still fit.
pub fn append_summary(path: &Path, write: impl FnOnce(usize) -> String) -> Result<()> {
    let used = std::fs::metadata(path).map_or(0, |file| file.len() as usize);
    let text = write(SUMMARY_BYTES.saturating_sub(used));
    if !path.exists() {
        return saved::write(path, text);
    }
    std::fs::File::options().append(true).open(path).and_then(|mut to| to.write_all(text.as_bytes())).writing(path)
}

/// A line of text that stays text in Markdown.
pub fn markdown(text: &str) -> String {
    let quoted = |c: char| "\\`*_[]<>|&#~$!@".contains(c).then_some('\\').into_iter().chain([c]);
    escape::line(text).chars().flat_map(quoted).collect()
}

/// Text from the log as a block of Markdown, cut to fit in `room` bytes.
pub fn fenced(text: &str, room: usize) -> String {
    let mut text = escape::unstyled(text);
    // A fence longer than any run of backquotes inside it cannot be closed from within.
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
    let room = room.saturating_sub(2 * fence.len() + 1024);
    if text.len() > room {
        text.truncate(text.floor_char_boundary(room));
        text += "\n… the rest is in the log";
    }
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
