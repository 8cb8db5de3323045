//! A running desk, and the requests that its pages make.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::course::Course;

pub struct Desk {
    child: Child,
    pub host: String,
    /// With a slash at each end.
    pub root: String,
}

impl Desk {
    /// Starts `model`, a call of `framegrade desk`. Returns the address, unless the desk ends before it prints one.
    fn spawn(course: &Course, model: &assert_cmd::Command) -> (Child, Option<String>) {
        let mut command = Command::new(model.get_program());
        command.args(model.get_args()).envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut child = command.current_dir(course.path("")).stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().map(Result::unwrap);
        (child, address)
    }

    /// Starts `model`, stops it as Ctrl-C does as soon as it is up, and returns its exit code.
    pub fn stop_when_up(course: &Course, model: &assert_cmd::Command) -> Option<i32> {
        let (mut child, address) = Self::spawn(course, model);
        if address.is_some() {
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        }
        child.wait().unwrap().code()
    }

    pub fn open(course: &Course) -> Self {
        Self::open_on(course, "out")
    }

    pub fn open_on(course: &Course, folder: &str) -> Self {
        let (child, address) = Self::spawn(course, &course.command(&format!("desk {folder}")));
        let address = address.unwrap();
        let (host, root) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { child, host: host.into(), root: format!("/{root}") }
    }

    /// The status and the body of the answer to a request that starts with `head`.
    pub fn ask(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn page(&self, path: &str) -> String {
        let (status, page) = self.ask(&format!("GET {}{path} HTTP/1.1\r\nHost: {}", self.root, self.host), "");
        assert_eq!(status, 200, "{page}");
        page
    }

    /// A page without its styles and scripts.
    pub fn body(&self, path: &str) -> String {
        let page = self.page(path);
        page[page.find("<body>").unwrap()..page.find("<dialog").unwrap()].into()
    }

    pub fn send(&self, path: &str, body: &str) -> Value {
        let Self { host, root, .. } = self;
        let head = format!("POST {root}{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}");
        serde_json::from_str(&self.ask(&head, body).1).unwrap()
    }

    pub fn post(&self, path: &str, value: Value) -> Value {
        self.send(path, &value.to_string())
    }

    /// Saves an order, by default a `put` by Ada, and gives the answer.
    pub fn try_to(&self, order: Value) -> Value {
        let mut whole = json!({"do": "put", "by": "Ada", "save": true});
        whole.as_object_mut().unwrap().extend(order.as_object().unwrap().clone());
        self.post("act", whole)
    }

    pub fn save(&self, order: Value) -> Value {
        let answer = self.try_to(order);
        assert_eq!(answer["saved"], true, "{answer}");
        answer
    }

    /// Saves an order with "Save mine", as often as the desk shows what others have decided.
    pub fn insist(&self, mut order: Value) -> Value {
        loop {
            let answer = self.try_to(order.clone());
            if answer["conflict"] != true {
                return if answer["saved"] == true { answer } else { panic!("{answer}") };
            }
            order["seen"] = answer["seen"].clone();
        }
    }

    /// Stops it as Ctrl-C does.
    pub fn close(mut self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
