//! The work of the commands that serve an assignment's author. Their arguments and printing are in `cli`.

pub mod audit;
pub mod author;
pub mod bundle;
pub mod corpus;
pub mod desk;
pub mod doctor;
pub mod import;
pub mod probe;
pub mod review;
