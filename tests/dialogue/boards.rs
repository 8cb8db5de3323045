//! Following a game of marks: the two example assignments, and programs that cannot be followed.

use framegrade::internal::files;
use predicates::str::contains;

use crate::common::{Folder, assert_samples_score_as_written, framegrade};

fn example(name: &str) -> String {
    format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn every_sample_is_followed_and_pays_once_for_its_mistake() {
    for name in ["tic-tac-toe", "connect-four"] {
        for result in assert_samples_score_as_written(&example(name)) {
            assert_eq!(result.status.name(), "graded", "{}: {:?}", result.id, result.reason);
            assert!(result.mistakes.len() <= 1, "{}: {:#?}", result.id, result.mistakes);
            let summary = result.mistakes.first().map_or("", |mistake| &mistake.summary);
            assert_eq!(summary.contains("name the player who moved"), result.id == "wrong-winner", "{summary}");
        }
    }
    framegrade().arg("test").arg(example("connect-four")).assert().success();
}

/// The sample `numbered-cells`, changed to play the second side itself.
fn with_opponent(source: &str) -> String {
    source.replace("player = 3 - player;", "int own = 8; while (owner[own]) own--; owner[own] = 2; moves++;")
}

#[test]
fn snapshots_without_a_layout_still_hold_and_grade() {
    let (folder, mut pack) = (Folder::new(), files::read(example("tic-tac-toe").as_ref()).unwrap());
    for file in pack.values_mut() {
        let text = file.text();
        *file = files::File::new(
            text.split_inclusive('\n').filter(|line| !line.starts_with("=== layout")).collect::<String>(),
        );
    }
    files::write(&pack, &folder.path().join("old")).unwrap();
    folder.command("test old").assert().success();
    folder.command("check old old/samples/keypad-and-rematch").assert().success();
    let opponent = with_opponent(&folder.read("old/samples/numbered-cells/main.c"));
    let checked = folder.write("opponent.c", opponent).command("check old opponent.c").assert();
    checked.code(1).stdout(predicates::str::contains("no way was found"));
}

#[test]
fn a_program_that_is_not_understood_needs_review_and_one_line_settles_it() {
    let folder = Folder::new();
    let base = std::fs::read_to_string(example("tic-tac-toe/samples/numbered-cells/main.c")).unwrap();
    let keys = r#"char key; if (scanf(" %c", &key) != 1) return 0;
        const char *keys = "qweasdzxc", *at = strchr(keys, key); square = at ? at - keys + 1 : 0;"#;
    folder.write("class/keys.c", base.replace(r#"if (scanf("%d", &square) != 1) return 0;"#, keys));
    folder.write("class/opponent.c", with_opponent(&base));
    let grade = format!("grade {} class --out out", example("tic-tac-toe"));
    folder.command(&grade).assert().success();
    for result in folder.results("out").submissions {
        assert_eq!(result.status.name(), "needs-review", "{}", result.id);
        assert!(result.reason.as_ref().unwrap().contains("enter a number:`, no way was found"), "{:?}", result.reason);
    }
    let told = r#"prompt = [{ when = "number", asks = "move", type = ["{cell:q w e a s d z x c}"] }]"#;
    folder.write("policy.toml", format!("format = 1\n[[dialect]]\nstudent = \"keys\"\n{told}\n"));
    folder.command(&format!("{grade} --policy policy.toml")).assert().success();
    let keys = &folder.results("out").submissions[0];
    assert_eq!((keys.status.name(), keys.score.unwrap().hundredths()), ("graded", 2000), "{:#?}", keys.mistakes);

    folder.write("policy.toml", folder.read("policy.toml").replace("{cell:", "{sell:"));
    folder.command(&format!("{grade} --policy policy.toml")).assert().code(2).stderr(contains("lacks {row}"));
}
