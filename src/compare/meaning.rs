//! Aspects of a dialogue whose wording is free.
