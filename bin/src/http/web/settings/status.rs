//! The owner sees how the bot is doing.

use crate::app::Status;
use askama::Template;

use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, words};

#[derive(Template)]
#[template(path = "settings/status.html")]
struct Report<'a> {
    reader: &'a Reader,
    status: Status,
}

impl Report<'_> {
    fn unchanged_share(&self) -> String {
        let bot = &self.status.bot;
        let percent = (bot.not_modified * 100).checked_div(bot.feed_responses);
        percent.map_or("None".into(), |percent| format!("{percent}%"))
    }

    fn lateness(&self) -> String {
        match self.status.bot.lateness.as_secs() {
            0 => "None".into(),
            seconds @ ..120 => format!("{seconds} s"),
            seconds => format!("{} min", words::number(seconds / 60)),
        }
    }
}

pub async fn show(reader: Reader) -> Result {
    reader.must_be_owner()?;
    let report = Report {
        reader: &reader,
        status: reader.service().status().await?,
    };
    reader.show("The bot", Spot::Settings, &report).await
}
