//! Whose score a regrade changes, and why.

use std::collections::BTreeMap;

use super::table::figure;
use crate::model::results::{Adjustment, Results, Status, Submission};
use crate::support::escape::{count, first_few, line};

/// A line for each student whose result differs from the `earlier` one, under a heading.
pub fn changes(earlier: &Results, now: &Results) -> String {
    let mut pairs: BTreeMap<&str, [Option<&Submission>; 2]> = BTreeMap::new();
    for (side, results) in [earlier, now].into_iter().enumerate() {
        results.submissions.iter().for_each(|s| pairs.entry(&s.id).or_default()[side] = Some(s));
    }
    let assignment_changed = earlier.assignment_key != now.assignment_key;
    let whole = if now.shard.is_some() { "shard" } else { "class" };
    let lines = pairs.into_iter().filter_map(|(id, pair)| {
        let what = match pair {
            [Some(old), Some(new)] if standing(old) == standing(new) && old.items == new.items => return None,
            [Some(old), Some(new)] => {
                format!("{} -> {}: {}", standing(old), standing(new), why(old, new, assignment_changed))
            }
            [None, new] => format!("{}: new", standing(new?)),
            [Some(old), None] => format!("was {}: no longer in the {whole}", standing(old)),
        };
        Some(format!("  {}\n", line(&format!("{id}  {what}"))))
    });
    match lines.collect::<Vec<_>>() {
        lines if lines.is_empty() => "No score differs from the last run.\n".into(),
        lines => format!("{} from the last run\n{}", count(lines.len(), "change"), lines.concat()),
    }
}

fn standing(submission: &Submission) -> String {
    match submission.status {
        Status::Graded => figure(submission.score),
        status => format!("{} ({})", figure(submission.score), status.name()),
    }
}

fn why(old: &Submission, new: &Submission, assignment_changed: bool) -> String {
    let only_in = |a: &Submission, b: &Submission, verb: &str| -> Vec<String> {
        let own = a.adjustments.iter().filter(|adjustment| !b.adjustments.contains(adjustment));
        own.map(|adjustment| format!("{verb}{}", describe(adjustment))).collect()
    };
    let mut reasons = Vec::new();
    if old.files_key != new.files_key {
        reasons.push("the files changed".to_owned());
    } else if assignment_changed {
        reasons.push("the assignment changed".to_owned());
    }
    let missed =
        |s: &Submission| -> Vec<String> { s.mistakes.iter().map(|m| format!("{}.{}", m.item, m.criterion)).collect() };
    let (before, after) = (missed(old), missed(new));
    if old.automatic_score != new.automatic_score && super::overview::ran(old) && super::overview::ran(new) {
        reasons.extend(listed("now meets", &before, &after).into_iter().chain(listed("now misses", &after, &before)));
    }
    reasons.extend([only_in(new, old, ""), only_in(old, new, "no longer ")].concat());
    if new.status != old.status && matches!(new.status, Status::NeedsReview | Status::GraderError) {
        reasons.extend(new.reason.iter().filter_map(|reason| reason.lines().next()).map(str::to_owned));
    }
    match (reasons.is_empty(), old.status) {
        (false, _) => reasons.join("; "),
        (true, Status::NeedsReview) => "the review is settled".into(),
        (true, Status::GraderError) => "the grader's fault is gone".into(),
        (true, _) => "the same files were graded anew, with another dialect, toolchain or framegrade".into(),
    }
}

/// The first few of `these` that are not among `those`, after `verb`.
fn listed(verb: &str, these: &[String], those: &[String]) -> Option<String> {
    let own: Vec<&str> = these.iter().filter(|name| !those.contains(name)).map(String::as_str).collect();
    (!own.is_empty()).then(|| format!("{verb} {}", first_few(&own, 3)))
}

fn describe(Adjustment { kind, item, change, .. }: &Adjustment) -> String {
    format!("{} {}{}", kind.name(), change.signed(), item.as_ref().map_or(String::new(), |item| format!(" in {item}")))
}
