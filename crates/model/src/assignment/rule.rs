//! The `rule` of a criterion: a demand on the source code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LanguageName;

/// A demand on the source code. Comments and the content of strings never count as code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum SourceRule {
    /// Several rules that must all hold. A mistake that breaks two of them then costs once.
    All {
        /// The rules.
        of: Vec<SourceRule>,
    },
    /// The program is written in one language.
    Language {
        /// The language.
        is: LanguageName,
    },
    /// Only these headers or modules are included or imported, beside the submission's own.
    Includes {
        /// The allowed headers or modules. `cmath` allows `math.h` too, and `java.util` allows all below it.
        only: Vec<String>,
        /// Headers or modules to ignore, because another criterion charges for them.
        #[serde(default)]
        ignore: Vec<String>,
    },
    /// No other C++ namespace is defined or opened with `using`.
    Namespaces {
        /// The allowed namespaces.
        only: Vec<String>,
    },
    /// The program defines enough functions.
    Functions {
        /// How many functions. `main` counts, unless `with` is given.
        #[serde(default = "one")]
        at_least: usize,
        /// Counts only the functions that have this.
        with: Option<FunctionFeature>,
    },
    /// The program uses a construct.
    Uses {
        /// The construct.
        construct: Construct,
        /// How many times.
        #[serde(default = "one")]
        at_least: usize,
    },
    /// The program uses none of these things.
    Avoids {
        /// Constructs, such as `goto` or `global-variable`.
        #[serde(default)]
        constructs: Vec<Construct>,
        /// Types and functions of the library. A student's own variable or function may have the same name.
        #[serde(default)]
        names: Vec<String>,
        /// Headers or modules.
        #[serde(default)]
        includes: Vec<String>,
    },
    /// No string literal matches a pattern.
    NoLiteral {
        /// A regular expression, searched for in each literal.
        matching: String,
        /// What to call such text in feedback, such as "the name of a puzzle file".
        what: String,
    },
    /// The code has comments.
    Comments {
        /// What needs a comment.
        on: Vec<Commented>,
    },
    /// The program defines a class.
    Class {
        /// The class's name. Letter case and underscores do not matter.
        name: String,
        /// What the class must have.
        #[serde(default)]
        has: Vec<ClassFeature>,
        /// Member functions that it must have, by name.
        #[serde(default)]
        methods: Vec<String>,
    },
    /// A tree-sitter query of your own matches the source.
    Query {
        /// The language that the query is written for.
        language: LanguageName,
        /// The query. Its first capture is the place that is counted and shown.
        query: String,
        /// How many matches there must be. The default is 1.
        at_least: Option<usize>,
        /// There must be no match.
        #[serde(default)]
        forbid: bool,
        /// What the student is told if the rule is broken.
        message: String,
    },
}

fn one() -> usize {
    1
}

/// Something that a function may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FunctionFeature {
    /// At least one parameter.
    Parameters,
    /// A return value.
    ReturnValue,
    /// An array, or a pointer that is used as one.
    ArrayParameter,
}

/// Something that a program may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    /// A `switch` statement, or Python's `match`.
    Switch,
    /// A `do` … `while` loop.
    DoWhile,
    /// A `for` loop.
    For,
    /// A `while` loop.
    While,
    /// A `goto` statement.
    Goto,
    /// A function that calls itself.
    Recursion,
    /// An array or container with two or more dimensions.
    MultidimensionalArray,
    /// A named constant that is also used.
    Constant,
    /// A variable outside all functions that is not a constant.
    GlobalVariable,
}

/// What needs a comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Commented {
    /// Each file, at its top.
    Files,
    /// Each function but `main`.
    Functions,
}

/// Something that a class may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClassFeature {
    /// Data members, none of them public but constants.
    PrivateData,
    /// A member function that returns its data.
    Getter,
    /// A member function that stores a parameter in its data.
    Setter,
    /// A constructor that needs no argument.
    DefaultConstructor,
    /// A constructor that takes values, other than a copy constructor.
    FullConstructor,
    /// A member function that changes its data in a loop, and does more than copy values in.
    UpdateMethod,
    /// The program uses it outside its own code.
    Instance,
}
