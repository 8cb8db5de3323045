//! `framegrade export`.

use std::io;
use std::path::PathBuf;

use crate::course::export::{self, Format, Options};
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` or `check` was given as --out. Give several for a whole term. With `--to similarity`,
    /// those after the first are earlier years
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// The format
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    /// Write to this path instead of printing
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Export only the submission with this id
    #[arg(long)]
    id: Option<String>,
    /// The course file, with the term's roster, weights and late days [default: the one that the labs' policies name]
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// Export needs-review scores too
    #[arg(long)]
    include_provisional: bool,
    /// Starter code, which similarity checkers should ignore
    #[arg(long, value_name = "PATH")]
    starter: Option<PathBuf>,
    /// The sheet downloaded from the LMS, to be filled in
    #[arg(long, value_name = "FILE", help_heading = "Sheets")]
    sheet: Option<PathBuf>,
    /// The column that takes the grade
    #[arg(long, value_name = "TITLE", help_heading = "Sheets")]
    column: Option<String>,
    /// The column that takes the comment
    #[arg(long, value_name = "TITLE", help_heading = "Sheets")]
    comment_column: Option<String>,
    /// The column that holds the submissions' ids
    #[arg(long, value_name = "TITLE", help_heading = "Sheets")]
    id_column: Option<String>,
}

pub fn run(args: Args) -> Result<bool> {
    let Args { dirs, course, to, out, id, include_provisional, starter, sheet, column, comment_column, id_column } =
        args;
    let options = Options {
        sheet,
        column,
        comment_column,
        id_column,
        id,
        include_provisional,
        starter,
        course,
        out,
        from_desk: false,
    };
    let exported = export::export(&dirs, to, &options)?;
    exported.print(&mut io::stdout().lock())?;
    for remark in &exported.remarks {
        anstream::eprintln!("{remark}");
    }
    Ok(exported.done)
}
