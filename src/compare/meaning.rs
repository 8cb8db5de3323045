//! Aspects of a dialogue whose wording is free.

use super::{Difference, Look};

pub fn compare(look: &Look<'_>) -> Option<Difference> {
    Some(look.wrong(0, "this build follows no free dialogue"))
}
