//! Puts the ways in which a game tells its winner or gives a hint into one form each.

use std::sync::LazyLock;

use regex::Regex;

use super::lexicon::{self, Class, fold};
use super::meaning::Claim;
use super::read::Line;
use super::template::Word;

/// The most bytes before a word that are read for its role in the sentence.
const LONGEST_LEAD: usize = 120;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// What stands before an outcome that has not come about: `Roll a 6 to` win, or `If you roll a 7, you` lose.
static SUPPOSES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\bto |\b(if|unless|until)\b[^.!?]*)$"));
/// What stands before a comparative that speaks of the next guess or of the secret, and not of the last guess.
static POINTS_AHEAD: LazyLock<Regex> = LazyLock::new(|| {
    let request = r"(^\W*|[.!?,:;] *|\b(please|maybe|now|should|must|to) )(try|go|guess|aim|pick|choose|think)";
    let secret = r"\b(my|secret|hidden|correct|actual) number is|\b(secret|answer|target) is";
    pattern(&format!("({request}|{secret})( (guessing|going|again|something|a|little|bit|number|much))* $"))
});

/// What stands before a comparative that speaks of the last guess: `Your guess is` higher.
static ABOUT_GUESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(your \w+|you \w+ed|you are|you were|you're|that is|that's)\b"));
/// What stands after such a comparative: higher `than my number`.
static AGAINST_SECRET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^( than)? (my|mine|the (secret|answer|number|target|correct|actual))"));

/// The end of what stands before a word, folded.
fn lead(before: &str) -> String {
    let start = (before.len().saturating_sub(LONGEST_LEAD)..).find(|at| before.is_char_boundary(*at));
    fold(&before[start.unwrap_or_default()..])
}

/// Whether a word bears on what its line says. The `I` of `I win` does, and the `win` of `Roll again to win` does not.
pub fn is_telling(line: &Line, word: &Word) -> bool {
    if word.text == "i" {
        let next = line.words.get(line.words.partition_point(|other| other.start <= word.start));
        return word.is_letter || next.is_some_and(|next| lexicon::is_outcome(&next.text));
    }
    let is_supposed = || lexicon::is_outcome(&word.text) && SUPPOSES.is_match(&lead(&line.text[..word.start]));
    !word.is_filler() && !is_supposed()
}

/// Puts who wins into one form, so that `The computer wins` and `Player loses` both say `You lose`.
pub fn address_the_player(clause: &mut [Claim]) {
    for at in 1..clause.len() {
        if let Some(outcome) = lexicon::outcome_for_player(&clause[at - 1].0, &clause[at].0) {
            (clause[at - 1].0, clause[at].0) = ("you".into(), outcome);
        }
    }
}

/// What a folded word says of the last guess, given the text `before` it: `Try higher` says that the guess was low.
pub fn hint(before: &str, word: &str) -> Option<&'static str> {
    let said = match word {
        "higher" | "bigger" | "larger" | "greater" => "low",
        "lower" | "smaller" => "high",
        _ => return None,
    };
    POINTS_AHEAD.is_match(&lead(before)).then_some(said)
}

/// Whether a hint says that the last guess was too low, or else too high. A comparative speaks of the next guess, as a
/// player would take a bare `Higher`, unless the text makes the last guess its subject.
pub fn says_too_low(text: &str) -> Option<bool> {
    let text = fold(text);
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).collect();
    let find = |up: &[&str], down: &[&str]| {
        words.iter().find(|word| up.contains(word) || down.contains(word)).map(|word| (word, up.contains(word)))
    };
    let comparative = find(&["higher", "bigger", "larger", "greater"], &["lower", "smaller", "lesser"])
        .or_else(|| find(&["more", "above", "up"], &["less", "below", "down"]));
    let by_comparative = || {
        let (word, is_upward) = comparative?;
        let (before, after) = text.rsplit_once(*word)?;
        let clause = before.rsplit(['.', '!', ',']).next().unwrap_or_default();
        let is_against_secret = AGAINST_SECRET.is_match(after);
        let points_back = !POINTS_AHEAD.is_match(before) && (ABOUT_GUESS.is_match(clause) || is_against_secret);
        Some(is_upward != points_back)
    };
    let by_too = words.windows(2).find_map(|pair| match pair {
        ["too" | "to", "low" | "small"] => Some(true),
        ["too" | "to", "high" | "big" | "large"] => Some(false),
        _ => None,
    });
    let is_denied = words.iter().any(|word| lexicon::is(Class::Negation, word) && *word != "no");
    match (by_too, by_comparative()) {
        // `Too low, try lower` says both.
        (Some(a), Some(b)) if a != b => None,
        (a, b) => a.or(b).filter(|_| !is_denied),
    }
}
