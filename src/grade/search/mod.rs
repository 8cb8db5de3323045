//! Makes up input by playing the reference, and tries it on other programs.
//!
//! The input is [`inferred`] from the reference's source, or else [`described`] by the assignment.

mod described;
mod further;
pub mod inferred;
mod screening;
mod tester;

pub use described::Explorer;
pub use further::FurtherInputs;
pub use tester::{ProgramUnderTest, Tester};

use crate::grade::compare::crash;
use crate::load::cases::lay_over;
use crate::model::assignment::{Assignment, CallScript, Case};
use crate::model::results::GeneratedInput;
use crate::model::transcript::{CallResult, Ending, Transcript};
use crate::support::error::{Error, Result};
use crate::support::files::{File, Files};

/// Whether `[probe]` describes the valid input.
pub fn is_described(assignment: &Assignment) -> bool {
    !assignment.probe.lines.is_empty()
}

/// Whether a run of the reference may become a snapshot: it read all its input, and nothing went wrong.
pub fn is_fit(run: &Transcript) -> bool {
    let has_failed_call = run.turns.iter().any(|turn| matches!(turn.result, Some(CallResult::Failed(_))));
    let has_ended_well = matches!(run.ending, Ending::Exited(_) | Ending::Waiting) && crash::traceback(run).is_none();
    has_ended_well && !has_failed_call && run.unread == 0 && run.lost.is_none()
}

/// The assignment with more cases, which no criterion has yet. Its builds can make their calls.
pub fn with_cases(assignment: Assignment, cases: &[Case]) -> Assignment {
    assignment.with(|contents| {
        contents.cases.extend(cases.iter().map(|case| (case.name.clone(), case.clone())));
        for case in cases.iter().filter(|case| case.calls) {
            let calls = contents.file.build.calls.get_or_insert_default();
            calls.scripts.push(CallScript { lines: case.script.clone(), hidden: false });
        }
    })
}

/// The case that a stored input stands for.
pub fn case_of(assignment: &Assignment, input: &GeneratedInput) -> Result<Case> {
    let like = assignment.cases.get(&input.like).ok_or_else(|| {
        Error::input(format!("{} no longer has the case `{}`", assignment.called, input.like))
            .help("grade the class again")
    })?;
    let mut case = Case { name: input.name.clone(), script: input.script.clone(), ..without_input(like) };
    case.settings.args = input.args.clone().or(case.settings.args);
    case.settings.seed = input.seed.or(case.settings.seed);
    input.files.iter().try_for_each(|(name, text)| lay_over(&mut case.files, name, File::new(text)))?;
    Ok(case)
}

/// A case's files and settings, for another script.
fn without_input(case: &Case) -> Case {
    let mut settings = case.settings.clone();
    settings.hint = None;
    let (name, files) = (case.name.clone(), case.files.clone());
    Case { name, calls: case.calls, open_end: case.open_end, files, settings, ..Case::default() }
}

/// The reverse of [`case_of`], for a case that has the files of the case `like`.
fn generated_input(assignment: &Assignment, case: &Case, like: &str) -> GeneratedInput {
    let usual_args = assignment.cases.get(like).and_then(|like| like.settings.args.as_ref());
    let args = case.settings.args.clone().filter(|args| Some(args) != usual_args);
    GeneratedInput {
        name: case.name.clone(),
        script: case.script.clone(),
        like: like.into(),
        args,
        ..Default::default()
    }
}

/// The input of a case on one short line.
pub fn generated_input_in_words(case: &Case) -> String {
    let script = case.draws_line().into_iter().chain(case.script.clone()).collect();
    GeneratedInput { script, args: case.settings.args.clone(), ..GeneratedInput::default() }.in_words()
}

/// One input to try: a case, and the files that were generated for it, by the names under which they would be saved.
#[derive(Debug, Clone)]
pub struct ProbeInput {
    pub case: Case,
    pub generated: Files,
}

impl ProbeInput {
    pub fn with_script(&self, script: &[String]) -> Self {
        let mut input = self.clone();
        input.case.script = script.to_vec();
        input
    }

    fn add_file(&mut self, name: &str, file: File) -> Result<()> {
        self.generated.insert(name.to_owned(), file.clone());
        lay_over(&mut self.case.files, name, file)
    }

    fn to_generated(&self, name: &str) -> GeneratedInput {
        GeneratedInput {
            name: name.into(),
            script: self.case.script.clone(),
            like: self.case.name.clone(),
            files: self.generated.iter().map(|(name, file)| (name.clone(), file.text())).collect(),
            ..GeneratedInput::default()
        }
    }
}
