//! Clearing local variables neither hides a mistake nor slows a correct program down.

use framegrade::internal::results::Submission;

use crate::common::Folder;

/// An assignment of 100 points that asks for the sum and the largest of some numbers. `top` are its first keys.
fn lab(top: &str, scripts: &[&str]) -> Folder {
    let folder = Folder::new();
    let reference =
        "n = [int(input()) for _ in range(int(input()))]\nprint('Sum:', sum(n))\nprint('Largest:', max(n))\n";
    let names: Vec<String> = (0..scripts.len()).map(|number| format!("c{number}")).collect();
    for (name, script) in names.iter().zip(scripts) {
        folder.write(&format!("lab/cases/{name}.in"), script.replace(' ', "\n") + "\n");
    }
    let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 100\ncases = {names:?}\n");
    folder.write("lab/assignment.toml", format!("{top}\nname = 'lab'\nreference = {{ source = 'ref.py' }}\n{item}"));
    folder.write("lab/ref.py", reference).command("record lab").assert().success();
    folder
}

const CASES: [&str; 3] = ["3 4 9 2", "2 7 5", "1 6"];

/// A program whose line 2 holds `types` and whose line 4 holds `start`, which must declare `SUM` and `MOST`.
fn program(types: &str, start: &str, sum: &str, most: &str) -> String {
    let text = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{types} int main(void) {{ int n, x; scanf(\"%d\", &n);\n{start}\n\
         while (n--) {{ scanf(\"%d\", &x); SUM += x; if (x > MOST) MOST = x; }}\n\
         printf(\"Sum: %d\\nLargest: %d\\n\", (int)SUM, MOST); return 0; }}\n"
    );
    text.replace("SUM", sum).replace("MOST", most)
}

fn grade(folder: &Folder, class: &[(&str, String)]) -> Vec<Submission> {
    class.iter().for_each(|(name, text)| _ = folder.write(&format!("class/{name}"), text));
    folder.command("grade lab class --out out --scores-only").assert().success();
    folder.results("out").submissions
}

fn score(result: &Submission) -> f64 {
    result.score.unwrap().to_f64()
}

#[test]
fn every_kind_of_unset_memory_costs_a_tenth_once_and_its_line_is_named() {
    let plain = |start: &str, sum: &str| program("", &format!("int most = -99; {start}"), sum, "most");
    let typed = |types: &str, start: &str, sum: &str| program(types, &format!("int most = -99; {start}"), sum, "most");
    let (forgets, named) = ("struct T { int id, sum; T(int i) : id(i) {} };", "struct T { int sum; ~T() {} T() {} };");
    let class = [
        ("scalar.c", plain("int sum;", "sum")),
        ("real.c", plain("double sum;", "sum")),
        ("element.c", plain("int other[9], sums[3]; other[0] = 0;", "sums[1 + other[0]]")),
        ("heap.c", plain("int *sums = malloc(4000);", "sums[500]")),
        ("grown.c", plain("int *sums = realloc(calloc(1, 4), 4000);", "sums[500]")),
        ("flag.c", plain("_Bool is_done; int sum = 1; if (!is_done) sum = 0;", "sum")),
        ("template.cpp", typed("template <class N> struct T { N sum; T() {} };", "T<int> t;", "t.sum")),
        ("loop.c", plain("int sum = 0; for (int i; i != 0; i = 0) sum++;", "sum")),
        ("member.c", typed("typedef struct { int sum; } T;", "T t;", "t.sum")),
        ("maximum.c", program("", "int sum = 0, most;", "sum", "most")),
        ("both.c", program("", "int sum, most;", "sum", "most")),
        ("constructor.cpp", typed(forgets, "T t(n);", "t.sum")),
        ("objects.cpp", typed(named, "T t[2];", "t[1].sum")),
        ("new.cpp", plain("int *sums = new int[1000];", "sums[500]")),
    ];
    let folder = lab("format = 2", &CASES);
    for result in grade(&folder, &class) {
        let [mistake] = &result.mistakes[..] else { panic!("{}: {:?}", result.id, result.mistakes) };
        assert_eq!((score(&result), mistake.findings[0].line), (90.0, Some(4)), "{}", result.id);
    }
    folder.command("check lab class/scalar.c").assert().code(1).stdout(predicates::str::contains("scalar.c:4"));
}

#[test]
fn a_called_function_is_charged_too_and_may_have_a_name_of_the_library() {
    let folder = Folder::new();
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 100\ncases = ['a']\n";
    folder
        .write("lab/assignment.toml", format!("format = 2\nname = 'lab'\nreference = {{ source = 'ref.c' }}\n{item}"));
    let total = |start: &str| format!("int total(int n) {{ int sum{start}; while (n) sum += n--; return sum; }}\n");
    folder.write("lab/ref.c", total(" = 0")).write("lab/cases/a.calls", "total(3)\ntotal(5)\n");
    folder.command("record lab").assert().success();
    let own_names = total(" = 0") + "int fflush, fopen;\nint strlen(char *text) { return 0; }\n";
    let results = grade(&folder, &[("own-names.c", own_names), ("unset.c", total(""))]);
    assert_eq!(results.iter().map(score).collect::<Vec<_>>(), [100.0, 90.0]);
}

#[test]
fn a_correct_program_is_never_charged() {
    let plain = |start: &str, sum: &str| program("", &format!("int most = -99; {start}"), sum, "most");
    let class = [
        ("branches.c", plain("int sum; if (n > 1) sum = 0; else sum = n - 1;", "sum")),
        ("unused.c", plain("int sum = 0, junk, copy; copy = junk; (void)copy;", "sum")),
        ("part.c", plain("int sums[99], *more = malloc(99); sums[7] = 0; more[1] = 7;", "sums[more[1]]")),
        ("static.c", plain("static int sums[9]; int *zero = calloc(1, 4);", "sums[*zero]")),
        (
            "zeroed.cpp",
            program("struct T { int sum; };", "int most = -99; T t{}, *p = new T(), u; u = *p;", "t.sum", "most"),
        ),
    ];
    for result in grade(&lab("format = 2", &CASES), &class) {
        assert_eq!(score(&result), 100.0, "{}: {:?}", result.id, result.mistakes);
    }
}

#[test]
fn a_mistake_that_has_failed_a_case_costs_no_more() {
    let class = [
        ("unset.c", program("", "int sum = 0, most;", "sum", "most")),
        ("zero.c", program("", "int sum = 0, most = 0;", "sum", "most")),
    ];
    let results = grade(&lab("format = 2", &["3 4 9 2", "2 7 5", "2 -4 -2"]), &class);
    assert!(score(&results[0]) < 100.0);
    assert_eq!(results[0].score, results[1].score);
}

#[test]
fn the_key_sets_the_share_and_format_1_charges_nothing_without_it() {
    let class = [("unset.c", program("", "int sum, most = -99;", "sum", "most"))];
    let tops = ["format = 2\nunset_memory = 0", "format = 1", "format = 1\nunset_memory = 0.25"];
    assert_eq!(tops.map(|top| score(&grade(&lab(top, &CASES[..1]), &class)[0])), [100.0, 100.0, 75.0]);
    let folder = lab("format = 2", &CASES[..1]);
    folder.write("lab/assignment.toml", format!("unset_memory = 10\n{}", folder.read("lab/assignment.toml")));
    folder.command("test lab").assert().code(2).stderr(predicates::str::contains("from 0 to 1"));
}

#[test]
fn a_large_local_is_not_cleared_at_each_of_many_calls() {
    let calling = |types: &str, local: &str, element: &str| {
        let zero = format!("{types} int zero(int size) {{ {local} {element} = 0; return {element}; }}");
        program(&zero, "int most = -99, sum = 0; for (x = 0; x < 300000; x++) sum += zero(1000000);", "sum", "most")
    };
    let class = [
        ("array.c", calling("", "int t[1000 * 1000];", "t[9]")),
        ("variable-length.c", calling("", "int t[size];", "t[9]")),
        ("struct.c", calling("struct S { int t[1000000]; };", "struct S s;", "s.t[9]")),
        ("class.cpp", calling("struct S { int n, t[1000000]; S() : n(0) {} };", "S s;", "s.t[s.n]")),
    ];
    for result in grade(&lab("format = 2", &CASES[..1]), &class) {
        assert_eq!(score(&result), 100.0, "{}: {:?}", result.id, result.mistakes);
    }
}
