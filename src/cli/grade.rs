//! `framegrade grade`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::course::class::{self, Outcome, Progress, Request};
use crate::grade::Grader;
use crate::load;
use crate::report::{changes, table};
use crate::support::error::Result;
use crate::support::escape;

#[derive(clap::Args)]
pub struct Args {
    /// An assignment's folder, or the name of a built-in one
    assignment: PathBuf,
    /// An LMS's download, or a folder with one submission for each student
    class: PathBuf,
    /// The folder for the results and the pages
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Deadline, overrides, patches and rulings [default: that of the last run, or DIR/policy.toml]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The class list, to tell who handed in nothing [default: that of the last run]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Take no policy and no roster from the last run
    #[arg(long)]
    forget: bool,
    /// Show whose score would change, and write nothing
    #[arg(long)]
    preview: bool,
    /// How many submissions to grade at once [default: three for every two cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only part I of N, for `framegrade merge`
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Go on even if this machine cannot keep the programs from reading the answers
    #[arg(long)]
    unsafe_unconfined: bool,
    /// Look for no lines and no repairs [also: FRAMEGRADE_SCORES_ONLY=1]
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
    let request = Request { class, out, policy, roster, forget, draft: None, jobs, shard, preview, unconfined };
    let outcome = class::grade(&mut grader, &request, &progress(&request.out))?;
    report(&outcome, (!preview).then_some(&request.out))
}

/// Shows a bar, at a terminal only, until it is dropped.
pub fn progress(out: &Path) -> impl Fn(Progress) + Sync {
    let bar = super::progress::bar("Grading");
    move |progress| match progress {
        Progress::Waiting => anstream::eprintln!("Waiting for another run to finish with {}", shown(out)),
        Progress::Started(count) => bar.set_length(count as u64),
        Progress::Diagnosing(count) => bar.inc_length(count as u64),
        Progress::OneDone => bar.inc(1),
    }
}

/// Prints what a run found. `out` is where it was written; a preview has none.
pub fn report(outcome: &Outcome, out: Option<&Path>) -> Result<bool> {
    let Outcome { results, earlier, warnings, recalled } = outcome;
    let mut parts = Vec::new();
    if out.is_some() || earlier.is_none() {
        parts.push(table::table(results) + &table::attention(results));
        let policy = out.map_or("policy.toml".into(), |out| {
            format!("{} (or the file of --policy)", shown(&out.join("policy.toml")))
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
    warnings.iter().for_each(|warning| anstream::eprintln!("warning: {}", escape::terminal(warning)));
    class::all_scored(&results.submissions).map(|()| true)
}

fn shown(path: &Path) -> String {
    escape::line(&path.display().to_string())
}
