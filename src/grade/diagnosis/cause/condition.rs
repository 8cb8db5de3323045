//! Finds the condition that sent a program the wrong way, by negating each one in turn and running the case again.
//!
//! The technique is known as predicate switching.

use std::collections::{BTreeMap, BTreeSet};

use super::{Failure, has_run, is_extra_value};
use crate::grade::diagnosis::trials::{Trial, TrialRequest};
use crate::grade::mutation::{Change, sites};
use crate::languages::syntax::flow::{self, Definition, unbracketed};
use crate::languages::syntax::{Node, Unit, written};
use crate::model::assignment::Case;
use crate::model::results::{Finding, Mistake};
use crate::support::error::Result;

/// The kind of these changes. They are evidence, and never a repair.
const NEGATION: &str = "negation";
/// The most conditions of one program that are negated.
const MOST_CONDITIONS: usize = 60;

/// The conditions of all `if` statements.
fn conditions(units: &[Unit]) -> impl Iterator<Item = Node<'_>> {
    let is_condition = |node: &Node| node.role() == "condition" && node.parent_is(&["if_statement", "elif_clause"]);
    units.iter().flat_map(Unit::nodes).filter(is_condition).map(unbracketed)
}

/// A negation of each condition that tests only what was typed. If a computed value decides a branch, the mistake is
/// just as likely to be in the computation.
pub fn negations(units: &[Unit]) -> Vec<Change> {
    let negation = |test: Node| {
        let not = if test.syntax().style().has_braces { "!" } else { "not " };
        let with = format!("{not}({})", test.text());
        Change { file: test.unit.name.clone(), bytes: test.bytes(), with, what: NEGATION, rarity: 3 }
    };
    conditions(units).take(MOST_CONDITIONS).filter(|test| tests_only_input(*test)).map(negation).collect()
}

pub(super) fn tests_only_input(test: Node) -> bool {
    let is_simple = |node: Node| node.walk().all(|it| !it.is_subscript() && flow::callee(it).is_none());
    let is_given = |definition: &Definition| {
        let is_copy =
            |value: Node| !flow::has_arithmetic(value) && is_simple(value) && flow::variables_in(value).count() == 1;
        let is_constant = |value: Node| {
            flow::is_literal(value)
                && definition.node.inside(&["if_statement"]).is_none()
                && definition.node.inside(value.kinds().loops).is_none()
        };
        definition.is_input() || definition.value.is_some_and(|value| is_copy(value) || is_constant(value))
    };
    is_simple(test) && flow::slice(test, &|_| true).iter().all(is_given)
}

/// The branches of an `if` statement, with those of each `else if`.
fn branches(statement: Node<'_>) -> Vec<Node<'_>> {
    let own = statement.fields("consequence").chain(statement.fields("alternative"));
    let inner = own.filter_map(|it| if it.is(&["else_clause", "elif_clause"]) { it.parts().last() } else { Some(it) });
    inner.flat_map(|it| if it.kind() == "if_statement" { branches(it) } else { vec![it] }).collect()
}

/// Whether any line of `node` printed in a trace.
fn has_printed(units: &[Unit], trace: &Trial, node: Node) -> bool {
    let [first, last] = [node.line(), node.last_line()].map(|line| sites::of_line(units, node.unit, line));
    trace.prints.iter().any(|(_, site)| (first..=last).contains(site))
}

fn types_equal_values(case: &Case) -> bool {
    let mut seen = BTreeSet::new();
    case.script.iter().flat_map(|line| line.split_whitespace()).any(|word| !seen.insert(word))
}

/// An `if` statement and each `else if` of it, if they end without an `else`.
fn chain_without_else(statement: Node<'_>) -> Option<Vec<Node<'_>>> {
    let mut chain = vec![statement];
    for alternative in statement.fields("alternative") {
        let inner = if alternative.kind() == "else_clause" { alternative.parts().last()? } else { alternative };
        match inner.kind() {
            "elif_clause" => chain.push(inner),
            "if_statement" => chain.extend(chain_without_else(inner)?),
            _ => return None,
        }
    }
    Some(chain)
}

impl Failure<'_> {
    /// The one `if` that prints the answer in passing cases, and here takes no branch at all. The condition of the
    /// branch that has the expected text is named, or else the last one.
    pub(super) fn no_branch_taken(&self) -> Option<Finding> {
        let quoted = &self.difference?.quoted;
        let expected = quoted.expected.as_ref().filter(|_| quoted.actual.is_none())?.text.trim();
        let units = self.units();
        let is_head = |it: &Node| {
            let is_chained = it.role() == "alternative" || it.parent_is(&["else_clause"]);
            it.kind() == "if_statement" && !is_chained && it.inside(it.kinds().loops).is_none()
        };
        let is_silent = |it: &Node| {
            !has_printed(units, self.trace, *it) && self.passing_traces().any(|trace| has_printed(units, trace, *it))
        };
        let falls_through = |chain: &Vec<Node>| {
            let tests: Vec<Node> = chain.iter().filter_map(|it| it.field("condition")).collect();
            let mut below = chain.iter().filter_map(|it| it.field("consequence")).flat_map(Node::walk);
            let is_entered = below.any(|it| {
                it.is(&["expression_statement", "if_statement"])
                    && tests.iter().all(|test| test.last_line() != it.line())
                    && self.has_run(it)
            });
            !is_entered && tests.into_iter().all(|test| self.has_run(test) && tests_only_input(test))
        };
        let silent = units.iter().flat_map(Unit::nodes).filter(is_head).filter(is_silent);
        let chains: Vec<Vec<Node>> = silent.filter_map(chain_without_else).filter(falls_through).collect();
        let [chain] = &chains[..] else { return None };
        let spells = |link: &&Node| {
            let mut texts = link.field("consequence").into_iter().flat_map(Node::walk);
            texts.any(|it| it.is(it.kinds().string_parts) && it.text().trim() == expected)
        };
        let message = "For that input, this condition is false and no other branch runs, so nothing is printed. \
                       Check the condition, or add a branch for that input.";
        Some(chain.iter().find(spells).or(chain.last())?.finding(message))
    }

    /// An `if` that should be an `else if`. It and one just above it both print, or both set the same variable, as they
    /// do in no passing case.
    pub(super) fn missing_else(&self, mistake: &Mistake) -> Option<Finding> {
        let units = self.units();
        let taken = |statement, trace: &Trial| {
            let has_begun = |branch: &Node| {
                branch.walk().any(|it| it.kind() == "expression_statement" && has_run(units, trace, it))
            };
            branches(statement).into_iter().find(has_begun)
        };
        let prints = |branch: Node| has_printed(units, self.trace, branch);
        let is_surplus = is_extra_value(mistake)
            || self.difference.is_some_and(|it| it.quoted.expected.is_none() && it.quoted.actual.is_some());
        let is_if = |node: &Node| node.kind() == "if_statement";
        let statements =
            units.iter().flat_map(Unit::nodes).filter(|it| is_if(it) && it.inside(it.kinds().loops).is_none());
        self.passing_traces().next()?;
        for later in statements.filter(|it| it.role() != "alternative") {
            let Some(second) = taken(later, self.trace) else { continue };
            for earlier in std::iter::successors(later.previous(), |it| it.previous()).take_while(is_if) {
                // Where a branch shares the line of its condition, the probes cannot tell whether it ran.
                let Some(first) = taken(earlier, self.trace).filter(|it| it.last_line() > earlier.line()) else {
                    continue;
                };
                let overwrites = second.walk().filter_map(written).any(|name| {
                    let is_read =
                        flow::variables_in(later).filter(|it| it.text() == name.text()).any(|it| it.role() != "left");
                    !is_read && first.walk().filter_map(written).any(|other| other.text() == name.text())
                });
                // With equal values, both branches may give the same answer.
                let is_usual = self.passing().any(|(trial_case, trace)| {
                    let takes_both = taken(earlier, trace) == Some(first) && taken(later, trace) == Some(second);
                    takes_both && !types_equal_values(trial_case.case)
                });
                if !is_usual && (overwrites || is_surplus && prints(first) && prints(second)) {
                    let join = if later.syntax().style().has_braces { "else if" } else { "elif" };
                    return Some(later.finding(format!(
                        "For that input, a branch of this `if` runs as well as one of the `if` in line {}. \
                         If only one of them should, write `{join}` here.",
                        earlier.line()
                    )));
                }
            }
        }
        None
    }

    /// The one condition whose opposite makes this case pass. Of several, the one that does so for most failed cases.
    pub(super) fn deciding_condition(&self) -> Result<Option<Finding>> {
        // If output is only missing, a branch is probably missing too. Negating another condition would only borrow
        // that branch's message.
        if self.difference.is_some_and(|it| it.quoted.expected.is_some() && it.quoted.actual.is_none()) {
            return Ok(None);
        }
        let runner = self.evidence.runner;
        let is_of = |test: Node, change: &Change| {
            change.what == NEGATION && change.file == test.unit.name && change.bytes == test.bytes()
        };
        let switched = conditions(self.units()).filter(|test| self.has_run(*test));
        let switched: BTreeMap<usize, Node> = switched
            .filter_map(|test| Some((1 + runner.changes.iter().position(|it| is_of(test, it))?, test)))
            .collect();
        let passing = |requests: Vec<TrialRequest>| -> Result<Vec<usize>> {
            let trials = runner.run(&requests, false, &|_| 5 * self.trace.steps + 2000)?;
            let passes =
                |case: usize, trial| runner.compare(&[(case, trial)]).iter().all(|it| it.differences.is_empty());
            let ended = requests.iter().zip(&trials).filter_map(|(request, trial)| Some((request, trial.as_ref()?)));
            Ok(ended.filter(|((case, _), trial)| passes(*case, *trial)).map(|((_, [switch, _]), _)| *switch).collect())
        };
        let mut helpful = passing(switched.keys().map(|switch| (self.index, [*switch, 0])).collect())?;
        if helpful.len() > 1 {
            let is_other_failure = |case: &usize| {
                let trial_case = &runner.trial_cases[*case];
                *case != self.index && !trial_case.case.hidden && !trial_case.judged.differences.is_empty()
            };
            let others = (0..runner.trial_cases.len()).filter(is_other_failure);
            let again =
                passing(others.flat_map(|case| helpful.iter().map(move |switch| (case, [*switch, 0]))).collect())?;
            let cases = |switch: &usize| again.iter().filter(|other| *other == switch).count();
            let most = helpful.iter().map(cases).max();
            helpful.retain(|switch| Some(cases(switch)) == most);
        }
        let message = "Work this condition out by hand for that input. If it went the other way, the test would pass.";
        Ok(match helpful[..] {
            [switch] => Some(switched[&switch].finding(message)),
            _ => None,
        })
    }
}
