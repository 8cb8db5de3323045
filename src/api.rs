//! The library's interface, for the `cargo test` of a Rust course or game.

use std::fmt;
use std::path::Path;

use crate::build::Program;
use crate::commands::review;
use crate::course::single;
use crate::grade::Grader;
use crate::load;
use crate::model::points::Points;
use crate::model::results::Submission;
use crate::report;
use crate::support::error::Error;
use crate::support::escape::unstyled;

/// An assignment with its snapshots, ready to test programs and to grade them.
pub struct Assignment(Grader);

impl Assignment {
    /// Opens the assignment in a folder, or a built-in one by its name.
    pub fn open(folder_or_name: impl AsRef<Path>) -> Result<Self, Error> {
        Grader::new(load::assignment(folder_or_name.as_ref())?).map(Self)
    }

    /// Plays every case with a ready program and its arguments, such as `[env!("CARGO_BIN_EXE_game")]`.
    /// A word that names a file of the assignment stands for that file.
    ///
    /// ```
    /// framegrade::Assignment::open("examples/bank")?.assert_snapshots(&["python3", "bank.py"]);
    /// # Ok::<(), framegrade::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// Panics, showing the differences, if a run differs from its snapshot by even a byte, or if a snapshot is pending.
    #[track_caller]
    pub fn assert_snapshots(&self, command: &[&str]) {
        let command: Vec<String> = command.iter().map(|&word| word.into()).collect();
        let program = Program::from_command(&self.0.assignment.command(&command));
        match program.and_then(|program| review::test_program(&self.0, &program)) {
            Ok(tested) if tested.passed() => {}
            Ok(tested) => panic!("the snapshots do not hold\n{}", unstyled(&review::show::findings(&tested))),
            Err(error) => panic!("{error}"),
        }
    }

    /// Grades a folder, a source file, an archive or an executable.
    ///
    /// A program that does not build has a grade of 0. A fault of the grader is an error, and never a grade.
    pub fn grade(&self, submission: impl AsRef<Path>) -> Result<Grade, Error> {
        let (grader, submission) = (&self.0, submission.as_ref());
        let detail = single::grade_path(grader, submission)?;
        let Some(score) = detail.result.score else {
            return Err(Error::grader(detail.result.reason.unwrap_or_default()));
        };
        let call = [&*grader.assignment.called, &submission.to_string_lossy()];
        Ok(Grade {
            score,
            max_score: grader.assignment.max_score(),
            full_marks: grader.has_full_marks(&detail.result),
            feedback: unstyled(&report::text::feedback(&detail, &grader.assignment.rubric(), call)),
            result: detail.result,
        })
    }
}

/// What a submission earned. It displays as the feedback that a student reads.
#[derive(Debug, Clone)]
pub struct Grade {
    score: Points,
    max_score: Points,
    full_marks: bool,
    feedback: String,
    result: Submission,
}

impl Grade {
    /// The points earned, exact to a hundredth.
    pub fn score(&self) -> f64 {
        self.score.to_f64()
    }

    /// The points of all items.
    pub fn max_score(&self) -> f64 {
        self.max_score.to_f64()
    }

    /// The points earned in one item; `None` if there is no item with that id.
    pub fn item(&self, id: &str) -> Option<f64> {
        self.result.items.iter().find(|item| item.id == id)?.score.map(Points::to_f64)
    }

    /// `graded`, `build-failed`, or `needs-review` if the score is provisional.
    pub fn status(&self) -> &'static str {
        self.result.status.name()
    }

    /// Whether it has all the points that no person has to grade.
    pub fn has_full_marks(&self) -> bool {
        self.full_marks
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.feedback)
    }
}
