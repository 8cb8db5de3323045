//! However a class is shuffled, renamed and regrouped, no grade goes to another person.

use framegrade::internal::intake;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Few enough that two students often share one.
const NAMES: [(&str, &str); 9] = [
    ("Pat", "One"),
    ("Sam", "Two"),
    ("Zoë", "O'Three"),
    ("One", "Pat"),
    ("Ann Marie", "Four"),
    ("Ann", "Four"),
    ("Kim", "Five-Six"),
    ("学", "生"),
    ("Lee", "Seven"),
];
/// Some look like ids or like people, and some differ only in what a file's name cannot hold.
const TEAMS: [&str; 10] = ["1", "2", "3", "Team_1", "Team 1", "team_2", "Pat One", "C++", "C#", "Rot & Blau"];

/// Every sort of id is drawn from the same few numbers, so that all sorts collide.
#[derive(Debug, Clone)]
struct Person {
    number: usize,
    lms_number: usize,
    name: (&'static str, &'static str),
    /// The number of their team, which is also its place in [`TEAMS`].
    team: usize,
    hands_in: bool,
}

fn class() -> impl Strategy<Value = Vec<Person>> {
    let numbers = || Just((1..=9).collect::<Vec<usize>>()).prop_shuffle();
    let each =
        prop::collection::vec((prop::sample::select(&NAMES[..]), 1..=TEAMS.len(), prop::bool::weighted(0.8)), 3..8);
    (each, numbers(), numbers()).prop_map(|(each, numbers, lms_numbers)| {
        let person = |(at, (name, team, hands_in))| Person {
            number: numbers[at],
            lms_number: lms_numbers[at],
            name,
            team,
            hands_in,
        };
        each.into_iter().enumerate().map(person).collect()
    })
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Lms {
    Moodle,
    MoodleTeams,
    TranslatedTeams,
    Canvas,
    CanvasGroups,
    Brightspace,
    Sakai,
    Schoology,
    Blackboard,
}

impl Lms {
    const ALL: [Self; 9] = [
        Self::Moodle,
        Self::MoodleTeams,
        Self::TranslatedTeams,
        Self::Canvas,
        Self::CanvasGroups,
        Self::Brightspace,
        Self::Sakai,
        Self::Schoology,
        Self::Blackboard,
    ];

    /// What the person's work must earn. No two works earn the same.
    fn score(self, person: &Person) -> usize {
        if matches!(self, Self::MoodleTeams | Self::TranslatedTeams | Self::CanvasGroups) {
            person.team
        } else {
            person.number
        }
    }

    fn file(self, person: &Person) -> String {
        let Person { number, lms_number, name: (first, last), team, .. } = person;
        let canvas = |name: String| {
            let name: String = name.to_lowercase().chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
            format!("{name}_{lms_number}_50{lms_number}_a.py")
        };
        match self {
            Self::Moodle => format!("{first} {}_{lms_number}_assignsubmission_file/a.py", last.replace('\'', "")),
            Self::MoodleTeams | Self::TranslatedTeams => {
                format!("{}_{team}_assignsubmission_file/a.py", TEAMS[team - 1].replace('_', " ").replace('&', "amp;"))
            }
            Self::Canvas => canvas(format!("{last}{first}")),
            Self::CanvasGroups => canvas(TEAMS[team - 1].into()),
            Self::Brightspace => format!("{lms_number}-5 - {first} {last} - Feb 3, 2026 915 AM/a.py"),
            Self::Sakai => format!("Lab/{last}, {first}({number})/Submission attachment(s)/a.py"),
            Self::Schoology => format!("{last}, {first} - {number}/Revision 1 - On time/a.py"),
            Self::Blackboard => format!("Lab_{number}_attempt_2026-02-03-10-15-00_a.py"),
        }
    }

    /// The format, the titles, and the person's row up to the grade, which comes last.
    fn sheet(self, person: &Person) -> (&'static str, &'static str, String) {
        let Person { number, lms_number, name: (first, last), team, .. } = person;
        let (participant, team) = (format!("Participant {lms_number},{first} {last},{number}"), TEAMS[team - 1]);
        match self {
            Self::Moodle => ("moodle", "Identifier,Full name,ID number", participant),
            Self::MoodleTeams => ("moodle", "Identifier,Full name,ID number,Group", format!("{participant},{team}")),
            Self::TranslatedTeams => {
                ("moodle", "Auðkenni,Nafn,Staða,Hópur", format!("Þátttakandi {lms_number},{first} {last},x,{team}"))
            }
            Self::Canvas | Self::CanvasGroups => {
                ("canvas", "Student,ID,SIS User ID", format!("\"{last}, {first}\",{lms_number},{number}"))
            }
            Self::Brightspace => {
                ("brightspace", "OrgDefinedId,Last Name,First Name", format!("#{number},{last},{first}"))
            }
            Self::Sakai => ("sakai", "Display ID,ID,Last Name,First Name", format!("{number},{number},{last},{first}")),
            Self::Schoology => ("schoology", "First Name,Last Name,Unique User ID", format!("{first},{last},{number}")),
            Self::Blackboard => (
                "blackboard",
                "Last Name,First Name,Username,Student ID",
                format!("{last},{first},{number},{lms_number}"),
            ),
        }
    }
}

/// Each person's cell, and the remarks. A program's text is its score, so nothing has to run.
fn upload(lms: Lms, class: &[Person], with_roster: bool) -> (Vec<String>, String) {
    let folder = Folder::new();
    for person in class.iter().filter(|person| person.hands_in) {
        folder.write(&format!("class/{}", lms.file(person)), lms.score(person).to_string());
    }
    let mut download = intake::class(&folder.path().join("class")).unwrap();
    if with_roster {
        let rows = class.iter().map(|Person { number, name: (first, last), .. }| format!("{number},{first} {last}\n"));
        folder.write("roster.csv", format!("id,name\n{}", rows.collect::<String>()));
        intake::roster(&folder.path().join("roster.csv")).unwrap().match_class(&mut download);
    }
    let results = download.entries.iter().map(|entry| {
        let text = entry.open(&[]).unwrap().files.unwrap().values().next().unwrap().text();
        let mut result = submission(&entry.id, "graded", text.parse().ok());
        result["student"] = json!(entry.student);
        result
    });
    let (format, titles, _) = lms.sheet(&class[0]);
    let rows: String = class.iter().map(|person| lms.sheet(person).2 + ",\n").collect();
    let stored = Stored::new(json!({"submissions": results.collect::<Vec<_>>()}));
    let done = stored.fill(format, format!("{titles},Grade\n{rows}"), &["--column", "Grade"]);
    let (out, remarks) = (String::from_utf8_lossy(&done.get_output().stdout), &done.get_output().stderr);
    let cells =
        (1..=class.len()).map(|row| out.lines().nth(row).and_then(|line| line.rsplit(',').next()).unwrap_or("").into());
    (cells.collect(), String::from_utf8_lossy(remarks).into())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, max_shrink_iters: 10, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_grade_goes_to_its_owner_or_is_listed(mut class in class(), with_roster: bool) {
        class[0].hands_in = true;
        for lms in Lms::ALL {
            let (cells, remarks) = upload(lms, &class, with_roster);
            for (person, cell) in class.iter().zip(&cells) {
                let earned = class.iter().any(|other| other.hands_in && lms.score(other) == lms.score(person));
                prop_assert!(cell.is_empty() || earned && *cell == lms.score(person).to_string(), "{lms:?}: {person:?} got {cell}");
                let may_doubt = !matches!(lms, Lms::Moodle | Lms::Canvas | Lms::Sakai | Lms::Schoology | Lms::Blackboard);
                let listed = may_doubt && (remarks.contains("not in it") || remarks.contains("no row matches"));
                prop_assert!(!person.hands_in || !cell.is_empty() || listed, "{lms:?}: {person:?} got nothing: {remarks}");
            }
            let reversed: Vec<Person> = class.iter().rev().cloned().collect();
            prop_assert!(upload(lms, &reversed, with_roster).0.iter().rev().eq(&cells), "{lms:?}");
        }
    }
}
