//! `add` and `remove`.

use crate::app::Added;
use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use serene_core::address::Typed;
use serene_core::library::SubscriptionSettings;

use super::{Context, Who, show};

/// Subscribe to a feed, or to the feed that a web page declares
///
/// The feed is checked at once, and its entries and icon are stored. If the check fails, nothing
/// is added. A name and password in the address are sent to that origin only.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene add https://blog.example/feed.xml
  serene add blog.example --folder Science")]
pub struct Add {
    /// The address of a feed or of a web page
    url: String,
    /// File the feed in this folder
    #[arg(long, value_name = "NAME")]
    folder: Option<String>,
    /// Your own name for the feed
    #[arg(long)]
    title: Option<String>,
    /// If the page declares several feeds, list them instead of adding the first
    #[arg(long)]
    choose: bool,
    #[command(flatten)]
    who: Who,
}

impl Add {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let account = self.who.account(cx).await?;
        let filing = SubscriptionSettings {
            title: self.title,
            folder: self.folder,
        };
        match (cx.service.add(account, &self.url, filing, self.choose)).await? {
            Added::Subscribed {
                subscription: feed,
                already,
            } => {
                let verb = if already {
                    "Already subscribed to"
                } else {
                    "Added"
                };
                let entries = show::count(feed.entries, "entry");
                cx.line(format!(
                    "{verb} {} (feed {}, {entries}): {}",
                    feed.title, feed.id, feed.url
                ))
                .await
            }
            Added::Choices(links) => {
                let has_password = Typed::parse(&self.url)?.address.has_credentials();
                cx.note(match has_password {
                    true => "The page offers these feeds; add the one you want, with your name and password in its address:",
                    false => "The page offers these feeds; add the one you want:",
                })
                .await?;
                for link in links {
                    let title = link.title.unwrap_or_default();
                    cx.line(format!("{}  {title}", link.url).trim_end()).await?;
                }
                Ok(())
            }
        }
    }
}

/// Unsubscribe from a feed
///
/// Starred entries stay. A feed with no subscriber left is not fetched again. It is erased with
/// its other entries after 30 days, or at once if its address has a password.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene remove https://blog.example/feed.xml
  serene remove 12 --user ann")]
pub struct Remove {
    /// The feed's address or id
    feed: String,
    #[command(flatten)]
    who: Who,
}

impl Remove {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let account = self.who.account(cx).await?;
        let feed = cx.service.resolve(account, &self.feed).await?;
        let feed = cx.service.remove(account, feed).await?;
        cx.line(format!("Removed {}: {}", feed.title, feed.url))
            .await
    }
}
