//! Many students: taking their work in, the class run, the policy, and grades in outside formats.

pub mod class;
pub mod export;
pub mod intake;
pub mod policy;
pub mod single;
