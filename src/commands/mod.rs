//! The work of the commands that serve an assignment's author. Their arguments and printing are in `cli`.

#[cfg(feature = "cli")]
pub mod audit;
#[cfg(feature = "cli")]
pub mod author;
#[cfg(feature = "cli")]
pub mod bundle;
#[cfg(feature = "cli")]
pub mod corpus;
#[cfg(feature = "cli")]
pub mod desk;
#[cfg(feature = "cli")]
pub mod doctor;
#[cfg(feature = "cli")]
pub mod generate;
#[cfg(feature = "cli")]
pub mod import;
#[cfg(feature = "cli")]
pub mod probe;
pub mod review;
