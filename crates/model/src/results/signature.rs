//! The name by which a ruling refers to a mistake.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::files::Key;

/// Identifies one way to fail one criterion.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Signature {
    /// A hash that is the same for all submissions that made this mistake in the same way. A ruling names it.
    signature: String,
    /// The signature that version 0.1.0 gave this mistake, which was a hash of its summary. A ruling may name it too.
    // A policy cannot be migrated to the new signatures when it is loaded. It holds only the hash, and the two kinds of
    // signature group a class differently. So a ruling is compared with both signatures of each mistake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former_signature: Option<String>,
}

impl Signature {
    /// The signature of a mistake that `case` shows in a criterion. `way` stands for what the program did there, and
    /// `words` is how the judge described the difference, if it found one.
    pub fn new(item: &str, criterion: &str, case: Option<&str>, way: &str, words: Option<&str>) -> Self {
        let sign = |text: &str| shorten(Key::default().part(item).part(criterion).value(&case).part(text));
        Self { signature: sign(way), former_signature: words.map(sign) }
    }

    /// The signature of a mistake that is the same for everyone who makes it, such as other wording.
    pub fn of_kind(name: &str) -> Self {
        Self { signature: shorten(Key::default().part(name)), former_signature: None }
    }

    /// What to show, to group by, and to write in a new ruling.
    pub fn as_str(&self) -> &str {
        &self.signature
    }

    /// Whether a ruling with `mistake = written` is about this mistake.
    pub fn is_named(&self, written: &str) -> bool {
        self.signature == written || self.former_signature.as_deref() == Some(written)
    }
}

fn shorten(key: Key) -> String {
    key.finish()[..10].to_owned()
}
