//! The results that autograding platforms read, each for one submission.

use serde_json::{Map, Value, json};

use super::StudentView;
use crate::model::points::Points;
use crate::model::results::{ItemScore, Status};
use crate::support::error::{Error, Result};
use crate::support::escape;

/// Gradescope's `results.json`. Without a settled score it has neither `score` nor `tests`, so no number is recorded.
pub(crate) fn gradescope(view: &StudentView) -> String {
    let mut output = view.overview();
    let mut results = json!({"output_format": "text", "test_output_format": "text", "test_name_format": "text", "stdout_visibility": "hidden"});
    if let Some(score) = view.score {
        let hidden = view.items().iter().filter(|item| view.is_hidden(item)).count();
        if hidden > 0 {
            let items = escape::count(hidden, "hidden item");
            output += &format!("\nYour score also depends on {items}, not shown until grades are published.");
        }
        let test = |(number, item): (usize, &ItemScore)| {
            json!({
                "name": view.title(item),
                "number": (number + 1).to_string(),
                "score": item.score,
                "max_score": item.max_score,
                "status": if view.passed(item) { "passed" } else { "failed" },
                "output": view.feedback(item),
                "visibility": if view.is_hidden(item) { "after_published" } else { "visible" },
            })
        };
        results["score"] = json!(score);
        results["tests"] =
            view.items().iter().filter(|item| !view.awaits_a_person(item)).enumerate().map(test).collect();
    }
    results["output"] = output.trim_start().into();
    format!("{results:#}\n")
}

/// PrairieLearn's `results.json`. A submission that is marked as not `gradable` does not use up one of the student's
/// attempts.
pub(super) fn prairielearn(view: &StudentView) -> String {
    let built = view.detail.result.status != Status::BuildFailed;
    let mut results = json!({"gradable": view.score.is_some() && built, "output": view.overview()});
    if let Some(score) = view.score {
        // PrairieLearn multiplies the fraction by the question's `autoPoints`, and keeps `manualPoints` to itself.
        let (by_hand, automatic): (Vec<_>, Vec<_>) = view.items().iter().partition(|item| view.awaits_a_person(item));
        let most = view.results.max_score - by_hand.iter().map(|item| item.max_score).sum();
        let fraction = if most > Points::ZERO { score.to_f64() / most.to_f64() } else { f64::from(built) };
        let test = |item: &ItemScore| json!({"name": view.title(item), "points": item.score, "max_points": item.max_score, "output": view.feedback(item)});
        results["score"] = fraction.clamp(0.0, 1.0).into();
        results["tests"] = automatic.into_iter().map(test).collect();
    }
    if let Some(status) = view.status() {
        results["message"] = status.lines().next().into();
    }
    format!("{results:#}\n")
}

/// The Autolab problem that takes changes to the total, such as a late penalty.
const ADJUSTMENTS: &str = "adjustments";

/// Autolab's feedback, with the scores as its last line. Without a settled score there is no such line.
pub(super) fn autolab(view: &StudentView, remarks: &mut Vec<String>) -> Result<String> {
    let mut parts = vec![view.overview()];
    if let Some(total) = view.score {
        let (mut scores, mut sum) = (Map::new(), Points::ZERO);
        // Leave out items that a person grades, since our score would overwrite the one given in Autolab.
        let automatic = view.items().iter().filter(|item| !view.awaits_a_person(item));
        for (item, score) in automatic.filter_map(|item| Some((item, item.score?))) {
            if item.id.contains(':') {
                return Err(Error::input(format!("Autolab cannot read the colon in the item id `{}`", item.id))
                    .help("rename the item in assignment.toml, and grade again"));
            }
            parts.push(format!("{}: {score} of {}\n{}", view.title(item), item.max_score, view.feedback(item)));
            scores.insert(item.id.clone(), json!(score));
            sum += score;
        }
        if total != sum {
            let own = scores.get(ADJUSTMENTS).and_then(Value::as_f64).and_then(Points::exact).unwrap_or_default();
            scores.insert(ADJUSTMENTS.into(), json!(own + total - sum));
            remarks.push(format!("The total was adjusted, so the assessment needs a problem named `{ADJUSTMENTS}`."));
        }
        parts.push(json!({"scores": scores}).to_string());
    } else {
        // Autolab reads the last line, so that line must be ours.
        parts.push("No scores are reported.".into());
    }
    let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect();
    Ok(parts.join("\n\n") + "\n")
}
