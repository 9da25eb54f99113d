//! `verify`, for publishers. It reads two files, and touches neither the data nor the network.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::http::header::HOST;
use axum::http::{HeaderMap, HeaderName, HeaderValue};
use clap::Args;
use jiff::Timestamp;
use serene_core::time::Wall;
use serene_transport::http::identity::{self, DIRECTORY_PATH, PublicKeys};

use super::input;
use crate::cli::terminal::{self, print};

const MAX_FILE_BYTES: usize = 1 << 20;

/// Check the signature of a request that says it is from SereneReader
#[derive(Args)]
#[command(after_help = "\
The request needs its Host, Signature-Agent, Signature-Input and Signature headers, one to a line.
Other lines do no harm. Fetch the directory yourself, from the origin that you mean to trust.

Example:
  curl -o keys.json https://serenereader.com/.well-known/http-message-signatures-directory
  serene verify request.txt --directory keys.json --at '02/Jan/2026:03:04:05 +0000'")]
pub struct Verify {
    /// A file with the request's headers, or - for standard input
    #[arg(default_value = "-")]
    request: PathBuf,
    /// A saved copy of the key directory
    #[arg(long, value_name = "FILE")]
    directory: PathBuf,
    /// When the request arrived: `now`, a time from your log, or `signing` to leave time out of it
    #[arg(long, value_name = "TIME", default_value = "now", value_parser = arrival)]
    at: Arrival,
    /// The host that was asked, if Host is missing or a proxy has changed it
    #[arg(long)]
    host: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arrival {
    Now,
    At(Timestamp),
    Unknown,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let keys = PublicKeys::parse(&read(&self.directory)?).map_err(|problem| {
            let file = self.directory.display();
            anyhow!("cannot use {file}: {problem}; save the body of {DIRECTORY_PATH}")
        })?;
        let headers = pasted_headers(&read(&self.request)?)?;
        let sent_host = headers.get(HOST).and_then(|host| host.to_str().ok());
        let host = self.host.as_deref().or(sent_host);
        let host = host.context("the request has no Host header; give your host with --host")?;
        let verified = identity::verify(host, &headers, &keys).context("not valid")?;

        let check_time = |at: Timestamp| verified.check_time(Wall(at.as_millisecond()));
        let caveat = match self.at {
            Arrival::Now => check_time(Timestamp::now()).map(|()| "").map_err(|late| {
                anyhow!("{late}; to judge a logged request, give the time it arrived with --at")
            })?,
            Arrival::At(at) => check_time(at).map(|()| "").context("not valid")?,
            Arrival::Unknown => " (not checked: at any other time it is a replay)",
        };
        let lines = [
            "Valid: a key of this directory signed the request".to_owned(),
            format!("Host   {}", verified.authority),
            format!(
                "Agent  {} (if that is where the directory came from)",
                verified.agent
            ),
            format!("Key    {}", verified.key_id),
            format!(
                "Time   {} to {}{caveat}",
                verified.created, verified.expires
            ),
        ];
        print(
            lines
                .map(|line| format!("{}\n", terminal::plain(&line)))
                .concat(),
        )
    }
}

fn read(path: &Path) -> Result<String> {
    let bytes = input::read_whole(path, MAX_FILE_BYTES)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A time without a zone is refused, since a guess could be hours out.
fn arrival(text: &str) -> Result<Arrival> {
    let text = text.trim_matches(['[', ']', ' ']);
    let time = match (text, text.parse::<f64>()) {
        ("now", _) => return Ok(Arrival::Now),
        ("signing", _) => return Ok(Arrival::Unknown),
        (_, Ok(seconds)) => Timestamp::from_second(seconds as i64),
        _ if text.contains('/') => Timestamp::strptime("%d/%b/%Y:%H:%M:%S %z", text),
        _ => text.parse(),
    };
    time.map(Arrival::At).ok().context(
        "give a time with its zone, such as 2026-01-02T03:04:05Z or '02/Jan/2026:03:04:05 +0000', \
         or a Unix time in seconds",
    )
}

/// The headers in a raw request, a log, a mail or the output of `curl -v`.
fn pasted_headers(text: &str) -> Result<HeaderMap> {
    // nginx logs quotation marks this way.
    let text = text.replace("\\x22", "\"");
    let mut fields: Vec<(HeaderName, String)> = Vec::new();
    let mut may_continue = false;
    for line in text.split(['\r', '\n']).filter(|line| !line.is_empty()) {
        let line = line.strip_prefix("> ").unwrap_or(line);
        match (field(line.trim()), fields.last_mut()) {
            (Some(field), _) => {
                fields.push(field);
                may_continue = true;
            }
            (None, Some((_, value))) if may_continue && line.starts_with([' ', '\t']) => {
                value.push(' ');
                value.push_str(line.trim());
            }
            (None, _) => may_continue = false,
        }
    }

    let mut headers = HeaderMap::new();
    let is_needed = |name: &HeaderName| name == HOST || name.as_str().starts_with("signature");
    for (name, value) in fields.into_iter().filter(|(name, _)| is_needed(name)) {
        let Ok(value) = HeaderValue::from_str(value.trim()) else {
            bail!("the {name} header holds a control character; copy it again");
        };
        if let Some(earlier) = headers.try_insert(&name, value.clone())? {
            ensure!(
                earlier == value,
                "there are two {name} headers; give one request at a time"
            );
        }
    }
    ensure!(
        !headers.is_empty(),
        "found neither a Host nor a signature; give the request's headers as `Name: value` lines"
    );
    Ok(headers)
}

fn field(line: &str) -> Option<(HeaderName, String)> {
    let (name, value) = line.strip_prefix(':').unwrap_or(line).split_once(':')?;
    let name = match name.trim_end() {
        "authority" => HOST,
        name => name.parse().ok()?,
    };
    Some((name, value.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "Host: example.com:8443\nSignature-Agent: \"https://reader.example\"\n\
                         Signature-Input: sig1=(\"a\" \"b\"); created=1\nSignature: sig1=:AA==:\n";

    #[test]
    fn every_way_of_pasting_a_request_gives_the_same_headers() {
        let expected = pasted_headers(CLEAN).unwrap();
        assert_eq!(
            (expected.len(), &expected[HOST]),
            (4, &"example.com:8443".parse().unwrap())
        );
        let prefixed = |prefix| {
            CLEAN
                .lines()
                .map(|line| format!("{prefix}{line}\n"))
                .collect::<String>()
        };
        for pasted in [
            format!("GET http://example.com/feed HTTP/1.1\n{CLEAN}\n").replace('\n', "\r\n"),
            format!(
                ":method: GET\n{}",
                CLEAN
                    .replace("Host", ":authority")
                    .replace("Signature", "signature")
            ),
            format!(":authority: example.com:8443\n{CLEAN}"),
            format!(
                "*   Trying 192.0.2.1:443...\n{}>\n< Signature: other\n  body",
                prefixed("> ")
            ),
            prefixed("    "),
            CLEAN.replace('\n', " \n\n"),
            CLEAN.replace("; created", ";\r\n\tcreated"),
            CLEAN.replace('"', "\\x22"),
        ] {
            assert_eq!(pasted_headers(&pasted).unwrap(), expected, "{pasted}");
        }
    }

    #[test]
    fn two_requests_or_none_are_refused() {
        let error = |text: &str| pasted_headers(text).unwrap_err().to_string();
        assert!(
            error(&(CLEAN.to_owned() + &CLEAN.replace("AA", "BB")))
                .contains("one request at a time")
        );
        assert!(error("192.0.2.1 - - \"GET /feed\" 200").contains("`Name: value` lines"));
    }

    #[test]
    fn an_arrival_time_needs_a_zone() {
        let expected = Arrival::At("2026-01-02T03:04:05Z".parse().unwrap());
        for text in [
            "2026-01-02 04:04:05+01:00",
            "[01/Jan/2026:22:04:05 -0500]",
            "1767323045.25",
        ] {
            assert_eq!(arrival(text).unwrap(), expected, "{text}");
        }
        for text in [
            "2026-01-02T03:04:05",
            "01/02/2026",
            "1767323045000",
            "yesterday",
        ] {
            assert!(arrival(text).is_err(), "{text}");
        }
    }
}
