//! Searches for input on which a submission differs from the reference.
