//! Rewrites the way in which a word game shows its secret. The reference's `_ a n _` may be a program's `-AN-`.

use std::collections::{BTreeMap, BTreeSet};

use super::read::Run;

/// The marks that may stand for a hidden letter.
const MARKS: [char; 5] = ['_', '-', '*', '?', '.'];

/// Puts the secret word into the reference's form, wherever a program shows the same letters of it as the reference
/// does. `expected` has the reference's run for each of `actual`.
pub fn rewrite(expected: &[&Run], actual: &mut [Run]) {
    let states: Vec<BTreeMap<String, &str>> = expected.iter().map(|run| states(run)).collect();
    // A row of dashes may be a border, so a mark counts only if it is also printed among letters.
    let is_among_letters = |mark: &char| {
        actual.iter().zip(&states).any(|(run, states)| {
            let mut partial = states.keys().filter(|state| state.contains('_') && state.contains(char::is_alphabetic));
            partial.any(|state| run.lines.iter().any(|line| start_of(state, &line.text, *mark).is_some()))
        })
    };
    let Some(mark) = MARKS.into_iter().find(is_among_letters) else { return };
    let mut labels = BTreeSet::new();
    for (run, states) in actual.iter_mut().zip(&states) {
        for line in &mut run.lines {
            let found = states.iter().find_map(|(state, form)| Some((start_of(state, &line.text, mark)?, state, form)));
            let Some((start, state, form)) = found else { continue };
            labels.extend(state.contains('_').then(|| line.text[..start].to_owned()));
            // The whole word may also stand in a sentence, such as `The word was camel`.
            if labels.contains(&line.text[..start]) {
                line.text.replace_range(start.., form);
            }
        }
    }
}

/// Each state of the word that the reference has drawn, without blanks, with the form in which it prints that state.
fn states(run: &Run) -> BTreeMap<String, &str> {
    let Some(word) = run.draws.first().map(|draw| draw.value.as_str()) else { return BTreeMap::new() };
    let forms =
        [word].into_iter().chain(run.lines.iter().map(|line| line.text.rsplit(": ").next().unwrap_or_default()));
    let is_state = |(text, _): &(String, &str)| {
        let fits = |(own, letter): (char, char)| own == '_' || (own == letter && own.is_lowercase());
        text.len() == word.len() && text.chars().zip(word.chars()).all(fits)
    };
    forms.map(|form| (form.replace(' ', ""), form)).filter(is_state).collect()
}

/// Where `state` starts in a line that ends with it, with `mark` for each hidden letter.
fn start_of(state: &str, line: &str, mark: char) -> Option<usize> {
    let mut printed = line.char_indices().rev().filter(|(_, c)| *c != ' ');
    let mut start = None;
    for wanted in state.chars().rev() {
        let is_wanted = |(_, c): &(usize, char)| c.to_ascii_lowercase() == if wanted == '_' { mark } else { wanted };
        start = Some(printed.next().filter(is_wanted)?.0);
    }
    let is_whole =
        |start: &usize| !line[..*start].ends_with(char::is_alphanumeric) && !line[..*start].trim_end().ends_with(mark);
    start.filter(is_whole)
}
