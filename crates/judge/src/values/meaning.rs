//! Whether a student's words say what one of the reference's messages says. The evidence is contrast: a word that tells
//! the reference's messages apart, such as `even`, tells the student's apart too.

use super::lexicon::{self, Class, fold};
use super::play;
use super::read::Line;
use super::slots::Slots;
use super::template::Word;

/// The most words of a message that are read.
const MOST_WORDS: usize = 60;

/// The stem of a word, and whether it is negated. `not even` gives `("even", true)`.
pub type Claim = (String, bool);

/// What some lines say.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Sense {
    /// The claims in the order printed. Only the order tells `red beats blue` from `blue beats red`.
    pub claims: Vec<Claim>,
    pub says_no: bool,
    pub says_yes: bool,
}

impl Sense {
    /// The sense of some lines. It is made from their words and their values, except for echoes of the input, computed
    /// numbers and the options of a game.
    pub fn of(lines: &[&Line], slots: &Slots) -> Self {
        let mut sense = Self::default();
        for line in lines {
            let named = line.values.iter().filter(|it| !it.is_option).filter(|it| {
                it.is_literal || (it.number.is_none() && !slots[&it.slot].is_echo()) || slots[&it.slot].may_be_name()
            });
            let named = named.map(|value| (value.range.start, fold(line.text_of(value))));
            let words = line.words.iter().take(4 * MOST_WORDS).filter(|word| play::is_telling(line, word));
            let words = words.map(|word| (word.start, word.text.clone()));
            let mut words: Vec<(usize, String)> = words.take(MOST_WORDS).chain(named.take(MOST_WORDS)).collect();
            words.sort();
            let in_one_clause = |(a, _): &(usize, String), (b, _): &(usize, String)| {
                let between = &line.text[*a..*b];
                let is_abbreviation = between.len() == 2;
                is_abbreviation
                    || !(between.contains([',', '.', '!', ';', '('])
                        || between.contains(" and ")
                        || between.contains(" but "))
            };
            for clause in words.chunk_by(in_one_clause) {
                // A negation denies what follows it, or all of the clause if it comes last: `Leap year? False`.
                let negation = clause.iter().position(|(_, word)| lexicon::is(Class::Negation, word));
                let denied_from = negation.map(|at| if at + 1 == clause.len() { 0 } else { clause[at].0 });
                sense.says_no |= negation.is_some();
                sense.says_yes |= clause.iter().any(|(_, word)| lexicon::is(Class::Affirmation, word));
                let first = sense.claims.len();
                for (start, word) in clause.iter().filter(|(_, word)| !lexicon::is_polar(word)) {
                    let ((stem, has_prefix), is_denied) =
                        (lexicon::claim(word), denied_from.is_some_and(|from| from <= *start));
                    sense.says_no |= has_prefix;
                    sense.claims.push((stem, is_denied != has_prefix));
                }
                // `The winner is: computer` says that the computer wins.
                if let ([.., (_, word), _], [.., outcome, who]) = (clause, &mut sense.claims[first..])
                    && word == "winner"
                    && lexicon::is_party(&who.0)
                {
                    std::mem::swap(outcome, who);
                }
                play::address_the_player(&mut sense.claims[first..]);
                let hints = clause.iter().filter_map(|(start, word)| play::hint(&line.text[..*start], word));
                sense.claims.extend(hints.filter(|_| negation.is_none()).map(|stem| (stem.to_owned(), false)));
            }
        }
        sense
    }

    /// The sense of each sentence of a line, from its words alone.
    pub fn of_sentences(line: &Line, slots: &Slots) -> Vec<Self> {
        let in_one = |a: &Word, b: &Word| !line.text[a.start..b.start].contains(['.', '!']);
        let of = |words: &[Word]| {
            Self::of(&[&Line { text: line.text.clone(), words: words.to_vec(), ..Line::default() }], slots)
        };
        line.words[..line.words.len().min(MOST_WORDS)].chunk_by(in_one).map(of).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.claims.is_empty() && !self.says_no && !self.says_yes
    }

    /// Returns 2 if this sense has exactly the given claim, 1 if it has the claim in a similar word, and 0 otherwise.
    fn has(&self, (stem, denied): &Claim) -> u8 {
        let likeness = |own: &Claim| u8::from(lexicon::alike(&own.0, stem)) + u8::from(own.0 == *stem);
        self.claims.iter().filter(|own| own.1 == *denied).map(likeness).max().unwrap_or(0)
    }

    pub fn mentions(&self, stem: &str) -> bool {
        self.claims.iter().any(|own| lexicon::alike(&own.0, stem))
    }

    /// How many of its words `other` has too.
    pub fn shared(&self, other: &Self) -> usize {
        self.claims.iter().filter(|(stem, _)| other.mentions(stem)).count()
    }

    /// The claims that `other` does not make.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Claim> {
        self.claims.iter().filter(|claim| !other.claims.contains(claim))
    }

    /// Whether it denies what `other` affirms, or the other way round, and does not say both.
    pub fn contradicts(&self, other: &Self) -> bool {
        let flipped = |claim: &Claim| other.has(&(claim.0.clone(), !claim.1)) > 0 && other.has(claim) == 0;
        self.says_no != other.says_no && self.claims.iter().any(flipped)
    }

    /// Whether this sense has the opposite of a word in `other`, such as `loses` for `wins`.
    pub fn has_opposite_of(&self, other: &Self) -> bool {
        let replaces = |own: &Claim, theirs: &Claim| {
            lexicon::are_opposites(&own.0, &theirs.0)
                && own.1 == theirs.1
                && !self.mentions(&theirs.0)
                && !other.mentions(&own.0)
        };
        self.claims.iter().any(|own| other.claims.iter().any(|theirs| replaces(own, theirs)))
    }

    /// If this sense differs from `other` by one replaced word, returns the stems of the old word and the new. For
    /// `Access denied` against `Access granted`, these are the stems of `granted` and `denied`. The words that both
    /// share are then no evidence that they mean the same.
    pub fn replaced_word<'a>(&'a self, other: &'a Self) -> Option<[&'a str; 2]> {
        let lone = |a: &'a Self, b: &Self| {
            let mut own = a.claims.iter().filter(|(stem, _)| !b.mentions(stem));
            own.next().filter(|_| own.next().is_none()).map(|(stem, _)| stem.as_str())
        };
        Some([lone(other, self)?, lone(self, other)?]).filter(|_| self.shared(other) > 0)
    }

    fn pairs(&self) -> impl Iterator<Item = (&Claim, &Claim)> {
        self.claims
            .iter()
            .enumerate()
            .flat_map(|(at, first)| self.claims[at + 1..].iter().map(move |later| (first, later)))
    }
}

/// A student's phrase, held against two of the reference's messages.
pub struct Contrast<'a> {
    pub own: &'a Sense,
    /// What the program says for the other outcome. Words that it prints for both, such as `number` in `even number`
    /// and `odd number`, are ignored.
    pub others: &'a [&'a Sense],
    /// The two messages are the only outcomes, so that to deny one is to affirm the other.
    pub is_only_rival: bool,
    /// Whether only one of the reference's messages has this stem. Such a word counts double.
    pub is_unique: &'a dyn Fn(&str) -> bool,
    /// The words of the reference's prompts. A program's message may omit such a word: after the prompt
    /// `Level of an alarm`, it need not repeat `alarm`.
    pub prompts: &'a Sense,
}

impl Contrast<'_> {
    /// How much speaks for `wanted` and against `rival`.
    pub fn evidence(&self, wanted: &Sense, rival: &Sense) -> usize {
        if let Some(first) = self.first_named(wanted, rival) {
            return usize::from(wanted.has(first) > rival.has(first));
        }
        let denies_rival =
            |claim: &Claim| claim.1 && rival.has(&(claim.0.clone(), false)) > 0 && !wanted.mentions(&claim.0);
        let speaks_for_it =
            |claim: &&Claim| wanted.has(claim) > rival.has(claim) || (self.is_only_rival && denies_rival(claim));
        let by_words: usize =
            self.telling().filter(speaks_for_it).map(|claim| 1 + usize::from((self.is_unique)(&claim.0))).sum();
        let adds_nothing = wanted.beyond(rival).all(|(stem, _)| self.prompts.mentions(stem) && !(self.is_unique)(stem))
            && wanted.says_no == rival.says_no;
        let by_form = || adds_nothing && (self.has_order_of(wanted, rival) || self.lacks_what_is_added(wanted, rival));
        if by_words > 0 { by_words } else { usize::from(self.answers_alike(wanted, rival) || by_form()) }
    }

    fn telling(&self) -> impl Iterator<Item = &Claim> {
        self.own.claims.iter().filter(|claim| self.others.iter().all(|other| !other.claims.contains(claim)))
    }

    /// The first distinguishing word, if the program's phrases differ only in word order. In
    /// `The first is larger than the second` and its reverse, the word that comes first decides the meaning.
    fn first_named(&self, wanted: &Sense, rival: &Sense) -> Option<&Claim> {
        let tells = |claim: &&Claim| wanted.has(claim) != rival.has(claim);
        let first = self.own.claims.iter().find(tells).filter(|_| self.telling().filter(tells).count() == 0)?;
        let is_reverse = |other: &&Sense| {
            other.beyond(self.own).filter(tells).count() == 0
                && other.claims.iter().find(tells).is_some_and(|it| it != first)
        };
        self.others.iter().any(is_reverse).then_some(first)
    }

    /// Whether the phrase is a bare yes or no that agrees with `wanted`, such as `Yes` for `It is a leap year`.
    fn answers_alike(&self, wanted: &Sense, rival: &Sense) -> bool {
        let own = self.own;
        let is_bare = self.telling().all(|claim| !wanted.mentions(&claim.0) && !rival.mentions(&claim.0));
        let is_yes_or_no = own.says_yes != own.says_no && (own.says_yes || self.telling().next().is_none());
        let agrees = own.says_no == wanted.says_no && wanted.says_no != rival.says_no;
        self.is_only_rival && agrees && is_bare && is_yes_or_no
    }

    /// `Red beats blue` and `Blue beats red` differ only in their order.
    fn has_order_of(&self, wanted: &Sense, rival: &Sense) -> bool {
        let is_reversed = |(a, b): (&Claim, &Claim)| rival.pairs().any(|pair| pair == (b, a));
        rival.beyond(wanted).next().is_none()
            && wanted.pairs().any(|pair| is_reversed(pair) && self.own.pairs().any(|it| it == pair))
    }

    /// Whether the phrase lacks the word that `rival` adds to `wanted`. This tells `is a leap year` from
    /// `is not a leap year` in a language whose word for `not` is missing from the lexicon.
    fn lacks_what_is_added(&self, wanted: &Sense, rival: &Sense) -> bool {
        let has_added_word = |sense: &Sense| rival.beyond(wanted).any(|claim| sense.has(claim) > 0);
        let has_last_word = wanted.claims.last().is_some_and(|claim| self.own.has(claim) > 0);
        let adds_it_elsewhere = self.own.shared(wanted) > 0 && self.others.iter().any(|other| has_added_word(other));
        let is_only_phrase_with_it = has_last_word
            && self.others.iter().all(|other| other.shared(wanted) == 0)
            && rival.beyond(wanted).next().is_some();
        !has_added_word(self.own) && (adds_it_elsewhere || is_only_phrase_with_it)
    }
}
