use crate::lab::{Grade::*, *};

#[test]
fn a_converter_may_use_its_own_words_and_leave_out_the_echo() {
    let f = |s: &str| int(s) as f64 * 1.8 + 32.0;
    Lab::new(&["0", "100", "-40", "37"], |s| format!("Celsius: §{s} C is {:.1} F\n", f(s)))
        .gives(Full, |s| format!("Celsius:\n§{s}.0 C is {:.2}  F", f(s)))
        .gives(Wording, |s| format!("Converter 2.0\nDegrees (-273 to 1000)? §{:.1}\nBye!\n", f(s)))
        .gives(Wording, |s| format!("§That is {:.1}°F, or {:.2} kelvin.\n", f(s), int(s) as f64 + 273.15))
        .gives(Wording, |s| format!("Celsius: §{s} C is {:.1} F\nPress Enter to leave§", f(s)))
        .gives(Less, |s| format!("Celsius: §{s} C is {:.1} F\n", f(s).trunc()))
        .gives(Less, |s| format!("Celsius: §{} C is {:.1} F\n", int(s).abs(), f(s)))
        .gives(Nothing, |s| format!("Celsius: §{s} C is {:.1} F\n", f(s) + 1.0))
        .gives(Nothing, |s| format!("Celsius: §{s} C is 5 F\n"))
        .gives(Nothing, |_| "Celsius: §".into())
        .gives(Nothing, |_| "Celsius: §32.0 212.0 -40.0 98.6\n".into())
        .gives(Nothing, |_| "Celsius: §It is 32.0\nIt is 212.0\nIt is -40.0\nIt is 98.6\n".into())
        .gives(Nothing, |_| String::new());
}

#[test]
fn an_echo_of_all_the_inputs_is_not_the_one_that_is_asked_for() {
    let middle = |s: &str| {
        let mut all = ints(s);
        all.sort();
        all[1]
    };
    Lab::new(&["2 6 8", "6 2 8", "9 3 5", "3 9 1", "7 7 7"], |s| {
        format!("Enter 3 numbers > §{} is the median\n", middle(s))
    })
    .gives(Wording, |s| format!("3 numbers: §You entered {s}\nThe median is {}.\n", middle(s)))
    .gives(Wording, |s| format!("? §{} is the {}\n", middle(s), either(s == "2 6 8", "medain", "median")))
    .gives(Nothing, |s| format!("3 numbers: §You entered {s}\nThe median is 0.\n"))
    .gives(Nothing, |s| format!("Enter 3 numbers > §{s}\n"))
    .gives(Less, |s| format!("Enter 3 numbers > §{} is the median\n", int(s)))
    .gives(Less, |s| {
        format!("Enter 3 numbers > §{}", rows(1 + i64::from(s == "7 7 7"), |_| format!("{} is the median", middle(s))))
    });
}

#[test]
fn labels_count_where_there_are_several() {
    let ends = |s: &str| (*ints(s).iter().min().unwrap(), *ints(s).iter().max().unwrap());
    let program = |first: &'static str, second: &'static str, swapped: bool| {
        move |s: &str| {
            let (a, b) = if swapped { (ends(s).1, ends(s).0) } else { ends(s) };
            format!("§{first} {a}{second} {b}\n")
        }
    };
    Lab::new(&["1 5 3", "9 2 4", "6 8 7"], program("min:", ", max:", false))
        .gives(Wording, program("Smallest is", "\nLargest is", false))
        .gives(Wording, program("Maximum", "\nMinimum", true))
        .gives(Wording, program("", "", false))
        .gives(Nothing, program("min:", ", max:", true))
        .gives(Nothing, program("max:", ", min:", false))
        .gives(Nothing, program("Largest is", "\nSmallest is", false))
        .gives(Nothing, program("", "", true))
        .gives(Asked, program("Top", "\nBottom", true));
    Lab::new(&["7", "12", "30"], |s| format!("§There are {} boxes and {} eggs\n", int(s) / 4, int(s) % 4))
        .gives(Wording, |s| format!("§Eggs left: {}\nBoxes: {}\n", int(s) % 4, int(s) / 4))
        .gives(Nothing, |s| format!("§{} eggs, {} boxes\n", int(s) / 4, int(s) % 4));
}

#[test]
fn a_list_counts_in_its_order_and_at_its_full_length() {
    let up = |last: i64, between: &str| (1..=last).map(|n| n.to_string()).collect::<Vec<_>>().join(between);
    Lab::new(&["1", "3", "5"], |s| format!("Up to: §{}\n", up(int(s), "\n")))
        .gives(Full, |s| format!("Up to: §{}\n", up(int(s), " ")))
        .gives(Wording, |s| format!("n = §Counting to {s}: [{}]\n", up(int(s), ", ")))
        .gives(Wording, |s| format!("n = §{}", rows(int(s), |n| format!("Number {n}"))))
        .gives(Nothing, |s| format!("Up to: §{}\n", up(int(s) + 1, "\n")))
        .gives(Nothing, |s| format!("Up to: §0\n{}\n", up(int(s), "\n")))
        .gives(Less, |s| format!("Up to: §{}", rows(int(s), |n| (int(s) + 1 - n).to_string())));
}

#[test]
fn a_table_keeps_its_rows_but_not_its_widths() {
    Lab::new(&["3", "7", "12"], |s| format!("Table of: §{}", rows(10, |n| format!("{s} x {n} = {}", n * int(s)))))
        .gives(Wording, |s| format!("? §{}", rows(10, |n| format!("{n:2} * {s} is {:4}", n * int(s)))))
        .gives(Wording, |s| format!("? §{}", rows(10, |n| (n * int(s)).to_string())))
        .gives(Nothing, |s| format!("Table of: §{}", rows(9, |n| format!("{s} x {n} = {}", n * int(s)))));
    let square = |cell: fn(i64) -> String, end: &'static str| {
        move |s: &str| {
            format!(
                "§{}",
                (1..=int(s)).map(|a| (1..=int(s)).map(|b| cell(a * b)).collect::<String>() + end).collect::<String>()
            )
        }
    };
    Lab::new(&["2", "4", "5"], square(|n| format!("{n:4}"), "\n"))
        .gives(Full, square(|n| format!("{n}\t"), "\n"))
        .gives(Nothing, square(|n| format!("{n:4}"), ""));
}

#[test]
fn indentation_draws_a_figure() {
    let stars = |indent: usize, end: &'static str| {
        move |s: &str| {
            format!(
                "Height: §{}",
                rows(int(s), |n| " ".repeat(indent * (int(s) - n) as usize) + &"*".repeat(2 * n as usize - 1) + end)
            )
        }
    };
    Lab::new(&["2", "3", "5"], stars(1, ""))
        .gives(Full, stars(1, "  "))
        .gives(Wording, |s| stars(1, "")(s).replace("Height: §", "How tall? §-----\nHere:\n"))
        .gives(Nothing, stars(0, ""))
        .gives(Nothing, |s| stars(1, "")(s).replace('\n', ""))
        .gives(Nothing, |s| stars(1, "")(s).replace('*', "#"));
    let digits = |indent: usize| {
        move |s: &str| {
            format!(
                "§{}",
                rows(int(s), |n| " ".repeat(indent * (int(s) - n) as usize)
                    + &(1..=n).map(|k| format!("{k} ")).collect::<String>())
            )
        }
    };
    Lab::new(&["2", "3", "5"], digits(2)).gives(Nothing, digits(0)).gives(Nothing, digits(1));
    Lab::new(&["2", "3", "5"], digits(0)).gives(Nothing, digits(2));
}

#[test]
fn decimals_may_be_rounded_otherwise_and_typed_zeros_may_be_the_exercise() {
    let third = |places: usize| move |s: &str| format!("§Mean: {:.places$}\n", int(s) as f64 / 3.0);
    Lab::new(&["10", "5", "8"], third(2)).gives(Wording, third(6)).gives(Nothing, third(0));
    Lab::new(&["007", "10", "0 05"], |s| format!("§{}\n", ints(s).iter().map(|n| format!("{n} ")).collect::<String>()))
        .gives(Less, |s| format!("§{s}\n"));
    Lab::new(&["1", "20", "300"], |s| format!("§Owed: ${}000.00\n", int(s)))
        .gives(Full, |s| format!("§Owed: ${},000\n", int(s)))
        .gives(Nothing, |s| format!("§Owed: -${},000.00\n", int(s)));
}

#[test]
fn a_crash_after_the_right_output_costs_half_and_is_named() {
    let double = |s: &str| format!("n: §{}\n", 2 * int(s));
    let result = Lab::new(&["1", "4"], double)
        .result(|s| double(s) + "Traceback (most recent call last):\n  line 3\nNameError: x\n");
    assert_eq!(result.score.unwrap().to_f64(), 50.0);
    assert!(result.mistakes[0].summary.contains("NameError") && result.mistakes.len() == 1, "{:?}", result.mistakes);
}

#[test]
fn one_line_of_toml_corrects_what_was_learnt() {
    let timed = |time: i64| move |s: &str| format!("§{}\nTook {} ms\n", 2 * int(s), time * int(s));
    Lab::new(&["1", "4", "6"], timed(3)).gives(Nothing, timed(5));
    Lab::with("wording_lines = ['Took [..] ms']", &["1", "4", "6"], timed(3)).gives(Full, timed(5));
    let unit = |unit: &'static str| move |s: &str| format!("§{}\nUnit: {unit}\n", 2 * int(s));
    Lab::new(&["1", "4", "6"], unit("cm")).gives(Wording, unit("mm"));
    Lab::with("value_lines = ['Unit: [..]']", &["1", "4", "6"], unit("cm")).gives(Nothing, unit("mm"));
    Lab::with("wording = 0", &["1", "4", "6"], unit("cm")).gives(Full, unit("mm"));
}

#[test]
fn digits_can_draw_a_figure_too() {
    let hollow = |fill: &'static str| {
        move |s: &str| {
            format!(
                "§{}",
                rows(int(s), |n| if n == 1 || n == int(s) {
                    s.repeat(int(s) as usize)
                } else {
                    format!("{s}{}{s}", fill.repeat(int(s) as usize - 2))
                })
            )
        }
    };
    Lab::new(&["4", "5", "6"], hollow(" ")).gives(Nothing, hollow("  "));
    let starred = |star: &'static str| {
        move |s: &str| {
            format!(
                "§{}",
                rows(int(s), |n| (1..=int(s)).map(|k| if k == n { star.into() } else { k.to_string() }).collect())
            )
        }
    };
    Lab::new(&["3", "4", "5"], starred("*")).gives(Nothing, starred(" "));
}

#[test]
fn a_table_may_be_told_in_sentences_that_mind_the_plural() {
    let doubling =
        |row: fn(i64, i64) -> String| move |s: &str| format!("§{}", rows(ints(s)[1], |year| row(year, int(s) << year)));
    Lab::new(&["100 3", "70 2", "900 4"], doubling(|year, sum| format!("{year:4} {sum:9}")))
        .gives(Wording, doubling(|year, sum| format!("After year {year} you have ${sum}")))
        .gives(Wording, doubling(|year, sum| format!("{year} {}: {sum}", either(year == 1, "year", "years"))))
        .gives(Nothing, doubling(|year, sum| format!("After year {} you have ${sum}", year - 1)));
    let counts = |row: fn(&str, usize) -> String| {
        move |s: &str| {
            let words: std::collections::BTreeSet<&str> = s.split(' ').collect();
            let count = |word: &str| s.split(' ').filter(|it| *it == word).count();
            format!("§{}", words.into_iter().map(|word| row(word, count(word)) + "\n").collect::<String>())
        }
    };
    Lab::new(&["the cat and the dog", "a a b", "one", "go go go stop now"], counts(|word, n| format!("{word}: {n}")))
        .gives(Wording, counts(|word, n| format!("'{word}' appears {n} {}", either(n == 1, "time", "times"))))
        .gives(Less, counts(|word, _| format!("'{word}' appears 1 time")));
}

#[test]
fn a_small_number_may_be_spelt_out() {
    let winner = |names: [&'static str; 2]| move |s: &str| format!("§Player {} wins\n", names[int(s) as usize % 2]);
    Lab::new(&["14", "17", "20", "33"], winner(["1", "2"]))
        .gives(Wording, winner(["one", "two"]))
        .gives(Nothing, winner(["two", "one"]));
    let vowels = |none: &'static str| {
        move |s: &str| match s.matches(['a', 'e', 'i', 'o', 'u']).count() {
            0 => format!("§{none}\n"),
            count => format!("§Found {count} vowels\n"),
        }
    };
    Lab::new(&["banana", "xyz", "queue", "hello"], vowels("Found 0 vowels"))
        .gives(Wording, vowels("Found no vowels"))
        .gives(Less, vowels("Error: no input"));
}

#[test]
fn the_numbers_of_a_lists_lines_and_the_zeros_of_a_clock_are_wording() {
    let squares = |row: fn(i64) -> String| move |s: &str| format!("§{}", rows(int(s), row));
    Lab::new(&["1", "5", "8"], squares(|n| (n * n).to_string()))
        .gives(Wording, squares(|n| format!("{n}. {}", n * n)))
        .gives(Wording, squares(|n| format!("S({}) = {}", n - 1, n * n)))
        .gives(Less, squares(|n| format!("{n}. {}", n * n * n)));
    Lab::new(&["1", "5", "8"], squares(|n| format!("Term {n} is {}", n * n)))
        .gives(Wording, squares(|n| format!("{}", n * n)))
        .gives(Less, squares(|n| format!("Square number {n}: {n}")));
    Lab::new(&["600", "59", "200"], |s| format!("§{} hours, {} minutes\n", int(s) / 60, int(s) % 60))
        .gives(Wording, |s| format!("§{:02}:{:02}\n", int(s) / 60, int(s) % 60));
}

#[test]
fn working_and_leaders_are_wording_and_each_clause_has_its_own_label() {
    let total = |s: &str| ints(s).iter().sum::<i64>();
    Lab::new(&["4 5 9", "7", "20 1", "3 3 3 8"], |s| format!("§Numbers: {}\nSum: {}\n", ints(s).len(), total(s)))
        .gives(Wording, |s| format!("§{} numbers, which add up to {}\n", ints(s).len(), total(s)))
        .gives(Nothing, |s| format!("§{} numbers, which add up to {}\n", total(s), ints(s).len()))
        .gives(Wording, |s| format!("§Numbers: {}\nSum: {} = {}\n", ints(s).len(), s.replace(' ', " + "), total(s)))
        .gives(Nothing, |s| format!("§Numbers: {}\nSum: {} + 1 = {}\n", ints(s).len(), total(s), total(s) + 1));
    let priced = |leader: &'static str| move |s: &str| format!("§{}0\n", s.replace(' ', leader));
    Lab::new(&["apple 0.5", "milk 1.2", "tea 3.1"], priced("  ")).gives(Wording, priced(" ..... "));
}

#[test]
fn the_mark_between_a_number_and_its_bar_is_no_part_of_a_chart() {
    let chart = |mark: &'static str, more: usize| {
        move |s: &str| {
            let bar = |n: i64| "*".repeat(ints(s)[n as usize - 1] as usize + more);
            format!("§{}", rows(ints(s).len() as i64, |n| format!("{n}{mark}{}", bar(n))))
        }
    };
    Lab::new(&["3 1 4", "2 5", "1 1 6 2"], chart(" ", 0))
        .gives(Wording, chart(" | ", 0))
        .gives(Nothing, chart(": ", 1));
}

#[test]
fn prompts_for_the_later_values_of_a_line_are_no_part_of_a_figure() {
    let bars = |prompt: &'static str, width: usize| {
        move |s: &str| {
            let bars: String = ints(s).iter().map(|n| format!("{:>width$}\n", "*".repeat(*n as usize))).collect();
            format!("{prompt}§{}{bars}", prompt.repeat(ints(s).len() - 1))
        }
    };
    Lab::new(&["3 1 4", "2 5", "1 1 6 2"], bars("", 6))
        .gives(Wording, bars("Next -> ", 6))
        .gives(Wording, bars("Value:", 6))
        .gives(Wording, move |s: &str| bars("", 6)(s).replacen('§', "§Your bars: ...\n", 1))
        .gives(Nothing, bars("Next -> ", 7));
}
