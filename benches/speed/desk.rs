//! Actions at the desk, from the click to the page that shows their result.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Duration;

use framegrade::internal::class::read_results;
use serde_json::{Value, json};

use crate::Result;
use crate::class::{SIZES, forty, grade};
use crate::course::{Course, framegrade, id};
use crate::measure::Target::Below;
use crate::measure::{Row, medians, run, shown, timed};

/// The body of the answer to a request: a POST if it has a `body`.
fn ask(address: &str, path: &str, body: Option<Value>) -> Result<String> {
    let (host, root) = address.trim_start_matches("http://").split_once('/').ok_or("the desk gave no address")?;
    let (method, body) = body.map_or(("GET", String::new()), |body| ("POST", body.to_string()));
    let head = format!("Host: {host}\r\nOrigin: http://{host}\r\nConnection: close\r\nContent-Length: {}", body.len());
    let (mut stream, mut answer) = (TcpStream::connect(host)?, String::new());
    stream.write_all(format!("{method} /{root}{path} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())?;
    stream.read_to_string(&mut answer)?;
    let found = answer.split_once("\r\n\r\n").filter(|(head, _)| head.starts_with("HTTP/1.1 200"));
    Ok(found.ok_or_else(|| format!("the desk answered {answer}"))?.1.into())
}

/// A class in which each student has a decision already gets points for one, and then a ruling for all.
pub fn actions(course: &Course) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (size, most) in SIZES.into_iter().zip([200.0, 2000.0]) {
        let (samples, out) = (Vec::from_iter(forty(course).into_iter().cycle().take(size)), course.fresh()?);
        let line = |number| format!("[[override]]\nstudent = '{}'\nadd = 0.5\ncomment = 'Tidy.'\n", id(number));
        std::fs::write(out.join("policy.toml"), String::from_iter((0..size).map(line)))?;
        run(&mut grade("vexed", &course.class(&samples)?, &out))?;
        let results = read_results(&out)?;
        let mut mistakes = results.submissions.iter().filter_map(|result| result.mistakes.first());
        let mistake = mistakes.find(|mistake| mistake.cost.hundredths() > 0).ok_or("nobody lost points")?;

        let mut desk = framegrade().arg("desk").arg(&out).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let address = BufReader::new(desk.stdout.take().ok_or("there is no pipe")?).lines().next();
        let act = |address: &str, mut order: Value, page: &str| -> Result<(Duration, Value)> {
            order["save"] = true.into();
            let (time, answer) =
                timed(|| ask(address, "act", Some(order)).and_then(|said| ask(address, page, None).map(|_| said)))?;
            let answer: Value = serde_json::from_str(&answer)?;
            let moved = answer["said"].as_str().is_some_and(|said| !said.contains("No score"));
            if moved { Ok((time, answer)) } else { Err(format!("no score moved: {answer}").into()) }
        };
        let times = medians(9, || {
            let address = address.as_ref().and_then(|line| line.as_ref().ok()).ok_or("the desk did not start")?;
            let points = json!({"do": "put", "kind": "override", "students": [id(1)], "values": {"add": 0.25}});
            let values = json!({"criterion": format!("{}.{}", mistake.item, mistake.criterion), "cap": 0});
            let (one, _) = act(address, points, &format!("staff/{}.html", id(1)))?;
            let (all, ruled) = act(address, json!({"do": "put", "kind": "ruling", "values": values}), "index.html")?;
            let (undo, _) = act(address, json!({"do": "undo", "action": ruled["action"]}), "")?;
            Ok([one, all, undo])
        });
        desk.kill().and_then(|()| desk.wait())?;
        let [one, all, undo] = times?;
        rows.push(Row {
            work: format!("The slowest action and its page, {size} students"),
            measured: format!("points {}, ruling {}, undo {}", shown(one), shown(all), shown(undo)),
            figure: one.max(all).max(undo).as_secs_f64() * 1e3,
            unit: "ms",
            target: Below(most),
        });
    }
    Ok(rows)
}
