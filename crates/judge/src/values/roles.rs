//! Finds the lines whose words are a choice among messages: those that only some steps of their situation have.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::english::Sense;
use super::page::{Line, Page, Role};
use super::situation::{self, Place, START};

/// The messages of each situation, by their shape.
pub type Messages = HashMap<u64, BTreeMap<String, Message>>;

#[derive(Debug)]
pub struct Message {
    pub sense: Sense,
    /// None if it is only taken for a message, for want of any other answer.
    pub places: BTreeSet<Place>,
    /// It carries an answer, as `Profit: 5` does.
    pub has_answer: bool,
}

/// The shapes that stand in the same step, and in the same order, in every case: counted from the start or the end.
fn fixed_in_place(pages: &[Page]) -> HashSet<String> {
    let mut fixed = HashSet::new();
    for from_end in [false, true].into_iter().filter(|_| pages.len() > 1) {
        let by_page = pages.iter().map(|page| {
            let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
            let last = page.situations.len() - 1;
            page.lines
                .iter()
                .for_each(|it| places.entry(&it.shape).or_default().push(if from_end { last - it.at } else { it.at }));
            places
        });
        let by_page: Vec<_> = by_page.collect();
        let everywhere =
            by_page[0].iter().filter(|(shape, steps)| by_page.iter().all(|page| page.get(*shape) == Some(steps)));
        let everywhere: HashSet<&str> = everywhere.map(|(shape, _)| *shape).collect();
        let order = |page: &'_ Page| {
            page.lines
                .iter()
                .map(|line| line.shape.clone())
                .filter(|it| everywhere.contains(it.as_str()))
                .collect::<Vec<_>>()
        };
        let first = order(&pages[0]);
        let moved: HashSet<String> = pages
            .iter()
            .flat_map(|page| order(page).into_iter().zip(&first).filter(|(a, b)| a != *b).map(|(a, _)| a))
            .collect();
        fixed.extend(everywhere.into_iter().map(str::to_owned).filter(|shape| !moved.contains(shape)));
    }
    fixed
}

/// Marks the messages of a program, and returns them. What is a message of the reference is one of a student's too.
pub fn mark(pages: &mut [Page], reference: Option<&Messages>) -> Messages {
    let fixed = fixed_in_place(pages);
    let at_start: HashSet<String> = pages
        .iter()
        .flat_map(|page| page.lines.iter().filter(|line| line.at == 0 && page.situations[0] == START))
        .map(|line| line.shape.clone())
        .collect();
    let mut all = Messages::new();
    for (situation, places) in situation::places(pages) {
        let mut messages: BTreeMap<String, Message> = BTreeMap::new();
        let mut counts: HashMap<&str, HashSet<usize>> = HashMap::new();
        for &(page, at) in &places {
            let lines = || pages[page].at(at).iter().filter(|line| line.role == Role::Wording && line.has_words());
            let mut here: HashMap<&str, usize> = HashMap::new();
            for line in lines() {
                let new = || Message { sense: Sense::of(&line.wording()), places: BTreeSet::new(), has_answer: false };
                let message = messages.entry(line.shape.clone()).or_insert_with(new);
                message.places.insert((page, at));
                message.has_answer |= line.has_answer();
                *here.entry(&line.shape).or_default() += 1;
            }
            for (shape, count) in here {
                counts.entry(shape).or_default().insert(count);
            }
        }
        let answered: BTreeSet<Place> =
            places.iter().copied().filter(|&(page, at)| pages[page].at(at).iter().any(Line::has_answer)).collect();
        let is_rival = |a: &Message, b: &Message| {
            b.has_answer
                && a.places.is_disjoint(&b.places)
                && !a.sense.agrees_with(&b.sense)
                && !are_asked_for(pages, a, b)
        };
        let is_choice = |(shape, message): &(&String, &Message)| {
            if reference.and_then(|all| all.get(&situation)).is_some_and(|known| known.contains_key(*shape)) {
                return true;
            }
            let is_always = message.places.len() == places.len();
            let repeats = !message.has_answer && counts[shape.as_str()].len() > 1 && messages.len() > 1;
            match message.has_answer {
                _ if is_always && !repeats && !is_shuffled(pages, message, &fixed, shape) => false,
                _ if fixed.contains(*shape) || (situation != START && at_start.contains(*shape)) => false,
                true => reference.is_some() || messages.values().any(|other| is_rival(message, other)),
                false => reference.is_some() || message.places != answered,
            }
        };
        let chosen: HashSet<String> = messages.iter().filter(is_choice).map(|(shape, _)| shape.clone()).collect();
        messages.retain(|shape, _| chosen.contains(shape));
        all.insert(situation, messages);
    }
    let shows_nothing = |pages: &[Page]| pages.iter().flat_map(|page| &page.lines).all(|line| !line.has_answer());
    let is_guessing = match reference {
        Some(messages) => messages.values().flat_map(BTreeMap::values).any(|message| message.places.is_empty()),
        None => all.values().all(BTreeMap::is_empty) && shows_nothing(pages),
    };
    for page in pages {
        for line in page.lines.iter_mut().filter(|line| line.role == Role::Wording && line.has_words()) {
            let (situation, messages) = (page.situations[line.at], all.entry(page.situations[line.at]).or_default());
            // Where the cases show no value and no choice, all that is said in reply is taken for the answer.
            if is_guessing && situation != START && !at_start.contains(&line.shape) {
                let message = Message { sense: Sense::of(&line.wording()), places: BTreeSet::new(), has_answer: false };
                messages.entry(line.shape.clone()).or_insert(message);
            }
            line.role = if messages.contains_key(&line.shape) { Role::Message } else { Role::Wording };
        }
    }
    all
}

/// Whether the input itself chooses between two labels, as `+` and `*` choose between `Sum:` and `Product:`.
fn are_asked_for(pages: &[Page], a: &Message, b: &Message) -> bool {
    let keys = |message: &Message| {
        let of_place = |&(page, at): &Place| {
            let page: &Page = &pages[page];
            let is_offered =
                |key: &str| page.lines.iter().take_while(|line| line.step < at).any(|line| line.text.contains(key));
            let is_key = |key: &&str| key.parse::<f64>().is_err() || (key.len() == 1 && is_offered(key));
            let typed = page.typed[at.saturating_sub(8)..=at].iter().flat_map(|line| line.split_whitespace()).take(20);
            typed.enumerate().filter(|(_, key)| is_key(key)).collect::<BTreeSet<_>>()
        };
        message.places.iter().map(of_place).reduce(|all, next| &all & &next).unwrap_or_default()
    };
    let theirs = keys(b);
    keys(a).iter().any(|own| theirs.iter().any(|other| other.0 == own.0 && other.1 != own.1))
}

/// Whether a line that every step has is one of several answers in a row, whose order changes.
fn is_shuffled(pages: &[Page], message: &Message, fixed: &HashSet<String>, shape: &str) -> bool {
    let one_step_each = message.places.len() == pages.len()
        && pages.iter().all(|page| page.situations.len() == pages[0].situations.len());
    pages.len() > 1 && one_step_each && !message.has_answer && !fixed.contains(shape)
}
