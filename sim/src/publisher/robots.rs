//! robots.txt files. A site without one answers 404; other faults make one fail or crawl.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;

use crate::log::{Body, Response};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RobotsFile {
    pub name: &'static str,
    pub text: Arc<str>,
}

/// Its last rule lies beyond the part that a bot must read.
static HUGE: LazyLock<Arc<str>> = LazyLock::new(|| {
    let filler = format!("# {}\n", "x".repeat(1000)).repeat(530);
    format!("User-agent: SereneReader\nCrawl-delay: 3\n{filler}Disallow: /\n").into()
});

impl RobotsFile {
    pub const CHANGED: &str = "robots.txt: changed for a minute";

    pub fn new(name: &'static str, text: impl Into<Arc<str>>) -> RobotsFile {
        RobotsFile {
            name,
            text: text.into(),
        }
    }

    pub(super) fn all(rng: &mut Rng) -> Vec<RobotsFile> {
        let short = ["0.5", "2", "7.25", "30"][rng.usize(..4)];
        let long = [90, 600, 7200][rng.usize(..3)];
        let part = ["/posts/", "/posts/*/1", "/*.ico$", "/*?via=", "/icons/"][rng.usize(..5)];
        vec![
            Self::new(
                "robots.txt: a crawl-delay",
                format!("User-agent: *\nCrawl-delay: {short}\n"),
            ),
            Self::new(
                "robots.txt: a long crawl-delay",
                format!("User-agent: *\nCrawl-delay: {long}\n"),
            ),
            Self::new(
                "robots.txt: a crawl-delay for us alone",
                format!(
                    "User-agent: serenereader\nCrawl-delay: {short}\nUser-agent: *\nDisallow: /\n"
                ),
            ),
            Self::new(
                "robots.txt: everyone is kept out",
                "User-agent: *\nDisallow: /\n",
            ),
            Self::new(
                "robots.txt: we are blocked",
                "User-agent: *\nAllow: /\n\nUser-agent: SereneReader\nDisallow: /\n",
            ),
            Self::new(
                "robots.txt: a part is closed",
                format!("User-agent: SereneReader/1.0\nDisallow: {part}\nCrawl-delay: {short}\n"),
            ),
            Self::new(
                "robots.txt: only feeds are open",
                "User-agent: Other\nUser-agent: SereneReader\nDisallow: /\nAllow: /feeds/\n",
            ),
            Self::new("robots.txt: huge", HUGE.clone()),
        ]
    }

    pub(super) fn respond(&self) -> Response {
        Response::new(200, Body::Robots(self.text.clone()))
    }
}
