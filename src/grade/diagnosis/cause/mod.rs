//! Names the cause of each mistake: a line of the student's source, or else a function, or nothing.
//!
//! No line is better than a wrong one, so each kind of evidence is used only where it is strong. The strongest is first:
//!
//! | Evidence | Module |
//! |---|---|
//! | A loop reads on past the end of the input | [`end_of_input`] |
//! | A classic mistake or a grave warning of the compiler, in a line that ran | [`classics`], [`warnings`] |
//! | A repair of one line mends the mistake | here |
//! | The line at which the program crashed or looped | [`crash`] |
//! | The mistake is in what a statement prints: its text, or its spacing | [`printed`] |
//! | An `else` is missing, or no branch of an `if` is taken | [`condition`] |
//! | One condition, turned round, makes the case pass | [`condition`] |
//! | The wrong value is worked out in one line, or returned by one function | [`value`] |
//!
//! Only visible cases are looked at.

pub mod condition;
mod end_of_input;
mod printed;
mod value;
mod warnings;

use std::cell::OnceCell;

use super::trial_case::TrialCase;
use super::trials::{Trial, TrialRunner};
use super::{Diagnoser, crash};
use crate::build::Build;
use crate::grade::compare::Difference;
use crate::grade::mutation::repairs::TIES;
use crate::grade::mutation::{Change, sites};
use crate::grade::values::Rule;
use crate::languages::syntax::classics::{self, Classic};
use crate::languages::syntax::mutants::TEXT;
use crate::languages::syntax::{Function, Node, Unit, flow};
use crate::model::results::{Detail, Finding, Mistake};
use crate::support::error::Result;
use crate::support::files::Files;

/// The changes of a repair, and what is still wrong with them in visible cases.
pub struct Mended {
    pub changes: Vec<Change>,
    /// See [`Promising::may_be_luck`](super::search::Promising::may_be_luck).
    pub may_be_luck: bool,
    pub failed_cases: Vec<String>,
    pub mistakes: Vec<Mistake>,
}

impl Mended {
    /// Whether the repair fixes `mistake` and breaks nothing else. Unless all cases now pass, it must be a single edit
    /// of a common kind, since other edits that help only in part mostly do so by luck.
    pub fn mends(&self, mistake: &Mistake, failed_before: &[String]) -> bool {
        let is_reworded = self.mistakes.iter().any(Mistake::is_wording);
        if mistake.is_wording() {
            return !is_reworded;
        }
        let changes = self.changes_for(mistake);
        // A `-` or a line break in a text can make a wrong result look like other wording.
        let is_disguise = is_reworded && changes.iter().all(|change| change.what == TEXT);
        let is_usual = matches!(changes[..], [change] if change.rarity == 0 && change.what != TEXT);
        let is_other = |case: &String| failed_before.contains(case) && mistake.case.as_ref() != Some(case);
        let remains = self.mistakes.iter().flat_map(criteria).any(|left| criteria(mistake).any(|own| own == left));
        // A program that forgets equal values usually does so in several conditions, and one edit fixes only the first.
        let is_gone = !remains || changes.iter().all(|change| change.what == TIES);
        let helps = self.failed_cases.is_empty() || is_usual && is_gone && self.failed_cases.iter().all(is_other);
        helps && !is_disguise && !self.may_be_luck
    }

    /// The changes that concern `mistake`. A change to a string goes with the mistake of wording, and any other change
    /// with the other mistakes.
    fn changes_for(&self, mistake: &Mistake) -> Vec<&Change> {
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        prefer(&mut changes, |change| (change.what == TEXT) == mistake.is_wording());
        changes
    }
}

/// The item and the id of each criterion that shows a mistake.
fn criteria(mistake: &Mistake) -> impl Iterator<Item = (&String, &String)> {
    let others = mistake.unchecked.iter().map(|other| (&other.item, &other.criterion));
    std::iter::once((&mistake.item, &mistake.criterion)).chain(others)
}

/// Keeps only the items that `is_preferred`, if there are any.
fn prefer<T>(items: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if items.iter().any(&is_preferred) {
        items.retain(is_preferred);
    }
}

/// What is known of a program that fails.
pub struct Evidence<'a> {
    pub diagnoser: &'a Diagnoser<'a>,
    pub files: &'a Files,
    pub build: &'a Build,
    pub runner: &'a TrialRunner<'a>,
    /// One for each of the runner's cases, or none if the copy with probes could not be built.
    pub traces: &'a [Option<Trial>],
    pub mended: Option<&'a Mended>,
    /// Each classic mistake of the source, with the node at which it shows. They are looked for once, when first needed.
    pub classics: OnceCell<Vec<(Node<'a>, Classic<'a>)>>,
}

/// One mistake in the case that shows it.
struct Failure<'a> {
    evidence: &'a Evidence<'a>,
    /// The index of the case among the runner's.
    index: usize,
    trace: &'a Trial,
    difference: Option<&'a Difference>,
}

impl<'a> Evidence<'a> {
    pub fn name_causes(&'a self, detail: &mut Detail) -> Result<()> {
        let mut named: Vec<Finding> = Vec::new();
        for mistake in &mut detail.result.mistakes {
            let is_own = |it: &TrialCase| !it.case.hidden && mistake.case.as_ref() == Some(&it.case.name);
            let Some(index) = self.runner.trial_cases.iter().position(is_own) else { continue };
            let mended = self.mended.filter(|mended| mended.mends(mistake, &detail.result.failed_cases));
            let cause = self.cause(mistake, index, mended)?;
            // One line may cause several mistakes, and its sentence is told once.
            mistake.place = cause.and_then(|cause| match (named.contains(&cause), cause.line) {
                (true, Some(_)) => Some(Finding { message: "The same line causes this too.".into(), ..cause }),
                (true, None) => None,
                (false, _) => Some(cause),
            });
            named.extend(mistake.place.clone());
        }
        Ok(())
    }

    fn cause(&'a self, mistake: &Mistake, index: usize, mended: Option<&Mended>) -> Result<Option<Finding>> {
        let (trial_case, trace) = (&self.runner.trial_cases[index], self.traces.get(index).and_then(Option::as_ref));
        let failure =
            trace.map(|trace| Failure { evidence: self, index, trace, difference: trial_case.difference(mistake) });
        let repaired = mended.and_then(|mended| self.repaired_line(&mended.changes_for(mistake)));
        if let Some(found) = failure.as_ref().filter(|_| !mistake.is_wording()).and_then(Failure::waits_for_enter) {
            return Ok(Some(found));
        }
        let crash = match &failure {
            Some(failure) if trial_case.case.calls => failure.crash_in_call(),
            _ if mistake.is_crash => {
                let last = crash::place(self.build, self.runner.units, trial_case, trace);
                // A build with sanitizers is slow, and says nothing new where the cause is known.
                let is_known = |last: &Finding| {
                    repaired.as_ref().is_some_and(|it| it.line != last.line || it.message != LOOK_CLOSELY)
                        || failure.as_ref().is_some_and(|failure| failure.classic_behind(last).is_some())
                };
                match last.as_ref().is_some_and(is_known) {
                    true => last,
                    false => {
                        crash::misuse_of_memory(self.diagnoser, self.files, self.build, trial_case, trace)?.or(last)
                    }
                }
            }
            _ => None,
        };
        if let Some(crash) = crash {
            let earlier = failure.and_then(|failure| failure.classic_behind(&crash)).or(repaired);
            return Ok(Some(match earlier {
                Some(Finding { file, line, message }) if (&file, line) != (&crash.file, crash.line) => {
                    let then = crash.line.map(|line| format!(" The program then goes wrong in line {line}."));
                    Finding { message: message + &then.filter(|_| file == crash.file).unwrap_or_default(), file, line }
                }
                Some(lesson) if lesson.message != LOOK_CLOSELY => lesson,
                _ => crash,
            }));
        }
        // Prefer a classic mistake to the repaired line, since an edit elsewhere may only compensate for it.
        let classics = failure.iter().filter(|_| !mistake.is_wording()).flat_map(Failure::classics);
        let classic = classics.filter(|it| it.is_certain || mended.is_none()).min_by_key(|it| !it.is_certain);
        let repaired = classic.map(as_finding).or(repaired);
        // On the same line, a specific message about the printing is more useful than the generic `LOOK_CLOSELY`.
        let printing = failure.as_ref().filter(|_| !mistake.is_wording()).and_then(Failure::wrong_printing);
        let says_more =
            |own: &Finding, it: &Finding| it.message == LOOK_CLOSELY && (&own.file, own.line) == (&it.file, it.line);
        let repaired = repaired.map(|it| printing.clone().filter(|own| says_more(own, &it)).unwrap_or(it));
        let Some(failure) = failure.filter(|_| repaired.is_none() && !mistake.is_crash) else { return Ok(repaired) };
        if Rule::NoWork.found(mistake) {
            return Ok(None);
        }
        if mistake.is_wording() {
            return Ok(failure.wrong_wording());
        }
        if printing.is_some() {
            return Ok(printing);
        }
        // A repair that changes two lines is reported separately, and not under a mistake.
        if mended.is_some() {
            return Ok(None);
        }
        if let Some(found) =
            failure.missing_else(mistake).or_else(|| failure.no_branch_taken()).or_else(|| failure.missing_return())
        {
            return Ok(Some(found));
        }
        // An extra value may be computed correctly. The mistake is in the condition that let it be printed.
        let wrong_value = || failure.wrong_value().filter(|_| !is_extra_value(mistake));
        Ok(failure.deciding_condition()?.or_else(|| failure.wrong_fixed_answer()).or_else(wrong_value))
    }

    /// The line that a repair changes, if it changes only one.
    fn repaired_line(&self, changes: &[&Change]) -> Option<Finding> {
        let unit = self.runner.units.iter().find(|unit| changes.iter().all(|it| it.file == unit.name))?;
        let change = changes.first()?;
        let line = unit.line_at(change.bytes.start);
        changes.iter().all(|other| unit.line_at(other.bytes.start) == line).then_some(())?;
        let classic =
            nodes_in(unit, line).filter_map(classics::at).find(|it| it.node.line() == line).map(|it| it.lesson);
        let lesson = match change.what {
            "division" => Some(classics::WHOLE_DIVISION),
            TIES => Some(
                "Between equal values, `<` and `>` are both false. Work this condition out by hand for values that are the same.",
            ),
            what => unit.syntax.mutants().lesson(what, &unit.text[change.bytes.clone()], &change.with),
        };
        let message = classic.unwrap_or_else(|| lesson.unwrap_or(LOOK_CLOSELY).into());
        Some(Finding { file: Some(unit.name.clone()), line: Some(line), message })
    }
}

/// What a trial reports of a call that gave no value.
const NOTHING: [&str; 2] = ["done", "returned None"];
const LOOK_CLOSELY: &str = "Look closely at this line. We tried a small change to it, and the mistake was gone.";

fn is_extra_value(mistake: &Mistake) -> bool {
    Rule::ExtraValue.found(mistake) || Rule::ExtraOutput.found(mistake)
}

fn as_finding(classic: Classic) -> Finding {
    classic.node.finding(classic.lesson)
}

/// The nodes that begin in a line.
fn nodes_in(unit: &Unit, line: usize) -> impl Iterator<Item = Node<'_>> {
    unit.nodes().filter(move |node| node.line() == line)
}

/// Whether the statement that holds `node` ran in a trace. A declaration outside all functions always counts as having
/// run.
fn has_run(units: &[Unit], trace: &Trial, node: Node) -> bool {
    let is_statement = |it: &Node| {
        it.kind().ends_with("statement") || it.kind().ends_with("declaration") || it.kind() == "elif_clause"
    };
    let statement = std::iter::once(node).chain(node.ancestors()).find(is_statement);
    let [first, last] = [statement.unwrap_or(node), node].map(|it| sites::at(units, it.unit, it.bytes().start));
    let is_constant =
        node.inside(node.kinds().functions).is_none() && statement.is_none_or(|it| it.kind().ends_with("declaration"));
    is_constant || trace.sites.range(first..=last).next().is_some()
}

impl<'a> Failure<'a> {
    fn units(&self) -> &'a [Unit] {
        self.evidence.runner.units
    }

    fn trial_case(&self) -> &'a TrialCase<'a> {
        &self.evidence.runner.trial_cases[self.index]
    }

    fn has_run(&self, node: Node) -> bool {
        has_run(self.units(), self.trace, node)
    }

    /// The classic mistakes in the lines that ran.
    fn classics(&self) -> impl Iterator<Item = Classic<'a>> {
        let nodes = self.units().iter().flat_map(Unit::nodes);
        let all = self.evidence.classics.get_or_init(|| nodes.filter_map(|it| Some((it, classics::at(it)?))).collect());
        let have_run = all.iter().filter(|(node, it)| self.has_run(*node) && self.has_run(it.node));
        have_run.map(|(_, it)| it.clone()).chain(self.warnings())
    }

    /// A classic mistake in the line of a `crash`, or in a line or a function that gave it a value.
    fn classic_behind(&self, crash: &Finding) -> Option<Finding> {
        let unit = self.units().iter().find(|unit| Some(&unit.name) == crash.file.as_ref())?;
        let used = nodes_in(unit, crash.line?).filter(|node| node.is_name() || node.is(node.kinds().calls));
        let sources = used.flat_map(|node| flow::slice(node, &|node| self.has_run(node))).map(|it| it.node);
        let sources: Vec<Node> =
            nodes_in(unit, crash.line?).filter(|node| node.is(node.kinds().calls)).chain(sources).collect();
        let functions: Vec<Function> = sources.iter().filter_map(|node| flow::callee(*node)).collect();
        let is_behind = |node: Node| {
            let is_in_line =
                Some(node.line()) == crash.line || sources.iter().any(|source| source.line() == node.line());
            node.unit.name == unit.name && (is_in_line || functions.iter().any(|function| function.node.contains(node)))
        };
        self.classics().find(|classic| is_behind(classic.node)).map(as_finding)
    }

    /// The last site that ran in the call that went wrong, and what that call gave.
    fn wrong_call(&self) -> Option<&'a (usize, String)> {
        self.trace.results.get(self.difference?.step.saturating_sub(1))
    }

    /// Where the wrong call of a `.calls` case looped or threw.
    fn crash_in_call(&self) -> Option<Finding> {
        let Some((_, result)) = self.wrong_call() else { return crash::endless_loop(self.units(), self.trace) };
        let (said, place) = result.strip_prefix("threw ")?.split_once('\t')?;
        let message = crash::of_exception(self.evidence.build.language, said);
        sites::finding(self.units(), sites::read(self.units(), place)?, message)
    }
}
