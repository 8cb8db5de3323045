//! Rules about the source, read from a syntax tree.

mod classes;
mod comments;
mod constructs;
mod functions;
mod library;
mod query;

use std::collections::HashSet;

use crate::languages::Language;
use crate::languages::syntax::{Function, Node, Unit, Variable};
use crate::load::query::{compile, readable};
use crate::model::assignment::SourceRule;
use crate::model::results::Finding;
use crate::support::files::Files;

/// The most findings that one rule reports.
const MOST_FINDINGS: usize = 20;

/// The syntax trees of a submission's source files.
pub struct Parsed {
    units: Vec<Unit>,
    /// The names of all files, whether or not they were parsed.
    names: Vec<String>,
    unread: Vec<Finding>,
}

impl Parsed {
    /// Parses every source file among `files`.
    pub fn new(files: &Files) -> Self {
        let mut parsed = Self { units: Vec::new(), names: files.keys().cloned().collect(), unread: Vec::new() };
        for (name, file) in files {
            let Some(language) = Language::to_parse(name) else { continue };
            match Unit::new(name, file.text(), language) {
                Ok(unit) => parsed.units.push(unit.syntax.best_reading(unit)),
                Err(cause) => {
                    let message = format!("This file {cause}, so the rules about the source cannot be checked.");
                    parsed.unread.push(Finding { file: Some(name.clone()), line: None, message });
                }
            }
        }
        parsed
    }

    /// The files that could not be parsed within the limits. If there is one, no rule passes, and a person should look.
    pub fn unread(&self) -> &[Finding] {
        &self.unread
    }

    /// Where and how the source breaks `rule`. Empty if the rule holds.
    pub fn check(&self, rule: &SourceRule) -> Vec<Finding> {
        if !self.unread.is_empty() {
            return self.unread.clone();
        }
        if self.units.is_empty() {
            let message =
                format!("No {} source was handed in, so this cannot be checked.", Language::any_with_syntax());
            return vec![Finding { message, ..Finding::default() }];
        }
        let (units, names) = (&self.units[..], &self.names[..]);
        let outline = Outline { units, names, variables: variables(units), functions: functions::functions(units) };
        let mut findings = outline.check(rule);
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert((finding.file.clone(), finding.line, finding.message.clone())));
        if findings.len() > MOST_FINDINGS {
            let message = format!("There are {} more places like these.", findings.len() - (MOST_FINDINGS - 1));
            findings.truncate(MOST_FINDINGS - 1);
            findings.push(Finding { message, ..Finding::default() });
        }
        findings
    }
}

/// What a program consists of, across its files.
struct Outline<'a> {
    units: &'a [Unit],
    names: &'a [String],
    variables: Vec<Variable<'a>>,
    functions: Vec<Function<'a>>,
}

impl<'a> Outline<'a> {
    fn nodes(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.units.iter().flat_map(Unit::nodes)
    }

    /// The functions that have a body.
    fn definitions(&self) -> impl Iterator<Item = &Function<'a>> {
        self.functions.iter().filter(|function| function.body.is_some())
    }

    fn check(&self, rule: &SourceRule) -> Vec<Finding> {
        match rule {
            SourceRule::All { of } => of.iter().flat_map(|rule| self.check(rule)).collect(),
            SourceRule::Language { is } => {
                readable(is).map_or_else(|problem| vec![broken(problem)], |is| self.language(is))
            }
            SourceRule::Includes { only, ignore } => library::includes(self, only, ignore),
            SourceRule::Namespaces { only } => library::namespaces(self, only),
            SourceRule::Functions { at_least, with } => functions::check(self, *at_least, *with),
            SourceRule::Uses { construct, at_least } => constructs::uses(self, *construct, *at_least),
            SourceRule::Avoids { constructs, names, includes } => {
                let constructs = constructs.iter().flat_map(|construct| constructs::avoids(self, *construct));
                library::avoids_includes(self, includes)
                    .into_iter()
                    .chain(library::avoids_names(self, names))
                    .chain(constructs)
                    .collect()
            }
            SourceRule::NoLiteral { matching, what } => match regex::Regex::new(matching) {
                Ok(pattern) => library::no_literal(self, &pattern, what),
                Err(problem) => vec![broken(problem)],
            },
            SourceRule::Comments { on } => on.iter().flat_map(|on| comments::check(self, *on)).collect(),
            SourceRule::Class { name, has, methods } => classes::check(self, name, has, methods),
            SourceRule::Query { language, query, at_least, forbid, message } => match compile(language, query) {
                Ok((language, query)) => {
                    query::check(self, language, &query, (!forbid).then(|| at_least.unwrap_or(1)), message)
                }
                Err(problem) => vec![broken(problem)],
            },
        }
    }

    fn language(&self, wanted: Language) -> Vec<Finding> {
        let is_shared_header = |unit: &Unit| wanted.has_header(&unit.name) && unit.name.to_lowercase().ends_with(".h");
        let others = self.units.iter().filter(|unit| unit.language != wanted && !is_shared_header(unit));
        let message =
            |unit: &Unit| format!("This file is {}, and the assignment must be written in {}.", unit.language, wanted);
        others.map(|unit| unit.root().finding(message(unit))).collect()
    }
}

/// The variables of all files. Those of one language are read together, since one may use the types of another.
fn variables(units: &[Unit]) -> Vec<Variable<'_>> {
    let mut groups: Vec<Vec<&Unit>> = Vec::new();
    for unit in units {
        match groups.iter_mut().find(|group| group[0].language.mixes_with(unit.language)) {
            Some(group) => group.push(unit),
            None => groups.push(vec![unit]),
        }
    }
    groups.iter().flat_map(|group| group[0].syntax.variables(group)).collect()
}

/// A remark on something that the program lacks. It stands at `main`, or at the top of the first file.
fn whole(outline: &Outline, message: impl Into<String>) -> Finding {
    let main = outline.definitions().find(|function| function.is_main()).map(|main| main.node);
    main.unwrap_or_else(|| outline.units[0].root()).finding(message)
}

/// The finding for a rule that is itself invalid. Loading refuses such rules, but if one gets here it must not pass.
fn broken(problem: impl std::fmt::Display) -> Finding {
    Finding { message: format!("The assignment's rule is broken: {problem}"), ..Finding::default() }
}

/// Names as a list within a sentence.
fn quoted(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
