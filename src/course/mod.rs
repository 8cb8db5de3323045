//! Many students: taking their work in, the class run, the policy, and grades in outside formats.

#[cfg(feature = "cli")]
pub mod class;
#[cfg(feature = "cli")]
pub mod export;
pub mod intake;
mod misnamed;
#[cfg(feature = "cli")]
pub mod policy;
pub mod single;
mod starter_files;
#[cfg(feature = "cli")]
mod term;
