//! `edit`.

use anyhow::Result;
use clap::{ArgGroup, Args};
use serde::{Deserialize, Serialize};

use super::{Context, Who, input};
use crate::app::{FeedChange, SubscriptionEdit};

/// Change a feed's title, folder, address or password, or pause it
///
/// Only this account is affected, and it keeps its entries and marks. A new address or password is
/// checked first, and if that fails nothing changes.
#[derive(Args, Serialize, Deserialize)]
#[command(group(ArgGroup::new("change").required(true).multiple(true)), after_help = "\
Examples:
  serene edit 12 --title 'Tide tables' --folder Science
  serene edit 12 --url https://blog.example/new.xml
  serene edit 12 --username ann --password
  serene edit 12 --pause")]
pub struct Edit {
    /// The feed's address or id
    feed: String,
    /// Your own name for the feed; an empty one brings back the publisher's
    #[arg(long, group = "change")]
    title: Option<String>,
    /// Its folder; an empty name takes it out of any
    #[arg(long, value_name = "NAME", group = "change")]
    folder: Option<String>,
    /// Its new address; a name and password stay if that is on the same site
    #[arg(long, group = "change")]
    url: Option<String>,
    /// The name that the site knows you by; an empty one removes the password too
    #[arg(long, value_name = "NAME", group = "change")]
    username: Option<String>,
    /// Set the site's password, which is prompted for or read from standard input
    #[arg(long, group = "change")]
    password: bool,
    /// Take no new entries, and keep those that are here
    #[arg(long, group = "change", conflicts_with = "resume")]
    pause: bool,
    /// End a pause
    #[arg(long, group = "change")]
    resume: bool,
    /// Show its entries only under the feed and its folder
    #[arg(long, group = "change", conflicts_with = "show_in_unread")]
    keep_out_of_unread: bool,
    /// Show them in Unread again
    #[arg(long, group = "change")]
    show_in_unread: bool,
    /// Whether to read its entries' pages for their full articles
    #[arg(long, value_name = "on|off", group = "change", value_parser = ["on", "off"])]
    full_text: Option<String>,
    #[command(flatten)]
    who: Who,
}

impl Edit {
    pub fn sends_requests(&self) -> bool {
        self.url.is_some() || self.username.is_some() || self.password
    }

    pub fn input(&self) -> Result<Vec<u8>> {
        match self.password {
            true => input::secret("password").map(String::into_bytes),
            false => Ok(Vec::new()),
        }
    }

    pub async fn run(self, cx: &mut Context, password: Vec<u8>) -> Result<()> {
        let account = self.who.account(cx).await?;
        let feed = cx.service.resolve(account, &self.feed).await?;
        let (either, is_moved) = (|on, off| (on || off).then_some(on), self.sends_requests());
        let change = FeedChange {
            filing: SubscriptionEdit {
                title: self.title,
                folder: self.folder,
            },
            url: self.url,
            username: self.username,
            password: self.password.then_some(String::from_utf8(password)?),
            full_text: self.full_text.map(|switch| switch == "on"),
            paused: either(self.pause, self.resume),
            keep_out_of_unread: either(self.keep_out_of_unread, self.show_in_unread),
        };
        let feed = cx.service.change_feed(account, feed, change).await?;
        let folder = feed.folder.as_deref().unwrap_or("no folder");
        let mut line = format!("Feed {} is {}, in {folder}", feed.id, feed.title);
        line.extend(feed.options.paused.then_some(", paused"));
        line.extend(
            feed.options
                .keep_out_of_unread
                .then_some(", kept out of Unread"),
        );
        line.extend(feed.options.full_text.then_some(", with full articles"));
        if feed.options.full_text && !cx.service.full_text_is_on().await? {
            cx.note("warning: full articles are off on this server; set full_text = \"on\", or let the owner turn them on in the reader").await?;
        }
        line.extend(is_moved.then(|| format!(": {}", feed.url)));
        cx.line(line).await
    }
}
