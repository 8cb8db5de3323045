//! Filling in the LMSs' own sheets.

use super::*;

#[test]
fn canvas_gets_settled_scores_and_keeps_all_else() {
    let sheet = "\u{feff}Student,ID,SIS Login ID,Section,Lab 30 (11),Lab 3 (12),Current Score\r\n\
        \x20   Points Possible,,,,5.00,10.00,(read only)\r\n\"One, Student\",41,s1,A,\"4.00\",,80\r\n\
        \"One, Student\",42,s2,A,=1+1,7,\r\nThree,43,s3,A,,,\r\nFive,45,s5,A,1,,\r\n";
    let remarks =
        contains("--include-provisional: 42").and(contains("grade them again: 43")).and(contains("not in it: 44"));
    let filled = sheet.replace("\"4.00\",,80", "\"4.00\",8.25,80");
    Stored::bare().fill("canvas", sheet, &[]).success().stdout(filled.clone()).stderr(remarks);
    let insisted = Stored::bare().fill("canvas", sheet, &["--include-provisional"]).success();
    insisted.stdout(filled.replace("=1+1,7", "=1+1,3")).stderr(contains("now replaced: 42"));
}

#[test]
fn an_unclear_column_is_an_error_that_names_the_option() {
    let sheet = "Student,ID,Section,Week 1 (11),Week 2 (12)\nOne,41,,,\n";
    let stored = Stored::bare();
    stored
        .fill("canvas", sheet, &[])
        .code(2)
        .stdout("")
        .stderr(contains("--column TITLE: \"Week 1 (11)\", \"Week 2 (12)\""));
    stored.fill("canvas", sheet, &["--column", "week"]).code(2).stderr(contains("several columns"));
    stored.fill("canvas", sheet, &["--column", "week 2"]).success().stdout(contains("One,41,,,8.25\n"));
    stored.fill("canvas", "Student,ID,Section,Lab (1)\nOne,99,,\n", &[]).code(2).stderr(contains("no row matches"));
}

#[test]
fn an_excused_student_stays_excused_and_another_maximum_is_mentioned() {
    let sheet = "Student,ID,Section,Lab (1)\nPoints Possible,,,100\nOne,41,,EX\n";
    let remarks = contains("left so: 41").and(contains("out of 100 and the rubric's out of 10"));
    Stored::bare().fill("canvas", sheet, &[]).success().stdout(sheet).stderr(remarks);
}

#[test]
fn moodle_gets_a_comment_after_the_instructors_own_and_only_once() {
    let titles = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n";
    let sheet = format!("{titles}Participant 41,One,,10.00,-,Good start.\nParticipant 42,Two,,10.00,-,See me\n");
    let filled = sheet.replace(",,10.00,-,Good start.", ",8.25,10.00,-,Good start. Autograder: menu 8.25 of 10.");
    Stored::bare().fill("moodle", &sheet, &[]).success().stdout(filled.clone());
    Stored::bare().fill("moodle", &filled, &[]).success().stdout(filled.clone());
}

#[test]
fn a_translated_sheet_keeps_its_encoding_separator_and_decimal_mark() {
    let sheet = b"Identifiant;Nom complet;Note;Note maximale\r\nParticipant41;Zo\xeb;;10,00\r\n";
    Stored::bare().fill("moodle", sheet, &[]).code(2).stderr(contains("--column"));
    let filled = b"Identifiant;Nom complet;Note;Note maximale\r\nParticipant41;Zo\xeb;8,25;10,00\r\n";
    Stored::bare().fill("moodle", sheet, &["--column", "Note"]).success().stdout(&filled[..]);
}

#[test]
fn a_moodle_team_is_matched_by_its_name_and_not_by_its_number() {
    let stored = Stored::new(json!({"submissions": [graded("7", json!({"name": "Red"}))]}));
    let sheet = "Identifier,Group,Grade\nParticipant 5,Red,\nParticipant 6,Red,\nParticipant 7,Blue,\n";
    stored.fill("moodle", sheet, &[]).success().stdout(sheet.replace("Red,", "Red,8.25"));
}

#[test]
fn blackboard_stays_utf16_with_tabs() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let sheet = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 10 Score] |1\"\t\
        \"Week 3 [Total Pts: 10 Score] |2\"\r\n\"One\"\t\"Zoë\"\t\"41\"\t\"\"\t\"Needs Grading\"\r\n";
    Stored::bare()
        .fill("blackboard", utf16(sheet), &[])
        .success()
        .stdout(utf16(&sheet.replace("Needs Grading", "8.25")));
}

#[test]
fn a_grade_never_goes_to_a_row_that_only_might_be_the_students() {
    let from_canvas = graded("900", json!({"name": "threestudent", "came_as": ["threestudent_900_1_a.c"]}));
    let stored =
        Stored::new(json!({"submissions": [graded("Student One", json!({})), graded("0042", json!({})), from_canvas]}));
    let sheet = "Student,ID,SIS User ID,Section,Lab (1)\n\"One, Student\",1,,,\n\"One, Student\",2,,,\nTwo,3,42,,\nFour,4,900,,\n";
    let filled = stored.fill("canvas", sheet, &[]).success().stdout(sheet.replace("42,,", "42,,8.25"));
    filled.stderr(contains("not in it: Student One, 900 (threestudent)"));
}

#[test]
fn without_a_sheet_only_settled_scores_have_rows() {
    let stored = Stored::bare();
    assert_eq!(stored.text("canvas", &[]), "Student,ID,Section,lab3\nPoints Possible,,,10\n41,41,,8.25\n44,44,,0\n");
    assert_eq!(stored.text("blackboard", &[]), "Username,lab3\n41,8.25\n44,0\n");
    assert_eq!(
        stored.text("moodle", &[]).lines().nth(1),
        Some("Participant 41,41,8.25,10,,Autograder: menu 8.25 of 10.")
    );
}

#[test]
fn an_id_that_a_script_saved_as_a_decimal_still_matches() {
    let sheet = "Student,ID,Section,Lab (1)\nOne,41.0,,\n";
    Stored::bare().fill("canvas", sheet, &[]).success().stdout(contains("One,41.0,,8.25\n"));
}
