//! Groups the values of a line, and finds the words that label each group.

use std::collections::HashSet;
use std::ops::Range;

use super::lexicon;
use super::read::Line;
use super::template::{Word, hash, label};

/// A line with more groups of values than this is one list.
const MOST_GROUPS: usize = 24;

/// Sets the shape of a line, and the group and label of each value. `heading` labels a line that has no words.
pub fn group(line: &mut Line, heading: Vec<String>) {
    // The words before each group of values, and then those after the last.
    let (mut gaps, mut groups): (Vec<&[Word]>, Vec<Range<usize>>) = (Vec::new(), Vec::new());
    let (mut rest, has_equations) = (&line.words[..], line.text.matches('=').nth(1).is_some());
    for (at, value) in line.values.iter().enumerate() {
        let (before, after) = rest.split_at(rest.partition_point(|word| word.start < value.range.start));
        let marks = &line.text[at.checked_sub(1).map_or(0, |last| line.values[last].range.end)..value.range.start];
        let joins =
            before.is_empty() || (before.len() == 1 && [" and ", " e ", " y "].iter().any(|and| marks.contains(and)));
        let ends_equation = marks.contains([',', ';']) && has_equations && line.text[..value.range.start].contains('=');
        match groups.last_mut().filter(|_| joins && !marks.contains('=') && !marks.contains(": ") && !ends_equation) {
            Some(group) => group.end = at + 1,
            None => {
                gaps.push(before);
                groups.push(at..at + 1);
            }
        }
        rest = after;
    }
    if groups.len() > MOST_GROUPS {
        // The words between the values belong to the items of one list, as in `a1 a2 a3`.
        (groups, rest) = (Vec::from_iter(Some(0..line.values.len())), &[]);
        gaps.truncate(1);
    }
    gaps.push(rest);
    // Repeated words count once, so that prompts which run together leave the shape alone.
    let mut seen = HashSet::new();
    let mut stems = |words: &[Word]| -> Vec<String> {
        let stems = words.iter().filter(|word| !word.is_filler()).map(|word| lexicon::stem(&word.text).to_owned());
        stems.filter(|stem| seen.insert(stem.clone())).collect()
    };
    let parts: Vec<Vec<String>> = gaps.iter().map(|words| stems(words)).collect();
    let labels = labels(line, &gaps, &groups, heading);
    let mut so_far = hash(line.is_figure);
    for (nth, (group, mut label)) in groups.iter().zip(labels).enumerate() {
        // The operator becomes part of the next group's label. In `1 + 2 = 3`, the 3 is labelled `+`.
        let operator = nth.checked_sub(1).and_then(|before| operator(line, &groups[before]));
        label.extend(operator.map(|operator| lexicon::claim(operator).0));
        so_far = hash((so_far, &parts[nth], operator));
        let after = &line.text[line.values[group.end - 1].range.end..];
        let is_working = after.trim_start_matches([' ', ')', '!']).starts_with('=')
            && nth + 1 < groups.len()
            && parts[nth + 1].is_empty();
        // Where no word stands before a value, all those after it say what it is.
        // An option of a game has no unit: `You are rock. You won` and `You are rock too` have one slot.
        let unit_words =
            if parts[0].is_empty() { usize::MAX } else { usize::from(!line.values[group.start].is_option) };
        let unit = &parts[nth + 1][..parts[nth + 1].len().min(unit_words)];
        let is_percentage = after.trim_start().starts_with('%');
        for value in &mut line.values[group.clone()] {
            (value.group, value.is_working) = (hash((so_far, unit, is_percentage)), is_working);
            (value.lead, value.label) = (so_far, label.clone());
        }
    }
    line.shape = hash((parts.concat(), line.is_figure));
}

/// The operator between the first two values of a group.
fn operator(line: &Line, group: &Range<usize>) -> Option<&'static str> {
    let [a, b, ..] = &line.values[group.clone()] else { return None };
    match line.text[a.range.end..b.range.start].trim() {
        "+" => Some("+"),
        "-" => Some("-"),
        "*" | "x" | "X" | "×" => Some("*"),
        "/" | "÷" => Some("/"),
        _ => None,
    }
}

/// The label of each group. It stands before it in `Vowels: 5, consonants: 3`, and after it in `5 vowels and 3 consonants`.
fn labels(line: &Line, gaps: &[&[Word]], groups: &[Range<usize>], heading: Vec<String>) -> Vec<Vec<String>> {
    let Some(first) = groups.first() else { return Vec::new() };
    let computed = groups.iter().filter(|group| line.values[(*group).clone()].iter().any(|value| !value.is_literal));
    if line.words.is_empty() || computed.count() <= 1 {
        return vec![if line.words.is_empty() { heading } else { label(&line.words) }; groups.len()];
    }
    let lead = line.text[..line.values[first.start].range.start].trim_end();
    let is_introduced = !label(gaps[0]).is_empty() && (lead.ends_with([':', '=', '$']) || lead.ends_with(" is"));
    let follows = !label(gaps[groups.len()]).is_empty() && !is_introduced;
    let of_group = |nth: usize| {
        // In `4 digits, adding up to 10`, the comma parts the labels.
        let own_side = |gap: usize, is_after: bool| {
            let words = gaps[gap];
            let starts_clause =
                |word: &Word| line.text[..word.start].trim_end().ends_with([',', ';', '.']) || word.text == "and";
            match words.iter().position(starts_clause).filter(|_| gap > 0 && gap < groups.len()) {
                Some(cut) => label(if is_after { &words[..cut] } else { &words[cut..] }),
                None if is_after == follows || gap == 0 || gap == groups.len() => label(words),
                None => Vec::new(),
            }
        };
        [own_side(nth, false), own_side(nth + 1, true)].concat()
    };
    (0..groups.len()).map(of_group).collect()
}
