//! The form that shows what a pasted robots.txt means for us. It runs the bot's own rules, and
//! fetches nothing.

use std::time::Duration;

use axum::Form;
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use serde::Deserialize;
use serene_core::lane::Kind;
use serene_core::policy::ROBOTS_MAX_BYTES;
use serene_core::robots::Rules;
use tokio::sync::Semaphore;
use url::Url;

use super::language::Language;
use super::page::Page;
use crate::app::App;

pub const PATH_MAX_BYTES: usize = 2000;
/// Room for all that we read of a robots.txt, percent-encoded.
const FORM_MAX_BYTES: usize = 4 * ROBOTS_MAX_BYTES;
/// A longer file is judged but not sent back, since a client that never reads holds its response.
const ECHO_MAX_BYTES: usize = 32 << 10;
const UPLOAD_TIME_LIMIT: Duration = Duration::from_secs(20);

/// Anyone may use the form, so the memory and threads that it can take are bounded.
static TRIALS: Semaphore = Semaphore::const_new(8);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Trial {
    pub robots: String,
    pub path: String,
    #[serde(skip)]
    pub verdicts: Vec<Verdict>,
    #[serde(skip)]
    pub problem: Option<String>,
}

pub struct Verdict {
    pub kind: &'static str,
    pub allowed: bool,
    pub crawl_delay: Option<Duration>,
}

pub fn route() -> MethodRouter<App> {
    post(submit).layer(DefaultBodyLimit::max(FORM_MAX_BYTES))
}

async fn submit(State(app): State<App>, language: Language, request: Request) -> Response {
    let words = &language.words().tester;
    let refuse = |status: StatusCode, problem: String| {
        let mut page = Page::new(&app.settings, language);
        page.trial.problem = Some(problem);
        (status, page.respond()).into_response()
    };
    let unavailable = |status| refuse(status, words.unavailable.to_owned());

    let Ok(turn) = TRIALS.try_acquire() else {
        return unavailable(StatusCode::SERVICE_UNAVAILABLE);
    };
    let upload = Form::<Trial>::from_request(request, &());
    let trial = match tokio::time::timeout(UPLOAD_TIME_LIMIT, upload).await {
        Ok(Ok(Form(trial))) => trial,
        Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            return refuse(error.status(), with_limit(words.too_large, language));
        }
        Ok(Err(error)) => return unavailable(error.status()),
        Err(_) => return unavailable(StatusCode::REQUEST_TIMEOUT),
    };
    let settings = app.settings.clone();
    let judged = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let mut page = Page::new(&settings, language);
        page.trial = trial.judged(language);
        if page.trial.robots.len() + page.trial.path.len() > ECHO_MAX_BYTES {
            page.trial.robots.clear();
            let shown = page.trial.path.floor_char_boundary(PATH_MAX_BYTES);
            page.trial.path.truncate(shown);
        }
        page.respond()
    });
    (judged.await).unwrap_or_else(|_| unavailable(StatusCode::INTERNAL_SERVER_ERROR))
}

impl Trial {
    fn judged(mut self, language: Language) -> Trial {
        let words = &language.words().tester;
        let Some(url) = target(self.path.trim()) else {
            self.problem = Some(words.bad_path.to_owned());
            return self;
        };
        // Browsers send every line break as CRLF, which would move the cut-off.
        self.robots = self.robots.replace("\r\n", "\n");
        if self.robots.len() > ROBOTS_MAX_BYTES {
            self.problem = Some(with_limit(words.cut_off, language));
        }
        let rules = Rules::parse(self.robots.as_bytes());
        let verdict = |(kind, name)| Verdict {
            kind: name,
            allowed: rules.allows(kind, &url),
            crawl_delay: rules.crawl_delay(kind),
        };
        let kinds = [Kind::Feed, Kind::Page, Kind::Icon].into_iter();
        self.verdicts = kinds.zip(words.kinds).map(verdict).collect();
        self
    }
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
