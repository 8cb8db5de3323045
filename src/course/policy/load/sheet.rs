//! `overrides.csv`: scores typed into a spreadsheet.
//!
//! A row is a student with a column for each item, or a student with an `item` and its `score`.

use std::collections::BTreeSet;

use super::identity::{Directory, IdentityColumns, Mismatch, id_key};
use super::loader::Loader;
use crate::course::intake::table::{Row, Table, title_key};
use crate::course::policy::file::WrittenScore;
use crate::course::policy::location::{PolicyLocation, SourceText};
use crate::model::points::Points;
use crate::model::results::RubricItem;
use crate::support::error::{Error, Result, nearest};
use crate::support::escape::{count, first_few};

const STUDENT: &[&str] = &["student id", "id", "student"];
const TITLES: &str = "title the columns `student`, each item's id (or `total`), and `comment`";

/// What a column of scores is for.
#[derive(Clone, Copy)]
enum Target<'a> {
    Total,
    Item(&'a RubricItem),
    /// The item that the row names in this column.
    NamedIn(usize),
}

struct Columns<'a> {
    student: usize,
    identity: IdentityColumns,
    scores: Vec<(usize, Target<'a>)>,
    comment: Option<usize>,
    files: Option<usize>,
    width: usize,
}

pub(super) fn load(source: &SourceText, loader: &mut Loader) -> Result<()> {
    let table = Table::parse(&source.path, source.text.as_bytes())?;
    if table.rows.is_empty() {
        return Ok(());
    }
    let (at, student) =
        header(&table).ok_or_else(|| table.error_in(&table.rows[0], "no column is titled `student`").help(TITLES))?;
    let header = &table.rows[at];
    let columns = Columns::of(&table, header, student, loader)?;
    let is_data = |row: &&Row| !row.iter().eq(header.iter()) && !row.get(0).starts_with('#');
    let mut frozen = BTreeSet::new();
    let directory = Directory::new(&loader.course.students);
    for row in table.rows[at + 1..].iter().filter(is_data) {
        columns.load(&table, row, loader, &mut frozen)?;
        columns.check_student(&table, row, loader, &directory)?;
    }
    if !frozen.is_empty() {
        let (students, scores): (BTreeSet<String>, BTreeSet<String>) = frozen.into_iter().unzip();
        loader.policy.warnings.push(format!(
            "{} overrides automatic scores ({}) of {}, which no regrade or ruling will change; \
             unless that is meant, keep only the columns of items that are graded by hand",
            source.path.display(),
            first_few(&Vec::from_iter(scores), 5),
            count(students.len(), "student")
        ));
    }
    Ok(())
}

/// The row of titles, and the column of the students.
fn header(table: &Table) -> Option<(usize, usize)> {
    let titled = |row: &Row| row.find(STUDENT).filter(|_| row.iter().filter(|cell| !cell.is_empty()).count() > 1);
    table.rows.iter().enumerate().find_map(|(at, row)| Some((at, titled(row)?)))
}

/// The student and the item of each score that `table` gives to an item that is graded by hand.
pub(super) fn grades_by_hand<'a>(
    table: &'a Table,
    rubric: &'a [RubricItem],
) -> impl Iterator<Item = (&'a str, &'a str)> {
    header(table).into_iter().flat_map(move |(at, student)| {
        let titles = &table.rows[at];
        let named = titles.find(&["item"]).zip(titles.find(&["score"]));
        table.rows[at + 1..].iter().flat_map(move |row| {
            let cells = titles.iter().zip(row.iter()).chain(named.map(|(item, score)| (row.get(item), row.get(score))));
            let items = cells.filter_map(|(title, cell)| points(cell).and_then(|_| find_item(rubric, title)));
            items.filter(|item| item.by_hand).map(move |item| (row.get(student), item.id.as_str()))
        })
    })
}

impl<'a> Columns<'a> {
    fn of(table: &Table, header: &Row, student: usize, loader: &mut Loader<'a>) -> Result<Self> {
        let rubric = loader.course.rubric;
        // An item may be called `comments` or `files`, and a column of that title then holds its scores.
        let find = |titles: &[&str]| {
            let free = |title: &&str| rubric.iter().all(|item| title_key(&item.id) != *title);
            header.find(&titles.iter().copied().filter(free).collect::<Vec<_>>())
        };
        let (comment, files, item) = (find(&["comment", "comments"]), find(&["files"]), header.find(&["item"]));
        let is_free = |column: usize| column != student && find_item(rubric, header.get(column)).is_none();
        let identity = IdentityColumns::find(header, is_free);
        let mut scores = Vec::new();
        for (column, title) in header.iter().enumerate() {
            let key = title_key(title);
            if title.is_empty()
                || [Some(student), comment, files, item].contains(&Some(column))
                || identity.contains(column)
            {
                continue;
            } else if let Some(item) = find_item(rubric, title) {
                scores.push((column, Target::Item(item)));
            } else if key == "total" {
                scores.push((column, Target::Total));
            } else if key == "score" {
                scores.push((column, item.map_or(Target::Total, Target::NamedIn)));
            } else if !["name", "student", "email", "section"].contains(&key.as_str()) {
                let guess = nearest(title, rubric.iter().map(|item| item.id.as_str()));
                let guess = guess.map_or(String::new(), |id| format!("; did you mean `{id}`?"));
                let path = table.path.display();
                loader.policy.warnings.push(format!("{path}: the column `{title}` is no item and is not used{guess}"));
            }
        }
        if scores.is_empty() {
            let ids: Vec<&str> = rubric.iter().map(|item| item.id.as_str()).collect();
            let help = format!("{TITLES}; the items are {}", ids.join(", "));
            return Err(table.error_in(header, "no column holds scores").help(help));
        }
        Ok(Self { student, identity, scores, comment, files, width: header.iter().count() })
    }

    /// Refuses a row that describes two students. Warns of an id or a name that is nobody's.
    fn check_student(&self, table: &Table, row: &Row, loader: &mut Loader, directory: &Directory) -> Result<()> {
        let (place, written) = (PolicyLocation::Row(table, row), row.get(self.student));
        let Some(id) = loader.course.id_of(&known_id(written, loader)) else {
            // This row has no score. With one, its unknown id would already have been an error.
            let warning = format!("{}: no submission has the id `{written}`, so its row is not used", place.name());
            loader.policy.warnings.extend((!written.is_empty()).then_some(warning));
            return Ok(());
        };
        match directory.mismatch(id, row, &self.identity) {
            None => {}
            Some(Mismatch::SomeoneElse { text, owner }) => {
                return Err((place
                    .error(format!("this row has the id `{written}`, but `{text}` belongs to `{owner}`")))
                .help("correct the one that is wrong; if a column was sorted alone, check the other rows too"));
            }
            Some(Mismatch::UnknownName { text, known }) => loader.policy.warnings.push(format!(
                "{}: the row of `{written}` has the name `{text}`, but that student is `{known}`; the id is used",
                place.name()
            )),
        }
        Ok(())
    }

    /// Loads the scores of one row. For each automatic score that it overrides, the student and the item are added to
    /// `frozen`.
    fn load(
        &self,
        table: &Table,
        row: &Row,
        loader: &mut Loader<'a>,
        frozen: &mut BTreeSet<(String, String)>,
    ) -> Result<()> {
        let place = PolicyLocation::Row(table, row);
        if row.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err((place.error("this row has more cells than there are titles"))
                .help("put quotes around a cell that holds the separator, such as a comma"));
        }
        let cell = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let id = known_id(row.get(self.student), loader);
        for &(column, target) in self.scores.iter().filter(|(column, _)| !row.get(*column).is_empty()) {
            loader.student(&id, place)?;
            let item = match target {
                Target::Total => None,
                Target::Item(item) => Some(item),
                Target::NamedIn(column) => match find_item(loader.course.rubric, row.get(column)) {
                    None if title_key(row.get(column)) == "total" => None,
                    None => Some(loader.item(row.get(column), place).map_err(|e| unnamed(e, row.get(column)))?),
                    found => found,
                },
            };
            if WrittenScore::means_excused(row.get(column)) {
                loader.excuse(&id, item, cell(self.comment), place)?;
                continue;
            }
            let score = points(row.get(column)).ok_or_else(|| {
                (place.error(format!("`{}` is not a score", row.get(column))))
                    .help("write a number with at most two decimals, or `EX` as the total of who is excused, or leave the cell empty")
            })?;
            if item.is_none_or(|item| !item.by_hand) {
                frozen.insert((id.clone(), item.map_or("the total".into(), |item| format!("`{}`", item.id))));
            }
            let (change, item) = (loader.score(score, item, place)?, item.map(|item| item.id.clone()));
            loader.add_override(&id, item, change, cell(self.comment), Some(cell(self.files)), place)?;
        }
        Ok(())
    }
}

fn unnamed(error: Error, item: &str) -> Error {
    if item.is_empty() { error.help("name an item, or write `total`") } else { error }
}

fn find_item<'a>(rubric: &'a [RubricItem], title: &str) -> Option<&'a RubricItem> {
    let loosely = |item: &&RubricItem| [&item.id, &item.title].iter().any(|name| title_key(name) == title_key(title));
    let title_is_text = !title_key(title).is_empty();
    rubric.iter().find(|item| item.id == title).or_else(|| rubric.iter().find(loosely).filter(|_| title_is_text))
}

/// The id that `typed` means. Spreadsheets drop leading zeros, and people change letter case.
fn known_id(typed: &str, loader: &Loader) -> String {
    let students = &loader.course.students;
    if loader.course.id_of(typed).is_some() || typed.is_empty() {
        return typed.into();
    }
    let wanted = id_key(typed);
    match students.keys().filter(|id| id_key(id) == wanted).collect::<Vec<_>>()[..] {
        [&only] => only.into(),
        _ => typed.into(),
    }
}

/// A score with a decimal point or comma. `1,000` is refused, since it could be either.
fn points(text: &str) -> Option<Points> {
    let number = text.replace(',', ".");
    let thousands = number.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    Points::exact(number.parse().ok()?).filter(|_| !thousands)
}
