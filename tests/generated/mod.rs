//! Cases that are generated from a solution, and the counterexamples of a default `grade`.

use framegrade::internal::grade::Grader;
use framegrade::internal::{files, generate, load};
use predicates::prelude::*;
use predicates::str::contains;

use crate::common::Folder;

const MEDIAN: &str = r#"#include <stdio.h>
int main(void) {
    int a, b, c;
    printf("Three numbers: ");
    scanf("%d%d%d", &a, &b, &c);
    int low = a < b ? a : b, high = a < b ? b : a;
    printf("%d is the median\n", c < low ? low : c > high ? high : c);
}"#;
/// Wrong only if the first two numbers are equal and the third is lower.
const LUCKY: (&str, &str) = ("c < low ? low", "c < low && a != b ? low");
const MARKS: &str = r#"#include <stdio.h>
int main(void) {
    int mark;
    printf("Mark: ");
    scanf("%d", &mark);
    if (mark < 0)
        puts("Invalid mark");
    else if (mark >= 50)
        puts("Pass");
    else
        puts("Fail");
    if (mark * 0 > 1)
        puts("Never");
}"#;

fn generated(name: &str, solution: &str) -> (Folder, String) {
    let folder = Folder::new();
    let done = folder.write(name, solution).command(&format!("init lab --solution {name}")).assert().success();
    (folder, String::from_utf8_lossy(&done.get_output().stdout).into_owned())
}

/// The name and the text of each script.
fn scripts(folder: &Folder) -> Vec<(String, String)> {
    let cases = files::read(&folder.path().join("lab/cases")).unwrap();
    cases.into_iter().map(|(name, file)| (name, file.text())).collect()
}

fn assert_catches(folder: &Folder, name: &str, solution: &str, (right, wrong): (&str, &str)) {
    assert!(solution.contains(right));
    folder.command(&format!("check lab {name}")).assert().success();
    let faulty = format!("faulty/{name}");
    folder.write(&faulty, solution.replace(right, wrong)).command(&format!("check lab {faulty}")).assert().code(1);
}

/// An assignment whose only cases are these.
fn written(solution: &str, cases: [&str; 2]) -> Folder {
    let folder = Folder::new();
    folder.write("mine.c", solution).write("lab/cases/first.in", cases[0]).write("lab/cases/second.in", cases[1]);
    folder.command("init lab --solution mine.c").assert().success();
    folder
}

#[test]
fn cases_hit_a_boundary_mark_odd_input_and_repeat_exactly() {
    let (folder, said) = generated("marks.c", MARKS);
    let cases = scripts(&folder);
    assert!((5..=15).contains(&cases.len()), "{cases:?}");
    assert!(cases.iter().all(|(name, text)| name.starts_with("unusual-") == text.starts_with('-')), "{cases:?}");
    assert!(cases.iter().any(|(name, text)| name == "pass-mark-at-50.in" && text == "50\n"), "{cases:?}");
    assert!(said.contains("No case reaches marks.c:13: `puts(\"Never\");`"), "{said}");
    assert!(folder.read("lab/assignment.toml").contains("hidden = true"));
    assert_catches(&folder, "marks.c", MARKS, (">= 50", "> 50"));
    assert_eq!(scripts(&generated("marks.c", MARKS).0), cases);
}

#[test]
fn choices_and_the_end_of_a_loop_are_found_and_no_odd_input_is_invented() {
    let shop = "total = 0\nsize = input('Size, small or large? ')\n\
        while (count := int(input('Count, or 0 to stop: '))) != 0:\n    total += count\n\
        print('Pay', total * (5 if size == 'large' else 3))\n";
    let (folder, _) = generated("shop.py", shop);
    let texts: Vec<String> = scripts(&folder).into_iter().map(|(_, text)| text).collect();
    for size in ["small\n", "large\n"] {
        assert!(texts.iter().any(|text| text.starts_with(size)), "{texts:?}");
    }
    assert!(texts.iter().all(|text| text.ends_with("\n0\n") && !text.contains(['-', '.'])), "{texts:?}");
    assert!(texts.iter().any(|text| text.lines().count() == 2), "an empty list: {texts:?}");
    assert_catches(&folder, "shop.py", shop, ("+=", "="));
}

#[test]
fn arguments_are_generated() {
    let tool = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {\n\
        if (argc != 3) {\nputs(\"Usage: area WIDTH HEIGHT\");\nreturn 1;\n}\n\
        printf(\"Area %d\\n\", atoi(argv[1]) * atoi(argv[2]));\n}\n";
    let (folder, said) = generated("area.c", tool);
    assert!(said.contains("the arguments `") && said.contains("unusual-"), "{said}");
    assert_catches(&folder, "area.c", tool, (") * a", ") + a"));
    let (_, said) = generated("twice.js", "console.log(2 * Number(process.argv[2]));\n");
    assert!(said.contains("the arguments `"), "{said}");
}

#[test]
fn a_file_of_functions_gets_calls() {
    let functions = "def count_above(numbers, limit):\n    return len([n for n in numbers if n > limit])\n";
    let (folder, said) = generated("lab.py", functions);
    assert!(said.contains("cases/count-above.calls"), "{said}");
    assert_catches(&folder, "lab.py", functions, ("n > limit", "n >= limit"));
}

#[test]
fn a_game_of_chance_gets_draws() {
    let game = "import random\nsecret = random.randint(1, 20)\n\
        while (guess := int(input('Guess (1-20): '))) != secret:\n    print('Too low' if guess < secret else 'Too high')\n\
        print('Right')\n";
    let (folder, _) = generated("guess.py", game);
    assert!(scripts(&folder).iter().all(|(_, text)| text.starts_with("=== draws ")), "{:?}", scripts(&folder));
    assert_catches(&folder, "guess.py", game, ("guess < secret", "guess > secret"));
}

#[test]
fn guesses_are_single_numbers_within_the_range_of_the_secret() {
    let game = "#include <stdio.h>\n#include <stdlib.h>\n#define MOST 20\nint main(void) {\n\
        int secret = rand() % MOST + 1, guess;\ndo {\nprintf(\"Guess: \");\nscanf(\"%d\", &guess);\n\
        if (guess < secret) puts(\"Too low\");\nif (guess > secret) puts(\"Too high\");\n} while (guess != secret);\n\
        puts(\"Right\");\n}\n";
    let cases = scripts(&generated("guess.c", game).0);
    let mut guesses = cases.iter().flat_map(|(_, text)| text.lines().skip(1));
    assert!(cases.len() >= 5 && guesses.all(|it| it.parse().is_ok_and(|it: u8| (1..=20).contains(&it))), "{cases:?}");
}

#[test]
fn a_leap_year_is_tried_at_centuries() {
    let leap = "#include <stdio.h>\nint main(void) {\nint year;\nprintf(\"Year: \");\nscanf(\"%d\", &year);\n\
        puts(year % 4 == 0 && year % 100 != 0 || year % 400 == 0 ? \"Leap\" : \"Common\");\n}\n";
    let (folder, _) = generated("leap.c", leap);
    let years: Vec<String> = scripts(&folder).into_iter().map(|(_, text)| text.trim().to_owned()).collect();
    assert!(years.contains(&"1900".into()) && years.contains(&"2000".into()), "{years:?}");
    assert!(years.iter().all(|year| year.len() == 4), "{years:?}");
}

#[test]
fn a_list_is_as_long_as_its_count_even_if_all_input_is_read_at_once() {
    let python = "n = int(input())\nnumbers = [int(it) for it in input().split()]\nprint('Sum', sum(numbers))\n";
    let javascript = "const lines = require('fs').readFileSync(0, 'utf8').split('\\n');\n\
        const numbers = lines[1].split(' ').map(Number);\nlet sum = 0;\n\
        for (let i = 0; i < Number(lines[0]); i++) sum += numbers[i];\nconsole.log('Sum', sum);\n";
    for (name, solution) in [("sum.py", python), ("sum.js", javascript)] {
        let cases = scripts(&generated(name, solution).0);
        let length = |(_, text): &(String, String)| {
            let (count, list) = text.trim().split_once('\n').unwrap();
            assert_eq!(count.parse(), Ok(list.split(' ').count()), "{cases:?}");
            list.split(' ').count()
        };
        assert!(cases.iter().map(length).max() >= Some(3), "{cases:?}");
    }
}

#[test]
fn a_solution_that_takes_the_last_enter_for_a_digit_gets_none() {
    let digits = "#include <stdio.h>\nint main(void) {\nint c, sum = 0;\n\
        while ((c = getchar()) != EOF) sum += c - '0';\nprintf(\"%d\\n\", sum);\n}\n";
    let (folder, _) = generated("digits.c", digits);
    folder.write("careful.c", digits.replace("!= EOF", "!= EOF && c != '\\n'"));
    folder.command("check lab careful.c").assert().success();
}

#[test]
fn a_last_line_break_is_left_out_only_if_the_solution_has_code_for_that() {
    let last_word = "if (within)\nwords++;\n";
    let words = format!(
        "#include <stdio.h>\nint main(void) {{\nint c, words = 0, within = 0;\nwhile ((c = getchar()) != EOF) {{\n\
        if (within && (c == ' ' || c == '\\n'))\nwords++;\nwithin = c != ' ' && c != '\\n';\n}}\n\
        {last_word}printf(\"%d\\n\", words);\n}}\n"
    );
    let open = |folder: &Folder| Vec::from_iter(scripts(folder).into_iter().filter(|(_, it)| !it.ends_with('\n')));
    let (folder, _) = generated("words.c", &words);
    let cases = open(&folder);
    assert!(!cases.is_empty() && cases.iter().all(|(name, _)| name.starts_with("unusual-no-last-line")), "{cases:?}");
    assert_catches(&folder, "words.c", &words, (last_word, ""));
    assert_eq!(open(&generated("words.c", &words.replace(last_word, "")).0), []);
}

#[test]
fn what_a_spec_may_leave_open_is_not_called() {
    let functions = "def largest_at(numbers):\n    best = 0\n    for at in range(len(numbers)):\n        \
        if numbers[at] > numbers[best]:\n            best = at\n    return best\n\n\
        def dot(a, b):\n    return sum(x * y for x, y in zip(a, b))\n";
    let (folder, _) = generated("lab.py", functions);
    let other_way = functions.replace("] > numbers", "] >= numbers").replace("best = 0", "best = 0 * numbers[0]");
    folder.write("other/lab.py", other_way.replace("zip(a, b)", "zip(a, b, strict=True)"));
    let checked = folder.command("check lab other/lab.py --out out").assert();
    let failed = &folder.results("out").submissions[0].failed_cases;
    assert!(failed.iter().all(|case| case.starts_with("unusual-")), "{checked}");
}

#[test]
fn a_missing_data_file_is_asked_for() {
    let folder = Folder::new();
    folder.write("sum.py", "print(sum(int(line) for line in open('scores.txt')))\n");
    let asks = contains("Found no input").and(contains("reads `scores.txt`, put that file in files/"));
    folder.command("init lab --solution sum.py").assert().code(2).stdout(asks);
}

#[test]
fn an_assignment_gets_only_what_it_lacks_and_keeps_its_points() {
    let folder = written(MARKS, ["70\n", "20\n"]);
    folder.command("record lab --generate").assert().success().stdout(contains("`50`"));
    assert_catches(&folder, "mine.c", MARKS, (">= 50", "> 50"));
    assert!(folder.read("lab/assignment.toml").contains("points = 10\n"));
    let before = scripts(&folder);
    folder
        .command("record lab --generate")
        .assert()
        .success()
        .stdout(contains("Found no case that the assignment lacks, after"));
    assert_eq!(scripts(&folder), before);
}

/// The counterexample of each program, in the order of their names.
fn counterexamples(folder: &Folder) -> Vec<Option<Vec<String>>> {
    folder.command("grade lab class --out out").env_remove("FRAMEGRADE_SCORES_ONLY").assert().success();
    let submissions = folder.results("out").submissions;
    assert!(submissions.iter().all(|it| it.mistakes.is_empty()), "{submissions:?}");
    submissions.into_iter().map(|it| it.counterexample.map(|it| it.input.script)).collect()
}

#[test]
fn further_input_is_laid_out_like_the_cases() {
    let mean = "#include <stdio.h>\nint main(void) {\nint n;\ndouble x, sum = 0;\nscanf(\"%d\", &n);\n\
        for (int i = 0; i < n; i++) {\nscanf(\"%lf\", &x);\nsum += x;\n}\nprintf(\"%.2f\\n\", sum / n);\n}\n";
    let folder = written(mean, ["2 1.5 -4\n", "3 6 7 9\n"]);
    folder.write("class/by-line.py", "n, *all = map(float, input().split())\nprint(f'{sum(all) / len(all):.2f}')\n");
    folder.write(
        "class/three-at-most.c",
        mean.replace("i < n", "i < n && i < 3").replace("sum / n", "sum / (n > 3 ? 3 : n)"),
    );
    // Python's further inputs run in one process, and so are found in another way.
    folder.write("class/two-or-three.py", "n, *all = map(float, input().split())\nprint(f'{sum(all[:3]) / n:.2f}')\n");
    let [None, Some(script), Some(_)] = &counterexamples(&folder)[..] else { panic!("only the first is right") };
    assert_eq!(script.len(), 1);
}

#[test]
fn a_program_that_prints_nothing_for_zero_is_named() {
    let digits = "#include <stdio.h>\nint main(void) {\nint n;\nscanf(\"%d\", &n);\n\
        do {\nprintf(\"%d\\n\", n % 10);\nn /= 10;\n} while (n > 0);\n}\n";
    let folder = written(digits, ["123\n", "8\n"]);
    folder.write("class/skips-zero.c", digits.replace("do {", "if (n) do {"));
    assert_eq!(counterexamples(&folder), [Some(vec!["0".to_owned()])]);
}

#[test]
fn a_program_that_leaves_out_a_count_of_zero_is_not_named() {
    let change = "#include <stdio.h>\nint main(void) {\nint cents;\nscanf(\"%d\", &cents);\n\
        printf(\"%d quarters\\n\", cents / 25);\nprintf(\"%d pennies\\n\", cents % 25);\n}\n";
    let folder = written(change, ["57\n", "83\n"]);
    folder.write("class/brief.c", change.replace("printf(\"%d q", "if (cents >= 25) printf(\"%d q"));
    assert_eq!(counterexamples(&folder), [None]);
}

#[test]
fn grade_names_who_passes_by_luck_and_the_case_can_be_added() {
    let folder = written(MEDIAN, ["2 6 8\n", "9 3 5\n"]);
    folder.write("class/lucky.c", MEDIAN.replace(LUCKY.0, LUCKY.1)).write("class/right.c", MEDIAN);
    folder.command("check lab class/lucky.c").env_remove("FRAMEGRADE_SCORES_ONLY").assert().success();
    folder.command("grade lab class --out quick --scores-only").env_remove("FRAMEGRADE_SCORES_ONLY").assert().success();
    assert!(!folder.read("quick/results.json").contains("counterexample"));

    folder
        .command("grade lab class --out out")
        .env_remove("FRAMEGRADE_SCORES_ONLY")
        .assert()
        .success()
        .stdout(contains("1 program passes your cases, but fails on `"));
    let [lucky, right] = &folder.results("out").submissions[..] else { panic!("two programs were graded") };
    assert_eq!((lucky.score, &right.counterexample), (right.score, &None));
    let counterexample = lucky.counterexample.as_ref().unwrap();
    assert!(!folder.read("out/feedback/lucky.html").contains(&counterexample.input.script[0]));

    let lab = folder.path().join("lab");
    let grader = Grader::new(load::assignment(&lab).unwrap()).unwrap();
    for (name, file) in generate::counterexample_case(&grader, counterexample).unwrap().files {
        folder.write(&format!("lab/{name}"), &file.bytes);
    }
    folder.command("test lab").assert().success();
    assert_catches(&folder, "mine.c", MEDIAN, LUCKY);
}

#[test]
fn limits_that_are_asked_for_in_decreasing_order_are_typed_so() {
    let solution = r#"#include <stdio.h>
int main(void) {
    int gold, silver, bronze, score;
    printf("Limits, in decreasing order: ");
    scanf("%d%d%d", &gold, &silver, &bronze);
    printf("Score: ");
    scanf("%d", &score);
    puts(score >= gold ? "Gold" : score >= silver ? "Silver" : score >= bronze ? "Bronze" : "No medal");
}"#;
    let (folder, said) = generated("medals.c", solution);
    for (name, script) in scripts(&folder) {
        assert!(!name.starts_with("unusual-"), "the solution has no code for odd input:\n{said}");
        let limits: Vec<i64> = script.split_whitespace().take(3).map(|it| it.parse().unwrap()).collect();
        assert!(limits[0] > limits[1] && limits[1] > limits[2], "{name}: {script}\n{said}");
    }
    assert_catches(&folder, "medals.c", solution, (">= silver", "> silver"));
}

#[test]
fn a_word_ends_a_list_of_numbers_even_if_it_cannot_come_first() {
    let mean = "all = []\nwhile (text := input('Number, or done: ')) != 'done':\n    all.append(int(text))\n\
        print(sum(all) / len(all))\n";
    let cases = scripts(&generated("mean.py", mean).0);
    assert!(cases.len() >= 5 && cases.iter().all(|(_, text)| text.ends_with("\ndone\n")), "{cases:?}");
}

#[test]
fn every_option_is_typed_and_nothing_beside_them() {
    let program = "size = {'ft': 3, 'mi': 16, 'km': 10, 'm': 1}\nsign = input('Sign (+, -, *, /) or none: ')\n\
        start = input('From: ')\nend = input('To: ')\nratio = size[start] / size[end]\n\
        print({'+': 1, '-': 2, '*': 3, '/': 4, 'none': 5}.get(sign, 0) * ratio)\n";
    let cases = scripts(&generated("units.py", program).0);
    let typed = |line| std::collections::BTreeSet::from_iter(cases.iter().filter_map(|it| it.1.lines().nth(line)));
    assert_eq!(typed(0), ["+", "-", "*", "/", "none"].into());
    assert_eq!([typed(1), typed(2)], [["ft", "mi", "km", "m"].into(), ["ft", "mi", "km", "m"].into()]);
}

#[test]
fn a_game_that_reads_nothing_is_no_file_of_functions() {
    let game = "import random\ndef roll():\n    return random.randint(1, 6)\nif roll() > 3:\n    print('Won')\nelse:\n    print('Lost')\n";
    let cases = scripts(&generated("dice.py", game).0);
    assert!(!cases.is_empty() && cases.iter().all(|(_, text)| text.starts_with("=== draws ")), "{cases:?}");
}

#[test]
fn each_move_is_played_against_each_draw() {
    let game = "import random\nmoves = ['rock', 'paper', 'scissors']\nown = input('rock, paper or scissors? ')\n\
        print(['A tie', 'You win', 'You lose'][(moves.index(own) - moves.index(random.choice(moves))) % 3])\n";
    assert_eq!(scripts(&generated("game.py", game).0).len(), 9);
}

#[test]
fn an_equation_is_solved_with_small_numbers_and_not_by_a_read_that_fails() {
    let right = "#include <stdio.h>\nint main(void) {\nint a, b, c;\nscanf(\"%d%d%d\", &a, &b, &c);\n\
        if (a * a + b * b == c * c)\nputs(\"Right\");\nelse\nputs(\"Other\");\n}\n";
    let cases = scripts(&generated("right.c", right).0);
    assert!(cases.iter().any(|(_, text)| ["3 4 5\n", "4 3 5\n"].contains(&text.as_str())), "{cases:?}");
    assert!(cases.iter().all(|(_, text)| !text.contains(char::is_alphabetic)), "{cases:?}");
    let (_, said) = generated("right.c", &right.replace("scanf", "printf(\"Sides: \");\nscanf"));
    assert!(!said.contains("No case reaches") && !said.contains("unusual-"), "{said}");
}

#[test]
fn two_reads_on_one_line_each_get_their_own_kind_of_value() {
    let shift = "#include <stdio.h>\nint main(void) {\nchar text[99];\nint by = 0;\nprintf(\"Text: \");\n\
        fgets(text, 99, stdin); printf(\"Shift: \"); scanf(\"%d\", &by);\nprintf(\"%d\\n\", text[0] + by);\n}\n";
    let cases = scripts(&generated("shift.c", shift).0);
    let is_text_then_number = |text: &str| text.lines().map(|line| line.parse::<u32>().is_ok()).eq([false, true]);
    assert!(cases.len() >= 5 && cases.iter().all(|(_, text)| is_text_then_number(text)), "{cases:?}");
}

#[test]
fn a_sorted_list_is_sorted_past_the_line_that_has_the_prompt() {
    let range = "n = int(input('How many: '))\nprint('Enter the numbers in increasing order:')\n\
        all = [int(input()) for i in range(n)]\nprint('Range:', all[-1] - all[0])\n";
    let cases = scripts(&generated("range.py", range).0);
    let lists = cases.iter().map(|(_, text)| Vec::from_iter(text.lines().skip(1).map(|it| it.parse::<i32>().unwrap())));
    assert!(
        lists.clone().any(|list| list.len() > 2) && lists.clone().all(|list| list.is_sorted_by(|a, b| a < b)),
        "{cases:?}"
    );
}

#[test]
fn a_list_of_free_words_has_several() {
    let count = "n = 0\nword = input('Word: ')\nwhile word != 'done':\n    n += 1\n    word = input('Word: ')\nprint('Count:', n)\n";
    let (folder, _) = generated("count.py", count);
    assert_catches(&folder, "count.py", count, ("n += 1", "n = 1"));
}

#[test]
fn no_number_is_typed_for_the_option_that_an_else_handles() {
    let bank = "balance = 100\nwhile (action := input('deposit, withdraw or quit? ')) != 'quit':\n    \
        amount = int(input('Amount: '))\n    if action == 'deposit':\n        balance += amount\n    \
        else:\n        balance -= amount\n    print('Balance:', balance)\n";
    let cases = scripts(&generated("bank.py", bank).0);
    let actions = cases.iter().flat_map(|(_, text)| text.lines().step_by(2));
    assert_eq!(std::collections::BTreeSet::from_iter(actions), ["deposit", "withdraw", "quit"].into());
}

#[test]
fn a_loop_that_only_asks_again_gets_a_value_that_it_refuses() {
    let square = "#include <stdio.h>\nint main(void) {\nint n;\ndo {\nprintf(\"Side: \");\nscanf(\"%d\", &n);\n\
        } while (n <= 0);\nprintf(\"Area %d\\n\", n * n);\n}\n";
    let (folder, said) = generated("square.c", square);
    let asks_twice = |(name, text): &(String, String)| name.starts_with("unusual-") == (text.lines().count() > 1);
    assert!(scripts(&folder).iter().all(asks_twice), "{said}");
    assert_catches(&folder, "square.c", square, ("n <= 0", "n < 0"));
    assert_catches(&folder, "square.c", square, ("n <= 0", "n == 0"));
}

#[test]
fn each_quantity_of_a_shared_prompt_gets_its_own_range() {
    let date = "#include <stdio.h>\nint main(void) {\nint d, m, y;\nprintf(\"Enter day, month and year: \");\n\
        scanf(\"%d%d%d\", &d, &m, &y);\nif (m > 2 && y % 4 == 0 && (y % 100 != 0 || y % 400 == 0))\nd++;\n\
        printf(\"About day %d\\n\", d + 30 * (m - 1));\n}\n";
    let read_apart = date.replace("%d%d%d\", &d, &m, &y", "%d\", &d);\nscanf(\"%d\", &m);\nscanf(\"%d\", &y");
    for solution in [date, &read_apart] {
        let (folder, said) = generated("date.c", solution);
        for (_, text) in scripts(&folder) {
            let typed: Vec<i32> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
            assert!(matches!(typed[..], [1..=28, 1..=12, 1900..=2024]), "{said}");
        }
        assert_catches(&folder, "date.c", solution, ("y % 100 != 0", "1"));
    }
}

#[test]
fn a_branch_is_also_tried_away_from_its_boundary() {
    let pay = "hours = int(input('Hours: '))\nrate = int(input('Rate: '))\npay = hours * rate\n\
        if hours > 40:\n    pay += (hours - 40) * rate / 2\nprint(f'Pay: {pay:.2f}')\n";
    assert_catches(&generated("pay.py", pay).0, "pay.py", pay, ("(hours - 40) * ", ""));
}

#[test]
fn a_branch_on_the_line_of_its_test_is_named_if_no_case_reaches_it() {
    let (_, said) = generated("marks.c", &MARKS.replace(")\n        puts", ") puts"));
    assert_eq!(said.matches("No case reaches").count(), 1, "{said}");
    assert!(said.contains("No case reaches marks.c:10: `puts(\"Never\");`"), "{said}");
    let (_, said) = generated("odd.py", "n = int(input())\nif n % 2: n += 1\nif n % 2: n = 0\nprint(n)\n");
    assert!(said.contains("No case reaches odd.py:3: `n = 0`") && !said.contains("odd.py:2"), "{said}");
}

#[test]
fn no_run_finds_the_file_that_an_earlier_one_wrote() {
    let log = "score = int(input('Score: '))\nwith open('log.txt', 'a') as log:\n    print(score, file=log)\n\
        if sum(map(int, open('log.txt'))) >= 50:\n    print('Pass')\nelse:\n    print('Fail')\n";
    let (folder, said) = generated("log.py", log);
    assert!(said.contains("pass-score-at-50.in") && !said.contains("No case reaches"), "{said}");
    assert_catches(&folder, "log.py", log, (">= 50", "> 50"));
}

#[test]
fn a_case_is_named_for_its_rounds_only_if_the_input_decides_them() {
    let (_, said) = generated("sum.py", "a = int(input()); b = int(input())\nprint(a + b)\n");
    assert!(!said.contains("-rounds"), "{said}");
    let (_, said) = generated("sum.py", "print(sum(int(it) for it in input().split()))\n");
    assert!(said.contains("3-values.in") && !said.contains("-rounds"), "{said}");
}

#[test]
fn a_letter_that_is_looked_for_stands_several_times_in_a_row() {
    let erase = "text = input('Text: ')\nletter = input('Letter: ')\nprint('Left:', text.replace(letter, ''))\n";
    let (folder, _) = generated("erase.py", erase);
    assert_catches(&folder, "erase.py", erase, ("text.replace(letter, '')", "text.replace(letter, '', 2)"));
}

#[test]
fn a_long_number_is_typed_only_if_the_solution_keeps_its_digits_apart() {
    let nines = "#include <stdio.h>\nint main(void) {\nint c;\nunsigned sum = 0;\n\
        while ((c = getchar()) != '\\n') sum = sum + (c - '0');\nputs(sum % 9 ? \"no\" : \"yes\");\n}\n";
    let (folder, said) = generated("nines.c", nines);
    let is_fair =
        |(name, text): &(String, String)| name.starts_with("unusual-") == (text.len() > 9) && !text.starts_with('0');
    assert!(scripts(&folder).iter().all(is_fair), "{said}");
    assert_catches(&folder, "nines.c", nines, ("sum + (", "10 * sum + ("));
    let (_, said) = generated("nines.c", &nines.replace("sum + (", "10 * sum + ("));
    assert!(!said.contains("long-number"), "{said}");
}

#[test]
fn words_that_are_only_ordered_are_made_of_digits() {
    let larger = "#include <stdio.h>\nint main(void) {\nchar a[80], b[80];\nint order = 0;\nscanf(\"%s %s\", a, b);\n\
        for (int i = 0; a[i] && !order; i++) order = a[i] - b[i];\nputs(order > 0 ? a : b);\n}\n";
    let cases = scripts(&generated("larger.c", larger).0);
    assert!(cases.iter().all(|(_, text)| !text.contains(char::is_alphabetic)), "{cases:?}");
}

#[test]
fn most_means_have_a_fraction() {
    let mean = "count = int(input('How many? '))\nprint('Mean:', sum(int(input()) for _ in range(count)) / count)\n";
    let cases = scripts(&generated("mean.py", mean).0);
    let lists = cases.iter().map(|(_, text)| Vec::from_iter(text.lines().map(|it| it.parse::<u32>().unwrap())));
    assert!(2 * lists.filter(|list| list[1..].iter().sum::<u32>() % list[0] != 0).count() > cases.len(), "{cases:?}");
}

#[test]
fn some_case_has_results_that_all_differ() {
    let clock = "time = int(input())\nprint(f'{time // 3600}:{time // 60 % 60:02}:{time % 60:02}')\n";
    let cases = scripts(&generated("clock.py", clock).0);
    let has_all_parts = |time: u32| [time / 3600, time / 60 % 60, time % 60].iter().all(|part| *part > 1);
    assert!(cases.iter().any(|(_, text)| has_all_parts(text.trim().parse().unwrap())), "{cases:?}");
}

#[test]
fn a_lucky_program_is_named_if_the_reference_is_slow_to_start() {
    let total = "import sys\nprint('Total', sum(min(int(line), 50) for line in sys.stdin))\n";
    let marks = "total = 0\nfor _ in range(int(input('How many? '))):\n    mark = int(input('Mark: '))\n    \
        if mark >= 50:\n        total += 1\nprint('Passed', total)\n";
    for (solution, (right, wrong)) in [(total, ("50", "40")), (marks, (">=", ">"))] {
        let folder = Folder::new();
        folder.write("mine.py", solution).write("lab/cases/a.in", "2\n20\n30\n").write("lab/cases/b.in", "1\n7\n");
        folder.command("init lab --solution mine.py").assert().success();
        folder.write("class/lucky.py", solution.replace(right, wrong)).write("class/right.py", solution);
        assert!(matches!(counterexamples(&folder)[..], [Some(_), None]), "{solution}");
    }
}

/// The lines at one place in all the scripts of a solution.
fn lines_at(place: usize, name: &str, solution: &str) -> Vec<String> {
    let cases = scripts(&generated(name, solution).0);
    cases.iter().filter_map(|(_, text)| text.lines().nth(place).map(Into::into)).collect()
}

#[test]
fn a_bare_else_gets_only_an_option_that_the_prompt_offers() {
    for (prompt, offered) in [
        ("Choose a mode, double or square: ", &["double", "square"][..]),
        ("Type 'square' to multiply or 'double' to add: ", &["double", "square"]),
        ("Mode: ", &["double"]),
    ] {
        let solution = format!(
            "mode = input(\"{prompt}\")\nn = int(input('Number: '))\n\
            if mode == 'double':\n    print('Twice', n + n)\nelse:\n    print('Squared', n * n)\n"
        );
        let mut modes = lines_at(0, "mode.py", &solution);
        modes.sort();
        modes.dedup();
        assert_eq!(modes, offered, "{prompt}");
    }
    let door = "if input('Word: ') == 'open':\n    print('Come in')\nelse:\n    print('Go away')\n";
    assert!(lines_at(0, "door.py", door).iter().any(|word| word != "open"));
}

#[test]
fn results_are_not_nearly_zero() {
    let sound = "feet = float(input('Distance: '))\nprint(f'It takes {feet / 16400:.4f} seconds')\n";
    let distances = lines_at(0, "sound.py", sound);
    assert!(distances.len() >= 5, "{distances:?}");
    assert!(distances.iter().all(|feet| feet.parse::<u32>().unwrap() >= 16400), "{distances:?}");
}

#[test]
fn a_temperature_gets_decimals_once_and_each_option_gets_a_precise_result() {
    let convert = "unit = input('From c or f? ')\nt = float(input('Temperature: '))\nif unit == 'c':\n    \
        print(f'Result: {t * 9 / 5 + 32:.1f}')\nelse:\n    print(f'Result: {(t - 32) * 5 / 9:.1f}')\n";
    let (folder, _) = generated("convert.py", convert);
    let cases = scripts(&folder);
    assert!(cases.iter().all(|(name, text)| name.starts_with("unusual-") == text.contains('.')), "{cases:?}");
    assert_catches(&folder, "convert.py", convert, ("float(", "int("));
    assert_catches(&folder, "convert.py", convert, ("* 5 / 9", "* 0.55"));
}

#[test]
fn a_clock_gets_the_hour_after_midnight() {
    let clock = "h, m = input('Time (hh:mm): ').split(':')\nh = int(h) % 12\nif h == 0:\n    h = 12\nprint(h, m)\n";
    let times = lines_at(0, "clock.py", clock);
    assert!(times.iter().any(|time| time.starts_with("00:")), "{times:?}");
    assert!(times.iter().all(|time| time.len() == 5), "{times:?}");
}

#[test]
fn a_count_is_not_zero_just_because_the_list_is_ordered() {
    let rises = "#include <stdio.h>\nint main(void) {\nint n, a[100], rises = 0;\nprintf(\"How many? \");\n\
        scanf(\"%d\", &n);\nfor (int i = 0; i < n; i++) scanf(\"%d\", &a[i]);\n\
        for (int i = 1; i < n; i++) {\nif (a[i] > a[i - 1]) rises++;\n}\nprintf(\"Rises: %d\\n\", rises);\n}\n";
    let counts = lines_at(0, "rises.c", rises);
    assert!(counts.iter().all(|count| count != "0"), "{counts:?}");
}
