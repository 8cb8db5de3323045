//! The decisions of a policy, in words.

use serde::Serialize;
use serde_json::Value;

use super::request::Plan;
use super::{DeskState, journal};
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

pub(super) fn is_lapsed_review(decision: &Decision, ScoredClass { results, policy, .. }: &ScoredClass) -> bool {
    let student = decision.text("student").filter(|_| decision.kind == "reviewed");
    let result = student.and_then(|id| results.submissions.iter().find(|result| result.id == id));
    result.is_some_and(|result| policy.has_lapsed_review(result))
}

fn what(decision: &Decision, scored: &ScoredClass) -> String {
    let ScoredClass { results, policy, .. } = scored;
    let text = |key| decision.text(key).unwrap_or_default();
    let signed = |key| decision.value[key].as_f64().and_then(Points::exact).map(html::signed);
    let title = |id: Option<&String>| {
        let item = results.rubric.iter().find(|item| Some(&item.id) == id);
        item.map_or("the total".into(), |item| format!("“{}”", item.title))
    };
    let item = title(decision.text("item").as_ref());
    let or = |key, with: &str, without: &str| decision.text(key).map_or(without.into(), |text| format!("{with}{text}"));
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    match decision.kind.as_str() {
        "override" => match signed("add") {
            Some(points) => format!("{points} on {item}"),
            None if decision.value["score"].is_string() => "Excused from this lab".into(),
            None => format!("Set {item} to {}", text("score")),
        },
        "above_maximum" => match signed("extra_credit") {
            Some(points) => format!("{points} above the maximum of {item} is extra credit"),
            None => format!("Kept {item} to its maximum"),
        },
        "ruling" => {
            let mut criteria = results.rubric.iter().flat_map(|item| item.criteria.iter().map(move |c| (item, c)));
            let named = criteria.find(|(item, criterion)| format!("{}.{}", item.id, criterion.id) == text("criterion"));
            let mistake = match (named, decision.text("mistake")) {
                (Some((_, criterion)), Some(_)) => format!("one mistake in “{}”", criterion.title),
                (Some((_, criterion)), None) => format!("every mistake in “{}”", criterion.title),
                (None, _) => {
                    let mut made = results.submissions.iter().flat_map(|result| &result.mistakes);
                    let made = made.find(|made| made.signature.is_named(&text("mistake")));
                    made.map_or(format!("the mistake `{}`", text("mistake")), |made| format!("“{}”", made.heading()))
                }
            };
            decision.text("cap").map_or(format!("Forgave {mistake}"), |cap| format!("Capped {mistake} at {cap}"))
        }
        "comment" | "bank" => {
            let banked = policy.bank.iter().find(|banked| Some(&banked.id) == decision.text("bank").as_ref());
            let (said, points) = banked.map_or((text("text"), signed("points")), |banked| {
                (banked.text.clone(), (banked.points != Points::ZERO).then(|| html::signed(banked.points)))
            });
            let lead = if decision.kind == "bank" { "Comment in the bank" } else { "Comment" };
            let item = banked.map_or(item, |banked| title(banked.item.as_ref()));
            let points = points.map_or(String::new(), |points| format!(" ({points} on {item})"));
            let place = match (decision.value["file"].as_str(), decision.value["line"].as_u64()) {
                _ if decision.value["unsure"] == true => " on code that has changed".into(),
                (Some(file), Some(line)) => format!(" on {file}:{line}"),
                _ => String::new(),
            };
            format!("{lead}{place} “{}”{points}", shorten(&said, 120))
        }
        "repair" => {
            let whose =
                if decision.value.get("student").is_some() { "" } else { " for all programs that do not build" };
            format!("The repaired score counts{whose}{}", or("penalty", ", less ", ""))
        }
        "answer" => {
            let answers = match decision.value["same"].as_object() {
                Some(by_id) => by_id.iter().map(|(id, same)| (id.clone(), same)).collect(),
                None => vec![(text("question"), &decision.value["same"])],
            };
            let answer = |(id, same): (String, &Value)| {
                let same = if *same == true { "the same" } else { "not the same" };
                match results.submissions.iter().flat_map(|result| &result.questions).find(|it| it.id == id) {
                    Some(question) if question.printed.is_empty() => {
                        format!("printing nothing is {same} as {}", question.quoted())
                    }
                    Some(question) => format!("{} is {same} as {}", quote(&question.printed), question.quoted()),
                    None => format!("words that no program prints now are {same}"),
                }
            };
            format!("Answered a question: {}", first_few(&Vec::from_iter(answers.into_iter().map(answer)), 3))
        }
        "time_zone" => format!("Times are in {}", plain(&decision.value)),
        "attempt" => match plain(&decision.value).as_str() {
            "last-on-time" => "The last attempt that was on time counts".into(),
            which => format!("The {which} attempt counts"),
        },
        "missing" if plain(&decision.value).starts_with(['z', '0']) => "Those who handed in nothing get 0".into(),
        "missing" => "Those who handed in nothing get no score".into(),
        "course" => format!("The course file is `{}`", plain(&decision.value)),
        "release" | "sheets" => {
            let names: Vec<String> = decision.value.as_array().into_iter().flatten().map(plain).collect();
            let lead =
                if decision.kind == "release" { "Students see the hidden items" } else { "Grades are read from" };
            format!("{lead} {}", first_few(&names, 10))
        }
        "reviewed" if is_lapsed_review(decision, scored) => {
            "Looked at before the work or its result changed, so that no longer holds".into()
        }
        "reviewed" => "Looked at, and the score stands".into(),
        "extension" => or("until", "Deadline moved to ", "Deadline waived"),
        "handed_in" => format!("Handed in {}", text("at")),
        "dialect" => "Told the grader how to talk to the program".into(),
        "patch" => format!("Graded with the patch `{}`", text("file")),
        "counts" => format!("Attempt {} counts", text("attempt")),
        "added" => format!("Added the work in `{}`{}", text("path"), or("at", ", handed in ", "")),
        "late" => format!("Deadline {}{}", text("deadline"), or("penalty", ", with a penalty of ", "")),
        kind => format!("Set `{kind}` to `{}`", plain(&decision.value)),
    }
}

/// Describes the last of `decisions`, and names all the students whom they are for.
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

/// Describes an action for the journal. `undoes` is the id of the action that it undoes, if any. Otherwise `plan` is
/// described.
pub(super) fn action(plan: &Plan, undoes: Option<&str>, after: &ScoredClass, view: &DeskState) -> String {
    let actions = undoes.map(|_| journal::read(&view.folder.dir)).unwrap_or_default();
    let undone = actions.iter().find(|action| Some(action.id.as_str()) == undoes);
    match (undone.map(|action| action.what.as_str()), &plan.new_case) {
        (Some(what), _) => match what.strip_prefix("Undone: ") {
            Some(what) => format!("Redone: {what}"),
            None => format!("Undone: {}", what.strip_prefix("Redone: ").unwrap_or(what)),
        },
        (None, Some(case)) => format!("Added the case `{case}` to the assignment."),
        (None, None) if plan.files.is_empty() => done(&plan.edits, after, &view.scored),
        (None, None) => "Kept the answers with the assignment.".into(),
    }
}

/// What `edits` did.
fn done(edits: &[Edit], after: &ScoredClass, before: &ScoredClass) -> String {
    match edits.iter().flat_map(|edit| &edit.new).collect::<Vec<_>>()[..] {
        [] => format!("Removed: {}", for_whom(&edits.iter().flat_map(|edit| &edit.old).collect::<Vec<_>>(), before)),
        ref new => for_whom(new, after),
    }
}

/// The default name of the person at the desk, until they enter one.
pub(super) fn user() -> String {
    std::env::var("USER").unwrap_or_else(|_| "staff".into())
}
