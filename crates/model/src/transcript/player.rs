//! What a player notes in a transcript: why it typed a line, what it learnt, and where it gave up.

use std::fmt;

/// Why a player typed a line that the script does not give word for word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    /// The line begins a reply. `name` is that of a `[[reply]]`, or in a free dialogue the script's line, such as
    /// `slide 3 4`.
    Begins {
        name: String,
        /// How the program's way to take it differs from what the assignment asks, in words for the student.
        deviation: Option<String>,
    },
    /// The line goes on with this line of the script, as when the column follows the row.
    Continues(String),
    /// In a free dialogue, the line replies to a prompt that the program adds, by the rule with this name.
    Aside(String),
}

impl Rule {
    /// The rule of the `[[reply]]` called `name`.
    pub fn reply(name: &str) -> Self {
        Self::Begins { name: name.into(), deviation: None }
    }

    /// In a free dialogue, the name of the input that this line begins to give: `slide` for `slide 3 4`.
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Begins { name, .. } => name.split(' ').next(),
            Self::Continues(_) | Self::Aside(_) => None,
        }
    }
}

/// One thing that a player learnt about how a program takes its input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DialectNote {
    /// The program prints this prompt before it reads. Where the input is piped in, it is taken out of the output.
    Prompt(String),
    /// A sentence for people, on which nothing depends.
    Remark(String),
}

impl fmt::Display for DialectNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prompt(prompt) => write!(f, "It asks for input with: {prompt}"),
            Self::Remark(sentence) => f.write_str(sentence),
        }
    }
}

/// Why a program could not be followed. It is displayed as its reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lost {
    /// A phrase, such as "it keeps asking `Name?`".
    pub reason: String,
    /// The program's prompt at that point, if it printed one.
    pub prompt: Option<String>,
}

impl Lost {
    /// Records that the player gave up at `prompt`. An empty prompt is stored as `None`.
    pub fn at(prompt: &str, reason: String) -> Self {
        Self { reason, prompt: (!prompt.is_empty()).then(|| prompt.into()) }
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}
