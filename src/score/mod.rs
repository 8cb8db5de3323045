//! Turns comparisons into points and mistakes.
