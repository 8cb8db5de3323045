//! Transcripts as insta snapshot files.
