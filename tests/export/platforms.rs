//! Each platform, from its download to the file that is uploaded.

use super::*;

const RIGHT: &str = "print(int(input()) * 2)\n";
const WRONG: &str = "print(int(input()) * 3)\n";
const ASSIGNMENT: &str = "format = 1\nname = \"double\"\nreference = { source = \"ref.py\" }\n\
    [[item]]\nid = \"double\"\ntitle = \"Doubles\"\npoints = 10\ncases = [\"one\"]\n";

fn assignment(more: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("a/assignment.toml", format!("{ASSIGNMENT}{more}"))
        .write("a/ref.py", RIGHT)
        .write("a/cases/one.in", "4\n");
    folder.command("record a").assert().success();
    folder
}

/// A graded download. Its first file is a right program, and the others are wrong.
fn download(names: &[&str], roster: Option<&str>) -> Stored {
    let folder = assignment("");
    for (at, name) in names.iter().enumerate() {
        folder.write(&format!("class/{name}"), if at == 0 { RIGHT } else { WRONG });
    }
    let with = roster.map_or("", |roster| {
        folder.write("roster.csv", roster);
        " --roster roster.csv"
    });
    folder.command(&format!("grade a class --out out{with}")).assert().success();
    let stored = Stored(Folder::new());
    framegrade::internal::files::write(
        &framegrade::internal::files::read(&folder.path().join("out")).unwrap(),
        stored.0.path(),
    )
    .unwrap();
    stored
}

impl Stored {
    /// `filled` has each grade that must be written in braces.
    fn assert_fills(&self, format: &str, filled: &str, more: &[&str]) -> Assert {
        let blank: String = filled.split(['{', '}']).step_by(2).collect();
        self.fill(format, blank, more).success().stdout(filled.replace(['{', '}'], ""))
    }

    fn feedback(&self) -> Vec<String> {
        self.export("feedback", &["--out", "f.zip"]).success();
        unzipped(self.read("f.zip")).into_keys().collect()
    }
}

fn unzipped(bytes: Vec<u8>) -> std::collections::BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().to_string()).collect();
    let read = |name: String| {
        let mut bytes = Vec::new();
        std::io::copy(&mut zip.by_name(&name).unwrap(), &mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(read).collect()
}

#[test]
fn a_moodle_teams_page_is_never_named_with_another_participants_number() {
    let stored = download(&["Team A_4_assignsubmission_file/a.py", "Team B_9_assignsubmission_file/a.py"], None);
    assert_eq!(stored.feedback(), ["4.html", "9.html"]);
    let titles = "Identifier,Full name,Group,Grade\n";
    stored.write("w.csv", format!("{titles}Participant 3,P 3,Team A,\nParticipant 4,P 4,Team B,\n"));
    stored
        .export("feedback", &["--out", "f.zip", "--sheet", "w.csv"])
        .success()
        .stderr(contains("by hand: 4 (Team A)"));
    assert!(unzipped(stored.read("f.zip")).keys().eq(["4.html", "Team B_9_assignsubmission_file/feedback.html"]));
    stored.write("w.csv", format!("{titles}Participant 30,P 3,Other,\n"));
    stored.export("feedback", &["--out", "f.zip", "--sheet", "w.csv"]).code(2);
}

#[test]
fn canvas_feedback_opens_under_the_name_of_the_students_file() {
    let stored = download(&["pat_4107_88213_lab.zip", "sam_4108_88220_main.py", "sam_4108_88221_notes.pdf"], None);
    assert_eq!(stored.feedback(), ["pat_4107_88213_lab.zip.zip", "sam_4108_88220_main.py.txt"]);
    let [zipped, text]: [Vec<u8>; 2] = Vec::from_iter(unzipped(stored.read("f.zip")).into_values()).try_into().unwrap();
    assert_eq!(unzipped(zipped)["feedback.html"], stored.read("feedback/4107.html"));
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with("Feedback on double: 0 of 10\n") && text.contains("12") && !text.contains('<'), "{text}");
}

#[test]
fn sakai_gets_feedback_in_its_own_language_also_for_added_work() {
    let folder = assignment("");
    folder.write("d/Lab/One, Pat(pone)/Abgabe/a.py", RIGHT).write("d/Lab/One, Pat(pone)/timestamp.txt", "");
    fs::create_dir(folder.path().join("d/Lab/One, Pat(pone)/Rückmeldung")).unwrap();
    folder.write("d/Lab/stwo.py", RIGHT).write("roster.csv", "id,name\npone,Pat One\nstwo,Sam Two\n");
    folder.command("grade a d --out out --roster roster.csv").assert().success();
    folder.command("export out --to feedback --out f.zip").assert().success();
    let wanted = ["double/Added(stwo)/Rückmeldung/feedback.html", "double/One, Pat(pone)/Rückmeldung/feedback.html"];
    assert!(unzipped(fs::read(folder.path().join("f.zip")).unwrap()).keys().eq(wanted));
}

#[test]
fn sakais_anonymous_grades_go_back_inside_a_zip() {
    let id = "0a1b2c3d-1111-4222-8333-000000000001 anonymous";
    let stored = download(&[&format!("Lab/{id}/Submission attachment(s)/a.py")], Some("id,name\npone,Pat One\n"));
    let sheet = format!("Lab,Points\n\nDisplay ID,ID,Last Name,First Name,grade\n{id},{id},anonymous,anonymous,");
    stored.fill("sakai", format!("{sheet}\n"), &["--out", "up.zip"]).success();
    assert_eq!(unzipped(stored.read("up.zip"))["double/grades.csv"], format!("{sheet}10\n").as_bytes());
    assert_eq!(stored.feedback(), [format!("double/{id}/Feedback Attachment(s)/feedback.html")]);
    let results: Value = serde_json::from_slice(&stored.read("results.json")).unwrap();
    assert_eq!(results["missing"][0]["doubtful"], true);
}

#[test]
fn moodles_teams_in_any_language() {
    let stored = download(&["1_4_assignsubmission_file/a.py", "R amp; D 2_3_assignsubmission_file/a.py"], None);
    let rows = "Teilnehmer/in3,P 3,x,1,{10},10\nTeilnehmer/in4,P 4,x,R & D_2,{0},10\nTeilnehmer/in5,P 5,x,1,{10},10\n\
        Teilnehmer/in6,P 6,x,3,,10\n";
    for group in ["Gruppe", "Hópur"] {
        let sheet = format!("ID,Voller Name,Status,{group},Note,Beste\n{rows}");
        stored.assert_fills("moodle", &sheet, &["--column", "Note"]).stderr(contains("Allow updating records"));
    }
    stored.fill("moodle", "Identifier,Grade\nParticipant 3,\nParticipant 4,\n", &[]).code(2);
    stored.export("moodle", &[]).code(2).stderr(contains("a team's number"));
    stored.export("canvas", &[]).code(2).stderr(contains("--sheet"));
}

#[test]
fn moodles_blind_marking() {
    let stored = download(&["Teilnehmerin_7_assignsubmission_file/a.py"], None);
    stored.assert_fills("moodle", "ID,Status,Note,Beste\nTeilnehmer/in7,Abgegeben,{10},10\n", &["--column", "Note"]);
}

#[test]
fn canvas_groups_and_their_feedback() {
    let stored = download(&["team_1_4107_88213_main.py", "team_2_4108_88220_linkedlist.py"], None);
    stored.assert_fills("canvas", "Student,ID,Section,Lab (7)\nAdmin,1,,\nPat,4107,,{10}\nSam,4108,,{0}\n", &[]);
    assert_eq!(
        stored.feedback(),
        ["groupteam1_4107_88213_main.py.txt", "groupteam2_4108_88220_linkedlist.py_feedback.txt"]
    );
}

#[test]
fn canvas_takes_no_anonymous_grades() {
    let stored = download(&["anon_12345_88213_main.py"], None);
    stored.export("canvas", &[]).code(2).stderr(contains("anonymous"));
    stored.fill("canvas", "Student,ID,Section,Lab (7)\nPat,12345,,\n", &[]).code(2).stderr(contains("anonymous"));
    assert_eq!(stored.feedback(), ["anon_12345_88213_main.py.txt"]);
}

#[test]
fn brightspace_goes_by_names_that_only_one_student_has() {
    let names = ["9002-5 - Pat O'Ne - Feb 3, 2026 915 AM/a.py", "9001-5 - Sam Two - Feb 3, 2026 915 AM - a.py"];
    let stored = download(&names, None);
    let sheet = "OrgDefinedId,Last Name,First Name,double Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n\
        #9001,O’Ne,Pat,{10},#\n#9002,Two,Sam,,#\n#9003,Two,Sam,,#\n";
    stored.assert_fills("brightspace", sheet, &[]).stderr(contains("not in it: 9001 (Sam Two)"));
    assert_eq!(stored.feedback()[1], "9002-5 - Pat O'Ne - Feb 3, 2026 915 AM/feedback.html");

    let roster = "OrgDefinedId,Name,Download ID\n9001,Pat O'Ne,\n9002,Sam Two,\n9003,Sam Two,9001\n";
    download(&names, Some(roster)).assert_fills("brightspace", &sheet.replace("3,Two,Sam,", "3,Two,Sam,{0}"), &[]);
}

#[test]
fn schoology_and_sakai() {
    let stored = download(&["One, Pat - s1/Revision 2 - Late/a.py", "One, Pat - s1/Revision 1 - On time/a.py"], None);
    stored.assert_fills("schoology", "First Name,Last Name,Unique User ID,Quiz,double\nPat,One,s1,3,{10}\n", &[]);
    let stored =
        download(&["Lab 3/One, Pat(pone)/Submission attachment(s)/a.py", "Lab 3/Two, Sam(stwo)/comments.txt"], None);
    let sheet =
        "Lab 3,Points\n\nDisplay ID,ID,Last Name,First Name,grade\npone,pone,One,Pat,{10}\nstwo,stwo,Two,Sam,\n";
    stored.assert_fills("sakai", sheet, &[]);
    assert_eq!(stored.feedback(), ["double/One, Pat(pone)/Feedback Attachment(s)/feedback.html"]);
}

#[test]
fn a_roster_gives_names_and_carries_a_grade_to_another_platform() {
    let roster =
        "identifier,github_username,name,email\n77,pat-1,Pat One,p@example.edu\n78,sam,Sam Two,s@example.edu\n";
    let stored = download(&["lab-submissions/lab-pat-1/a.py", "lab-submissions/lab-sam/a.py"], Some(roster));
    assert!(stored.text("csv", &[]).contains("\npat-1,Pat One,p@example.edu,graded,10,"));
    stored.assert_fills(
        "canvas",
        "Student,ID,SIS User ID,Section,Lab (7)\n\"One, Pat\",78,77,,{10}\n\"Two, Sam\",5,78,,{0}\n",
        &[],
    );
}

#[test]
fn an_item_graded_by_hand_is_left_to_the_platform_which_may_have_no_home() {
    let folder = assignment("[[item]]\nid = \"style\"\ntitle = \"Style\"\npoints = 5\nby_hand = true\n");
    folder.write("main.py", RIGHT).write("broken.py", "print(");
    fs::create_dir(folder.path().join("tmp")).unwrap();
    let mut check = folder.command("check a main.py --out out");
    check
        .env_remove("XDG_CACHE_HOME")
        .env("HOME", folder.path().join("main.py"))
        .env("TMPDIR", folder.path().join("tmp"));
    check.assert().success();
    let export = |format: &str| folder.command(&format!("export out --to {format}")).assert().success();
    export("autolab").stdout(predicates::str::ends_with("\n{\"scores\":{\"double\":10}}\n"));
    export("prairielearn")
        .stdout(contains("\"score\": 1.0").and(contains("\"gradable\": true")).and(contains("Style").not()));
    export("gradescope").stdout(contains("\"score\": 10"));
    folder.command("check a broken.py --out out").assert().code(1);
    export("autolab").stdout(contains("could not be built").and(contains("{\"double\":0}")));
}
