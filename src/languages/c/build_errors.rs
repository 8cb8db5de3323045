//! What the errors of C and C++ compilers mean, in a beginner's words.

/// See [`BuildHints::meanings`](crate::languages::syntax::BuildHints::meanings).
pub const MEANINGS: &[(&str, &str)] = &[
    (r"undefined reference to .(?:_?main|WinMain).", "The program has no function `main`. Check its spelling."),
    (
        r"undefined reference to .([\w:]+)",
        "`$1` is called here, but it is defined nowhere. Check its spelling, or write the function.",
    ),
    (r"^(\S+): No such file", "There is no header `$1` here. Check its spelling. If it is your own, hand it in too."),
    (
        r"'(\w+)' (?:undeclared|was not declared).*did you mean '([\w:]+)'",
        "`$1` is not declared here. Did you mean `$2`? If not, declare it before you use it.",
    ),
    (
        r"'(\w+)' (?:undeclared|was not declared|has not been declared)|undeclared identifier '(\w+)'",
        "`$1$2` is used here, but it is not declared. Check its spelling, declare it above this line, or include its header.",
    ),
    (
        r"unknown type name '(\w+)'|'(\w+)' does not name a type",
        "`$1$2` is not a type that is known here. Check its spelling and its header, and that this line stands inside a function.",
    ),
    (
        r"no member named '(\w+)'|'(\w+)' is not a member",
        "`$1$2` is not a member of that type or namespace. Check its spelling and its header.",
    ),
    (
        r"version control conflict",
        "Two versions of this file were merged, and both are still here. Keep one, and remove the marks around them.",
    ),
    (r"expected '=', ',', ';'.* at end of input", "The file ends in the middle of this declaration."),
    (
        r"expected '=', ',', ';'.* before '<'",
        "This line is not understood. If it includes a header, it must begin with `#include`.",
    ),
    (r"expected statement before '(.)'", "The `$1` in this line closes no bracket. Count the brackets."),
    (
        r"expected identifier or '\(' before '(?:return|if|for|while)'",
        "Either the declaration here has no name, or a `}` above has closed the function too early.",
    ),
    (
        r"'(\w+)' redeclared|declaration of '.*?(\w+)' shadows a parameter",
        "`$1$2` is declared a second time. A parameter is declared in the function's brackets, and not again in its body.",
    ),
    (r"at end of input", "A `{` is never closed. By the indentation, its `}` belongs after this line."),
    (r"missing terminating", "A text in this line has an opening quote but no closing one."),
    (r"unterminated comment", "The comment that begins here has no `*/` at its end."),
    (
        r"invalid preprocessing directive #(\w+)",
        "`#$1` is not a directive. Check its spelling: the usual ones are `#include` and `#define`.",
    ),
    (r"#include expects|empty filename|extra tokens at end of #", "An include is written `#include <stdio.h>`."),
    (r"stray ", "This line has a character that cannot stand in code. Remove it, or type the line again."),
    (
        r"'else' without a previous",
        "This `else` has no `if` right above it. Look for a `;` after the condition, or for missing braces around the lines between.",
    ),
    (
        r"expected '=', ',', ';'.* before (?:'[{<.(]'|numeric)",
        "This declaration is not complete. A function needs `(…)` after its name, and a variable needs `=` before its value.",
    ),
    (
        r"expected (?:'=', ',', |',' or )';'|expected initializer before",
        "A declaration in this line does not end as it should. Look for a missing `;` or `,`.",
    ),
    (
        r"expected ';' before '\)'",
        "The brackets or the `;` in this line do not match. A `for` needs two `;`, and each `)` needs its `(`.",
    ),
    (r"expected ';'", "A `;` is missing at the end of a statement in this line."),
    (
        r"expected '\(' before",
        "A `(` is missing in this line. The condition of an `if` or a loop stands in brackets, and a plain `else` has no `if`.",
    ),
    (
        r"expected '([)\]}])'",
        "A `$1` is missing in this line, or something stands before it that does not belong there, such as a missing `,` or operator.",
    ),
    (
        r"expected (?:identifier or '\('|unqualified-id|declaration specifiers|declaration before|constructor)",
        "This line stands outside every function. Look above it for a `}` too many, or a missing `{`.",
    ),
    (
        r"expected (?:primary-)?expression before (.+?)(?: token)?$",
        "A value is missing in this line, before $1. Look for an operator or a `,` too many.",
    ),
    (r"lvalue required", "The left side of `=` must be a variable. To compare two values, write `==`."),
    (
        r"invalid operands.*(?:binary %|operator%)",
        "`%` works only on whole numbers. Check the types on both sides; in `scanf`, an address is written with `&`.",
    ),
    (
        r"invalid operands|no match for 'operator",
        "An operator in this line does not work on values of these types. Check the types on both sides of it.",
    ),
    (
        r"(?:redeclaration|redefinition|conflicting declaration) (?:of )?'(?:[^']* )?(\w+)",
        "`$1` is declared a second time. Declare it once, and then use it without its type.",
    ),
    (
        r"conflicting types for '(\w+)'",
        "`$1` is declared or used above with other types. Give it one declaration, above its first use.",
    ),
    (
        r"too (few|many) arguments to function",
        "This call has too $1 arguments. Compare it with the function's declaration.",
    ),
    (
        r"no matching function for call to '([\w:]+)",
        "No function `$1` takes arguments of these types. Compare this call with its declaration.",
    ),
    (
        r"(break|continue) statement not within",
        "This `$1` is not inside a loop. Check the braces of the loop above it.",
    ),
    (
        r"subscripted value|invalid types .* for array subscript|array subscript is not",
        "`[…]` needs an array before it and a whole number inside it.",
    ),
    (
        r"called object|cannot be used as a function",
        "What stands before `(` here is not a function. Look for a missing `*`, `,` or `;`.",
    ),
    (
        r"request for member '(\w+)'|is a pointer; did you mean",
        "This is not a struct or an object, so `.` cannot reach a member of it. For a pointer, write `->`.",
    ),
    (
        r"assignment to expression with array type|invalid array assignment",
        "An array cannot be assigned with `=`. Copy its elements, or use `strcpy` for a string.",
    ),
    (
        r"variable-sized object may not",
        "An array whose size is a variable cannot be given starting values. Fill it in a loop.",
    ),
    (
        r"array size missing|storage size of",
        "This variable has no size. Write one between `[` and `]`, or define its type first.",
    ),
    (r"read-only", "This line changes something that was declared `const`."),
    (r"is private within", "This line uses a private member from outside its class."),
    (r"jump to case label", "A variable is declared in the `case` above. Put braces around that case's statements."),
    (
        r"incompatible type|cannot convert|could not convert|invalid conversion|void value not ignored",
        "A value in this line has another type than the one that is needed there.",
    ),
];
