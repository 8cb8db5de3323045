//! Rosters as people save them, and who of them handed in nothing.

use super::*;

fn missing(roster: impl AsRef<[u8]>, children: &[&str]) -> Vec<String> {
    let class = folder(&children.iter().map(|&name| (name, "")).collect::<Vec<_>>());
    let roster = intake::roster(&folder(&[("roster.csv", roster)]).path().join("roster.csv")).unwrap();
    let (missing, _) = roster.match_class(&mut intake::class(class.path()).unwrap());
    missing.iter().map(|student| student.called().into()).collect()
}

#[test]
fn every_way_to_save_a_roster_gives_the_same_students() {
    let utf16: Vec<u8> =
        "\u{feff}Name\tID\r\nZoë\ts1\r\nTwo\ts2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ways: [&[u8]; 11] = [
        b"name, id\n \"One, S\", =\"s1\"\r\"Two, S\", \"s2\"",
        "sep=§\nname§id\n\"a§b\"§s1\nc§s2".as_bytes(),
        b"name|id\nOne, S|s1\nTwo, S|s2\n\x1a",
        b"s1\ns2",
        b"\xef\xbb\xbfS1\r\n\r\n s2 \r\ns2\r\n",
        b"# spring\ns1,Student One\ns2,Student Two\n",
        b"Spring term\n\nname;id\nOne, Zo\xeb;s1\n;\nTwo, Student;s2\n",
        b"sep=;\nSTUDENT_ID;x\ns1;1\ns2;2\n",
        b"\"Last Name\",\"First Name\",\"Username\",\"Student ID\"\nOne,Student,s1,11\nTwo,Student,s2,12\n",
        b"id,email\nx,s1@example.edu\ns2,s2@example.edu\n",
        &utf16,
    ];
    for roster in ways {
        assert_eq!(missing(roster, &["s1.c"]), ["s2"], "{}", String::from_utf8_lossy(roster));
    }
}

#[test]
fn a_gradebook_is_a_roster() {
    let canvas =
        "Student,ID,SIS Login ID,Section\n    Points Possible,,,\n\"One, Student\",41,s1,A\n\"One, Student\",42,s2,A\n";
    assert_eq!(missing(canvas, &["onestudent_42_7_main.c"]), ["41"]);
    assert_eq!(missing(canvas, &["s1.c"]), ["42"]);
    let moodle =
        "ID,Vollständiger Name,Status,Bewertung\nTeilnehmer/in7731,Student One,,\nTeilnehmer/in7732,Student Two,,\n";
    assert_eq!(missing(moodle, &["Student One_7731_assignsubmission_file_a.c"]), ["7732"]);
    let teams = "Identifier,Full name,Group\nParticipant 5,One,Red\nParticipant 6,Two,Red\nParticipant 7,Three,Blue\n";
    assert_eq!(missing(teams, &["Red_7_assignsubmission_file_a.c"]), ["7 (roster)"]);
}

#[test]
fn names_do_where_ids_are_lacking() {
    assert_eq!(missing("Zoë One\nStudent Two\n", &["onezoë_41_7_main.c"]), ["Student Two"]);
    assert_eq!(missing("Name\n\"One, Zoe\"\nStudent Two\n", &["Zoë One_7_assignsubmission_file_a.c"]), ["Student Two"]);
}

#[test]
fn an_empty_roster_or_a_workbook_is_refused() {
    let dir = folder(&[("a.csv", b"id,name\n".to_vec()), ("b.xlsx", zip(&[("xl/workbook.xml", "")]))]);
    let error = |name: &str| intake::roster(&dir.path().join(name)).unwrap_err().to_string();
    assert!(error("a.csv").contains("names no student"));
    assert!(error("b.xlsx").contains("save it as CSV"));
}
