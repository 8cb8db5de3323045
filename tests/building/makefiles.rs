//! A submission's own Makefile.

use super::bench::*;

#[test]
fn it_builds_the_program_but_unoptimised() {
    let main = "#include <stdio.h>\nint main() { int unused;\n#ifndef __OPTIMIZE__\nprintf(\"%d\", SIZE);\n#endif\n}";
    let makefile = "all: bin/odd-name bin/unit_tests\r\nbin/%: src/%.cpp\r\n\tmkdir -p bin\r\n\tclang++ -O2 -Werror -DSIZE=7 $< -o $@\r\n";
    let bench = Bench::new();
    let build = bench.build(&[
        ("lab/Makefile", makefile),
        ("lab/src/odd-name.cpp", main),
        ("lab/src/unit_tests.cpp", &printing("tests")),
        ("lab/notes.cpp", "?"),
    ]);
    assert_eq!((output(&build).as_str(), warned_at(&build)), ("7", vec!["lab/src/odd-name.cpp:2".into()]));
    assert_noted(&build, "built the program lab/bin/odd-name, without its -O2 and -Werror");
    assert!(!sources(&build).contains(&"lab/notes.cpp"));
}

#[test]
fn a_broken_one_is_passed_over() {
    let bench = Bench::new();
    for makefile in ["game:\n    g++ main.cpp\n", "clean:\n\ttrue\n", "game:\n\tln -s /bin/true game\n"] {
        let build = bench.build(&[("makefile", makefile), ("main.cpp", &printing("ok"))]);
        assert_eq!(output(&build), "ok");
        assert_noted(&build, "The Makefile did not work");
    }
}

#[test]
fn it_may_be_all_that_there_is() {
    let makefile = "game:\n\tprintf '#!/bin/sh\\nprintf made\\n' > game\n";
    assert_eq!(output(&Bench::new().build(&[("Makefile", makefile)])), "made");
}

#[test]
fn a_build_that_hits_a_limit_is_explained() {
    let bench = Bench::new();
    let build = bench.build(&[("Makefile", "game:\n\tyes | head -c 6000000\n")]);
    assert!(failure(&build).starts_with("The build printed over 4096 kB and was stopped."), "{}", failure(&build));
}
