//! Reads JUnit XML, whichever runner wrote it.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::model::assignment::fits;
use crate::support::escape::shorten;

const LONGEST_MESSAGE: usize = 300;

#[derive(Debug, Default, PartialEq)]
pub struct Test {
    /// Its class or file, with dots between the parts.
    pub class: String,
    pub name: String,
    /// Why it did not pass. A test that was skipped did not.
    pub failure: Option<String>,
}

impl Test {
    /// Whether a pattern names it: by its name, with or without parameters, and after as much of its class as is given.
    pub fn is_named(&self, pattern: &str) -> bool {
        let dotted = pattern.replace(".py::", ".").replace("::", ".");
        let bare = self.name.split(['[', '(', '/']).next().unwrap_or("");
        [&self.name, bare].into_iter().any(|name| {
            let whole = format!(".{}.{name}", self.class);
            let mut tails = whole.match_indices('.').map(|(at, _)| &whole[at + 1..]);
            fits(pattern, name) || tails.any(|tail| fits(&dotted, tail) || fits(&dotted.replace('/', "."), tail))
        })
    }
}

/// The tests of a report; `None` if it is damaged or cut short.
pub fn read(xml: &str) -> Option<Vec<Test>> {
    let (mut reader, mut tests) = (Reader::from_str(xml), Vec::<Test>::new());
    reader.config_mut().expand_empty_elements = true;
    // The message and the text of the failure that is being read.
    let (mut depth, mut in_case, mut failure) = (0_usize, false, None::<(String, String)>);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                depth += 1;
                match tag.name().as_ref() {
                    b"testcase" => {
                        let is_idle = ["notrun", "disabled", "skipped"].contains(&attribute(&tag, "status").as_str());
                        let failure = is_idle.then(|| "it was skipped".into());
                        tests.push(Test {
                            class: attribute(&tag, "classname"),
                            name: attribute(&tag, "name"),
                            failure,
                        });
                        in_case = true;
                    }
                    b"failure" | b"error" if in_case => failure = Some((attribute(&tag, "message"), String::new())),
                    b"skipped" if in_case => failure = Some(("it was skipped".into(), String::new())),
                    _ => {}
                }
            }
            Event::Text(text) => failure.iter_mut().for_each(|(_, all)| *all += &text.decode().unwrap_or_default()),
            Event::CData(text) => failure.iter_mut().for_each(|(_, all)| *all += &text.decode().unwrap_or_default()),
            Event::GeneralRef(name) => {
                let plain = resolve_predefined_entity(&name.decode().ok()?).unwrap_or(" ");
                failure.iter_mut().for_each(|(_, all)| *all += plain);
            }
            Event::End(tag) => {
                depth = depth.checked_sub(1)?;
                in_case &= tag.name().as_ref() != b"testcase";
                if let Some(((message, text), test)) = failure.take().zip(tests.last_mut()) {
                    test.failure.get_or_insert_with(|| in_words(&message, &text));
                }
            }
            Event::Eof => return (depth == 0).then_some(tests),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    found.and_then(|found| Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())).unwrap_or_default()
}

/// pytest and Catch2 say what matters only in the text; others have a stack trace there.
fn in_words(message: &str, text: &str) -> String {
    let raised =
        text.lines().rev().find_map(|line| line.strip_prefix("E ")).filter(|_| message == "collection failure");
    let whole = raised.unwrap_or(if message.is_empty() || text.contains("with expansion") { text } else { message });
    let lines = whole.lines().take_while(|line| !line.starts_with("\tat "));
    shorten(&lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "), LONGEST_MESSAGE).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_report_is_read_and_only_a_clean_case_passes() {
        let xml = r#"<testsuites><testsuite><testcase classname="tests.test_lab" name="test_half[7]"/>
            <testcase name="b"><failure message="1 &lt; 2">trace</failure></testcase>
            <testcase name="c"><error>a &amp; b</error></testcase><testcase name="d"><skipped/></testcase>
            <testcase name="e" status="notrun"/></testsuite></testsuites>"#;
        let tests = read(xml).unwrap();
        let failures: Vec<_> = tests.iter().map(|test| test.failure.as_deref()).collect();
        assert_eq!(failures, [None, Some("1 < 2"), Some("a & b"), Some("it was skipped"), Some("it was skipped")]);
        for pattern in ["test_half", "test_half[7]", "test_h*", "test_lab.*", "tests/test_lab.py::test_half", "*"] {
            assert!(tests[0].is_named(pattern), "{pattern}");
        }
        assert!(!tests[0].is_named("half") && !tests[0].is_named("test_half[8]"));
        assert_eq!(read(&xml[..xml.find("</testsuite>").unwrap()]), None);
    }
}
