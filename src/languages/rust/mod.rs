//! Rust.

mod build;

use std::path::Path;

use super::{About, Crash, Locate, Support};
use crate::build::{Made, Tried, Work, scan};

const ABOUT: About = About {
    title: "Rust",
    names: &["rust"],
    extensions: &["rs"],
    compilers: &["rustc"],
    tools: &["rustc", "cargo"],
    packages: &["cargo", "rustc"],
    is_interpreted: false,
    imports_by_path: true,
    takes_flags_by_default: false,
    holds_back_with: &["print!", "BufWriter"],
    doubler: "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
              println!(\"{}\", 2 * line.parse::<i32>().unwrap()); }",
};

/// See [`Support::crash_meanings`].
const CRASHES: &[(&str, &str)] = &[
    (r"the len is (\d+) but the index is (\d+)", "uses index $2 of an array or vector of $1"),
    (r"divide by zero|divisor of zero", "divides by zero"),
    (r"attempt to .* with overflow", "gives a number that does not fit its type"),
    (r"Parse(Int|Float)Error", "turns text into a number, but the text is not one"),
    (r"on a `None` value", "unwraps a `None`"),
    (r"assertion", "has an assertion that does not hold"),
];

pub struct Rust;

impl Support for Rust {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn empty_program(&self, _: &str) -> String {
        "fn main() {}\n".into()
    }

    fn has_entry(&self, text: &str) -> bool {
        scan::main_at(&scan::code(text)).is_some()
    }

    fn locate(&self, name: &str, _: &Path) -> Option<Locate> {
        match name {
            "rustc" => Some(Locate::Ask(&["--print", "sysroot"], |said| said.lines().collect())),
            "cargo" => Some(Locate::Beside("rustc")),
            _ => None,
        }
    }

    fn build(&self, work: &mut Work) -> Tried<Made> {
        build::build(work)
    }

    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        CRASHES
    }

    /// Reads `thread 'main' panicked at src/main.rs:4:13:`, and the message on the next line.
    fn read_crash<'a>(&self, printed: &'a str) -> Option<Crash<'a>> {
        let mut lines = printed.rsplit_once(" panicked at ")?.1.lines();
        let (place, _column) = lines.next()?.strip_suffix(':')?.rsplit_once(':')?;
        Some(Crash { said: lines.next()?, places: vec![place] })
    }
}
