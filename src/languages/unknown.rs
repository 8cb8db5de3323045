//! Reports a submission in an unsupported language, so that its score of 0 is never mistaken for a real grade.

use super::Language;
use crate::build::{names, own};
use crate::model::assignment::BuildSettings;
use crate::model::points::Points;
use crate::model::results::{Doubt, Status, Submission};
use crate::support::files::Files;

/// Languages that courses use, each with its extensions. This only gives them their names.
const OTHERS: [(&str, &[&str]); 22] = [
    ("assembly language", &["asm", "s"]),
    ("C#", &["cs"]),
    ("Dart", &["dart"]),
    ("Elixir", &["ex", "exs"]),
    ("Fortran", &["f", "f90", "f95"]),
    ("Go", &["go"]),
    ("Haskell", &["hs"]),
    ("Julia", &["jl"]),
    ("a Jupyter notebook", &["ipynb"]),
    ("Kotlin", &["kt", "kts"]),
    ("Lisp, Scheme or Racket", &["lisp", "clj", "scm", "rkt"]),
    ("Lua", &["lua"]),
    ("MATLAB or Objective-C", &["m"]),
    ("OCaml", &["ml"]),
    ("Pascal", &["pas"]),
    ("Perl or Prolog", &["pl"]),
    ("PHP", &["php"]),
    ("R", &["r"]),
    ("Ruby", &["rb"]),
    ("Scala", &["scala"]),
    ("Swift", &["swift"]),
    ("TypeScript", &["ts"]),
];
/// Text files that hold no program.
const DOCUMENTS: [&str; 24] = [
    "txt", "md", "rtf", "pdf", "tex", "html", "htm", "css", "svg", "csv", "tsv", "json", "xml", "yml", "yaml", "toml",
    "ini", "cfg", "lock", "log", "in", "out", "dat", "url",
];

/// Says in `result` which of the `files` are in a language that we do not know. If it has no points, a person must
/// look. `built_in` is the language in which the submission was built.
pub fn tell(files: &Files, settings: &BuildSettings, built_in: Option<Language>, result: &mut Submission) {
    // The assignment demands a language or has its own command, so there is nothing to report.
    if Language::demanded_by(settings).is_some() || own::applies(settings) {
        return;
    }
    let has_no_program = built_in.is_none() && result.status == Status::BuildFailed;
    let others = || files.iter().filter(|(name, _)| !names::is_litter(name) && !names::is_source(name));
    let named = others().find_map(|(name, _)| {
        let (title, _) = OTHERS.iter().find(|(_, extensions)| names::has_extension(name, extensions))?;
        Some(format!("{name} is written in {title}, which framegrade does not know."))
    });
    let unnamed = || {
        let mut texts =
            others().filter(|(_, file)| has_no_program && !file.bytes.is_empty() && !file.bytes.contains(&0));
        let (name, _) =
            texts.find(|(name, _)| !names::stem(name).is_empty() && !names::has_extension(name, &DOCUMENTS))?;
        Some(format!("{name} may be written in a language that framegrade does not know."))
    };
    let Some(what) = named.or_else(unnamed) else { return };
    if result.score == Some(Points::ZERO) {
        result.add_doubt(Doubt::unsure(format!(
            "{what} It builds {}. Course staff can grade this by hand, or give the assignment a `run` command.",
            Language::any_of(|_| true)
        )));
    } else if built_in.is_some() {
        result.notes.push(format!("{what} It was not used."));
    }
}
