//! A ready Gradescope autograder.
