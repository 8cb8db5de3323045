//! Finds the columns of an LMS's sheet that take the grade and the comment, and what the grade is out of.

use std::sync::LazyLock;

use regex::Regex;

use super::{ExportJob, Format};
use crate::course::intake::people::Columns;
use crate::course::intake::table::{Row, Table, title_key};
use crate::support::error::{Error, Result};

/// Titles of LMS columns that neither identify a student nor hold a grade.
const OTHER_TITLES: [&str; 9] = [
    "section",
    "integrationid",
    "rootaccount",
    "lastaccess",
    "availability",
    "childcourseid",
    "endoflineindicator",
    "overall",
    "role",
];

pub(super) struct Sheet<'a> {
    pub table: &'a Table,
    pub columns: &'a Columns,
}

/// A title without what the LMS added to it: Canvas's ` (5512)`, Blackboard's ` [Total Pts: 10 Score] |5512`,
/// Brightspace's ` Points Grade <Numeric MaxPoints:10>`, Schoology's ` (Max Points: 10, …)`.
fn undecorated(title: &str) -> Option<&str> {
    static ADDED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\s*(?:\([0-9]+\)|(?:\[[^\[\]]*\]\s*)?\|\s*[0-9]+|Points Grade(?:\s*<.*>)?|\(Max Points:.*\))$")
            .expect("a valid pattern")
    });
    ADDED.find(title).map(|added| &title[..added.start()])
}

/// Whether the words of `part` follow each other in `title`, so that "Lab 1" is not in "Lab 10".
fn mentions(title: &str, part: &str) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{L}+|\p{N}+").expect("a valid pattern"));
    let words = |text: &str| WORD.find_iter(text).map(|word| word.as_str().to_lowercase()).collect::<Vec<_>>();
    let part = words(part);
    !part.is_empty() && words(title).windows(part.len()).any(|run| run == part)
}

impl Sheet<'_> {
    pub fn titles(&self) -> &Row {
        &self.table.rows[self.columns.header]
    }

    /// The columns that do not say who a row is about, and whose titles pass `test`.
    fn titled(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        let all = self.titles().iter().enumerate();
        all.filter(|&(column, title)| !self.columns.identifies(column) && !title.is_empty() && test(title))
            .map(|(column, _)| column)
            .collect()
    }

    fn choose(&self, problem: &str, option: &str, among: &[usize]) -> Error {
        let among = if among.is_empty() { &self.titled(|_| true) } else { among };
        let titles: Vec<String> =
            among.iter().take(40).map(|&column| format!("\"{}\"", self.titles().get(column))).collect();
        Error::input(format!("{}: {problem}", self.table.path.display())).help(match titles.is_empty() {
            true => "make the assignment in the LMS, then download the sheet again".into(),
            false => format!("name one with {option} TITLE: {}", titles.join(", ")),
        })
    }

    /// The column with the title `wanted`. If no title is equal to it, a unique title that contains its words is
    /// accepted.
    fn named(&self, wanted: &str, option: &str) -> Result<usize> {
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|title| title == wanted.trim(),
            &|title| title_key(undecorated(title).unwrap_or(title)) == title_key(wanted),
            &|title| mentions(title, wanted),
        ];
        match tests.into_iter().map(|test| self.titled(test)).find(|found| !found.is_empty()).as_deref() {
            Some(&[column]) => Ok(column),
            Some(several) => Err(self.choose(&format!("several columns could be \"{wanted}\""), option, several)),
            None => Err(self.choose(&format!("no column is titled \"{wanted}\""), option, &[])),
        }
    }

    /// The column for the grade: the one named, the only one, or the only one that bears the assignment's name.
    pub fn grade(&self, job: &ExportJob, format: Format) -> Result<usize> {
        if let Some(wanted) = &job.options.column {
            return self.named(wanted, "--column");
        }
        let is_total = |title: &str| ["total", "weightedtotal", "overallgrade"].contains(&&*title_key(title));
        let mut candidates = match format {
            Format::Moodle | Format::Sakai => self.titled(|title| title_key(title) == "grade"),
            _ => self.titled(|title| undecorated(title).is_some_and(|title| !is_total(title))),
        };
        if candidates.is_empty() && !matches!(format, Format::Moodle | Format::Sakai | Format::Brightspace) {
            let is_computed =
                |title: &str| mentions(title, "current") || mentions(title, "final") || mentions(title, "feedback");
            candidates = self.titled(|title| {
                !OTHER_TITLES.contains(&&*title_key(title)) && !is_computed(title) && undecorated(title).is_none()
            });
        }
        let bears_name = |column: &usize| {
            let title = self.titles().get(*column);
            [&job.results.assignment, &job.results.title]
                .iter()
                .any(|name| mentions(undecorated(title).unwrap_or(title), name))
        };
        match (&candidates[..], &candidates.iter().copied().filter(bears_name).collect::<Vec<_>>()[..]) {
            (&[column], _) | (_, &[column]) => Ok(column),
            _ => Err(self.choose("cannot tell which column takes the grade", "--column", &candidates)),
        }
    }

    /// The column for the comment, if there is one.
    pub fn comment(&self, job: &ExportJob, grade: usize) -> Result<Option<usize>> {
        let Some(wanted) = &job.options.comment_column else {
            let usual = self.titled(|title| ["feedbackcomments", "feedbacktolearner"].contains(&&*title_key(title)));
            return match usual[..] {
                [_, _, ..] => Err(self.choose("several columns could take the comment", "--comment-column", &usual)),
                _ => Ok(usual.first().copied().filter(|&column| column != grade)),
            };
        };
        match self.named(wanted, "--comment-column")? {
            column if column == grade => {
                Err(self.choose("the grade and the comment need a column each", "--comment-column", &[]))
            }
            column => Ok(Some(column)),
        }
    }

    /// What the grade is out of, as the sheet writes it.
    pub fn maximum(&self, grade: usize) -> Option<&str> {
        static IN_TITLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:\[[^\[\]:]*:[^\[\]0-9]*|Max ?Points: ?)([0-9](?:[0-9.,]*[0-9])?)").expect("a valid pattern")
        });
        let rows = &self.table.rows[self.columns.header + 1..];
        let canvas =
            || rows.iter().take(4).find(|row| row.find(&["Points Possible"]).is_some()).map(|row| row.get(grade));
        let moodle = || Some(rows.first()?.get(self.titles().find(&["Maximum Grade"])?));
        let blackboard = || Some(IN_TITLE.captures(self.titles().get(grade))?.get(1)?.as_str());
        canvas().or_else(moodle).or_else(blackboard)
    }

    /// Whether the sheet writes decimals with a comma, as in `8,5`. The grade's column and its maximum decide. If they
    /// do not show it, the majority of the sheet's other numbers does.
    pub fn has_decimal_comma(&self, grade: usize) -> bool {
        static DECIMAL: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^[0-9]+[.,][0-9]{1,2}$").expect("a valid pattern"));
        let lean = |cells: &mut dyn Iterator<Item = &str>| -> i64 {
            cells.filter(|cell| DECIMAL.is_match(cell)).map(|cell| if cell.contains(',') { 1 } else { -1 }).sum()
        };
        let rows = &self.table.rows[self.columns.header + 1..];
        match lean(&mut rows.iter().map(|row| row.get(grade)).chain(self.maximum(grade))) {
            0 => lean(&mut rows.iter().take(100).flat_map(Row::iter)) > 0,
            own => own > 0,
        }
    }
}
