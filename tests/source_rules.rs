//! Rules about the source: each holds for the ways in which students really write, and finds the mistake at its line.

use framegrade::internal::assignment::SourceRule;
use framegrade::internal::files::{File, Files};
use framegrade::internal::grade::Parsed;
use framegrade::internal::results::Finding;

fn rule(text: &str) -> SourceRule {
    #[derive(serde::Deserialize)]
    struct Criterion {
        rule: SourceRule,
    }
    toml::from_str::<Criterion>(&format!("rule = {{ {text} }}")).unwrap().rule
}

fn findings(text: &str, files: &[(&str, &str)]) -> Vec<Finding> {
    let files: Files = files.iter().map(|(name, code)| (name.to_string(), File::new(code))).collect();
    framegrade::internal::load::check_rule(&rule(text)).unwrap();
    Parsed::new(&files).check(&rule(text))
}

/// Each program of `holding` keeps the rule, and each of `breaking` does not.
#[track_caller]
fn tells(text: &str, file: &str, holding: &[&str], breaking: &[&str]) {
    let is_wrong = |code: &&&str| findings(text, &[(file, code)]).is_empty() != holding.contains(code);
    let wrong: Vec<_> = holding.iter().chain(breaking).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{text} misjudges {wrong:#?}");
}

const NO_GLOBALS: &str = r#"kind = "avoids", constructs = ["global-variable"]"#;

#[test]
fn only_allowed_libraries() {
    let only = r#"kind = "includes", only = ["iostream", "cstdlib", "math", "java.util"], ignore = ["string"]"#;
    let fine = [
        "#include<iostream>\n",
        "# include <stdlib.h>\n",
        "// #include <vector>\n",
        "#include <string>\n",
        "#if 0\n#include <map>\n#endif\n",
    ];
    let wrong = [
        "#include <vector>\n",
        "#include \"vector\"\n",
        "#include <string.h>\n",
        "#if 0\n#else\n#include <map>\n#endif\n",
    ];
    tells(only, "a.cpp", &fine, &wrong);
    tells(
        only,
        "a.py",
        &["import math as m", "from math import pi", "import a"],
        &["import math, os", "from os import path"],
    );
    tells(only, "A.java", &["import java.util.*;", "import java.util.List;"], &["import java.io.File;"]);
    let found =
        findings(only, &[("src/a.cpp", "#include \"../inc/board.h\"\n"), ("inc/Board.h", "\r\n#include <map>\r\n")]);
    let places: Vec<_> = found.iter().map(|finding| (finding.file.as_deref(), finding.line)).collect();
    assert_eq!(places, [(Some("inc/Board.h"), Some(2))]);
    assert!(found[0].message.contains("`map` is not allowed"));
}

#[test]
fn a_library_name_is_not_a_students_own() {
    let fine = [
        "char string[9]; int f() { return string[0]; }",
        "int my_string; // string\nauto s = \"std::string\";",
        "typedef char string[9]; string name;",
    ];
    let wrong = [
        "std::string s;",
        "void f(const string& s);",
        "int n = string(\"a\").size();",
        "#define TEXT std::string\n",
        "using std::string;",
        "void f(char string[]) { string s; }",
        "#include <string>\n",
    ];
    tells(r#"kind = "avoids", names = ["string"], includes = ["string"]"#, "a.cpp", &fine, &wrong);
    tells(r#"kind = "avoids", names = ["sort"]"#, "a.py", &["def sort(a): pass\nsort([])"], &["a.sort()"]);
}

#[test]
fn namespaces_and_language() {
    let fine = ["using namespace std;", "using std::cout;", "int x = std::abs(1);", "namespace { int f(); }"];
    tells(
        r#"kind = "namespaces", only = ["std"]"#,
        "a.cpp",
        &fine,
        &["namespace game {}", "void f() { using namespace boost; }"],
    );
    let cpp = r#"kind = "language", is = "c++""#;
    assert_eq!(findings(cpp, &[("a.CPP", ""), ("a.h", ""), ("notes.txt", "")]), []);
    assert!(findings(cpp, &[("a.c", "int main() {}")])[0].message.contains("is C,"));
    assert!(findings(cpp, &[("game", "")])[0].message.contains("No C, C++"));
}

#[test]
fn constants_are_not_globals() {
    let constants = [
        "const int N = 4;",
        "int const N = 4;",
        "constexpr int N = 4;",
        "#define N 4\n",
        "#define N (2 * 2) // side\n",
        "enum { N = 4 };",
        "const char* const N = \"a\";",
        "const char N[] = \"a\";",
        "const char* N = \"a\";",
        "const char* N[] = {\"a\"};",
        "static const int M = 1, N[2][2] = {};",
        "typedef const int Fixed; Fixed N = 1;",
        "struct S { static const int N = 1; };",
    ];
    let used = constants.map(|constant| format!("{constant}\nint main() {{ show(N); }}"));
    let used = used.each_ref().map(String::as_str);
    let no_constant =
        ["int f(const int n) { return n; }", "const int UNUSED = 1;", "#ifndef A_H\n#define A_H\n#endif\n"];
    tells(r#"kind = "uses", construct = "constant""#, "a.cpp", &used, &no_constant);
    let others = [
        "int f(int); int* g(); int (*h())[4];",
        "typedef int Grid[4][4];",
        "struct S { int x; static int n; }; int S::n = 0;",
        "int main() { static int n; for (int i;;) {} }",
        "class Board;",
        "#define BEGIN {\n#define END }\nint main() BEGIN int a; int b; END",
        "#define EACH(i) for (int i = 0; i < 4; i++)\nint main() { EACH(r) { int a; } int b; }",
        "int main() {\n#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n}\nint local;\n}",
    ];
    let globals = [
        "int n;",
        "static int a[4][4] = {};",
        "int f(), n;",
        "namespace { int n(1); }",
        "struct { int x; } s;",
        "void (*hook)(int);",
        "const char* name = \"a\"; void f() { name = \"b\"; }",
        "const char F[] = \"a\"; ifstream in(F);",
        "#ifndef A\nint n;\n#endif\n",
        "#define EACH(i) for (int i = 0; i < 4; i++)\nint main() { EACH(r) { int a; } }\nint n;",
        "void f() {};\nint n;",
    ];
    tells(NO_GLOBALS, "a.cpp", &[&used[..], &others].concat(), &globals);
    tells(NO_GLOBALS, "a.py", &["N = 1\nx = N"], &["def f():\n  global n\n  n = 1"]);
    tells(NO_GLOBALS, "A.java", &["class A { static final int N = 1; int x; }"], &["class A { static int n; }"]);
}

#[test]
fn functions_and_their_features() {
    let two = ["int f() {} int main() {}", "struct S { S() {} void f(); }; void S::f() {}"];
    tells(r#"kind = "functions", at_least = 2"#, "a.cpp", &two, &["int f(); int main() { auto g = [] {}; }"]);
    tells(
        r#"kind = "functions", with = "parameters""#,
        "a.cpp",
        &["void f(int&) {}"],
        &["void f(void) {} int main(int n, char** v) {}"],
    );
    tells(
        r#"kind = "functions", with = "return-value""#,
        "a.c",
        &["char* f() { return 0; }"],
        &["void f() { return; } int main() { return 0; }"],
    );
    let arrays = [
        "void f(int a[][4]) {}",
        "void f(int (&a)[4][4]) {}",
        "void f(int (*a)[4]) {}",
        "typedef int G[4][4]; void f(const G g) {}",
        "using G = int[4][4]; void f(G& g) {}",
        "void f(int* a) { a[1] = 0; }",
        "void f(int* a) { *(a + 1) = 0; }",
        "void f(char* a) { cin >> a; } int main() { char name[9]; f(name); }",
    ];
    let none = [
        "void f(int* n) { *n = 1; (*n)++; }",
        "struct B { int a[4]; }; void f(B& b) { b.a[0] = 1; }",
        "int main(int n, char* v[]) {}",
    ];
    let passes = r#"kind = "functions", with = "array-parameter""#;
    tells(passes, "a.cpp", &arrays, &none);
    tells(passes, "A.java", &["class A { void f(int[] a) {} }"], &["class A { void f(int a) {} }"]);
    tells(passes, "a.py", &["def f(a):\n  return a[0]"], &["def f(a):\n  return a"]);
}

#[test]
fn constructs() {
    let grids = [
        "int a[4][4];",
        "typedef int Row[4]; Row a[4];",
        "struct B { int a[4][4]; };",
        "void f() { int** a = make(); a[0][1] = 2; }",
    ];
    let grid = r#"kind = "uses", construct = "multidimensional-array""#;
    tells(grid, "a.cpp", &grids, &["int a[16], b[4]; int c = a[b[0]];", "const char* names[] = {}; // int a[4][4];"]);
    tells(grid, "A.java", &["class A { int[] a[]; }"], &["class A { int[] a; }"]);
    tells(
        r#"kind = "uses", construct = "switch""#,
        "a.cpp",
        &["void f() { switch (a) {} }"],
        &["/* switch (a) {} */ auto s = \"switch\";"],
    );
    tells(
        r#"kind = "uses", construct = "do-while""#,
        "a.cpp",
        &["void f() { do x(); while (a); }"],
        &["void f() { while (a) {} }"],
    );
    tells(r#"kind = "uses", construct = "recursion""#, "a.py", &["def f(n):\n  f(n)"], &["def f(n):\n  g(n)"]);
}

#[test]
fn only_literals_hold_a_file_name() {
    let wrong = [
        "auto f = \"test1.txt\";",
        "#define F \"test1.txt\"\n",
        "auto f = \"test\" \"1.txt\";",
        "auto f = R\"(test2)\";",
    ];
    tells(
        r#"kind = "no-literal", matching = 'test\d', what = "a name""#,
        "a.cpp",
        &["int test1; // \"test1.txt\""],
        &wrong,
    );
}

#[test]
fn a_comment_may_stand_in_any_usual_place() {
    let fine = [
        "// Adds.\nint f();\nint f() {}",
        "int f(); // Adds.\nint f() {}",
        "/* Adds. */\n\nint f() {}",
        "//---\n// Adds.\n//---\nint f() {}",
        "int f() { // Adds.\n}",
        "int f() // Adds.\n{\n}",
        "int f() {\n  // Adds.\n  return 1;\n}",
        "int f() { return 1; } // Adds.",
        "int main() {}",
        "int f();\n// Adds.\nint g();\n// Takes.\n\nint main() {}\nint f() {}\nint g() {}",
        "// Adds.\ntemplate <class T> T f() {}",
        "class B {\n  // Adds.\n  int f();\n};\nint B::f() {}",
    ];
    let wrong = [
        "int f() {}",
        "int n; // A count.\nint f() {}",
        "//-----\nint f() {}",
        "int f() {\n  g();\n  // Later.\n}",
        "int main() {\n} // end\nint f() {}",
        "int f();\n// Takes.\nint g();\nint f() {}\nint g() {}",
        "#include <a> // For input.\nint f() {}",
    ];
    let functions = r#"kind = "comments", on = ["functions"]"#;
    tells(functions, "a.cpp", &fine, &wrong);
    tells(
        functions,
        "a.py",
        &["def f():\n  'Adds.'", "def f():\n  # Adds.\n  pass", "class A:\n  # Adds.\n  def f(self): pass"],
        &["def f():\n  pass"],
    );
    tells(functions, "A.java", &["class A {\n/** Adds. */\n@Override int f() {} }"], &["class A { int f() {} }"]);
    let headed = [
        "\u{feff}/* A game. */\n#include <a>\n",
        "#include <a>\n// A game.\n\nint n;",
        "#ifndef A\n#define A\n// A game.\nint n;\n#endif\n",
    ];
    tells(
        r#"kind = "comments", on = ["files"]"#,
        "a.cpp",
        &headed,
        &["#include <a> // For input.\n\n// The side.\nconst int N = 4;"],
    );
}

#[test]
fn each_feature_of_a_class_is_missed_alone() {
    let header = "class board {\n  int cells[80];\npublic:\n  static const int N = 80;\n  board();\n  board(const board&);\n  board(int all[]) {}\n  \
                  int at(int i) { return cells[i]; }\n  void put(int i, int v) { this->cells[i] = v; }\n  void display_board() {}\n};";
    let body = "void board::fall() { for (;;) if (at(1)) put(1, 0); }\nint main() { board b; }";
    let all = r#"kind = "class", name = "Board", methods = ["displayBoard"], has = ["private-data", "getter", "setter", "default-constructor", "full-constructor", "update-method", "instance"]"#;
    assert_eq!(findings(all, &[("b.h", header), ("a.cpp", body)]), []);
    for (from, to, said) in [
        ("class", "struct", "`cells` of `board` must be private"),
        ("return cells[i]", "return 0", "a get function"),
        ("= v", "= 0", "a set function"),
        ("board();", "", "a default constructor"),
        ("board(int all[]) {}", "", "takes the values"),
        ("board::fall", "fall", "updates its data"),
        ("board b;", "", "never makes an object"),
        ("display_board", "show", "named `displayBoard`"),
        ("class board", "class Grid", "a class named `Board`"),
    ] {
        let found = findings(all, &[("b.h", &header.replace(from, to)), ("a.cpp", &body.replace(from, to))]);
        assert!(found.len() == 1 && found[0].message.contains(said), "{from}: {found:?}");
    }
}

#[test]
fn an_instructors_own_query() {
    for (language, file, node, code) in [
        ("c", "a.h", "for_statement", "void f() {\nfor (;;); }"),
        ("c++", "a.cc", "for_statement", "void f() {\nfor (;;); }"),
        ("python", "a.py", "for_statement", "# for\nfor a in b: pass"),
        ("java", "A.java", "for_statement", "class A { void f() {\nfor (;;); } }"),
    ] {
        let ask = |how: &str| {
            findings(
                &format!(
                    r#"kind = "query", language = "{language}", query = "({node}) @it", message = "Loops.", {how}"#
                ),
                &[(file, code)],
            )
        };
        assert_eq!(ask("at_least = 1"), []);
        assert_eq!(ask("at_least = 2")[0].message, "Loops. (Found 1 of the 2 needed.)");
        assert_eq!(
            ask("forbid = true"),
            [Finding { file: Some(file.into()), line: Some(2), message: "Loops.".into() }]
        );
    }
}

#[test]
fn a_bad_query_says_what_is_wrong() {
    for (query, said) in [
        ("(for_statment) @a", "did you mean `for_statement`?"),
        ("(call functon: (_)) @a", "did you mean `function`?"),
        ("(call", "check its brackets"),
        ("(call)", "needs a capture"),
        ("", "needs a capture"),
        ("((call) @a (#equals? @a b))", "unknown predicate `#equals?`"),
        ("((call) @a (#eq? @b c))", "`@b`"),
    ] {
        let problem = framegrade::internal::load::check_rule(&rule(&format!(
            r#"kind = "query", language = "python", message = "", query = "{query}""#
        )))
        .unwrap_err();
        assert!(problem.contains(said), "{problem}");
    }
}

#[test]
fn deep_nesting_is_read_or_refused() {
    let nested = |depth: usize| format!("int n = {}1{};", "(".repeat(depth), ")".repeat(depth));
    assert!(findings(NO_GLOBALS, &[("a.cpp", &nested(4000))])[0].message.contains("`n` is a global"));
    assert!(findings(NO_GLOBALS, &[("a.cpp", &nested(30_000))])[0].message.contains("5000 levels"));
    assert!(findings(NO_GLOBALS, &[("a.cpp", &" ".repeat(2 << 20))])[0].message.contains("larger than 1 MB"));
}

#[test]
fn a_file_that_is_built_is_also_read() {
    tells(r#"kind = "uses", construct = "while""#, "game.pyw", &["while input():\n    pass\n"], &["print(1)\n"]);
    tells(NO_GLOBALS, "board.tcc", &["const int N = 1;"], &["int n;"]);
}
