//! What the errors of `javac` mean, in a beginner's words.

/// See [`BuildHints::meanings`](crate::languages::syntax::BuildHints::meanings).
pub const MEANINGS: &[(&str, &str)] = &[
    (
        r"cannot find symbol.*symbol: +class (\w+)",
        "The class `$1` is not known here. Check its spelling and its capital letters, or import it.",
    ),
    (
        r"cannot find symbol.*symbol: +method (\w+)",
        "There is no method `$1` that takes these arguments. Check its spelling and its capital letters.",
    ),
    (
        r"cannot find symbol.*symbol: +\w+ (\w+)",
        "`$1` is used here, but it is not declared. Check its spelling. A variable is known only inside the braces that declare it.",
    ),
    (r"package (\S+) does not exist", "`$1` is not known here. Check its spelling and its capital letters."),
    (r"reached end of file", "A `{` is never closed. By the indentation, its `}` belongs after this line."),
    (
        r"'.class' expected",
        "A type such as `int` stands where a value is needed. A conversion is written `(int) x`, and a call names no types.",
    ),
    (r"';' expected", "A `;` is missing at the end of a statement in this line."),
    (
        r"^'([^']+)'.* expected",
        "A `$1` is missing in this line, or something stands before it that does not belong there.",
    ),
    (r"unclosed (?:string|character)", "A text in this line has an opening quote but no closing one."),
    (r"illegal character", "This line has a character that cannot stand in code. Remove it, or type the line again."),
    (
        r"without 'if'|illegal start of type",
        "This `else` has no `if` right above it. Look for a `;` after the condition, or for missing braces around the lines between.",
    ),
    (
        r"class, interface|<identifier> expected",
        "This line stands outside every method. Look above it for a `}` too many, or a missing `{`.",
    ),
    (
        r"illegal start of expression",
        "A value is missing in this line, or something stands in its place. If a method begins here, the one above lacks its `}`.",
    ),
    (r"illegal start of statement", "The `if` or the loop just above this line has no statement of its own."),
    (
        r"variable (\w+) might not have been init",
        "`$1` may have no value yet when this line runs. Give it one where you declare it.",
    ),
    (
        r"variable (\w+) is already defined",
        "`$1` is declared a second time. Declare it once, and then use it without its type.",
    ),
    (
        r"lossy conversion from (\w+) to (\w+)",
        "A `$1` does not fit into a variable of type `$2`. Change the variable's type, or convert with `($2)`.",
    ),
    (
        r"cannot be converted to boolean",
        "A condition must be true or false. To compare two values, write `==` and not `=`.",
    ),
    (
        r"incompatible types: (\S+) cannot be converted to (\S+)",
        "This line has a value of type `$1` where one of type `$2` is needed.",
    ),
    (
        r"missing return statement",
        "The method that ends here can end without a `return`. Every way through it needs one.",
    ),
    (
        r"non-static \w+ (\w+)",
        "`$1` belongs to an object, and this code is `static`. Declare `$1` as `static`, or make an object first.",
    ),
    (r"unreachable statement", "This line can never run: a `return`, a `break` or an endless loop stands above it."),
    (r"unreported exception (\S+);", "This line may throw `$1`. Catch it, or add `throws $1` to the method."),
    (r"bad operand type|incomparable types", "An operator in this line does not work on values of these types."),
    (
        r"cannot be applied to given types",
        "The arguments of this call do not fit the method. Compare it with the declaration.",
    ),
    (r"not a statement", "This line works out a value and does nothing with it. Look for a missing `=` or `(…)`."),
];
