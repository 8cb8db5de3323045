//! Writes the copy of a source in which [sites](super::sites) are filled by the code of `fill.h`. Lines keep their numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sites::{Kind, Site};
use super::types::Declarator;
use crate::languages::syntax::{Node, Unit};
use crate::support::files::{File, Files};

const HEADER: &str = include_str!("fill.h");
/// The site that always gets zeros.
const ALWAYS_ZERO: usize = 0;

/// A stretch of a source, and the text that takes its place.
type Edit = (Range<usize>, String);

/// `files`, in which each site gets the byte that `FRAMEGRADE_FILL` names for its number. The first site is 1.
pub fn with_chosen_bytes(files: &Files, sites: &[&Site]) -> Files {
    edited(files, sites.iter().zip(1..).map(|(site, number)| (*site, filling(site, number))))
}

/// `files`, in which the compiler clears none of `sites`, and `fill.h` clears them for as long as that is cheap.
pub fn with_limited_clearing(files: &Files, sites: &[&Site]) -> Files {
    let edits = |site: &Site| match &site.kind {
        Kind::Local(variable) | Kind::Object { variable, .. } => local(site, variable, ALWAYS_ZERO),
        Kind::Malloc | Kind::New => Vec::new(),
    };
    edited(files, sites.iter().map(|site| (*site, edits(site))))
}

fn after(node: Node, text: String) -> Edit {
    (node.bytes().end..node.bytes().end, text)
}

fn filling(site: &Site, number: usize) -> Vec<Edit> {
    let node = site.node;
    match &site.kind {
        Kind::Local(variable) => local(site, variable, number),
        Kind::Object { variable, .. } if site.is_slow_to_clear => local(site, variable, number),
        Kind::Object { variable, arguments } => object(variable, *arguments, number),
        Kind::Malloc => {
            let opening = node.field("arguments").map_or(node.bytes().end, |list| list.bytes().start + 1);
            let function = node.field("function").map_or("", Node::text).to_uppercase();
            vec![(node.bytes().start..opening, format!("FG_{function}({number}, "))]
        }
        Kind::New => {
            let keyword = node.children().find(|child| child.kind() == "new");
            keyword.map(|keyword| after(keyword, format!(" (fg_heap_site({number})) "))).into_iter().collect()
        }
    }
}

/// `int sum;` becomes `int sum; FG_FILL(1, sum, sum)`.
fn local(site: &Site, variable: &Declarator, number: usize) -> Vec<Edit> {
    let (name, Some(declaration)) = (variable.name.text(), variable.name.inside(&["declaration"])) else {
        return Vec::new();
    };
    let element = format!("{name}{}", "[0]".repeat(variable.dimensions.len()));
    // No statement can follow the declaration in the head of a `for`.
    if declaration.role() == "initializer" {
        let is_array = !variable.dimensions.is_empty();
        return if is_array {
            Vec::new()
        } else {
            vec![after(variable.whole, format!(" = FG_INITIAL({number}, {name})"))]
        };
    }
    if !declaration.parent_is(&["compound_statement", "case_statement"]) {
        return Vec::new();
    }
    let mut edits = vec![after(declaration, format!(" FG_FILL({number}, {name}, {element})"))];
    if site.is_slow_to_clear {
        edits.push(after(variable.whole, " FG_NOT_CLEARED".into()));
    }
    edits
}

/// `Account a("Kim");` becomes `Account (&&a) = fg_box<Account>(1u, "Kim").fg_value;`.
fn object(variable: &Declarator, arguments: Option<Node>, number: usize) -> Vec<Edit> {
    let Some(of) = variable.name.inside(&["declaration"]).and_then(|declaration| declaration.field("type")) else {
        return Vec::new();
    };
    let name = variable.name;
    let brackets = &name.unit.text[name.bytes().end..variable.whole.bytes().end];
    let start = format!(" = fg_box<{}{brackets}>({number}u", of.text()).replace('\n', " ");
    let mut edits = vec![(name.bytes(), format!("(&&{})", name.text()))];
    match arguments {
        Some(list) => {
            let opening = list.bytes().start;
            edits.extend([(opening..opening + 1, start + ", "), after(list, ".fg_value".into())]);
        }
        None => edits.push(after(variable.whole, start + ").fg_value")),
    }
    edits
}

/// `fill.h` goes before each outermost declaration that needs it, so that the standard headers still come first.
fn header_for(site: Node) -> Option<Edit> {
    let outermost =
        site.ancestors().filter(|node| !node.kind().starts_with("preproc_") && node.parent().is_some()).last()?;
    let start = outermost.bytes().start;
    Some((start..start, format!("\n{HEADER}#line {}\n", outermost.line())))
}

fn edited<'a>(files: &Files, sites: impl Iterator<Item = (&'a Site<'a>, Vec<Edit>)>) -> Files {
    let mut by_file: BTreeMap<&str, (&Unit, Vec<Edit>)> = BTreeMap::new();
    for (site, edits) in sites {
        let unit = site.node.unit;
        let (_, all) = by_file.entry(&unit.name).or_insert((unit, Vec::new()));
        all.extend(header_for(site.node).filter(|header| !all.contains(header)));
        all.extend(edits);
    }
    let mut files = files.clone();
    for (name, (unit, mut edits)) in by_file {
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let mut text = unit.text.clone();
        edits.into_iter().rev().for_each(|(bytes, new)| text.replace_range(bytes, &new));
        files.insert(name.into(), File::new(text));
    }
    files
}
