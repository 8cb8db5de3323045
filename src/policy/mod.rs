//! Deadlines, overrides, patches and rulings.
