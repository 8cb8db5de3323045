//! Takes one submission through build, play, compare and score.

mod cases;
pub mod chance;
mod confinement;
mod diagnosis;
mod empty_program;
mod findings;
mod following;
mod missing_package;
pub mod mutation;
pub mod outside;
mod runner;
mod runs;
#[cfg(feature = "cli")]
pub mod search;
pub mod source;
mod unset;

pub use self::diagnosis::Effort;
use std::ops::Deref;
use std::sync::OnceLock;

use framegrade_judge::kept_files;
pub use framegrade_judge::{compare, end_of_input, score, values};
pub use runner::Runner;

use self::compare::Comparer;
use self::score::Evidence;
use crate::build::Build;
use crate::languages::unknown;
use crate::load;
use crate::model::answers::KeptAnswers;
use crate::model::assignment::{Assignment, Case, Check};
use crate::model::results::{AdjustmentKind, Answers, Detail, Status, Submission};
use crate::model::snapshot::{self, Snapshots};
use crate::support::error::{Error, Result};
use crate::support::files::{Files, Key};

/// The most cases of one submission that are played at once. Each may use all the memory that its limits allow.
const MOST_AT_ONCE: usize = 4;
/// The most bytes of source that are stored with a result.
const STORED_SOURCE: usize = 1 << 20;

/// Grades submissions for one assignment. It dereferences to its [`Runner`].
pub struct Grader {
    runner: Runner,
    snapshots: Snapshots,
    /// Each graded case, with its key.
    cases: Vec<(Case, String)>,
    /// The answers to questions that all grading follows. At first they are those that are kept with the assignment.
    pub answers: Answers,
    key: OnceLock<String>,
    comparer: OnceLock<Comparer>,
    games: chance::Games,
    followed: OnceLock<following::Followed>,
    #[cfg(feature = "cli")]
    further: search::FurtherInputs,
    /// How many cases of one submission are played at once.
    at_once: usize,
    /// Whether to look for the line behind each mistake, and for a repair.
    pub diagnoses: bool,
}

impl Deref for Grader {
    type Target = Runner;
    fn deref(&self) -> &Runner {
        &self.runner
    }
}

impl Grader {
    /// Reads the assignment's snapshots; a missing one is an error here, before anything runs.
    pub fn new(assignment: Assignment) -> Result<Self> {
        let snapshots = load::snapshots::read_all(&assignment)?;
        Self::with_snapshots(assignment, snapshots)
    }

    fn with_snapshots(assignment: Assignment, mut snapshots: Snapshots) -> Result<Self> {
        let assignment = end_of_input::settle(assignment, &mut snapshots);
        let cases = assignment.graded_cases().into_iter().map(|case| (case.clone(), case.key())).collect();
        let answers = KeptAnswers::read(&assignment.root)?.answers();
        let runner = Runner::new(assignment)?;
        let diagnoses = std::env::var_os("FRAMEGRADE_SCORES_ONLY").is_none_or(|value| value.is_empty() || value == "0");
        Ok(Self {
            runner,
            snapshots,
            cases,
            answers,
            key: OnceLock::new(),
            comparer: OnceLock::new(),
            games: chance::Games::default(),
            followed: OnceLock::new(),
            #[cfg(feature = "cli")]
            further: search::FurtherInputs::default(),
            at_once: 1,
            diagnoses,
        })
    }

    /// Spreads a submission's cases over the cores, for a caller that grades one submission at a time.
    pub fn on_all_cores(self) -> Self {
        Self { at_once: self.most_at_once(), ..self }
    }

    /// The most cases to play at once. It is 1 if the sandbox cannot see when a program waits, since turns are then
    /// found by timing, which a busy machine would upset.
    fn most_at_once(&self) -> usize {
        if self.sandbox.sees_turns() { self.sandbox.busy_jobs().min(MOST_AT_ONCE) } else { 1 }
    }

    /// Looks for no lines and no repairs, if `scores_only`.
    pub fn scores_only(self, scores_only: bool) -> Self {
        Self { diagnoses: self.diagnoses && !scores_only, ..self }
    }

    pub fn snapshots(&self) -> &Snapshots {
        &self.snapshots
    }

    pub fn comparer(&self) -> &Comparer {
        self.comparer.get_or_init(|| Comparer::new(&self.assignment, &self.snapshots))
    }

    /// Changes whenever anything in the assignment changes that bears on a result. It is the same on every machine.
    pub fn key(&self) -> &str {
        self.key.get_or_init(|| {
            let cases =
                self.cases.iter().fold(Key::default().part(&self.assignment.text), |key, (_, case)| key.part(case));
            self.snapshots
                .values()
                .flatten()
                .fold(cases, |key, transcript| key.part(snapshot::encode(transcript)))
                .finish()
        })
    }

    /// Changes whenever the result for `files` could: with them, the assignment, the toolchain or the grader.
    /// It leaves out the answers, since a result says which of them it follows.
    pub fn key_for(&self, files: &Files) -> Result<String> {
        let build = self.builder.key(files, &self.assignment.build, &self.assignment.root)?;
        Ok(self
            .conditions(&self.session(None)?.key())
            .part(self.key())
            .value(&self.assignment.reference_strings)
            .part(build)
            .part(outside::key(&self.assignment)?)
            .finish())
    }

    /// A cache key for everything that can change a run, apart from the program and the case.
    fn conditions(&self, player: &str) -> Key {
        let key = Key::default().part(env!("FRAMEGRADE_CONTENT_KEY")).part(player);
        key.value(&self.assignment.limits).value(&self.sandbox.protections())
    }

    pub fn grade(&self, files: &Files) -> Detail {
        self.grade_with(files, None)
    }

    /// Grades one submission; a fault of ours is the status `grader-error`.
    /// `settled` is what the instructor wrote down about talking to this program.
    pub fn grade_with(&self, files: &Files, settled: Option<&toml::Table>) -> Detail {
        let graded = self.build(files).and_then(|build| self.grade_build(files, build, settled));
        let mut detail = graded.unwrap_or_else(|fault| Detail {
            fault_case: fault.case().map(Into::into),
            ..score::unplayed(&self.assignment, Status::GraderError, fault.to_string())
        });
        detail.result.files_key = Key::default().files(files).finish();
        detail
    }

    fn grade_build(&self, files: &Files, mut build: Build, settled: Option<&toml::Table>) -> Result<Detail> {
        let (mut played, mut draws) = (None, chance::DrawFindings::default());
        if let Some(game) = chance::play(self, files, &build, settled)? {
            (played, draws, build.program) = (Some((game.cases, game.unstable)), game.findings, Ok(game.program));
        }
        let mut detail = match &build.program {
            Err(message) => outside::grade_unbuilt(self, files, &build)?
                .unwrap_or_else(|| score::unplayed(&self.assignment, Status::BuildFailed, message.clone())),
            Ok(program) => {
                let (cases, unstable) = played.map_or_else(|| cases::play_all(self, program, settled), Ok)?;
                let findings = findings::find(self, files, &build, settled)?;
                let evidence = Evidence { cases, findings };
                let mut detail = Detail { unstable, ..score::score(&self.assignment, &evidence)? };
                draws.add_to(&self.assignment, &mut detail.result);
                kept_files::explain(&self.assignment, &evidence.cases, &build.sources, &mut detail);
                missing_package::review(&build, &evidence, &mut detail.result);
                confinement::review(self, &build, settled, &mut detail.result)?;
                detail
            }
        };
        detail.result.notes.splice(0..0, build.notes.clone());
        unknown::tell(files, &self.assignment.build, build.language, &mut detail.result);
        if self.assignment.criteria().all(|(_, criterion)| !matches!(criterion.check, Check::Warnings)) {
            detail.advice = build.warnings.clone();
        }
        if build.program.is_ok() && build.language.is_some_and(|language| language.has_sanitizers()) {
            let dependences = unset::find(self, files, &build, settled, &detail.result)?;
            if dependences.is_empty() {
                detail.advice.splice(0..0, unset::advice(&build));
            }
            score::charge_unset(&self.assignment, dependences, &mut detail);
        }
        let mut room = STORED_SOURCE;
        let fits = |(_, file): &(&String, &crate::support::files::File)| {
            room.checked_sub(file.bytes.len()).map(|left| room = left).is_some()
        };
        detail.sources = build.sources.iter().filter(fits).map(|(name, file)| (name.clone(), file.text())).collect();
        Ok(detail)
    }

    /// Fails unless the model solution earns full marks on this machine.
    pub fn check_model(&self) -> Result<()> {
        let assignment = &self.assignment;
        let Some(reference) = &assignment.reference else { return Ok(()) };
        let result = match self.model()?.filter(|_| reference.model.is_some() || !assignment.suites.is_empty()) {
            Some(files) => self.build(&files).and_then(|build| self.grade_build(&files, build, None))?.result,
            None => {
                let (cases, _) = cases::play_all(self, &self.reference(None)?, None)?;
                score::at_best(assignment, &Evidence { cases, ..Evidence::default() })
            }
        };
        if self.has_full_marks(&result) {
            return Ok(());
        }
        let first =
            result.mistakes.first().map(|mistake| format!("{} ({}): {}", mistake.title, mistake.item, mistake.summary));
        let message = format!(
            "the model solution earns {} of {} points on this machine, so no class is graded\n{}",
            result.score.unwrap_or_default(),
            assignment.max_score(),
            first.or(result.reason).unwrap_or_default()
        );
        let called = crate::support::escape::shell(&assignment.called);
        Err(match assignment.builtin {
            true => Error::grader(message).help("run `framegrade doctor`"),
            false => Error::input(message)
                .help(format!("run `framegrade test {called}`: fix the solution, or record the snapshots again")),
        })
    }

    /// Whether a result has all the points that can be earned without a person's grading.
    pub fn has_full_marks(&self, result: &Submission) -> bool {
        let items = self.assignment.items.iter().zip(&result.items);
        result.status == Status::Graded
            && result.adjustments.iter().all(|adjustment| adjustment.kind != AdjustmentKind::Misnamed)
            && items.filter(|(item, _)| !item.by_hand).all(|(item, earned)| earned.score == Some(item.points))
    }
}
