//! A run's values in a row, and which answer each label stands for.

use std::collections::{HashMap, HashSet};

use super::english;
use super::page::{Line, Need, Page, Value};

/// A value, and where it stands.
#[derive(Clone, Copy)]
pub struct Atom<'a> {
    pub index: usize,
    pub line: &'a Line,
    pub nth: usize,
    pub value: &'a Value,
}

impl Atom<'_> {
    pub fn text(&self) -> &str {
        &self.line.text[self.value.range.clone()]
    }
}

pub fn atoms(page: &Page) -> Vec<Atom<'_>> {
    let lines = page.lines.iter().enumerate();
    lines
        .flat_map(|(index, line)| {
            line.values.iter().enumerate().map(move |(nth, value)| Atom { index, line, nth, value })
        })
        .collect()
}

/// The labels of a case's answers, and which of them each of a student's labels means.
pub struct Fields<'a> {
    pub labels: Vec<&'a [String]>,
    meant: HashMap<&'a [String], usize>,
}

impl<'a> Fields<'a> {
    pub fn of(wanted: &[Atom<'a>], printed: &[Atom<'a>]) -> Self {
        let distinct = |atoms: &[Atom<'a>]| {
            let mut seen = HashSet::new();
            let answers = atoms.iter().filter(|atom| atom.value.need == Need::Answer && !atom.line.is_prompt());
            answers.map(|atom| &atom.value.label[..]).filter(|label| seen.insert(*label)).take(50).collect::<Vec<_>>()
        };
        let labels = distinct(wanted);
        let shares = |a: &str, b: &str| {
            english::alike(a, b) || (a.len().min(b.len()) >= 3 && (a.starts_with(b) || b.starts_with(a)))
        };
        let has = |label: &[String], word: &String| label.iter().any(|own| shares(own, word));
        let points_to = |own: &[String]| {
            let telling = own.iter().filter(|word| labels.iter().filter(|label| has(label, word)).count() == 1);
            let places: HashSet<usize> =
                telling.filter_map(|word| labels.iter().position(|label| has(label, word))).collect();
            let exact = labels.iter().position(|label| !own.is_empty() && *label == own);
            exact.or(places.iter().next().copied().filter(|_| places.len() == 1 && labels.len() > 1))
        };
        let all: Vec<(&[String], usize)> =
            distinct(printed).into_iter().filter_map(|own| Some((own, points_to(own)?))).collect();
        // Two labels of a student's cannot both mean one thing.
        let is_sure = |(own, place): &&(&[String], usize)| {
            labels[*place] == *own || all.iter().filter(|other| other.1 == *place).count() == 1
        };
        Self { meant: all.iter().filter(is_sure).copied().collect(), labels }
    }

    pub fn place(&self, atom: &Atom<'_>) -> Option<usize> {
        self.labels.iter().position(|label| *label == atom.value.label)
    }

    pub fn meant(&self, atom: &Atom<'_>) -> Option<usize> {
        self.meant.get(&atom.value.label[..]).copied()
    }
}
