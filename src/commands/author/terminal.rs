//! Shows a run at the user's terminal, and reads their keyboard. No control sequence of the program gets through.

use std::io::{BufRead, IsTerminal, Read, Write, stdin, stdout};
use std::time::Duration;

use anstyle::Style;

use crate::frames::screen;
use crate::model::transcript::{Input, Turn};
use crate::support::escape;
use crate::support::saved;

const TYPED: Style = Style::new().bold();
const REMARK: Style = Style::new().dimmed();
/// A short pause follows each of the first blank lines of a turn, so that boards appear one after the other. This
/// limits the number of such pauses.
const MOST_PAUSES: usize = 20;
const LONGEST_LINE: u64 = 1 << 20;

/// What `output` puts on a screen, as plain text.
pub fn plain(output: &[u8]) -> String {
    let mut text = String::new();
    for line in output.split_inclusive(|&byte| byte == b'\n') {
        let spelt = escape::bytes(line);
        if !spelt.contains(|c| escape::is_steering(c) && c != '\n' && c != '\t') {
            text += &spelt;
            continue;
        }
        text += &screen::lines(line).join("\n");
        text.extend(line.ends_with(b"\n").then_some('\n'));
    }
    text
}

/// The user's screen and keyboard.
pub struct Terminal {
    /// Both standard input and standard output are terminals.
    pub(super) is_interactive: bool,
    pace: Duration,
    mid_line: bool,
}

impl Terminal {
    /// `pace` is the seconds before each typed line. There are no pauses unless the output is a terminal.
    pub fn open(pace: f64) -> Self {
        let watched = stdout().is_terminal();
        let pace = Duration::try_from_secs_f64(pace).ok().filter(|_| watched).unwrap_or_default();
        Self { is_interactive: watched && stdin().is_terminal(), pace, mid_line: false }
    }

    fn write(&mut self, text: &str) {
        // A reader that has seen enough, such as `head`, is no error.
        let mut out = anstream::stdout();
        let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
        self.mid_line = text.chars().next_back().map_or(self.mid_line, |last| last != '\n');
    }

    /// Shows what the program printed in a turn.
    pub(super) fn output(&mut self, turn: &Turn) {
        let result = turn.result.iter().map(|result| format!("  {}\n", escape::line(&result.to_string())));
        let text = plain(&turn.errors) + &plain(&turn.output) + &result.collect::<String>();
        for (at, part) in text.split_inclusive("\n\n").enumerate() {
            if (1..=MOST_PAUSES).contains(&at) {
                std::thread::sleep(self.pace / 3);
            }
            self.write(part);
        }
    }

    /// Shows input that the user did not type.
    pub(super) fn input(&mut self, input: &Input) {
        std::thread::sleep(self.pace);
        match input {
            Input::Line(line) => self.write(&format!("{TYPED}{}{TYPED:#}\n", escape::line(line))),
            Input::End => self.say("end of input"),
        }
        std::thread::sleep(self.pace / 3);
    }

    /// Prints a remark of ours in brackets, on a line of its own.
    pub(super) fn say(&mut self, text: &str) {
        let lead = if self.mid_line { "\n" } else { "" };
        self.write(&format!("{lead}{REMARK}[{}]{REMARK:#}\n", escape::terminal(text)));
    }

    /// Prints a remark while the program waits, and then shows its prompt again.
    pub(super) fn interrupt(&mut self, text: &str, turn: &Turn) {
        self.say(text);
        self.write(plain(&turn.output).rsplit('\n').next().unwrap_or(""));
    }

    /// The next line of standard input; `None` at its end.
    pub(super) fn read(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        let line = saved::decode(&bytes).lines().next().unwrap_or("").to_owned();
        match self.is_interactive {
            true => self.mid_line = !bytes.ends_with(b"\n"),
            false => self.input(&Input::Line(line.clone())),
        }
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_text_is_left() {
        let output = b"\x1b]0;title\x07\x1b[?1049h\x1b[31mred\x1b[0m\n\n\xc2\x9b2Ja\xe9\n\x1b[1mName: \x1b[0m";
        let text = super::plain(output);
        assert!(text.starts_with("red\n\n") && text.ends_with("a\\xe9\nName: "), "{text:?}");
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}
