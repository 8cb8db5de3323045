//! The table, the platforms' formats, JUnit, the feedback zip and the similarity layout.

use super::*;

const PRINTED: [&str; 8] = ["csv", "canvas", "moodle", "blackboard", "gradescope", "autolab", "prairielearn", "junit"];

/// A late submission that fails a visible and a hidden item, saying `summary` in the first.
fn rich(summary: &str) -> Stored {
    let item = |id: &str, hidden: bool| {
        let criterion = json!({"id": "c", "title": "t", "points": 5, "cases": [format!("{id}-case")]});
        json!({"id": id, "title": id, "points": 5, "hidden": hidden, "by_hand": false, "criteria": [criterion]})
    };
    let mistake = |item: &str, summary: &str| json!({"item": item, "criterion": "c", "title": "t", "cost": 1, "summary": summary, "signature": "x"});
    let submission = json!({
        "id": "s1", "status": "graded", "score": 6.5,
        "items": [{"id": "open", "score": 4, "max_score": 5}, {"id": "closed", "score": 4, "max_score": 5}],
        "mistakes": [mistake("open", summary), mistake("closed", "SECRET")],
        "adjustments": [{"kind": "late", "change": -1.5, "comment": "1 day late"}],
    });
    Stored::new(json!({"submissions": [submission], "rubric": [item("open", false), item("closed", true)]}))
}

#[test]
fn the_table_has_no_number_for_an_unsettled_score() {
    let table = "id,name,email,status,score,max_score,menu,late_penalty,adjustments,handed_in,roster_id\n\
        41,,,graded,8.25,10,8.25,0,0,,\n42,,,needs-review,,10,,,,,\n43,,,grader-error,,10,,,,,\n44,,,build-failed,0,10,0,0,0,,\n";
    assert_eq!(Stored::bare().text("csv", &[]), table);
    let provisional = table.replace("review,,10,,,", "review,3,10,3,0,0");
    assert_eq!(Stored::bare().text("csv", &["--include-provisional"]), provisional);
}

#[test]
fn no_cell_can_become_a_formula() {
    let stored = Stored::new(json!({"submissions": [graded("=1+1", json!({"name": " @SUM(1)", "email": "a;=2"}))]}));
    assert!(stored.text("csv", &[]).contains("\"'=1+1\",\"' @SUM(1)\",\"a;=2\""));
    assert!(stored.text("canvas", &[]).contains("' @SUM(1),'=1+1,,8.25"));
    assert!(stored.text("blackboard", &[]).contains("\n'=1+1,8.25"));
}

#[test]
fn hidden_content_and_control_characters_reach_no_format() {
    let stored = rich("got <i>1</i> & \x1b[2J\0");
    for format in PRINTED {
        let text = stored.text(format, &[]);
        assert!(!text.contains("SECRET") && !text.contains(['\x1b', '\0']), "{format}: {text}");
    }
    for format in ["junit", "moodle"] {
        assert!(stored.text(format, &[]).contains("got &lt;i&gt;1&lt;/i&gt; &amp; \\x1b[2J\\x00"), "{format}");
    }
}

#[test]
fn gradescope_hides_hidden_items_and_says_that_they_exist() {
    let results = rich("got <i>").json("gradescope", &[]);
    assert_eq!((&results["score"], &results["output_format"]), (&json!(6.5), &json!("text")));
    assert_eq!(
        [&results["tests"][0]["visibility"], &results["tests"][1]["visibility"]],
        ["visible", "after_published"]
    );
    assert!(results["tests"][0]["output"].as_str().unwrap().contains("got <i>"));
    let output = results["output"].as_str().unwrap();
    assert!(output.contains("1 hidden item") && output.contains("1 day late") && !output.contains("6.5"), "{output}");
}

#[test]
fn autolab_ends_with_scores_that_add_up() {
    let text = rich("x").text("autolab", &[]);
    assert_eq!(text.lines().last(), Some(r#"{"scores":{"open":4,"closed":4,"adjustments":-1.5}}"#));
}

#[test]
fn prairielearn_gets_a_fraction_in_a_small_file() {
    let stored = rich(&"😀\"\n".repeat(400_000));
    assert!(stored.text("prairielearn", &[]).len() < 1 << 20);
    assert_eq!(stored.json("prairielearn", &[])["score"], 0.65);
    assert_eq!(Stored::bare().json("prairielearn", &["--id", "44"])["gradable"], false);
}

#[test]
fn an_unsettled_score_is_never_a_zero() {
    let stored = Stored::bare();
    for id in ["42", "43"] {
        let (gradescope, prairielearn) =
            (stored.json("gradescope", &["--id", id]), stored.json("prairielearn", &["--id", id]));
        assert_eq!((gradescope.get("score"), gradescope.get("tests")), (None, None));
        assert_eq!((prairielearn.get("score"), &prairielearn["gradable"]), (None, &json!(false)));
        stored.export("autolab", &["--id", id]).code(1).stdout(contains("{").not());
    }
    let junit = stored.text("junit", &[]);
    assert_eq!(["<failure", "<error", "<skipped"].map(|tag| junit.matches(tag).count()), [2, 1, 1], "{junit}");
}

#[test]
fn a_wrong_call_names_the_next_step() {
    let stored = Stored::bare();
    stored.export("gradescope", &[]).code(2).stderr(contains("--id ID"));
    stored.export("csv", &["--id", "411"]).code(2).stderr(contains("did you mean `41`"));
    stored.export("feedback", &[]).code(2).stderr(contains("--out"));
    stored.fill("csv", "id\n", &[]).code(2).stderr(contains("drop --sheet"));
}

#[test]
fn feedback_is_named_as_the_files_came() {
    let came = |id, name: &str| graded(id, json!({"came_as": [name]}));
    let stored = Stored::new(json!({"submissions": [
        came("1", "one_LATE_1_88_main-1.c"),
        came("2", "Student Two_2_assignsubmission_file"),
        came("3", "Student Three_3_assignsubmission_file_main.c"),
        came("4", "Lab_4_attempt_2026-02-03-10-15-00_main.c"),
        graded("a/b", json!({})),
        submission("6", "needs-review", Some(1.0)),
    ]}));
    for name in ["1", "2", "3", "4", "a%2Fb", "6"] {
        stored.write(&format!("feedback/{name}.html"), format!("{name}</html>"));
    }
    stored.export("feedback", &["--out", "f.zip"]).success().stderr(contains("5 feedback pages"));
    let zip = zip::ZipArchive::new(std::io::Cursor::new(stored.read("f.zip"))).unwrap();
    let wanted = [
        "one_LATE_1_88_main-1.c.txt",
        "Student Two_2_assignsubmission_file/feedback.html",
        "Student Three_3_assignsubmission_file_feedback.html",
        "Lab_4_attempt_2026-02-03-10-15-00_feedback.html",
        "a%2Fb.html",
    ];
    assert_eq!(zip.file_names().map(Result::unwrap).collect::<Vec<_>>(), wanted);
}

#[test]
fn sources_are_laid_out_for_similarity_checkers() {
    let all = [
        graded("s 1", json!({"group": "g", "submitted": "2026-02-03T10:15:00Z"})),
        graded("s2", json!({"group": "g"})),
    ];
    let stored = Stored::new(json!({"submissions": all}));
    for result in &all {
        let sources = json!({"main.c": "M", "z.h": "H", "empty.c": "", "../out.c": "O"});
        let detail =
            json!({"format": 1, "result": result, "cases": [], "dialect": [], "sources": sources, "advice": []});
        stored.write(&format!("details/{}.json", result["id"].as_str().unwrap()), detail.to_string());
    }
    stored.write("starter/main.c", "S");
    stored.export("similarity", &["--out", "sim", "--starter", "starter"]).success().stderr(contains("1 submission"));
    let written = framegrade::internal::files::read(&stored.0.path().join("sim")).unwrap();
    let wanted = [
        "base/main.c",
        "info.csv",
        "joined/s%201.c",
        "starter.c",
        "subs/s%201/%2E./out.c",
        "subs/s%201/main.c",
        "subs/s%201/z.h",
    ];
    assert_eq!(written.keys().collect::<Vec<_>>(), wanted);
    assert_eq!(written["joined/s%201.c"].text(), "H\nO\nM");
    let info = "filename,full_name,label,created_at,ignored\njoined/s%201.c,s 1,graded,2026-02-03 10:15:00 +0000,false\n\
        starter.c,Starter code,starter,,true\n";
    assert_eq!(written["info.csv"].text(), info);
    stored.export("similarity", &["--out", "sim"]).code(2).stderr(contains("not empty"));
}

#[test]
fn an_export_never_replaces_the_stored_results() {
    let stored = Stored::bare();
    let before = stored.read("results.json");
    stored.export("gradescope", &["--id", "41", "--out", "results.json"]).code(2).stderr(contains("would replace"));
    assert_eq!(stored.read("results.json"), before);
}
