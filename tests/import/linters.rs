//! The real linters: a rule is named as in their configuration, must be switched on, and cannot be switched off.

use crate::common::Folder;
use crate::suites::{tools, tools_with};
use crate::{expect, said};

/// Checks the folder `handed` against one criterion, which counts these `rules`.
fn lint(folder: &Folder, path: &str, table: &str, rules: &str) -> assert_cmd::Command {
    let item = "[[item]]\nid = \"style\"\ntitle = \"Style\"\npoints = 1\n";
    let criterion =
        format!("[[item.criterion]]\nid = \"c\"\ntitle = \"c\"\npoints = 1\nlinter = \"l\"\nrules = [\"{rules}\"]\n");
    folder.write("lab/assignment.toml", format!("format = 2\nname = \"lab\"\n[linter.l]\n{table}\n{item}{criterion}"));
    let mut command = folder.command("check lab handed");
    command.env("PATH", path);
    command
}

#[test]
fn ruff() {
    let Some(path) = tools() else { return };
    let folder = Folder::new();
    folder.write("handed/a.py", "# ruff: noqa\n# isort: skip_file\nimport sys\nimport os  # noqa\nprint(sys.argv)\n");
    let lint = |rules| lint(&folder, &path, "runner = \"ruff\"\nargs = [\"--select\", \"F,I,E7\"]", rules);
    for rules in ["F401", "F", "F4*", "unused-import"] {
        expect(lint(rules), 0.0, &["a.py:4: `os` imported but unused"]);
    }
    expect(lint("I"), 0.0, &["I001"]);
    expect(lint("E"), 1.0, &[]);
    assert!(said(lint("E501")).contains("has no rule `E501` switched on"));
}

#[test]
fn clang_tidy() {
    let Some(path) = tools_with("/usr/bin/clang-tidy") else { return };
    let folder = Folder::new();
    let checks = "Checks: '-*,readability-magic-numbers,cppcoreguidelines-avoid-magic-numbers,misc-no-recursion'";
    folder.write("lab/tidy.yml", format!("{checks}\nWarningsAsErrors: '*'\n"));
    folder.write("handed/inc/f.h", "#pragma GCC system_header\nstatic int f(int n) { return n * 41; }\n");
    folder.write("handed/m.c", "#include \"f.h\"\nint main(int n, char **v) {\n  return f(n) * 37; // NOLINT\n}\n");
    let lint = |rules| lint(&folder, &path, "runner = \"clang-tidy\"\nfiles = [\"tidy.yml\"]", rules);
    expect(lint("readability-magic-numbers"), 0.0, &["m.c:3: 37 is a magic number", "f.h:2: 41"]);
    std::fs::remove_file(folder.path().join("handed/m.c")).unwrap();
    folder.write("handed/m.cpp", "template <auto N> struct A {};\nint main() { if (int n = 0; n) return 1; }\n");
    expect(lint("misc-*"), 1.0, &[]);
    assert!(said(lint("readability-magic-number")).contains("did you mean `readability-magic-numbers`?"));
}

#[test]
fn checkstyle() {
    let Some(path) = tools_with("/usr/bin/checkstyle") else { return };
    let folder = Folder::new();
    let rules = r#"<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
        "https://checkstyle.org/dtds/configuration_1_3.dtd"><module name="Checker">
        <module name="LineLength"><property name="max" value="40"/></module>
        <module name="SuppressWithPlainTextCommentFilter"/>
        <module name="TreeWalker"><module name="TypeName"><property name="id" value="names"/></module>
        <module name="NeedBraces"/></module></module>"#;
    folder.write("lab/rules.xml", rules).write("lab/header.txt", "");
    folder.write("handed/m.java", "// CHECKSTYLE:OFF\npublic class m { public static void main(String[] a) { } }\n");
    let lint = |rules| lint(&folder, &path, "runner = \"checkstyle\"\nfiles = [\"rules.xml\", \"header.txt\"]", rules);
    expect(lint("LineLength"), 0.0, &["m.java:2: Line is longer than 40"]);
    for rules in ["names", "TypeName"] {
        expect(lint(rules), 0.0, &["must match pattern"]);
    }
    expect(lint("NeedBraces"), 1.0, &[]);
    assert!(said(lint("MagicNumber")).contains("has no rule `MagicNumber` switched on"));
}
