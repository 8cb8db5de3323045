//! Autolab: a flat zip of `<address>_<version>_<file>`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Attempts, add_all, attempt_of, original};
use crate::course::intake::Class;
use crate::course::intake::node::Node;
use crate::support::error::Result;

/// The address, the version and the file's name.
pub(super) fn parse(name: &str) -> Option<(&str, u32, &str)> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([^@\s]+@[^@_\s]+)_([0-9]{1,4})_(.+)$").expect("a valid pattern"));
    let (_, [email, version, file]) = FORM.captures(name)?.extract();
    Some((email, version.parse().ok()?, file))
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut attempts = Attempts::new();
    for child in &children {
        let Some((email, version, file)) = parse(&child.name) else {
            class.stray(child, "Autolab");
            continue;
        };
        let attempt = attempt_of(&mut attempts, email, version, &child.name);
        attempt.student.email = Some(email.into());
        attempt.parts.push(original(child, file).into_part());
    }
    add_all(attempts, class);
    Ok(())
}
