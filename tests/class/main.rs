//! `grade` and `merge`, on a small class of Python programs.

mod again;
#[path = "../common/mod.rs"]
mod common;
mod course;
mod decisions;
mod desk;
mod exceptions;
mod grade;
mod kills;
mod late;
mod later;
mod outdated;
mod pages;
mod people;
mod policy;
mod questions;
mod released;
mod scores;
mod sequences;
mod served;
mod shards;
mod sharing;
