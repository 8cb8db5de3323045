//! Everything that the project's own binaries, tests, benchmarks and fuzzers import. Any release may change it.

pub use crate::cli::{COMMANDS_BY_JOB, command_line, main};

pub mod assignment {
    pub use crate::languages::Language;
    pub use crate::model::assignment::{
        Assignment, BuildSettings, Case, CriterionId, GridShape, Lenience, Limits, SourceRule, intention,
    };
}
pub mod author {
    pub use crate::commands::author::schema;
}
pub mod build {
    pub use crate::build::{Build, Builder, Program, memory_findings};
}
pub mod cache {
    pub use crate::support::cache::Cache;
}
pub mod class {
    pub use crate::course::class::{read_detail, read_results};
}
pub mod escape {
    pub use crate::support::escape::shorten;
}
pub mod files {
    pub use crate::support::files::{File, Files, read, write};
}
pub mod frames {
    pub use crate::frames::dialogue::{acts::Reader, prompt::Prompt};
    pub use crate::frames::{Cell, Cutter, screen, steps};
}
pub mod generate {
    pub use crate::commands::generate::counterexample_case;
}
pub mod grade {
    pub use crate::grade::score::{Evidence, at_best, score};
    pub use crate::grade::{Grader, Runner, compare::Comparer, source::Parsed};
}
pub mod intake {
    pub use crate::course::intake::{Class, Opened, class, class_without, lms, roster, submission, table};
}
pub mod load {
    pub use crate::load::{
        assignment, builtin_names, cases::parse_script, check_build, check_rule, samples, snapshots,
    };
}
pub mod play {
    pub use crate::play::{Stage, referee::protocol};
}
pub mod report {
    pub use crate::report::{html::snapshots, text::feedback};
}
pub mod results {
    pub use crate::model::points::Points;
    pub use crate::model::results::{Detail, Finding, Results, Status, Submission, file_name};
}
pub mod review {
    pub use crate::commands::review::{Decision, Recording, Review, play_references, same, unused};
}
pub mod sandbox {
    pub use crate::sandbox::{Console, ForkServers, Launch, Layer, Process, ProcessOutput, Sandbox, Scratch, Shortcut};
}
pub mod testing {
    pub use crate::support::testing::can_run;
}
pub mod saved {
    pub use crate::support::saved::{decode, read};
}
pub mod snapshot {
    pub use crate::model::snapshot::{Snapshots, decode, encode, file_text};
}
pub mod transcript {
    pub use crate::model::transcript::{DialectNote, Ending, Input, Limit, Lost, Rule, Transcript, Turn, Verdict};
}
