//! A table as people save it. It remembers where each cell lies, so that some can be replaced and the rest stay as they are.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use crate::support::error::{Error, Result};
use crate::support::saved;

pub struct Table {
    pub path: PathBuf,
    /// The rows that are not blank.
    pub rows: Vec<Row>,
    separator: char,
    text: String,
    encoding: &'static Encoding,
    bom: bool,
}

pub struct Row {
    start: usize,
    cells: Vec<Cell>,
}

struct Cell {
    span: Range<usize>,
    value: String,
}

impl Row {
    /// The text of a cell, without blanks around it; empty if the row is shorter.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.value.as_str())
    }

    /// The column headed by the first of `titles` that is there, whatever its letter case and punctuation.
    pub fn find(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|title| self.iter().position(|cell| title_key(cell) == title_key(title)))
    }
}

/// A title reduced to its letters and digits, in lower case.
pub(crate) fn title_key(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// New text for some cells, by row and then by column.
pub type Edits = BTreeMap<usize, BTreeMap<usize, String>>;

impl Table {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &saved::read_bytes(path)?)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::input(format!("{} is a workbook or an archive, not a text table", path.display()))
                .help("save it as CSV, and name that file"));
        }
        let encoding = saved::encoding(bytes);
        let text = encoding.decode_with_bom_removal(bytes).0.into_owned();
        let (separator, start) = separator(&text);
        let rows = split(&text, start, separator).collect::<Result<_, usize>>().map_err(|offset| {
            Error::at(path, &text, offset, "this quote is never closed")
                .help("close it, or save the table again as CSV")
        })?;
        Ok(Self { path: path.into(), rows, separator, text, encoding, bom: Encoding::for_bom(bytes).is_some() })
    }

    /// A mistake in `row`, which is quoted.
    pub fn error_in(&self, row: &Row, message: impl std::fmt::Display) -> Error {
        Error::at(&self.path, &self.text, row.start, message)
    }

    /// The file with these cells changed, in its own encoding.
    pub fn edited(&self, edits: &Edits) -> Vec<u8> {
        let (mut text, mut copied) = (String::from(if self.bom { "\u{feff}" } else { "" }), 0);
        let mut replace = |span: Range<usize>, new: &str| {
            text.extend([&self.text[copied..span.start], new]);
            copied = span.end;
        };
        for (row, values) in edits.iter().map(|(&index, values)| (&self.rows[index], values)) {
            let (mut width, end) = (row.cells.len(), row.cells.last().map_or(row.start, |cell| cell.span.end));
            for (&column, value) in values {
                if let Some(cell) = row.cells.get(column) {
                    replace(cell.span.clone(), &self.quoted(value, self.text[cell.span.clone()].starts_with('"')));
                } else {
                    replace(
                        end..end,
                        &(self.separator.to_string().repeat(column + 1 - width) + &self.quoted(value, false)),
                    );
                    width = column + 1;
                }
            }
        }
        text.push_str(&self.text[copied..]);
        self.encode(&text)
    }

    fn quoted(&self, value: &str, always: bool) -> String {
        // Any separator is quoted: a spreadsheet may split at another one than the file's own.
        let decimal = self.separator != ',' && value.replace(',', ".").parse::<f64>().is_ok();
        if always || (!decimal && value.contains([',', ';', '\t', '|', '"', '\n', '\r'])) {
            format!("\"{}\"", value.replace('"', "\"\""))
        } else {
            value.into()
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            e if e == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            e if e == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            e if e == encoding_rs::UTF_8 => text.into(),
            narrow => {
                let byte = |c: char| match narrow.encode(c.encode_utf8(&mut [0; 4])) {
                    (bytes, _, false) => bytes[0],
                    _ => b'?',
                };
                text.chars().map(byte).collect()
            }
        }
    }
}

/// The separator, and where the rows start: a spreadsheet's `sep=;` line decides, or else what splits rows most evenly.
fn separator(text: &str) -> (char, usize) {
    let first = text.split(['\r', '\n']).next().unwrap_or("");
    if let Some(stated) = first.trim_matches('"').strip_prefix("sep=").and_then(|rest| rest.chars().next()) {
        return (stated, first.len());
    }
    let evenness = |separator: &char| {
        let mut rows_of_width = BTreeMap::new();
        for row in split(text, 0, *separator).take(200).flatten().filter(|row| row.cells.len() > 1) {
            *rows_of_width.entry(row.cells.len()).or_insert(0) += 1;
        }
        // A wide header counts even where the rows below it lost their empty last cells.
        let split_rows: usize = rows_of_width.values().sum();
        rows_of_width.into_iter().map(|(width, rows): (usize, usize)| (split_rows + rows, width)).max()
    };
    let seen = ['|', ',', ';', '\t'].into_iter().filter(|separator| evenness(separator).is_some());
    (seen.max_by_key(evenness).unwrap_or(','), 0)
}

/// The rows from byte `at` on, or the offset of a quote that is never closed.
fn split(text: &str, mut at: usize, separator: char) -> impl Iterator<Item = Result<Row, usize>> {
    let rows = std::iter::from_fn(move || {
        let (start, mut cells) = (at, Vec::new());
        while start < text.len() {
            let Some(cell) = cell(text, at, separator) else {
                return Some(Err(std::mem::replace(&mut at, text.len())));
            };
            at = cell.span.end;
            cells.push(cell);
            let after = text[at..].chars().next();
            at += if text[at..].starts_with("\r\n") { 2 } else { after.map_or(0, char::len_utf8) };
            if after != Some(separator) {
                return Some(Ok(Row { start, cells }));
            }
        }
        None
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)))
}

fn cell(text: &str, start: usize, separator: char) -> Option<Cell> {
    let mut rest = &text[start..];
    let mut value = String::new();
    if rest.trim_start_matches(' ').starts_with('"') {
        rest = rest.trim_start_matches(' ');
        while let Some(inside) = rest.strip_prefix('"') {
            let (part, after) = inside.split_once('"')?;
            value.extend([part, if after.starts_with('"') { "\"" } else { "" }]);
            rest = after;
        }
    }
    let length = rest.find([separator, '\r', '\n']).unwrap_or(rest.len());
    value.push_str(&rest[..length]);
    // A spreadsheet keeps leading zeros as `="0042"`.
    let value = value.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
    let value = value.strip_prefix("=\"").and_then(|inner| inner.strip_suffix('"')).unwrap_or(value);
    Some(Cell { span: start..text.len() - rest.len() + length, value: value.nfc().collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(bytes: &[u8]) -> Table {
        Table::parse(Path::new("t.csv"), bytes).unwrap()
    }

    #[test]
    fn the_separator_is_found_despite_commas_in_names_and_numbers() {
        let table = table(b"Spring, week 3\r\n\r\nStudent;ID;Lab\r\nOne, Student;7;8,5\r\n\"a \"\"b\"\"\nc\";8;\r\n");
        let rows: Vec<Vec<&str>> = table.rows.iter().map(|row| row.iter().collect()).collect();
        assert_eq!(rows[2..], [["One, Student", "7", "8,5"], ["a \"b\"\nc", "8", ""]]);
    }

    #[test]
    fn an_edit_changes_nothing_else() {
        let set = |column, value: &str| [(column, value.to_owned())].into();
        let edits = [(1, set(1, "8,5")), (3, set(2, "a;b →"))].into();
        let edited = table(b"n;g;c\r\n Zo\xeb ;;x\r\nb;1;\r\n\r\n\"c\"").edited(&edits);
        assert_eq!(edited, b"n;g;c\r\n Zo\xeb ;8,5;x\r\nb;1;\r\n\r\n\"c\";;\"a;b ?\"");
    }

    #[test]
    fn an_open_quote_is_shown_at_its_line() {
        let error = Table::parse(Path::new("t.csv"), b"a,b\n1,\"2\n").err().unwrap();
        assert!(error.to_string().starts_with("t.csv:2: this quote is never closed"), "{error}");
    }
}
