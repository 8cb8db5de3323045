//! Programs that build on their authors' compilers. `NEWEST_TOOLS` names a folder to put first on `PATH`.

use crate::*;

fn path() -> String {
    let usual = std::env::var("PATH").unwrap();
    std::env::var("NEWEST_TOOLS").map_or(usual.clone(), |newest| format!("{newest}:{usual}"))
}

fn grade(folder: &Folder, env: &[(&str, &str)], programs: &[(&str, &str)]) -> Vec<Submission> {
    crate::grade(folder, &[env, &[("PATH", &path())]].concat(), programs)
}

const C: &str = r#"int n; printf("N: "); scanf("%d", &n);"#;
const CPP: &str = r#"std::cout << "N: "; std::cin >> n; std::cout << 2 * n << "\n";"#;

#[test]
fn c_and_cpp_of_other_years_and_makers() {
    let c = |top: &str, rest: &str| {
        format!("#include <stdio.h>\n{top} {{ {C} {rest} }}\nint twice(int n) {{ return 2 * n; }}")
    };
    let cpp = |top: &str, first: &str| format!("#include <iostream>\n{top} {{ {first} {CPP} }}");
    let programs = [
        ("a-implicit.c", c("main()", r#"printf("%d\n", twice(n)); exit(0);"#)),
        (
            "b-own-bool.c",
            c("typedef enum { false, true } bool; int twice(); int main()", r#"printf("%d\n", twice(n));"#),
        ),
        ("c-c23.c", c("int main()", r#"bool ok = true; if (ok) printf("%d\n", 2 * n);"#)),
        (
            "d-secure.c",
            r#"#include <stdio.h>
            int main() { char a[9], b[9]; int n; printf_s("N: "); scanf_s("%1s%d", a, 9, &n); strcpy_s(b, 9, a);
                         printf("%d\n", 2 * (10 * (*b - '0') + n)); }"#
                .into(),
        ),
        (
            "e-includes.cpp",
            cpp("void main()", "uint32_t n = std::numeric_limits<int>::max() - INT_MAX + strlen(\"\");"),
        ),
        (
            "f-older.cpp",
            cpp("using namespace std; const int size = 1; int main()", "register int n = size; if (!n) gets(0);"),
        ),
        (
            "g-traps.cpp",
            cpp("#include <vector>\nint f() {}\nint main()", "std::vector<int> v; v.reserve(1); int &n = v[0]; f();"),
        ),
        ("h-newer.cpp", cpp("int main()", "int n = std::string().starts_with('x');")),
    ];
    let programs: Vec<(&str, &str)> = programs.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let results = grade(&lab(("ref.py", DOUBLE), "", &["21"]), &[], &programs);
    assert_full_marks(&results);
    for (index, said) in [(3, "`scanf_s`"), (4, "<climits>"), (4, "`void main`"), (5, "C++14")] {
        assert!(results[index].notes.concat().contains(said), "{:?}", results[index].notes);
    }
}

#[test]
fn a_standard_that_the_assignment_names_stands() {
    let folder = lab(("ref.py", DOUBLE), "build = { flags = ['-std=c89', '-pedantic-errors'] }", &["21"]);
    let results = grade(&folder, &[], &[("a.c", "int main(void) { bool ok = true; return !ok; }\n")]);
    assert_eq!(results[0].status.name(), "build-failed");
}

#[test]
fn java_with_its_preview_and_python_with_a_pool() {
    let said = std::process::Command::new("javac").arg("-version").env("PATH", path()).output().unwrap().stdout;
    let version: u32 = String::from_utf8_lossy(&said)[6..].split(['.', '\n', '-']).next().unwrap().parse().unwrap();
    let (name, text) = match version {
        25.. => (
            "Main-1.java",
            r#"public record Box(int n) {}
            void main() { IO.println(2 * new Box(Integer.parseInt(IO.readln("N: "))).n()); }"#,
        ),
        _ => (
            "Lab.java",
            r#"class Lab { public static void main(String[] a) { Object o = System.console().readLine("N: ");
            System.out.println(switch (o) { case String n -> 2 * Integer.parseInt(n); default -> 0; }); } }"#,
        ),
    };
    let java = format!("{text}\n");
    let flags = format!("build = {{ language = 'java', flags = ['--enable-preview', '--release', '{version}'] }}");
    assert_full_marks(&grade(&lab(("ref.py", DOUBLE), &flags, &["21"]), &[], &[(name, &java)]));

    let pool = "import multiprocessing as m\nif __name__ == '__main__':\n n = m.Value('i', int(input('N: ')))\n \
                with m.Pool(2) as pool: print(sum(pool.map(abs, [n.value] * 2)))";
    for withheld in ["", "namespaces"] {
        let env = [("FRAMEGRADE_WITHHOLD", withheld)];
        assert_full_marks(&grade(&lab(("ref.py", DOUBLE), "", &["21"]), &env, &[("pool.py", pool)]));
    }
}
