//! Warnings and sanitizers.

use framegrade::internal::build::memory_findings;

use super::bench::*;

#[test]
fn warnings_stand_once_at_the_students_line() {
    let bench = Bench::new();
    let build = bench.build(&[
        ("my src/a.cpp", "#include \"b.h\"\nint main() {\nint unused;\n}"),
        ("b.cpp", "#include \"b.h\"\n"),
        ("b.h", "\ninline int f() {}\n"),
    ]);
    assert_eq!(warned_at(&build), ["b.h:2", "my src/a.cpp:3"]);
    assert!(build.warnings[1].message.contains("-Wunused-variable"));
}

#[test]
fn memory_errors_stand_at_the_students_line() {
    let main = "#include <stdio.h>\n#include <string.h>\nint main() {\nint *cells = new int[4];\nint way = getchar();\n\
                if (way == 'o') memset(cells, 0, way);\nif (way == 'u') way += 2147483647;\n\
                if (way != 'l') delete[] cells;\ncells = 0;\n}";
    let bench = Bench::new();
    let sanitized = |name| bench.builder.build_sanitized(&files(&[(name, main)]), &settings(""), bench.root()).unwrap();
    let build = sanitized("my src/a b.cpp").unwrap();
    for (way, expected) in
        [("o", Some((6, "outside the block"))), ("u", Some((7, "overflow"))), ("l", Some((4, "leak"))), ("-", None)]
    {
        let said = talk(program(&build), 1, &[way]);
        let found = memory_findings(said.as_bytes(), &build.sources);
        let Some((line, words)) = expected else {
            assert_eq!(said, "|");
            continue;
        };
        assert_eq!(found.len(), 1, "{said}");
        assert_eq!((found[0].file.as_deref(), found[0].line), (Some("my src/a b.cpp"), Some(line)), "{said}");
        assert!(found[0].message.contains(words), "{found:?}");
    }
    assert!(sanitized("a.py").is_none());
}
