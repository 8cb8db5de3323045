//! Format 2 on small everyday exercises: what is a value, what is wording, and what becomes a question.

mod chance;
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod course;
mod following;
mod unchecked;
