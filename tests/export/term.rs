//! Several labs in one table and on one page.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn lab(folder: &Folder, name: &str, mut results: Value) {
    (results["format"], results["assignment"], results["max_score"]) = (json!(1), json!(name), json!(10));
    folder.write(&format!("{name}/results.json"), results.to_string());
}

/// Labs `l0`, `l1` and so on, from each student's scores. A negative one stands for nothing handed in.
fn term(students: &[(&str, &[f64])]) -> Folder {
    let folder = Folder::new();
    for at in 0..students[0].1.len() {
        let handed = students.iter().filter(|(_, scores)| scores[at] >= 0.0);
        let submissions: Vec<Value> = handed.map(|(id, scores)| submission(id, "graded", Some(scores[at]))).collect();
        lab(&folder, &format!("l{at}"), json!({"submissions": submissions}));
    }
    folder
}

fn printed(folder: &Folder, arguments: &str) -> String {
    String::from_utf8(folder.command(&format!("export {arguments}")).assert().success().get_output().stdout.clone())
        .unwrap()
}

#[test]
fn a_row_for_each_student_and_a_column_for_each_lab() {
    let folder = term(&[("a", &[10.0, 5.0, 8.0]), ("=b", &[-1.0, 4.0, 2.0])]);
    let table = "id,name,email,l0,l1,l2,total_percent\n'=b,,,,4,2,20\na,,,10,5,8,76.67\n";
    assert_eq!(printed(&folder, "l0 l1 l2 --to csv"), table);
    let labs = "[[lab]]\nname = \"l0\"\nweight = 3\n[[lab]]\nname = \"l1\"\nkeep = true\n";
    folder.write("course.toml", format!("format = 1\ndrop_lowest = 1\nmissing = \"zero\"\n{labs}"));
    assert!(
        printed(&folder, "l0 l1 l2 --to csv --course course.toml")
            .ends_with("\n'=b,,,0,4,2,30,l0\na,,,10,5,8,87.5,l2\n")
    );
    lab(&folder, "l2", json!({"submissions": [submission("a", "needs-review", Some(1.0))]}));
    let pending = folder.command("export l0 l2 --to csv").assert().stdout(contains("\na,,,10,,\n"));
    pending.stderr(contains("l2: no settled score, and so no total: a"));
    folder.command("export l0 l0 --to csv").assert().code(2).stderr(contains("both hold `l0`"));
    folder.command("export l0 l1 --to junit").assert().code(2).stderr(contains("holds one lab"));
}

#[test]
fn moodles_numbers_change_from_lab_to_lab_and_its_students_do_not() {
    let folder = Folder::new();
    let from = |name: &str, id: &str, score: f64| {
        let mut result = submission(id, "graded", Some(score));
        result["student"] = json!({"name": name, "came_as": [format!("{name}_{id}_assignsubmission_file")]});
        result
    };
    lab(&folder, "l0", json!({"submissions": [from("Pat One", "1", 1.0), from("Sam Two", "2", 2.0)]}));
    lab(&folder, "l1", json!({"submissions": [from("Sam Two", "1", 2.0), from("Pat One", "2", 1.0)]}));
    assert!(printed(&folder, "l0 l1 --to csv").ends_with("\n1,Pat One,,1,1,10\n2,Sam Two,,2,2,20\n"));
    folder
        .write("course.toml", "format = 1\nroster = \"r.csv\"\n")
        .write("r.csv", "id,name\n2,Pat One\n1,Sam Two\n3,Kim Three\n");
    assert!(
        printed(&folder, "l0 l1 --to csv --course course.toml")
            .ends_with("\n2,Pat One,,1,1,10\n1,Sam Two,,2,2,20\n3,Kim Three,,,,0\n")
    );
}

#[test]
fn the_page_says_who_has_stopped_and_who_is_falling() {
    let folder =
        term(&[("<i>", &[9.0, 9.0, -1.0, -1.0]), ("b", &[10.0, 9.0, 6.0, 4.0]), ("c", &[10.0, 10.0, 2.0, 10.0])]);
    let page = printed(&folder, "l0 l1 l2 l3 --to page");
    assert!(page.contains("none of the last 2 labs") && page.contains("From 95% to 50%"), "{page}");
    assert_eq!(page.matches(">falling<").count(), 2, "once in the list, and once in the table");
    assert!(page.contains("href=\"./l1/staff/b.html\"") && !page.contains("<i>"), "{page}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20, max_shrink_iters: 10, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A lab's results depend on no other lab, so the order of grading can show only in the order of the folders.
    #[test]
    fn the_order_of_the_labs_changes_no_total(
        labs in prop::collection::vec((1..4_u8, prop::collection::vec(prop::option::of((0..8_u8, 0..4_usize)), 4)), 4),
        order in Just(vec!["l0", "l1", "l2", "l3"]).prop_shuffle(),
        budget in 0..5_usize,
    ) {
        let folder = Folder::new();
        for (at, (day, students)) in labs.iter().enumerate() {
            let handed = students.iter().enumerate().filter_map(|(id, work)| {
                let (score, days) = (*work)?;
                let mut result = submission(&format!("s{id}"), "graded", Some(score.into()));
                result["late_days"] = (1..=days).collect();
                Some(result)
            });
            let deadline = (*day < 3).then(|| format!("2026-02-0{day}T00:00:00Z"));
            lab(&folder, &format!("l{at}"), json!({"deadline": deadline, "submissions": handed.collect::<Vec<_>>()}));
        }
        folder.write("course.toml", format!("format = 1\nlate_days = {budget}\ndrop_lowest = 1\n[[lab]]\nname = \"l2\"\nweight = 2\n"));
        let totals = |order: &[&str]| -> Vec<Vec<String>> {
            let table = printed(&folder, &format!("{} --to csv --course course.toml", order.join(" ")));
            table.lines().skip(1).map(|row| row.split(',').take(1).chain(row.split(',').skip(7)).map(Into::into).collect()).collect()
        };
        let first = totals(&["l0", "l1", "l2", "l3"]);
        prop_assert_eq!(&first, &totals(&order));
        for row in first.iter().filter(|_| budget > 0) {
            let id: usize = row[0][1..].parse().unwrap();
            let late: usize = labs.iter().filter_map(|(_, students)| students[id]).map(|(_, days)| days).sum();
            prop_assert_eq!(&row[2], &late.min(budget).to_string());
        }
    }
}
