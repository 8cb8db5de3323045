//! The keys of `[build]`.

use super::bench::*;

const DRIVEN: &str = r#"
    require = ["Board.cpp"]
    link = ["Board.cpp", "Absent.cpp"]
    driver = ["driver.cpp"]
    replace = ["fixed"]
    supply = ["spare"]
"#;
const BOARD: &str = "#include \"Board.hpp\"\n#include \"../inc/Const.hpp\"\nint board() { return AREA + field(); }\n";
const BOARD_HPP: &str = "#include \"Field.hpp\"\nint board();\n";

fn driven() -> Bench {
    Bench::new().given(&[
        ("driver.cpp", "#include <stdio.h>\n#include \"Board.hpp\"\nint main() { int ours; printf(\"%d\", board()); }"),
        ("fixed/Const.hpp", "const int AREA = 900;\n"),
        ("spare/Field.hpp", "int field();\n"),
        ("spare/Field.cpp", "#include \"Field.hpp\"\nint field() { return 1; }\n"),
    ])
}

#[test]
fn a_driver_is_linked_with_the_class_and_its_helpers_only() {
    let bench = driven();
    let build = bench.build_with(
        DRIVEN,
        &[
            ("src/Board.cpp", BOARD),
            ("inc/Board.hpp", BOARD_HPP),
            ("inc/Const.hpp", "#include <SFML/Graphics.hpp>\n"),
            ("inc/Field.hpp", "#include \"Dice.hpp\"\nint field();\n"),
            ("src/Field.cpp", "#include \"Field.hpp\"\nint field() { return dice(); }\n"),
            ("inc/Dice.hpp", "int dice();\n"),
            ("src/Dice.cpp", "int dice() { return 6; }\n"),
            ("src/Display.cpp", "#include <SFML/Graphics.hpp>\n"),
            ("src/main.cpp", "#include <SFML/Graphics.hpp>\nint main() {}\n"),
            ("Makefile", "all:\n\tfalse\n"),
        ],
    );
    assert_eq!((output(&build).as_str(), &build.warnings), ("906", &vec![]));
    assert_eq!(
        sources(&build),
        ["inc/Board.hpp", "inc/Dice.hpp", "inc/Field.hpp", "src/Board.cpp", "src/Dice.cpp", "src/Field.cpp"]
    );
    assert_noted(&build, "inc/Const.hpp was replaced");
    assert_noted(&build, "src/Display.cpp and src/main.cpp");
}

#[test]
fn supplied_files_fill_in_and_are_compiled_once() {
    let bench = driven();
    let plain = bench.build_with(DRIVEN, &[("Board.cpp", BOARD), ("Board.hpp", BOARD_HPP)]);
    // Two of the assignment's, and one for each student.
    assert_eq!((output(&plain).as_str(), bench.cached("objects")), ("901", 3));
    let own_main =
        bench.build_with(DRIVEN, &[("board.cpp", &format!("{BOARD}int main() {{}}")), ("Board.hpp", BOARD_HPP)]);
    assert_eq!((output(&own_main).as_str(), bench.cached("objects")), ("901", 4));

    // One student's header must not reach another's driver.
    let bent = bench.build_with(DRIVEN, &[("Board.cpp", ""), ("Board.hpp", "#define board() 5\n")]);
    assert_eq!(output(&bent), "5");
    for (field, total) in [("inline int field() { return 2; }", "902"), ("int field(); // mine", "901")] {
        assert_eq!(
            output(&bench.build_with(DRIVEN, &[("Board.cpp", BOARD), ("Board.hpp", BOARD_HPP), ("Field.hpp", field)])),
            total
        );
    }
}

#[test]
fn a_header_with_another_extension_is_still_the_students() {
    let bench = driven();
    let build =
        bench.build_with(DRIVEN, &[("Board.cpp", BOARD), ("Board.h", BOARD_HPP), ("Field.h", "#define field() 3")]);
    assert_eq!(output(&build), "903");
}

#[test]
fn a_python_driver_finds_the_module() {
    let bench = Bench::new().given(&[("drive.py", "import board\nprint(board.AREA)\n")]);
    let build = bench.build_with(
        "driver = ['drive.py']\nrequire = ['board.py']",
        &[("src/Board.py", "AREA = 9\n"), ("main.py", "gui(")],
    );
    assert_eq!(output(&build), "9\n");
}

#[test]
fn demands_hold_for_submissions_but_not_for_the_reference() {
    let (bench, toml) = (Bench::new(), "language = 'c++'\nrequire = ['game.cpp']\nflags = ['-DN=3']");
    assert!(failure(&bench.build_with(toml, &[("a.cpp", "")])).contains("lacks game.cpp"));
    assert!(failure(&bench.build_with("language = 'c++'", &[("a.py", "")])).contains("must be written in C++"));
    assert_eq!(
        output(&bench.build_with(toml, &[("Game.cpp", "#include <stdio.h>\nint main() { printf(\"%d\", N); }")])),
        "3"
    );
    let reference = bench.builder.build(&files(&[("a.py", "print(3)")]), &settings(toml).for_reference(), bench.root());
    assert_eq!(output(&reference.unwrap()), "3\n");
    assert_eq!(settings(DRIVEN).expected_names(), ["Absent.cpp", "Board.cpp"]);
}

#[test]
fn an_assignment_may_give_its_own_commands() {
    let bench = Bench::new();
    let main = "#include <stdio.h>\n#include <unistd.h>\nint main(int n, char **v) { sleep(999); printf(\"%s%c\", v[n - 1], getc(fopen(\"made\", \"r\"))); }";
    let toml = "command = 'gcc a.c -o game && echo 7 > made'\nrun = './game \"a b\"'";
    assert_eq!(output(&bench.build_with(toml, &[("a.c", main)])), "a b7");
    assert!(failure(&bench.build_with(toml, &[("a.c", "?")])).contains("a.c:1:1: error"));
    assert_eq!(output(&bench.build_with("command = 'gcc *.c'", &[("a.c", &printing("found"))])), "found");
    assert_eq!(output(&bench.build_with("run = 'python3 -m game'", &[("game.py", "print(1)")])), "1\n");
    assert!(failure(&bench.build_with("run = './start.sh'", &[("game.py", "")])).contains("no such file"));
}

#[test]
fn what_is_wrong_with_the_assignment_or_the_machine_is_never_the_students_failure() {
    let bench = Bench::new();
    for (toml, words) in
        [("flags = ['-std=c++99']", "check `flags`"), ("command = 'no-such-compiler a.cpp'", "not on PATH")]
    {
        let error =
            bench.builder.build(&files(&[("a.cpp", &printing(""))]), &settings(toml), bench.root()).unwrap_err();
        assert!(error.exit_code() == 3 && error.to_string().contains(words), "{error}");
    }
    assert_eq!(bench.cached("builds"), 0);
    assert!(bench.builder.require(&settings("language = 'c++'\nflags = ['-std=c++99']")).is_err());
    assert!(bench.builder.require(&settings("run = 'no-such-interpreter a'")).is_err());
    bench.builder.require(&settings("language = 'c++'")).unwrap();
}

#[test]
fn mistakes_in_the_keys_are_named() {
    for (toml, words) in [
        ("supply = ['gone']", "`supply` names `gone`"),
        ("require = ['../a.c']", "`require` names"),
        ("link = ['a.c']", "add `driver`"),
        ("flags = ['-g -Wextra']", "own quotes"),
        ("run = '\"a'", "unclosed quote"),
    ] {
        assert!(
            framegrade::internal::load::check_build(&settings(toml), env!("CARGO_MANIFEST_DIR").as_ref())
                .unwrap_err()
                .contains(words),
            "{toml}"
        );
    }
}
