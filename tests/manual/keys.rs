//! Generates `docs/reference/keys.md` from the schema of `assignment.toml`.

use std::collections::BTreeMap;

use framegrade::internal::author;
use serde_json::Value;

use crate::{anchor, assert_current, row, table_head};

const INTRODUCTION: &str = "\
<!-- Generated from crates/model/src/assignment by `UPDATE_MANUAL=1 cargo test --test manual`. Do not edit. -->
# Keys of `assignment.toml`

This page lists every key. [The assignment file](../assignment.md) explains how they work together, with examples.
The keys of a class's [policy](../policy.md) and of the [course file](../term.md#the-course-file) are on those pages.

Paths start at the folder of `assignment.toml`. A *pattern* is a regular expression that ignores letter case.
A key that is not listed here is an error.
";

/// A choice among more values than this gets a section of its own.
const MOST_INLINE_VALUES: usize = 3;

/// Where a table stands in the file: `item.criterion` is written `[[item.criterion]]`, since it is in a list.
#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a str,
    is_in_list: bool,
}

struct Page<'a> {
    schema: &'a Value,
    /// The heading of each definition that has a section.
    headings: BTreeMap<&'a str, String>,
    tables: Vec<String>,
    choices: Vec<String>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn keys(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table["properties"].as_object().into_iter().flatten()
}

fn description<'a>(of: &'a Value, name: &str) -> &'a str {
    of["description"].as_str().unwrap_or_else(|| panic!("`{name}` has no doc comment"))
}

fn code(value: &Value) -> String {
    format!("`{value}`")
}

impl<'a> Page<'a> {
    /// What may be written for `value`, in words. It adds the sections that these words link to.
    fn type_of(&mut self, value: &'a Value, place: Place<'_>) -> String {
        if let Some(name) = value["$ref"].as_str() {
            return self.definition(name, place);
        }
        if let Some(options) = value["anyOf"].as_array() {
            let options = options.iter().filter(|option| option["type"] != "null");
            return options.map(|option| self.type_of(option, place)).collect::<Vec<_>>().join(" or ");
        }
        if let Some(values) = value["enum"].as_array() {
            return values.iter().map(code).collect::<Vec<_>>().join(", ");
        }
        if let Some(only) = value.get("const") {
            return code(only);
        }
        // An optional key has a list of types, whose last is `null`.
        match list(&value["type"]).first().unwrap_or(&value["type"]).as_str().unwrap() {
            "array" => format!("list: {}", self.type_of(&value["items"], Place { is_in_list: true, ..place })),
            "object" if value["additionalProperties"].is_object() => {
                let path = format!("{}.NAME", place.path);
                format!("by name: {}", self.type_of(&value["additionalProperties"], Place { path: &path, ..place }))
            }
            "object" => "table".into(),
            "string" => "text".into(),
            "integer" => "whole number".into(),
            "boolean" => "`true` or `false`".into(),
            other => other.into(),
        }
    }

    fn definition(&mut self, name: &'a str, place: Place<'_>) -> String {
        let definition = self.schema.pointer(&name[1..]).unwrap();
        let options = list(&definition["oneOf"]);
        if !self.headings.contains_key(name) {
            if definition.get("properties").is_some() {
                let heading =
                    if place.is_in_list { format!("`[[{}]]`", place.path) } else { format!("`[{}]`", place.path) };
                self.headings.insert(name, heading.clone());
                self.add_table(&heading, definition, place.path);
            } else if options.len() > MOST_INLINE_VALUES {
                let heading = format!("Values of `{}`", place.path.rsplit('.').next().unwrap());
                self.headings.insert(name, heading.clone());
                self.add_choice(&heading, definition);
            }
        }
        match self.headings.get(name) {
            Some(heading) => format!("[{}](#{})", heading.replace("Values", "values"), anchor(heading)),
            None if name.ends_with("/Pattern") => "pattern".into(),
            None if options.is_empty() => self.type_of(definition, place),
            None => {
                let explained = |it: &Value| format!("{}: {}", code(&it["const"]), description(it, name));
                options.iter().map(explained).collect::<Vec<_>>().join("<br>")
            }
        }
    }

    /// The type and the meaning of one key of `table`.
    fn explain(&mut self, table: &Value, key: &str, value: &'a Value, path: &str) -> [String; 2] {
        let mut meaning = description(value, path).to_owned();
        if list(&table["required"]).iter().any(|required| required == key) {
            meaning += " Required.";
        } else if value["default"].is_number() || value["default"] == true {
            meaning += &format!(" The default is {}.", code(&value["default"]));
        }
        let is_former_name = value["deprecated"] == true;
        let type_ = if is_former_name { String::new() } else { self.type_of(value, Place { path, is_in_list: false }) };
        [type_, meaning]
    }

    fn add_table(&mut self, heading: &str, table: &'a Value, path: &str) {
        // Its place is kept free, so that it comes before the tables within it.
        let position = self.tables.len();
        self.tables.push(String::new());
        let head = table_head(["Key", "Value", "Meaning"]);
        let mut text = format!("\n## {heading}\n\n{}\n\n{head}", description(table, heading));
        for (key, value) in keys(table) {
            let [type_, meaning] = self.explain(table, key, value, format!("{path}.{key}").trim_start_matches('.'));
            text += &row([&format!("`{key}`"), &type_, &meaning]);
        }
        self.tables[position] = text;
    }

    /// An option is a word, a table with one key, or a table whose `kind` says which other keys it has.
    fn add_choice(&mut self, heading: &str, choice: &'a Value) {
        let position = self.choices.len();
        self.choices.push(String::new());
        let mut text =
            format!("\n## {heading}\n\n{}\n\n{}", description(choice, heading), table_head(["Value", "Meaning"]));
        for option in list(&choice["oneOf"]) {
            let mut meaning = description(option, heading).to_owned();
            let name = match (option["properties"].get("kind"), keys(option).next()) {
                (Some(kind), _) => {
                    for (key, value) in keys(option).filter(|(key, _)| *key != "kind") {
                        let [type_, about] = self.explain(option, key, value, key);
                        meaning += &format!("<br>**`{key}`** ({type_}): {about}");
                    }
                    format!("`kind = {}`", kind["const"])
                }
                (None, Some((key, _))) => format!("`{{ {key} = \"…\" }}`"),
                (None, None) => code(&option["const"]),
            };
            text += &row([&name, &meaning]);
        }
        self.choices[position] = text;
    }
}

#[test]
fn the_reference_of_keys_is_current() {
    let schema: Value = serde_json::from_str(&author::schema()).unwrap();
    let mut page = Page { schema: &schema, headings: BTreeMap::new(), tables: Vec::new(), choices: Vec::new() };
    page.add_table("The top of the file", &schema, "");
    assert_current("docs/reference/keys.md", &[INTRODUCTION, &page.tables.concat(), &page.choices.concat()].concat());
}
