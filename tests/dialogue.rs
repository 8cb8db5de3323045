//! Following a free dialogue, in an assignment that has no grid: a calculator.

#[path = "dialogue/boards.rs"]
mod boards;
mod common;

use common::Folder;
use framegrade::internal::results::Submission;
use predicates::str::contains;

const ASSIGNMENT: &str = include_str!("stored/format-1/calculator/assignment.toml");

/// A calculator with this menu, the keys for add, subtract and quit, and this way of reading `a` and `b`.
fn calculator(menu: &str, keys: &str, read: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{
  char key;
  int a = 0, b = 0;
  while (printf("{menu}"), scanf(" %c", &key) == 1 && key != "{keys}"[2]) {{
    if (key != "{keys}"[0] && key != "{keys}"[1]) continue;
    {read}
    printf("That makes %d.\n", key == "{keys}"[0] ? a + b : a - b);
  }}
}}
"#
    )
}

fn solution() -> String {
    calculator(r"1. Add\n2. Subtract\n3. Quit\n", "123", r#"printf("Two numbers: "); scanf("%d %d", &a, &b);"#)
}

fn assignment() -> Folder {
    let folder = Folder::new();
    folder.write("calc/assignment.toml", ASSIGNMENT).write("calc/solution/main.c", solution());
    folder.write("calc/cases/add.in", "do add 123 456\n").write("calc/cases/subtract.in", "do subtract 123 456\n");
    folder.write("calc/cases/menu.in", "do invalid\ndo quit\n");
    folder
}

fn recorded() -> Folder {
    let folder = assignment();
    folder.command("record calc").assert().success();
    folder
}

fn grade(folder: &Folder, more: &str) -> Vec<Submission> {
    folder.command(&format!("grade calc class --out out{more}")).assert().success();
    folder.results("out").submissions
}

fn outcome(result: &Submission) -> String {
    let mistakes: Vec<&str> = result.mistakes.iter().map(|mistake| mistake.criterion.as_str()).collect();
    format!("{} {} {} {mistakes:?}", result.id, result.status.name(), result.score.unwrap())
}

#[test]
fn other_dialects_earn_full_marks_and_mistakes_cost_their_own_points() {
    let folder = recorded();
    let backwards = r#"printf("Second: "); scanf("%d", &b); printf("First: "); scanf("%d", &a);"#;
    let line = r#"char line[99]; printf("> "); scanf(" %98[^\n]", line); sscanf(line, "%d,%d", &a, &b);"#;
    folder.write("class/letters.c", calculator("(Q)uit, (M)inus or (P)lus? ", "PMQ", backwards));
    folder.write("class/wordless.c", calculator("Well [1/2/3]? ", "312", line));
    folder.write("class/multiplies.c", solution().replace("a + b", "a * b"));
    folder.write("class/unchecked.c", solution().replace("continue;", ";"));
    folder.write("class/crashes.c", "int main(void) { return *(volatile int *)0; }");
    let outcomes: Vec<String> = grade(&folder, "").iter().map(outcome).collect();
    assert_eq!(
        outcomes,
        [
            r#"crashes graded 0 ["add"]"#,
            "letters graded 10 []",
            r#"multiplies graded 7 ["add"]"#,
            r#"unchecked graded 6 ["refuses"]"#,
            "wordless graded 10 []",
        ]
    );
    assert!(folder.read("out/feedback/letters.html").contains("do subtract"), "the page shows the dialect");
}

#[test]
fn a_program_that_cannot_be_followed_needs_review_until_it_is_settled() {
    let folder = recorded();
    folder.write("class/odd.c", calculator("Speak: ", "+-!", r#"printf("Go: "); scanf("%d:%d", &a, &b);"#));
    let result = &grade(&folder, "")[0];
    assert_eq!(result.status.name(), "needs-review");
    assert!(result.reason.as_ref().unwrap().contains("`Speak:`"), "{:?}", result.reason);

    let policy = r#"format = 1
[[dialect]]
student = "odd"
prompt = [
  { when = "Speak", asks = "do", keys = { add = "+", subtract = "-", quit = "!" } },
  { when = "Go", asks = "numbers", type = ["{a}:{b}"] },
]
"#;
    folder.write("policy.toml", policy);
    assert_eq!(outcome(&grade(&folder, " --policy policy.toml")[0]), "odd graded 10 []");

    for (right, wrong, message) in [("quit =", "quid =", "there is no option `quid`"), ("{b}", "", "lacks {b}")] {
        folder.write("policy.toml", policy.replace(right, wrong));
        folder.command("grade calc class --out out --policy policy.toml").assert().code(2).stderr(contains(message));
    }
}

#[test]
fn a_case_is_played_alike_whichever_cases_came_before() {
    let folder = recorded();
    let before = folder.read("calc/snapshots/subtract.snap");
    folder.write("calc/cases/add.in", "do invalid\ndo invalid\ndo add 123 456\n");
    std::fs::remove_dir_all(folder.path().join("calc/snapshots")).unwrap();
    folder.command("record calc").assert().success();
    assert_eq!(folder.read("calc/snapshots/subtract.snap"), before);
}

#[test]
fn inputs_mean_the_same_under_their_former_name() {
    let folder = recorded();
    assert_eq!(ASSIGNMENT.matches("[[dialogue.question]]").count(), 2);
    for renamed in [1, 2] {
        folder.write("calc/assignment.toml", ASSIGNMENT.replacen("dialogue.question", "dialogue.input", renamed));
        folder.command("test calc").assert().success();
    }
}

#[test]
fn a_mistake_in_the_dialogue_is_named_before_anything_runs() {
    for (right, wrong, message) in [
        ("do add 40 2", "do add 40", "`numbers` takes 2 values, not 1"),
        ("do quit", "reach gone", "there is no goal to reach here called `gone`"),
        ("then = \"numbers\"", "then = \"number\"", "there is no input `number`"),
        ("ends = true", "", "nothing shows that the goal `gone` is reached"),
        ("ends = true", "grid = \"1 2\"", "do not fill a grid"),
        ("name = \"added\"", "name = \"answered\"", "`answered` cannot be a name here"),
        ("meaning = \"ends\"", "meaning = \"says\"", "the criterion `quits` has no words"),
        ("meaning = \"ends\"", "meaning = \"moves\"", "looks at a grid"),
    ] {
        let folder = assignment();
        folder.write("calc/assignment.toml", ASSIGNMENT.replace(right, wrong));
        folder.command("record calc").assert().code(2).stderr(contains(message)).stderr(contains("assignment.toml"));
    }
    let folder = assignment();
    folder.write("calc/cases/menu.in", "do invalid\ndo qiut\n");
    folder.command("record calc").assert().code(2).stderr(contains("menu.in, line 2: there is no option `qiut`"));
}
