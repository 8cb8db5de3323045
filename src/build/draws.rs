//! The protocol by which the grader chooses the random values that a program gets.
//!
//! Each language has a hook that intercepts a request for a random value, and describes it as `KIND LOW COUNT `. For
//! example, `randint(1, 6)` is `int 1 6 `. The hook acts only if the working folder has the file [`ANSWERS`]. Each line
//! of that file has a mark, a prefix of a description, a tab and an answer. The hook takes the first line that matches
//! and is not used up. If there is none, it draws as usual. The mark `1` allows one use, after which the hook
//! overwrites it with `-`. The mark `+` allows any number of uses.
//!
//! | Kind | Answer |
//! |---|---|
//! | `int`, `raw`, `real` | The number. It is handed over even if it lies outside the range |
//! | `item` | An index such as `#2`, or the item's text. A list of texts that lacks the text gives it all the same |
//! | `order` | Such items, with tabs between them, for the list's first places; or after `$`, for its last places |
//!
//! The hook then adds a line to the file [`LOG`]: the description, the value, the indices and the options of a
//! [`Draw`](crate::model::transcript::Draw), with tabs between them.

use std::collections::BTreeMap;
use std::fmt;

pub const ANSWERS: &str = ".framegrade-answers";
pub const LOG: &str = ".framegrade-draws";

/// One line of [`ANSWERS`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DrawAnswer {
    /// It answers the requests whose description starts with this.
    pub request: String,
    pub value: String,
    /// It is never used up.
    pub repeats: bool,
}

impl fmt::Display for DrawAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{}\t{}", if self.repeats { '+' } else { '1' }, self.request, self.value)
    }
}

/// The answers for one case, by the step from which they hold. Those of a later step replace all earlier ones.
pub type CaseAnswers = BTreeMap<usize, Vec<DrawAnswer>>;

/// The answers for a program, by the name of the case.
pub type Steering = BTreeMap<String, CaseAnswers>;
