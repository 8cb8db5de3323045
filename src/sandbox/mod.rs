//! Starts every process, confines it, and tells when it waits for input.
