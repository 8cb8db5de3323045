//! Pairs the members of two lists, so that a missing or extra one shifts nothing.

use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// The indexes of a member of the first list and of the one beside it.
pub type Pairing = (Option<usize>, Option<usize>);

/// Aligns two lists. `keys` holds both lists several times, from the finest key to the coarsest. Members with equal
/// finest keys are paired first, the gaps between them by the next key, and the rest by position.
pub fn align(keys: &[(Vec<String>, Vec<String>)], deadline: Option<Instant>) -> Vec<Pairing> {
    let Some(((old, new), coarser)) = keys.split_first() else { return Vec::new() };
    let mut pairs = Vec::new();
    for op in capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline) {
        let (tag, mut a, mut b) = op.as_tag_tuple();
        if tag == DiffTag::Replace && !coarser.is_empty() {
            let part: Vec<_> = coarser.iter().map(|(x, y)| (x[a.clone()].to_vec(), y[b.clone()].to_vec())).collect();
            let inner = align(&part, deadline).into_iter();
            pairs.extend(inner.map(|(x, y)| (x.map(|at| at + a.start), y.map(|at| at + b.start))));
        } else {
            pairs.extend((0..a.len().max(b.len())).map(|_| (a.next(), b.next())));
        }
    }
    pairs
}
