//! Several labs at once: the table, the page, and the LMS's gradebook.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use super::spreadsheet::{number, table, text_cell};
use super::{EXCUSED, ExportJob, Format, Options, sheet};
use crate::course::intake::table::Table;
use crate::course::term::{Graded, Labs};
use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, Status};
use crate::model::term::{Cell, Row, State, Term};
use crate::report::html;
use crate::support::error::{Error, Result, suggest};
use crate::support::escape;

pub(super) fn write(dirs: &[PathBuf], format: Format, options: &Options, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let labs = Labs::read(dirs, options.course.as_deref())?;
    let mut term = labs.term(options.include_provisional, remarks)?;
    if let Some(id) = &options.id {
        if format.is_sheet() {
            return Err(Error::input("--id chooses a submission of one lab").help("drop it, or export one folder"));
        } else if term.rows.iter().all(|row| row.id != *id) {
            let ids = term.rows.iter().map(|row| row.id.as_str());
            return Err(Error::input(format!("no student has the id `{id}`")).help(suggest(id, ids)));
        }
        term.rows.retain(|row| row.id == *id);
    }
    match (format, &options.sheet) {
        (Format::Csv, _) => csv(&term),
        (Format::Page, _) => {
            let folder = options.out.as_deref().map_or(PathBuf::from("."), |out| out.with_file_name("."));
            term.labs.iter_mut().zip(&labs.all).for_each(|(lab, graded)| lab.link = link(&folder, &graded.dir));
            html::term(&term).map(String::into_bytes)
        }
        (_, Some(path)) => gradebook(labs.all, &term, format, path, options, remarks),
        _ => Err(Error::input("this format holds one lab")
            .help("name one folder, or export to csv, to page, or to an LMS's gradebook with --sheet FILE")),
    }
}

fn csv(term: &Term) -> Result<Vec<u8>> {
    let is_lab = |title: &str| term.labs.iter().any(|lab| lab.name == title);
    let own = |title: &str| if is_lab(title) { format!("{title} (term)") } else { title.into() };
    let wanted = [true, term.late_days > 0, term.drop_lowest > 0];
    let ending = |cells: [String; 3]| cells.into_iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(cell, _)| cell);
    let titles = ["id", "name", "email"].map(own).into_iter().chain(term.labs.iter().map(|lab| text_cell(&lab.name)));
    let titles = titles.chain(ending(["total_percent", "late_days_used", "dropped"].map(own))).collect();
    let score = |cell: &Cell| if cell.state == State::Excused { EXCUSED.into() } else { number(cell.score) };
    let row = |row: &Row| {
        let who =
            [Some(&row.id), row.name.as_ref(), row.email.as_ref()].map(|text| text_cell(text.map_or("", |text| text)));
        let dropped: Vec<&str> =
            term.labs.iter().zip(&row.cells).filter(|(_, cell)| cell.dropped).map(|(lab, _)| &*lab.name).collect();
        let last = [number(row.total), row.late_days.to_string(), text_cell(&dropped.join(" "))];
        who.into_iter().chain(row.cells.iter().map(score)).chain(ending(last)).collect()
    };
    table([titles].into_iter().chain(term.rows.iter().map(row)))
}

/// The LMS's sheet with each lab in its column, late days included.
fn gradebook(
    labs: Vec<Graded>,
    term: &Term,
    format: Format,
    path: &Path,
    options: &Options,
    remarks: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let several = labs.len() > 1;
    if several && options.column.is_some() {
        return Err(Error::input("--column names the column of one lab")
            .help("title each lab's column with its name or its title"));
    }
    let mut bytes = crate::support::saved::read_bytes(path)?;
    for (at, Graded { dir, mut results }) in labs.into_iter().enumerate() {
        // A team has one score in the sheet, so it gets the smallest late-day refund of any of its members.
        let mut spent: HashMap<&str, (Points, usize)> = HashMap::new();
        for cell in term.rows.iter().map(|row| &row.cells[at]) {
            let own = (cell.refund, cell.late_days);
            if let Some(id) = &cell.submission {
                spent.entry(id).and_modify(|least| *least = own.min(*least)).or_insert(own);
            }
        }
        results.submissions.retain(|one| one.status != Status::Missing || one.score.is_some() || one.excused);
        for one in &mut results.submissions {
            let Some(&(change, days)) = spent.get(one.id.as_str()).filter(|(_, days)| *days > 0) else { continue };
            let comment = format!("{} spent.", escape::count(days, "late day"));
            one.adjustments.push(Adjustment { kind: AdjustmentKind::LateDays, item: None, change, comment });
            one.score = one.score.map(|score| score + change);
        }
        let table = Table::parse(path, &bytes)?;
        remarks.extend(table.encoding_warning().filter(|_| at == 0));
        let mut said = Vec::new();
        let mut fill = |title: &str| {
            let options =
                Options { column: several.then(|| title.into()).or(options.column.clone()), ..options.clone() };
            let job = ExportJob { dir: &dir, results: &results, everyone: &results.submissions, options: &options };
            sheet::fill(&job, format, &table, &mut said)
        };
        bytes = fill(&results.assignment).or_else(|error| fill(results.title()).map_err(|_| error))?;
        remarks.extend(said.into_iter().map(|remark| format!("{}: {remark}", escape::line(&results.assignment))));
    }
    Ok(bytes)
}

/// The address of the folder `to` on a page that lies in the folder `from`.
fn link(from: &Path, to: &Path) -> Option<String> {
    let (from, to) = (from.canonicalize().ok()?, to.canonicalize().ok()?);
    let common = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(common).map(|_| Component::ParentDir);
    let mut address = String::from("./");
    for step in up.chain(to.components().skip(common)) {
        for &byte in step.as_os_str().as_encoded_bytes() {
            let _ = match byte.is_ascii_alphanumeric() || b"._-".contains(&byte) {
                true => write!(address, "{}", char::from(byte)),
                false => write!(address, "%{byte:02X}"),
            };
        }
        address.push('/');
    }
    Some(address)
}
