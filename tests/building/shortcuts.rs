//! A precompiled header changes nothing but the time.

use framegrade::internal::build::Build;
use framegrade::internal::files;
use framegrade::internal::sandbox::Shortcut;

use super::bench::*;

const HEAD: &str = "/* Student One */\n#include <string>\n#include <array> // for the board\n#include <cassert>\n";

fn binary(build: &Build) -> Result<Vec<u8>, String> {
    build.program.clone().map(|program| std::fs::read(&program.launch("".as_ref(), 0).argv[0]).unwrap())
}

#[test]
fn programs_warnings_and_errors_are_those_of_a_plain_build() {
    let class = [
        format!("{HEAD}int count;\nint main() {{ int unused; std::array<int, 3> a{{}}; assert(a[count] == 0); }}"),
        format!("{HEAD}#define NDEBUG\n#include <cassert>\nint main() {{ assert(false); }}"),
        format!(
            "#define NDEBUG\n#define _GLIBCXX_ASSERTIONS\n{HEAD}int main() {{ std::array<int, 1> a{{}}; return a[0]; }}"
        ),
        format!("{HEAD}int main() {{ std::vector<int> lacks_its_include; }}"),
        format!("{HEAD}struct S {{}};\nint main() {{ std::array<S, 1> a; return a == a; }}"),
        "#include \"a.h\"\nint main() { std::string s; assert(s.empty()); }".into(),
        "#include <string>\n#include <array> // c:\\\n#include <cassert>\nint main() { assert(true); }".into(),
    ];
    let (quick, plain) = (Bench::new(), Bench::without(&[Shortcut::PrecompiledHeaders]));
    let header = format!("#ifndef A_H\n#define A_H\n{HEAD}#endif\n");
    let submissions = class
        .map(|text| files(&[("a.cpp", &text), ("a.h", &header), ("array", "#error mine"), ("cassert", "#error mine")]));
    // Headers are precompiled once they have recurred.
    (1..=4).for_each(|n| _ = quick.build(&[("a.cpp", &format!("{HEAD}int main() {{ return {n}; }}"))]));
    let mut built = Vec::new();
    for files in &submissions {
        let (a, b) = (quick.build_files("", files), plain.build_files("", files));
        assert_eq!((quick.cached("headers"), plain.cached("headers")), (1, 0));
        assert!(binary(&a) == binary(&b), "{:?} {:?}", a.program, b.program);
        assert_eq!(a.warnings, b.warnings);
        built.push(a.program.is_ok());
    }
    assert_eq!(built, [true, true, true, false, false, true, false]);

    // Only a marked header can show that it was read.
    let mut stored = walkdir::WalkDir::new(quick.cache.path()).into_iter().flatten();
    let header = stored.find(|file| file.file_name() == "standard.h").unwrap();
    let entry = header.path().ancestors().nth(2).unwrap();
    std::fs::remove_dir_all(entry).unwrap();
    let mark = |to: &std::path::Path| files::write(&files(&[("standard.h", "#define MARK 1")]), to);
    quick.cache.folder("headers", entry.file_name().unwrap().to_str().unwrap(), mark).unwrap();
    assert!(quick.build(&[("a.cpp", &format!("{HEAD}int main() {{ return MARK; }}"))]).program.is_ok());
}

#[test]
fn a_unit_is_compiled_once_for_all_who_share_it_and_all_that_it_includes() {
    let main = format!("{HEAD}#include <cstdio>\nint n();\nint main() {{ printf(\"%d\", n()); }}");
    let computed = "#define NAME \"n.h\"\n#include NAME\n";
    let bench = Bench::new();
    let submissions =
        [("#include \"n.h\"\n", 1), ("#include \"n.h\"\n", 2), (computed, 3), (computed, 4)].map(|(start, n)| {
            let unit = format!("{start}int n() {{ return N; }}");
            files(&[("main.cpp", &main), ("n.cpp", &unit), ("n.h", &format!("#define N {n}"))])
        });
    let seen =
        submissions.map(|files| format!("{} {}", output(&bench.build_files("", &files)), bench.cached("objects")));
    assert_eq!(seen, ["1 2", "2 3", "3 3", "4 3"]);
}

#[test]
fn includes_are_precompiled_once_they_recur() {
    let bench = Bench::new();
    let cached = [1, 2, 3, 4].map(|n| {
        assert_eq!(output(&bench.build(&[("a.cpp", &format!("{HEAD}{}", printing(&n.to_string())))])), n.to_string());
        bench.cached("headers")
    });
    assert_eq!(cached, [0, 0, 0, 1]);
}
