//! What framegrade asks of a language. Most methods have a default, so a new language can start with a few.

use std::path::{Path, PathBuf};

use super::Language;
use super::syntax::Syntax;
use crate::build::calls::Calling;
use crate::build::given::Merged;
use crate::build::{Builder, Made, Program, Tried, Work, names, scan};
use crate::support::error::Result;
use crate::support::files::Files;

/// Plain facts about a language.
pub struct About {
    /// What people call it.
    pub title: &'static str,
    /// What an assignment may call it. The schema lists the first.
    pub names: &'static [&'static str],
    /// The extensions of its source files. The first is the usual one.
    pub extensions: &'static [&'static str],
    /// The names of its compiler or interpreter, best first.
    pub compilers: &'static [&'static str],
    /// The tools that are made visible in the sandbox when an assignment's command or a script names them.
    pub tools: &'static [&'static str],
    /// The Debian packages to install. A grading platform gets the first.
    pub packages: &'static [&'static str],
    /// The language is interpreted. If a submission also has a compiled program, its files in this language are taken
    /// for helper scripts.
    pub is_interpreted: bool,
    /// The language finds a module by its path, so a file in another folder is not found.
    pub imports_by_path: bool,
    /// The language gets the assignment's `flags` if the assignment names no language.
    pub takes_flags_by_default: bool,
    /// Strings whose presence in a source suggests that the program buffers its output, so that a prompt may appear
    /// after its answer.
    pub holds_back_with: &'static [&'static str],
    /// A program that reads a number and prints its double. `doctor` saves it as `Main.*`, and talks to it.
    pub doubler: &'static str,
}

/// How to find the real tool behind the shim of a version manager, such as pyenv.
pub enum Locate {
    /// Run the shim with these arguments. The function picks paths from its output: first the tool or its installation
    /// folder, and then any further installation folders.
    Ask(&'static [&'static str], fn(&str) -> Vec<&str>),
    /// It lies beside the tool of this name.
    Beside(&'static str),
}

/// What a program printed as it died of an error that nothing caught.
pub struct Crash<'a> {
    /// The line that names the error.
    pub said: &'a str,
    /// The places of its calls as `FILE:LINE`, the innermost first.
    pub places: Vec<&'a str>,
}

/// All that is particular to a language.
pub trait Support: Sync {
    fn about(&self) -> &'static About;

    /// The shortest program that builds in a file called `name`.
    fn empty_program(&self, name: &str) -> String;

    /// A program that shows that the compiler works. It is saved as `Main.*`.
    fn smallest_program(&self) -> String {
        self.empty_program("Main")
    }

    // Finding the program

    /// Whether a file is a source in this language, by its name.
    fn owns(&self, name: &str) -> bool {
        names::has_extension(name, self.about().extensions)
    }

    /// Whether a file is one that its sources include, and that is never built alone.
    fn has_header(&self, _name: &str) -> bool {
        false
    }

    /// Whether a file whose name says nothing, such as `game`, is a source in this language.
    fn recognises(&self, _text: &str) -> bool {
        false
    }

    /// Whether a program could start in a source with this text.
    fn has_entry(&self, _text: &str) -> bool {
        true
    }

    /// Another language whose files are built along with its own.
    fn also_builds(&self) -> Option<Language> {
        None
    }

    /// The language in which the student's files with our extension are really written, if that is another.
    fn really_written_in(&self, _submission: &Merged) -> Option<Language> {
        None
    }

    /// The language in which the program must be built, if its `main` is in this language and other parts are in that
    /// one. For example, a C `main` with C++ files is built as C++.
    fn built_as(&self, _submission: &Merged) -> Option<Language> {
        None
    }

    // Its tools

    /// How to find the real tool if the tool `name` at `path` is a version manager's shim. `None` if the tool does not
    /// belong to this language.
    fn locate(&self, _name: &str, _path: &Path) -> Option<Locate> {
        None
    }

    /// The folders under an installation's `prefix` that hold its libraries, one child for each.
    fn library_folders(&self, _prefix: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    // Building

    /// Chooses the file in which the program starts, and builds it.
    fn build(&self, work: &mut Work) -> Tried<Made>;

    /// Builds a submission that has no source in a known language, if it has a build file that this language handles,
    /// such as a Makefile.
    fn build_without_sources(&self, _work: &mut Work) -> Result<Option<Result<Made, String>>> {
        Ok(None)
    }

    /// Changes the `files` on which the assignment's own build command is about to run.
    fn prepare_for_command(&self, _work: &mut Work, _files: &mut Files) {}

    /// Whether its programs can misuse memory, and [`Support::build`] can make one that reports that.
    fn has_sanitizers(&self) -> bool {
        false
    }

    // Running, with its hooks

    /// Sets `program` up for a build that ended in [`Start::Entry`](crate::build::program::Start::Entry), and that
    /// left its files in `built`. The entry must be the last argument.
    fn start(
        &self,
        _builder: &Builder,
        _program: &mut Program,
        _built: &Path,
        _entry: &str,
        _flags: &[String],
    ) -> Result<()> {
        Ok(())
    }

    /// Adds its hooks to a command or a script that names these `tools`.
    fn hook_command(&self, _builder: &Builder, _program: &mut Program, _tools: &[String]) -> Result<()> {
        Ok(())
    }

    /// Adapts `program` to what the texts of its `sources` do.
    fn adapt(&self, _program: &mut Program, _sources: &[String]) {}

    /// Whether a source with this text would misread a last line of input that has no Enter.
    fn needs_last_enter(&self, _text: &str) -> bool {
        false
    }

    /// Makes a `program` that was built for trials start in the trial runner.
    fn start_trials(&self, _program: &mut Program) {}

    /// A library that runs trials once it is preloaded into a compiled program. `None` if this machine cannot build it.
    fn trial_library(&self, _builder: &Builder) -> Option<PathBuf> {
        None
    }

    // Crashes

    /// What its errors mean in a beginner's words. Each pattern has a phrase that follows "This line", in which `$1`
    /// stands for the pattern's first group. The first pattern that fits counts.
    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The package that an uncaught error says is not installed.
    fn missing_package<'a>(&self, _said: &'a str) -> Option<&'a str> {
        None
    }

    /// Reads the report of a crash from what a program `printed` last. A language with trials needs none.
    fn read_crash<'a>(&self, _printed: &'a str) -> Option<Crash<'a>> {
        None
    }

    // Reading the source

    /// `text` with its comments and strings blanked out as far as that is easy, and every byte at its old place.
    fn code(&self, text: &str) -> String {
        scan::code(text)
    }

    /// Without this, the language has no rules about the source, no mutants and no repairs.
    fn syntax(&self) -> Option<&'static dyn Syntax> {
        None
    }

    /// How the functions of a program are called in a `.calls` case, if they can be.
    fn calling(&self) -> Option<&'static dyn Calling> {
        None
    }
}
