//! The rule that a class exists and has certain members.

use std::collections::HashSet;

use super::{Outline, whole};
use crate::languages::syntax::{Function, Node, base, called, written};
use crate::model::assignment::ClassFeature;
use crate::model::results::Finding;

struct Class<'a> {
    node: Node<'a>,
    name: &'a str,
    /// The names of its data members, where they are declared. Constants are left out.
    data: Vec<Node<'a>>,
    methods: Vec<Function<'a>>,
}

pub(super) fn check(outline: &Outline, name: &str, has: &[ClassFeature], methods: &[String]) -> Vec<Finding> {
    let Some(class) = Class::find(outline, name) else {
        return vec![whole(outline, format!("Your program needs a class named `{name}`."))];
    };
    let missing = methods.iter().filter(|wanted| !class.methods.iter().any(|method| same_name(method.name, wanted)));
    let missing = missing.map(|method| class.needs(&format!("a member function named `{method}`")));
    has.iter().flat_map(|feature| class.lacks(*feature, outline)).chain(missing).collect()
}

fn same_name(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}

impl<'a> Class<'a> {
    fn find(outline: &Outline<'a>, wanted: &str) -> Option<Self> {
        let defined = outline.nodes().filter(|node| node.is_class() && node.field("body").is_some());
        let named = defined.filter_map(|node| Some((node, node.field("name")?.text())));
        let (node, name) = named.filter(|(_, name)| same_name(name, wanted)).min_by_key(|(_, name)| *name != wanted)?;
        let data = node.syntax().data_members(node, &outline.variables);
        let methods = outline.functions.iter().filter(|function| function.class == Some(name)).copied().collect();
        Some(Self { node, name, data, methods })
    }

    fn needs(&self, what: &str) -> Finding {
        self.node.finding(format!("The class `{}` needs {what}.", self.name))
    }

    fn lacks(&self, feature: ClassFeature, outline: &Outline) -> Vec<Finding> {
        let mut constructors = self.methods.iter().filter(|method| method.is_constructor());
        let mut others = self.methods.iter().filter(|method| !method.is_constructor());
        let (holds, what) = match feature {
            ClassFeature::PrivateData if !self.data.is_empty() => {
                let public = self.data.iter().filter(|member| member.syntax().is_public(self.node, **member));
                let message =
                    |member: &Node| format!("The data member `{}` of `{}` must be private.", member.text(), self.name);
                return public.map(|member| member.finding(message(member))).collect();
            }
            ClassFeature::PrivateData => (false, "private data members"),
            ClassFeature::Getter => {
                (others.any(|method| self.is_getter(method)), "a get function, which returns a data member")
            }
            ClassFeature::Setter => (
                others.any(|method| self.is_setter(method)),
                "a set function, which stores its parameter in a data member",
            ),
            ClassFeature::DefaultConstructor => (
                constructors
                    .any(|one| one.parameters().all(|parameter| parameter.is(parameter.kinds().optional_parameters))),
                "a default constructor, which takes no arguments",
            ),
            ClassFeature::FullConstructor => (
                constructors.any(|one| {
                    one.parameters()
                        .any(|parameter| parameter.field("type").is_none_or(|kind| kind.text() != self.name))
                }),
                "a constructor that takes the values of its data members",
            ),
            ClassFeature::UpdateMethod => {
                (self.has_update_method(), "the code that updates its data as a member function")
            }
            ClassFeature::Instance => (self.is_used(outline), "to be used: your program never makes an object of it"),
        };
        if holds { Vec::new() } else { vec![self.needs(what)] }
    }

    fn is_data(&self, expression: Node) -> bool {
        let name = base(expression).text();
        self.data.iter().any(|member| member.text() == name)
    }

    /// Whether a method returns a data member. One that is named `get...` need only mention a data member.
    fn is_getter(&self, method: &Function) -> bool {
        let is_plain = |value: Node| value.kind() != "binary_expression" && self.is_data(value);
        method.returns().any(is_plain)
            || is_named(method, "get") && method.code().any(|node| node.is_name() && self.is_data(node))
    }

    fn is_setter(&self, method: &Function) -> bool {
        let parameters: HashSet<&str> = method
            .parameters()
            .flat_map(Node::walk)
            .filter(|node| node.kind() == "identifier")
            .map(Node::text)
            .collect();
        let stores = |node: Node| {
            written(node).is_some_and(|target| self.is_data(target))
                && node.field("right").is_some_and(|value| parameters.contains(base(value).text()))
        };
        method.code().any(stores)
            || is_named(method, "set") && !parameters.is_empty() && method.code().any(|node| self.changes_data(node))
    }

    fn changes_data(&self, node: Node) -> bool {
        let is_copier = |name: Node| matches!(name.text(), "swap" | "copy" | "memcpy" | "fill");
        written(node).is_some_and(|target| self.is_data(target))
            || called(node).is_some_and(is_copier)
                && node.field("arguments").into_iter().flat_map(Node::parts).any(|argument| self.is_data(argument))
    }

    /// Whether some method has a condition and changes the data in a loop, directly or through another method.
    fn has_update_method(&self) -> bool {
        let mut changers: HashSet<&str> = HashSet::new();
        loop {
            let changes =
                |node: Node| self.changes_data(node) || called(node).is_some_and(|name| changers.contains(name.text()));
            let decides = |node: Node| node.is(&["if", "while", "switch", "&&", "||"]);
            let repeats_change = |node: Node| node.is_loop() && node.walk().any(changes);
            let mut methods = self.methods.iter().filter(|method| !method.is_constructor());
            if methods.any(|method| method.code().any(decides) && method.code().any(repeats_change)) {
                return true;
            }
            let more: Vec<&str> = self
                .methods
                .iter()
                .filter(|method| !changers.contains(method.name) && method.code().any(changes))
                .map(|method| method.name)
                .collect();
            if more.is_empty() {
                return false;
            }
            changers.extend(more);
        }
    }

    fn is_used(&self, outline: &Outline) -> bool {
        outline.nodes().filter(|node| node.is_name() && node.text() == self.name).any(|mention| {
            !self.node.contains(mention)
                && !mention.parent_is(mention.kinds().classes)
                && !self.methods.iter().any(|method| method.node.contains(mention))
        })
    }
}

fn is_named(method: &Function, prefix: &str) -> bool {
    method.name.to_lowercase().starts_with(prefix)
}
