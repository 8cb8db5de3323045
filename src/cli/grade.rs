//! `framegrade grade`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::course::class::{self, Outcome, Progress, Request};
use crate::grade::Grader;
use crate::load;
use crate::report::{changes, table};
use crate::support::error::Result;
use crate::support::escape;
use crate::support::sync::lock;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// An LMS's download, or a folder with one submission for each student
    class: PathBuf,
    /// The folder for the results and the pages
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The file with the deadline, overrides and other decisions [default: that of the last run, or DIR/policy.toml]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The class list, to tell who handed in nothing [default: that of the last run]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Do not reuse the policy and the roster of the last run
    #[arg(long)]
    forget: bool,
    /// Show whose score would change, and write nothing
    #[arg(long)]
    preview: bool,
    /// How many submissions to grade at once [default: three for every two cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only part I of N. `framegrade merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Go on even if this machine cannot keep the programs from reading your solution and its output
    #[arg(long)]
    unsafe_unconfined: bool,
    /// Do not look for causes, repairs or counterexamples [also: FRAMEGRADE_SCORES_ONLY=1]
    #[arg(long)]
    scores_only: bool,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("write I/N with I from 1 to N, as in 2/8")
}

pub fn run(args: Args) -> Result<bool> {
    let mut grader = Grader::new(load::assignment(&args.assignment)?)?.scores_only(args.scores_only);
    let Args { class, out, policy, roster, forget, preview, jobs, shard, unsafe_unconfined: unconfined, .. } = args;
    let jobs = jobs.map(usize::from);
    let request =
        Request { class, out, policy, roster, forget, jobs, shard, preview, unconfined, ..Request::default() };
    let outcome = class::grade(&mut grader, &request, &progress(&request.out, preview))?;
    conclude(&outcome)
}

/// Prints the scores as soon as they are known. Before and after that it shows a bar, at a terminal only.
pub fn progress(out: &Path, is_preview: bool) -> impl Fn(Progress) + Sync {
    let bar = Mutex::new(super::progress::bar("Grading"));
    move |progress| match progress {
        Progress::Waiting => anstream::eprintln!("Waiting for another run to finish with {}", shown(out)),
        Progress::Started(count) => lock(&bar).set_length(count as u64),
        Progress::Scored(outcome) => {
            lock(&bar).finish_and_clear();
            report(outcome, (!is_preview).then_some(out));
        }
        Progress::Diagnosing(count) => {
            let mut bar = lock(&bar);
            *bar = super::progress::bar("Adding to the feedback");
            bar.set_length(count as u64);
        }
        Progress::OneDone => lock(&bar).inc(1),
        Progress::Warning(warning) => warn(warning),
    }
}

/// Prints the counterexamples, which are found after the scores. Fails if any submission had a grader error.
pub fn conclude(Outcome { results, .. }: &Outcome) -> Result<bool> {
    let _ = anstream::stdout().write_all(crate::report::counterexamples::text(&results.submissions).as_bytes());
    class::all_scored(&results.submissions).map(|()| true)
}

fn warn(warning: &str) {
    anstream::eprintln!("warning: {}", escape::terminal(warning));
}

/// Prints a run's scores. `out` is where they were written; a preview has none.
fn report(outcome: &Outcome, out: Option<&Path>) {
    let Outcome { results, earlier, warnings, recalled, .. } = outcome;
    let mut parts = Vec::new();
    if out.is_some() || earlier.is_none() {
        parts.push(table::table(results) + &table::attention(results));
        let policy = out.map_or("policy.toml".into(), |out| {
            format!("{} (or the file that --policy names)", shown(&out.join("policy.toml")))
        });
        parts.extend(
            Some(crate::report::questions::text(&results.submissions, &policy)).filter(|text| !text.is_empty()),
        );
    }
    parts.extend(earlier.as_ref().map(|earlier| changes::changes(earlier, results)));
    parts.extend((!recalled.is_empty()).then(|| escape::terminal(&recalled.join("\n")).into_owned() + "\n"));
    parts.push(out.map_or("This was a preview: nothing was written.\n".into(), |out| {
        if results.shard.is_some() {
            return format!("{} holds one shard; join all of them with `framegrade merge`\n", shown(out));
        }
        format!(
            "Open {}; the students' pages are in {}\nTo settle what is open, run: framegrade desk {}\n",
            shown(&out.join("index.html")),
            shown(&out.join("feedback")),
            escape::shell(&out.display().to_string())
        )
    }));
    // The results are stored, so a reader that stops early, such as `head`, loses nothing.
    let _ = anstream::stdout().write_all(parts.join("\n").as_bytes());
    warnings.iter().for_each(|warning| warn(warning));
}

fn shown(path: &Path) -> String {
    escape::line(&path.display().to_string())
}
