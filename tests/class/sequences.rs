//! Random decisions and undos at the desk, against a simple model of the scores and of the queue.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Value, json};

use crate::course::*;
use crate::served::Desk;

const STUDENTS: [&str; 3] = ["a", "b", "c"];
/// Each mistake's criterion and cost, and who makes it.
const MISTAKES: [(&str, i64, &str); 2] = [("negative.minus", 4, "ab"), ("large.secret", 3, "bc")];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Decided {
    Forgive { mistake: usize, student: Option<&'static str> },
    Add { student: &'static str, points: i64 },
    Style { student: &'static str, score: i64 },
    Cut { student: &'static str },
    Excuse { student: &'static str },
}

impl Decided {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let student = STUDENTS[rng.usize(..3)];
        match rng.u8(..12) {
            0..3 => Self::Forgive { mistake: rng.usize(..2), student: rng.bool().then_some(student) },
            3..6 => Self::Add { student, points: rng.i64(2..6) },
            6..10 => Self::Style { student, score: if student == "a" { 5 } else { 3 } },
            10 => Self::Cut { student },
            _ => Self::Excuse { student },
        }
    }

    fn order(self) -> Value {
        let (kind, student, values) = match self {
            Self::Forgive { mistake, student } => {
                ("ruling", student, json!({"criterion": MISTAKES[mistake].0, "cap": 0}))
            }
            Self::Add { student, points } => ("override", Some(student), json!({"add": points})),
            Self::Style { student, score } => ("override", Some(student), json!({"item": "style", "score": score})),
            Self::Cut { student } => ("above_maximum", Some(student), json!({"cut": true})),
            Self::Excuse { student } => ("override", Some(student), json!({"score": "EX"})),
        };
        json!({"kind": kind, "students": Vec::from_iter(student), "values": values})
    }
}

/// The student's entry in the gradebook, and whether anything of theirs is open.
fn model(id: &'static str, decided: &[Decided]) -> (String, bool) {
    let has = |one| decided.contains(&one);
    let is_forgiven = |mistake| [None, Some(id)].into_iter().any(|student| has(Decided::Forgive { mistake, student }));
    let lost: i64 =
        (0..2).filter(|at| MISTAKES[*at].2.contains(id) && !is_forgiven(*at)).map(|at| MISTAKES[at].1).sum();
    let (mut score, mut has_style) = (10 - lost, false);
    for one in decided {
        match *one {
            Decided::Add { student, points } if student == id => score += points,
            Decided::Style { student, score: style } if student == id => (score, has_style) = (score + style, true),
            _ => {}
        }
    }
    let score = if has(Decided::Cut { student: id }) { score.min(15) } else { score };
    if has(Decided::Excuse { student: id }) {
        ("EX".into(), false)
    } else {
        (score.to_string(), !has_style || score > 15)
    }
}

fn gradebook(desk: &Desk) -> BTreeMap<String, String> {
    assert!(desk.send("export?to=csv&provisional=on", "")["error"].is_null());
    let table = desk.page("download/double-csv.csv");
    let rows = table.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|cells| (cells[0].into(), cells[4].into())).collect()
}

#[test]
fn the_preview_the_gradebook_and_the_queue_follow_the_model_through_decisions_and_undos() {
    let both = NO_LARGE.replace("n * 2", "abs(n) * 2");
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", &both), ("c.py", NO_LARGE)]);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).grade().success();
    let previewed = Regex::new(r#"(?s)<th scope="row">(\w) .*?<b>(\w+)</b>"#).unwrap();
    let (desk, mut rng) = (Desk::open(&course), fastrand::Rng::with_seed(33));
    let (mut stands, mut scores, mut were_open) = (Vec::<(Decided, Value)>::new(), gradebook(&desk), [0, 0]);
    for step in 0..60 {
        let new = Some(Decided::random(&mut rng)).filter(|_| stands.len() < rng.usize(4..12));
        if new.is_some_and(|new| stands.iter().any(|(one, _)| *one == new)) {
            continue;
        }
        let undo = || json!({"do": "undo", "action": stands.swap_remove(rng.usize(..stands.len())).1});
        let mut order = new.map_or_else(undo, Decided::order);
        order["save"] = json!(false);
        let preview = desk.try_to(order.clone());
        let rows = previewed.captures_iter(preview["preview"].as_str().unwrap());
        scores.extend(rows.map(|row| (row[1].to_owned(), row[2].to_owned())));
        order["save"] = json!(true);
        order["seen"] = preview["seen"].clone();
        let saved = desk.save(order);
        stands.extend(new.map(|new| (new, saved["action"].clone())));

        let decided: Vec<Decided> = stands.iter().map(|(one, _)| *one).collect();
        let expected = STUDENTS.map(|id| model(id, &decided));
        assert_eq!(gradebook(&desk), scores, "the preview of step {step}: {decided:?}");
        assert!(scores.values().eq(expected.iter().map(|(score, _)| score)), "{scores:?} after {decided:?}");
        let is_open = expected.iter().any(|(_, is_open)| *is_open);
        for page in ["", "finish"] {
            assert_eq!(desk.body(page).contains("Nothing needs a person"), !is_open, "{page} after {decided:?}");
        }
        were_open[usize::from(is_open)] += 1;
    }
    assert!(were_open.iter().all(|steps| *steps > 0), "the queue was always empty, or never: {were_open:?}");
    desk.close();
    course.run("regrade out").success().stdout(predicates::str::contains("No score differs"));
}
