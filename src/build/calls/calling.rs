//! What a language provides so that its functions can be called.

use std::collections::BTreeSet;

use super::{Form, Line, Outline};
use crate::languages::syntax::Syntax;
use crate::support::files::Files;

/// How the functions of a language's programs are found and called. `play/calls.rs` has the protocol of a driver.
pub trait Calling: Sync {
    /// The names of the functions and types that a source defines.
    fn defined_in(&self, text: &str) -> BTreeSet<String>;

    /// Whether a `line` of source that mentions `name` may define it in some other way, as an import does.
    fn may_define(&self, _line: &str, _name: &str) -> bool {
        true
    }

    fn style(&self) -> CallStyle;
}

pub enum CallStyle {
    /// One script serves all cases, and reads the calls as it runs. It is started in place of the program, and its
    /// arguments are the files to load.
    Script {
        name: &'static str,
        text: &'static str,
        /// Changes the text of each source before the script loads it.
        prepare: Option<fn(&str) -> String>,
    },
    /// The calls are written into a driver, which is built with the submission.
    Compiled(&'static dyn DriverWriter),
}

pub trait DriverWriter: Sync {
    fn driver(&self, outline: &Outline<'_>, scripts: &[Vec<Line>], conceded: Concessions) -> Driver;

    /// The text that must stand before and after a function's body for it to be parsed.
    fn around_a_body(&self) -> (&'static dyn Syntax, &'static str, &'static str);

    /// The name of the driver's file in the compiler's errors.
    fn file_in_errors(&self) -> &'static str;

    /// The name that `error` says is unknown.
    fn unknown_name<'a>(&self, error: &'a str) -> Option<&'a str>;

    /// Another form to try for a line that did not build in `form`.
    fn other_form(&self, _form: Form, _error: &str) -> Option<Form> {
        None
    }

    /// A compiler's `message` about the edited sources, in the student's own names.
    fn in_own_names(&self, message: &str) -> String {
        message.into()
    }
}

/// The files of a driver, those of the submission that it edits, and more flags for the compiler.
#[derive(Default)]
pub struct Driver {
    pub own: Files,
    pub edited: Files,
    pub flags: Vec<String>,
}

/// The fallbacks for retrying a failed build: to empty the body of the student's `main`, or to allow undefined symbols.
#[derive(Default, Clone, Copy)]
pub struct Concessions {
    pub empty_main: bool,
    pub loose_linking: bool,
}
