//! What the errors and warnings of C and C++ compilers mean, in a beginner's words.

/// See [`BuildHints::in_the_line`](crate::languages::syntax::BuildHints::in_the_line).
pub const IN_THE_LINE: &[(&str, &str)] = &[
    (r"^\s*# *define *$", "This `#define` needs a name and a value, as in `#define MAX 100`. Add them, or remove it."),
    (r"^\s*# *include +(\w+ +[0-9]+)", "`#include` brings in a header. To give a number a name, write `#define $1`."),
    (r"scanf *\(.*, *%(\w+)", "In `scanf`, a variable needs `&` before it, and not `%`. Write `&$1`."),
    (r"[(,] *(\\[a-z0]) *[,)]", "`$1` must stand between quotes, as in `'$1'`."),
    (
        r"^\s*(?:int|long|float|double|char)\b(?:[\w, ]*,)? *([0-9]+[A-Za-z_]\w*) *[,;=]",
        "`$1` cannot be a name, because a name does not begin with a digit.",
    ),
    (r"^\s*([0-9]+)\s+[A-Za-z_]|[;{}]\s*([0-9]+)$", "The `$1$2` in this line belongs to no statement. Remove it."),
    (r"\b(if|while) *\( *\)", "This `$1` needs a condition between its brackets."),
];

/// See [`BuildHints::warnings`](crate::languages::syntax::BuildHints::warnings).
pub const WARNINGS: &[(&str, &str)] = &[
    (
        r"format '(%\w+)' expects a matching '[^']*\*'",
        "The `$1` in this line has no variable to read into. Write one after the closing quote, as in `scanf(\"$1\", &x)`.",
    ),
    (
        r"format '(%\w+)' expects a matching",
        "A `$1` in this line has no value to print. Each needs its own after the closing quote, as in `printf(\"$1\", x)`.",
    ),
    (
        r"format '(%\w+)' expects argument of type '([\w ]+) \*', but .* has type '(int|long int|float|double|char) \*'",
        "`$1` reads a value of the type `$2`, but this line gives it a variable of the type `$3`. The two must match.",
    ),
    (
        r"format '(%\w+)' expects argument of type '(?:int|long int|unsigned int)', but .* has type 'double'",
        "`$1` prints a whole number, but this line gives it a decimal one. Use `%f`, or make the value an `int`.",
    ),
    (
        r"format '(%\w+)' expects argument of type 'double', but .* has type '(?:int|long int)'",
        "`$1` prints a decimal number, but this line gives it a whole one. Use `%d`, or make the value a `double`.",
    ),
    (
        r"format '(%\w+)' expects argument of type '(?:int|long int|double)', but .* has type '(?:int|long int|float|double) \*'",
        "This line gives `$1` an address and not a value. In `printf`, a variable has no `&`, and an array needs an index.",
    ),
    (
        r"format '%s' expects argument of type 'char \*', but .* has type 'int'",
        "`%s` is for a whole string, but this line gives it one character or a number. Use `%c` or `%d` for those.",
    ),
    (
        r"passing argument (\d+) of '(\w+)' makes pointer from integer",
        "`$2` needs an array, a string or an address as argument $1, but this line gives it a single number or character.",
    ),
    (
        r"comparison between pointer and integer",
        "This line compares a single character or number with a string or an address. One character stands in single quotes: `'a'`.",
    ),
];

/// See [`BuildHints::meanings`](crate::languages::syntax::BuildHints::meanings).
pub const MEANINGS: &[(&str, &str)] = &[
    (r"undefined reference to .(?:_?main|WinMain).", "The program has no function `main`. Check its spelling."),
    (
        r"undefined reference to .([\w:]+)",
        "`$1` is called here, but it is defined nowhere. Check its spelling, or write the function.",
    ),
    (r"^(\S+): No such file", "There is no header `$1` here. Check its spelling. If it is your own, hand it in too."),
    (
        r"'(EOF|stdin|stdout)' undeclared",
        "`$1` comes from a header. Write `#include <stdio.h>` at the top of the file.",
    ),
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
    (
        r"expected '=', ',', ';'.* at end of input",
        "The file ends in the middle of this line. Finish it, or remove it if it is not code.",
    ),
    (
        r"expected '=', ',', ';'.* before '<'",
        "This line is not understood. If it includes a header, it must begin with `#include`.",
    ),
    (r"expected .* before '(and|or)'", "C does not know the word `$1`. Write `&&` for \"and\", and `||` for \"or\"."),
    (r"expected statement before '(.)'", "The `$1` in this line closes no bracket. Count the brackets."),
    (
        r"expected identifier or '\(' before '(?:return|if|for|while)'",
        "Either the declaration here has no name, or a `}` above has closed the function too early.",
    ),
    (
        r"'(\w+)' redeclared|declaration of '.*?(\w+)' shadows a parameter",
        "`$1$2` is declared a second time. A parameter is declared in the function's brackets, and not again in its body.",
    ),
    (
        r"expected '\{' at end of input",
        "The file ends before this function has a body. Write its statements between `{` and `}`.",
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
        r"expected (?:primary-)?expression before '\}'",
        "The code here is not finished: a value or a statement must follow before the `}`.",
    ),
    (
        r"expected (?:primary-)?expression before '(int|long|float|double|char)'",
        "The type `$1` stands here where a value is needed. Declare a variable in a line of its own, and then use only its name.",
    ),
    (
        r"expected (?:primary-)?expression before '(.+?)'",
        "A value is missing in this line, before `$1`. Look for an operator or a `,` too many.",
    ),
    (r"lvalue required", "The left side of `=` must be a variable. To compare two values, write `==`."),
    (
        r"invalid operands.*(?:binary %|operator%)",
        "`%` works only on whole numbers, such as an `int`. Check the types on both sides of it.",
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
    (r"incomplete type", "This line uses a type that is not defined yet. Move the whole `struct` or `enum` above it."),
    (r"read-only", "This line changes something that was declared `const`."),
    (r"is private within", "This line uses a private member from outside its class."),
    (r"jump to case label", "A variable is declared in the `case` above. Put braces around that case's statements."),
    (
        r"incompatible type|cannot convert|could not convert|invalid conversion|void value not ignored",
        "A value in this line has another type than the one that is needed there.",
    ),
];
