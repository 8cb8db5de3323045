//! The one error type: whose fault it is, what went wrong, and the next step.

use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::escape;

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A wrong call, a bad file, or a fault of the grader. A student's mistake is never an `Error`.
#[derive(Debug, Clone)]
pub struct Error {
    ours: bool,
    message: String,
    help: Option<String>,
    /// The case that was being played.
    case: Option<String>,
}

impl Error {
    /// A wrong call or a bad file.
    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self { ours: false, message: message.into(), help: None, case: None }
    }

    /// A fault of the grader or of the machine that it runs on.
    #[doc(hidden)]
    pub fn grader(message: impl Into<String>) -> Self {
        Self { ours: true, ..Self::input(message) }
    }

    /// A mistake at byte `offset` of `text`, the content of `path`; the line is quoted.
    #[doc(hidden)]
    pub fn at(path: &Path, text: &str, offset: usize, message: impl fmt::Display) -> Self {
        let at = text.floor_char_boundary(offset);
        let line = Snippet::source(text).annotation(AnnotationKind::Primary.span(at..at));
        let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(line)]);
        Self::input(format!("{}:{}: {message}\n{drawn}", path.display(), text[..at].matches('\n').count() + 1))
    }

    /// Adds the next step.
    #[doc(hidden)]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Says where it happened, for a command that works on many things.
    pub fn within(self, place: &str) -> Self {
        Self { message: format!("in {place}: {}", self.message), ..self }
    }

    /// Records that the error happened while the case `name` was played. The message may reveal that case's content, so
    /// it is withheld from students if the case is hidden.
    #[doc(hidden)]
    pub fn in_case(self, name: &str) -> Self {
        Self { case: Some(name.into()), ..self }
    }

    /// What [`Self::in_case`] noted.
    #[doc(hidden)]
    pub fn case(&self) -> Option<&str> {
        self.case.as_deref()
    }

    /// What went wrong, without the next step. It is not escaped for a terminal.
    #[doc(hidden)]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The next step, if one was given.
    #[doc(hidden)]
    pub fn next_step(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The exit code of the command line: 2 for bad input, 3 for a fault of the grader.
    pub fn exit_code(&self) -> u8 {
        if self.ours { 3 } else { 2 }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", escape::terminal(&self.message))?;
        match &self.help {
            Some(help) => write!(f, "\nhelp: {}", escape::terminal(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// Says what was being done when a lower-level call failed.
pub trait Context<T> {
    /// A file that the user named could not be read.
    fn reading(self, path: &Path) -> Result<T>;
    /// A file or folder could not be written.
    fn writing(self, path: &Path) -> Result<T>;
    /// The grader could not do something: `what` completes "cannot ...".
    fn doing(self, what: &str) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            Error::input(format!("cannot read {}: {cause}", path.display())).help("check the path and its permissions")
        })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            Error::grader(format!("cannot write {}: {cause}", path.display()))
                .help("check the folder's permissions and the free disk space, then run again")
        })
    }

    fn doing(self, what: &str) -> Result<T> {
        self.map_err(|cause| Error::grader(format!("cannot {what}: {cause}")))
    }
}

/// The name among `known` that `wrong` was probably meant to be.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The help for a name that is not among `known`.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(wrong, known.iter().copied()) {
        Some(name) => format!(
            "did you mean `{name}`?{}",
            super::lookalike::explain(name, wrong).map_or_else(String::new, |how| format!(" ({how})"))
        ),
        None if known.is_empty() => "there is none to choose from; add it or remove this".into(),
        None => format!("choose from: {}", known[..known.len().min(30)].join(", ")),
    }
}

#[test]
fn a_mistake_is_drawn_at_any_offset() {
    let text = "a = 1\r\n\tné = \x1b\n\n";
    let drawn: Vec<String> = (0..20).map(|at| Error::at(Path::new("f"), text, at, "no").to_string()).collect();
    assert_eq!(drawn[12], "f:2: no\n  |\n2 |     né = ␛\n  |        ^");
    assert!(Error::at(Path::new("f"), &"x".repeat(99_999), 5000, "no").to_string().len() < 400);
    assert!(Error::at(Path::new("f"), "", 0, "no").to_string().starts_with("f:1: no"));
}
