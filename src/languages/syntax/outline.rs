//! The functions and variables of a program, as the rules about the source and the mutants see them in any language.

use super::Node;

/// What a type is made of.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    pub dimensions: usize,
    pub pointers: usize,
    /// The variable itself cannot change.
    pub constant: bool,
    /// It is a pointer to what cannot change, as in `const char* NAME`.
    pub points_to_constant: bool,
}

/// A variable, constant, data member or parameter.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: Node<'a>,
    pub declaration: Node<'a>,
    pub shape: Shape,
}

impl Variable<'_> {
    pub fn is_parameter(&self) -> bool {
        self.declaration.is(self.declaration.kinds().parameters)
    }
}

/// A function's definition or prototype.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    /// The class that it is a member of, whether it is defined inside it or not.
    pub class: Option<&'a str>,
    pub parameters: Option<Node<'a>>,
    pub body: Option<Node<'a>>,
}

impl<'a> Function<'a> {
    /// The function that `node` defines or declares.
    pub fn at(node: Node<'a>) -> Option<Self> {
        node.syntax().function_at(node)
    }

    /// The function called `name` that `node` defines, with its parameters and body in the fields of those names.
    pub fn named(node: Node<'a>, name: &'a str) -> Self {
        let around = node.ancestors().find(|outer| outer.is_class() || outer.is_function());
        let class = around.filter(|outer| outer.is_class()).and_then(|class| class.field("name")).map(Node::text);
        Self { node, name, class, parameters: node.field("parameters"), body: node.field("body") }
    }

    pub fn is_main(&self) -> bool {
        self.name == "main"
    }

    pub fn is_constructor(&self) -> bool {
        self.class == Some(self.name) || Some(self.name) == self.node.syntax().style().constructor
    }

    /// Its parameters, without `void` and `self`.
    pub fn parameters(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        // A lone parameter may stand without a list around it.
        let lone = self.parameters.filter(|list| list.is_name());
        let listed = self.parameters.into_iter().flat_map(Node::parts);
        listed.chain(lone).filter(|one| !matches!(one.text(), "void" | "self" | "cls"))
    }

    /// Every node of its body.
    pub fn code(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.body.into_iter().flat_map(Node::walk)
    }

    /// The values that it returns.
    pub fn returns(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let (node, body) = (self.node, self.body);
        let is_void = node.field("type").is_some_and(|kind| kind.text() == "void")
            && node.field("declarator").is_none_or(|declarator| declarator.kind() != "pointer_declarator");
        let is_its_own = move |statement: &Node| {
            statement.inside(node.kinds().lambdas).is_none_or(|lambda| !body.is_some_and(|body| body.contains(lambda)))
        };
        let statements = self.code().filter(move |statement| !is_void && statement.kind() == "return_statement");
        let expression = body.filter(|body| body.parent_is(node.kinds().lambdas) && !body.is(node.kinds().blocks));
        statements.filter(is_its_own).filter_map(|statement| statement.parts().next()).chain(expression)
    }
}

/// The name that `node` calls, if it is a call.
pub fn called(node: Node<'_>) -> Option<Node<'_>> {
    let callee = node.is(node.kinds().calls).then(|| node.field("function").or(node.field("name")))??;
    callee.walk().rfind(|name| name.is_name())
}

/// Whether a declaration carries one of these words, such as `const` or `static`.
pub fn says(declaration: Node, words: &[&str]) -> bool {
    let modifiers = declaration.children().filter(|child| child.is(declaration.kinds().modifiers));
    modifiers.flat_map(Node::walk).any(|word| words.contains(&word.text()))
}

/// The variable that an expression such as `this->cells[r][c]` is a part of.
pub fn base<'a>(expression: Node<'a>) -> Node<'a> {
    const WRAPPERS: [&str; 4] =
        ["pointer_expression", "parenthesized_expression", "call_expression", "binary_expression"];
    let is_of_this = |node: Node<'_>| {
        let object = node.field("argument").or(node.field("object"));
        object.is_some_and(|of| matches!(of.text(), "this" | "self" | "(*this)"))
    };
    let inner = |node: &Node<'a>| {
        let is_member = node.is(node.kinds().members);
        if is_member && is_of_this(*node) {
            node.parts().last()
        } else if is_member || node.is_subscript() || node.is(&WRAPPERS) {
            node.parts().next()
        } else {
            None
        }
    };
    std::iter::successors(Some(expression), inner).last().unwrap_or(expression)
}

/// What `node` writes to, if it is an assignment or an increment.
pub fn written(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "update_expression" => node.parts().next(),
        _ => node.field("left").filter(|_| node.is(node.kinds().assignments)),
    }
}
