//! Tests the rubric itself.
