//! Finds what a program that does not build here may have relied on in the student's own compiler.
//!
//! An assumption, such as an extra header or another language standard, is tried only if a build error suggests it. It
//! is kept only if the program then builds.

use std::sync::LazyLock;

use regex::Regex;

use super::repair::Sources;
use crate::build::job::OURS;
use crate::build::{Language, scan};

/// The name and text of the header that stands in for Microsoft's C library.
pub const MICROSOFT: (&str, &str) = ("microsoft.h", include_str!("support/microsoft.h"));
const MICROSOFT_NAMES: &str = "scanf_s fscanf_s sscanf_s printf_s fprintf_s sprintf_s gets_s strcpy_s strncpy_s strcat_s \
    strtok_s fopen_s localtime_s ctime_s errno_t _countof __int64 _strdup _stricmp _strcmpi _strnicmp _strrev _strupr \
    _strlwr _itoa";
/// Non-standard functions that a student may be asked to write. A program that has a driver gets no stand-in for them,
/// except for `gets`.
const WANTED_NAMES: &str = "gets stricmp strcmpi strrev strupr strlwr itoa";

/// C++ headers that some standard libraries include from `<iostream>` or `<string>`, each with the names that it
/// commonly supplies.
const BROUGHT_ALONG: [(&str, &str); 14] = [
    (
        "cstdint",
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t SIZE_MAX INT32_MAX INT64_MAX",
    ),
    ("limits", "numeric_limits"),
    ("climits", "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN CHAR_BIT"),
    ("cfloat", "DBL_MAX DBL_MIN FLT_MAX FLT_MIN DBL_EPSILON"),
    ("cstring", "strlen strcpy strncpy strcmp strncmp strcat strchr strstr strtok memset memcpy"),
    ("cmath", "pow sqrt fabs floor ceil round fmod log log10 exp sin cos tan"),
    ("cstdlib", "rand srand exit system atoi atof malloc free abs EXIT_SUCCESS EXIT_FAILURE"),
    ("cstdio", "printf scanf getchar putchar puts sprintf snprintf EOF"),
    ("ctime", "time clock localtime"),
    ("cctype", "toupper tolower isdigit isalpha isspace isupper islower isalnum"),
    ("algorithm", "sort reverse find find_if count count_if transform remove_if max_element min_element all_of any_of"),
    ("memory", "unique_ptr shared_ptr make_unique make_shared"),
    ("stdexcept", "runtime_error invalid_argument out_of_range logic_error"),
    ("functional", "function"),
];

/// What was only a warning in C until GCC 14 and Clang 16.
const ONCE_WARNINGS: &str = "implicit-function-declaration implicit-int int-conversion incompatible-pointer-types \
    incompatible-function-pointer-types return-mismatch declaration-missing-parameter-type";

/// Other standards: the language, the errors that call for one, its flags, and its name.
const STANDARDS: [(Language, &str, &str, &str); 5] = [
    (
        Language::Cpp,
        r"reference to .(size|ssize|data|empty|byte|any|apply|clamp|sample|gcd|lcm|visit|span|beta). is ambiguous|call of overloaded .(gcd|lcm|clamp|size)|ISO C\+\+17|in C\+\+17",
        "-std=gnu++14",
        "C++14",
    ),
    (
        Language::Cpp,
        r"-std=(c|gnu)\+\+2|C\+\+2\d|member named .(contains|starts_with|ends_with).|.std::(ranges|views|numbers). has not",
        "-std=gnu++2b",
        "C++23",
    ),
    (
        Language::Cpp,
        r"return-statement with no value, in function returning .int.",
        "-fpermissive",
        "Visual Studio would",
    ),
    (
        Language::C,
        r"C23|-std=c23|keyword .(false|true|bool)|.(bool|true|false|nullptr). (cannot|is a keyword)|before .(bool|true|false).|too many arguments to function|conflicting types for|two or more data types",
        "-std=gnu17",
        "C17",
    ),
    (
        Language::C,
        r"unknown type name .bool.|.(true|false). undeclared",
        "-include stdbool.h",
        "C23, which knows `bool`",
    ),
];

/// Arguments for the compiler, and what the student is told of them.
#[derive(PartialEq)]
pub struct Assumption {
    pub flags: Vec<String>,
    pub note: String,
}

/// The assumptions that might fix the errors in `output`. `flags` are the compiler's flags so far. If they name a
/// language standard, no other is tried.
pub fn called_for(output: &str, language: Language, flags: &[String], sources: &Sources) -> Vec<Assumption> {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        let before = r"(?:undefined reference to|undeclared identifier|unknown type name|no member named|declaration of function)";
        let after = r"(?:was not declared|is not a member|does not name|has not been declared|undeclared|in namespace)";
        Regex::new(&format!(r"{before} .(\w+)|(\w+). {after}")).expect("a valid pattern")
    });
    let is_error = |line: &&str| !line.contains(": warning: ") && !line.contains(" | ");
    let errors = output.lines().filter(is_error).collect::<Vec<_>>().join("\n");
    let unknown: Vec<&str> =
        UNKNOWN.captures_iter(&errors).filter_map(|all| Some(all.get(1).or(all.get(2))?.as_str())).collect();
    let among = |names: &'static str| names.split(' ').filter(|name| unknown.contains(name));
    let mut all = Vec::new();
    let mut assume = |flags: &str, note: String| {
        all.push(Assumption { flags: flags.split(' ').map(String::from).collect(), note });
    };

    let includes = |source: &super::repair::Source| super::includes::includes(&source.text, &scan::code(&source.text));
    let has_library = sources.all.values().flat_map(includes).any(|it| it.angled && !it.name.ends_with(".h"));
    for (header, names) in BROUGHT_ALONG.into_iter().filter(|_| language == Language::Cpp && has_library) {
        if let Some(name) = among(names).next() {
            let note =
                format!("`{name}` needs `#include <{header}>`, which only some compilers bring along; it was added.");
            assume(&format!("-include {header}"), note);
        }
    }
    let wanted = among(WANTED_NAMES).filter(|name| *name == "gets" || !sources.has_driver());
    for name in among(MICROSOFT_NAMES).chain(wanted) {
        let note = format!("`{name}` is not part of standard {language} today; a stand-in was used.");
        assume(&format!("-DWANT_{name} -include {OURS}/{}", MICROSOFT.0), note);
    }
    if flags.iter().any(|flag| flag == "-pedantic-errors") {
        return all;
    }
    for name in
        ONCE_WARNINGS.split(' ').filter(|name| language == Language::C && errors.contains(&format!("[-W{name}]")))
    {
        let note = format!("Newer compilers refuse this program ({name}); it was built as older ones would.");
        assume(&format!("-Wno-error={name}"), note);
    }
    let is_free = !flags.iter().any(|flag| flag.starts_with("-std=") || flag == "-ansi");
    let fits = |pattern| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&errors));
    if let Some((_, _, flags, name)) = STANDARDS.iter().find(|(of, sign, ..)| is_free && *of == language && fits(sign))
    {
        assume(
            flags,
            format!("The program does not build as this compiler's usual {language}; it was built as {name}."),
        );
    }
    all
}
