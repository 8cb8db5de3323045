//! One folder for each language.

pub mod c;
pub mod java;
pub mod python;
pub mod rust;
