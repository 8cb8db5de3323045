//! Rust.

mod build;

use std::path::Path;

use super::{About, Locate, Support};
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
}
