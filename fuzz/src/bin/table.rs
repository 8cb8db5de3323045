//! A saved table is read or refused, any cell of it can be filled in, and it can be tried as a roster.

#![no_main]

use std::sync::LazyLock;

use framegrade::internal::intake::roster;
use framegrade::internal::intake::table::{Edits, Table};
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(table) = Table::parse(FILE.path(), bytes) else { return };
    if str::from_utf8(bytes).is_ok() && !bytes.contains(&0) {
        assert_eq!(table.edited(&Edits::new()), bytes);
    }
    let edits = (0..table.rows.len()).map(|row| (row, [(row % 3, "8.5".into()), (4, "a \"b\"".into())].into()));
    assert!(table.edited(&edits.collect()).len() >= 3 * table.rows.len());

    std::fs::write(FILE.path(), bytes).unwrap();
    assert!(roster(FILE.path()).map_or(true, |students| (1..=table.rows.len()).contains(&students.size())));
});
