//! The owner sees how the bot is doing.

use crate::app::Status;
use askama::Template;

use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, words};

#[derive(Template)]
#[template(path = "settings/status.html")]
struct Report<'a> {
    reader: &'a Reader,
    full_text: bool,
    status: Status,
}

impl Report<'_> {
    fn unchanged_share(&self) -> String {
        let bot = &self.status.bot;
        let percent = (bot.not_modified * 100).checked_div(bot.feed_responses);
        percent.map_or(t("none").to_string(), |percent| format!("{percent}%"))
    }

    fn signing(&self) -> Message {
        let identity = self.reader.web.app.settings.identity();
        match identity.signs() {
            true => t("status-signed").with("origin", identity.origin()),
            false => t("status-unsigned"),
        }
    }

    fn lateness(&self) -> Message {
        match self.status.bot.lateness {
            lateness if lateness.as_secs() == 0 => t("none"),
            lateness => words::span(lateness),
        }
    }
}

pub async fn show(reader: Reader) -> Result {
    reader.must_be_owner()?;
    let report = Report {
        reader: &reader,
        full_text: reader.service().full_text_is_on().await?,
        status: reader.service().status().await?,
    };
    reader.show(t("status"), Spot::Settings, &report).await
}
