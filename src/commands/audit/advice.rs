//! Advice that fails no audit: points that can be earned without solving anything, and cases that add nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{FaultStatus, Faults, Workers};
use crate::build::Program;
use crate::grade::Grader;
use crate::grade::score::{self, Evidence};
use crate::grade::values::Subject;
use crate::model::assignment::{Assignment, Case, Item};
use crate::model::points::Points;
use crate::model::results::Submission;
use crate::model::transcript::{CallResult, Transcript, Turn};
use crate::support::error::Result;
use crate::support::files::Key;

/// Programs that solve nothing: what each does, and its shell command.
const TRIVIAL_PROGRAMS: [(&str, &str); 2] =
    [("prints nothing", ":"), ("echoes its input", "while read -r line; do printf '%s\\n' \"$line\"; done")];

/// Names the items in which a program that solves nothing earns points.
pub(super) fn unearned_points(grader: &Grader, workers: &Workers) -> Result<Vec<String>> {
    let mut advice = workers.map("programs that solve nothing", &TRIVIAL_PROGRAMS, |(does, command)| {
        let program = Program::from_command(&["/bin/sh", "-c", command].map(String::from))?;
        let (stage, session) = (grader.stage(&program, &[]), grader.session(None)?);
        let earned = earnings(grader, |case| session.play(&stage, case))?;
        Ok(earned
            .map(|earned| format!("A program that {does} earns {earned}. Make these cases depend on what it prints.")))
    })?;
    // A referee reacts to what the program does, so the output of its cases cannot be memorised.
    if grader.assignment.referee.is_none() {
        let replayer = Replayer::new(grader);
        let earned = earnings(grader, |case| Ok(replayer.play(case)))?;
        advice.push(earned.map(|earned| format!("A program that replays the visible cases earns {earned}. Criteria with `hidden_cases`, or a hidden item, would stop it.")));
    }
    Ok(advice.into_iter().flatten().collect())
}

/// The points that the runs of `play` earn, item by item; `None` if there are none.
fn earnings(grader: &Grader, mut play: impl FnMut(&Case) -> Result<Transcript>) -> Result<Option<String>> {
    let assignment = &grader.assignment;
    let mut evidence = Evidence::default();
    for case in assignment.graded_cases() {
        evidence.cases.insert(case.name.clone(), grader.comparer().compare(assignment, &case.name, play(case)?));
    }
    grader.comparer().conclude(assignment, &mut evidence.cases, Subject::default());
    let scores = score::at_best(assignment, &evidence).items;
    let earned = assignment.items.iter().zip(scores).filter(|(item, _)| !item.by_hand).filter_map(|(item, scored)| {
        let unplayed: Points = item.criteria.iter().filter(|one| !one.check.is_played()).map(|one| one.points).sum();
        let earned = scored.score? - unplayed;
        (earned > Points::ZERO).then(|| format!("{earned} of {} in `{}`", item.points, item.id))
    });
    Ok(Some(earned.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty()))
}

/// Imitates a program that has memorised the visible cases. After input that it has seen, it prints what the reference
/// printed. After any other input it prints nothing.
struct Replayer<'a> {
    grader: &'a Grader,
    learnt: HashMap<String, &'a Turn>,
}

impl<'a> Replayer<'a> {
    fn new(grader: &'a Grader) -> Self {
        let mut replayer = Self { grader, learnt: HashMap::new() };
        for case in grader.assignment.graded_cases().into_iter().filter(|case| !case.hidden) {
            for (typed, turn) in replayer.turns(case) {
                replayer.learnt.entry(typed).or_insert(turn);
            }
        }
        replayer
    }

    fn snapshot(&self, case: &Case) -> &'a Transcript {
        &self.grader.snapshots()[&case.name][0]
    }

    /// The reference's turns. Each comes with a key of the arguments, the files and all input up to that turn.
    fn turns(&self, case: &Case) -> Vec<(String, &'a Turn)> {
        let mut typed = Key::default()
            .value(&case.settings.args)
            .files(&case.files)
            .part(case.long_input.as_ref().map_or(&[][..], |input| &input.bytes));
        let keyed = |turn: &'a Turn| {
            typed = typed.clone().part(format!("{:?}", turn.input));
            (typed.finish(), turn)
        };
        self.snapshot(case).turns.iter().map(keyed).collect()
    }

    fn play(&self, case: &Case) -> Transcript {
        let replay = |(typed, turn): (String, &Turn)| {
            let result = self
                .learnt
                .get(&typed)
                .map_or(turn.result.as_ref().map(|_| CallResult::Failed(String::new())), |learnt| {
                    learnt.result.clone()
                });
            let (output, errors) = self
                .learnt
                .get(&typed)
                .map(|learnt| (learnt.output.clone(), learnt.errors.clone()))
                .unwrap_or_default();
            Turn { output, errors, result, ..turn.clone() }
        };
        let mut transcript =
            Transcript { turns: self.turns(case).into_iter().map(replay).collect(), ..self.snapshot(case).clone() };
        if case.hidden {
            transcript.files.clear();
        }
        transcript
    }
}

/// Names the cases that no criterion uses, that repeat another, or that no fault and no sample needs.
pub(super) fn redundant_cases(assignment: &Assignment, faults: Option<&Faults>, samples: &[Submission]) -> Vec<String> {
    let groups: Vec<Vec<&str>> = assignment.items.iter().flat_map(groups).collect();
    let graded: BTreeSet<&str> = groups.iter().flatten().copied().collect();
    let mut advice = Vec::new();
    let mut first_with: BTreeMap<String, &str> = BTreeMap::new();
    let mut others = Vec::new();
    for (name, case) in &assignment.cases {
        if !graded.contains(name.as_str()) {
            advice.push(format!("The case `{name}` adds nothing: no criterion uses it."));
            continue;
        }
        match *first_with.entry(case.key()).or_insert(name) {
            twin if twin != name => advice.push(format!("The case `{name}` adds nothing: it is the same as `{twin}`.")),
            _ => others.push(name.as_str()),
        }
    }
    if let Some(faults) = faults.filter(|faults| faults.tried.len() == faults.total) {
        let needed = needed_cases(&groups, faults, samples);
        let idle: Vec<String> =
            others.iter().filter(|case| !needed.contains(*case)).map(|case| format!("`{case}`")).collect();
        if !idle.is_empty() {
            advice.push(format!("The other cases catch the same faults and samples without {}.", idle.join(", ")));
        }
    }
    advice
}

/// The sets of cases that check one thing: those of each criterion, or those of an item that lists no criteria.
fn groups(item: &Item) -> Vec<Vec<&str>> {
    let of_criteria =
        item.criteria.iter().map(|criterion| criterion.cases.iter().map(|case| case.as_str()).collect::<Vec<_>>());
    let has_only_cases =
        item.criteria.iter().map(|criterion| criterion.id.as_str()).eq(item.cases.iter().map(|case| case.as_str()));
    if has_only_cases { vec![of_criteria.flatten().collect()] } else { of_criteria.collect() }
}

/// Enough cases to catch each fault, to fail each sample in each group where it fails now, and to leave no group empty.
fn needed_cases<'a>(groups: &[Vec<&'a str>], faults: &'a Faults, samples: &[Submission]) -> BTreeSet<&'a str> {
    let catcher =
        |(_, status): &'a (_, FaultStatus)| if let FaultStatus::Caught(case) = status { case.as_deref() } else { None };
    let mut needed: BTreeSet<&str> = faults.tried.iter().filter_map(catcher).collect();
    let failing = |group: &Vec<&'a str>, sample: &Submission| {
        group.iter().copied().filter(|case| sample.failed_cases.iter().any(|failed| failed == case)).collect::<Vec<_>>()
    };
    let by_samples = samples.iter().flat_map(|sample| groups.iter().map(move |group| failing(group, sample)));
    for one_of in by_samples.chain(groups.iter().cloned()) {
        if !one_of.iter().any(|case| needed.contains(case)) {
            needed.extend(one_of.first());
        }
    }
    needed
}
