//! How a student's id names their files in an output folder.

use std::fmt::Write;

use crate::support::escape;
use crate::support::files::Key;

/// The name, before its extension, of a file about `id`: the id itself if that is safe, and never another id's.
///
/// An unsafe character is written as `%2F`, and a very long id is cut and ends in its hash.
pub fn file_name(id: &str) -> String {
    const LONGEST: usize = 200;
    let mut name = String::with_capacity(id.len());
    for (at, c) in id.char_indices() {
        if escape::is_steering(c) || r#"/\%:*?"<>|"#.contains(c) || (at == 0 && c == '.') {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(name, "%{byte:02X}");
            }
        } else {
            name.push(c);
        }
    }
    if name.is_empty() || name.len() > LONGEST {
        name.truncate(name.floor_char_boundary(LONGEST / 2));
        let _ = write!(name, "%-{}", Key::default().part(id).finish());
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_safe_id_is_its_own_file_name() {
        for id in ["s0042", "Zoë One", "s1@example.edu", "a.b"] {
            assert_eq!(file_name(id), id);
        }
        assert_eq!(file_name("../a"), "%2E.%2Fa");
        assert_eq!(file_name("%2E.%2Fa"), "%252E.%252Fa");
        assert_ne!(file_name(&"é".repeat(300)), file_name(&"é".repeat(301)));
    }
}
