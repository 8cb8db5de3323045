//! Types an option that names two things, such as `Celsius to Fahrenheit`, for a program that asks for one at a time.

use super::super::asking::Asking;
use super::super::keys::Key;
use super::super::words::{self, Word};
use super::{Decision, Matcher};
use crate::model::transcript::Lost;
use crate::play::dialogue::search::Guess;

impl Matcher<'_> {
    /// The key for one of the two, if the program offers each alone. It asks for the first, unless it says `Convert to`.
    pub(super) fn key_for_one_side(&mut self, asking: &Asking, mut sides: [Word; 2]) -> Option<String> {
        keys_for_sides(asking, &sides)?;
        let guesses = vec![Guess::worded(Decision::Next, 0), Guess::blind(Decision::OtherSide, 1)];
        let is_other = self.decide(format!("side {}", asking.last_words()), guesses).blind;
        if is_other || words::may_ask_for_target(&asking.text) {
            let reason =
                format!("it is not clear whether {} asks for what is given or for the result", asking.quoted());
            self.signs.guess.get_or_insert_with(|| Lost::at(&asking.prompt.text(), reason));
        }
        // A menu may say it in its heading or in its labels.
        let text = if asking.is_menu {
            format!("{} {}", asking.prompt.lead, asking.prompt.text())
        } else {
            asking.text.clone()
        };
        if words::asks_for_target(&text) != is_other {
            sides.reverse();
        }
        let key = keys_for_sides(asking, &sides)?[0].text.clone();
        self.sides = Some(sides);
        Some(key)
    }

    /// The key for the second of the two, if a program asks for that too, with another prompt than for the first.
    pub(super) fn other_side(&mut self, asking: &Asking) -> Option<Guess<Decision>> {
        let is_new = asking.shows_keys && !self.met.contains_key(&asking.last_words());
        let key = keys_for_sides(asking, self.sides.as_ref().filter(|_| is_new)?)?[1].text.clone();
        self.sides = None;
        Some(Guess::worded(Decision::Reply(key), 0))
    }
}

/// The keys that a prompt offers for each of two things alone.
fn keys_for_sides<'k>(asking: &'k Asking, [first, second]: &[Word; 2]) -> Option<[&'k Key; 2]> {
    let only = |own: &Word, other: &Word| {
        asking.keys.iter().find(|key| key.names(own) && !key.names(other) && !key.has_initials())
    };
    let names_both = asking.keys.iter().any(|key| key.names(first) && key.names(second));
    Some([only(first, second)?, only(second, first)?]).filter(|_| !names_both)
}
