use crate::lab::{Grade::*, *};

#[test]
fn text_made_of_the_input_counts_to_the_letter() {
    let back = |s: &str| s.chars().rev().collect::<String>();
    Lab::new(&["hello", "Two words", "level", "a"], |s| format!("Text: §Reversed: {}\n", back(s)))
        .gives(Wording, |s| format!("Type a text§'{s}' backwards is '{}'.\n", back(s)))
        .gives(Wording, |s| format!("§{}\n", back(s)))
        .gives(Less, |s| format!("Text: §Reversed: {s}\n"))
        .gives(Less, |s| format!("Text: §Reversed: {}\n", back(s).to_lowercase()))
        .gives(Less, |s| format!("Text: §Reversed: {}{}\n", back(s), either(s == "hello", "?", "")));
    Lab::new(&["Hello, world!", "cs 50", "abc"], |s| format!("§{}\n", s.to_uppercase()))
        .gives(Wording, |s| format!("Say: §Loud: {}\n", s.to_uppercase()))
        .gives(Less, |s| format!("§{}\n", s.to_uppercase().replace('!', "")))
        .gives(Nothing, |s| format!("§{s}\n"));
}

#[test]
fn a_blank_in_place_of_a_dropped_letter_is_a_wrong_value_but_one_between_whole_words_is_free() {
    Lab::new(&["ola adeus", "banana and kiwi", "xyz"], |s| format!("§{}\n", s.replace('a', "")))
        .gives(Full, |s| format!("§{} \n", s.replace('a', "")))
        .gives(Less, |s| format!("§{}\n", s.replace("a a", "   ").replace('a', "")));
    let backwards = |gap: &'static str| move |s: &str| format!("§{}\n", s.rsplit(' ').collect::<Vec<_>>().join(gap));
    Lab::new(&["red green blue", "one two", "the cat sat down"], backwards(" ")).gives(Full, backwards("  "));
}

#[test]
fn an_echo_is_the_answer_where_there_is_no_other() {
    Lab::new(&["Ada", "Bob", "Grace Hopper"], |s| format!("Name? §Hello, {s}!\n"))
        .gives(Wording, |s| format!("Who are you? §Nice to meet you {s}\n"))
        .gives(Nothing, |_| "Name? §Hello, world!\n".into())
        .gives(Nothing, |_| "Name? §Hello!\n".into());
}

#[test]
fn an_echo_beside_a_choice_may_be_left_out() {
    let judge = |yes: &'static str, no: &'static str| {
        move |s: &str| format!("Word: §{}\n", either(s.chars().rev().eq(s.chars()), yes, no).replace('#', s))
    };
    Lab::new(&["level", "python", "noon", "a", "note"], judge("# is a palindrome", "# is not a palindrome"))
        .gives(Wording, judge("Palindrome", "Not a palindrome"))
        .gives(Wording, judge("Yes, \"#\" is a palindrome!", "No, \"#\" isn't a palindrome."))
        .gives(Nothing, judge("# is not a palindrome", "# is a palindrome"));
}

#[test]
fn a_cipher_a_check_character_and_a_name_are_values() {
    let shift =
        |by: u8| move |s: &str| s.bytes().map(|c| if c == b' ' { ' ' } else { (c + by) as char }).collect::<String>();
    Lab::new(&["hello", "abc def", "go"], |s| format!("§Secret: {}\n", shift(3)(s)))
        .gives(Wording, |s| format!("§Your code is {}\n", shift(3)(s)))
        .gives(Nothing, |s| format!("§Secret: {}\n", shift(2)(s)));
    let keyed = |s: &str| shift(int(s) as u8)(s.lines().next().unwrap());
    Lab::new(&["hello\n3", "Fire at dawn\n1", "abc\n0", "go\n2"], |s| format!("§§Secret: {}\n", keyed(s)))
        .gives(Wording, |s| format!("§§Your code is {}\n", keyed(s)))
        .gives(Less, |s| format!("§§Secret: {}\n", keyed(s).replace('G', "F")));
    let sum = |s: &str, from: u32| char::from((s.bytes().map(u32::from).sum::<u32>() % 64 + from) as u8);
    Lab::new(&["ab", "hello", "12", "xyz"], |s| format!("> §Check sum is {}\n", sum(s, 33)))
        .gives(Wording, |s| format!("> §Sum: {}\n", sum(s, 33)))
        .gives(Nothing, |s| format!("> §Check sum is {}\n", sum(s, 34)));
    let day = |s: &str, by: i64| {
        ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"][(int(s) + by) as usize % 7]
    };
    Lab::new(&["0", "1", "2", "4", "6"], |s| format!("Day: §{}\n", day(s, 0)))
        .gives(Wording, |s| format!("Day: §It is {}.\n", day(s, 0).to_uppercase()))
        .gives(Nothing, |s| format!("Day: §{}\n", day(s, 1)));
}

#[test]
fn words_that_are_sorted_count_in_their_order() {
    let sorted = |between: &'static str, down: bool| {
        move |s: &str| {
            let mut words: Vec<&str> = s.split(' ').collect();
            words.sort_by(|a, b| if down { b.cmp(a) } else { a.cmp(b) });
            format!("Words: §{}\n", words.join(between))
        }
    };
    Lab::new(&["pear fig apple", "b a", "kiwi lime date plum"], sorted("\n", false))
        .gives(Wording, sorted(", ", false))
        .gives(Nothing, sorted("\n", true));
    Lab::with("leniency = ['any-order']", &["pear fig apple", "b a"], sorted("\n", false))
        .gives(Full, sorted("\n", true));
}

#[test]
fn a_lone_case_is_not_all_wording() {
    Lab::new(&["4"], |_| "n: §Double: 8\n".into())
        .gives(Wording, |_| "? §It is 8\n".into())
        .gives(Nothing, |_| "n: §Double: 9\n".into());
    Lab::new(&["4"], |_| "n: §even\n".into())
        .gives(Wording, |_| "? §It is even\n".into())
        .gives(Nothing, |_| "n: §\n".into())
        .gives(Asked, |_| "n: §odd\n".into());
    Lab::new(&["", "x"], |_| "Hello, world!\n".into())
        .gives(Wording, |_| "hello world\n".into())
        .gives(Nothing, |_| String::new());
}

#[test]
fn an_article_and_a_command_that_comes_back_are_no_values() {
    let grade = |words: &'static str, least: i64| {
        move |s: &str| match int(s) {
            101.. => "§Invalid score\n".into(),
            score => {
                format!("§{} {}\n", words.replace('#', s), either(score >= least, "A", either(score > 70, "B", "C")))
            }
        }
    };
    Lab::new(&["95", "90", "85", "40", "101"], grade("Grade:", 90))
        .gives(Wording, grade("A score of # is grade", 90))
        .gives(Less, grade("A score of # is grade", 91));
    let list = |empty: &'static str| {
        move |s: &str| {
            let mut kept = String::new();
            let mut reply = |line: &str| match line.strip_prefix("add ") {
                Some(item) => {
                    kept += &format!("- {item}\n");
                    "> §".to_owned()
                }
                None => format!("> §{}", either(kept.is_empty(), empty, &kept)),
            };
            s.lines().map(&mut reply).collect::<String>() + "> §"
        }
    };
    Lab::new(&["add milk\nadd eggs\nlist", "list", "add tea\nlist"], list("List is empty\n"))
        .gives(Wording, list("Your list is empty.\n"))
        .gives(Less, list(""));
}
