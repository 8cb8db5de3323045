//! What a C or C++ program's own declarations say about its types and the sizes of its arrays.

use std::collections::HashMap;

use crate::languages::syntax::{Node, Unit};

/// An array with more elements than this is slow to zero each time that it is declared.
const MOST_ELEMENTS: u64 = 1024;
/// How many names and operators deep the size of an array is worked out.
const DEEPEST: usize = 8;
const SCALARS: [&str; 3] = ["primitive_type", "sized_type_specifier", "enum_specifier"];
const RECORDS: [&str; 3] = ["struct_specifier", "class_specifier", "union_specifier"];

/// A name with the stars and brackets around it, such as `*rows[10]`.
pub struct Declarator<'a> {
    pub whole: Node<'a>,
    pub name: Node<'a>,
    /// The `array_declarator`s.
    pub dimensions: Vec<Node<'a>>,
    pub is_pointer: bool,
}

impl<'a> Declarator<'a> {
    /// `None` for a function, a reference, or a name with an initial value.
    pub fn of(whole: Node<'a>) -> Option<Self> {
        let mut this = Self { whole, name: whole, dimensions: Vec::new(), is_pointer: false };
        while !this.name.is_name() {
            match this.name.kind() {
                "array_declarator" => this.dimensions.push(this.name),
                "pointer_declarator" => this.is_pointer = true,
                _ => return None,
            }
            this.name = this.name.field("declarator")?;
        }
        Some(this)
    }
}

/// A struct or class of the program's own.
#[derive(Clone, Copy)]
pub struct Record {
    pub has_constructor: bool,
    /// Some member may be without a value once an object has been constructed.
    pub leaves_member_unset: bool,
    /// All its members are numbers, pointers or arrays of them.
    pub is_plain: bool,
}

pub struct Types<'a> {
    /// Each `#define NAME value` and `const int NAME = value`.
    constants: HashMap<&'a str, Node<'a>>,
    /// The type for which each `typedef` or `using` stands; `None` for a pointer, an enumeration or a template's parameter.
    aliases: HashMap<&'a str, Option<Node<'a>>>,
    records: HashMap<&'a str, Node<'a>>,
    /// The definitions of functions by their last name, so a class's name gives its constructors.
    functions: HashMap<&'a str, Vec<Node<'a>>>,
    /// Some member or type of the program is a large array.
    has_large_type: bool,
}

impl<'a> Types<'a> {
    pub fn of(units: &'a [Unit]) -> Self {
        let (constants, aliases, records, functions) = Default::default();
        let mut this = Self { constants, aliases, records, functions, has_large_type: false };
        let nodes = || units.iter().flat_map(Unit::nodes);
        for node in nodes() {
            this.learn(node);
        }
        let is_in_type = |array: &Node| array.inside(&["field_declaration", "type_definition"]).is_some();
        let arrays = nodes().filter(|node| node.kind() == "array_declarator").filter(is_in_type);
        this.has_large_type = arrays.filter_map(Declarator::of).any(|array| this.is_large_array(&array));
        this
    }

    fn learn(&mut self, node: Node<'a>) -> Option<()> {
        match node.kind() {
            "preproc_def" => {
                let statement = node.field("value")?.walk().find(|inner| inner.kind() == "expression_statement")?;
                self.constants.insert(node.field("name")?.text(), statement.parts().next()?);
            }
            "init_declarator" if node.parent()?.parts().any(|part| part.text().starts_with("const")) => {
                self.constants.insert(node.field("declarator")?.text(), node.field("value")?);
            }
            "type_definition" => {
                let alias = Declarator::of(node.field("declarator")?)?;
                self.aliases.insert(alias.name.text(), node.field("type").filter(|_| !alias.is_pointer));
            }
            "alias_declaration" => {
                self.aliases.insert(node.field("name")?.text(), node.field("type")?.field("type"));
            }
            "enum_specifier" => {
                self.aliases.insert(node.field("name")?.text(), None);
            }
            "type_parameter_declaration" => {
                self.aliases.insert(node.parts().next()?.text(), None);
            }
            "function_definition" => self.functions.entry(function_name(node)?).or_default().push(node),
            kind if RECORDS.contains(&kind) && node.field("body").is_some() => {
                self.records.insert(node.field("name")?.text(), node);
            }
            _ => {}
        }
        Some(())
    }

    /// The type behind any aliases; `None` for a pointer or an enumeration.
    fn resolved(&self, mut of: Node<'a>) -> Option<Node<'a>> {
        for _ in 0..DEEPEST {
            match self.aliases.get(of.text()) {
                Some(other) => of = (*other)?,
                None => break,
            }
        }
        Some(of)
    }

    /// Whether no constructor gives it a value: a number such as a `time_t`, a pointer or a `std::array`.
    pub fn is_scalar(&self, of: Node<'a>) -> bool {
        self.resolved(of).is_none_or(|of| of.is(&SCALARS) || of.text().ends_with("_t") || is_std_array(of))
    }

    fn definition(&self, of: Node<'a>) -> Option<Node<'a>> {
        let of = self.resolved(of)?;
        if of.is(&RECORDS) && of.field("body").is_some() {
            return Some(of);
        }
        self.records.get(of.field("name").unwrap_or(of).text()).copied()
    }

    pub fn record(&self, of: Node<'a>) -> Option<Record> {
        let definition = self.definition(of)?;
        let name = definition.field("name").map_or("", Node::text);
        let constructors = self.functions.get(name).map_or(&[][..], Vec::as_slice);
        let is_set = |member: &str| {
            let mentions = |constructor: &Node| constructor.walk().any(|node| node.text() == member);
            !constructors.is_empty() && constructors.iter().all(mentions)
        };
        let has_base = definition.parts().any(|part| part.kind() == "base_class_clause");
        let has_constructor = !constructors.is_empty();
        let mut record = Record { has_constructor, leaves_member_unset: has_base, is_plain: !has_base };
        for field in definition.field("body")?.parts().filter(|part| part.kind() == "field_declaration") {
            let Some(kind) = field.field("type") else { continue };
            for member in field.fields("declarator").filter_map(Declarator::of) {
                let has_default = member.whole.next().is_some_and(|next| next.is(&["=", "initializer_list"]));
                let is_scalar = member.is_pointer || self.is_scalar(kind);
                let can_be_unset = is_scalar || self.definition(kind).is_some();
                let is_array = !member.dimensions.is_empty();
                record.is_plain &= is_scalar && !has_default;
                record.leaves_member_unset |= can_be_unset && !has_default && (is_array || !is_set(member.name.text()));
            }
        }
        Some(record)
    }

    /// Whether a variable may be large. An array whose size is not a known constant may be.
    pub fn may_be_large(&self, of: Node<'a>, variable: &Declarator<'a>) -> bool {
        let is_own_type = self.aliases.get(of.text()).is_some_and(Option::is_some) || self.definition(of).is_some();
        let has_large_type = is_own_type && self.has_large_type || self.resolved(of).is_some_and(is_std_array);
        self.is_large_array(variable) || has_large_type && !variable.is_pointer
    }

    fn is_large_array(&self, array: &Declarator<'a>) -> bool {
        self.elements(array).is_none_or(|elements| elements > MOST_ELEMENTS)
    }

    /// How many elements it has, if that is a known constant; 1 if it is no array.
    pub fn elements(&self, array: &Declarator<'a>) -> Option<u64> {
        let times = |so_far: u64, dimension: &Node<'a>| so_far.checked_mul(self.value(dimension.field("size")?, 0)?);
        array.dimensions.iter().try_fold(1, times)
    }

    fn value(&self, of: Node<'a>, depth: usize) -> Option<u64> {
        let inner = |node: Node<'a>| if depth < DEEPEST { self.value(node, depth + 1) } else { None };
        match of.kind() {
            "number_literal" => of.text().parse().ok(),
            "identifier" => inner(*self.constants.get(of.text())?),
            "parenthesized_expression" => inner(of.parts().next()?),
            "binary_expression" => {
                let (left, right) = (inner(of.field("left")?)?, inner(of.field("right")?)?);
                match of.field("operator")?.kind() {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn is_std_array(of: Node) -> bool {
    of.text().trim_start_matches("std::").starts_with("array<")
}

/// `push` for a definition of `Stack::push`.
pub fn function_name(definition: Node<'_>) -> Option<&str> {
    let signature = definition.field("declarator")?.walk().find(|node| node.kind() == "function_declarator")?;
    signature.field("declarator")?.text().rsplit("::").next()
}
