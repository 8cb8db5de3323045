//! The little English that is needed to tell what a message says. What it cannot tell becomes a question.

use std::collections::BTreeSet;

const FILLERS: &str = "a an the is are was were be been it its it's this that that's these there there's you your you're \
    you've i we has have had of to in at for and or as by with do does did so will would can could please";
const NEGATIONS: &str = "not no never none neither nor cannot false non isnt doesnt dont cant wasnt arent";
const AFFIRMATIONS: &str = "yes true";
const REFUSALS: &str =
    "invalid error illegal sorry must cannot can't impossible unknown wrong bad oops undefined again";
const REQUESTS: &str = "enter please type input choose select give insert provide press pick what which how";
/// Words that a prefix turns into their opposites.
const OPPOSED: &str = "valid correct equal even sorted balanced possible available sufficient eligible divisible known \
    successful legal safe perfect complete locked";
const LEAST: &str = "min minimum smallest lowest least smaller lower low shortest coldest worst";
const MOST: &str =
    "max maximum largest highest greatest biggest larger higher greater bigger high longest hottest best";
/// Words that say the same in a message or a label. "Higher" is none: it may describe a guess, or ask for the next.
const SYNONYMS: [&str; 10] = [
    "sum total",
    "average mean avg",
    "low small little",
    "high big large",
    "tie tied draw",
    "win wins won winner",
    "lose loses lost",
    "root roots solution solutions",
    "sufficient enough",
    "funds money",
];
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

fn among(list: &str, word: &str) -> bool {
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The words of a text, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let words =
        text.split(|c: char| !c.is_alphabetic() && !"'’".contains(c)).map(|word| word.trim_matches(['\'', '’']));
    words.filter(|word| !word.is_empty()).map(|word| word.to_lowercase().replace('’', "'"))
}

pub fn is_filler(word: &str) -> bool {
    among(FILLERS, word)
}

fn is_negation(word: &str) -> bool {
    among(NEGATIONS, word) || word.ends_with("n't")
}

/// Whether a word says yes or no, and nothing else.
pub fn is_polar(word: &str) -> bool {
    is_negation(word) || among(AFFIRMATIONS, word)
}

/// Whether a line reads like a request for input.
pub fn asks(line: &str) -> bool {
    line.trim_end().ends_with([':', '?', '>']) || words(line).next().is_some_and(|first| among(REQUESTS, &first))
}

/// Whether a line turns something down.
pub fn refuses(line: &str) -> bool {
    words(line).any(|word| among(REFUSALS, &word))
}

/// A word without the ending of its plural or its tense.
fn stem(word: &str) -> &str {
    let cut = |word: &'_ str, ending: &str| word.strip_suffix(ending).map(str::len).filter(|left| *left >= 3);
    let length = ["ing", "ed", "s"].iter().find_map(|ending| cut(word, ending).filter(|_| !word.ends_with("ss")));
    let word = &word[..length.unwrap_or(word.len())];
    &word[..cut(word, "e").unwrap_or(word.len())]
}

/// The words of a text, as they would stand beside any number: "is 1 penny" and "are 2 pennies" give the same.
pub fn singular(text: &str) -> impl Iterator<Item = String> {
    let words = words(text).filter(|word| !among("is are was were has have", word));
    words.map(|word| word.strip_suffix("ies").map_or_else(|| stem(&word).to_owned(), |rest| format!("{rest}y")))
}

/// The number that a word spells.
pub fn number(word: &str) -> Option<usize> {
    let word = word.to_ascii_lowercase();
    NUMBERS.split(' ').position(|name| name == word).or((word == "no").then_some(0))
}

fn usual(word: &str) -> &str {
    SYNONYMS.iter().find(|same| among(same, word)).and_then(|same| same.split(' ').next()).unwrap_or(word)
}

/// The words of a label. All words for the least, or for the most, count as one.
pub fn label(text: &str) -> Vec<String> {
    let one = |word: String| match word.as_str() {
        word if among(LEAST, word) => "min".to_owned(),
        word if among(MOST, word) => "max".to_owned(),
        word => stem(usual(word)).to_owned(),
    };
    words(text).filter(|word| !is_filler(word) || text.trim().len() <= 3).map(one).collect()
}

/// Whether two stems are one word, but for a slip of the pen.
pub fn alike(a: &str, b: &str) -> bool {
    a == b || (a.len().min(b.len()) >= 5 && strsim::damerau_levenshtein(a, b) <= 1)
}

/// What a message says.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sense {
    /// Each word that carries meaning, and whether its clause denies it.
    pub claims: BTreeSet<(String, bool)>,
    /// All its words in their order, which alone tells "a beats b" from "b beats a".
    pub words: Vec<String>,
    pub says_no: bool,
    pub says_yes: bool,
    pub refuses: bool,
}

impl Sense {
    pub fn of(text: &str) -> Self {
        let text = &text.replace(".m.", "m").replace(".M.", "M");
        // Two messages with no line break between them are still two.
        let ends = |at: usize, c: char| c.is_uppercase() && text[..at].ends_with(char::is_lowercase);
        let text: &String =
            &text.char_indices().flat_map(|(at, c)| ends(at, c).then_some('\n').into_iter().chain([c])).collect();
        let in_order = words(text).filter(|word| word != "the").map(|word| stem(&word).to_owned()).collect();
        let mut sense = Self { words: in_order, refuses: refuses(text), ..Self::default() };
        for clause in text
            .split([',', '.', '!', ';', '\n', '(', ')'])
            .flat_map(|part| part.split(" and "))
            .flat_map(|part| part.split(" but "))
        {
            let denied = words(clause).any(|word| is_negation(&word));
            sense.says_no |= denied;
            sense.says_yes |= words(clause).any(|word| among(AFFIRMATIONS, &word));
            for word in words(clause).filter(|word| !is_filler(word) && !is_polar(word)) {
                let bare = ["in", "un", "im", "il"]
                    .iter()
                    .find_map(|it| word.strip_prefix(it).filter(|rest| among(OPPOSED, rest)));
                sense.says_no |= bare.is_some();
                sense.claims.insert((stem(usual(bare.unwrap_or(&word))).to_owned(), denied != bare.is_some()));
            }
        }
        sense
    }

    pub fn has(&self, (word, denied): &(String, bool)) -> bool {
        self.claims.iter().any(|claim| claim.1 == *denied && alike(&claim.0, word))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.claims.iter().any(|claim| alike(&claim.0, word))
    }

    /// Whether two messages say the same, and do not only have the same words in another order.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_reordered = self.words != other.words
            && self.words.iter().collect::<BTreeSet<_>>() == other.words.iter().collect()
            && self.words.len() == other.words.len();
        (&self.claims, self.says_no) == (&other.claims, other.says_no) && !is_reordered
    }

    /// Whether two messages are about the same, whether they affirm or deny it.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        self.claims.iter().all(|claim| other.mentions(&claim.0))
            && other.claims.iter().all(|claim| self.mentions(&claim.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negation_reaches_as_far_as_its_clause() {
        let denies = |text: &str, word: &str| Sense::of(text).has(&(word.into(), true));
        assert!(
            denies("1900 isn't a leap year", "leap")
                && denies("Leap year? False", "leap")
                && denies("Invalid", "valid")
        );
        assert!(!denies("No, it is odd", "odd") && !denies("It is not invalid", "valid") && !denies("Input", "put"));
    }
}
