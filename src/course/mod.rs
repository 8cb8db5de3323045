//! Many students: taking their work in, the class run, the policy, and grades in outside formats.

pub mod class;
pub mod export;
pub mod intake;
mod misnamed;
pub mod policy;
pub mod single;
mod starter_files;
mod term;
