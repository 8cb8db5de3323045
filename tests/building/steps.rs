//! The fork servers of gcc's tools build what the compiler's driver would have.

use framegrade::internal::build::Build;
use framegrade::internal::sandbox::{Sandbox, Shortcut};
use object::read::elf::{FileHeader, SectionHeader};

use super::bench::*;

fn binary(build: &Build) -> Vec<u8> {
    std::fs::read(&program(build).launch("".as_ref(), 0).argv[0]).unwrap()
}

/// The address and the content of its code and its data.
fn image(build: &Build) -> Vec<(u64, Vec<u8>)> {
    let (bytes, order) = (&*binary(build), object::LittleEndian);
    let sections = object::elf::FileHeader64::parse(bytes).unwrap().sections(order, bytes).unwrap();
    let section = |name: &str| sections.section_by_name(order, name.as_bytes()).unwrap().1;
    let parts = [".text", ".rodata", ".data", ".bss"].map(section);
    parts.map(|part| (part.sh_addr(order), part.data(order, bytes).unwrap().to_vec())).into()
}

/// Its table of symbols names the compiler's main file.
fn came_from_fork_server(build: &Build) -> bool {
    binary(build).windows(17).any(|name| name == b".framegrade-start")
}

#[test]
fn the_servers_build_without_namespaces_too() {
    if !has_fork_servers() {
        return;
    }
    for withheld in &MACHINES[1..] {
        let bench = Bench::on(Sandbox::without(withheld).unwrap());
        for text in ["one", "two"] {
            let built = bench.build(&[("a.c", &printing(text))]);
            assert!(came_from_fork_server(&built), "{withheld:?}");
            assert_eq!(output(&built), text);
        }
    }
}

#[test]
fn programs_warnings_and_errors_are_the_drivers() {
    if !has_fork_servers() {
        return;
    }
    let main = "int main(void) { return 0; }";
    let class = [
        (
            true,
            "a.c",
            "#include <stdio.h>\n#include <math.h>\nint n, y1_;\nint main() { int u; printf(\"%d\", sqrt(n)); }",
        ),
        (
            true,
            "my lab/a b.c",
            "#include <assert.h>\n#include \"own.h\"\nint main(void) { assert(OWN); return __LINE__; }",
        ),
        (true, "a.c", "#define _GNU_SOURCE\n#include <string.h>\nint main(void) { return !strchrnul(\"\", 0); }"),
        (true, "a.c", "int time, read = 1;\nint index(int n) { return n; }\nint main(void) { return index(time); }"),
        (true, "a.c", "#include <stdlib.h>\nvoid f(void) {}\nint main(void) { return atexit(f); }"),
        (true, "a.c", "volatile __int128 n = 9;\nint main(void) { return n / (n - 1); }"),
        (true, "a.cpp", "#include <iostream>\n#include \"own.h\"\nint main() { int u; std::cout << OWN; throw 1; }"),
        (false, "a.c", &format!("static const int unused = 1;\n{main}")),
        (false, "a.c", &format!("#pragma GCC system_header\nstatic int unused;\n{main}")),
        (false, "a.c", "int main(void) { return __INCLUDE_LEVEL__ + sizeof __BASE_FILE__; }"),
        (false, "a.cpp", &format!("namespace {{ struct A {{}}; }}\nstruct B {{ A a; }};\n{main}")),
        (false, "a.c", "#include <stdio.h>\nint main(void) { return 0 }"),
        (false, "a.c", "int f(void);\nint main(void) { return f(); }"),
        (true, "a.c", &format!("#include <iostream>\n{main}")),
    ];
    let (quick, plain) = (Bench::new(), Bench::without(&[Shortcut::CompilerForkServer]));
    for (is_quick, name, text) in class {
        let texts = [(name, text), ("own.h", "#pragma once\n#define OWN 1\n")];
        let (a, b) = (quick.build(&texts), plain.build(&texts));
        assert_eq!(
            (&a.warnings, &a.notes, a.program.as_ref().err()),
            (&b.warnings, &b.notes, b.program.as_ref().err())
        );
        if a.program.is_ok() {
            assert!(image(&a) == image(&b), "{text}");
            assert_eq!((came_from_fork_server(&a), came_from_fork_server(&b)), (is_quick, false), "{text}");
        }
    }
}

#[test]
fn a_tool_keeps_nothing_of_the_submission_before() {
    if !has_fork_servers() {
        return;
    }
    let bench = Bench::new();
    let first =
        "#include <stdio.h>\n#include \"n.h\"\n#define LEFT\nint shared;\nint main(void) { printf(\"%d\", N); }";
    for n in ["1", "2"] {
        assert_eq!(output(&bench.build(&[("a.c", first), ("n.h", &format!("#define N {n}"))])), n);
    }
    for (rest, error) in [
        ("#include \"n.h\"\nint main(void) {}", "n.h"),
        ("int main(void) { LEFT return 0; }", "LEFT"),
        ("extern int shared;\nint main(void) { return shared; }", "undefined reference"),
        ("__asm__(\".incbin \\\"n.h\\\"\");\nint main(void) {}", "n.h"),
    ] {
        let build = bench.build(&[("a.c", &format!("#include <stdio.h>\n{rest}"))]);
        assert!(failure(&build).contains(error), "{}", failure(&build));
    }
}
