//! Programs that ask in their own way, where the assignment says nothing about its dialogue.

use framegrade::internal::results::Submission;
use predicates::prelude::*;
use predicates::str::contains;

use crate::common::Folder;

const KM: &str = "km = float(input('Kilometres driven: '))\n";
const LITRES: &str = "litres = float(input('Litres used: '))\n";
const RATE: &str = "print(f'Consumption: {litres / km * 100:.2f}')\n";
const UPSIDE_DOWN: &str = "print(f'Consumption: {km / litres * 100:.2f}')\n";

/// A recorded assignment of 100 points. `keys` are its first lines, and each case has `/` between its lines.
fn lab(keys: &str, solution: &str, cases: &[&str]) -> Folder {
    let folder = Folder::new();
    let names: Vec<String> = (1..=cases.len()).map(|number| format!("c{number}")).collect();
    for (name, lines) in names.iter().zip(cases) {
        folder.write(&format!("lab/cases/{name}.in"), lines.replace('/', "\n") + "\n");
    }
    let rubric = format!("item = [{{ id = 'all', title = 'All', points = 100, cases = {names:?} }}]");
    let head = "name = 'lab'\nreference = { source = 'solution.py' }";
    folder.write("lab/assignment.toml", format!("{head}\n{rubric}\n{keys}\n")).write("lab/solution.py", solution);
    folder.command("record lab").assert().success();
    folder
}

fn fuel(keys: &str) -> Folder {
    lab(keys, &[KM, LITRES, RATE].concat(), &["400/30", "250/20", "90/7"])
}

fn grade(folder: &Folder, programs: &[(&str, &str)], more: &str) -> Vec<Submission> {
    for (name, source) in programs {
        folder.write(&format!("class/{name}.py"), source);
    }
    folder.command(&format!("grade lab class --out out{more}")).assert().success();
    folder.results("out").submissions
}

/// Grades each program, and compares its status and score with the text beside it.
fn assert_outcomes(folder: &Folder, programs: &[(&str, &str, &str)]) -> Vec<Submission> {
    let sources: Vec<(&str, &str)> = programs.iter().map(|(name, source, _)| (*name, *source)).collect();
    let results = grade(folder, &sources, "");
    for (name, _, outcome) in programs {
        let result = results.iter().find(|result| result.id == *name).unwrap();
        let got = format!("{} {}", result.status.name(), result.score.unwrap());
        let summaries: Vec<&String> = result.mistakes.iter().map(|mistake| &mistake.summary).collect();
        assert_eq!(got, *outcome, "{name}: {:?} {summaries:?}", result.reason);
    }
    results
}

#[test]
fn another_order_or_shape_costs_at_most_wording_and_swapped_use_is_wrong() {
    let one_line = "litres, km = map(float, input('Litres and kilometres: ').split())\n";
    let unnamed_line = "km, litres = map(float, input('Your two figures: ').split(','))\n";
    let (name, pause) = ("input('What is your name? ')\n", "input('Press Enter to see the result.')\n");
    let sure = "assert input('Are you sure? (Y/N) ') == 'Y'\n";
    let menu = "assert input('1. Quit\\n2. Consumption\\nChoice: ') == '2'\n";
    let folder = fuel("format = 2");
    assert_outcomes(
        &folder,
        &[
            ("other-order", &[LITRES, KM, RATE].concat(), "graded 90"),
            ("one-line", &[one_line, RATE].concat(), "graded 90"),
            ("with-a-comma", &[unnamed_line, RATE].concat(), "graded 90"),
            ("own-menu", &[menu, KM, LITRES, RATE].concat(), "graded 90"),
            ("own-questions", &[name, KM, sure, LITRES, pause, RATE].concat(), "graded 100"),
            ("swapped", &[KM, LITRES, UPSIDE_DOWN].concat(), "graded 0"),
            // With the script as it stands, its two mistakes would cancel out.
            ("other-order-swapped", &[LITRES, KM, UPSIDE_DOWN].concat(), "graded 0"),
            ("name-and-wrong", &[name, KM, LITRES, &RATE.replace("100", "10")].concat(), "graded 0"),
        ],
    );
    let told = "It asks `Litres used:` earlier than expected, so that line was typed earlier too.";
    folder.command("check lab class/other-order.py").assert().stdout(contains(told));
    folder.command("play lab class/other-order.py c1").assert().stdout(contains("Consumption: 7.50"));
}

#[test]
fn another_order_is_found_though_it_shows_in_only_one_case() {
    let (price, cost) = ("price = float(input('Price of a ticket: '))\n", "print('Cost:', price * people)\n");
    let solution = [price, "people = int(input('People: '))\n", cost].concat();
    let folder = lab("format = 2", &solution, &["7.5/4", "9/12", "3/2", "5/3", "4/7"]);
    let other_order = ["people = int(input('Size of the party: '))\n", price, cost].concat();
    assert_outcomes(&folder, &[("other-order", &other_order, "graded 90")]);
}

#[test]
fn a_result_before_a_vague_prompt_does_not_make_it_another_question() {
    let solution = "left = 10\nprint('1) take  2) quit')\nwhile input('Choice: ') != '2':\n    \
        amount = int(input('Amount: '))\n    if amount > left:\n        print('Insufficient stock.')\n    else:\n        \
        left -= amount\n        print('Left:', left)\n";
    let folder = lab("format = 2", solution, &["1/3/2", "1/4/1/5/2", "1/6/1/7/1/2/2"]);
    let results = grade(&folder, &[("takes-too-much", &solution.replace("> left", "> 100"))], "");
    let summaries: Vec<&String> = results[0].mistakes.iter().map(|mistake| &mistake.summary).collect();
    assert!(matches!(&summaries[..], [one] if one.contains("`Insufficient stock.`")), "{summaries:?}");
    assert_eq!(results[0].status.name(), "graded");
}

#[test]
fn where_the_prompts_do_not_tell_a_person_is_asked_and_one_line_settles_it() {
    let unnamed = "litres = float(input('Fuel: '))\nkm = float(input('Way: '))\n";
    let secret = "while input('Speak, friend: ') != 'mellon': pass\n";
    let folder = fuel("format = 2");
    let results = assert_outcomes(
        &folder,
        &[
            ("password", &[secret, KM, LITRES, RATE].concat(), "needs-review 0"),
            ("unnamed", &[unnamed, RATE].concat(), "needs-review 90"),
        ],
    );
    assert!(results[0].reason.as_ref().unwrap().contains("`Speak, friend:`"));
    assert!(results[1].reason.as_ref().unwrap().contains("do not tell in which order"));

    let password = "{ student = 'password', answer = [{ name = 'door', when = 'Speak', type = ['mellon'] }] }";
    let policy = |asks: &str| {
        let order = format!("{{ student = 'unnamed', prompt = [{{ when = 'Fuel', asks = '{asks}' }}] }}");
        folder.write("policy.toml", format!("format = 1\ndialect = [{password}, {order}]\n"));
    };
    for (asks, score) in [("litres", "90"), ("kilometres", "0")] {
        policy(asks);
        let results = grade(&folder, &[], " --policy policy.toml");
        let outcomes: Vec<String> =
            results.iter().map(|it| format!("{} {}", it.status.name(), it.score.unwrap())).collect();
        assert_eq!(outcomes, ["graded 100".to_owned(), format!("graded {score}")]);
    }
    policy("gallons");
    let help = contains("never asks `gallons`").and(contains("`Litres used:`"));
    folder.command("grade lab class --out out --policy policy.toml").assert().code(2).stderr(help);
}

#[test]
fn one_key_turns_following_off_and_format_1_and_exact_imply_it() {
    let asks_name = ["input('What is your name? ')\n", KM, LITRES, RATE].concat();
    for keys in ["format = 2\nfollow = false", "format = 1", "format = 2\nleniency = ['exact']"] {
        assert_outcomes(&fuel(keys), &[("asks-name", &asks_name, "graded 0")]);
    }
}

/// A calculator that loops. `keys` choose to add, to subtract and to quit.
fn calculator(menu: &str, keys: [&str; 3], after_result: &str) -> String {
    format!(
        "keys = {keys:?}
while (key := input('{menu}')) != keys[2]:
    if key not in keys:
        print('Invalid choice.')
        continue
    a, b = int(input('First number: ')), int(input('Second number: '))
    print('Result:', a + b if key == keys[0] else a - b)
    {after_result}
"
    )
}

#[test]
fn a_menu_is_followed_by_its_labels_and_held_to_them() {
    let menu = r"1. Add\n2. Subtract\n3. Quit\nChoice: ";
    let other = r"1. Exit\n2. Difference\n4. Sum\nChoice: ";
    let again = "if input('Another calculation? (y/n) ') != 'y': break";
    let cases = ["1/20/7/3", "2/31/9/3", "1/5/8/2/50/6/3", "4/2/17/4/3"];
    let numbers_first = "while True:
    a, b = int(input('First number: ')), int(input('Second number: '))
    while (key := input('Operator (+, - or q to quit): ')) not in '+-q':
        print('Invalid choice.')
    if key == 'q':
        break
    print('Result:', a + b if key == '+' else a - b)
";
    assert_outcomes(
        &lab("format = 2", &calculator(menu, ["1", "2", "3"], ""), &cases),
        &[
            ("letters", &calculator(r"a) Subtraction\nb) Addition\nq) Quit\n> ", ["b", "a", "q"], ""), "graded 90"),
            ("other-numbers", &calculator(other, ["4", "2", "1"], ""), "graded 90"),
            ("asks-again", &calculator(menu, ["1", "2", "3"], again), "graded 100"),
            ("no-quit", &calculator(r"1. Add\n2. Subtract\nChoice: ", ["1", "2", "none"], again), "graded 90"),
            ("numbers-first", numbers_first, "graded 90"),
        ],
    );
    let folder = lab("format = 2", &calculator(menu, ["1", "2", "3"], ""), &cases[..2]);
    let mislabelled = calculator(r"1. Subtract\n2. Add\n3. Quit\nChoice: ", ["1", "2", "3"], "");
    assert_outcomes(&folder, &[("mislabelled", &mislabelled, "graded 0")]);
}

#[test]
fn a_refusal_that_leads_back_to_the_menu_is_no_second_try() {
    let bank = format!("{}/examples/bank", env!("CARGO_MANIFEST_DIR"));
    Folder::new().command(&format!("check {bank} {bank}/bank.py")).assert().success();
}

#[test]
fn the_values_of_one_line_are_split_reordered_or_converted() {
    let days = "print('Days:', 30 * (month - 1) + day)\n";
    let solution = format!("month, day = map(int, input('Month and day: ').split())\n{days}");
    let names = "['january', 'february', 'march', 'april', 'may'].index(input('Month: ')) + 1";
    assert_outcomes(
        &lab("format = 2", &solution, &["3 14", "5 2", "2 28"]),
        &[
            ("apart", &format!("day = int(input('Day: '))\nmonth = int(input('Month: '))\n{days}"), "graded 90"),
            ("format", &format!("day, month = map(int, input('Date (dd/mm): ').split('/'))\n{days}"), "graded 90"),
            ("month-name", &format!("month = {names}\nday = int(input('Day: '))\n{days}"), "graded 90"),
        ],
    );
}

#[test]
fn a_key_is_respelt_unless_the_cases_test_its_spelling() {
    let program = |prompt: &str, read: &str, word: &str| {
        format!(
            "size = input('{prompt}'){read}\nprint('Price:', int(input('Cups: ')) * (3 if size == '{word}' else 2))\n"
        )
    };
    let solution = program("Size (small/large): ", ".lower()", "large");
    let capitals = program("Which size? ", "", "Large");
    assert_outcomes(
        &lab("format = 2", &solution, &["large/5", "large/7", "small/4"]),
        &[("capitals", &capitals, "graded 90")],
    );
    let lower_only = program("Which size? ", "", "large");
    assert_outcomes(&lab("format = 2", &solution, &["LARGE/5", "Large/7"]), &[("lower-only", &lower_only, "graded 0")]);
}

#[test]
fn a_loop_may_end_in_the_programs_own_way() {
    let program = |body: &str| format!("grand_total = 0\nwhile True:\n{body}\nprint('Sum:', grand_total)\n");
    let add = "    grand_total += int(input('Value: '))\n";
    let solution = program(&format!("{add}    if input('Another (y/n)? ') == 'n': break"));
    let sentinel = "    if (n := int(input('Number (999 to stop): '))) == 999: break\n    grand_total += n";
    assert_outcomes(
        &lab("format = 2", &solution, &["14/y/7/y/33/n", "40/y/25/n", "6/y/5/n"]),
        &[
            ("asks-to-quit", &program(&format!("{add}    if input('Quit (y/n)? ') == 'y': break")), "graded 90"),
            ("sentinel", &program(sentinel), "graded 90"),
        ],
    );
}

#[test]
fn a_question_between_rounds_asks_again_and_a_missed_end_is_not_hidden() {
    let program = |at_done: &str, after: &str| {
        format!(
            "while True:\n    sign = input('Operation: ')\n    if sign == 'done': {at_done}\n    \
             a, b = int(input('First number: ')), int(input('Second number: '))\n    \
             print('Result:', a + b if sign == '+' else a * b if sign == '*' else 0)\n    {after}\n"
        )
    };
    let ends_if = |test: &str| program("pass", &format!("if {test}: break"));
    let cases = ["+/5/12/done", "*/6/7/done", "+/20/8/done", "*/9/2/done", "+/1/2/*/3/5/done", "*/4/4/done"];
    assert_outcomes(
        &lab("format = 2", &program("break", ""), &cases),
        &[
            ("new", &ends_if("input('Would you like a new operation? (y/n) ') != 'y'"), "graded 90"),
            ("or-done", &ends_if("input(\"Make another, or type 'done' to exit: \") == 'done'"), "graded 90"),
            ("word", &ends_if("input('Do you want to go on? ') != 'yes'"), "graded 90"),
            ("stop", &ends_if("input('Please type stop to stop: ') == 'stop'"), "graded 90"),
            ("never-ends", &program("pass", "").replace("Operation", "Which operation"), "graded 67.5"),
        ],
    );
}

#[test]
fn a_key_may_be_short_for_a_word_and_a_number_is_told_from_a_word() {
    let program = |units: &str, asks: &str| {
        format!(
            "metres = dict(zip({units}, [0.3048, 1609.34, 1]))\n{asks}\nprint(f'{{n * metres[a] / metres[b]:.2f}}')\n"
        )
    };
    let (short, number) = ("['ft', 'mi', 'm']", "n = int(input('Distance: '))");
    let units = "a = input('Input unit: '); b = input('Output unit: ')";
    let listed = "a = input('From unit (ft/mi/m): '); b = input('To unit (ft/mi/m): ')";
    let amid = "a = input('Starting unit: '); n = int(input('Unit amount: ')); b = input('Desired unit: ')";
    let in_words = format!("{number}; a = input('From: '); b = input('To: ')");
    assert_outcomes(
        &lab(
            "format = 2",
            &program(short, &format!("{number}; {units}")),
            &["100/ft/m", "25/m/ft", "3/mi/ft", "900/m/mi"],
        ),
        &[
            ("listed", &program(short, &format!("{number}; {listed}")), "graded 90"),
            ("amid", &program(short, amid), "graded 90"),
            ("in-words", &program("['feet', 'miles', 'meters']", &in_words), "graded 90"),
        ],
    );
}

#[test]
fn each_start_of_a_case_that_restarts_is_followed() {
    let cases = ["400/30/=== restart/250/20", "90/7"];
    let folder = lab("format = 2", &[KM, LITRES, RATE].concat(), &cases);
    assert_outcomes(&folder, &[("other-order", &[LITRES, KM, RATE].concat(), "graded 90")]);
}

#[test]
fn values_are_compared_under_a_dialogue() {
    let dialogue = "format = 2
[[dialogue.question]]
name = 'trip'
about = 'a trip'
field = [{ name = 'km', words = 'kilometres' }, { name = 'litres', words = 'litres' }]
[[dialogue.goal]]
name = 'rate'
prints = '42'
ways = [{ do = 'trip 100 42' }]";
    assert_outcomes(
        &lab(dialogue, &[KM, LITRES, RATE].concat(), &["trip 400 30", "trip 250 20", "trip 90 7"]),
        &[
            ("other-order", &[LITRES, KM, RATE].concat(), "graded 100"),
            ("asks-name", &["input('Your name: ')\n", KM, LITRES, RATE].concat(), "graded 100"),
            ("swapped", &[KM, LITRES, UPSIDE_DOWN].concat(), "graded 0"),
        ],
    );
}

#[test]
fn a_dialogue_types_a_word_that_the_prompt_offers_beside_a_key() {
    let dialogue = "format = 2
[[dialogue.question]]
name = 'call'
about = 'a side'
option = [{ name = 'heads', words = 'heads', guesses = ['heads'] }, { name = 'tails', words = 'tails', guesses = ['tails'] }]";
    let program = |prompt: &str| format!("print('Points:', {{'heads': 12, 'tails': 47}}[input('{prompt}')])\n");
    let folder = lab(dialogue, &program("heads or tails? "), &["call heads", "call tails"]);
    assert_outcomes(&folder, &[("may-quit", &program("heads, tails or q for quit? "), "graded 100")]);
}

#[test]
fn values_that_a_prompt_repeats_are_no_menu() {
    let program = |read: &str, last_prompt: &str| {
        format!(
            "metres = {{'m': 1, 'mi': 1609, 'km': 1000}}\nlength = {read}(input('Length: '))\nstart = input('Input unit: ')\n\
            end = input(f'{last_prompt}')\nprint(f'Result: {{length * metres[start] / metres[end]:.5f}}')\n"
        )
    };
    let folder = lab("format = 2", &program("int", "Output unit: "), &["8/m/mi", "7/km/m", "4/mi/km"]);
    let repeats = "What unit are you converting {length} {start} to? ";
    let [whole, decimal] = ["int", "float"].map(|read| program(read, repeats));
    assert_outcomes(&folder, &[("whole", &whole, "graded 90"), ("decimal", &decimal, "graded 90")]);
}

/// The ways to read a list into `v`.
const COUNTED: &str = "v = [int(input('Score: ')) for _ in range(int(input('How many scores? ')))]\n";
const UNTIL_DONE: &str = "v = []\nwhile (x := input(\"Score, or 'done': \")) != 'done': v.append(int(x))\n";
const UNTIL_NEGATIVE: &str = "v = []\nprint('Type -1 to stop.')\nwhile (x := int(input('> '))) >= 0: v.append(x)\n";
const UNTIL_BLANK: &str = "v = []\nwhile x := input('Score (blank to finish): '): v.append(int(x))\n";
const UNTIL_NO: &str =
    "v = [int(input('Score: '))]\nwhile input('Another? (y/n) ') == 'y': v.append(int(input('Score: ')))\n";
const ON_ONE_LINE: &str = "v = [int(x) for x in input('Scores, separated by commas: ').split(',')]\n";

#[test]
fn a_list_is_typed_in_the_way_that_the_program_takes_it() {
    let mean = "print(f'Mean: {sum(v) / len(v):.2f}')\n";
    let ways = [COUNTED, UNTIL_DONE, UNTIL_NEGATIVE, UNTIL_BLANK, UNTIL_NO, ON_ONE_LINE];
    for (reference, cases) in [
        (COUNTED, ["3/70/85/92", "2/55/40", "4/88/61/99/73"]),
        (UNTIL_DONE, ["70/85/92/done", "55/40/done", "88/done"]),
        (UNTIL_NO, ["70/y/85/y/92/n", "55/y/40/n", "88/n"]),
    ] {
        let others = ways.iter().filter(|way| **way != reference).map(|way| ([way, mean].concat(), "graded 90"));
        let wrong = [COUNTED, &mean.replace("len(v)", "(len(v) + 1)")].concat();
        let programs: Vec<_> = others.chain([(wrong, "graded 0")]).zip(["a", "b", "c", "d", "e", "wrong"]).collect();
        let programs: Vec<_> = programs.iter().map(|((source, outcome), name)| (*name, &**source, *outcome)).collect();
        assert_outcomes(&lab("format = 2", &[reference, mean].concat(), &cases), &programs);
    }
}

#[test]
fn a_list_may_have_one_value_or_end_like_another() {
    let program = |read: &str| [read, "print('Total:', sum(v))\n"].concat();
    let next =
        "v = [int(input('First score: '))]\nwhile (x := int(input('Next (999 to end): '))) != 999: v.append(x)\n";
    let finished = UNTIL_NO.replace("Another? (y/n) ') == 'y'", "Are you finished? (yes/no) ') != 'yes'");
    let programs = [UNTIL_DONE, UNTIL_NEGATIVE, ON_ONE_LINE, next, &finished].map(program);
    let named = ["a", "b", "c", "d", "e"].into_iter().zip(&programs);
    let programs: Vec<_> = named.map(|(name, source)| (name, &**source, "graded 90")).collect();
    assert_outcomes(&lab("format = 2", &program(COUNTED), &["3/70/85/92", "2/55/92", "1/88"]), &programs);
}

#[test]
fn a_list_is_not_silently_typed_in_another_way_than_the_prompt_says() {
    let program = |read: &str| [read, "print('Total:', sum(v))\n"].concat();
    let ignores_length =
        "input('How many scores? ')\nv = []\nwhile (x := input('Score: ')) != 'done': v.append(int(x))\n";
    assert_outcomes(
        &lab("format = 2", &program(UNTIL_DONE), &["70/85/92/done", "55/40/done", "61/18/33/done"]),
        &[
            ("splits-at-blanks", &program(&ON_ONE_LINE.replace("split(',')", "split()")), "needs-review 90"),
            ("ignores-length", &program(ignores_length), "needs-review 90"),
        ],
    );
}

#[test]
fn a_conversion_may_be_chosen_by_its_initials_or_by_one_of_its_units() {
    let program = |from_celsius: &str| {
        format!(
            "c = {from_celsius}\nt = int(input('Degrees: '))\nprint(f'{{t * 1.8 + 32 if c else (t - 32) / 1.8:.1f}}')\n"
        )
    };
    let menu = r"input('1. Celsius to Fahrenheit\n2. Fahrenheit to Celsius\nChoice: ') == '1'";
    let from = r"input('1. Celsius from Fahrenheit\n2. Fahrenheit from Celsius\nChoice: ')";
    let both = "[input('From (C/F): '), input('To (C/F): ')] == ['C', 'F']";
    assert_outcomes(
        &lab("format = 2", &program(menu), &["1/100", "1/37", "2/212", "2/50"]),
        &[
            ("initials", &program(r"input('a) F to C\nb) C to F\n> ') == 'b'"), "graded 90"),
            ("arrows", &program(r"input('1: F -> C\n2: C -> F\nOption: ') == '2'"), "graded 90"),
            ("given", &program("input('Is it in Celsius or Fahrenheit (C/F)? ') == 'C'"), "graded 90"),
            ("wanted", &program("input('Convert to (C/F): ') == 'F'"), "graded 90"),
            ("labels", &program(r"input('1. Convert to Celsius\n2. Convert to Fahrenheit\n> ') == '2'"), "graded 90"),
            ("both", &program(both), "graded 90"),
            ("reversed", &program("input('Convert to (C/F): ') == 'C'"), "needs-review 90"),
            ("from", &program(&format!("{from} == '2'")), "graded 90"),
            ("from-swapped", &program(&format!("{from} == '1'")), "graded 0"),
            ("initials-swapped", &program(r"input('1. F to C\n2. C to F\n> ') == '1'"), "graded 0"),
            ("arrows-swapped", &program(r"input('1. F -> C\n2. C -> F\n> ') == '1'"), "graded 0"),
            (
                "labels-swapped",
                &program(r"input('1. Convert to Celsius\n2. Convert to Fahrenheit\n> ') == '1'"),
                "needs-review 90",
            ),
            ("result", &program("input('Unit of the result (C/F): ') == 'F'"), "graded 90"),
            ("result-swapped", &program("input('Unit of the result (C/F): ') == 'C'"), "needs-review 90"),
            ("wish", &program("input('Which unit would you like? (C/F) ') == 'C'"), "needs-review 90"),
        ],
    );
}

#[test]
fn a_value_may_be_the_label_of_a_key_and_a_question_may_share_words_with_a_prompt() {
    let program = |head: &str, tip: &str| {
        format!("{head}\nbill = int(input('Bill: '))\ntip = {tip}\nprint('Total:', bill + bill * tip / 100)\n")
    };
    let (asked, menu) =
        ("int(input('Which tip would you give? '))", r"[10, 15, 20][int(input('1. 10%\n2. 15%\n3. 20%\nTip: ')) - 1]");
    assert_outcomes(
        &lab("format = 2", &program("", asked), &["150/10", "80/15", "45/20"]),
        &[
            ("menu", &program("", menu), "graded 90"),
            ("currency", &program("input('Which currency do you use? ')", asked), "graded 100"),
            ("number", &program("input('Number on the bill: ')", asked), "graded 100"),
        ],
    );
}

#[test]
fn a_key_that_a_user_could_not_guess_is_not_typed() {
    let program = |head: &str, units: &str| {
        format!(
            "{head}\nmetres = dict(zip({units}, [0.3048, 1609.34, 1000]))\nn, unit = int(input('Length: ')), input('Unit: ')\n\
             print(f'{{n}} {{unit}} is {{n * metres[unit]:.2f}} metres')\n"
        )
    };
    let solution = program("", "['ft', 'mi', 'km']");
    assert_outcomes(
        &lab("format = 2", &solution, &["100/ft", "3/mi", "7/km", "25/ft"]),
        &[
            ("shown", &program("print('Feet Miles Kilometres')", "['Feet', 'Miles', 'Kilometres']"), "graded 90"),
            ("hidden", &program("", "['ft', 'mi', 'k']").replace("Unit", "Which unit"), "graded 67.5"),
        ],
    );
}
