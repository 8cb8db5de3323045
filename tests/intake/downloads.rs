//! Classes: plain ones, and the downloads of the LMSs in every way that they are packed.

use super::*;

/// The download zipped, unpacked, and each of those with a folder around it. All must give one class.
fn every_way(files: &[(&str, &str)], expected: &[&str]) -> (Class, BTreeMap<String, String>) {
    let wrapped: Vec<(String, &str)> = files.iter().map(|(name, text)| (format!("export/{name}"), *text)).collect();
    let wrapped: Vec<(&str, &str)> = wrapped.iter().map(|(name, text)| (name.as_str(), *text)).collect();
    let packed = folder(&[
        ("a.zip", zip(files)),
        ("b.zip", zip(&wrapped)),
        ("c.tar.gz", tar_gz(files)),
        ("d/a.zip", zip(files)),
    ]);
    let (plain, within) = (folder(files), folder(&wrapped));
    let class = intake::class(plain.path()).unwrap();
    let wanted = contents(&class, expected);
    for path in ["a.zip", "b.zip", "c.tar.gz", "d"]
        .map(|name| packed.path().join(name))
        .into_iter()
        .chain([within.path().into()])
    {
        let other = intake::class(&path).unwrap();
        assert_eq!((contents(&other, expected), &other.ignored), (wanted.clone(), &class.ignored), "{path:?}");
    }
    for (name, _) in files {
        let top = name.split('/').next().unwrap();
        let graded = class
            .entries
            .iter()
            .any(|entry| entry.student.came_as.iter().any(|came| came.split('/').next() == Some(top)));
        assert!(graded || ignored(&class).contains(&top), "{name} is not accounted for");
    }
    (class, wanted)
}

#[test]
fn a_plain_class_has_an_entry_for_each_child() {
    let dir = folder(&[
        ("a.cpp", b"1".to_vec()),
        ("a.zip", zip(&[("board.h", "2")])),
        ("b.c/.git/HEAD", b"x".to_vec()),
        ("b.c/main.c", b"3".to_vec()),
        ("x.tar.gz", tar_gz(&[("main.c", "4")])),
        ("target.py", b"5".to_vec()),
        ("venv/main.py", b"6".to_vec()),
        ("bad.zip", b"PK".to_vec()),
        (".DS_Store", Vec::new()),
        ("README.md", Vec::new()),
    ]);
    let class = intake::class(dir.path()).unwrap();
    let mut found = contents(&class, &[]);
    assert!(found.remove("bad").unwrap().starts_with("problem: bad.zip is damaged"));
    let wanted = [
        ("a", "a.cpp=1 board.h=2"),
        ("b.c", "main.c=3"),
        ("target", "target.py=5"),
        ("venv", "main.py=6"),
        ("x", "main.c=4"),
    ];
    assert_eq!(found, map(&wanted));
    assert_eq!(ignored(&class), [".DS_Store", "README.md"]);
}

#[test]
fn a_zipped_class_is_told_from_a_class_of_one() {
    let ids = |path: &Path| contents(&intake::class(path).unwrap(), &[]).into_keys().collect::<Vec<_>>();
    assert_eq!(ids(folder(&[("s1/main.c", ""), ("s1/board.c", "")]).path()), ["s1"]);
    assert_eq!(ids(folder(&[("s1.zip", zip(&[("main.c", ""), ("board.c", "")]))]).path()), ["s1"]);
    let dir = folder(&[("all.zip", zip(&[("class/s1/main.c", ""), ("class/s2.c", "")]))]);
    assert_eq!(ids(&dir.path().join("all.zip")), ["s1", "s2"]);
    assert_eq!(ids(folder(&[("lab_2026_1_a.c", ""), ("lab_2026_1_b.c", "")]).path()), ["lab_2026_1_a", "lab_2026_1_b"]);
}

#[test]
fn a_path_that_leads_outside_is_one_students_problem() {
    let dir = folder(&[("all.zip", zip(&[("s1/../../x", ""), ("s2/main.c", "1"), ("../y", "")]))]);
    let class = intake::class(&dir.path().join("all.zip")).unwrap();
    let wanted = [("s1", "problem: the path s1/../../x leads outside the archive"), ("s2", "main.c=1")];
    assert_eq!((contents(&class, &[]), ignored(&class)), (map(&wanted), vec!["../y"]));
}

#[test]
fn damage_to_the_download_is_no_students_fault() {
    let mut bytes = zip(&[("s1.c", "int main(){}"), ("s2.c", "2")]);
    let at = bytes.windows(3).position(|bytes| bytes == b"int").unwrap();
    bytes[at] = b'x';
    let dir = folder(&[("all.zip", &bytes[..]), ("cut.zip", &bytes[..60])]);
    let class = intake::class(&dir.path().join("all.zip")).unwrap();
    assert!(class.entries[0].open(&[]).unwrap_err().to_string().contains("all.zip is damaged"));
    assert_eq!(shown(&class.entries[1].open(&[]).unwrap()), "s2.c=2");
    assert!(intake::class(&dir.path().join("cut.zip")).unwrap_err().to_string().contains("download it again"));
}

#[test]
fn an_empty_class_is_an_error() {
    let dir = folder(&[(".DS_Store", ""), ("runs/first/results.json", "")]);
    let skip = [dir.path().join("runs/first").canonicalize().unwrap()];
    assert!(intake::class_without(dir.path(), &skip).unwrap_err().to_string().contains("holds no submission"));
}

#[test]
fn canvas() {
    let files = [
        ("onestudent_LATE_4107_88213_main-2.py", "1"),
        ("onestudent_4108_88214_a-1.test.py", "2"),
        ("onestudent_4108_88215_part-1.py", "3"),
        ("twozoë_4109_88216_game-1.c", "#include \"board.h\""),
        ("twozoë_4109_88217_board-1.h", "old"),
        ("twozoë_4109_88218_board-2.h", "new"),
        ("three_4110_88219_2026_01_lab.c", "4"),
        ("four_4111_text.html", "<p>see mail</p>"),
        ("five_4112_88221_main-1.js", "require('./rules')"),
        ("five_4112_88222_rules-1.js", "6"),
        ("LATE_anon_Ab3xZ_88220_main.c", "5"),
        ("grades.csv", ""),
    ];
    let (class, found) = every_way(&files, &["a.test.py"]);
    let wanted = [
        ("4107", "main.py=1"),
        ("4108", "a.test.py=2 part-1.py=3"),
        ("4109", "board.h=new game-1.c=#include \"board.h\""),
        ("4110", "2026_01_lab.c=4"),
        ("4111", "problem: only text or a link was handed in, and no file"),
        ("4112", "main.js=require('./rules') rules.js=6"),
        ("Ab3xZ", "main.c=5"),
    ];
    assert_eq!(found, map(&wanted));
    let late: Vec<&str> =
        class.entries.iter().filter(|entry| entry.student.marked_late).map(|entry| &*entry.id).collect();
    assert_eq!(late, ["4107", "Ab3xZ"]);
}

#[test]
fn canvas_archives_are_opened_whatever_their_suffix() {
    let dir = folder(&[
        ("one_1_10_b.tar-1.gz", tar_gz(&[("b/main.c", "1")])),
        ("two_2_11_lab.zip", zip(&[("lab/main.c", "old")])),
        ("two_2_12_lab-1.zip", zip(&[("lab2/main.c", "new")])),
    ]);
    assert_eq!(contents(&intake::class(dir.path()).unwrap(), &[]), map(&[("1", "main.c=1"), ("2", "main.c=new")]));
}

#[test]
fn moodle() {
    let files = [
        ("Student One_7731_assignsubmission_file/src/main.c", "1"),
        ("Student One_7731_assignsubmission_onlinetext/onlinetext.html", "hello"),
        ("Student One_7732_assignsubmission_file_/main.c", "2"),
        ("Zoë Two_7733_assignsubmission_file_my_main.c", "3"),
        ("Student Three_s3_7734_assignsubmission_onlinetext_onlinetext.html", "hello"),
        ("Default group_assignsubmission_file/main.c", "4"),
    ];
    let (class, found) = every_way(&files, &[]);
    let wanted = [
        ("7731", "main.c=1"),
        ("7732", "main.c=2"),
        ("7733", "my_main.c=3"),
        ("7734", "problem: only text or a link was handed in, and no file"),
        ("Default group", "main.c=4"),
    ];
    assert_eq!(found, map(&wanted));
    assert_eq!(class.entries[2].student.name.as_deref(), Some("Zoë Two"));
}

#[test]
fn blackboard() {
    let receipt = "Naam: Student One (s_1)\r\nOpdracht: Lab_3\r\n\r\nBestanden:\r\n\
        \tOorspronkelijke bestandsnaam: mijn spel.c\r\n\tBestandsnaam: Lab_3_8f3a.c\r\n\r\n";
    let files = [
        ("Lab_3_s_1_attempt_2026-02-02-09-00-00_main.c", "old"),
        ("Lab_3_s_1_attempt_2026-02-03-10-15-00.txt", receipt),
        ("Lab_3_8f3a.c", "new"),
        ("Lab_3_s_2_attempt_2026-02-03-11-00-00_main.c", "2"),
        ("Lab_3_s_2_attempt_2026-02-04-11-00-00.txt", "Name: Student Two (s_2)\nComments:\nSorry, late.\n"),
        ("Lab_3_s_3_attempt_2026-02-03-12-00-00_notes.txt", "3"),
    ];
    let (class, found) = every_way(&files, &[]);
    assert_eq!(found, map(&[("s_1", "mijn spel.c=new"), ("s_2", "main.c=2"), ("s_3", "notes.txt=3")]));
    assert_eq!(class.entries[0].student.submitted_local, Some(jiff::civil::date(2026, 2, 3).at(10, 15, 0, 0)));
    assert_eq!(ignored(&class), [files[0].0, files[4].0]);
}

#[test]
fn gradescope() {
    let metadata = "---\nsubmission_501:\n  :submitters:\n  - :name: Student One\n    :sid: 0042\n    :email: s1@example.edu\n  \
        - :name: \"Zo\\u00EB Two\"\n    :sid:\n    :email: s2@example.edu\n  :created_at: &1 2026-02-03 10:15:00.000000000 -08:00\n  \
        :results:\n    output: |\n      ...\n      :submitters:\n  :history:\n  - :created_at: 2026-01-01 00:00:00 Z\n...\n\
        submission_499:\n  :submitters:\n  - :sid: '0042'\n    :email: s1@example.edu\n  :created_at: 2026-02-01 10:15:00.000000000 Z\n\
        submission_502:\n  :submitters:\n  - {:sid: '7', :email: s3@example.edu}\n  - {:sid: '7', :email: s4@example.edu}\n";
    let files = [
        ("submission_metadata.yml", metadata),
        ("submission_499/main.c", "old"),
        ("submission_501/main.c", "1"),
        ("submission_502/main.c", "2"),
    ];
    let (class, found) = every_way(&files, &[]);
    let wanted = [
        ("0042", "main.c=1"),
        ("s2@example.edu", "main.c=1"),
        ("s3@example.edu", "main.c=2"),
        ("s4@example.edu", "main.c=2"),
    ];
    assert_eq!(found, map(&wanted));
    let second = &class.entries[1].student;
    assert_eq!((second.name.as_deref(), second.group.as_deref()), (Some("Zoë Two"), Some("submission_501")));
    assert_eq!(second.submitted.unwrap().to_string(), "2026-02-03T18:15:00Z");
}

#[test]
fn dates_in_names_are_not_taken_for_canvas_ids() {
    let class = intake::class(folder(&[("one_2026_10_03.c", ""), ("two_2026_11_04.c", "")]).path()).unwrap();
    assert_eq!(class.entries.iter().map(|entry| &entry.id).collect::<Vec<_>>(), ["one_2026_10_03", "two_2026_11_04"]);
}

#[test]
fn a_canvas_groups_number_is_no_users() {
    let ids = |names: &[&str]| {
        let class = intake::class(folder(&names.iter().map(|&name| (name, "")).collect::<Vec<_>>()).path()).unwrap();
        class.entries.into_iter().map(|entry| entry.id).collect::<Vec<_>>()
    };
    assert_eq!(ids(&["team_1_4107_88213_main.py", "team_2_LATE_4108_88220_main.py"]), ["4107", "4108"]);
    assert_eq!(ids(&["team_1_4107_88213_main.py", "team_2_4108_text.html"]), ["4107", "4108"]);
    assert_eq!(ids(&["cs_101_4107_88213_a.py", "red_4108_88220_a.py"]), ["4107", "4108"]);
    assert_eq!(ids(&["one_4107_88213_20261234_a.py", "two_4108_88220_3_a.py"]), ["4107", "4108"]);
    assert_eq!(ids(&["one_41_882_20261234_a.py", "two_42_883_a.py"]), ["41", "42"]);
}

#[test]
fn brightspace() {
    let files = [
        ("201-5 - Pat One - Feb 3, 2026 1140 PM/main.py", "new"),
        ("201-5 - Pat One - Feb 3, 2026 915 AM/main.py", "old"),
        ("201-5 - Pat One - Feb 3, 2026 1205 AM/main.py", "older"),
        ("202-5 - Sam Two - Three - 4 février 2026 1301 - a - b.py", "1"),
        ("202-5 - Sam Two - Three - 4 février 2026 1301 - main.py", "2"),
        ("index.html", ""),
    ];
    let (class, found) = every_way(&files, &[]);
    assert_eq!(found, map(&[("201", "main.py=new"), ("202", "a - b.py=1 main.py=2")]));
    let time = |at: usize| class.entries[at].student.submitted_local.unwrap().to_string();
    assert_eq!([time(0), time(1)], ["2026-02-03T23:40:00", "2026-02-04T13:01:00"]);
    assert_eq!(class.entries[0].earlier[0].student.submitted_local.unwrap().to_string(), "2026-02-03T00:05:00");
    let unclear = folder(&[("1-5 - A - 03 02 2026 1140/a.py", ""), ("1-5 - A - 02 03 2026 1140/a.py", "")]);
    assert!(intake::class(unclear.path()).unwrap_err().to_string().contains("which attempt is the last"));
}

#[test]
fn schoology() {
    let files = [
        ("One, Pat - s1/Revision 10 - Late/main.py", "new"),
        ("One, Pat - s1/Revision 9 - On time/main.py", "old"),
        ("Two, Sam - s2/Revision 1 - On time/main.py", "2"),
    ];
    let (class, found) = every_way(&files, &[]);
    assert_eq!(found, map(&[("s1", "main.py=new"), ("s2", "main.py=2")]));
    assert_eq!([class.entries[0].student.marked_late, class.entries[1].student.marked_late], [true, false]);
    assert_eq!(every_way(&files[..2], &[]).1, map(&[("s1", "main.py=new")]));
}

#[test]
fn sakai() {
    let files = [
        ("One, Pat(pone)/Submission attachment(s)/main.py", "1"),
        ("One, Pat(pone)/Feedback Attachment(s)/solution.py", "ours"),
        ("One, Pat(pone)/timestamp.txt", "20260203101500000"),
        ("Red (g-1)/Adjuntos del envío/main.py", "2"),
        ("Red (g-1)/members.txt", "M&#252;ller &#55362;&#57271;, A(a3); Four, B(b4)"),
        ("Red (g-1)/timestamp.txt", "2026-02-04T10:15:00Z"),
        ("Two, Sam(stwo)/comments.txt", ""),
        ("grades.csv", ""),
    ];
    let (class, found) = every_way(&files, &[]);
    assert_eq!(found, map(&[("g-1", "main.py=2"), ("pone", "main.py=1")]));
    assert_eq!(class.entries[0].student.members[0].name.as_deref(), Some("Müller 𠮷, A"));
    assert_eq!(class.entries[0].student.members[1].id.as_deref(), Some("b4"));
    assert_eq!(class.entries[1].student.submitted.unwrap().to_string(), "2026-02-03T10:15:00Z");
}

#[test]
fn classroom_and_autolab() {
    let wanted = map(&[("p-one", "a.py=1"), ("p-two", "a.py=2")]);
    let listed =
        [("cs-lab-p-one/a.py", "1"), ("cs-lab-p-two/a.py", "2"), ("scores.csv", "username,score\np-one,\nP-Two,")];
    assert_eq!(every_way(&listed, &[]).1, wanted);
    let found = |files: &[(&str, &str)]| contents(&intake::class(folder(files).path()).unwrap(), &[]);
    assert_eq!(found(&[("lab-submissions/lab-p-one/a.py", "1"), ("lab-submissions/lab-p-two/a.py", "2")]), wanted);
    let clones =
        |a: &str, b: &str| found(&[(&format!("{a}/.git/HEAD"), ""), (&format!("{b}/.git/HEAD"), "")]).into_keys();
    assert!(clones("lab-3-pat", "lab-3-sam-2").eq(["pat", "sam-2"]));
    assert!(clones("student-1", "student-2").eq(["student-1", "student-2"]));
    let versions = [("a_b@example.edu_9_main.c", "old"), ("a_b@example.edu_10_main.c", "new")];
    assert_eq!(every_way(&versions, &[]).1, map(&[("a_b@example.edu", "main.c=new")]));
}

#[test]
fn a_download_of_an_unknown_lms_is_refused_unless_it_is_marked_plain() {
    let unknown: [&[&str]; 5] = [
        &["Pat One 2026-02-03 10-15/a.py", "Pat One 2026-02-04 11-00/a.py"],
        &["pone_attempt_1.py", "pone_attempt_2.py"],
        &["Pat One/Attempt 1/a.py", "Pat One/Attempt 2/a.py"],
        &["Lab 3/One, Pat/a.py", "Lab 3/Two, Sam/a.py"],
        &["One_Pat_88213/a.py", "index.html"],
    ];
    for names in unknown {
        let dir = folder(&names.iter().map(|&name| (name, "")).collect::<Vec<_>>());
        assert!(intake::class(dir.path()).unwrap_err().to_string().contains("looks like a download"), "{names:?}");
        fs::write(dir.path().join(".plain"), "").unwrap();
        assert!(intake::class(dir.path()).is_ok());
    }
    let plain = folder(&[("submission_1.py", ""), ("submission_2.py", ""), ("grades.csv", "")]);
    assert_eq!(intake::class(plain.path()).unwrap().entries.len(), 2);
}
