//! Scores random students under random policies, and compares the result with a model that is too simple to be wrong.
//!
//! In the model, a program has some of four mistakes, each with a fixed cost. A score is the maximum, less the mistakes
//! that nobody forgave, plus what was added, less the penalties. `tests/class/sequences.rs` does the same at the desk.

use std::path::Path;

use fastrand::Rng;

use super::{ClassContext, Policy};
use crate::model::points::Points;
use crate::model::results::{
    Attempt, Automatic, ItemScore, Mistake, Patched, Repair, Results, RubricCriterion, RubricItem, Signature, Student,
    Submission,
};

/// Each mistake's item, criterion and cost. Both items have 10 points.
const MISTAKES: [(&str, &str, i64); 4] = [("a", "x", 3), ("a", "y", 5), ("b", "x", 4), ("b", "y", 2)];
const ITEMS: [&str; 2] = ["a", "b"];

/// One attempt.
#[derive(Clone, Copy, Debug)]
struct Work {
    /// Each bit stands for one of [`MISTAKES`].
    mistakes: u8,
    repaired: Option<u8>,
    day: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Decided {
    /// A ruling. It names a mistake by signature or by criterion, and applies to one student or to the class.
    Ruling {
        mistake: usize,
        cap: i64,
        by_criterion: bool,
        is_personal: bool,
    },
    Repair {
        cost: i64,
    },
    Add {
        item: Option<usize>,
        points: i64,
    },
    /// Sets the score of the first item.
    Set {
        score: i64,
    },
    /// The total is kept to its maximum.
    Cut,
    /// With a penalty of 1 for each day.
    Deadline {
        day: i64,
    },
    Extension {
        day: i64,
    },
}

fn whole(points: i64) -> Points {
    Points::from_hundredths(points * 100)
}

fn noon(day: i64) -> String {
    format!("2026-02-{day:02}T12:00:00Z")
}

fn signature(mistake: usize) -> Signature {
    Signature::new(MISTAKES[mistake].0, MISTAKES[mistake].1, None, "", None)
}

fn made(bits: u8) -> impl Iterator<Item = usize> + Clone {
    (0..MISTAKES.len()).filter(move |mistake| bits & (1 << mistake) != 0)
}

impl Decided {
    /// One of each kind that a policy can have only once, and several of the others.
    fn random_set(rng: &mut Rng) -> Vec<Self> {
        let mut all = vec![
            Self::Repair { cost: rng.i64(0..4) },
            Self::Set { score: rng.i64(0..=10) },
            Self::Cut,
            Self::Deadline { day: rng.i64(1..6) },
            Self::Extension { day: rng.i64(1..9) },
        ];
        for _ in 0..3 {
            let (mistake, cap) = (rng.usize(..MISTAKES.len()), rng.i64(-3..4).max(0));
            all.push(Self::Ruling { mistake, cap, by_criterion: rng.bool(), is_personal: rng.bool() });
            all.push(Self::Add { item: rng.bool().then(|| rng.usize(..2)), points: rng.i64(-9..7) });
        }
        all.retain(|_| rng.bool());
        rng.shuffle(&mut all);
        all
    }

    fn written(self) -> String {
        let own = |table: &str, keys: String| format!("[[{table}]]\nstudent = 's'\n{keys}\n");
        match self {
            Self::Ruling { mistake, cap, by_criterion, is_personal } => {
                let (item, criterion, _) = MISTAKES[mistake];
                let name = match by_criterion {
                    true => format!("criterion = '{item}.{criterion}'"),
                    false => format!("mistake = '{}'", signature(mistake).as_str()),
                };
                format!("[[ruling]]\n{name}\ncap = {cap}\n{}", if is_personal { "student = 's'\n" } else { "" })
            }
            Self::Repair { cost } => own("repair", format!("penalty = {cost}")),
            Self::Add { item: Some(item), points } => {
                own("override", format!("item = '{}'\nadd = {points}", ITEMS[item]))
            }
            Self::Add { item: None, points } => own("override", format!("add = {points}")),
            Self::Set { score } => own("override", format!("item = 'a'\nscore = {score}")),
            Self::Cut => own("above_maximum", "cut = true".into()),
            Self::Deadline { day } => format!("[late]\ndeadline = {}\npenalty = 1\n", noon(day)),
            Self::Extension { day } => own("extension", format!("until = {}", noon(day))),
        }
    }
}

/// What the model says that a program with these `mistakes` scores, and whether it is above a maximum.
fn model_of_program(mistakes: u8, repair_cost: i64, decided: &[Decided]) -> (i64, bool) {
    let (mut items, mut added) = ([10, 10], 0);
    for mistake in made(mistakes) {
        let caps = decided.iter().filter_map(|one| match *one {
            Decided::Ruling { mistake: named, cap, .. } if named == mistake => Some(cap),
            _ => None,
        });
        items[mistake / 2] -= caps.fold(MISTAKES[mistake].2, i64::min);
    }
    for one in decided {
        if let Decided::Set { score } = *one {
            items[0] = score;
        }
    }
    for one in decided {
        match *one {
            Decided::Add { item: Some(item), points } => items[item] += points,
            Decided::Add { item: None, points } => added += points,
            _ => {}
        }
    }
    let items = items.map(|score| score.max(0));
    let most: i64 = items.iter().map(|score| (*score).max(10)).sum();
    let total = ((items[0] + items[1] - repair_cost).max(0) + added).max(0);
    let total = if decided.contains(&Decided::Cut) { total.min(most) } else { total };
    (total, total > most || most > 20)
}

fn model(work: Work, decided: &[Decided]) -> (i64, bool) {
    let find = |wanted: fn(Decided) -> Option<i64>| decided.iter().copied().find_map(wanted);
    let deadline = find(|one| if let Decided::Deadline { day } = one { Some(day) } else { None });
    let extension = find(|one| if let Decided::Extension { day } = one { Some(day) } else { None });
    let cost = find(|one| if let Decided::Repair { cost } = one { Some(cost) } else { None });
    let days_late = deadline.map_or(0, |deadline| (work.day - extension.unwrap_or(deadline)).max(0));
    let scored = |mistakes, cost| {
        let (score, is_above) = model_of_program(mistakes, cost, decided);
        ((score - days_late).max(0), is_above)
    };
    let (own, repaired) = (scored(work.mistakes, 0), work.repaired.zip(cost).map(|(left, cost)| scored(left, cost)));
    repaired.filter(|repaired| repaired.0 > own.0).unwrap_or(own)
}

/// What the judge would give for the attempt `index` of two.
fn automatic(work: Work, index: usize) -> Automatic {
    let judged = |bits: u8| {
        let mistake = |at: usize| {
            let (item, criterion, cost) = MISTAKES[at];
            let (item, criterion) = (item.into(), criterion.into());
            Mistake { item, criterion, cost: whole(cost), signature: signature(at), ..Mistake::default() }
        };
        let item = |id: &str| {
            let lost: i64 = made(bits).filter(|at| MISTAKES[*at].0 == id).map(|at| MISTAKES[at].2).sum();
            ItemScore { id: id.into(), score: Some(whole(10 - lost)), max_score: whole(10) }
        };
        let items = Vec::from(ITEMS.map(item));
        (items.iter().flat_map(|item| item.score).sum::<Points>(), items, made(bits).map(mistake).collect())
    };
    let (score, items, mistakes) = judged(work.mistakes);
    let repair = work.repaired.map(judged).map(|(score, items, mistakes)| Repair {
        score,
        items,
        mistakes,
        ..Repair::default()
    });
    let result = Submission {
        id: "s".into(),
        student: Student { submitted: noon(work.day).parse().ok(), ..Student::default() },
        attempts: (0..2).map(|at| Attempt { number: at + 1, counts: at == index, ..Attempt::default() }).collect(),
        score: Some(score),
        items,
        mistakes,
        repair,
        ..Submission::default()
    };
    Automatic::new(result, Patched::No)
}

fn scored(student: &Automatic, decided: &[Decided]) -> Submission {
    let criteria = Vec::from(["x", "y"].map(|id| RubricCriterion { id: id.into(), ..RubricCriterion::default() }));
    let item =
        |id: &str| RubricItem { id: id.into(), points: whole(10), criteria: criteria.clone(), ..RubricItem::default() };
    let heading = Results { rubric: ITEMS.map(item).into(), ..Results::default() };
    let class = ClassContext::of(&heading, [("s", &student.result.student)].into_iter(), &|_| Ok(()));
    let text: String = decided.iter().map(|one| one.written()).collect();
    Policy::load(Path::new("no-such-folder/policy.toml"), Some(&text), &class).unwrap().apply(student, &heading.rubric)
}

#[test]
fn scores_follow_the_model_whatever_the_order_and_forgiving_never_lowers_one() {
    let mut rng = Rng::with_seed(33);
    let (mut repairs, mut above) = (0, 0);
    for _ in 0..600 {
        let mut work =
            || Work { mistakes: rng.u8(..16), repaired: rng.bool().then(|| rng.u8(..16)), day: rng.i64(1..9) };
        let works = [work(), work()];
        let student = Automatic { other_attempts: vec![automatic(works[0], 0)], ..automatic(works[1], 1) };
        let mut decided = Decided::random_set(&mut rng);
        let (result, case) = (scored(&student, &decided), format!("{works:?} {decided:?}"));

        let (score, is_above) = model(works[1], &decided);
        assert_eq!((result.score, !result.above_maximum.is_empty()), (Some(whole(score)), is_above), "{case}");
        let changes: Points = result.adjustments.iter().map(|made| made.change).sum();
        assert_eq!(result.automatic_score.map(|score| score + changes), result.score, "{case}");
        assert!(result.mistakes.iter().all(|mistake| mistake.given_back <= Some(mistake.total_cost())), "{case}");
        let mut for_attempts = decided.clone();
        for_attempts.retain(|one| !matches!(one, Decided::Add { .. } | Decided::Set { .. }));
        for (attempt, work) in result.attempts.iter().zip(works) {
            assert_eq!(attempt.score, Some(whole(model(work, &for_attempts).0)), "{case}");
        }

        rng.shuffle(&mut decided);
        assert_eq!(scored(&student, &decided).score, result.score, "{case}");
        decided.retain(|one| !matches!(one, Decided::Ruling { .. } | Decided::Repair { .. }) || rng.bool());
        assert!(scored(&student, &decided).score <= result.score, "{case}");
        repairs += usize::from(result.adjustments.iter().any(|made| made.comment.starts_with("As scored after")));
        above += usize::from(is_above);
    }
    assert!(repairs > 20 && above > 20, "only {repairs} repairs counted, and {above} scores were above a maximum");
}
