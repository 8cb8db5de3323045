//! Applies terminal control sequences, to get the lines that a person would see. A screen that was cleared or redrawn
//! is kept, and the new screen follows it.

use vte::{Params, Parser, Perform};

use crate::support::escape;

/// The total number of cells that cursor jumps may skip. After that, a jump adds at most one blank, so that memory use
/// stays proportional to the size of the output.
const SKIPPABLE: usize = 1 << 20;
/// The farthest row or column that a cursor jump reaches.
const FARTHEST: usize = 500;

/// The lines that `output` puts on a screen, without the blank ones. Bytes that are not UTF-8 are spelt out.
pub fn lines(output: &[u8]) -> Vec<String> {
    let text = escape::bytes(output);
    if !text.contains(|c: char| c != '\n' && escape::is_steering(c)) {
        return text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect();
    }
    let mut screen = Screen::default();
    Parser::new().advance(&mut screen, text.as_bytes());
    screen.turn_page();
    screen.seen
}

/// The last few lines that `output` puts on a screen, where a prompt is.
pub fn last_lines(output: &[u8]) -> Vec<String> {
    lines(&output[output.len().saturating_sub(512)..])
}

#[derive(Default)]
struct Screen {
    seen: Vec<String>,
    page: Vec<Vec<char>>,
    row: usize,
    column: usize,
    skipped: usize,
}

impl Screen {
    /// Keeps what is on the screen, and starts a blank one.
    fn turn_page(&mut self) {
        let drawn = self.page.drain(..).filter(|line| line.iter().any(|c| !c.is_whitespace()));
        self.seen.extend(drawn.map(String::from_iter));
        (self.row, self.column) = (0, 0);
    }

    fn line(&mut self) -> &mut Vec<char> {
        if self.row >= self.page.len() {
            self.row = self.page.len() + self.skip(self.row - self.page.len(), 0);
            self.page.resize(self.row + 1, Vec::new());
        }
        &mut self.page[self.row]
    }

    fn skip(&mut self, cells: usize, at_least: usize) -> usize {
        self.skipped += cells;
        if self.skipped > SKIPPABLE { cells.min(at_least) } else { cells }
    }

    /// Going back over several lines starts a new drawing.
    fn go_to_row(&mut self, row: usize) {
        if row + 1 < self.row {
            self.turn_page();
        } else {
            self.row = row;
        }
    }

    fn erase_in_line(&mut self, mode: usize) {
        let column = self.column;
        let line = self.line();
        match mode {
            0 => line.truncate(column),
            1 => line.iter_mut().take(column + 1).for_each(|c| *c = ' '),
            _ => line.clear(),
        }
    }
}

impl Perform for Screen {
    fn print(&mut self, c: char) {
        if escape::is_steering(c) {
            return;
        }
        let length = self.line().len();
        if self.column >= length {
            self.column = length + self.skip(self.column - length, 1);
            let column = self.column;
            self.line().resize(column + 1, ' ');
        }
        self.page[self.row][self.column] = c;
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | 0x0b if self.row > FARTHEST => self.turn_page(),
            b'\n' | 0x0b => (self.row, self.column) = (self.row + 1, 0),
            b'\r' => self.column = 0,
            b'\t' => self.column = (self.column / 8 + 1) * 8,
            0x08 => self.column = self.column.saturating_sub(1),
            0x0c => self.turn_page(),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        let mut numbers = params.iter().map(|param| usize::from(param[0]).min(FARTHEST));
        let first = numbers.next().unwrap_or(0);
        let count = first.max(1);
        match action {
            'A' => self.go_to_row(self.row.saturating_sub(count)),
            'B' => self.row = (self.row + count).min(FARTHEST),
            'C' => self.column += count,
            'D' => self.column = self.column.saturating_sub(count),
            'F' => {
                self.go_to_row(self.row.saturating_sub(count));
                self.column = 0;
            }
            'G' => self.column = count - 1,
            'H' | 'f' => {
                let column = numbers.next().unwrap_or(0).max(1) - 1;
                if (count, column) == (1, 0) {
                    self.turn_page();
                }
                (self.row, self.column) = (count - 1, column);
            }
            'J' if first >= 2 => self.turn_page(),
            'K' => self.erase_in_line(first),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        if intermediates.is_empty() && byte == b'c' {
            self.turn_page();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn effects_are_resolved() {
        assert_eq!(lines(b"\x1b[1;31mred\x1b[0m\r\n\n 9\x08\x0810\n50%\rall\na\tb"), ["red", "10", "all", "a       b"]);
        assert_eq!(lines(b"working...\r\x1b[Kdone"), ["done"]);
        assert_eq!(lines(b"caf\xe9\x07"), ["caf\\xe9"]);
    }

    #[test]
    fn a_frame_that_was_cleared_or_drawn_over_is_kept() {
        for clear in ["\x1b[2J\x1b[H", "\x1b[H\x1b[J", "\x1b[1;1H", "\x1bc", "\x0c", "\x1b[2A"] {
            assert_eq!(lines(format!("a\nb\n{clear}c\nd\n").as_bytes()), ["a", "b", "c", "d"], "{clear:?}");
        }
    }

    #[test]
    fn cursor_jumps_cannot_blow_up_memory() {
        let seen = lines("\x1b[499;499Hx\x1b[2J".repeat(20_000).as_bytes());
        assert_eq!(seen.len(), 20_000);
        assert!(seen.iter().map(String::len).sum::<usize>() < 2 << 20);
    }
}
