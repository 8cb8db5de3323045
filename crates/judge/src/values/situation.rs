//! Which steps can be compared with each other, and which part of each line is the same in all of them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::english;
use super::page::Page;
use crate::frames::tokens::{Kind, tokens};

/// The situation of the start, where there is more to come.
pub const START: u64 = 0;
/// The situation of a step that only reads on: it prints nothing, not even a prompt.
pub const SILENT: u64 = 1;
/// The most tokens at either end of a line that can be found to be constant.
const LONGEST_FRAME: usize = 60;

/// A page's index, and a step of the reference.
pub type Place = (usize, usize);

pub fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

/// The words of the prompt that ends a step, but for those that were typed.
pub fn asked(page: &Page, step: usize) -> Option<Vec<String>> {
    let prompt = page.prompt(step)?;
    let recent = page.typed[step.saturating_sub(8)..=step].iter().rev().skip(1).chain(page.typed.get(1));
    let typed: HashSet<String> = recent.flat_map(|line| english::words(line)).collect();
    let first = page.prompt(0).map(|first| &first.text);
    Some(english::words(&prompt.text).filter(|word| first == Some(&prompt.text) || !typed.contains(word)).collect())
}

/// Sets the situations of the reference's pages: the last command, and what is asked next. Returns the commands.
pub fn assign(pages: &mut [Page]) -> HashSet<String> {
    let commands = commands(pages);
    for page in pages {
        let (last, mut command) = (page.situations.len() - 1, None);
        for step in 0..=last {
            command = first_word(&page.typed[step])
                .filter(|word| is_at_menu(page, step) && commands.contains(word))
                .or(command);
            page.situations[step] = match asked(page, step) {
                _ if step == 0 && last > 0 => START,
                None if step < last && page.at(step).is_empty() => SILENT,
                next => hash((&command, next)),
            };
        }
    }
    commands
}

fn first_word(line: &str) -> Option<String> {
    line.split_whitespace().next().map(str::to_lowercase)
}

/// Whether a step answers a prompt that comes back.
fn is_at_menu(page: &Page, step: usize) -> bool {
    let Some(answered) = step.checked_sub(1).map(|before| page.prompt(before).map(|line| &line.text)) else {
        return false;
    };
    (0..page.situations.len().min(50))
        .any(|other| other + 1 != step && page.prompt(other).map(|line| &line.text) == answered)
}

/// What is typed at a menu: a word or digit that the program offers, or a word that is given several arguments.
fn commands(pages: &[Page]) -> HashSet<String> {
    let mut uses: HashMap<String, HashSet<&str>> = HashMap::new();
    let (mut commands, mut typed_at) = (HashSet::new(), HashMap::new());
    for page in pages {
        let opening = page.lines.iter().take_while(|line| line.step == 0);
        let offered: HashSet<String> = opening.flat_map(|line| offers(&line.text)).collect();
        for (step, line) in page.typed.iter().enumerate().take(page.situations.len()).take(200) {
            let Some(word) = first_word(line).filter(|_| is_at_menu(page, step)) else { continue };
            if offered.contains(&word) {
                commands.insert(word);
            } else if word.chars().all(char::is_alphabetic) {
                typed_at.extend(page.prompt(step - 1).map(|prompt| (word.clone(), &prompt.text)));
                uses.entry(word).or_default().insert(line.trim());
            }
        }
    }
    // A name that is typed comes back in the output, and a command does not.
    let replies = pages
        .iter()
        .flat_map(|page| page.lines.iter().filter(|line| !line.is_prompt()).take(200).map(move |line| (page, line)));
    for (page, line) in
        replies.filter(|(page, line)| line.step > 0 && !page.at(0).iter().any(|it| it.text == line.text))
    {
        uses.retain(|word, _| {
            !english::words(&line.text).any(|it| it == *word)
                || !page.typed.iter().any(|it| first_word(it).as_ref() == Some(word))
                || english::refuses(&line.text)
        });
    }
    let with_arguments: Vec<_> =
        uses.iter().filter(|(_, lines)| lines.iter().filter(|it| it.contains(' ')).count() > 1).collect();
    // Where some words are commands, so are the others; at their prompt, even one that comes back, as in "List is empty".
    if !with_arguments.is_empty() && uses.len() <= 12 {
        let menus: HashSet<_> = with_arguments.iter().filter_map(|(word, _)| typed_at.get(*word).copied()).collect();
        commands.extend(typed_at.into_iter().filter(|(_, prompt)| menus.contains(prompt)).map(|(word, _)| word));
        commands.extend(uses.into_keys());
    }
    commands
}

/// The keys that a line of a menu offers: its words, and a number before a word, as in `1. Add`.
fn offers(line: &str) -> Vec<String> {
    let ink: Vec<_> = tokens(line).filter(|token| token.kind != Kind::Blank).collect();
    let is_key = |at: usize| {
        ink.get(at + 1).is_some_and(|mark| ".)]:-=".contains(mark.text))
            && ink.get(at + 2).is_some_and(|it| it.kind == Kind::Word)
    };
    let keys = ink
        .iter()
        .enumerate()
        .filter(|(at, token)| token.kind == Kind::Word || (token.kind == Kind::Number && is_key(*at)));
    keys.map(|(_, token)| token.text.to_lowercase()).collect()
}

/// The steps of each situation.
pub fn places(pages: &[Page]) -> BTreeMap<u64, Vec<Place>> {
    let mut places: BTreeMap<u64, Vec<Place>> = BTreeMap::new();
    for (index, page) in pages.iter().enumerate() {
        page.situations
            .iter()
            .enumerate()
            .for_each(|(step, situation)| places.entry(*situation).or_default().push((index, step)));
    }
    places
}

/// For the first `LONGEST_FRAME` tokens, the hash of all up to each.
fn running<'t>(texts: impl Iterator<Item = &'t str>, side: u8) -> impl Iterator<Item = u64> {
    texts.take(LONGEST_FRAME).scan(hash(side), |so_far, text| {
        *so_far = hash((*so_far, text));
        Some(*so_far)
    })
}

/// Sets each line's middle: what is left without the beginning and the end that every step of its situation has.
pub fn find_middles(pages: &mut [Page]) {
    for places in places(pages).values() {
        let mut steps_with: HashMap<u64, usize> = HashMap::new();
        let (mut outputs, mut printing) = (HashSet::new(), 0);
        for &(page, at) in places {
            let lines: Vec<&str> = pages[page].at(at).iter().map(|line| line.text.as_str()).collect();
            let mut ends = HashSet::new();
            for line in &lines {
                let ink: Vec<&str> = tokens(line).filter(|it| it.kind != Kind::Blank).map(|it| it.text).collect();
                ends.extend(running(ink.iter().copied(), 0).chain(running(ink.iter().rev().copied(), 1)));
            }
            ends.into_iter().for_each(|end| *steps_with.entry(end).or_default() += 1);
            printing += usize::from(!lines.is_empty());
            outputs.insert(hash(&lines));
        }
        let is_start = pages[places[0].0].situations[places[0].1] == START;
        let everywhere =
            |end: &u64| (is_start || (outputs.len() > 1 && printing > 1)) && steps_with.get(end) == Some(&printing);
        for &(page, at) in places {
            let from = pages[page].lines.partition_point(|line| line.at < at);
            for line in pages[page].lines[from..].iter_mut().take_while(|line| line.at == at) {
                let ink: Vec<_> = tokens(&line.text).filter(|token| token.kind != Kind::Blank).collect();
                let head = running(ink.iter().map(|it| it.text), 0).take_while(everywhere).count();
                let tail = running(ink[head..].iter().rev().map(|it| it.text), 1).take_while(everywhere).count();
                let middle = &ink[head..ink.len() - tail];
                line.middle = middle.first().zip(middle.last()).map_or(0..0, |(first, last)| first.start..last.end());
            }
        }
    }
}
