//! Built-in replies to the questions that any board game may ask, such as which mark to play. An assignment needs no
//! rules for these.

use std::sync::LazyLock;

use crate::model::assignment::{GridShape, Pattern, ReplyRule};
use crate::play::dialogue::pattern;

/// Words of a prompt for a move.
const MOVE: &str = r"\brow\b|\bcol(umn)?\b|position|where|square|\bcell|\bbox|\bmove|\bspot|\bslot|\bplace\b|coord";

pub static MOVES: LazyLock<Pattern> = LazyLock::new(|| pattern(&format!(r"{MOVE}|\bturn\b|\d\s*(-|to)\s*\d")));
/// Two patterns for the menu entry that starts a game between two people. The entry must match the first and not the
/// second.
pub static ONWARD: LazyLock<[Pattern; 2]> = LazyLock::new(|| {
    let alone = r"comp|\bai\b|\bbot|\bcpu|single|solo|\b(one|1).?player|how to|rules|instruc|quit|exit";
    [pattern(r"two|2.?p|friend|human|pvp|multi|duo|play|start|begin|new game"), pattern(alone)]
});
/// Words with which a game that is over offers another.
pub static REMATCH: LazyLock<Pattern> =
    LazyLock::new(|| pattern(r"(play|go|start) ag|rematch|(another|new|more) (game|round|match)|restart|replay"));

pub struct Customs {
    pub pause: ReplyRule,
    /// Some programs ask for the mark with each move.
    pub mark: ReplyRule,
    /// Questions before the first move.
    pub opening: Vec<ReplyRule>,
    /// What the first player answers, and what the second answers then.
    pairs: Vec<[String; 2]>,
}

impl Customs {
    pub fn new(shape: &GridShape) -> Self {
        let rule = |name: &str, when: &str, unless: Option<&str>, replies: &[&str]| ReplyRule {
            name: name.to_owned(),
            when: pattern(when),
            unless: unless.map(pattern),
            replies: replies.iter().map(|reply| (*reply).to_owned()).collect(),
        };
        let mark = |role: usize| shape.symbols.iter().flat_map(|all| all.chars().nth(role)).collect::<String>();
        let (first, second) = (mark(1), mark(2));
        let either = format!(r"\b{}\W+(or\W+)?{}\b", regex::escape(&first), regex::escape(&second));
        let marks = format!(r"\b(symbol|mark(er)?|sign|token|piece|character|colou?r)\b|{either}");
        let (rows, columns) = (shape.rows.to_string(), shape.columns.to_string());
        let opening = vec![
            rule("name", r"\b(nick|user)?names?\b", None, &["Ann"]),
            rule("mark", &marks, Some(MOVE), &[&first, &first.to_lowercase()]),
            rule("players", r"(how many|number of) (\w+ )?players", None, &["2"]),
            rule("width", r"width|length|(how many|number of) col", None, &[&columns]),
            rule("size", r"size|dimension|height|(how many|number of) rows", None, &[&rows]),
        ];
        let pause = r"(press|hit|push|tap)\W+(the\W+)?(enter|return|any ?key|a key)|(enter|any key) to (cont|start)";
        let mark = rule("mark", &either, Some(MOVES.as_str()), &[&first]);
        let lower = [first.to_lowercase(), second.to_lowercase()];
        let pairs = vec![["Ann".into(), "Bob".into()], [first, second], lower];
        Self { pause: rule("pause", pause, Some(MOVE), &["", "c"]), mark, opening, pairs }
    }

    /// What the second player answers where the first answered `reply`.
    pub fn second(&self, reply: &str) -> Option<&String> {
        self.pairs.iter().find(|[first, _]| first == reply).map(|[_, second]| second)
    }
}
