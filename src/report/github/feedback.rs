//! One submission's feedback in a student's own repository: a job summary, annotations, and the points for Classroom.

use std::fmt::Write as _;
use std::sync::LazyLock;

use regex::Regex;

use super::{MOST_ANNOTATIONS, annotation, fenced, markdown};
use crate::model::points::Points;
use crate::model::results::{Detail, Finding, RubricItem, Status, Submission};

/// The points earned, and the maximum of the items that are graded automatically. A students' copy marks its hidden
/// items as graded by hand, so they are left out too.
fn points(result: &Submission, rubric: &[RubricItem]) -> Option<(Points, Points)> {
    Some((result.score?, rubric.iter().filter(|item| !item.by_hand).map(|item| item.points).sum()))
}

/// The job summary, in at most `room` bytes: a table of the items, then the `feedback` that `check` printed.
pub fn summary(title: &str, result: &Submission, rubric: &[RubricItem], feedback: &str, room: usize) -> String {
    let outcome = match points(result, rubric) {
        Some((earned, most)) if result.status == Status::NeedsReview => {
            format!("{earned} of {most} points, provisional")
        }
        Some((earned, most)) => format!("{earned} of {most} points"),
        None => "no score, because the grader failed".into(),
    };
    let mut text = format!("\n## {}: {outcome}\n\n", markdown(title));
    if result.score.is_some() {
        text += "| Item | Points | |\n|---|---|---|\n";
        for (item, earned) in rubric.iter().zip(&result.items) {
            let earned = earned.score.unwrap_or_default();
            let (earned, state) = match (item.by_hand, earned == item.points) {
                (true, _) => ("-".into(), "graded later"),
                (_, true) => (earned.to_string(), "passed"),
                _ => (earned.to_string(), "**not passed**"),
            };
            let name = if item.title.is_empty() { &item.id } else { &item.title };
            let _ = writeln!(text, "| {} | {earned} / {} | {state} |", markdown(name), item.points);
        }
        text += "\n";
    }
    let room = room.saturating_sub(text.len());
    text + &fenced(feedback, room)
}

/// The workflow commands for the points, and for each mistake at the line that the feedback names.
///
/// `path_of` gives the path in the repository of a file that was graded, if it is there.
pub fn annotations(detail: &Detail, rubric: &[RubricItem], path_of: impl Fn(&str) -> Option<String>) -> String {
    let detail = detail.for_student(rubric);
    let result = &detail.result;
    let place = |finding: &Finding| path_of(finding.file.as_ref()?).zip(finding.line);
    // GitHub shows only the first few, so every mistake gets one before any gets a second.
    let (mut errors, mut further) = (Vec::new(), Vec::new());
    for mistake in &result.mistakes {
        let title = format!("{} (-{})", mistake.heading(), mistake.total_cost());
        let mut own = mistake.findings.iter().map(|it| annotation("error", place(it), &title, &it.message));
        let summed_up = || annotation("error", mistake.place.as_ref().and_then(place), &title, &mistake.summary);
        errors.push(own.next().unwrap_or_else(summed_up));
        further.extend(own.take(MOST_ANNOTATIONS));
    }
    if let Some(reason) = result.reason.as_ref().filter(|_| result.status == Status::BuildFailed) {
        let first = places_named(reason).find(|finding| place(finding).is_some());
        let message = first.as_ref().map_or(reason.lines().next().unwrap_or(""), |finding| &finding.message);
        errors.push(annotation("error", first.as_ref().and_then(place), "The program could not be built", message));
    }
    let edits = result.repair.iter().flat_map(|repair| &repair.edits).map(|edit| {
        let message = "We tried a small change to this line, and your program did better.";
        annotation("warning", path_of(&edit.file).map(|path| (path, edit.line)), "Where to look", message)
    });
    let advice = detail.advice.iter().map(|it| annotation("warning", place(it), "Warning, at no cost", &it.message));
    let errors = errors.into_iter().chain(further).take(MOST_ANNOTATIONS);
    errors.chain(edits.chain(advice).take(MOST_ANNOTATIONS)).collect::<String>() + &for_classroom(result, rubric)
}

/// The lines of a compiler's message that start with a place, as `main.c:3:5: error: expected ';'` does.
fn places_named(message: &str) -> impl Iterator<Item = Finding> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?: *--> )?([^:\n]+):([0-9]+)(?::[0-9]+)?:? *(.*)").expect("a valid pattern")
    });
    PLACE.captures_iter(message).map(move |found| Finding {
        file: Some(found[1].into()),
        line: found[2].parse().ok(),
        // Rust's compiler puts its words on the line before the place.
        message: if found[3].is_empty() { message.lines().next().unwrap_or("") } else { &found[3] }.into(),
    })
}

/// The two notices from which GitHub Classroom takes the points. A score that is not settled is not reported.
fn for_classroom(result: &Submission, rubric: &[RubricItem]) -> String {
    let Some((earned, most)) = points(result, rubric).filter(|_| result.status != Status::NeedsReview) else {
        return String::new();
    };
    let report = format!(r#"{{"totalPoints":{earned},"maxPoints":{most}}}"#);
    annotation("notice", None, "Autograding complete", &format!("Points {earned}/{most}"))
        + &annotation("notice", None, "Autograding report", &report)
}
