//! Reads a grid of numbers out of any layout.

use super::Found;
use crate::assignment::GridShape;

pub fn find(_shape: &GridShape, _lines: &[String]) -> Vec<Found> {
    Vec::new()
}
