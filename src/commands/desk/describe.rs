//! The decisions of a policy, in words.

use serde::Serialize;
use serde_json::Value;

use crate::course::class::ScoredClass;
use crate::course::policy::edit::{Decision, Edit};
use crate::model::points::Points;
use crate::report::html;
use crate::support::escape::{count, first_few, quote, shorten};

/// A decision, as a page shows it.
#[derive(Serialize)]
pub(super) struct DecisionView {
    pub id: String,
    pub kind: String,
    pub student: Option<String>,
    pub what: String,
    pub why: Option<String>,
    pub signed: Option<(String, String)>,
    pub value: Value,
}

pub(super) fn decision(decision: &Decision, scored: &ScoredClass) -> DecisionView {
    let Decision { kind, value, signed } = decision.clone();
    let (student, why) = (decision.text("student"), decision.text("comment").filter(|why| !why.is_empty()));
    DecisionView { id: decision.id(), kind, student, what: what(decision, scored), why, signed, value }
}

fn what(decision: &Decision, ScoredClass { results, policy, .. }: &ScoredClass) -> String {
    let text = |key| decision.text(key).unwrap_or_default();
    let signed = |key| decision.value[key].as_f64().and_then(Points::exact).map(html::signed);
    let item = results.rubric.iter().find(|item| Some(&item.id) == decision.text("item").as_ref());
    let item = item.map_or("the total".into(), |item| format!("“{}”", item.title));
    let or = |key, with: &str, without: &str| decision.text(key).map_or(without.into(), |text| format!("{with}{text}"));
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    match decision.kind.as_str() {
        "override" => match signed("add") {
            Some(points) => format!("{points} on {item}"),
            None => format!("Set {item} to {}", text("score")),
        },
        "ruling" => {
            let mut criteria = results.rubric.iter().flat_map(|item| item.criteria.iter().map(move |c| (item, c)));
            let named = criteria.find(|(item, criterion)| format!("{}.{}", item.id, criterion.id) == text("criterion"));
            let mistake = match (named, decision.text("mistake")) {
                (Some((_, criterion)), Some(_)) => format!("one mistake in “{}”", criterion.title),
                (Some((_, criterion)), None) => format!("every mistake in “{}”", criterion.title),
                (None, _) => format!("the mistake `{}`", text("mistake")),
            };
            decision.text("cap").map_or(format!("Forgave {mistake}"), |cap| format!("Capped {mistake} at {cap}"))
        }
        "comment" | "bank" => {
            let banked = policy.bank.iter().find(|banked| Some(&banked.id) == decision.text("bank").as_ref());
            let (said, points) = banked.map_or((text("text"), signed("points")), |banked| {
                (banked.text.clone(), (banked.points != Points::ZERO).then(|| html::signed(banked.points)))
            });
            let lead = if decision.kind == "bank" { "Comment in the bank" } else { "Comment" };
            let points = points.map_or(String::new(), |points| format!(" ({points})"));
            format!("{lead}{} “{}”{points}", or("line", " on line ", ""), shorten(&said, 120))
        }
        "repair" => {
            let whose =
                if decision.value.get("student").is_some() { "" } else { " for all programs that do not build" };
            format!("The repaired score counts{whose}{}", or("penalty", ", less ", ""))
        }
        "answer" => match decision.value["same"].as_object() {
            Some(by_id) => format!("Answered a question for {}", count(by_id.len(), "phrasing")),
            None => {
                let mut raised = results.submissions.iter().flat_map(|result| &result.questions);
                let words = raised.find(|it| it.id == text("question")).map_or("it".into(), |it| quote(&it.printed));
                let same = if decision.value["same"] == true { "the same" } else { "not the same" };
                format!("Answered a question: {words} is {same}")
            }
        },
        "reviewed" => "Looked at, and the score stands".into(),
        "extension" => or("until", "Deadline moved to ", "Deadline waived"),
        "handed_in" => format!("Handed in {}", text("at")),
        "dialect" => "Told the grader how to talk to the program".into(),
        "patch" => format!("Graded with the patch `{}`", text("file")),
        "counts" => format!("Attempt {} counts", text("attempt")),
        "added" => format!("Added the work in `{}`", text("path")),
        "late" => format!("Deadline {}{}", text("deadline"), or("penalty", ", with a penalty of ", "")),
        kind => format!("Set `{kind}` to `{}`", plain(&decision.value)),
    }
}

/// The last of `decisions` in words, with all whom they are for.
fn for_whom(decisions: &[&Decision], scored: &ScoredClass) -> String {
    let mut students: Vec<String> = decisions.iter().filter_map(|decision| decision.text("student")).collect();
    students.dedup();
    let Some(last) = decisions.last() else { return String::new() };
    if decisions.iter().filter(|decision| decision.kind != last.kind).count() > 1 {
        return format!("{}.", count(decisions.len(), "decision"));
    }
    if last.kind == "answer" && decisions.len() > 1 {
        return format!("Answered a question for {}.", count(decisions.len(), "phrasing"));
    }
    let who = if students.is_empty() { String::new() } else { format!(" for {}", first_few(&students, 3)) };
    format!("{}{who}.", what(last, scored))
}

/// What `edits` did.
pub(super) fn done(edits: &[Edit], after: &ScoredClass, before: &ScoredClass) -> String {
    match edits.iter().flat_map(|edit| &edit.new).collect::<Vec<_>>()[..] {
        [] => format!("Removed: {}", for_whom(&edits.iter().flat_map(|edit| &edit.old).collect::<Vec<_>>(), before)),
        ref new => for_whom(new, after),
    }
}

/// What `edits` take back.
pub(super) fn undone(edits: &[Edit], before: &ScoredClass) -> String {
    let forward: Vec<Edit> = edits.iter().rev().cloned().map(|Edit { old, new }| Edit { old: new, new: old }).collect();
    done(&forward, before, before)
}

/// A warning about the policy, without its file and line.
pub(super) fn unplaced(warning: &str) -> String {
    sentence(after_place(warning).unwrap_or(warning))
}

/// What follows `FILE.toml:LINE: ` in `text`.
pub(super) fn after_place(text: &str) -> Option<&str> {
    let (line, rest) = text.split_once(".toml:")?.1.split_once(": ")?;
    line.parse::<usize>().is_ok().then_some(rest)
}

/// `text` with a capital and a full stop.
pub(super) fn sentence(text: &str) -> String {
    let mut rest = text.chars();
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(stop.chars()).collect()
}

/// Who is at the desk, until they say.
pub(super) fn user() -> String {
    std::env::var("USER").unwrap_or_else(|_| "staff".into())
}
