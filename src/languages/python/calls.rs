//! Python needs no driver to be built: one script reads the calls as it runs.

use std::collections::BTreeSet;

use crate::build::calls::lines::words;
use crate::build::calls::{CallStyle, Calling};

pub struct Calls;

impl Calling for Calls {
    fn defined_in(&self, text: &str) -> BTreeSet<String> {
        let heads = text.lines().filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
        heads.filter_map(|rest| words(rest).next()).map(Into::into).collect()
    }

    fn may_define(&self, line: &str, name: &str) -> bool {
        let assigns = line.trim_start().starts_with(name) && line.contains('=');
        assigns || line.contains("import ") || line.contains("def ")
    }

    fn style(&self) -> CallStyle {
        CallStyle::Script { name: ".framegrade/calls.py", text: include_str!("support/calls.py"), prepare: None }
    }
}
