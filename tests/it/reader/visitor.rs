//! A browser without script: it keeps cookies, follows redirects and sends forms.

use std::collections::BTreeMap;

use crate::harness::{Daemon, Response};

pub const PASSWORD: &str = "correct horse battery";

pub struct Visitor<'a> {
    daemon: &'a Daemon,
    pub cookies: BTreeMap<String, String>,
    /// From the last page that had a form.
    pub csrf: String,
    /// Sent with every request, as a proxy or browser would.
    pub headers: Vec<(&'a str, &'a str)>,
}

/// Each piece of `text` that lies between `start` and the next `end`.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let pieces = text.split(start).skip(1);
    pieces
        .filter_map(|piece| Some(piece.split_once(end)?.0))
        .collect()
}

impl Response {
    /// Those of a list's entries.
    pub fn titles(&self) -> Vec<&str> {
        between(&self.body, " data-open>", "</a>")
    }

    pub fn entry_ids(&self) -> Vec<&str> {
        between(&self.body, "data-entry=\"", "\"")
    }

    /// The address of the first link or form that starts with `prefix`.
    #[track_caller]
    pub fn link(&self, prefix: &str) -> String {
        let rest = between(&self.body, &format!("=\"{prefix}"), "\"")[0];
        format!("{prefix}{}", rest.replace("&#38;", "&"))
    }

    #[track_caller]
    pub fn field(&self, name: &str) -> &str {
        between(&self.body, &format!("name=\"{name}\" value=\""), "\"")[0]
    }

    #[track_caller]
    pub fn line(&self, header: &str) -> &str {
        self.headers[header].to_str().unwrap()
    }

    #[track_caller]
    pub fn says(&self, status: u16, text: &str) -> &Response {
        let body = self.body.split("<main").last().unwrap();
        assert!(
            self.status == status && body.contains(text),
            "{}: {body}",
            self.status
        );
        self
    }
}

impl<'a> Visitor<'a> {
    pub fn new(daemon: &'a Daemon) -> Visitor<'a> {
        Visitor {
            daemon,
            cookies: BTreeMap::new(),
            csrf: String::new(),
            headers: Vec::new(),
        }
    }

    #[track_caller]
    pub fn signed_in(daemon: &'a Daemon, name: &str) -> Visitor<'a> {
        let mut visitor = Visitor::new(daemon);
        visitor
            .sign_in(name, PASSWORD)
            .says(200, "Keyboard shortcuts");
        visitor
    }

    pub fn sign_in(&mut self, name: &str, password: &str) -> Response {
        self.get("/sign-in");
        self.post("/sign-in", &[("name", name), ("password", password)])
    }

    /// Subscribes, and gives the feed's id.
    #[track_caller]
    pub fn add(&mut self, address: &str) -> String {
        let page = self.post("/add", &[("address", address)]);
        page.says(200, "Subscribed to").link("/feeds/")["/feeds/".len()..].to_owned()
    }

    pub fn get(&mut self, path: &str) -> Response {
        let response = self.send("GET", path, "", b"");
        self.follow(response)
    }

    pub fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> Response {
        let response = self.post_once(path, fields);
        self.follow(response)
    }

    /// Follows no redirect.
    pub fn post_once(&mut self, path: &str, fields: &[(&str, &str)]) -> Response {
        let mut form = url::form_urlencoded::Serializer::new(String::new());
        let form = form
            .append_pair("csrf", &self.csrf)
            .extend_pairs(fields)
            .finish();
        self.send(
            "POST",
            path,
            "application/x-www-form-urlencoded",
            form.as_bytes(),
        )
    }

    pub fn import(&mut self, file: &str) -> Response {
        let part = |name, value| {
            format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let form = part("csrf", self.csrf.as_str()) + &part("opml", file) + "--edge--\r\n";
        let media_type = "multipart/form-data; boundary=edge";
        let response = self.send("POST", "/import", media_type, form.as_bytes());
        self.follow(response)
    }

    pub fn send(&mut self, method: &str, path: &str, media_type: &str, body: &[u8]) -> Response {
        let cookies = self
            .cookies
            .iter()
            .map(|(name, value)| format!("{name}={value}; "));
        let cookies: String = cookies.collect();
        let own = [("Cookie", cookies.as_str()), ("Content-Type", media_type)];
        let headers = [&own, self.headers.as_slice()].concat();
        let response = self.daemon.request(method, path, &headers, body);
        for line in response.headers.get_all("set-cookie") {
            let pair = line.to_str().unwrap().split(';').next().unwrap();
            let (name, value) = pair.split_once('=').unwrap();
            self.cookies.insert(name.into(), value.into());
        }
        if let Some(csrf) = between(&response.body, "name=\"csrf\" value=\"", "\"").first() {
            self.csrf = csrf.to_string();
        }
        response
    }

    fn follow(&mut self, response: Response) -> Response {
        match response.status {
            303 => self.get(response.line("location").split('#').next().unwrap()),
            _ => response,
        }
    }
}
