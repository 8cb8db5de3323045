//! The list of languages. To add one, implement [`Support`] in a folder of its own, and name that folder here.

mod language;
mod support;
pub mod syntax;
pub mod unknown;

pub mod c;
pub mod java;
mod javascript;
mod python;
mod rust;

pub use self::language::is_header;
pub use self::support::{About, Crash, Locate, Support};

// Where a submission has sources in several languages and nothing else decides, the earlier one is taken.
language::list! {
    Cpp => c::Cpp,
    C => c::C,
    Java => java::Java,
    Rust => rust::Rust,
    Python => python::Python,
    JavaScript => javascript::JavaScript,
}
