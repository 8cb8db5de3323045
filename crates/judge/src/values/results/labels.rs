//! Finds results whose values are right, but stand in the wrong order or under the wrong labels.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{MOST_COMPARED, MOST_SEARCHED, Results};
use crate::values::lexicon::{self, Class, are_opposites, stem};
use crate::values::mapping::{Item, Items, agree, shared_words};
use crate::values::messages::Demand;
use crate::values::rule::Rule;
use crate::values::template::{Value, label};

impl Results<'_> {
    /// The slots of a round whose values are right, but in another order that their labels do not explain.
    pub(super) fn misplaced(&self, items: &Items<'_>) -> HashMap<u64, Rule> {
        let firsts = items.wanted_by_slot.values().map(|wanted| &items.wanted[wanted[0]]);
        let firsts =
            firsts.filter(|item| self.reference.is_result(item.value)).filter_map(|item| Some((item, item.partner?)));
        let firsts: Vec<(&Item<'_>, usize)> =
            firsts.take(if self.leniency.any_order { 0 } else { MOST_COMPARED }).collect();
        let place = |item: &Item<'_>| (item.line_index, item.value.range.start);
        let mut misplaced = HashMap::new();
        for (&(a, to_a), &(b, to_b)) in firsts.iter().flat_map(|a| firsts.iter().map(move |b| (a, b))) {
            let (own_a, own_b) = (&items.printed[to_a], &items.printed[to_b]);
            let are_told_apart = a.value.number.is_some() != b.value.number.is_some()
                || self.reference.slots[&a.value.slot].is_list != self.reference.slots[&b.value.slot].is_list;
            if place(a) >= place(b) || to_a < to_b || a.line.key_of(a.value) == b.line.key_of(b.value) || are_told_apart
            {
                continue;
            }
            let (straight, _) = label_evidence([a, b], [own_a, own_b]);
            let has_labels = own_a.value.label != own_b.value.label || own_a.line.shape != own_b.line.shape;
            if straight == [0, 0] && (a.value.number.is_some() || !has_labels) {
                // Two values in a sentence of the program's own may be explained by its words; three in a row are a list.
                let is_sequence =
                    a.line.values.iter().filter(|it| it.group == b.value.group && it.group == a.value.group).count()
                        > 2;
                let is_own_sentence = !own_a.line.words.is_empty() && own_a.line.shape != a.line.shape && !is_sequence;
                let has_heading =
                    own_a.line.words.is_empty() && !own_a.value.label.is_empty() && a.value.label != b.value.label;
                let rule =
                    if has_labels || is_own_sentence || has_heading { Rule::UnknownLabels } else { Rule::WrongOrder };
                misplaced.extend([(a.value.slot, rule), (b.value.slot, rule)]);
            }
        }
        misplaced
    }

    /// Finds a wrong value under the label of `wanted`, when the matching `partner` is only an echo of earlier input.
    /// If `Popped 9` is expected and the program prints `Popped 4`, its earlier `Pushed 9` does not count as the
    /// answer.
    pub(super) fn in_its_place<'i>(
        &self,
        items: &'i Items<'i>,
        wanted: &Item<'_>,
        partner: &Item<'_>,
    ) -> Option<&'i Item<'i>> {
        let is_earlier_echo = partner.is_typed && partner.line.step < wanted.line.step;
        if !is_earlier_echo || partner.value.slot == wanted.value.slot || wanted.line.words.is_empty() {
            return None;
        }
        let own = items.printed_by_slot.get(&wanted.value.slot)?.iter().take(MOST_SEARCHED);
        own.map(|index| &items.printed[*index])
            .find(|it| it.line.step == wanted.line.step && !agree(wanted, it, &[], self.leniency))
    }

    /// The slots whose holders have each other's labels, or a label with the opposite meaning.
    pub(super) fn swapped_labels(&self) -> HashMap<u64, Rule> {
        let mut examples: BTreeMap<u64, (&Item<'_>, &Item<'_>)> = BTreeMap::new();
        let mut mislabelled: BTreeMap<u64, bool> = BTreeMap::new();
        let mut coincide: BTreeSet<u64> = BTreeSet::new();
        for items in &self.mapping.items {
            for item in items.wanted.iter().filter(|item| self.reference.is_result(item.value)).take(100) {
                let own = item.partner.map(|partner| &items.printed[partner]);
                if let Some(own) = own.filter(|own| self.holders(item.value.slot).first() == Some(&own.value.slot)) {
                    examples.entry(item.value.slot).or_insert((item, own));
                    *mislabelled.entry(item.value.slot).or_insert(true) &=
                        has_label_elsewhere(items, item, own) || has_other_unit(items, item, own);
                } else if own.is_none() {
                    coincide.insert(item.value.slot);
                }
            }
        }
        examples.retain(|slot, _| !coincide.contains(slot));
        let mut swapped = HashMap::new();
        for (&slot, &(a, own_a)) in examples.iter().take(4 * MOST_COMPARED) {
            let (label, own) = (&a.value.label, &own_a.value.label);
            let is_choice = self.reference.demand(a.line) == Demand::Meaning;
            let is_opposite = |word: &String| {
                !own.contains(word) && own.iter().any(|it| are_opposites(it, word) && !label.contains(it))
            };
            if label.iter().any(is_opposite) || differs_by_negation(label, own) || mislabelled[&slot] {
                swapped.entry(slot).or_insert(Rule::UnknownLabels);
            }
            for (_, &(b, own_b)) in examples.iter().filter(|(other, _)| **other != slot).take(4 * MOST_COMPARED) {
                let (straight, crossed) = label_evidence([a, b], [own_a, own_b]);
                if crossed.iter().all(|count| *count > 0) && crossed[0] + crossed[1] >= straight[0] + straight[1] {
                    swapped.insert(slot, if straight == [0, 0] { Rule::SwappedLabels } else { Rule::UnknownLabels });
                } else if *own == b.value.label && own != label && !label.is_empty() && !own.is_empty() && !is_choice {
                    swapped.entry(slot).or_insert(Rule::UnknownLabels);
                }
            }
        }
        swapped
    }
}

/// The word that follows a number, in a line where a word follows each: `hours` in `2 hours, 5 minutes`.
fn unit<'a>(item: &Item<'a>) -> Option<&'a str> {
    let line = item.line;
    let after = |value: &Value| {
        let word = line.words.get(line.words.partition_point(|word| word.start < value.range.end))?;
        (value.number.is_some() && line.text[value.range.end..word.start].trim().is_empty()).then_some(&*word.text)
    };
    after(line.values.last()?)
        .and(after(item.value))
        .filter(|word| word.len() == 1 || !lexicon::is(Class::Filler, word))
}

/// Whether a value has the unit of `wanted`, or its initial.
fn has_unit_of(own: &Item<'_>, wanted: &Item<'_>) -> bool {
    unit(own).zip(unit(wanted)).is_some_and(|(a, b)| stem(a) == stem(b) || is_initial(a, b))
}

/// Whether `own` has the unit of another of the reference's values, and not that of `wanted`: `154 kg` for `70 kg = 154 lb`.
fn has_other_unit(items: &Items<'_>, wanted: &Item<'_>, own: &Item<'_>) -> bool {
    let mut others = items.wanted.iter().take(MOST_SEARCHED);
    unit(wanted).is_some() && !has_unit_of(own, wanted) && others.any(|other| has_unit_of(own, other))
}

/// Whether two labels have the same words but for a negation, as `Passed` and `Not passed` have.
fn differs_by_negation(a: &[String], b: &[String]) -> bool {
    let [(denials_a, words_a), (denials_b, words_b)]: [(Vec<_>, Vec<_>); 2] =
        [a, b].map(|label| label.iter().partition(|word| lexicon::is(Class::Negation, word)));
    denials_a.len() != denials_b.len() && words_a == words_b && !words_a.is_empty()
}

/// Whether one of two words is the first letter of the other.
fn is_initial(a: &str, b: &str) -> bool {
    (a.len() == 1 && b.starts_with(a)) || (b.len() == 1 && a.starts_with(b))
}

/// Whether the label of `wanted` stands beside another value of the program's, and not beside `own`, which is right:
/// `Area: 6.28` and `Circumference: 3.14` for `Area: 3.14`.
fn has_label_elsewhere(items: &Items<'_>, wanted: &Item<'_>, own: &Item<'_>) -> bool {
    let label = &wanted.value.label;
    let mut others = items.printed.iter().take(MOST_SEARCHED).filter(|it| it.line.is_reply() && !it.value.is_literal);
    let has_it = |it: &Item<'_>| {
        it.value.label == *label
            && !it.is_typed
            && it.line_index != own.line_index
            && it.line.key_of(it.value) != own.line.key_of(own.value)
    };
    !label.is_empty() && shared_words(label, &own.value.label) == 0 && others.any(has_it)
}

/// Compares the labels of two results with the labels of the program's values for them, using only the words in which
/// the two labels differ. Returns how many words each value shares with its own result's label, and then how many it
/// shares with the other's.
fn label_evidence(wanted: [&Item<'_>; 2], printed: [&Item<'_>; 2]) -> ([usize; 2], [usize; 2]) {
    // Where two labels are the same, the other words of their lines may differ. All the words of a line count, too, where
    // each result has a line to itself.
    let are_apart = |[a, b]: [&Item<'_>; 2]| {
        a.line_index != b.line_index && a.value.number.is_some() && !a.line.words.is_empty() && !b.line.words.is_empty()
    };
    let has_one_result = |item: &Item<'_>| item.line.values.len() == 1;
    let is_by_line = wanted[0].value.label == wanted[1].value.label
        || (are_apart(wanted) && are_apart(printed) && wanted.into_iter().all(has_one_result));
    let words = |item: &Item<'_>| {
        let mut words = if is_by_line { label(&item.line.words) } else { Vec::new() };
        words.extend(item.value.label.iter().filter(|word| !words.contains(word)).cloned().collect::<Vec<_>>());
        words
    };
    let telling = |items: [&Item<'_>; 2], which: usize| -> Vec<String> {
        let other = words(items[1 - which]);
        words(items[which]).into_iter().filter(|word| !other.contains(word)).collect()
    };
    let shared = |own: usize, theirs: usize| {
        let (own, theirs) = (telling(printed, own), telling(wanted, theirs));
        shared_words(&own, &theirs).max(usize::from(matches!((&own[..], &theirs[..]), ([a], [b]) if is_initial(a, b))))
    };
    ([shared(0, 0), shared(1, 1)], [shared(0, 1), shared(1, 0)])
}
