//! What grading stores. Every report and export is a view of these types.
//!
//! `results.json` is a [`Results`]; `details/<id>.json` is a [`Detail`] for each submission.

mod adjustment;
mod comment;
mod counterexample;
mod detail;
mod doubt;
mod file_name;
mod handed;
pub mod migrate;
mod question;
mod repair;
mod signature;
mod student;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use adjustment::{Adjustment, AdjustmentKind, Excess};
pub use comment::Comment;
pub use counterexample::{Counterexample, GeneratedInput};
pub use detail::{Automatic, CaseView, Detail, FramePair, Line, Patched, TurnView};
pub use doubt::{Doubt, DoubtKind};
pub use file_name::file_name;
pub use handed::{Attempt, MISNAMED, Misnamed};
pub use question::{Answers, Question};
pub use repair::{Edit, Repair};
pub use signature::Signature;
pub use student::{Ignored, Missing, Student};

use crate::points::Points;

/// The version of `results.json` and of the details.
pub const FORMAT: u32 = 1;

/// The results of a class, or of one shard of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Results {
    /// The version of this format.
    pub format: u32,
    /// The assignment's name.
    pub assignment: String,
    pub max_score: Points,
    /// One result for everyone who handed in anything, sorted by id.
    pub submissions: Vec<Submission>,
    /// The assignment's title.
    #[serde(default)]
    pub title: String,
    /// A hash of everything in the assignment that can affect a score.
    #[serde(default)]
    pub assignment_key: String,
    #[serde(default)]
    pub rubric: Vec<RubricItem>,
    /// The protections under which the programs ran.
    #[serde(default)]
    pub protections: Vec<String>,
    /// Present if these are the results of one shard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The students who are on the roster and handed in nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<Missing>,
    /// Files of the download that belong to no graded submission.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<Ignored>,
    /// The policy's deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub deadline: Option<jiff::Timestamp>,
    /// A hash of the course file's settings that affect these results, if the policy names a course file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course_key: Option<String>,
}

impl Results {
    /// The assignment's title, or its name if the results give none.
    pub fn title(&self) -> &str {
        if self.title.is_empty() { &self.assignment } else { &self.title }
    }
}

/// One part of a class that was graded with `--shard`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// The number of this shard, counted from 1.
    pub index: usize,
    /// How many shards the class was split into.
    pub count: usize,
    /// A hash that is equal for shards of the same class and policy. `merge` refuses shards that differ in it.
    pub class_key: String,
    /// The warnings from grading this shard. `merge` prints them again.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// One entry for each ruling of the policy, in order. It is a warning if nobody in this shard made the ruling's
    /// mistake, and null otherwise. `merge` prints that warning only if every shard has it.
    #[serde(default)]
    pub idle_rulings: Vec<Option<String>>,
}

/// A line of the rubric.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RubricItem {
    pub id: String,
    pub title: String,
    pub points: Points,
    /// Whether the item's cases are hidden from students.
    pub hidden: bool,
    /// Whether a person grades the item.
    pub by_hand: bool,
    pub criteria: Vec<RubricCriterion>,
}

/// One thing that the spec demands within an item.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RubricCriterion {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub cases: Vec<String>,
    /// Further cases that must pass. Students do not see them, although the item is not hidden.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_cases: Vec<String>,
}

/// The title of a criterion that is just one case, and has that case's name as its id.
pub fn default_title(case: &str) -> String {
    format!("Case `{case}`")
}

/// Whether a score can be relied on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The score is final.
    #[default]
    Graded,
    /// The program could not be built.
    BuildFailed,
    /// The score is provisional.
    NeedsReview,
    /// There is no score.
    GraderError,
    /// Nothing was handed in. Only exports have such rows.
    #[schemars(skip)]
    Missing,
}

impl Status {
    /// The status as it is written in `results.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::BuildFailed => "build-failed",
            Self::NeedsReview => "needs-review",
            Self::GraderError => "grader-error",
            Self::Missing => "missing",
        }
    }
}

/// The result of one submission.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submission {
    pub id: String,
    pub status: Status,
    /// The final score: the items' sum plus the adjustments that name no item. Null after a fault of the grader.
    pub score: Option<Points>,
    pub items: Vec<ItemScore>,
    /// Why the status is not `graded`: the compiler's message, what needs a look, or the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// If the status is `needs-review`, each thing that a person must settle. `reason` lists the same in words.
    // Change it only through the methods in `doubt.rs`, which keep the status and the reason in step with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// The score before any adjustment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub automatic_score: Option<Points>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// Whether course staff have looked at these files and accepted the score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reviewed: bool,
    /// Whether the student is excused from this lab. Exports then give `EX` or nothing in place of the score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    /// The items, or the total, in which added points exceed the maximum. Those points count, and the desk and the
    /// exports point them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub above_maximum: Vec<Excess>,
    /// Each distinct mistake, costliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_cases: Vec<String>,
    /// The questions that this program's words raise for the instructor, whether or not they have an answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// Remarks that cost no points, such as which file was chosen as the program or which was left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A small edit that was run and scores higher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repair: Option<Repair>,
    /// An input, outside the cases, on which this submission is wrong though it has full marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    #[serde(default, skip_serializing_if = "Student::is_unknown")]
    pub student: Student,
    /// A hash of the files that were handed in.
    #[serde(default)]
    pub files_key: String,
    /// A hash of the student's own source files, without their names and without unchanged starter files. Submissions
    /// with equal hashes have the same source, byte for byte.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work_key: Option<String>,
    /// The student's attempts. The list is empty unless they handed in files more than once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub misnamed: Vec<Misnamed>,
    /// When it was handed in, if the policy says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub handed_in: Option<jiff::Timestamp>,
    /// The points that the term's late days would give back. The first entry is for spending one day on this lab, the
    /// second for two days, and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub late_days: Vec<Points>,
}

/// What a submission earned in one item.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ItemScore {
    pub id: String,
    /// The item's score, including the adjustments that name this item. Null after a fault of the grader.
    pub score: Option<Points>,
    pub max_score: Points,
}

/// One mistake, however many cases and frames show it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mistake {
    pub item: String,
    pub criterion: String,
    /// The criterion's title.
    pub title: String,
    /// The points that it cost in its own criterion. The costs in `unchecked` are not included.
    pub cost: Points,
    /// What happened, in words.
    pub summary: String,
    #[serde(flatten)]
    pub signature: Signature,
    /// The shortest case that shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// Where it shows in that case. The first number is an index into the case's `turns` in the submission's details,
    /// and the second is an index into that turn's `frames`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<(usize, usize)>,
    /// The instructor's hint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Criteria that could not be checked because of this mistake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Unchecked>,
    /// Further remarks on the mistake, such as each place in the source that a linter reports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The line or the function of the student's source that causes it, if the evidence shows one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Finding>,
    /// A heading that feedback shows in place of `title`, because the title does not say what is wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// Whether the program crashed or had to be stopped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_crash: bool,
    /// The name of the judge's rule that found it, if it is about a result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The points that rulings have given back for this mistake, including those for `unchecked`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given_back: Option<Points>,
}

impl Mistake {
    /// Whether the mistake's cost is spread over all items, as the cost of wording is. Such a mistake belongs to no
    /// criterion of the rubric.
    pub fn is_spread(&self) -> bool {
        self.signature == Signature::of_kind(&self.criterion)
    }

    /// The heading under which a student sees this mistake.
    pub fn heading(&self) -> &str {
        self.heading.as_deref().unwrap_or(if self.is_untitled() { "The output is wrong" } else { &self.title })
    }

    /// Whether its title is only the one that a criterion gets from its case.
    pub fn is_untitled(&self) -> bool {
        self.title == default_title(&self.criterion)
    }

    /// Whether it stands for all the differences of wording, which belong to no criterion of the rubric.
    pub fn is_wording(&self) -> bool {
        self.signature == Signature::of_kind("wording")
    }

    /// The other criteria in which this very mistake shows, and then those that it kept from being checked. A cost that
    /// is only spread over several items, as that of wording is, is in neither list.
    pub fn also_affects(&self) -> (Vec<&Unchecked>, Vec<&Unchecked>) {
        let is_own_cost = |other: &&Unchecked| other.criterion == self.criterion && other.title == self.title;
        let shows_it = |other: &&Unchecked| other.signature.is_some() || other.cost == Points::ZERO;
        self.unchecked.iter().filter(|other| other.signature.is_some() || !is_own_cost(other)).partition(shows_it)
    }

    /// Its own cost and that of all that it kept from being checked.
    pub fn total_cost(&self) -> Points {
        self.cost + self.unchecked.iter().map(|criterion| criterion.cost).sum()
    }
}

/// A criterion that is listed under a mistake of another criterion. Either that mistake kept it from being checked, or
/// it failed for the same reason.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unchecked {
    pub item: String,
    pub criterion: String,
    pub title: String,
    /// The points that were lost in this criterion. This is zero if it kept its points.
    pub cost: Points,
    /// The signature of this criterion's own failure, if it failed and is reported together with the other mistake. A
    /// ruling can name this signature too.
    #[serde(flatten)]
    pub signature: Option<Signature>,
}

impl Unchecked {
    /// Whether its title is only the one that a criterion gets from its case.
    pub fn is_untitled(&self) -> bool {
        self.title == default_title(&self.criterion)
    }
}

/// A remark on the student's source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The source file. It has no value if the remark is about the program as a whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The number of the line, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub message: String,
}
