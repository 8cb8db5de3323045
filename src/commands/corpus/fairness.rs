//! The figures that say how fairly a corpus was graded.

use super::labels::Correctness;
use super::{GradedExercise, GradedSample};
use crate::model::points::Points;
use crate::model::results::Status;

/// How far a score may be from a teaching assistant's and still count as close to it.
const CLOSE_TO_TA: Points = Points::from_hundredths(20 * 100);

/// Describes how a sample's score is silently unfair, if it is. "Silently" means that no person is asked to review the
/// score.
pub fn silent_unfairness(exercise: &GradedExercise, sample: &GradedSample) -> Option<&'static str> {
    if sample.verdict.status == Status::NeedsReview {
        return None;
    }
    let loses_more_than_wording = sample.verdict.score < exercise.score_with_other_wording;
    match (sample.label.is, loses_more_than_wording) {
        (Correctness::Right, true) => Some("right, but loses more than wording"),
        (Correctness::Wrong, false) => Some("wrong, but loses no more than wording"),
        _ => None,
    }
}

/// The rows of the table: what is counted, and the figure.
pub fn figures(exercises: &[GradedExercise]) -> Vec<(&'static str, String)> {
    let all = || exercises.iter().flat_map(|exercise| exercise.samples.iter().map(move |sample| (exercise, sample)));
    let labelled = |is: Correctness| all().filter(move |(_, sample)| sample.label.is == is);
    let unfair = |is| share(labelled(is).map(|(exercise, sample)| silent_unfairness(exercise, sample).is_some()));
    let is_close = |(_, sample): (_, &GradedSample)| {
        let (ours, theirs) = (sample.verdict.score, sample.label.ta_score?);
        Some(ours.max(theirs) - ours.min(theirs) <= CLOSE_TO_TA)
    };
    let waiting = all().map(|(_, sample)| sample.verdict.status == Status::NeedsReview);
    let most_asked = exercises.iter().filter(|exercise| exercise.questions > 0).max_by_key(|it| it.questions);
    let questions = most_asked.map_or("0".into(), |exercise| format!("{} ({})", exercise.questions, exercise.name));
    vec![
        ("Right programs that silently lose more than wording", unfair(Correctness::Right)),
        ("Wrong programs that silently lose no more than wording", unfair(Correctness::Wrong)),
        ("Wrong programs within 20 points of a careful TA", share(labelled(Correctness::Wrong).filter_map(is_close))),
        ("Programs that wait for a person", share(waiting)),
        ("Most questions for one exercise", questions),
    ]
}

/// How many of `answers` are true, as in `8 of 139 (5.8%)`.
fn share(answers: impl Iterator<Item = bool>) -> String {
    let answers: Vec<bool> = answers.collect();
    if answers.is_empty() {
        return "none is labelled".into();
    }
    let (part, whole) = (answers.iter().filter(|&&answer| answer).count(), answers.len());
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64)
}
