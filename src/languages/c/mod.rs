//! C and C++, which are built and read alike.

mod assume;
mod build;
mod build_errors;
mod calls;
mod classics;
mod compile;
mod declarations;
mod includes;
mod leading;
mod macros;
mod make;
mod mutants;
mod objects;
mod plan;
mod precompiled;
mod reads;
mod repair;
mod standard;
mod steps;
mod syntax;
pub mod unset;

pub use self::calls::with_main_renamed;
use std::path::PathBuf;

use super::syntax::Syntax;
use super::{About, Language, Support};
use crate::build::calls::Calling;
use crate::build::given::Merged;
use crate::build::{Builder, Made, Tried, Work, names, scan};
use crate::support::error::Result;
use crate::support::files::Files;

const HEADERS: [&str; 9] = ["h", "hpp", "hh", "hxx", "h++", "tpp", "ipp", "inl", "tcc"];
const EMPTY_PROGRAM: &str = "int main(void) { return 0; }\n";

const ABOUT_C: About = About {
    title: "C",
    names: &["c"],
    extensions: &["c"],
    compilers: &["gcc", "cc", "clang"],
    tools: &["gcc", "clang"],
    packages: &["gcc", "libc6-dev"],
    is_interpreted: false,
    imports_by_path: false,
    takes_flags_by_default: true,
    holds_back_with: &["_IOFBF", "read(0", "read(STDIN"],
    doubler: "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n)) printf(\"%d\", 2 * n); }",
};

const ABOUT_CPP: About = About {
    title: "C++",
    names: &["c++", "cpp"],
    extensions: &["cpp", "cc", "cxx", "c++", "cp"],
    compilers: &["g++", "c++", "clang++"],
    tools: &["g++", "clang++"],
    packages: &["g++"],
    is_interpreted: false,
    imports_by_path: false,
    takes_flags_by_default: true,
    holds_back_with: &["_IOFBF", "read(0", "read(STDIN"],
    doubler: "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
};

/// See [`Support::crash_meanings`].
const CRASHES: &[(&str, &str)] = &[
    (r"index (-?\d+) out of bounds for type '[^\[]*\[(\d+)\]", "uses index $1 of an array of $2"),
    (r"vector::.*__n \(which is (\d+)\) >= this->size\(\) \(which is (\d+)\)", "uses index $1 of a vector of $2"),
    (r"string::.*\(which is (\d+)\) >=? this->size\(\) \(which is (\d+)\)", "uses index $1 of a string of $2"),
    (r"std::out_of_range", "uses an index that is out of range"),
    (r"division by zero", "divides by zero"),
    (r"what\(\): +sto[idlf]", "turns text into a number, but the text is not one"),
    (r"null pointer", "uses a pointer or reference that is null"),
    (r"Assertion", "has an assertion that does not hold"),
];

pub struct C;

impl Support for C {
    fn about(&self) -> &'static About {
        &ABOUT_C
    }

    fn empty_program(&self, _: &str) -> String {
        EMPTY_PROGRAM.into()
    }

    fn smallest_program(&self) -> String {
        "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n".into()
    }

    fn owns(&self, name: &str) -> bool {
        name.ends_with(".c")
    }

    fn has_header(&self, name: &str) -> bool {
        Cpp.has_header(name)
    }

    fn has_entry(&self, text: &str) -> bool {
        Cpp.has_entry(text)
    }

    /// A `.c` file that includes `<iostream>` is C++. A student who always compiles with `g++` would not have noticed.
    fn really_written_in(&self, submission: &Merged) -> Option<Language> {
        let includes_iostream = |text: String| {
            text.contains("<iostream>")
                && includes::includes(&text, &scan::code(&text)).iter().any(|found| found.name == "iostream")
        };
        let mut texts = submission.own_sources(Language::C).map(|name| submission.files[name].text());
        texts.any(includes_iostream).then_some(Language::Cpp)
    }

    /// A C program is built as C++ if the submission also has a C++ file without `main`, which must be part of it.
    fn built_as(&self, submission: &Merged) -> Option<Language> {
        let mut texts = submission.own_sources(Language::Cpp).map(|name| submission.files[name].text());
        texts.any(|text| !Cpp.has_entry(&text)).then_some(Language::Cpp)
    }

    fn build(&self, work: &mut Work) -> Tried<Made> {
        build::build(work, Language::C)
    }

    fn build_without_sources(&self, work: &mut Work) -> Result<Option<Result<Made, String>>> {
        make::make(work, None)
    }

    fn prepare_for_command(&self, work: &mut Work, files: &mut Files) {
        build::repair_for_command(work, Language::C, files);
    }

    fn has_sanitizers(&self) -> bool {
        true
    }

    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        CRASHES
    }

    fn trial_library(&self, builder: &Builder) -> Option<PathBuf> {
        objects::trial_library(builder, Language::C).ok()
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::CSyntax(Language::C))
    }

    fn calling(&self) -> Option<&'static dyn Calling> {
        Some(&calls::Calls(Language::C))
    }
}

pub struct Cpp;

impl Support for Cpp {
    fn about(&self) -> &'static About {
        &ABOUT_CPP
    }

    fn empty_program(&self, _: &str) -> String {
        EMPTY_PROGRAM.into()
    }

    fn smallest_program(&self) -> String {
        "#include <new>\nint main() { delete new int; }\n".into()
    }

    fn owns(&self, name: &str) -> bool {
        name.ends_with(".C") || names::has_extension(name, ABOUT_CPP.extensions)
    }

    fn has_header(&self, name: &str) -> bool {
        names::has_extension(name, &HEADERS)
    }

    fn recognises(&self, text: &str) -> bool {
        !text.starts_with("#!") && text.contains("#include") && self.has_entry(text)
    }

    fn has_entry(&self, text: &str) -> bool {
        scan::main_at(&scan::code(text)).is_some()
    }

    fn also_builds(&self) -> Option<Language> {
        Some(Language::C)
    }

    fn build(&self, work: &mut Work) -> Tried<Made> {
        build::build(work, Language::Cpp)
    }

    fn prepare_for_command(&self, work: &mut Work, files: &mut Files) {
        build::repair_for_command(work, Language::Cpp, files);
    }

    fn has_sanitizers(&self) -> bool {
        true
    }

    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        CRASHES
    }

    fn trial_library(&self, builder: &Builder) -> Option<PathBuf> {
        objects::trial_library(builder, Language::Cpp).ok()
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::CSyntax(Language::Cpp))
    }

    fn calling(&self) -> Option<&'static dyn Calling> {
        Some(&calls::Calls(Language::Cpp))
    }
}
