//! Tests, records and reviews snapshots.
