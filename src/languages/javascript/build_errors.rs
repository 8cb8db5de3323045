//! What the errors of Node's parser mean, in a beginner's words.

/// See [`BuildHints::meanings`](crate::languages::syntax::BuildHints::meanings).
pub const MEANINGS: &[(&str, &str)] = &[
    (r"Unexpected end of input", "A `{` is never closed. By the indentation, its `}` belongs after this line."),
    (r"missing \) after", "A `)` is missing in this line, or a `,` or `+` between two values."),
    (
        r"Identifier '(\w+)' has already",
        "`$1` is declared a second time. Declare it once, and then use it without `let` or `const`.",
    ),
    (
        r"Invalid or unexpected token",
        "This line has a quote that is never closed, or a character that cannot stand in code.",
    ),
    (r"Invalid left-hand side", "The left side of `=` must be a variable. To compare two values, write `===`."),
    (r"await is only valid", "`await` can only stand in a function that is declared `async`."),
    (
        r"Missing initializer in const",
        "A `const` needs its value at once. Use `let` for a variable that gets one later.",
    ),
    (
        r"Unexpected token 'else'",
        "This `else` has no `if` right above it. Look for a `;` after the condition, or for missing braces around the lines between.",
    ),
    (
        r"Unexpected ",
        "Something stands in this line that cannot follow what comes before it. Look for a missing bracket, `,` or operator.",
    ),
];
