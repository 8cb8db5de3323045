//! Gives each branch of a solution lines of its own.
//!
//! A run reports the lines that it reached. In `if (n < 0) puts("No");` the test reaches the line, so it would not show
//! whether the branch ran.

use std::collections::{BTreeMap, BTreeSet};

use crate::grade::mutation::sites;
use crate::languages::syntax::{Node, Unit};
use crate::model::results::Finding;
use crate::support::files::{File, Files};

/// The sources of a solution, with line breaks added around each branch that shared a line with other code.
pub struct Spread {
    pub units: Vec<Unit>,
    /// For each file, the numbers of the lines that start at an added line break.
    added: BTreeMap<String, Vec<usize>>,
}

impl Spread {
    pub fn of(sources: &Files) -> Self {
        let (mut spread, mut added) = (sources.clone(), BTreeMap::<String, Vec<usize>>::new());
        for unit in sites::parse(sources) {
            let breaks: BTreeSet<(usize, String)> = unit.nodes().filter(is_branch).flat_map(line_breaks).collect();
            let mut text = unit.text.clone();
            breaks.iter().rev().for_each(|(at, line_break)| text.insert_str(*at, line_break));
            let lines = breaks.iter().zip(1..).map(|((at, _), count)| unit.line_at(*at) + count);
            added.insert(unit.name.clone(), lines.collect());
            spread.insert(unit.name.clone(), File::new(text));
        }
        Self { units: sites::parse(&spread), added }
    }

    /// The code at a site, with the place that it has in the instructor's own source.
    pub fn finding(&self, site: usize) -> Option<Finding> {
        let (unit, line) = sites::line_of(&self.units, site)?;
        let own_line = line - self.added.get(&unit.name)?.iter().filter(|added| **added <= line).count();
        let message = unit.text.lines().nth(line - 1)?.trim().into();
        Some(Finding { file: Some(unit.name.clone()), line: Some(own_line), message })
    }
}

/// Whether `node` is the code that an `if` or an `else` runs. The `if` of `else if` has branches of its own.
fn is_branch(node: &Node) -> bool {
    let is_arm =
        node.parent_is(&["if_statement", "elif_clause"]) && ["consequence", "alternative"].contains(&node.role());
    let is_code = node.is_named() && !node.is_comment() && !node.is(&["if_statement", "else_clause", "elif_clause"]);
    is_code && (is_arm || node.parent_is(&["else_clause"])) && node.inside(&["ERROR"]).is_none()
}

/// Where a branch needs a line break, and that break with its indentation.
fn line_breaks(branch: Node) -> Vec<(usize, String)> {
    let is_block = branch.is(&["compound_statement", "block", "statement_block"]);
    let statements: Vec<Node> =
        if is_block { branch.parts().filter(|it| !it.is_comment()).collect() } else { vec![branch] };
    let Some((first, last)) = statements.first().zip(statements.last()) else { return Vec::new() };
    let (text, start, end) = (&branch.unit.text, first.bytes().start, last.bytes().end);
    let before = text[..start].rsplit('\n').next().unwrap_or_default();
    let after = text[end..].split('\n').next().unwrap_or_default();
    let line_break = format!("\n{} ", &before[..before.len() - before.trim_start().len()]);
    let follows_code = !before.trim_matches([' ', '\t', '{', '}', ':']).trim_start_matches("else").is_empty();
    let precedes_code = branch.syntax().style().has_braces && after.contains(['(', ';']);
    let places = [follows_code.then_some(start), precedes_code.then_some(end)];
    places.into_iter().flatten().map(|at| (at, line_break.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line of the spread source, after its number in the original.
    fn lines(name: &str, code: &str) -> Vec<String> {
        let spread = Spread::of(&Files::from([(name.to_owned(), File::new(code))]));
        (1..).map_while(|site| spread.finding(site)).map(|it| format!("{} {}", it.line.unwrap(), it.message)).collect()
    }

    #[test]
    fn branches_get_lines_of_their_own_and_keep_their_numbers() {
        let code = "void f() {\nif (a) g(); else if (b) { h(); } else i();\nif (c)\nj();\n}\n";
        let expected = ["1 void f() {", "2 if (a)", "2 g();", "2 else if (b) {", "2 h();", "2 } else", "2 i();"];
        assert_eq!(lines("a.c", code), [&expected[..], &["3 if (c)", "4 j();", "5 }"]].concat());
        assert_eq!(lines("a.py", "if a: g()\nelse: h()\n"), ["1 if a:", "1 g()", "2 else: h()"]);
    }
}
