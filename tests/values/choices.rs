use crate::lab::{Grade::*, *};

fn parity(even: &'static str, odd: &'static str) -> impl Fn(&str) -> String {
    move |s| format!("Number: §{}\n", either(int(s) % 2 == 0, even, odd).replace('#', s))
}

#[test]
fn a_choice_must_split_the_cases_the_right_way_round() {
    Lab::new(&["4", "7", "0", "13"], parity("# is even", "# is odd"))
        .gives(Wording, parity("Even", "Odd"))
        .gives(Wording, parity("The number is even.", "The number isn't even."))
        .gives(Wording, parity("Yes, it is even", "No, it is odd"))
        .gives(Wording, parity("# is not odd", "# is odd"))
        .gives(Nothing, parity("# is odd", "# is even"))
        .gives(Nothing, parity("Odd!", "Even!"))
        .gives(Nothing, parity("# is not even", "# is not odd"))
        .gives(Nothing, parity("even odd", "even odd"))
        .gives(Nothing, parity("# is even\n# is odd", "# is even\n# is odd"))
        .gives(Nothing, parity("Done", "Done"))
        .gives(Less, parity("# is even", "# is even"))
        .gives(Less, parity("It is even", "It is odd\nIt is even"))
        .gives(Less, parity("# is even", ""))
        .gives(Asked, parity("Par", "Impar"));
}

#[test]
fn negation_is_minded() {
    let scripts = ["2000", "1901", "2024", "2023"];
    Lab::new(&scripts, parity("# is a leap year", "# is not a leap year"))
        .gives(Wording, parity("Leap year", "Not a leap year"))
        .gives(Wording, parity("Year # is leap", "Year # isn't leap"))
        .gives(Wording, parity("Leap year? True", "Leap year? False"))
        .gives(Wording, parity("yes", "no"))
        .gives(Nothing, parity("Not a leap year", "Leap year"))
        .gives(Nothing, parity("no", "yes"))
        .gives(Less, parity("Leap yearNot a leap year", "Not a leap year"))
        .gives(Asked, parity("Leap year", "Common year"));
    Lab::new(&scripts, parity("yes", "no"))
        .gives(Wording, parity("YES", "NO"))
        .gives(Wording, parity("# is divisible", "# is not divisible"))
        .gives(Nothing, parity("no", "yes"))
        .gives(Nothing, parity("yes no", "yes no"));
    Lab::new(&scripts, parity("Valid", "Invalid"))
        .gives(Wording, parity("It is valid", "It is not valid"))
        .gives(Nothing, parity("invalid", "valid"));
}

#[test]
fn the_order_of_words_can_be_the_choice() {
    Lab::new(&["4", "7", "0", "13"], parity("red beats blue", "blue beats red"))
        .gives(Wording, parity("Red beats Blue!", "Blue beats Red!"))
        .gives(Nothing, parity("Blue beats red.", "Red beats blue."));
}

fn gauge(prompt: &'static str, refusal: &'static str, least: i64) -> impl Fn(&str) -> String {
    move |s| {
        let mut text = String::new();
        for line in s.lines() {
            text += &format!("{prompt}§");
            match line.parse::<i64>() {
                Ok(0) => return text + "E\n",
                Ok(4) => return text + "F\n",
                Ok(n) if (least..4).contains(&n) => return text + &format!("{}%\n", n * 25),
                _ => text += refusal,
            }
        }
        text + prompt + "§"
    }
}

#[test]
fn asking_again_is_a_choice_in_any_words() {
    let scripts = ["1", "3", "0", "4", "cat", "-1", "9\n2"];
    for refusal in ["", "Must be 0 to 4.\n"] {
        Lab::new(&scripts, gauge("Quarters: ", refusal, 0))
            .gives(Wording, gauge("How many quarters (0-4)? ", "", 0))
            .gives(Wording, gauge("", "Hmm, 5 or less will do\n", 0))
            .gives(Less, gauge("Quarters: ", refusal, -9))
            .gives(Less, |s| gauge("Quarters: ", refusal, 0)(s) + "Quarters: §")
            .gives(Less, |s| gauge("Quarters: ", refusal, 0)(s).replace("E\n", "0%\n"))
            .gives(Less, |s| gauge("Quarters: ", refusal, 0)(s).replace("F\n", "E\n"))
            .gives(
                Less,
                |s| if s == "cat" { "Quarters: §Invalid\n".into() } else { gauge("Quarters: ", refusal, 0)(s) },
            );
    }
}

fn guessing(low: &'static str, high: &'static str, right: &'static str) -> impl Fn(&str) -> String {
    move |s| {
        ints(s)
            .iter()
            .map(|n| format!("Guess: §{}", if *n == 50 { right } else { either(*n < 50, low, high) }))
            .collect()
    }
}

#[test]
fn each_step_of_a_game_is_a_choice() {
    Lab::new(&["10\n90\n50", "70\n20\n30\n50", "50"], guessing("Too low\n", "Too high\n", "Correct!\n"))
        .gives(Wording, guessing("Your guess is too low.\n", "Your guess is too high.\n", "You got it\n"))
        .gives(Wording, guessing("Too low! ", "Too high! ", "Well done\n"))
        .gives(Less, guessing("Too high\n", "Too low\n", "Correct!\n"))
        .gives(Less, guessing("", "", "Correct!\n"))
        .gives(Less, guessing("Wrong\n", "Wrong\n", "Correct!\n"))
        .gives(Asked, guessing("Go up\n", "Go down\n", "Correct!\n"));
}

#[test]
fn letters_are_values_and_a_message_may_stand_in_for_one() {
    let grade = |pass: &'static str, fail: &'static str, bonus: i64| {
        move |s: &str| match (int(s) + bonus) / 10 {
            ..6 => format!("Score > §{fail}\n"),
            tens => format!("Score > §{}\n", pass.replace('#', &"DCBAA"[tens as usize - 6..][..1])),
        }
    };
    Lab::new(
        &["95", "85", "79", "65", "30", "59"],
        grade("Student has an # grade", "Student has failed the course", 0),
    )
    .gives(Wording, grade("Stdent has a # grade.", "The student fails.", 0))
    .gives(Wording, grade("Grade: #", "Failed", 0))
    .gives(Less, grade("Student has an # grade", "Student has failed the course", 1))
    .gives(Less, grade("You get #", "You failed", 1))
    .gives(Asked, grade("Grade: #", "Student has passed the course", 0))
    .gives(Asked, grade("Grade: #", "Try harder", 0));
}

#[test]
fn a_choice_may_carry_a_value() {
    let net = |gain: &'static str, loss: &'static str| {
        move |s: &str| format!("§{} {}\n", either(int(s) > 9, gain, loss), (int(s) - 9).abs() * 3)
    };
    Lab::new(&["20", "3", "11", "8"], net("Profit:", "Loss:"))
        .gives(Wording, net("You made a profit of", "You made a loss of"))
        .gives(Nothing, net("Loss:", "Profit:"))
        .gives(Less, net("Profit:", "Profit:"));
    let sums = |labels: [&'static str; 2]| {
        move |s: &str| {
            format!(
                "1) Add 2) Multiply: §Numbers: §{} {}\n",
                labels[int(s) as usize - 1],
                if int(s) == 1 { ints(s)[1] + ints(s)[2] } else { ints(s)[1] * ints(s)[2] }
            )
        }
    };
    Lab::new(&["1\n3 4", "2\n3 4", "1\n5 6", "2\n7 2"], sums(["Sum:", "Product:"]))
        .gives(Wording, sums(["Result", "Result"]));
}

#[test]
fn words_among_numbers_keep_their_places() {
    let game = |fizz: &'static str, by: i64| {
        move |s: &str| {
            format!(
                "§{}",
                rows(int(s), |n| either(n % by == 0, fizz, either(n % 5 == 0, "Buzz", &n.to_string())).into())
            )
        }
    };
    Lab::new(&["4", "6", "10"], game("Fizz", 3))
        .gives(Wording, game("fizz!", 3))
        .gives(Nothing, game("Buzz", 3))
        .gives(Nothing, game("Fizz", 4));
}

fn book(words: [&'static str; 5], forgets: bool) -> impl Fn(&str) -> String {
    move |s| {
        let (mut text, mut known, mut lines) = (String::new(), Vec::new(), s.lines());
        while let Some(key) = lines.next() {
            text += words[0];
            match key {
                "1" => known.push((lines.next().unwrap(), lines.next().unwrap())),
                "2" => {
                    let name = lines.next().unwrap();
                    let found = known.iter().find(|entry| entry.0 == name && !forgets);
                    text += &found.map_or(format!("Name: §{}\n", words[3]), |entry| {
                        format!("Name: §{}\n", words[2].replace('#', entry.1).replace('@', name))
                    });
                }
                _ => text += words[4],
            }
            text += either(key == "1", words[1], "");
        }
        text
    }
}

#[test]
fn a_menu_and_its_acknowledgements_are_wording() {
    let scripts = ["1\nAda\n5551\n2\nAda\n3", "1\nBob\n7002\n1\nCy\n8113\n2\nBob\n2\nEve\n3", "2\nEve\n3", "3"];
    let own = |missing| {
        ["[1] new [2] look up [3] leave\n> §", "Who? §Phone? §Saved it\n", "Number is #", missing, "See you\n"]
    };
    let reference = ["1. Add\n2. Find\n3. Quit\nChoice: §", "Name: §Number: §Added.\n", "@: #", "Not found.", "Bye\n"];
    Lab::new(&scripts, book(reference, false))
        .gives(Wording, book(own("That name was not found"), false))
        .gives(Less, book(reference, true))
        .gives(Less, book(own(""), false))
        .gives(Asked, book(own("Nope"), false));
}

#[test]
fn everyday_synonyms_need_no_question_but_a_comparative_does() {
    let scripts = ["4", "7", "0", "13"];
    Lab::new(&scripts, parity("Too low!", "Too high!"))
        .gives(Wording, parity("Too small", "Too big"))
        .gives(Nothing, parity("Too big", "Too small"))
        .gives(Asked, parity("Higher", "Lower"));
    Lab::new(&scripts, parity("Paid", "Insufficient funds")).gives(Wording, parity("Paid", "Not enough money!"));
    Lab::new(&scripts, parity("Done", "Not a valid choice")).gives(Wording, parity("Done", "Invalid choice"));
    Lab::new(&scripts, parity("Valid plate", "Invalid plate"))
        .gives(Wording, parity("A valid plate", "Not a valid plate"))
        .gives(Nothing, parity("Not a valid plate", "A valid plate"));
    Lab::new(&scripts, parity("It is AM", "It is PM"))
        .gives(Wording, parity("It is a.m.", "It is p.m."))
        .gives(Nothing, parity("It is p.m.", "It is a.m."));
}

#[test]
fn a_program_that_goes_on_when_told_to_stop_is_wrong() {
    let squares = |stop: &'static str| {
        move |s: &str| {
            let reply = |line: &str| match line.parse::<i64>() {
                Ok(n) => format!("Square: {}\nAgain? §", n * n),
                Err(_) => either(line == stop, "Bye\n", "Number: §").to_owned(),
            };
            "Number: §".to_owned() + &s.lines().map(reply).collect::<String>()
        }
    };
    Lab::new(&["3\ny\n4\nn", "5\nn", "7\ny\n2\ny\n6\nn"], squares("n")).gives(Nothing, squares("N"));
}
