//! Takes one submission through build, play, compare and score.
