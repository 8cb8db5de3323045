//! An exercise for property tests, which grade too many programs to start a process for each.
//!
//! A program is a function from a script to all that it prints, with `§` wherever it reads a line, and `†` at the end
//! if it crashes.
//! Fixed examples belong in `tests/corpus`.

use std::collections::BTreeMap;

use framegrade_judge::compare::Comparer;
use framegrade_judge::score::{Evidence, score};
use framegrade_judge::values::Subject;
use framegrade_model::assignment::{Assignment, Case};
use framegrade_model::load::{self, Location};
use framegrade_model::results::{Answers, Submission};
use framegrade_model::transcript::{Ending, Input, Transcript, Turn};

pub struct Lab {
    assignment: Assignment,
    comparer: Comparer,
}

fn run(script: &[String], program: &dyn Fn(&str) -> String) -> Transcript {
    let printed = program(&script.join("\n"));
    let parts: Vec<&str> = printed.trim_end_matches('†').split('§').collect();
    let inputs = [None].into_iter().chain(script.iter().map(|line| Some(Input::Line(line.clone()))));
    let turn = |(step, (input, output)): (usize, (_, &&str))| Turn {
        input,
        step,
        output: (*output).into(),
        ..Turn::default()
    };
    let turns: Vec<Turn> = inputs.zip(&parts).enumerate().map(turn).collect();
    let exit = if printed.ends_with('†') { Ending::Crashed(11) } else { Ending::Exited(0) };
    let ending = if parts.len() > turns.len() { Ending::Waiting } else { exit };
    Transcript { unread: script.len() + 1 - turns.len(), ..Transcript::new(turns, ending) }
}

impl Lab {
    pub fn new(scripts: &[&str], reference: impl Fn(&str) -> String) -> Self {
        let (folder, names) =
            (tempfile::tempdir().unwrap(), (0..scripts.len()).map(|n| format!("c{n}")).collect::<Vec<_>>());
        std::fs::create_dir(folder.path().join("cases")).unwrap();
        for (name, script) in names.iter().zip(scripts) {
            std::fs::write(folder.path().join(format!("cases/{name}.in")), format!("{script}\n")).unwrap();
        }
        let text =
            format!("format = 2\nname = 'lab'\n[[item]]\nid = 'all'\ntitle = 'All'\npoints = 100\ncases = {names:?}");
        let assignment = load::with_text(Location::folder(folder.path()), text).unwrap();
        let snapshots =
            assignment.cases.iter().map(|(name, case)| (name.clone(), vec![run(&case.script, &reference)])).collect();
        Self { comparer: Comparer::new(&assignment, &snapshots), assignment }
    }

    pub fn result(&self, program: impl Fn(&str) -> String) -> Submission {
        self.answered(program, &Answers::new())
    }

    pub fn answered(&self, program: impl Fn(&str) -> String, answers: &Answers) -> Submission {
        let compare = |(name, case): (&String, &Case)| {
            (name.clone(), self.comparer.compare(&self.assignment, name, run(&case.script, &program)))
        };
        let mut cases: BTreeMap<_, _> = self.assignment.cases.iter().map(compare).collect();
        self.comparer.conclude(&self.assignment, &mut cases, Subject { strings: None, answers: Some(answers) });
        score(&self.assignment, &Evidence { cases, ..Evidence::default() }).unwrap().result
    }
}

pub fn ints(script: &str) -> Vec<i64> {
    script.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

pub fn either<'a>(holds: bool, yes: &'a str, no: &'a str) -> &'a str {
    if holds { yes } else { no }
}
