//! The form that shows what a pasted robots.txt means for us. It runs the bot's own rules, and
//! fetches nothing.

use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serene_core::bot::lane::Kind;
use serene_core::bot::policy::ROBOTS_MAX_BYTES;
use serene_core::bot::robots::{Explained, Ground, Ignored};
use tokio::sync::Semaphore;
use url::{Url, form_urlencoded};

use super::language::Language;
use super::page::Page;
use super::words::Tester;
use crate::app::App;
use crate::http::body::{self, Unread};

pub const PATH_MAX_BYTES: usize = 2000;
/// Room for all that we read of a robots.txt, percent-encoded.
const FORM_MAX_BYTES: usize = 4 * ROBOTS_MAX_BYTES;
/// Nearly every robots.txt fits in this, and a connection may hold as much in headers anyway.
const SMALL_FORM_MAX_BYTES: u64 = 64 << 10;
/// How many ignored lines are listed, and how much of any line is quoted.
const MAX_LISTED: usize = 20;
const QUOTE_MAX_BYTES: usize = 200;
const UPLOAD_TIME_LIMIT: Duration = Duration::from_secs(20);

/// Anyone may use the form, so its memory is bounded. Only a large upload needs a place, or a few
/// slow ones would shut everybody out.
static LARGE_UPLOADS: Semaphore = Semaphore::const_new(8);
/// Bounds the form's threads. No client can draw a turn out, so the others wait for theirs.
static JUDGES: Semaphore = Semaphore::const_new(2);

#[derive(Default)]
pub struct Trial {
    pub robots: String,
    pub path: String,
    pub verdicts: Vec<Verdict>,
    pub delay_line: Option<Quote>,
    /// Lines that have no effect, each with the reason.
    pub ignored: Vec<(Quote, &'static str)>,
    pub unlisted: usize,
    pub problem: Option<String>,
}

pub struct Verdict {
    pub kind: &'static str,
    pub allowed: bool,
    pub crawl_delay: Option<Duration>,
    /// The line that decided, or why none did.
    pub ground: Result<Quote, &'static str>,
}

/// A line of the file.
pub struct Quote {
    pub number: usize,
    pub text: String,
}

pub async fn submit(State(app): State<App>, language: Language, request: Request) -> Response {
    let words = &language.words().tester;
    let shown = super::settings_in_force(&app).await;
    let refuse = |status: StatusCode, problem: String| {
        let mut page = Page::new(&shown, language);
        page.trial.problem = Some(problem);
        (status, page.respond()).into_response()
    };
    let unavailable = |status| refuse(status, words.unavailable.to_owned());

    let form = request.into_body();
    let is_large = (form.size_hint().upper()).is_none_or(|bytes| bytes > SMALL_FORM_MAX_BYTES);
    let Ok(place) = is_large.then(|| LARGE_UPLOADS.try_acquire()).transpose() else {
        return unavailable(StatusCode::SERVICE_UNAVAILABLE);
    };
    let form = match body::read(form, FORM_MAX_BYTES, UPLOAD_TIME_LIMIT).await {
        Ok(form) => form,
        Err(unread @ Unread::TooLarge) => {
            return refuse(unread.status(), with_limit(words.too_large, language));
        }
        Err(unread) => return unavailable(unread.status()),
    };

    let turn = JUDGES.acquire().await;
    let settings = shown.clone();
    let judged = tokio::task::spawn_blocking(move || {
        let _held = (place, turn);
        let mut page = Page::new(&settings, language);
        page.trial = Trial::submitted(&form).judged(language);
        page.respond()
    });
    (judged.await).unwrap_or_else(|_| unavailable(StatusCode::INTERNAL_SERVER_ERROR))
}

impl Trial {
    fn submitted(form: &[u8]) -> Trial {
        let field = |wanted| {
            let found = form_urlencoded::parse(form).find(|(name, _)| name == wanted);
            found.unwrap_or_default().1.into_owned()
        };
        // Browsers send every line break as CRLF, which would move the cut-off.
        let robots = field("robots").replace("\r\n", "\n").replace('\r', "\n");
        // The form gets both back with one byte past their limits, so it gives the same answer again.
        Trial {
            robots: start(&robots, ROBOTS_MAX_BYTES + 1),
            path: start(&field("path"), PATH_MAX_BYTES + 1),
            ..Trial::default()
        }
    }

    fn judged(mut self, language: Language) -> Trial {
        let words = &language.words().tester;
        let Some(url) = target(self.path.trim()) else {
            self.problem = Some(words.bad_path.to_owned());
            return self;
        };
        if self.robots.len() > ROBOTS_MAX_BYTES {
            self.problem = Some(with_limit(words.cut_off, language));
        }
        let robots = &self.robots;
        let (file, lines) = (
            Explained::parse(robots.as_bytes()),
            Vec::from_iter(robots.lines()),
        );
        let quote = |number: usize| Quote {
            number,
            text: start(lines.get(number - 1).unwrap_or(&""), QUOTE_MAX_BYTES),
        };
        let verdict = |(kind, name)| Verdict {
            kind: name,
            allowed: file.rules.allows(kind, &url),
            crawl_delay: file.rules.crawl_delay(kind),
            ground: match file.ground(kind, &url) {
                Ground::Line(number) => Ok(quote(number)),
                Ground::NoMatch => Err(words.no_match),
                Ground::FeedsExempt => Err(words.feeds_exempt),
                Ground::TooCostly => Err(words.too_costly),
            },
        };
        let kinds = [Kind::Feed, Kind::Page, Kind::Icon].into_iter();
        self.verdicts = kinds.zip(words.kinds).map(verdict).collect();
        self.delay_line = file.delay_line.map(quote);

        let mut ignored = file.ignored;
        ignored.sort_by_key(|(_, why)| *why);
        self.unlisted = ignored.len().saturating_sub(MAX_LISTED);
        ignored.truncate(MAX_LISTED);
        ignored.sort();
        let explain = |(number, why)| (quote(number), reason(words, why));
        self.ignored = ignored.into_iter().map(explain).collect();
        self
    }
}

fn reason(words: &Tester, why: Ignored) -> &'static str {
    match why {
        Ignored::BadValue => words.bad_value,
        Ignored::NoGroup => words.no_group,
        Ignored::Replaced => words.replaced,
        Ignored::Unknown => words.unknown,
        Ignored::OtherAgent => words.other_agent,
    }
}

/// The first `bytes` of `text`, and the rest of the character that they end in.
fn start(text: &str, bytes: usize) -> String {
    text[..text.ceil_char_boundary(bytes)].to_owned()
}

/// A path, or a whole address. Text such as `example.com/feed` could be either, so it is neither.
fn target(text: &str) -> Option<Url> {
    let origin = if text.starts_with('/') {
        "https://site.invalid"
    } else {
        ""
    };
    let url = Url::parse(&format!("{origin}{text}")).ok()?;
    (text.len() <= PATH_MAX_BYTES && matches!(url.scheme(), "http" | "https")).then_some(url)
}

fn with_limit(sentence: &str, language: Language) -> String {
    let stop = if language == Language::Chinese {
        '。'
    } else {
        '.'
    };
    format!("{sentence} {}{stop}", language.size(ROBOTS_MAX_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_a_path_or_a_whole_address() {
        let path = |text| target(text).map(|url| url.path().to_owned());
        assert_eq!(path("/feed?page=2").unwrap(), "/feed");
        assert_eq!(path("//twice/feed").unwrap(), "//twice/feed");
        assert_eq!(path("https://example.com/é").unwrap(), "/%C3%A9");
        let long = "/".repeat(PATH_MAX_BYTES + 1);
        for unclear in ["", "example.com/feed", "example.com:80/feed", &long] {
            assert_eq!(path(unclear), None, "{unclear}");
        }
    }
}
