//! What the autograder does on the platform: it grades the one submission there, under the bundled policy.

use std::path::Path;

use jiff::Timestamp;
use toml::{Table, Value};

use super::metadata::Metadata;
use crate::course::export::{self, StudentView};
use crate::course::intake;
use crate::course::policy::{self, ClassContext, Patched, Policy};
use crate::course::single;
use crate::grade::Grader;
use crate::model::assignment::{Assignment, FILE_NAME};
use crate::model::results::{Automatic, Results, RubricItem};
use crate::model::transcript::Ending;
use crate::sandbox::{Console, Launch, Sandbox};
use crate::support::error::{Context, Error, Result};
use crate::support::saved;

/// The parts of the policy at `path` that hold for everyone. Gradescope keeps extensions and overrides itself.
pub(super) fn shared_policy(path: &Path, assignment: &Assignment, remarks: &mut Vec<String>) -> Result<String> {
    const PERSONAL: [&str; 14] = [
        "course",
        "counts",
        "added",
        "extension",
        "handed_in",
        "override",
        "reviewed",
        "above_maximum",
        "patch",
        "dialect",
        "repair",
        "comment",
        "bank",
        "sheets",
    ];
    let mut policy: Table = saved::parse_toml(path, &saved::read(path)?, 1)?;
    let mut dropped: Vec<&str> = PERSONAL.into_iter().filter(|key| policy.remove(*key).is_some()).collect();
    if let Some(Value::Array(rulings)) = policy.get_mut("ruling") {
        let count = rulings.len();
        rulings.retain(|ruling| ruling.get("student").is_none());
        dropped.extend((rulings.len() < count).then_some("the rulings for one student"));
    }
    if !dropped.is_empty() {
        remarks.push(format!(
            "Only late, ruling, release and answer of the policy are bundled, and not {}.",
            dropped.join(", ")
        ));
    }
    let text = toml::to_string(&policy).doing("write the policy")?;
    load_policy(&text, &assignment.rubric()).map_err(|mistake| {
        Error::input(format!("{} has a mistake, shown here in a copy:\n{mistake}", path.display()))
    })?;
    Ok(text)
}

fn load_policy(text: &str, rubric: &[RubricItem]) -> Result<Policy> {
    let folder = tempfile::tempdir().doing("make a temporary folder")?;
    let path = folder.path().join(policy::FILE_NAME);
    saved::write(&path, text)?;
    let heading = Results { rubric: rubric.into(), ..Results::default() };
    let course = ClassContext::of(&heading, [].into_iter(), &|_| Ok(()));
    Policy::load(&path, None, &course)
}

/// The bundled policy with the platform's due date as its deadline. Without a penalty, lateness is only mentioned.
fn policy_with_due_date(path: &Path, due: Option<Timestamp>, rubric: &[RubricItem]) -> Result<Policy> {
    let text = if path.exists() { saved::read(path)? } else { "format = 1".into() };
    let mut policy: Table = saved::parse_toml(path, &text, 1)?;
    if let Some(due) = due
        && let Value::Table(late) = policy.entry("late").or_insert(Table::new().into())
    {
        late.insert("deadline".into(), due.to_string().into());
    }
    load_policy(&toml::to_string(&policy).doing("write the policy")?, rubric)
}

/// Grades `root/submission` and writes `root/results/results.json`. Returns what the staff should know.
pub fn grade_in(
    assignment: &Assignment,
    root: &Path,
    include_provisional: bool,
    container_confines: bool,
) -> Result<Vec<String>> {
    let out = root.join("results/results.json");
    let mut grader = Grader::new(assignment.clone())?;
    if !(container_confines && grader.sandbox.why_portable().is_some()) {
        check_confinement(&grader.sandbox, &assignment.root.join(FILE_NAME), &out)?;
    }
    let metadata = Metadata::read(&root.join("submission_metadata.json"))?;
    let mut rubric = assignment.rubric();
    let mut policy = policy_with_due_date(&root.join("source").join(policy::FILE_NAME), metadata.due(), &rubric)?;
    policy.release(&mut rubric, Timestamp::now());
    grader.answers = policy.answers_over(std::mem::take(&mut grader.answers));

    let opened = intake::submission(&root.join("submission"), &assignment.build.expected_names())?;
    let mut detail = single::grade_opened(&grader, opened, policy.misnamed_cost());
    detail.result.student.submitted = metadata.created_at;
    // Hand-graded items are graded in Gradescope, so they do not hold the score back.
    let automatic: Vec<RubricItem> = rubric.iter().map(|item| RubricItem { by_hand: false, ..item.clone() }).collect();
    detail.result = policy.apply(&Automatic::new(detail.result, Patched::No), &automatic);

    let results = Results { max_score: assignment.max_score(), rubric, ..Results::default() };
    saved::write(&out, export::gradescope(&StudentView::new(&results, &detail, include_provisional)))?;
    let status =
        format!("Status: {}. Protections: {}.", detail.result.status.name(), grader.sandbox.protections().join(", "));
    Ok([status].into_iter().chain(detail.result.reason).collect())
}

/// Tries, as a student's program would, to read the assignment and to write the results.
fn check_confinement(sandbox: &Sandbox, answers: &Path, results: &Path) -> Result<()> {
    const SCRIPT: &str = r#"if (: <"$1") || (: >>"$2"); then exit 1; fi; exit 42"#;
    let scratch = sandbox.scratch()?;
    let whole = |path: &Path| std::path::absolute(path).reading(path).map(Into::into);
    let argv = vec!["/bin/sh".into(), "-c".into(), SCRIPT.into(), "sh".into(), whole(answers)?, whole(results)?];
    let heard =
        sandbox.run(&Launch { argv, folder: scratch.path().into(), console: Console::Pipes, ..Launch::default() })?;
    if heard.ended == Some(Ending::Exited(42)) {
        return Ok(());
    }
    Err(Error::grader("a student's program could reach the assignment or the results here, so nothing was graded")
        .help("run the autograder as root, or on a kernel with Landlock or user namespaces, or bundle with --container-confines"))
}
