//! Finds the key with which a program offers what a line of the script chooses.

use std::sync::LazyLock;

use framegrade_judge::values::lexicon::fold;
use regex::Regex;

use super::words::{self, Word};
use crate::frames::dialogue::menu::{self, Entry};
use crate::play::dialogue::asides;

/// Words that a prompt offers with no keys: `left or right`, `red, yellow or blue`.
static ALTERNATIVES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\p{L}+, *)*\p{L}+,? (?:or|ou|o|veya) \p{L}+|\(\p{L}+(?:, *\p{L}+)+\)").expect("a valid pattern")
});

static ENCLOSED_SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"['"(\[] ?([-+*/]) ?['")\]]"#).expect("a valid pattern"));

/// A key after its label, as in `Rock-1` or `Paper: 2`.
static TRAILING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\p{L}+) *(?:[-:=(\[]|-+>|=>) *(\d+)").expect("a valid pattern"));

/// A line of a menu, as in `2. 12%` or `b) 15`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\W*(\w)[.):\]]\s+(.+)").expect("a valid pattern"));

/// What stands between a result and its source, as in `Celsius from Fahrenheit` or `C <- F`.
static FROM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\bfrom\b|\bgiven\b|<[-=]+ |←").expect("a valid pattern"));
static TO: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\b(in)?to\b|>|→").expect("a valid pattern"));

/// The most words of a source that are tried as its spelling of a key.
const MOST_SPELLINGS: usize = 300;

/// One of the answers among which a question chooses.
#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    pub text: String,
    /// The words of its label, and those of the key itself.
    pub meaning: Vec<Word>,
    pub affirms: Option<bool>,
    /// It heads a line of a menu, so its label is surely its own.
    pub is_listed: bool,
}

impl Key {
    /// A key that has no label.
    pub fn bare(text: &str) -> Self {
        Self { text: text.to_owned(), meaning: words::of_key(text), affirms: asides::polarity(text), is_listed: false }
    }

    /// The key for an answer that is a yes or a no, if it is one.
    pub fn yes_or_no(text: &str) -> Option<Self> {
        Some(Self { affirms: Some(asides::answer(text)?), ..Self::bare(text) })
    }

    pub fn is(&self, text: &str) -> bool {
        fold(&self.text) == fold(text)
    }

    /// Whether its label is written in initials, as `F to C` is. A lone letter, as in `Plan B`, is a name.
    pub fn has_initials(&self) -> bool {
        self.meaning.iter().filter(|word| word.is_ordinal()).count() > 1
    }

    /// Whether the two labels share a word, or one of them is written in the other's initials.
    pub fn shares_label(&self, other: &Self) -> bool {
        let is_short_for = |short: &Self, long: &Self| {
            let mut initials = short.meaning.iter().filter(|word| word.is_ordinal());
            short.has_initials() && initials.all(|it| long.meaning.iter().any(|word| word.text.starts_with(&it.text)))
        };
        self.meaning.iter().any(|word| word.is_in(&other.meaning))
            || is_short_for(self, other)
            || is_short_for(other, self)
    }

    /// Whether it stands for this word, by its label or as its initial.
    pub fn names(&self, word: &Word) -> bool {
        word.is_in(&self.meaning) || (self.meaning.is_empty() && word.text.starts_with(&fold(&self.text)))
    }

    /// The two things that its label names, if another of the `options` names them the other way round, as
    /// `Celsius to Fahrenheit` and `Fahrenheit to Celsius` do.
    pub fn sides(&self, options: &[Self]) -> Option<[Word; 2]> {
        let [.., from, to] = &self.meaning[..] else { return None };
        let is_reverse = |other: &Self| other.meaning.ends_with(&[to.clone(), from.clone()]);
        options.iter().any(is_reverse).then(|| [from.clone(), to.clone()])
    }

    /// How much speaks for one of the two being short for the other. A few letters, as `mi` has of `miles`, say more
    /// than an initial such as the `L` of `left`.
    fn abbreviation(&self, other: &Self) -> usize {
        let of = |short: &Self, long: &Self| {
            let (letters, word) = (fold(&short.text), fold(&long.text));
            if !letters.chars().all(char::is_alphabetic) {
                return 0;
            }
            if letters.len() == 1 && short.meaning.is_empty() {
                let is_named =
                    long.meaning.last().is_some_and(|last| last.text.len() > 1 && last.text.starts_with(&letters));
                return 2 * usize::from(
                    is_named || (word.starts_with(&letters) && (word.len() > 1 || long.meaning.is_empty())),
                );
            }
            let mut rest = word.chars();
            let is_within =
                letters.chars().next() == word.chars().next() && letters.chars().all(|it| rest.any(|own| own == it));
            3 * usize::from(letters.len() == 2 && word.len() > 2 && short.affirms.is_none() && is_within)
        };
        of(self, other).max(of(other, self))
    }

    /// A score for how likely two keys are to mean the same. Words in the same order count more, since
    /// `Celsius to Fahrenheit` and `Fahrenheit to Celsius` differ in nothing else.
    fn likeness(&self, other: &Self) -> usize {
        let telling = self.meaning.iter().filter(|word| !word.is_generic);
        let is_initial =
            |key: &Self, a: &Word, b: &Word| key.has_initials() && a.is_ordinal() && b.text.starts_with(&a.text);
        let agree = |own: &Word, theirs: &Word| {
            own.agrees(theirs) || is_initial(self, own, theirs) || is_initial(other, theirs, own)
        };
        let places: Vec<usize> =
            telling.filter_map(|word| other.meaning.iter().position(|it| agree(word, it))).collect();
        let in_order = places.windows(2).filter(|pair| pair[0] < pair[1]).count();
        let same_polarity = self.affirms.is_some() && self.affirms == other.affirms;
        4 * places.len() + 2 * in_order + self.abbreviation(other) + usize::from(same_polarity)
    }
}

/// The keys that a prompt offers, if it offers at least two. `entries` are those that were read in it.
pub fn offered(entries: &[Entry], text: &str) -> Vec<Key> {
    let of_entry = |entry: &Entry| {
        let mut meaning = if entry.label == entry.key { Vec::new() } else { label_words(entry, entries) };
        meaning.extend(words::of_key(&entry.key));
        // A label may show the sign for what it names, as `Take away (-)` does.
        meaning.extend(ENCLOSED_SIGN.captures_iter(&entry.label).flat_map(|found| words::of_key(&found[1])));
        Key {
            text: entry.key.clone(),
            meaning,
            affirms: asides::polarity_among(entry, entries),
            is_listed: entry.listed,
        }
    };
    // The `o` of `N o S` is Spanish for "or".
    let mut keys: Vec<Key> = entries.iter().filter(|entry| entry.listed || entry.key != "o").map(of_entry).collect();
    let is_listed = entries.iter().filter(|entry| entry.listed).count() > 1;
    let signs = signs(text);
    if !is_listed && signs.len() > 1 && signs[0].text == "+" {
        let times = keys.iter_mut().filter(|key| key.is("x") && signs.iter().all(|sign| sign.text != "*"));
        times.for_each(|key| key.meaning = words::of_key("*"));
        keys.splice(0..0, signs);
    }
    if keys.len() < 2 {
        let list = ALTERNATIVES.find_iter(text).last().map_or("", |found| found.as_str());
        let is_name = |word: &&str| !["", "or", "ou", "o", "veya"].contains(word);
        keys = list.split(|c: char| !c.is_alphabetic()).filter(is_name).map(Key::bare).collect();
    }
    keys
}

/// The words of an entry's label. If another entry has the same words, only their order tells the two apart. The
/// source then comes first, so that `Celsius from Fahrenheit` reads like `Fahrenheit to Celsius`.
fn label_words(entry: &Entry, entries: &[Entry]) -> Vec<Word> {
    let mut own = words::of(&entry.label);
    let is_twin = |other: &Entry| {
        let theirs = words::of(&other.label);
        other.key != entry.key && own.iter().all(|word| word.is_in(&theirs))
    };
    let source = FROM.find(&entry.label).map(|found| &entry.label[found.end()..]).filter(|rest| !TO.is_match(rest));
    if let Some(source) = source.filter(|_| entries.iter().any(is_twin)).map(words::of) {
        own.sort_by_key(|word| !source.contains(word));
    }
    own
}

/// The entries of a menu whose labels look like keys themselves, as those of `1. F to C` and `2. C to F` do. A key is
/// offered only once, so what stands on two lines belongs to the labels.
pub fn heading_lines(sentences: &[String]) -> Option<Vec<Entry>> {
    let listed: Vec<&String> = sentences.iter().filter(|sentence| menu::is_listed(sentence)).collect();
    let lines: Vec<Vec<Entry>> = listed.iter().map(|line| menu::entries(std::slice::from_ref(line))).collect();
    let is_repeated =
        |entry: &Entry| lines.iter().flat_map(|line| &line[1..]).filter(|it| it.key == entry.key).count() > 1;
    let head = |(text, line): (&&String, &Vec<Entry>)| {
        let label = text.split_once(&line[0].key).map_or("", |(_, rest)| rest).to_owned();
        Entry { key: line[0].key.clone(), label, listed: true }
    };
    lines.iter().flatten().any(is_repeated).then(|| listed.iter().zip(&lines).map(head).collect())
}

/// The lines that start with a key and a mark, whatever their labels are.
pub fn numbered(lines: &[String]) -> Vec<Entry> {
    let entry = |found: regex::Captures<'_>| Entry { key: found[1].into(), label: found[2].into(), listed: true };
    lines.iter().filter_map(|line| NUMBERED.captures(line)).map(entry).collect()
}

/// The keys of a menu whose labels come first. Results look the same, so it takes three keys that count up from 0 or 1.
pub fn trailing(text: &str) -> Vec<Key> {
    let of_entry = |found: regex::Captures<'_>| Key { meaning: words::of(&found[1]), ..Key::bare(&found[2]) };
    let keys: Vec<Key> = TRAILING.captures_iter(text).map(of_entry).collect();
    let counts_from = |first: usize| keys.iter().zip(first..).all(|(key, number)| key.text == number.to_string());
    if keys.len() > 2 && (counts_from(0) || counts_from(1)) { keys } else { Vec::new() }
}

/// The signs of arithmetic that stand alone in a text, and so draw no line.
pub fn signs(text: &str) -> Vec<Key> {
    let stands_alone = |sign: &&str| {
        let is_doubled = |at: usize| text[..at].ends_with(sign) || text[at + 1..].starts_with(sign);
        text.match_indices(sign).any(|(at, _)| !is_doubled(at))
    };
    ["+", "-", "*", "/"].into_iter().filter(stands_alone).map(Key::bare).collect()
}

/// The one of the program's `offered` keys that means `wanted`, one of the reference's `options`. Each of the two must
/// be the other's best match.
pub fn counterpart<'k>(wanted: &Key, options: &[Key], offered: &'k [Key]) -> Option<&'k Key> {
    let is_best_match = |key: &&Key| {
        let likeness = wanted.likeness(key);
        likeness > 0 && options.iter().all(|option| option.likeness(key) <= likeness)
    };
    offered.iter().rev().filter(is_best_match).max_by_key(|key| (wanted.likeness(key), key.is(&wanted.text)))
}

/// Whether a key's label matches another of the reference's options better than it matches `wanted`.
pub fn means_another(key: &Key, wanted: &Key, options: &[Key]) -> bool {
    options.iter().any(|option| option.likeness(key) > wanted.likeness(key))
}

/// The letter case in which a program may want its keys.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LetterCase {
    Lower,
    Capitalised,
    Upper,
}

impl LetterCase {
    pub const ALL: [Self; 3] = [Self::Lower, Self::Capitalised, Self::Upper];

    pub fn of(self, text: &str) -> String {
        let first = text.chars().next().map_or(0, char::len_utf8);
        match self {
            Self::Lower => text.to_lowercase(),
            Self::Capitalised => text[..first].to_uppercase() + &text[first..].to_lowercase(),
            Self::Upper => text.to_uppercase(),
        }
    }

    /// How a program spells a key in this letter case: as one of the string `literals` of its source, which may also
    /// be the key's initial or its whole word. For `red` that may be `Red`, and for `ft` it may be `feet`.
    /// `options` are the key and its rivals.
    pub fn spelling(self, key: &Key, options: &[Key], literals: &[String]) -> Option<String> {
        let is_word = |text: &&String| text.len() <= 30 && !text.is_empty() && text.chars().all(char::is_alphabetic);
        let own = literals.iter().filter(is_word).filter(|text| self.of(text) == **text);
        let own: Vec<Key> = own.take(MOST_SPELLINGS).map(|text| Key::bare(text)).collect();
        let is_yes = |other: &&Key| key.affirms == Some(true) && (other.is("y") || other.is("s"));
        let same = own.iter().find(|other| key.is(&other.text));
        let found = same.or_else(|| counterpart(key, options, &own)).or_else(|| own.iter().find(is_yes));
        found.map(|key| key.text.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frames::dialogue::prompt::Prompt;

    fn keys(text: &str) -> Vec<Key> {
        offered(&Prompt::read(&text.lines().map(str::to_owned).collect::<Vec<_>>()).entries, text)
    }

    #[test]
    fn a_key_is_found_by_its_label_its_initial_or_its_yes_or_no() {
        for (reference, typed, program, found) in [
            ("1. Add\n2. Subtract\n>", "2", "a) Difference\nb) Sum\n>", Some("a")),
            ("Operator (+ - * /):", "*", "1. Addition\n2. Multiplication\n>", Some("2")),
            ("1. Add\n2. Subtract\n>", "1", "Operator (+, -):", Some("+")),
            ("Operator (+ - * /):", "-", "1. Put together '+'\n2. Take away '-'\n>", Some("2")),
            ("rock or paper?", "paper", "Enter 1 for 'rock'.\nEnter 2 for 'paper'.\n>", Some("2")),
            ("Unit (ft/mi/m):", "m", "Unit (m/mi/ft):", Some("m")),
            ("Unit (ft/mi/m):", "m", "feet, miles or meters?", Some("meters")),
            ("Unit (ft/mi/m):", "ft", "feet, miles or meters?", Some("feet")),
            ("left or right?", "right", "Left or right? L or R", Some("R")),
            ("Hemisferio (N/S):", "S", "Hemisferio (Norte=1/Sur=2):", Some("2")),
            ("Mais algum (S/N)?", "S", "Another? [Y/N]", Some("Y")),
            (
                "1. Celsius to Fahrenheit\n2. Fahrenheit to Celsius\n>",
                "1",
                "1) Fahrenheit to Celsius\n2) Celsius to Fahrenheit\n>",
                Some("2"),
            ),
            ("1. Tea\n2. Coffee\n>", "1", "a) Juice\nb) Coffee\n>", None),
        ] {
            let (options, offered) = (keys(reference), keys(program));
            let wanted = options.iter().find(|key| key.is(typed)).unwrap();
            assert_eq!(counterpart(wanted, &options, &offered).map(|key| key.text.as_str()), found, "{program}");
        }
    }
}
