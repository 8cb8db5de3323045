//! One source file's syntax tree, laid out flat so that no walk over it recurses.

use std::ops::Range;

use tree_sitter::Tree;

use super::{Kinds, Syntax};
use crate::languages::Language;
use crate::model::results::Finding;

/// The largest file that is read, in bytes.
const LARGEST: usize = 1 << 20;
/// The deepest tree that is read. Each `else if` of a chain adds two levels.
const DEEPEST: usize = 5000;

/// A parsed file. Code under `#if 0` is left out, and the body of a macro is parsed as code.
pub struct Unit {
    pub name: String,
    pub text: String,
    pub language: Language,
    pub syntax: &'static dyn Syntax,
    pub tree: Tree,
    /// In the order of the text, each node before its descendants.
    nodes: Vec<Flat>,
    line_starts: Vec<usize>,
}

struct Flat {
    kind: &'static str,
    field: &'static str,
    named: bool,
    bytes: Range<usize>,
    parent: Option<usize>,
    previous: Option<usize>,
    /// The index after its last descendant.
    end: usize,
}

impl Unit {
    /// Parses `text`. The error completes "this file ...".
    pub fn new(name: &str, text: String, language: Language) -> Result<Self, String> {
        let syntax = language.syntax().ok_or_else(|| format!("is in {language}, whose syntax cannot be read"))?;
        if text.len() > LARGEST {
            return Err(format!("is larger than {} MB", LARGEST >> 20));
        }
        let tree = syntax.parse(&text).ok_or("is too tangled to parse")?;
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut unit =
            Self { name: name.into(), text, language, syntax, tree: tree.clone(), nodes: Vec::new(), line_starts };
        unit.flatten(&tree, 0, None)?;
        Ok(unit)
    }

    /// Appends `tree`, whose text starts at byte `offset`, below the node `under`.
    fn flatten(&mut self, tree: &Tree, offset: usize, under: Option<usize>) -> Result<(), String> {
        let language = self.syntax.grammar().ok_or("has no grammar")?;
        let mut cursor = tree.walk();
        let mut open: Vec<usize> = Vec::new();
        let mut previous = None;
        loop {
            let (node, index) = (cursor.node(), self.nodes.len());
            let kind = language.node_kind_for_id(node.kind_id()).unwrap_or("ERROR");
            let field = cursor.field_id().and_then(|id| language.field_name_for_id(id.get())).unwrap_or("");
            let parent = open.last().copied().or(under);
            let disabled =
                field != "alternative" && field != "condition" && parent.is_some_and(|at| self.is_if_zero(at));
            if !(disabled || node.is_missing()) {
                let bytes = node.start_byte() + offset..node.end_byte() + offset;
                let named = node.is_named();
                self.nodes.push(Flat { kind, field, named, bytes: bytes.clone(), parent, previous, end: index + 1 });
                if cursor.goto_first_child() {
                    open.push(index);
                    previous = None;
                    if open.len() > DEEPEST {
                        return Err(format!("is nested more than {DEEPEST} levels deep"));
                    }
                    continue;
                }
                if kind == "preproc_arg"
                    && under.is_none()
                    && parent.is_some_and(|at| self.nodes[at].kind.ends_with("_def"))
                    && let Some(body) = self.syntax.parse(&format!("{}\n;", self.node(index).text()))
                {
                    self.flatten(&body, bytes.start, Some(index))?;
                    self.nodes[index].end = self.nodes.len();
                    self.nodes[index..]
                        .iter_mut()
                        .for_each(|flat| flat.bytes = flat.bytes.start.min(bytes.end)..flat.bytes.end.min(bytes.end));
                }
                previous = Some(index);
            }
            while !cursor.goto_next_sibling() {
                let Some(closed) = open.pop() else { return Ok(()) };
                cursor.goto_parent();
                self.nodes[closed].end = self.nodes.len();
                previous = Some(closed);
            }
        }
    }

    fn is_if_zero(&self, index: usize) -> bool {
        let condition = self.nodes.get(index + 2).filter(|flat| flat.field == "condition");
        self.nodes[index].kind == "preproc_if" && condition.is_some() && self.node(index + 2).text() == "0"
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node { unit: self, index }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// Every node, in the order of the text.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.nodes.len()).map(|index| self.node(index))
    }

    /// The line, from 1, that holds a byte.
    pub fn line_at(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= byte)
    }
}

/// A node of a [`Unit`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub unit: &'a Unit,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.unit, other.unit)
    }
}

impl<'a> Node<'a> {
    fn flat(self) -> &'a Flat {
        &self.unit.nodes[self.index]
    }

    pub fn kind(self) -> &'static str {
        self.flat().kind
    }

    pub fn syntax(self) -> &'static dyn Syntax {
        self.unit.syntax
    }

    /// What its language calls functions, loops and so on.
    pub fn kinds(self) -> &'static Kinds {
        self.unit.syntax.kinds()
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// The name of the field that it fills in its parent, or "".
    pub fn role(self) -> &'static str {
        self.flat().field
    }

    /// False for keywords and punctuation.
    pub fn is_named(self) -> bool {
        self.flat().named
    }

    pub fn is_leaf(self) -> bool {
        self.flat().end == self.index + 1
    }

    pub fn is_comment(self) -> bool {
        self.is(&["comment", "line_comment", "block_comment"])
    }

    /// Whether it is a name of any sort: of a variable, a type, a member or a namespace.
    pub fn is_name(self) -> bool {
        self.is_leaf() && self.kind().ends_with("identifier")
    }

    pub fn is_string(self) -> bool {
        self.is_named() && self.is(self.kinds().strings)
    }

    pub fn is_function(self) -> bool {
        self.is(self.kinds().functions)
    }

    pub fn is_class(self) -> bool {
        self.is_named() && self.is(self.kinds().classes)
    }

    pub fn is_loop(self) -> bool {
        self.is(self.kinds().loops)
    }

    pub fn is_subscript(self) -> bool {
        self.is(self.kinds().subscripts)
    }

    pub fn is_docstring(self) -> bool {
        self.syntax().is_docstring(self)
    }

    pub fn bytes(self) -> Range<usize> {
        self.flat().bytes.clone()
    }

    pub fn text(self) -> &'a str {
        self.unit.text.get(self.bytes()).unwrap_or("")
    }

    pub fn line(self) -> usize {
        self.unit.line_at(self.bytes().start)
    }

    /// The line of its last character that is not a space.
    pub fn last_line(self) -> usize {
        self.unit.line_at(self.bytes().start + self.text().trim_end().len().saturating_sub(1))
    }

    pub fn parent(self) -> Option<Self> {
        self.flat().parent.map(|index| self.unit.node(index))
    }

    pub fn parent_is(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    /// From its parent outward.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The nearest ancestor of one of these kinds.
    pub fn inside(self, kinds: &[&str]) -> Option<Self> {
        self.ancestors().find(|node| node.is(kinds))
    }

    /// The sibling before it.
    pub fn previous(self) -> Option<Self> {
        self.flat().previous.map(|index| self.unit.node(index))
    }

    /// The sibling after it.
    pub fn next(self) -> Option<Self> {
        let end = self.flat().end;
        self.unit.nodes.get(end).filter(|next| next.parent == self.flat().parent).map(|_| self.unit.node(end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors((!self.is_leaf()).then(|| self.unit.node(self.index + 1)), |node| node.next())
    }

    /// Its children without keywords, punctuation and comments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|node| node.is_named() && !node.is_comment())
    }

    pub fn fields(self, role: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |node| node.role() == role)
    }

    pub fn field(self, role: &'static str) -> Option<Self> {
        self.fields(role).next()
    }

    /// Itself and all below it, in the order of the text.
    pub fn walk(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.flat().end).map(move |index| self.unit.node(index))
    }

    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.unit, other.unit) && (self.index..self.flat().end).contains(&other.index)
    }

    /// A remark at its line.
    pub fn finding(self, message: impl Into<String>) -> Finding {
        Finding { file: Some(self.unit.name.clone()), line: Some(self.line()), message: message.into() }
    }
}
