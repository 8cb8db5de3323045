//! A player that follows a dialogue which the spec leaves free.
