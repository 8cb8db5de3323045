//! Format 2 on small everyday exercises: what is a value, what is wording, and what becomes a question.

mod choices;
#[path = "../common/mod.rs"]
mod common;
mod course;
mod lab;
mod numbers;
mod properties;
mod texts;
mod unchecked;
