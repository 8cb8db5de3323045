//! An autograder for interactive console programs.

#![allow(dead_code)]

mod api;
pub mod assignment;
pub mod audit;
pub mod author;
pub mod build;
pub mod bundle;
pub mod cache;
pub mod class;
pub mod compare;
pub mod doctor;
pub mod error;
pub mod escape;
pub mod export;
pub mod files;
pub mod frames;
pub mod grader;
pub mod intake;
mod patch;
pub mod play;
pub mod points;
pub mod policy;
pub mod probe;
pub mod report;
pub mod results;
pub mod review;
pub mod sandbox;
pub mod saved;
pub mod score;
pub mod snapshot;
pub mod source;
pub mod transcript;

pub use api::{Assignment, Grade};
pub use error::Error;
