//! The owner sees how the bot is doing.

use askama::Template;
use serene_core::bot::command::BotStatus;
use serene_transport::cluster::{self, NodeRole};

use crate::app::{InstallStatus, Status};
use crate::http::web::language::{Message, Translate, t};
use crate::http::web::problem::Result;
use crate::http::web::reader::Reader;
use crate::http::web::view::{Spot, When, words};

#[derive(Template)]
#[template(path = "settings/status.html")]
struct Report<'a> {
    reader: &'a Reader,
    full_text: bool,
    /// `None` while no node of a cluster leads.
    status: Option<Status>,
    cluster: Option<cluster::Report>,
}

impl Report<'_> {
    fn unchanged_share(&self, bot: &BotStatus) -> String {
        let percent = (bot.not_modified * 100).checked_div(bot.feed_responses);
        percent.map_or(t("none").to_string(), |percent| format!("{percent}%"))
    }

    fn leader(&self, report: &cluster::Report) -> Message {
        let leader = report.nodes.iter().find(|node| node.leads);
        match leader.filter(|_| report.is_lease_valid) {
            Some(node) => t("nodes-leader").with("address", node.address.clone()),
            None => t("nodes-no-leader"),
        }
    }

    fn role(&self, role: &NodeRole) -> Message {
        match role {
            NodeRole::Both => t("node-both"),
            NodeRole::Web => t("node-web"),
            NodeRole::Fetch => t("node-fetch"),
        }
    }

    fn signing(&self) -> Message {
        let identity = self.reader.web.app.settings.identity();
        match identity.signs() {
            true => t("status-signed").with("origin", identity.origin()),
            false => t("status-unsigned"),
        }
    }

    fn lateness(&self, bot: &BotStatus) -> Message {
        match bot.lateness {
            lateness if lateness.as_secs() == 0 => t("none"),
            lateness => words::span(lateness),
        }
    }
}

pub async fn show(reader: Reader) -> Result {
    reader.must_be_owner()?;
    let InstallStatus { status, cluster } = reader.service().install_status().await?;
    let report = Report {
        reader: &reader,
        full_text: reader.service().full_text_is_on().await?,
        status,
        cluster,
    };
    reader.show(t("status"), Spot::Settings, &report).await
}
