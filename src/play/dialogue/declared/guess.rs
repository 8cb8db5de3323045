//! Ranks the ways to answer a prompt by its wording. Trial runs then find which of them is right.

use super::notation::{self, Board};
use crate::frames::dialogue::menu::Entry;
use crate::frames::dialogue::prompt::Prompt;
use crate::frames::tokens::gist;
use crate::model::assignment::{DialogueInput, Field};
use crate::play::dialogue::search::Guess;

/// Words after which a mention may mean its opposite. `t` is the end of "don't".
const NEGATIONS: [&str; 8] = ["not", "t", "dont", "without", "instead", "rather", "skip", "than"];
/// Tried on a menu that shows no keys, after an option's own guesses.
const COMMON_KEYS: [&str; 6] = ["1", "2", "y", "n", "0", "3"];

/// The lines to type for one input.
#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    /// The lines as templates. `{name}` stands for a field's value. `{name:a b c}` types `a` for the value 1, `b` for
    /// 2, and so on. See [`notation`].
    pub lines: Vec<String>,
    /// Fields that count from 1, such as a row, are typed one lower.
    pub from_zero: bool,
    /// Fields are typed without their `ending`, such as a file name without `.txt`.
    pub short: bool,
    pub deviation: Option<Deviation>,
}

/// How a way to answer departs from the program's own words, or from the spec's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deviation {
    KeyMeansOther,
    OtherOrder,
    CountsFromZero,
    RowsFromBottom,
    Letter,
    SquareNumber,
    TileNumber,
    Direction,
}

impl Deviation {
    /// Whether the program takes another kind of thing than the spec names, and does not just count differently.
    pub fn is_other_notation(self) -> bool {
        matches!(self, Self::Letter | Self::SquareNumber | Self::TileNumber | Self::Direction)
    }
}

impl std::fmt::Display for Deviation {
    /// A clause about the program, which may follow "but".
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::KeyMeansOther => "its prompt gives that key another meaning",
            Self::OtherOrder => "it takes the values in another order than its prompt names them",
            Self::CountsFromZero => "it counts from 0 where it should count from 1",
            Self::RowsFromBottom => "it counts rows from the bottom",
            Self::Letter => "it takes a letter in place of a number",
            Self::SquareNumber => "it takes a square's number in place of a row and a column",
            Self::TileNumber => "it takes a tile's number in place of a row and a column",
            Self::Direction => "it takes a direction in place of a row and a column",
        })
    }
}

impl Form {
    pub fn of(lines: Vec<String>) -> Self {
        Self { lines, from_zero: false, short: false, deviation: None }
    }

    /// The lines to type for these values.
    pub fn filled(&self, input: &DialogueInput, values: &[String], board: Option<Board<'_>>) -> Vec<String> {
        let stem = |(field, value): (&Field, &String)| {
            let stem = field.ending.as_ref().filter(|_| self.short).and_then(|ending| value.strip_suffix(ending));
            stem.unwrap_or(value).to_owned()
        };
        let values: Vec<String> = input.fields.iter().zip(values).map(stem).collect();
        self.lines.iter().map(|line| notation::fill(line, input, &values, board, self.from_zero)).collect()
    }
}

/// The fields that a prompt mentions, in its order.
pub fn mentions(input: &DialogueInput, text: &str) -> Vec<usize> {
    let of_fields = input.fields.iter().enumerate();
    let mut places: Vec<(usize, usize)> =
        of_fields.flat_map(|(at, field)| field.words.find_iter(text).map(move |found| (found.start(), at))).collect();
    places.sort_unstable();
    places.into_iter().map(|(_, field)| field).collect()
}

/// How an input's values may be typed. One value a line comes first: it suits most ways of reading them.
pub fn forms(input: &DialogueInput, prompt: &Prompt) -> Vec<Guess<Form>> {
    let count = input.fields.len();
    let mut named = mentions(input, &prompt.text());
    let earlier = mentions(input, &prompt.lead);
    let agrees = earlier.first().is_none_or(|first| named.first() == Some(first));
    let sure = agrees && (1..=count).contains(&named.len()) && !prompt.signature.contains("first");
    if named.is_empty() {
        named = earlier;
    }
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|field| named.iter().position(|named| named == field).unwrap_or(usize::MAX));
    let holes: Vec<String> = order.iter().map(|&field| format!("{{{}}}", input.fields[field].name)).collect();
    let mut guesses = vec![Guess::worded(Form::of(holes.clone()), 0)];
    if count > 1 {
        let reversed: Vec<String> = holes.iter().rev().cloned().collect();
        let deviation = sure.then_some(Deviation::OtherOrder);
        guesses.push(Guess::worded(Form { deviation, ..Form::of(reversed.clone()) }, 2));
        for (between, cost) in [(" ", 1), (",", 2), ("", 4)] {
            guesses.push(Guess::worded(Form::of(vec![holes.join(between)]), cost));
            guesses.push(Guess::worded(Form { deviation, ..Form::of(vec![reversed.join(between)]) }, cost + 3));
        }
    }
    if input.fields.iter().any(|field| field.counts) {
        let deviation = Some(Deviation::CountsFromZero);
        let lower = |guess: &Guess<Form>| {
            Guess::worded(Form { from_zero: true, deviation, ..guess.value.clone() }, guess.cost + 3)
        };
        guesses.extend(guesses.iter().take(3).map(lower).collect::<Vec<_>>());
    }
    if input.fields.iter().any(|field| field.ending.is_some()) {
        guesses.push(Guess::worded(Form { short: true, ..Form::of(holes) }, 2));
    }
    guesses
}

/// The keys that may choose an option, but for those `taken` by the others.
pub fn keys(input: &DialogueInput, option: usize, prompt: &Prompt, taken: &[&str]) -> Vec<Guess<Form>> {
    let key = |key: &str| Form::of(vec![key.to_owned()]);
    let mut guesses = Vec::new();
    let has_own = prompt.entries.iter().any(|entry| fit(input, option, prompt, entry) == 2);
    for entry in &prompt.entries {
        let fit = fit(input, option, prompt, entry);
        let deviation = (has_own && fit == -2).then_some(Deviation::KeyMeansOther);
        let cost = [3, 2, 1, 0, 0][(fit + 2) as usize];
        let elsewhere = prompt.entries.len() > 1 && taken.len() + 1 == prompt.entries.len();
        for (more, spelt) in (0..).zip(spellings(&entry.key)) {
            let value = Form { deviation, ..key(&spelt) };
            guesses.push(Guess { value, cost: cost + 3 * more, blind: fit <= 0 && !elsewhere });
        }
    }
    if prompt.is_open_ended() {
        let other = prompt.entries.first().and_then(|entry| prompt.invalid_keys(&entry.key).into_iter().next());
        guesses.extend(other.map(|other| Guess::worded(key(&other), 1)));
    }
    if !prompt.is_menu() {
        let own = input.options[option].guesses.iter().map(String::as_str);
        // `heads, tails or q for quit` offers `heads` as plainly as it offers `q`.
        let is_shown = |own: &&str| {
            input.options[option].words.is_match(own) && prompt.signature.split(' ').any(|word| word == *own)
        };
        guesses.extend(own.clone().filter(is_shown).map(|own| Guess::worded(key(own), 0)));
        let least = if prompt.entries.is_empty() { 2 } else { 8 };
        guesses.extend((least..).zip(own.chain(COMMON_KEYS)).map(|(rank, own)| Guess::blind(key(own), rank / 2)));
    }
    guesses.retain(|guess| !taken.iter().any(|key| key.eq_ignore_ascii_case(&guess.value.lines[0])));
    guesses
}

/// A key as it is shown, and as a program may really want it.
fn spellings(key: &str) -> Vec<String> {
    let lower = key.to_lowercase();
    let mut all = vec![key.to_owned(), if lower == key { key.to_uppercase() } else { lower.clone() }];
    match lower.as_str() {
        "y" => all.push("yes".into()),
        "n" => all.push("no".into()),
        _ => all.insert(1, lower.chars().take(1).collect()),
    }
    all.dedup();
    all
}

/// How well an entry's words fit an option: from 2, surely, to -2, surely not.
pub fn fit(input: &DialogueInput, option: usize, prompt: &Prompt, entry: &Entry) -> i32 {
    let named = |text: &str| {
        let options = input.options.iter().enumerate();
        let mut named: Vec<_> = options.filter_map(|(at, of)| Some((of.words.find(text)?.start(), at))).collect();
        named.sort_unstable();
        let plain = named.len() == 1 && !gist(text).split(' ').any(|word| NEGATIONS.contains(&word));
        named.first().map(|&(_, first)| (if first == option { 1 } else { -1 }, plain))
    };
    match (named(&entry.label), entry.affirms()) {
        (Some((sign, true)), _) => sign * if entry.listed { 2 } else { 1 },
        (_, Some(affirms)) => {
            let asked = named(&prompt.question()).or_else(|| named(&prompt.lead).map(|(sign, _)| (sign, false)));
            let strength = |plain: bool| if plain && prompt.entries.len() == 2 { 2 } else { 1 };
            asked.map_or(0, |(sign, plain)| sign * strength(plain) * if affirms { 1 } else { -1 })
        }
        (Some((sign, false)), None) => sign,
        (None, None) => {
            let initial = entry.key.to_lowercase();
            let mut words = prompt.signature.split(' ').filter(|word| word.starts_with(&initial));
            words.find_map(named).map_or(0, |(sign, _)| sign)
        }
    }
}

/// What to type for the `reply` of a rule. A yes or a no becomes the prompt's key for it: `yes` becomes `1` at the
/// menu `1. Yes`, `2. No`.
pub fn in_its_terms(prompt: &Prompt, reply: &str) -> String {
    let affirms = Entry { key: reply.to_owned(), label: String::new(), listed: false }.affirms();
    let entry = prompt.entries.iter().find(|entry| affirms.is_some() && entry.affirms() == affirms);
    entry.map_or(reply, |entry| &entry.key).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(toml: &str) -> DialogueInput {
        toml::from_str(&format!("name = 'q'\nabout = 'q'\n{toml}")).unwrap()
    }

    fn prompt(text: &str) -> Prompt {
        Prompt::read(&text.lines().map(str::to_owned).collect::<Vec<_>>())
    }

    fn likeliest(guesses: Vec<Guess<Form>>) -> String {
        guesses.into_iter().min_by_key(|guess| guess.cost).unwrap().value.lines.join(";")
    }

    #[test]
    fn the_wording_of_a_menu_puts_the_right_key_first() {
        let drink = input("option = [{ name = 'tea', words = 'tea' }, { name = 'coffee', words = 'coffee' }]");
        for (text, tea, coffee) in [
            ("Would you like coffee?\n1. Yes\n2. No", "2", "1"),
            ("a) Coffee\nb) Tea\nChoice:", "b", "a"),
            ("1. Coffee 2. Tea", "2", "1"),
            ("Tea? (Y/N)", "Y", "N"),
            ("Coffee?\n(yes or no)", "no", "yes"),
            ("Some (C)offee or (T)ea?", "T", "C"),
            ("Coffee or tea (c/t)?", "t", "c"),
            ("Pick (0 = coffee, 1 = tea):", "1", "0"),
            ("Coffee (1) or tea (2)?", "2", "1"),
            ("For coffee enter 1.\nFor tea enter 2.", "2", "1"),
            ("Type \"black\" for coffee or \"green\" for tea", "green", "black"),
            ("Coffee? (1 for yes, 0 for no)", "0", "1"),
        ] {
            let key = |option| likeliest(keys(&drink, option, &prompt(text), &[]));
            assert_eq!((key(0), key(1)), (tea.into(), coffee.into()), "{text}");
        }
    }

    #[test]
    fn only_a_plain_prompt_is_held_to_its_order() {
        let size = input("field = [{ name = 'w', words = 'width' }, { name = 'h', words = 'height' }]");
        let held = |text| forms(&size, &prompt(text)).iter().any(|guess| guess.value.deviation.is_some());
        assert_eq!(likeliest(forms(&size, &prompt("Height and width:"))), "{h};{w}");
        assert!(held("Height and width:"));
        assert!(
            !held("Size:")
                && !held("Width and height (height first):")
                && !held("Width, then height.\nHeights are in cm:")
        );
    }

    #[test]
    fn invalid_keys_have_the_type_of_the_valid_ones() {
        assert_eq!(prompt("1. Tea\n2. Coffee\n3. Quit").invalid_keys("1"), ["4", "0"]);
        assert_eq!(prompt("0 = tea, 1 = coffee").invalid_keys("1"), ["2", "3"]);
        assert_eq!(prompt("(z/y)").invalid_keys("y"), ["k", "j"]);
    }
}
