//! Keeps builds and transcripts by content.
