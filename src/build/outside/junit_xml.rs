//! Reads JUnit XML, whichever runner wrote it.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Outcome, Test};
use crate::support::escape::shorten;

const LONGEST_MESSAGE: usize = 300;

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
                        let outcome = if is_idle { Outcome::Skipped } else { Outcome::Passed };
                        tests.push(Test {
                            outcome,
                            ..Test::named(&attribute(&tag, "classname"), &attribute(&tag, "name"))
                        });
                        in_case = true;
                    }
                    b"failure" | b"error" if in_case => failure = Some((attribute(&tag, "message"), String::new())),
                    b"skipped" if in_case => tests.last_mut()?.record(Outcome::Skipped),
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
                    test.record(Outcome::Failed(in_words(&message, &text)));
                }
            }
            Event::Eof => return (depth == 0).then_some(tests),
            _ => {}
        }
    }
}

pub fn attribute(tag: &BytesStart<'_>, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    found.and_then(|found| Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())).unwrap_or_default()
}

/// A one-line reason for a failure, from its `message` attribute or its `text`. The message is preferred, since most
/// runners put a stack trace in the text. Catch2's assertions and pytest's collection errors are explained only in the
/// text.
pub fn in_words(message: &str, text: &str) -> String {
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
        let outcomes: Vec<_> = tests.into_iter().map(|test| test.outcome).collect();
        let failed = |why: &str| Outcome::Failed(why.into());
        assert_eq!(outcomes, [Outcome::Passed, failed("1 < 2"), failed("a & b"), Outcome::Skipped, Outcome::Skipped]);
        assert_eq!(read(&xml[..xml.find("</testsuite>").unwrap()]), None);
    }
}
