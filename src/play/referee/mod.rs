//! A player that asks a referee program.
