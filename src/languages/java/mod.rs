//! Java.

#[cfg(feature = "languages")]
mod announce;
mod build;
mod build_errors;
mod calls;
mod class_file;
mod classics;
mod javac_server;
mod mutants;
mod pinned;
mod syntax;

use std::path::Path;

pub use self::build::Unit;
use super::syntax::Syntax;
use super::{About, Language, Locate, Support};
use crate::build::calls::Calling;
use crate::build::toolchain::{self, Tool};
use crate::build::{Builder, Made, Program, Tried, Work, names};
use crate::support::error::Result;

/// The class that runs trials.
const TRIALS_CLASS: &str = "framegrade.FramegradeTrials";

const ABOUT: About = About {
    title: "Java",
    names: &["java"],
    extensions: &["java"],
    compilers: &["javac"],
    tools: &["javac", "java"],
    packages: &["default-jdk-headless"],
    is_interpreted: false,
    imports_by_path: false,
    takes_flags_by_default: false,
    holds_back_with: &["Writer(System.out", "Stream(System.out"],
    doubler: "public class Main { public static void main(String[] args) {\n\
              System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
};

/// See [`Support::crash_meanings`].
const CRASHES: &[(&str, &str)] = &[
    (r"StringIndexOutOfBounds.*[Ii]ndex (-?\d+).* length (\d+)", "uses index $1 of a string of $2"),
    (r"ArrayIndexOutOfBounds.*Index (-?\d+) out of bounds for length (\d+)", "uses index $1 of an array of $2"),
    (r"Index (-?\d+) out of bounds for length (\d+)", "uses index $1 of a list of $2"),
    (r"IndexOutOfBounds", "uses an index that is out of range"),
    (r"/ by zero|division by zero", "divides by zero"),
    (r"NumberFormatException", "turns text into a number, but the text is not one"),
    (r"InputMismatchException", "reads a number where the input has something else"),
    (r"NoSuchElementException", "reads on after the end of the input"),
    (r"NullPointerException", "uses a pointer or reference that is null"),
    (r"Assertion", "has an assertion that does not hold"),
];

pub struct Java;

impl Support for Java {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn empty_program(&self, name: &str) -> String {
        let class = names::base(name).split('.').next().unwrap_or(name);
        format!("public class {class} {{ public static void main(String[] arguments) {{}} }}\n")
    }

    fn has_entry(&self, text: &str) -> bool {
        Unit::read(text).main_class.is_some()
    }

    fn locate(&self, name: &str, path: &Path) -> Option<Locate> {
        let question: &[&str] = match name {
            "java" => &["-XshowSettings:properties", "-version"],
            "javac" => &["-J-XshowSettings:properties", "-version"],
            _ => return None,
        };
        fn homes(said: &str) -> Vec<&str> {
            said.lines().filter_map(|line| line.trim().strip_prefix("java.home = ")).collect()
        }
        toolchain::is_script(path).then_some(Locate::Ask(question, homes))
    }

    fn build(&self, work: &mut Work) -> Tried<Made> {
        build::build(work)
    }

    fn start(
        &self,
        builder: &Builder,
        program: &mut Program,
        built: &Path,
        class: &str,
        flags: &[String],
    ) -> Result<()> {
        let javac = builder.toolchain.of(Language::Java)?;
        program.start_with(&Tool::at(javac.path.with_file_name("java"), &[]));
        #[cfg(feature = "languages")]
        announce::add_agent(builder, &javac, &mut program.launch)?;
        program.launch.argv.extend(build::arguments(built, flags, class));
        program.seeded.push("FRAMEGRADE_SEED");
        program.launch.readable.push(built.into());
        program.launch.reserves_address_space = true;
        Ok(())
    }

    fn start_trials(&self, program: &mut Program) {
        program.start_through(TRIALS_CLASS);
    }

    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        CRASHES
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::JavaSyntax)
    }

    fn calling(&self) -> Option<&'static dyn Calling> {
        Some(&calls::Calls)
    }
}
