//! Says which compilers and protections work on this machine.
