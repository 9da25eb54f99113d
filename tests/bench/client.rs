//! One account's side of the HTTP APIs.

use std::io::{Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::serene::Serene;

pub struct Client {
    agent: ureq::Agent,
    /// The daemon's host and port.
    address: String,
    token: String,
}

impl Client {
    /// Makes an account on a daemon that is running.
    pub fn new(serene: &Serene, name: &str) -> Result<Client> {
        serene.add_user(name, "benchmark-password")?;
        let (token, _) = serene.run(&["token", "create", "bench", "--user", name])?;
        let config = ureq::Agent::config_builder().proxy(None);
        Ok(Client {
            agent: config.http_status_as_error(false).build().new_agent(),
            address: serene.address()?,
            token: String::from_utf8(token)?.trim().to_owned(),
        })
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn authorization(&self, path: &str) -> String {
        match path.starts_with("/reader") {
            true => format!("GoogleLogin auth={}", self.token),
            false => format!("Bearer {}", self.token),
        }
    }

    /// A GET, or a POST of `body`. Gives the status and the whole answer.
    pub fn send(&self, path: &str, body: Option<&str>) -> Result<(u16, Vec<u8>)> {
        let (url, authorization) = (self.url(path), self.authorization(path));
        let response = match body {
            None => (self.agent.get(url).header("Authorization", authorization)).call(),
            Some(body) => (self.agent.post(url).header("Authorization", authorization)).send(body),
        };
        let (head, body) = response?.into_parts();
        let mut bytes = Vec::new();
        body.into_reader().read_to_end(&mut bytes)?;
        Ok((head.status.as_u16(), bytes))
    }

    pub fn json(&self, path: &str, body: Option<&str>) -> Result<Value> {
        let (status, bytes) = self.send(path, body)?;
        let answer: Value = serde_json::from_slice(&bytes)?;
        ensure!(status < 300, "{path} gave {status}: {answer}");
        Ok(answer)
    }

    pub fn patch(&self, path: &str, body: &Value) -> Result<()> {
        let request = self.agent.patch(self.url(path));
        let request = request.header("Authorization", self.authorization(path));
        let status = request.send(body.to_string())?.status();
        ensure!(status.is_success(), "{path} gave {status}");
        Ok(())
    }

    /// Adds a feed, and gives its id.
    pub fn add(&self, url: &str) -> Result<Value> {
        let feed = json!({ "url": url }).to_string();
        Ok(self.json("/api/v1/feeds", Some(&feed))?["id"].take())
    }

    /// Sends a request, and leaves its answer unread.
    pub fn begin(&self, path: &str) -> Result<TcpStream> {
        let mut stream = TcpStream::connect(&self.address)?;
        let (host, authorization) = (&self.address, self.authorization(path));
        let headers = format!("Host: {host}\r\nAuthorization: {authorization}\r\n");
        stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes())?;
        Ok(stream)
    }

    /// Tries a wrong password, as a new visitor behind the trusted proxy.
    pub fn guess_password(&self, visitor: u16) -> Result<()> {
        let mut page = self.agent.get(self.url("/sign-in")).call()?;
        let cookie = page.headers().get("set-cookie").context("no cookie")?;
        let cookie = cookie.to_str()?.split(';').take(1).collect::<String>();
        let page = page.body_mut().read_to_string()?;
        let (_, field) = page
            .split_once("name=\"csrf\" value=\"")
            .context("no form")?;
        let (csrf, _) = field.split_once('"').context("no form")?;
        let ([high, low], name) = (visitor.to_be_bytes(), format!("nobody{visitor}"));
        let request = self.agent.post(self.url("/sign-in"));
        let request = request.header("X-Forwarded-For", format!("127.2.{high}.{low}"));
        let form = [("csrf", csrf), ("name", &name), ("password", "wrong guess")];
        request.header("Cookie", cookie).send_form(form)?;
        Ok(())
    }
}

pub fn opml(urls: impl Iterator<Item = String>) -> String {
    let outlines: String = urls.map(|it| format!("<outline xmlUrl='{it}'/>")).collect();
    format!("<opml><body>{outlines}</body></opml>")
}
