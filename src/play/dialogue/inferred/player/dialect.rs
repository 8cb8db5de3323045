//! What a player decides about one program, and what it notices in a run.

use std::collections::{BTreeMap, BTreeSet};

use super::super::keys::LetterCase;
use super::super::setup::FirstPrompt;
use crate::model::transcript::Lost;
use crate::play::dialogue::asides::Aside;
use crate::play::dialogue::search::Guess;

/// What the player does at a fork, which is a point where several guesses are possible.
#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    /// Type the script's next line as it stands, or what is left of it.
    Next,
    /// Type the whole line on which the next value of this field stands.
    Line(usize),
    /// Type the next value of each of these fields, on one line.
    Values(Vec<usize>, String),
    /// Type all the values that come next for one field, on one line.
    List(String),
    /// Answer a common extra question, such as a pause or "again?". The flag says whether the script has more to do.
    Aside(Aside, bool),
    /// Say no to the program's "again?", in place of the line that ends the reference's loop.
    Close(Aside),
    /// Type this in place of the line that ends the reference's loop.
    Sentinel(String),
    /// Answer any other extra question with this text.
    Reply(String),
    /// Answer an extra question, such as `How many?`, with the number of values that come next for one field.
    Count,
    /// Leave out the line that gives the length of a list.
    Uncounted,
    /// Type the key for the other one of the two things that an option names: `F`, and not `C`, for `Celsius to Fahrenheit`.
    OtherSide,
    /// Type once more what was typed last for this field.
    Again(usize),
    /// Type this key for an option.
    Key(String),
    /// Spell options as the program does, in this letter case.
    Spelling(LetterCase),
    /// Type a value in the form that the program wants: a month by its name, or a percentage as a fraction.
    Converted,
    /// Type the reference's keys, though the labels beside them seem to say otherwise.
    SameKeys,
}

/// How one program is talked to, where that is not the likeliest guess.
#[derive(Debug, Clone, Default)]
pub struct Dialect {
    /// By the name of the fork.
    pub decisions: BTreeMap<String, Guess<Decision>>,
    /// The program gets the script unchanged, whatever its prompts say.
    pub is_plain: bool,
    /// The replies to the questions that a game asks before the first move, by the last words of each.
    pub replies: BTreeMap<String, String>,
    /// Why a person should check those replies.
    pub doubt: Option<Lost>,
}

impl Dialect {
    pub fn is_likeliest(&self) -> bool {
        self.decisions.is_empty() && self.replies.is_empty() && !self.is_plain
    }
}

/// Which guesses a trial run may make, beside the likeliest.
#[derive(Debug, Clone, Copy, Default)]
pub struct Latitude {
    /// The program crashed, asked again or read another number of lines, so it may want its input in another shape.
    pub reshapes: bool,
    /// It asked for more lines than the script has, so any of its prompts may be a question of its own.
    pub asks_more: bool,
    /// Its prompts leave the order open.
    pub reorders: bool,
}

/// What a run showed of how well the program was followed.
#[derive(Debug, Clone, Default)]
pub struct Signs {
    /// Some prompt was not the reference's.
    pub has_own_words: bool,
    /// What was typed differs from the script.
    pub departs: bool,
    /// After the script, it asks for more than a pause or a yes or no.
    pub asks_more: bool,
    /// A value was typed before its turn.
    pub reordered: bool,
    /// At some prompt, another field matched the words just as well.
    pub has_rivals: bool,
    /// A key or the mark between values was changed, since the program's prompt clearly asks for another.
    pub relabelled: bool,
    /// The prompts that named no field, though several were open.
    pub unnamed: BTreeSet<String>,
    /// A value was typed at a prompt that asks for something else, or a key that the prompt does not offer.
    pub misfit: Option<Lost>,
    /// A reply was made up for a question that was not understood.
    pub made_up: Option<Lost>,
    /// Something was typed that may hide a mistake, such as a key whose label does not match the option.
    pub guess: Option<Lost>,
    /// A good value was typed again after a refusal, so the refusal may stand in another step than the reference's.
    pub retried: Option<Lost>,
    /// The last prompt at which something was typed.
    pub last_prompt: String,
    /// The prompt that got the first value of the script, or at which a script without values ended.
    pub first_prompt: Option<FirstPrompt>,
    /// It asked again for one of the dialect's `replies`.
    pub refuses_reply: bool,
}
