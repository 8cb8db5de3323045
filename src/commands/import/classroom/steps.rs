//! Reads the tests of GitHub Classroom, from `autograding.json` or from a workflow.

use std::path::Path;

use serde_json::Value;
use yaml_rust2::Yaml;

use super::command::{BACK_TO_TOP, without_installing};
use super::{matrix, variables};
use crate::commands::import::Folder;
use crate::support::error::{Error, Result};
use crate::support::{escape, saved};

const GRADERS: &str = "classroom-resources/autograding-";

/// One of Classroom's tests.
#[derive(Default)]
pub struct Step {
    pub name: String,
    pub points: Option<f64>,
    pub setup: String,
    pub run: String,
    pub input: String,
    pub output: String,
    pub comparison: String,
    /// Its points are shared among the tests that it runs. Otherwise all of them must pass.
    pub shares_points: bool,
    /// It is a workflow's own `run` step, which ends at its first error, and which may be no test at all.
    pub is_plain_step: bool,
    /// GitHub runs it only if this holds.
    pub condition: Option<String>,
    /// Things that the workflow does for this test and that the import does not, such as running an action. They are
    /// reported to the user.
    pub unapplied: Vec<String>,
    /// Why it cannot be taken.
    pub obstacle: Option<String>,
}

pub fn of_json(path: &Path) -> Result<Vec<Step>> {
    let text = saved::read(path)?;
    let json: Value = serde_json::from_str(&text).map_err(|cause| {
        let offset = text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum::<usize>();
        Error::at(path, &text, offset + cause.column().saturating_sub(1), format!("this is not JSON: {cause}"))
            .help("correct this line")
    })?;
    let tests = json["tests"].as_array().ok_or_else(|| {
        Error::input(format!("{} has no list `tests`", path.display()))
            .help("name GitHub Classroom's own autograding.json")
    })?;
    let step = |test: &Value| {
        let text = |key: &str| match &test[key] {
            Value::String(text) => text.replace("\r\n", "\n"),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        };
        Step {
            name: text("name"),
            points: text("points").trim().parse().ok(),
            setup: text("setup"),
            run: text("run"),
            input: text("input"),
            output: text("output"),
            comparison: text("comparison").to_lowercase(),
            ..Step::default()
        }
    };
    Ok(tests.iter().map(step).collect())
}

/// The folder's workflows that grade with Classroom's own actions, the likeliest first.
pub fn find_workflows(folder: &Folder) -> Vec<&String> {
    let is_yaml = |name: &&String| name.ends_with(".yml") || name.ends_with(".yaml");
    let is_workflow = |name: &&String| name.contains(".github/workflows/") || !name.contains('/');
    let grades = |line: &str| line.contains(GRADERS) && line.contains("-grader") && !line.trim_start().starts_with('#');
    let workflows = folder.names.iter().filter(is_yaml).filter(is_workflow);
    let mut grading: Vec<&String> =
        workflows.filter(|name| folder.text(name).is_ok_and(|text| text.lines().any(grades))).collect();
    grading.sort_by_key(|name| (!name.ends_with("classroom.yml"), name.len()));
    grading
}

pub(super) fn text(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(truth) => truth.to_string(),
        _ => String::new(),
    }
}

/// The command that enters the folder in which a `run` step starts, unless that is the top one.
pub(super) fn entering(step: &Yaml, job: &Yaml, workflow: &Yaml) -> Option<String> {
    let levels = [step, &job["defaults"]["run"], &workflow["defaults"]["run"]];
    let folder = levels.into_iter().find_map(|level| level["working-directory"].as_str())?;
    Some(format!("cd {}\n", escape::shell(folder)))
}

/// A step's `if`, unless all it says is that the step runs whatever became of those before it.
pub(super) fn condition(step: &Yaml) -> Option<String> {
    let written = text(&step["if"]);
    let condition = written.trim().trim_start_matches("${{").trim_end_matches("}}").trim();
    let is_usual = ["", "true", "always()", "success()", "!cancelled()", "success() || failure()"].contains(&condition);
    (!is_usual).then(|| condition.into())
}

/// The effects of a non-test step on later steps that the import cannot reproduce, such as an action or a write to
/// `GITHUB_ENV`.
fn unapplied_of(step: &Yaml) -> Vec<String> {
    let (action, run) = (text(&step["uses"]), text(&step["run"]));
    let repository = text(&step["with"]["repository"]);
    let is_usual = ["actions/checkout", "actions/cache", "actions/upload-", "/setup-", "grading-reporter"];
    let is_usual = action.is_empty() || repository.is_empty() && is_usual.iter().any(|it| action.contains(it));
    let mut lost = Vec::from_iter((!is_usual).then(|| format!("uses: {action} {repository}").trim_end().to_owned()));
    let is_lost = |line: &&str| run.contains("${{") || line.contains("GITHUB_ENV") || line.contains("GITHUB_PATH");
    lost.extend(run.lines().map(str::trim).filter(is_lost).map(String::from));
    lost.extend(condition(step).filter(|_| !run.is_empty()).map(|condition| format!("if: {condition}")));
    lost
}

/// The tests of a workflow. What it runs between them becomes the set-up of the next.
pub fn of_workflow(folder: &Folder, workflow: &Yaml) -> Vec<Step> {
    let mut steps = Vec::new();
    let jobs = workflow["jobs"].as_hash().into_iter().flat_map(|jobs| jobs.values());
    let mut runs: Vec<(&Yaml, Vec<Yaml>)> =
        jobs.flat_map(|job| matrix::runs(job).into_iter().map(move |run| (job, run))).collect();
    // A matrix of systems or versions gives the same commands several times.
    let commands = |run: &[Yaml]| -> Vec<Yaml> {
        let is_setup = |step: &&Yaml| text(&step["uses"]).starts_with("actions/");
        run.iter().filter(|step| !is_setup(step)).cloned().collect()
    };
    runs.dedup_by(|a, b| commands(&a.1) == commands(&b.1));
    for (job, all) in &runs {
        let reporter = all.iter().find(|step| text(&step["uses"]).contains("grading-reporter"));
        let counted = reporter.map(|step| text(&step["with"]["runners"]).to_lowercase());
        let (mut before, mut unapplied) = (String::new(), Vec::new());
        for step in all {
            let (action, with) = (text(&step["uses"]), |key: &str| text(&step["with"][key]));
            let is_of_classroom = action.starts_with(GRADERS) && action.contains("-grader");
            let is_off = [step, *job].into_iter().any(|level| condition(level).is_some_and(|it| it == "false"));
            if !is_of_classroom && with("max-score").is_empty() {
                if let Some(run) = step["run"].as_str().filter(|run| !run.contains("${{") && !is_off) {
                    let script = entering(step, job, workflow).unwrap_or_default() + run;
                    before +=
                        &if script.contains("cd ") { format!("{script}\n{BACK_TO_TOP}\n") } else { script + "\n" };
                }
                unapplied.extend(if is_off { Vec::new() } else { unapplied_of(step) });
                continue;
            }
            let id = text(&step["id"]).to_lowercase();
            let is_counted = counted.as_ref().is_none_or(|ids| ids.split(',').any(|it| it.trim() == id));
            let shares_points = action.contains("python-grader");
            let obstacle = match (is_of_classroom, is_counted) {
                _ if is_off => Some("the workflow has switched it off".into()),
                (false, _) => Some(format!("it is graded by the action {action}")),
                (_, false) => Some("the workflow's reporter does not count it".into()),
                _ if ["command", "input", "expected-output", "max-score"]
                    .iter()
                    .any(|key| with(key).contains("${{")) =>
                {
                    Some("it depends on a value that only GitHub has".into())
                }
                _ => None,
            };
            let mut test = Step {
                name: [with("test-name"), text(&step["name"]), id]
                    .into_iter()
                    .find(|name| !name.is_empty())
                    .unwrap_or_default(),
                points: with("max-score").trim().parse().ok(),
                setup: std::mem::take(&mut before) + &with("setup-command"),
                run: if shares_points { "pytest".into() } else { with("command") },
                input: with("input").trim().into(),
                output: with("expected-output").trim().into(),
                comparison: with("comparison-method").to_lowercase(),
                shares_points,
                is_plain_step: false,
                condition: condition(step),
                unapplied: std::mem::take(&mut unapplied),
                obstacle,
            };
            variables::export(folder, [workflow, job, step], &mut test);
            let is_lost = |line: &&str| line.contains("${{");
            let setup = without_installing(&with("setup-command"));
            test.unapplied.extend(setup.lines().filter(is_lost).map(String::from));
            steps.push(test);
        }
    }
    steps
}
