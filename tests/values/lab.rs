//! An exercise for property tests, which grade too many programs to start a process for each.
//!
//! A program is a function from a script to all that it prints, with `§` wherever it reads a line.
//! Fixed examples belong in `tests/corpus`.

use std::collections::BTreeMap;

use framegrade::internal::assignment::Assignment;
use framegrade::internal::grade::{Comparer, Evidence, score};
use framegrade::internal::load;
use framegrade::internal::results::Submission;
use framegrade::internal::transcript::{Ending, Input, Transcript, Turn};

use crate::common::Folder;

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
    let ending = if parts.len() > turns.len() { Ending::Waiting } else { Ending::Exited(0) };
    Transcript { unread: script.len() + 1 - turns.len(), ..Transcript::new(turns, ending) }
}

impl Lab {
    pub fn new(scripts: &[&str], reference: impl Fn(&str) -> String) -> Self {
        let (folder, names) = (Folder::new(), (0..scripts.len()).map(|n| format!("c{n}")).collect::<Vec<_>>());
        let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 100\ncases = {names:?}");
        folder.write("assignment.toml", format!("format = 2\nname = 'lab'\n{item}"));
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
        self.comparer.conclude(&self.assignment, &mut cases, Default::default());
        score(&self.assignment, &Evidence { cases, ..Evidence::default() }).unwrap().result
    }
}

pub fn ints(script: &str) -> Vec<i64> {
    script.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

pub fn either<'a>(holds: bool, yes: &'a str, no: &'a str) -> &'a str {
    if holds { yes } else { no }
}
