//! What the errors of Python's parser mean, in a beginner's words.

/// See [`BuildHints::in_the_line`](crate::languages::syntax::BuildHints::in_the_line).
pub const IN_THE_LINE: &[(&str, &str)] = &[
    (r"^\s*else +if\b", "Python writes `else if` as one word: `elif`."),
    (r"^\s*else\b *[^:\s].*:", "An `else` has no condition. Write `elif`, or remove the condition."),
    (r"&&|\|\|", "Python writes `&&` as `and`, and `||` as `or`."),
];

/// See [`BuildHints::meanings`](crate::languages::syntax::BuildHints::meanings).
pub const MEANINGS: &[(&str, &str)] = &[
    (
        r"f-string",
        "Something in the `{…}` of this f-string is not understood. Before Python 3.12, quotes inside it must differ from those around it.",
    ),
    (r"Missing parentheses in call to 'print'", "`print` needs brackets in Python 3: `print(…)`."),
    (r"expected ':'", "A `:` is missing at the end of this line."),
    (r"expected an indented block", "The line above ends in `:`, so this one must be indented further."),
    (
        r"unexpected indent",
        "This line is indented, but the one above does not open a block with `:`. Line it up with that one.",
    ),
    (
        r"unindent does not match",
        "The indentation of this line matches no block above it. Line it up with the block that it belongs to.",
    ),
    (r"inconsistent use of tabs", "This line is indented with tabs, and others with spaces. Use spaces everywhere."),
    (r"unterminated .*string|EOL while", "A text in this line has an opening quote but no closing one."),
    (r"'(.)' was never closed", "The `$1` in this line is never closed."),
    (
        r"unmatched '(.)'|closing parenthesis '(.)'",
        "The `$1$2` in this line closes no bracket of its kind. Count the brackets.",
    ),
    (r"Maybe you meant '=='|cannot assign to", "`=` stores a value in a variable. To compare two values, write `==`."),
    (r"forgot a comma", "Two values stand side by side in this line. A `,`, a `+` or a closing bracket is missing."),
    (r"'(\w+)' (?:outside|not properly in) (\w+)", "This `$1` is not inside a $2. Check its indentation."),
    (
        r"invalid (?:decimal|syntax)",
        "Python cannot read this line. Look for a missing `:`, bracket, quote or operator, and check the indentation of an `else` or `elif`.",
    ),
];
