//! Finds the submissions in a folder, an archive or an LMS download.
