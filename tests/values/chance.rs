//! Games of chance: the instructor chooses the draws, and a program may make them in any way.

use framegrade::internal::files;
use framegrade::internal::results::Submission;
use framegrade::internal::testing::can_run;
use predicates::str::contains;

use crate::common::Folder;

const GUESSING: &str = include_str!("../../examples/guessing/solution.py");
const HANGMAN: &str = include_str!("../../examples/hangman/solution.py");

const GUESSING_IN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    srand(time(0));
    int secret = DRAW, guess = -1, guesses = 0;
    puts("I am thinking of a number from 1 to 100.");
    for (; guess != secret; guesses++) {
        printf("Your guess: ");
        if (scanf("%d", &guess) != 1) return 1;
        if (guess != secret) puts(guess < secret ? "Too low." : "Too high.");
    }
    printf("Correct! Number of guesses: %d\n", guesses);
}
"#;

const ROCK: &str = r#"import random
moves = ["rock", "paper", "scissors"]
while True:
    #EARLY
    player = input("Your move: ")
    if player not in moves:
        print("That is no move.")
        continue
    computer = random.choice(moves)
    print("The computer chose", computer)
    lead = (moves.index(player) - moves.index(computer)) % 3
    print(["It is a tie.", "You win.", "You lose."][lead])
    if lead:
        break
"#;
const ROCK_CASES: [&str; 7] = [
    "=== draws scissors\nrock",
    "=== draws paper\nrock",
    "=== draws rock\npaper",
    "=== draws scissors\npaper",
    "=== draws rock\nscissors",
    "=== draws scissors paper\nscissors\nscissors",
    "=== draws rock paper\nlizard\nrock\nscissors",
];

fn example(name: &str) -> Folder {
    let (folder, from) = (Folder::new(), format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR")));
    files::write(&files::read(from.as_ref()).unwrap(), &folder.path().join("lab")).unwrap();
    folder
}

/// An assignment of 10 points that is not recorded yet.
fn unrecorded((name, reference): (&str, &str), scripts: &[&str]) -> Folder {
    let (folder, cases) = (Folder::new(), Vec::from_iter((0..scripts.len()).map(|n| format!("c{n}"))));
    for (case, script) in cases.iter().zip(scripts) {
        folder.write(&format!("lab/cases/{case}.in"), format!("{script}\n"));
    }
    let rubric = format!(
        "format = 2\nname = 'lab'\nreference = {{ source = '{name}' }}\n\
         item = [{{ id = 'all', title = 'All', points = 10, cases = {cases:?} }}]"
    );
    folder.write("lab/assignment.toml", rubric).write(&format!("lab/{name}"), reference);
    folder
}

fn lab(reference: (&str, &str), scripts: &[&str]) -> Folder {
    let folder = unrecorded(reference, scripts);
    folder.command("record lab").assert().success();
    folder
}

/// A result in short: `10`, `8 Your program draws …`, `wrong` for lost cases, or `review`.
fn outcome(result: &Submission) -> String {
    let of_draw = result.mistakes.iter().find(|mistake| mistake.criterion.starts_with("draw-"));
    match (result.status.name(), of_draw) {
        ("needs-review", _) => "review".into(),
        ("graded", _) if !result.failed_cases.is_empty() => "wrong".into(),
        ("graded", Some(mistake)) => format!("{} {}", result.score.unwrap(), mistake.summary),
        ("graded", None) => result.score.unwrap().to_string(),
        (status, _) => format!("{status}: {:?}", result.reason),
    }
}

/// Grades programs as one class. Each has its extension, its source and how its [`outcome`] must start.
fn assert_outcomes(folder: &Folder, programs: &[(&str, String, &str)]) {
    for (number, (extension, source, _)) in programs.iter().enumerate() {
        folder.write(&format!("class/{number:02}/Main.{extension}"), source);
    }
    folder.command("grade lab class --out out").assert().success();
    let results = folder.results("out").submissions;
    assert_eq!(results.len(), programs.len());
    let surprise = |(result, (_, source, wanted)): (&Submission, &(&str, String, &str))| {
        let found = outcome(result);
        (!found.starts_with(wanted))
            .then(|| format!("{source}\nwanted `{wanted}`, and got `{found}`: {:?}", result.reason))
    };
    let surprises: Vec<String> = results.iter().zip(programs).filter_map(surprise).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
}

fn guessing(draw: &str, outcome: &'static str) -> (&'static str, String, &'static str) {
    ("py", GUESSING.replace("random.randint(1, 100)", draw), outcome)
}

#[test]
fn a_secret_may_be_drawn_in_any_way_and_its_range_is_checked() {
    let in_loop = "    guesses += 1\n";
    assert_outcomes(
        &example("guessing"),
        &[
            guessing("random.seed(7) or random.randrange(100) + 1", "10"),
            guessing("int(random.random() * 100) + 1", "10"),
            guessing("round(random.random() * 99) + 1", "10"),
            guessing("random.choice(list(range(1, 101)))", "10"),
            guessing("list(range(1, 101)); random.shuffle(secret); secret = secret.pop()", "10"),
            guessing("random.randint(0, 9999) % 100 + 1", "10"),
            guessing("0\nwhile not secret: secret = random.randint(0, 100)", "10"),
            guessing("[random.choice(['Hi', 'Ho']), random.randint(1, 100), random.randint(1, 100)][2]", "10"),
            guessing(
                "random.randint(0, 100)",
                "8 Your program draws numbers from 0 to 100. It must draw from 1 to 100.",
            ),
            guessing("random.randrange(1, 100)", "8 Your program draws numbers from 1 to 99."),
            guessing("random.randrange(100)", "8 Your program draws numbers from 0 to 99."),
            guessing("random.randint(1, 10)", "8 Your program draws numbers from 1 to 10."),
            guessing("int(random.random() * 101)", "8 Your program draws numbers from 0 to 100."),
            guessing("int(random.random() * 99) + 1", "8 Your program draws numbers from 1 to 99."),
            guessing("int(random.random() * 90) + 10", "8 Your program draws numbers from 10 to 99."),
            guessing("73", "7 Your program always plays with `73`."),
            guessing("random.randint(1, 100)\nsecret = 73", "7 Your program always plays with `73`."),
            guessing("random.getrandbits(20) % 100 + 1", "review"),
            (
                "py",
                GUESSING.replace(in_loop, &format!("{in_loop}    secret = random.randint(1, 100)\n")),
                "6 Your program draws a new secret",
            ),
            ("py", GUESSING.replace("guesses = 0", "guesses = 1"), "wrong"),
            ("py", GUESSING.replace("guess < secret", "guess < secret - 1"), "wrong"),
        ],
    );
}

#[test]
fn other_languages_play_the_same_games() {
    let in_c = |extension, draw, outcome| (extension, GUESSING_IN_C.replace("DRAW", draw), outcome);
    let engine = "[] { std::mt19937 engine(5); return std::uniform_int_distribution<>(1, 100)(engine); }()";
    let java = r#"public class Main { public static void main(String[] arguments) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int secret = new java.util.Random(3).nextInt(101), guess = -1, guesses = 0;
        System.out.println("I am thinking of a number from 1 to 100.");
        for (; guess != secret; guesses++) {
            System.out.print("Your guess: ");
            if ((guess = in.nextInt()) != secret) System.out.println(guess < secret ? "Too low." : "Too high.");
        }
        System.out.println("Correct! Number of guesses: " + guesses); } }"#;
    let javascript = r#"const secret = Math.ceil(Math.random() * 100); let guesses = 0;
        process.stdout.write("I am thinking of a number from 1 to 100.\nYour guess: ");
        require("readline").createInterface(process.stdin).on("line", (guess) => {
            guesses++;
            if (guess == secret) console.log("Correct! Number of guesses: " + guesses), process.exit();
            process.stdout.write((guess < secret ? "Too low." : "Too high.") + "\nYour guess: ");
        });"#;
    let mut programs = vec![
        in_c("c", "rand() % 100 + 1", "10"),
        in_c("c", "(int)(rand() / (RAND_MAX + 1.0) * 100) + 1", "10"),
        in_c("c", "rand() % 100", "8 Your program draws numbers from 0 to 99."),
        in_c("c", "rand() % 101", "8 Your program draws numbers from 0 to 100."),
        in_c("c", "rand()", "8 Your program does not bring its random number into the range"),
        in_c("c", "rand() % 99 + 1", "8 Your program draws numbers from 1 to 99."),
        ("cpp", format!("#include <random>\n{}", GUESSING_IN_C.replace("DRAW", engine)), "10"),
        ("java", java.into(), "8 Your program draws numbers from 0 to 100."),
    ];
    let has_node = std::process::Command::new("node").arg("--version").output().is_ok();
    programs.extend(can_run(has_node, "Node").then(|| ("js", javascript.into(), "10")));
    assert_outcomes(&example("guessing"), &programs);
}

#[test]
fn a_reference_in_c_is_given_the_value_of_rand() {
    let reference = GUESSING_IN_C.replace("DRAW", "rand() % 100 + 1");
    let scripts = ["=== draws 12\n50\n12\n13", "=== draws 1263\n64", "=== draws 99\n7\n100", "=== draws 0\n3\n2\n1"];
    assert_outcomes(
        &lab(("ref.c", &reference), &scripts),
        &[
            ("c", reference.clone(), "10"),
            guessing("random.randint(1, 100)", "10"),
            guessing(
                "random.randint(0, 100)",
                "8 Your program draws numbers from 0 to 100. It must draw from 1 to 100.",
            ),
        ],
    );
}

#[test]
fn options_may_stand_in_any_order_but_one_order_must_hold() {
    let rock = |draw: &str, outcome| ("py", ROCK.replace("random.choice(moves)", draw), outcome);
    let by_number = "['paper', 'scissors', 'rock'][random.randint(0, 2)]";
    let early =
        ROCK.replace("computer = random.choice(moves)", "").replace("#EARLY", "computer = random.choice(moves)");
    let programs = [
        rock("random.choice(['scissors', 'rock', 'paper'])", "10"),
        rock("{'R': 'rock', 'P': 'paper', 'S': 'scissors'}[random.choice('SRP')]", "10"),
        rock(by_number, "10"),
        rock("moves[:]; random.shuffle(computer); computer = computer[0]", "10"),
        rock("['paper', 'rock', 'scissors'][int(random.random() * 3)]", "10"),
        rock("moves[min(random.randint(0, 3), 2)]", "10"),
        ("py", early, "10"),
        rock("random.choice(['rock', 'paper'])", "8 Your program never picks `scissors`."),
        ("py", ROCK.replace("chose\", computer", "chose\", random.choice(moves)"), "review"),
        rock("moves[random.randrange(2)]", "8 Your program never picks `scissors`."),
        rock("moves[random.randint(0, 3)]", "8 Your program can also pick something else."),
        (
            "py",
            ROCK.replace("random.choice(moves)", by_number).replace("win.\", \"You lose", "lose.\", \"You win"),
            "wrong",
        ),
    ];
    assert_outcomes(&lab(("ref.py", ROCK), &ROCK_CASES), &programs);
}

#[test]
fn the_drawn_move_is_a_value_and_the_winner_may_be_told_from_either_side() {
    let game = |moves: &str, endings: &str| {
        format!(
            "import random\nnames, pictures = ['rock', 'paper', 'scissors'], ['(__)', '[==]', '8<']\n\
             you, it = int(input('0 for rock, 1 for paper or 2 for scissors: ')), random.randint(0, 2)\n\
             {moves}\nprint({endings:?}.split('/')[(you - it) % 3])"
        )
    };
    let (named, usual) = ("print('Computer chose', names[it])", "A draw./You win!/You lose.");
    let both = "print('You picked', names[you]); print('We picked', names[it].title())";
    let scripts: Vec<String> = (0..9).map(|n| format!("=== draws {}\n{}", n / 3, n % 3)).collect();
    assert_outcomes(
        &lab(("ref.py", &game(named, usual)), &scripts.iter().map(String::as_str).collect::<Vec<_>>()),
        &[
            ("py", game(both, "Tie/Player wins/Computer wins"), "9"),
            ("py", game(named, "We are level/You win!/You lose."), "9"),
            ("py", game(named, "Tie/Computer wins/Player wins"), "wrong"),
            ("py", game(named, "A draw./You win!/Well done!"), "review"),
            ("py", game("print('You picked', names[you])", usual), "wrong"),
            ("py", game("print(pictures[you]); print(pictures[it])", usual), "review"),
        ],
    );
}

#[test]
fn a_game_may_end_in_its_own_words_and_offer_another() {
    let in_loop = |head: &str, tail: &str| {
        let body: Vec<String> = GUESSING.lines().map(|line| format!("    {line}")).collect();
        format!("while {head}:\n{}\n    {tail}\n", body.join("\n"))
    };
    assert_outcomes(
        &example("guessing"),
        &[
            ("py", in_loop("True", "pass"), "9"),
            ("py", in_loop("input('Do you want to play? (yes/no) ') == 'yes'", "pass"), "10"),
            ("py", GUESSING.replace("Correct!", "Bingo!"), "9"),
            (
                "py",
                GUESSING.replace("        break\n", "        print(f'Correct! Number of guesses: {guesses}')\n"),
                "wrong",
            ),
        ],
    );
}

#[test]
fn the_hint_after_the_last_guess_may_be_left_out_and_no_other() {
    let game = "import random\nsecret = random.randint(1, 20)\nfor left in (2, 1, 0):\n    guess = int(input('Guess: '))\n    \
                if guess == secret: print('You win!'); break\n    \
                if True: print('Too low.' if guess < secret else 'Too high.')\nelse: print('You lose.')";
    let scripts = ["=== draws 7\n3\n9\n8", "=== draws 15\n20\n10\n12", "=== draws 4\n2\n6\n4", "=== draws 11\n11"];
    assert_outcomes(
        &lab(("ref.py", game), &scripts),
        &[
            ("py", game.replace("if True", "if left"), "10"),
            ("py", game.replace("if True", "if left == 2"), "wrong"),
            ("py", game.replace("print('You lose.')", "pass"), "wrong"),
        ],
    );
}

#[test]
fn a_hint_may_point_to_the_next_guess_and_a_result_may_stand_in_a_question() {
    let hints = |low: &str, high: &str| GUESSING.replace("Too low.", low).replace("Too high.", high);
    let last = "print(f\"Correct! Number of guesses: {guesses}\")";
    assert_outcomes(
        &example("guessing"),
        &[
            ("py", hints("Try higher.", "Try lower."), "9"),
            ("py", hints("My number is bigger.", "My number is smaller."), "9"),
            ("py", hints("Try lower.", "Try higher."), "review"),
            ("py", hints("Your guess is lower.", "Your guess is higher."), "9"),
            ("py", hints("Your guess is higher.", "Your guess is lower."), "review"),
            ("py", hints("Higher!", "Lower!"), "9"),
            ("py", hints("Lower!", "Higher!"), "review"),
            ("py", hints("Higher than my number.", "Lower than my number."), "review"),
            ("py", GUESSING.replace(last, &format!("{last}; guesses == 2 and print('Not bad')")), "9"),
            ("py", GUESSING.replace(last, "input(f'You won in {guesses} tries, want to play again? (y/n) ')"), "9"),
            ("py", GUESSING.replace(last, "input(f'You won in {guesses - 1} tries, play again? (y/n) ')"), "wrong"),
            ("py", GUESSING.replace(last, &format!("print('The computer had', secret); {last}")), "9"),
            (
                "py",
                GUESSING
                    .replace("        break\n", "        break\n    input('Press Enter to continue, or type q.')\n"),
                "10",
            ),
        ],
    );
}

#[test]
fn a_secret_must_not_be_shown_and_a_wrong_count_hides_no_other_fault() {
    let (folder, draw) = (example("guessing"), "secret = random.randint(1, 100)");
    let miscounts = GUESSING.replace("guesses = 0", "guesses = 1");
    assert_outcomes(
        &folder,
        &[
            ("py", GUESSING.replace(draw, &format!("{draw}; print(secret)")), "7 Your program shows what it has drawn"),
            ("py", miscounts.clone(), "wrong"),
            ("py", miscounts.replace("guesses += 1", &format!("guesses += 1; {draw}")), "wrong"),
        ],
    );
    let results = folder.results("out").submissions;
    // The ending and each hint have the same share as the count: 1 of 2, four times 2 of 3, and 3 of 4.
    assert_eq!(results[1].score.unwrap().to_string(), "6.53");
    assert!(results[2].mistakes.iter().any(|mistake| mistake.criterion == "draw-anew"));
}

#[test]
fn a_move_may_be_asked_for_and_shown_in_the_programs_own_way() {
    let game = |ask: &str, show: &str, endings: &str| {
        format!(
            "import random\nnames, art = NAMES, ['(__)', '[==]', '8<']\n\
             you, it = {ask}, random.randrange(3)\n{show}\nprint({endings:?}.split('/')[(you - it) % 3])"
        )
    };
    let usual = |source: String| source.replace("NAMES", "['rock', 'paper', 'scissors']");
    let (ask, show) = ("names.index(input('Rock, paper or scissors? '))", "print('Computer:', names[it])");
    let (endings, moves) = ("A tie./You win!/You lose.", ["rock", "paper", "scissors"]);
    let scripts: Vec<String> = (0..9).map(|n| format!("=== draws {}\n{}", n / 3, moves[n % 3])).collect();
    let capitals = game("names.index(move) if (move := input('Move: ')) in names else 0", show, endings);
    assert_outcomes(
        &lab(("ref.py", &usual(game(ask, show, endings))), &scripts.iter().map(String::as_str).collect::<Vec<_>>()),
        &[
            ("py", usual(game(ask, "print(art[you]); print(art[it])", endings)), "9"),
            ("py", usual(game(ask, "print(art[you]); print(art[it - 1])", endings)), "review"),
            ("py", usual(game(ask, show, "A tie./You win!/I win!")), "9"),
            ("py", usual(game(ask, show, "A tie. Throw again to win./You win!/The casino wins.")), "9"),
            ("py", usual(game("int(input('Rock-1\\nPaper-2\\nScissors-3\\n: ')) - 1", show, endings)), "9"),
            ("py", capitals.replace("NAMES", "['Rock', 'Paper', 'Scissors']"), "9"),
        ],
    );
}

#[test]
fn a_total_in_the_references_prompt_raises_a_question_and_no_line_is_skipped() {
    let game = "import random\ntotal = random.randint(1, 10)\nwhile input(f'You have {total}, another card? ') == 'y':\n    \
                card = random.randint(1, 10); total += card; print('Card:', card)\nprint('Total:', total)";
    let folder = lab(("ref.py", game), &["=== draws 3 4 5\ny\ny\nn", "=== draws 9\nn", "=== draws 10 7\ny\nn"]);
    let asking = |prompt: &str| ("py", game.replace("You have {total}, another card?", prompt), "review");
    let other_keys = asking("You have {total}, hit or stand? (h/s)");
    let other_keys = ("py", other_keys.1.replace("== 'y'", "== 'h'"), "review");
    assert_outcomes(&folder, &[asking("Hit? (y/n)"), asking("Do you want a card?"), other_keys]);
    for result in folder.results("out").submissions {
        assert!(result.mistakes.iter().all(|mistake| mistake.criterion == "wording"), "{:?}", result.mistakes);
    }
}

#[test]
fn a_game_may_wait_for_enter_before_each_roll() {
    let game = "import random\nprint('Roll until you get a six.')\ndie = 0\nwhile die != 6:\n    \
                die = random.randint(1, 6)\n    print('You rolled', die)";
    let pausing = game.replace("    die = r", "    input('Press Enter to roll...')\n    die = r");
    assert_outcomes(
        &lab(("ref.py", game), &["=== draws 2 6", "=== draws 6", "=== draws 5 1 3 6"]),
        &[("py", pausing, "10")],
    );
}

#[test]
fn the_letters_of_a_picture_are_no_values() {
    let gallows = "        lives -= 1\n        print('  +--+\\n  O  |\\n /|  |')\n";
    let program = HANGMAN.replace("        lives -= 1\n", gallows);
    let scripts = [
        "=== draws lemon\no\nx\nl\nz\ne\nm\nn",
        "=== draws mango\no\nb\nc\nd\ne\nf\nh",
        "=== draws peach\np\ne\na\nc\nh",
    ];
    assert_outcomes(&lab(("ref.py", HANGMAN), &scripts), &[("py", program, "9")]);
}

#[test]
fn a_word_list_of_its_own_costs_nothing() {
    let list = r#"["apple", "banana", "cherry", "grape", "lemon", "mango", "peach"]"#;
    let own = HANGMAN.replace(list, r#"["otter", "camel", "baboon", "zebra"]"#);
    let hangman = |draw: &str, outcome| ("py", own.replace("random.choice(WORDS)", draw), outcome);
    assert_outcomes(
        &example("hangman"),
        &[
            hangman("random.choice(WORDS)", "10"),
            hangman("WORDS[random.randrange(len(WORDS))]", "10"),
            hangman("WORDS[random.randint(0, len(WORDS))]", "8 Your program can draw a place past the end"),
            hangman("WORDS[random.getrandbits(9) % 4]", "10"),
            hangman("random.choice(WORDS); hint = {word: 0 for word in WORDS}[word]", "10"),
            hangman("'giraffe'", "7 Your program always plays with `giraffe`."),
            (
                "py",
                HANGMAN
                    .replace(list, "[chr(122) * n for n in (3, 4)]")
                    .replace("choice(WORDS)", "randrange(2); word = WORDS[word]"),
                "review",
            ),
            ("py", own.replace("lives = 6", "lives = 5"), "wrong"),
        ],
    );
}

#[test]
fn play_and_probe_give_a_program_its_own_draws() {
    let folder = example("guessing");
    folder.write("right.py", guessing("random.randrange(100) + 1", "").1);
    folder.command("play lab right.py first-guess").assert().success().stdout(contains("Correct!"));
    folder.command("probe lab right.py --games 20").assert().success();
}

#[test]
fn dice_may_be_rolled_in_another_order_and_before_they_are_used() {
    let dice = "import random\nroll = lambda: random.randint(1, 6)\n#MADE\nfor _ in range(2):\n    you, me = roll(), roll()\n    \
                print('You rolled', you)\n    print('I rolled', me)";
    let programs = [
        ("py", dice.replace("you, me =", "me, you ="), "10"),
        ("py", dice.replace("#MADE", "roll(), roll()"), "10"),
        (
            "py",
            dice.replace("roll(), roll()", "roll(), random.randint(1, 5)"),
            "8 Your program draws numbers from 1 to 5.",
        ),
        ("py", dice.replace("rolled', me", "rolled', you"), "wrong"),
    ];
    assert_outcomes(
        &lab(("ref.py", dice), &["=== draws 3 6 2 1", "=== draws 5 2 4 4", "=== draws 1 4 6 3"]),
        &programs,
    );
}

#[test]
fn a_whole_deck_is_dealt_in_the_order_of_the_reference() {
    let cards = "import random\ndeck = [rank + suit for suit in 'CdHs' for rank in 'A23']\nrandom.shuffle(deck)\n\
                 for _ in range(int(input('Cards: '))): print('You get', deck.pop(0))";
    let programs = [
        ("py", cards.replace("deck = ", "random.seed(9); deck = "), "10"),
        ("py", cards.replace("pop(0)", "pop()"), "10"),
    ];
    assert_outcomes(&lab(("ref.py", cards), &["=== draws 2H\n3", "=== draws As\n2", "4"]), &programs);
}

#[test]
fn a_secret_that_all_cases_share_must_still_be_drawn() {
    let folder = lab(("ref.py", GUESSING), &["=== draws 42\n50\n42", "=== draws 42\n7\n9\n42"]);
    assert_outcomes(&folder, &[guessing("42", "7 Your program always plays with `42`.")]);
}

#[test]
fn a_reference_may_compare_a_fraction_with_a_threshold() {
    let coin = "import random\nprint('Heads' if random.random() < 0.5 else 'Tails')";
    let scripts = ["=== draws 0.1", "=== draws 0.27", "=== draws 0.31", "=== draws 0.8"];
    let other = ("py", "import random\nprint(random.choice(['Tails', 'Heads']))".into(), "10");
    assert_outcomes(&lab(("ref.py", coin), &scripts), &[other, ("py", coin.replace('<', ">"), "10")]);
    let uneven = coin.replace("0.5", "0.3");
    assert_outcomes(&lab(("ref.py", &uneven), &scripts), &[("py", uneven.clone(), "10")]);
}

#[test]
fn a_wrong_game_gets_its_line_and_its_repair() {
    let folder = example("guessing");
    let wrong = GUESSING.replace("randint(1, 100)", "randrange(100) + 1").replace("guesses = 0", "guesses = 1");
    folder.write("class/wrong.py", wrong);
    folder.command("grade lab class --out out").env_remove("FRAMEGRADE_SCORES_ONLY").assert().success();
    let result = folder.results("out").submissions.remove(0);
    assert_eq!(result.repair.map(|repair| repair.score.to_string()).as_deref(), Some("10"), "{:?}", result.mistakes);
    assert!(result.notes.is_empty(), "{:?}", result.notes);
}

#[test]
fn cases_need_no_draws_line_and_older_snapshots_no_draws() {
    let die = "import random\nprint('You rolled', random.randint(1, int(input('Sides: '))))";
    let folder = lab(("ref.py", die), &["100", "20", "1000"]);
    let programs = [
        ("py", die.replace("import random", "import random; random.seed()"), "10"),
        ("py", die.replace("random.randint(1, ", "1 + random.randrange("), "10"),
        ("py", die.replace("randint(1, ", "randint(0, "), "8 Your program draws numbers from 0 to"),
    ];
    assert_outcomes(&folder, &programs);
    for case in ["c0", "c1", "c2"] {
        let name = format!("lab/snapshots/{case}.snap");
        let text = folder.read(&name);
        folder
            .write(&name, text.split_inclusive('\n').filter(|line| !line.starts_with("=== drew")).collect::<String>());
    }
    assert_outcomes(&folder, &programs);
}

#[test]
fn a_draw_that_changes_nothing_is_not_demanded() {
    let sort =
        "import random\nitems = input().split()\nrandom.shuffle(items)\nrandom.randint(1, 5)\nprint(sorted(items))";
    let programs =
        [("py", "print(sorted(input().split()))".into(), "10"), ("py", sort.replace("(1, 5)", "(0, 9)"), "10")];
    assert_outcomes(&lab(("ref.py", sort), &["b a c", "z y x w"]), &programs);
}

#[test]
fn record_shows_the_draws_and_refuses_impossible_ones() {
    let folder = unrecorded(("ref.py", ROCK), &["=== draws paper\nrock"]);
    folder.command("record lab").assert().success().stdout(contains("the case `c0` drew paper\n"));
    folder.command("record lab --play new").write_stdin("rock\n").assert().success();
    assert_eq!(folder.read("lab/cases/new.in"), "=== draws scissors\nrock\n");
    folder.write("lab/cases/c0.in", "=== draws scissors\nrock\n");
    folder.command("check lab lab/ref.py").assert().code(2).stderr(contains("`=== draws` line has changed"));
    for (script, error) in [
        ("=== draws papr\nrock", "draws one of rock, paper, scissors, so it cannot draw `papr`"),
        ("=== draws paper rock\nrock", "makes only 1 draw, and the script gives 2"),
        ("=== draws\nrock", "c0.in:1: `=== draws` needs the values"),
        ("rock\n=== draws paper", "c0.in:2: `=== draws` is not the script's first line"),
    ] {
        folder.write("lab/cases/c0.in", script).command("record lab").assert().code(2).stderr(contains(error));
    }
}

#[test]
fn a_game_may_first_ask_for_its_range_or_its_level() {
    let asks = |head: &str, draw: &str| {
        GUESSING.replace("secret = random.randint(1, 100)", &format!("{head}\nsecret = {draw}"))
    };
    let ends = asks("a, b = int(input('Lower bound: ')), int(input('Upper bound: '))", "random.randint(a, b)");
    let level =
        |tops: &str| asks(r"n = int(input('1. Easy\n2. Hard\nLevel: '))", &format!("random.randint(1, {tops}[n - 1])"));
    let few_tries = asks(r"tries = [2, 50][int(input('1. Hard\n2. Easy\nLevel: ')) - 1]", "random.randint(1, 100)")
        .replace("while True", "while guesses < tries");
    let easy = asks("input(\"Type 'easy' or 'hard': \")", "random.randint(1, 100)");
    assert_outcomes(
        &example("guessing"),
        &[
            ("py", asks("top = int(input('Pick a number: '))", "random.randint(1, top)"), "10"),
            ("py", ends.clone(), "10"),
            ("py", level("[10, 100]"), "9"),
            ("py", easy.clone(), "10"),
            ("py", level("[10, 50]"), "review"),
            ("py", ends.replace("(a, b)", "(a, b + 1)"), "review"),
            ("py", ends.replace("(a, b)", "(a - 1, b)"), "review"),
            ("py", asks("input('Enter a number from 1 to 100: ')", "random.randint(1, 100)"), "review"),
            ("py", few_tries, "9"),
            ("py", ends.replace("guess < secret", "guess > secret"), "wrong"),
            ("py", easy.replace("(1, 100)", "(0, 100)"), "8 Your program draws numbers from 0 to 100"),
        ],
    );
}

#[test]
fn a_first_guess_is_not_taken_for_a_question_before_the_game() {
    // One more guess, made up for the first prompt, would hide that this program counts one too few.
    let miscounts = "import random\nsecret, n = random.randint(1, 100), 0\nguess = int(input('Pick a number: '))\n\
        while guess != secret:\n    guess = int(input('Too low, again: ' if guess < secret else 'Too high, again: '))\n    \
        n += 1\nprint('Correct! Number of guesses:', n)";
    let folder = example("guessing");
    assert_outcomes(&folder, &[("py", miscounts.into(), "")]);
    assert!(!folder.results("out").submissions[0].failed_cases.is_empty());
}

#[test]
fn dice_may_be_rolled_after_the_question_and_not_before_it() {
    let roll = "print('Rolled', random.randint(1, 6), random.randint(1, 6))";
    let reference = format!("import random\n{roll}\nwhile input('Again? (y/n) ') == 'y': {roll}");
    let scripts = ["=== draws 3 5\nn", "=== draws 1 6 2 2\ny\nn", "=== draws 4 1 6 5 3 2\ny\ny\nn"];
    assert_outcomes(
        &lab(("ref.py", &reference), &scripts),
        &[
            ("py", format!("import random\nwhile input('Roll the dice? (y/n) ') == 'y': {roll}"), "9"),
            ("py", format!("import random\nwhile input('1. Roll\\n2. Exit\\n> ') == '1': {roll}"), "9"),
            ("py", reference.replace("'Again? (y/n) ') == 'y'", "'Press Enter to roll, or q to quit: ') == ''"), "9"),
        ],
    );
}

#[test]
fn one_number_may_be_both_a_roll_and_the_point() {
    let game = |first: &str, next: &str| {
        format!(
            "import random\npoint = random.randint(2, 12)\n{first}\nwhile True:\n    roll = random.randint(2, 12)\n    \
             {next}\n    if roll in (7, point): break\nprint('You lose.' if roll == 7 else 'You win.')"
        )
    };
    let reference = game("print('Roll:', point); point > 7 and print('Your point is', point)", "print('Roll:', roll)");
    let scripts = ["=== draws 9 4 9", "=== draws 8 5 11 7", "=== draws 10 10", "=== draws 4 6 7", "=== draws 5 3 5"];
    assert_outcomes(
        &lab(("ref.py", &reference), &scripts),
        &[
            ("py", game("print('First throw:', point)", "print('Next throw:', roll)"), "9"),
            ("py", game("print('First throw:', point)", "print('Next throw:', roll + 1)"), "wrong"),
        ],
    );
}

#[test]
fn hidden_letters_may_have_any_mark_and_lives_must_not_rise() {
    let without_lives = HANGMAN.replace("Wrong. Lives left: {lives}", "Wrong.");
    let folder = example("hangman");
    assert_outcomes(
        &folder,
        &[
            ("py", HANGMAN.replace("\"_\"", "\"-\""), "10"),
            ("py", HANGMAN.replace("else \"_\"", "else \"*\"").replace("\" \".join", "\"\".join"), "10"),
        ],
    );
    let scripts =
        ["=== draws apple\nx\ny\na\np\nl\ne", "=== draws lemon\na\nb\nc\nd\nf\ng", "=== draws mango\nm\na\nn\ng\no"];
    let shows = |lives: &str| {
        without_lives.replace("    letter = ", &format!("    print(f'{{{lives}}}/6 lives left')\n    letter = "))
    };
    assert_outcomes(
        &lab(("ref.py", &without_lives), &scripts),
        &[("py", shows("lives"), "9"), ("py", shows("6 - lives"), "review")],
    );
}

#[test]
fn a_plain_announcement_of_the_wrong_winner_needs_no_question() {
    let says = |win: &str, loss: &str| ROCK.replace("\"You win.\", \"You lose.\"", &format!("{win:?}, {loss:?}"));
    let refuses = "[lead] if (player, computer) != ('rock', 'scissors') else 'That is not a valid entry')";
    assert_outcomes(
        &lab(
            (
                "ref.py",
                &ROCK.replace(
                    "    if player not in moves:\n        print(\"That is no move.\")\n        continue\n",
                    "",
                ),
            ),
            &ROCK_CASES[..6],
        ),
        &[
            ("py", says("The winner is: you", "The winner is: computer"), "9"),
            ("py", says("Boom, you lose, friend!", "Wow, you win, champion!"), "wrong"),
            ("py", ROCK.replace("[lead])", refuses), "wrong"),
        ],
    );
}
