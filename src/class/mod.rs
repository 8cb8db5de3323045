//! Grades a class into an output folder.
