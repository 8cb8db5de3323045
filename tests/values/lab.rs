//! An exercise whose programs are functions from a script to all that they print, with `§` wherever they read.

use std::collections::BTreeMap;

use framegrade::internal::assignment::Assignment;
use framegrade::internal::grade::{Comparer, Evidence, score};
use framegrade::internal::load;
use framegrade::internal::results::{Status, Submission};
use framegrade::internal::transcript::{Ending, Input, Transcript, Turn};

use crate::common::Folder;

/// How a program should be graded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grade {
    Full,
    /// It loses the share of the wording, and no more.
    Wording,
    /// It loses some cases.
    Less,
    Nothing,
    Asked,
}

pub struct Lab {
    assignment: Assignment,
    comparer: Comparer,
}

fn run(script: &[String], program: &dyn Fn(&str) -> String) -> Transcript {
    let printed = program(&script.join("\n"));
    let parts: Vec<&str> = printed.split('§').collect();
    let inputs = [None].into_iter().chain(script.iter().map(|line| Some(Input::Line(line.clone()))));
    let turn = |(step, (input, output)): (usize, (_, &&str))| Turn {
        input,
        step,
        output: (*output).into(),
        ..Turn::default()
    };
    let turns: Vec<Turn> = inputs.zip(&parts).enumerate().map(turn).collect();
    let ending = match () {
        () if parts.len() > turns.len() => Ending::Waiting,
        () => Ending::Exited(printed.contains("Traceback").into()),
    };
    Transcript { unread: script.len() + 1 - turns.len(), ..Transcript::new(turns, ending) }
}

impl Lab {
    pub fn new(scripts: &[&str], reference: impl Fn(&str) -> String) -> Self {
        Self::with("", scripts, reference)
    }

    /// `keys` stand at the top of `assignment.toml`.
    pub fn with(keys: &str, scripts: &[&str], reference: impl Fn(&str) -> String) -> Self {
        let (folder, names) = (Folder::new(), (0..scripts.len()).map(|n| format!("c{n}")).collect::<Vec<_>>());
        let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 100\ncases = {names:?}");
        folder.write("assignment.toml", format!("format = 2\nname = 'lab'\n{keys}\n{item}"));
        for (name, script) in names.iter().zip(scripts) {
            folder.write(&format!("cases/{name}.in"), format!("{script}\n"));
        }
        let assignment = load::assignment(folder.path()).unwrap();
        let snapshots =
            assignment.cases.iter().map(|(name, case)| (name.clone(), vec![run(&case.script, &reference)])).collect();
        Self { comparer: Comparer::new(&assignment, &snapshots), assignment }
    }

    pub fn result(&self, program: impl Fn(&str) -> String) -> Submission {
        let compare = |(name, case): (&String, &framegrade::internal::assignment::Case)| {
            (name.clone(), self.comparer.compare(&self.assignment, name, run(&case.script, &program)))
        };
        let mut cases: BTreeMap<_, _> = self.assignment.cases.iter().map(compare).collect();
        self.comparer.conclude(&self.assignment, &mut cases);
        score(&self.assignment, &Evidence { cases, ..Evidence::default() }).unwrap().result
    }

    pub fn grade(&self, program: impl Fn(&str) -> String) -> (Grade, String) {
        let result = self.result(program);
        let grade = match result.score.unwrap().hundredths() {
            _ if result.status == Status::NeedsReview => Grade::Asked,
            10_000 => Grade::Full,
            9_000 if result.failed_cases.is_empty() => Grade::Wording,
            0 => Grade::Nothing,
            _ => Grade::Less,
        };
        (
            grade,
            format!(
                "{:?} {:?}",
                result.mistakes.iter().map(|it| &it.summary).take(2).collect::<Vec<_>>(),
                result.reason
            ),
        )
    }

    #[track_caller]
    pub fn gives(&self, wanted: Grade, program: impl Fn(&str) -> String) -> &Self {
        let (grade, told) = self.grade(program);
        assert_eq!(grade, wanted, "{told}");
        self
    }
}

pub fn ints(script: &str) -> Vec<i64> {
    script.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

pub fn int(script: &str) -> i64 {
    ints(script)[0]
}

/// A line for each number from 1 to `last`.
pub fn rows(last: i64, row: impl Fn(i64) -> String) -> String {
    (1..=last).map(|n| row(n) + "\n").collect()
}

pub fn either<'a>(holds: bool, yes: &'a str, no: &'a str) -> &'a str {
    if holds { yes } else { no }
}
