//! Reads the little that a build must know of a source file. It runs on every file, so it builds no syntax tree.

/// `text` with comments and literals blanked out, every byte at its old place.
pub fn code(text: &str) -> String {
    let (bytes, mut code, mut at) = (text.as_bytes(), String::with_capacity(text.len()), 0);
    while at < bytes.len() {
        match skipped(text, at) {
            0 => {
                code.push(if bytes[at].is_ascii() { bytes[at].into() } else { '_' });
                at += 1;
            }
            length => {
                code.extend(bytes[at..at + length].iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
                at += length;
            }
        }
    }
    code
}

/// The length of the comment or literal that starts at byte `at`, or 0.
fn skipped(text: &str, at: usize) -> usize {
    let rest = &text.as_bytes()[at..];
    let through =
        |from: usize, end: &str| text[at + from..].find(end).map_or(rest.len(), |found| from + found + end.len());
    match rest {
        [b'/', b'/', ..] => through(2, "\n"),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', b'"', b'"', ..] => through(3, "\"\"\""),
        [b'"', ..] if text[..at].ends_with('R') => match rest.iter().take(18).position(|&byte| byte == b'(') {
            Some(open) => through(open, &format!("){}\"", &text[at + 1..at + open])),
            None => quoted(rest),
        },
        [b'"', ..] => quoted(rest),
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => quoted(rest),
        _ => 0,
    }
}

/// The length of the quoted literal at the start of `rest`, which ends with its line at the latest.
fn quoted(rest: &[u8]) -> usize {
    let mut at = 1;
    while at < rest.len() && rest[at] != rest[0] && rest[at] != b'\n' {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(rest.len())
}

/// The words and other characters of `code`, each with its place.
pub fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = code[at..].trim_start();
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(rest.len());
        let (start, length) = (code.len() - rest.len(), word.max(rest.chars().next()?.len_utf8()));
        at = start + length;
        Some((start, &rest[..length]))
    })
}

/// Where `code` defines a function `main` outside all braces, as C, C++ and Rust do.
pub fn main_at(code: &str) -> Option<usize> {
    let mut tokens = tokens(code).peekable();
    let mut line_start = true;
    let mut depth = 0_usize;
    while let Some((at, token)) = tokens.next() {
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            // Conditional code can unbalance the braces, so the usual spelling counts at any depth.
            "main" if (depth == 0 || line_start) && tokens.peek().is_some_and(|(_, next)| *next == "(") => {
                match tokens.find(|(_, token)| matches!(*token, "{" | ";")) {
                    Some((_, "{")) => return Some(at),
                    _ => continue,
                }
            }
            _ => {}
        }
        line_start = token == "int" && code[..at].ends_with('\n');
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::languages::Language;

    #[test]
    fn only_a_definition_is_a_main() {
        let has = |text| main_at(&code(text)).is_some();
        assert!(has("char q='\"'; int n=1'000; int\nmain (int c, char **v)\n// go\n{}"));
        assert!(!has("// int main() {}\n/* int main() {} */ auto s = R\"x(\nint main() {})x\"; int main();"));
        assert!(!has("struct Game { void main() {} };"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_text_keeps_its_places(text in r#"(#include|main|class|package|[ \n"'<>(){}/*\\R;éa])*"#) {
            let code = code(&text);
            prop_assert_eq!(code.len(), text.len());
            for language in Language::all().filter(|language| !language.about().is_interpreted) {
                prop_assert!(!language.has_entry(&text) || text.contains("main"));
            }
        }
    }
}
