//! Finds a loop that reads characters until a line break, in a case whose input ends without one.

use super::{Failure, nodes_in};
use crate::grade::mutation::sites;
use crate::languages::syntax::Node;
use crate::languages::syntax::flow::{binary, is_read};
use crate::model::results::Finding;

impl Failure<'_> {
    /// `while ((c = getchar()) != '\n')`, if that loop began to read the last line.
    pub(super) fn waits_for_enter(&self) -> Option<Finding> {
        let case = self.trial_case().case;
        let last_line = case.script.len().checked_sub(1).filter(|_| case.open_end)?;
        let (unit, line) = sites::line_of(self.units(), *self.trace.read_sites.get(last_line)?)?;
        let awaits_enter = |node: Node| {
            binary(node)
                .is_some_and(|(left, sign, right)| sign == "!=" && right.text() == r"'\n'" && left.walk().any(is_read))
        };
        let around = nodes_in(unit, line)
            .find(|it| it.is_loop() && it.field("condition").is_some_and(|test| test.walk().any(awaits_enter)))?;
        let may_leave = around
            .walk()
            .any(|it| it.is(&["break_statement", "return_statement"]) || ["EOF", "-1", "feof"].contains(&it.text()));
        let message = r"This loop reads until `'\n'`, but this input ends without a line break. `getchar` then gives `EOF` every time, so make the loop stop at `EOF` too.";
        (!may_leave).then(|| around.finding(message))
    }
}
