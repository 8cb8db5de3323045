//! Rules about the source, read from a syntax tree.
