//! What was generated, and what was not found, as text.

use std::path::Path;

use super::Generated;
use crate::commands::review::tidy;
use crate::grade::search::generated_input_in_words;
use crate::grade::search::inferred::{Findings, Purpose};
use crate::model::assignment::Case;
use crate::model::results::Finding;
use crate::support::escape::{self, count};

/// The most unreached lines that are printed.
const MOST_LINES: usize = 8;

/// A line of the solution, as in "marks.py:7: `print("A")`".
pub fn place(line: &Finding) -> String {
    let file = escape::line(line.file.as_deref().unwrap_or_default());
    format!("{file}:{}: {}", line.line.unwrap_or_default(), escape::quote(&line.message))
}

impl Generated {
    /// The new cases, how much was tried, and what the instructor must still supply. `dir` is the assignment's folder.
    pub fn text(&self, dir: &Path) -> String {
        let Findings { cases, tried, killed, mutants, unreached, missing_files, failure, reads_nothing, .. } =
            &self.findings;
        let path = |case: &Case| escape::line(&tidy(&dir.join(case.path())).to_string_lossy()).to_string();
        let width = cases.iter().map(|it| path(&it.case).chars().count()).max().unwrap_or(0);
        let mut lines: Vec<String> = cases
            .iter()
            .map(|it| format!("wrote {:width$}  {}", path(&it.case), generated_input_in_words(&it.case)))
            .collect();
        let effort = format!("after trying {}", count(*tried, "input"));
        lines.push(match failure {
            Some(failure) => format!("Found no input that the solution gets through, {effort}. It {failure}."),
            None if *reads_nothing => "The solution reads no input, so there was nothing to vary.".into(),
            None if *tried == 0 => {
                "No fault of the model solution survives, so there was nothing to search for.".into()
            }
            None if cases.is_empty() => format!("Found no case that the assignment lacks, {effort}."),
            None => format!("Chose {}, {effort}.", count(cases.len(), "case")),
        });
        if *mutants > 0 && failure.is_none() {
            let copies = count(*mutants, "mutant");
            lines
                .push(format!("The cases catch {killed} of {copies}. A mutant is the solution with one small change."));
            if killed < mutants {
                lines.push(
                    "Many mutants behave just like the solution. `framegrade audit` shows the faults that pass.".into(),
                );
            }
        }
        if cases.iter().any(|it| it.purpose == Purpose::Unusual) {
            lines.push("Read the cases named unusual-*, and delete those that your spec does not ask for.".into());
        }
        if failure.is_none() {
            lines.extend(unreached.iter().take(MOST_LINES).map(|line| format!("No case reaches {}", place(line))));
            lines.extend(
                (unreached.len() > MOST_LINES)
                    .then(|| format!("and {} more", count(unreached.len() - MOST_LINES, "line"))),
            );
        }
        if failure.is_some() || !unreached.is_empty() {
            lines.extend(
                missing_files
                    .iter()
                    .map(|name| format!("If the solution reads {}, put that file in files/.", escape::quote(name))),
            );
            lines.push(
                "If it needs input that cannot be guessed, such as a password or a file's name, type that once with \
                `record --play NAME`. Then run `record --generate`."
                    .into(),
            );
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}
