//! What scripted publishers answer.

use serene_core::bot::http::{Failure, FailureKind, Head};
use serene_core::bot::protocol::{FeedSummary, Parsed};
use serene_core::bot::robots::Rules;
use url::Url;

pub const SECOND: u64 = 1000;
pub const MINUTE: u64 = 60 * SECOND;
pub const HOUR: u64 = 60 * MINUTE;
pub const DAY: u64 = 24 * HOUR;

#[derive(Clone, Debug)]
pub struct Script {
    pub result: Result<Head, Failure>,
    pub parsed: Parsed,
    pub millis: u64,
}

pub fn url(text: &str) -> Url {
    text.parse().unwrap()
}

pub fn status(status: u16) -> Script {
    Script {
        result: Ok(Head {
            status,
            ..Head::default()
        }),
        parsed: Parsed::Unreadable("not a feed".into()),
        millis: 10,
    }
}

pub fn body(parsed: Parsed) -> Script {
    Script {
        parsed,
        ..status(200)
    }
}

pub fn feed() -> Script {
    body(Parsed::Feed(Box::new(FeedSummary {
        title: Some("Blog".into()),
        complete: true,
        new_entries: 1,
        dates: vec![None],
        ..FeedSummary::default()
    })))
}

pub fn quiet_feed() -> Script {
    feed().summary(|summary| summary.new_entries = 0)
}

pub fn feed_linking(pages: &[impl AsRef<str>]) -> Script {
    feed().summary(|summary| summary.pages = pages.iter().map(|page| url(page.as_ref())).collect())
}

pub fn article() -> Script {
    body(Parsed::Page(Some(url("https://img.example/cover.jpg"))))
}

pub fn image() -> Script {
    body(Parsed::Icon)
}

pub fn robots(text: &str) -> Script {
    body(Parsed::Robots(Rules::parse(text.as_bytes())))
}

pub fn redirect(code: u16, to: &str) -> Script {
    status(code).head(|head| head.location = Some(to.into()))
}

pub fn failure(kind: FailureKind) -> Script {
    Script {
        result: Err(Failure::new(kind, "it failed")),
        ..status(0)
    }
}

impl Script {
    pub fn head(mut self, change: impl FnOnce(&mut Head)) -> Script {
        change(self.result.as_mut().unwrap());
        self
    }

    pub fn summary(mut self, change: impl FnOnce(&mut FeedSummary)) -> Script {
        let Parsed::Feed(summary) = &mut self.parsed else {
            panic!("not a feed");
        };
        change(summary);
        self
    }

    pub fn etag(self, tag: &str) -> Script {
        self.head(|head| head.etag = Some(tag.into()))
    }

    pub fn retry_after(self, value: impl ToString) -> Script {
        self.head(|head| head.retry_after = Some(value.to_string()))
    }

    pub fn taking(self, millis: u64) -> Script {
        Script { millis, ..self }
    }
}
