//! Turns a submission's files into a program.
