//! The JSON API, its stream of events, search and the sync protocols.

mod access;
mod apps;
mod entries;
pub mod events;
mod feeds;
mod fever;
mod greader;
mod libraries;
mod malformed;
mod newsboat;
mod outlets;
mod rules;
mod search;

use serde_json::{Value, json};

use crate::harness::{Daemon, Response, Serene, wait_until};

pub fn owner_token(serene: &Serene) -> String {
    serene.run(&["token", "create"]).trim().into()
}

/// Adds the account `guest`.
fn guest_token(serene: &Serene) -> String {
    serene.run_with_input(&["user", "add", "guest"], "a long enough password\n");
    let token = serene.run(&["token", "create", "--user", "guest"]);
    token.trim().into()
}

/// An entry of this day in January 2020.
fn dated(title: &str, day: u8, text: &str) -> String {
    format!(
        "<item><guid isPermaLink=\"false\">{day}</guid><title>{title}</title>\
         <pubDate>{day:02} Jan 2020 12:00:00 GMT</pubDate>\
         <description><![CDATA[{text}]]></description></item>"
    )
}

/// One field of each item of a list.
fn column(items: &Value, field: &str) -> Value {
    let items = items.as_array().unwrap_or_else(|| panic!("{items}"));
    items.iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
fn body(response: Response, status: u16) -> Value {
    assert_eq!(response.status, status, "{}", response.body);
    serde_json::from_str(&response.body).unwrap_or(Value::String(response.body))
}

/// The `detail` of a problem document with this status.
#[track_caller]
fn problem(response: Response, status: u16) -> String {
    let media_type = response.headers.get("content-type").cloned();
    let problem = body(response, status);
    assert_eq!(media_type.unwrap(), "application/problem+json");
    assert_eq!(problem["status"], status);
    assert!(problem["type"].is_string() && problem["title"].is_string());
    problem["detail"].as_str().unwrap().into()
}

/// A program, or a sync app, that holds a token.
pub struct Client<'a> {
    daemon: &'a Daemon,
    token: &'a str,
}

impl<'a> Client<'a> {
    pub fn new(daemon: &'a Daemon, token: &'a str) -> Client<'a> {
        Client { daemon, token }
    }

    /// Sends the token as the protocol of `path` wants it.
    fn request(&self, method: &str, path: &str, body: &str) -> Response {
        let authorization = match path.contains("/reader/") {
            true => format!("GoogleLogin auth={}", self.token),
            false => format!("Bearer {}", self.token),
        };
        let headers = [("Authorization", authorization.as_str())];
        self.daemon.request(method, path, &headers, body.as_bytes())
    }

    fn send(&self, method: &str, path: &str, body: Value) -> Response {
        self.request(method, &format!("/api/v1{path}"), &body.to_string())
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        body(self.send("GET", path, Value::Null), 200)
    }

    /// Subscribes, and gives the feed's id.
    #[track_caller]
    fn add(&self, url: &str, folder: &str) -> Value {
        let new = json!({"url": url, "folder": folder});
        body(self.send("POST", "/feeds", new), 201)["id"].take()
    }

    #[track_caller]
    pub fn titles(&self, query: &str) -> Value {
        column(&self.get(&format!("/entries?{query}"))["items"], "title")
    }

    /// Waits until a search gives these titles.
    #[track_caller]
    pub fn finds(&self, query: &str, titles: Value) {
        wait_until(&format!("{query} finds {titles}"), || {
            let page = self.get(&format!("/entries?q={query}"));
            page["indexing"] == false && column(&page["items"], "title") == titles
        });
    }

    /// All that a request could change.
    fn state(&self) -> Value {
        let [feeds, entries, catalog] =
            ["/feeds", "/entries", "/catalog"].map(|path| self.get(path));
        let feeds = ["id", "title", "folder"].map(|field| column(&feeds["items"], field));
        let entries = ["id", "read", "starred"].map(|field| column(&entries["items"], field));
        json!([feeds, entries, column(&catalog["items"], "id")])
    }
}
