//! What students really hand in.

use framegrade::internal::files::File;

use super::bench::*;

const USES_BOARD: &str = "#include <stdio.h>\n#include \"Board.h\"\nint main() { printf(\"%d\", cells()); }\n";
const BOARD_H: &str = "int cells();\n";
const BOARD: &str = "#include \"Board.h\"\nint cells() { return 80; }\n";

#[test]
fn any_name_will_do() {
    let bench = Bench::new();
    for name in ["-o x.cpp", "@c++ (1)/Proj 1.CPP", "game", "main.cpp.txt"] {
        let build = bench.build(&[(name, &printing("ok"))]);
        assert_eq!((output(&build).as_str(), sources(&build)), ("ok", vec![name]));
    }
}

#[test]
fn nested_folders_are_searched_and_data_stands_where_the_program_runs() {
    let main = "#include <stdio.h>\n#include <Board.h>\nint main() { printf(\"%d%c\", cells(), getc(fopen(\"d.txt\", \"r\"))); }";
    let bench = Bench::new();
    let build =
        bench.build(&[("p/main.cpp", main), ("p/d.txt", "!"), ("p/inc/Board.h", BOARD_H), ("p/src/Board.cpp", BOARD)]);
    assert_eq!((output(&build).as_str(), &build.notes), ("80!", &vec![]));
    assert_eq!(program(&build).data_files().keys().collect::<Vec<_>>(), ["d.txt", "p/d.txt"]);
}

#[test]
fn an_included_source_is_not_compiled_again() {
    let main = USES_BOARD.replace("Board.h", "Board.cpp");
    let bench = Bench::new();
    let build = bench.build(&[("main.cpp", &main), ("Board.h", BOARD_H), ("Board.cpp", BOARD)]);
    assert_eq!((output(&build).as_str(), &build.notes), ("80", &vec![]));
}

#[test]
fn the_main_that_is_meant_is_chosen() {
    let (right, long) = (printing("right"), printing("wrong") + &"// more\n".repeat(50));
    let bench = Bench::new().given(&[("starter/main.cpp", &long)]);
    let longer = long.clone() + "\n";
    for other in ["game - Copy.cpp", "old/game.cpp", "GameTest.cpp"] {
        let build = bench.build(&[("game.cpp", &right), (other, &longer)]);
        assert_eq!((output(&build).as_str(), sources(&build)), ("right", vec!["game.cpp"]));
        assert_noted(&build, &format!("game.cpp was chosen over {other}"));
    }
    assert_eq!(output(&bench.build(&[("game.cpp", &right), ("main.cpp", &long.replace('\n', "\r\n"))])), "right");
    assert_eq!(
        output(&bench.build(&[("game.cpp", &long.replace("wrong", "right")), ("main.cpp", &printing("Hello"))])),
        "right"
    );
}

#[test]
fn a_backup_is_never_graded_in_place_of_a_broken_program() {
    let bench = Bench::new();
    let build = bench.build(&[("game.cpp", "int main() { oops }"), ("game_old.cpp", &printing("old"))]);
    assert!(failure(&build).contains("game.cpp:1:14: error"), "{}", failure(&build));
}

#[test]
fn stray_and_stale_files_are_left_out() {
    let mut submission = files(&[("main.cpp", USES_BOARD), ("Board.h", BOARD_H), ("Board.cpp", BOARD)]);
    submission.extend(files(&[
        ("Board2.cpp", BOARD),
        ("v1/Board.cpp", "?"),
        ("Board.o", "?"),
        ("Board.h.gch", "?"),
        ("plot.py", "f()"),
    ]));
    submission.insert("a.out".into(), File { executable: true, ..File::new(std::fs::read("/bin/true").unwrap()) });
    let bench = Bench::new();
    let build = bench.build_files("", &submission);
    assert_eq!((output(&build).as_str(), sources(&build)), ("80", vec!["Board.cpp", "Board.h", "main.cpp"]));
    for words in ["Board2.cpp and v1/Board.cpp", "a.out was not used", "plot.py was not used"] {
        assert_noted(&build, words);
    }
}

#[test]
fn a_class_may_carry_a_main_for_its_own_tests() {
    let bench = Bench::new();
    for test in ["#ifdef TEST\nint main() {}\n#endif\n", "int main() {}\n"] {
        let build =
            bench.build(&[("main.cpp", USES_BOARD), ("Board.h", BOARD_H), ("Board.cpp", &format!("{BOARD}{test}"))]);
        assert_eq!(output(&build), "80");
    }
}

#[test]
fn every_encoding_gives_the_same_program() {
    let (bench, text) = (Bench::new(), printing("café").replace('\n', "\r\n"));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = format!("{text}static_assert(sizeof 'é' == 1);").chars().map(|c| c as u8).collect();
    for (bytes, note) in
        [(format!("\u{feff}{text}").into_bytes(), None), (utf16, Some("UTF-16")), (latin1, Some("1252"))]
    {
        let build = bench.build_files("", &[("a.cpp".into(), File::new(bytes))].into());
        assert_eq!(output(&build), "café");
        assert!(build.sources["a.cpp"].bytes.starts_with(printing("café").as_bytes()));
        note.into_iter().for_each(|note| assert_noted(&build, note));
    }
}

#[test]
fn a_program_from_windows_runs() {
    let main = r#"#include "stdafx.h"
        #include <Stdio.h>
        #include <Windows.h>
        #include <conio.h>
        #include "INC\board.H"
        int pause = 3;
        int main() {
            SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), FOREGROUND_RED);
            system("color 0A"); system("cls"); printf("%d", cells()); Sleep(3600000); system("PAUSE>nul");
            int first = _getch(), second = getch();
            printf("%c%d", first, second); system("clear || cls");
        }"#;
    let bench = Bench::new();
    let build = bench.build(&[("main.cpp", main), ("inc/Board.h", BOARD_H), ("Board.cpp", BOARD)]);
    assert_eq!(talk(program(&build), 1, &["w", ""]), "\x1b[H\x1b[2J80||w13\x1b[H\x1b[2J");
    for words in ["taken to mean inc/Board.h", "<stdio.h>", "`windows.h`", "`conio.h`", "system(\"pause\")"] {
        assert_noted(&build, words);
    }
    assert_eq!((&build.warnings, build.sources["main.cpp"].text().as_str()), (&vec![], main));
}

#[test]
fn a_submitted_header_never_hides_a_standard_one() {
    let main = "#include <string.h>\n#include \"math.h\"\nint main() { return strlen(\"\") + (int)sqrt(0.0); }";
    assert_eq!(output(&Bench::new().build(&[("main.cpp", main), ("string.h", "?"), ("Math.h", "?")])), "");
}

#[test]
fn real_c_links_with_cpp() {
    let main = "#include <stdio.h>\nextern \"C\" int n();\nint main() { printf(\"%d\", n()); }";
    assert_eq!(
        output(&Bench::new().build(&[("main.cpp", main), ("n.c", "int n(void) { int new = 4; return new; }")])),
        "4"
    );
}

#[test]
fn a_failure_is_short_and_names_no_folder_of_ours() {
    let bench = Bench::new();
    let unlinked = bench.build(&[("main.cpp", USES_BOARD), ("Board.h", BOARD_H)]);
    let why = failure(&unlinked);
    assert!(why.contains("undefined reference to `cells()'") && !why.contains('/') && !why.contains(".o"), "{why}");
    let flood = bench.build(&[("src/a.cpp", &"int f() { return x; }\n".repeat(500))]);
    assert!(failure(&flood).starts_with("src/a.cpp: In function") && failure(&flood).lines().count() <= 31);
    assert_eq!(sources(&flood), ["src/a.cpp"]);
    assert!(failure(&bench.build(&[("essay.txt", "Hello")])).contains("It holds essay.txt"));
}
