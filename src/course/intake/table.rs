//! A table as people save it. It remembers where each cell lies, so that some can be replaced and the rest stay as they
//! are.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};

use csv_core::ReadFieldResult::Field;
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
}

/// The byte range and the value of each cell. A row has at least one cell.
pub struct Row(Vec<(Range<usize>, String)>);

impl Row {
    /// The text of a cell, without blanks around it; empty if the row is shorter.
    pub fn get(&self, column: usize) -> &str {
        self.0.get(column).map_or("", |(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, value)| value.as_str())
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
        let text = encoding.decode_without_bom_handling(bytes).0.into_owned();
        saved::check_is_text(path, &text)?;
        let (separator, start) = separator(&text);
        match split(&text, start, separator) {
            (rows, None) => Ok(Self { path: path.into(), rows, separator, text, encoding }),
            (_, Some(at)) => Err(Error::at(path, &text, at, "this quote is never closed")
                .help("close it, or save the table again as CSV")),
        }
    }

    /// A warning if the table was read in a legacy encoding.
    pub fn encoding_warning(&self) -> Option<String> {
        saved::encoding_warning(&self.path, self.encoding)
    }

    /// An error that points to `row` and quotes it.
    pub fn error_in(&self, row: &Row, message: impl std::fmt::Display) -> Error {
        Error::at(&self.path, &self.text, row.0[0].0.start, message)
    }

    /// The file with these cells changed, in its own encoding.
    pub fn edited(&self, edits: &Edits) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        for (Row(cells), values) in edits.iter().map(|(&index, values)| (&self.rows[index], values)) {
            let (mut width, end) = (cells.len(), cells[cells.len() - 1].0.end);
            for (&column, value) in values {
                let span = cells.get(column).map_or(end..end, |(span, _)| span.clone());
                let padding = self.separator.to_string().repeat((column + 1).saturating_sub(width));
                let value = self.quoted(value, self.text[span.clone()].starts_with('"'));
                text.extend([&self.text[copied..span.start], &padding, &value]);
                (width, copied) = (width.max(column + 1), span.end);
            }
        }
        self.encode(&(text + &self.text[copied..]))
    }

    fn quoted(&self, value: &str, always: bool) -> String {
        // Quote a value that has any common separator, since a spreadsheet may split at a different one than the file
        // uses.
        let decimal = self.separator != ',' && value.replace(',', ".").parse::<f64>().is_ok();
        let quote = always || (!decimal && value.contains([',', ';', '\t', '|', '"', '\n', '\r']));
        if quote { format!("\"{}\"", value.replace('"', "\"\"")) } else { value.into() }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            e if e == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            e if e == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            e => e.encode(&text.replace(|c: char| e.encode(c.encode_utf8(&mut [0; 4])).2, "?")).0.into(),
        }
    }
}

/// The separator, and where the rows start: a spreadsheet's `sep=;` line decides, or else what splits rows most evenly.
fn separator(text: &str) -> (char, usize) {
    let first = text.split(['\r', '\n']).next().unwrap_or("");
    if let Some(stated) = first.trim_matches(['\u{feff}', '"']).strip_prefix("sep=").and_then(|s| s.chars().next()) {
        return (stated, first.len());
    }
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let evenness = |separator: char| {
        let rows = split(&text[..text.floor_char_boundary(1 << 18)], start, separator).0;
        let widths: Vec<usize> = rows.iter().take(200).map(|row| row.0.len()).filter(|&width| width > 1).collect();
        // A wide header counts even where the rows below it lost their empty last cells.
        let alike = |width: usize| widths.len() + widths.iter().filter(|&&other| other == width).count();
        Some((widths.iter().map(|&width| (alike(width), width)).max()?, separator))
    };
    (['|', ',', ';', '\t'].into_iter().filter_map(evenness).max_by_key(|best| best.0).map_or(',', |best| best.1), start)
}

/// The rows from byte `at` on, and the offset of a quote that is never closed.
fn split(text: &str, mut at: usize, separator: char) -> (Vec<Row>, Option<usize>) {
    // `csv_core` takes a separator of one byte. A longer one is replaced by as many ASCII bytes, so that offsets stay
    // right.
    let stand_in = if separator.is_ascii() { separator.into() } else { "\x1f".repeat(separator.len_utf8()) };
    let mut reader = csv_core::ReaderBuilder::new().delimiter(stand_in.as_bytes()[0]).build();
    let input = text.replace(separator, &stand_in) + "\n";
    let (mut rows, mut cells, mut out) = (Vec::new(), Vec::new(), vec![0; input.len()]);
    loop {
        let start = input.len() - input[at..].trim_start_matches(|c| cells.is_empty() && "\r\n".contains(c)).len();
        let quoted = Some(input[start..].trim_start_matches(' ')).filter(|rest| rest.starts_with('"'));
        let rest = quoted.unwrap_or(&input[start..]);
        let (Field { record_end }, read, length) = reader.read_field(rest.as_bytes(), &mut out) else {
            return (rows, quoted.and(Some(start)));
        };
        let end = input.len() - rest.len() + read - 1;
        at = end + if record_end { 1 } else { stand_in.len() };
        let value = String::from_utf8_lossy(&out[..length]).replace(&stand_in, &separator.to_string());
        let value = value.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
        // A spreadsheet keeps leading zeros as `="0042"`.
        let value = value.strip_prefix("=\"").and_then(|inner| inner.strip_suffix('"')).unwrap_or(value);
        cells.push((start..end, value.nfc().collect()));
        rows.extend(record_end.then(|| Row(take(&mut cells))).filter(|row| !row.iter().all(str::is_empty)));
    }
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
