//! Parses the scripts of a `[dialogue]`. A line such as `move 1 3` is an *intention*: it says what to tell the program,
//! and leaves open which keys do that.

use crate::assignment::{Dialogue, Name};
use crate::support::error::suggest;
use crate::support::escape::count;

/// Starts a line that names a goal.
pub const REACH: &str = "reach";
/// Stands for a key that a menu does not offer.
pub const INVALID: &str = "invalid";

/// The reply that a script's line gives to one input of the dialogue.
#[derive(Debug, Clone, PartialEq)]
pub struct Intention {
    pub step: usize,
    /// The index of the input in the dialogue.
    pub input: usize,
    pub reply: Reply,
    /// This intention written as a line of a script, such as `move 1 3`.
    pub line: String,
    /// This intention is for the input that the previous option names in its `then`. In `load file board.txt`, that is
    /// the one which gives `board.txt`.
    pub follows: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    Option(usize),
    Invalid,
    Values(Vec<String>),
}

/// A line of a script.
pub enum Line {
    Reach(usize),
    Tell(Vec<Intention>),
}

/// What is wrong with a line, and how to fix it.
pub type Fault = (String, String);

/// Reads one line, which may reach any of the first `goals` goals.
pub fn parse(dialogue: &Dialogue, line: &str, step: usize, goals: usize) -> Result<Line, Fault> {
    let words = shlex::split(line).ok_or(("a quotation mark is not closed".into(), "close it".into()))?;
    match words.as_slice() {
        [] => Err(("the line says nothing".into(), "remove it: each line is one intention".into())),
        [reach, name] if reach == REACH => {
            find("goal to reach here called", name, dialogue.goals[..goals].iter().map(|goal| &goal.name))
                .map(Line::Reach)
        }
        [name, rest @ ..] => {
            let input = find("input", name, dialogue.inputs.iter().map(|input| &input.name))?;
            tell(dialogue, input, rest, step).map(Line::Tell)
        }
    }
}

/// The index of `name` in `names`. `what` is the noun for the error message.
pub fn find<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a Name> + Clone) -> Result<usize, Fault> {
    let fault = || (format!("there is no {what} `{name}`"), suggest(name, names.clone().map(Name::as_str)));
    names.clone().position(|known| known == name).ok_or_else(fault)
}

fn tell(dialogue: &Dialogue, at: usize, words: &[String], step: usize) -> Result<Vec<Intention>, Fault> {
    let input = &dialogue.inputs[at];
    let intention = |reply, said: &[String]| {
        let line = format!("{} {}", input.name, said.join(" "));
        Intention { step, input: at, reply, line, follows: false }
    };
    if input.options.is_empty() {
        if words.len() == input.fields.len() {
            return Ok(vec![intention(Reply::Values(words.to_vec()), words)]);
        }
        let fields: Vec<&str> = input.fields.iter().map(|field| field.name.as_str()).collect();
        let message = format!("`{}` takes {}, not {}", input.name, count(fields.len(), "value"), words.len());
        return Err((message, format!("give {}; put a value with spaces in quotation marks", fields.join(" and "))));
    }
    let (name, rest) = match words {
        [invalid] if invalid == INVALID => return Ok(vec![intention(Reply::Invalid, words)]),
        [name, rest @ ..] => (name.as_str(), rest),
        [] => ("", words),
    };
    let option = find("option", name, input.options.iter().map(|option| &option.name))?;
    let mut intentions = vec![intention(Reply::Option(option), &words[..1])];
    match input.options[option].then.as_ref().and_then(|then| dialogue.input(then)) {
        Some(then) => {
            intentions.extend(tell(dialogue, then, rest, step)?.into_iter().map(|i| Intention { follows: true, ..i }))
        }
        None if rest.is_empty() => {}
        None => return Err((format!("`{} {name}` takes no value", input.name), "remove the rest".into())),
    }
    Ok(intentions)
}
