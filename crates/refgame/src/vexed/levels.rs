//! The levels: their par, and the format of `boards.txt`.

use super::board::{Board, CELLS, COLUMNS, ROWS};

/// The par of the first levels. It belongs to the slot: `boards.txt` holds none.
const PARS: [usize; 60] = [
    4, 3, 14, 5, 6, 4, 4, 14, 5, 25, 12, 17, 17, 8, 4, 12, 9, 8, 12, 8, 10, 10, 16, 13, 20, 14, 10, 9, 12, 14, 15, 13,
    20, 8, 15, 10, 10, 11, 7, 23, 8, 11, 16, 14, 12, 13, 13, 3, 35, 18, 26, 10, 13, 18, 26, 12, 15, 5, 22, 15,
];
const LATER_PAR: usize = 15;

pub fn par(level: usize) -> usize {
    PARS.get(level).copied().unwrap_or(LATER_PAR)
}

/// Reads levels of 8 rows of 10 digits, with comments or titles between them. An error starts with its line.
pub fn parse(text: &str) -> Result<Vec<Board>, String> {
    let mut boards = Vec::new();
    let mut cells = Vec::with_capacity(CELLS);
    let mut last_row = 1;
    let short = |line: usize, level: usize, cells: usize| {
        format!("line {line}: level {level} ends after {} of its {ROWS} rows; add the missing ones", cells / COLUMNS)
    };
    for (line, content) in (1..).zip(text.lines()) {
        if is_title(content) {
            if !cells.is_empty() {
                return Err(short(last_row, boards.len(), cells.len()));
            }
        } else if values(content).next().is_some() {
            read_row(content, &mut cells).map_err(|cause| format!("line {line}: {cause}"))?;
            last_row = line;
            if let Ok(board) = cells.as_slice().try_into() {
                boards.push(Board(board));
                cells.clear();
            }
        }
    }
    if !cells.is_empty() {
        return Err(short(last_row, boards.len(), cells.len()));
    }
    if boards.is_empty() {
        return Err(format!("line 1: there is no level; write each as {ROWS} rows of {COLUMNS} digits"));
    }
    Ok(boards)
}

fn values(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|value| !value.is_empty())
}

/// A comment, or a line such as `Level 3` that is more words than a mistyped row would be.
fn is_title(line: &str) -> bool {
    let line = line.trim_start();
    let is_number = |value: &&str| value.bytes().all(|byte| byte.is_ascii_digit());
    line.starts_with("//")
        || (line.starts_with(|c: char| !c.is_ascii_digit() && c != ',' && c != ';')
            && values(line).filter(is_number).count() * 2 <= values(line).count())
}

fn read_row(line: &str, cells: &mut Vec<u8>) -> Result<(), String> {
    let before = cells.len();
    for value in values(line) {
        let &[digit @ b'0'..=b'9'] = value.as_bytes() else {
            let value: String = value.chars().take(20).collect();
            return Err(format!("{value:?} is not a cell; write one digit for each, with spaces between them"));
        };
        cells.push(digit - b'0');
    }
    match cells.len() - before {
        COLUMNS => Ok(()),
        found => Err(format!("this row has {found} cells; give it {COLUMNS}")),
    }
}
