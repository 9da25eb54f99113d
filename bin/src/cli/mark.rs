//! `mark`.

use anyhow::{Result, bail};
use clap::{ArgGroup, Args};
use serde::{Deserialize, Serialize};

use super::{Context, Who, show};
use crate::app::EntryId;

/// Mark entries as read or unread, or star them
#[derive(Args, Serialize, Deserialize)]
#[command(group(ArgGroup::new("marks").required(true).multiple(true)), after_help = "\
Examples:
  serene mark 41 42 --read --star
  serene mark --read $(serene entries 12 --unread --json | jq '.[].id')")]
pub struct Mark {
    /// Their ids, as `serene entries --json` gives them
    #[arg(value_name = "ID", required = true)]
    ids: Vec<u64>,
    /// Mark them as read
    #[arg(long, group = "marks", conflicts_with = "unread")]
    read: bool,
    /// Mark them as unread
    #[arg(long, group = "marks")]
    unread: bool,
    /// Star them
    #[arg(long, group = "marks", conflicts_with = "unstar")]
    star: bool,
    /// Take their stars away
    #[arg(long, group = "marks")]
    unstar: bool,
    #[command(flatten)]
    who: Who,
}

impl Mark {
    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (service, account) = (cx.service.clone(), self.who.account(cx).await?);
        let ids = Vec::from_iter(self.ids.into_iter().map(EntryId));
        if let Some(id) = service.first_unknown(account, ids.clone()).await? {
            bail!(
                "you have no entry {id}, so nothing was marked; `serene entries --json` lists their ids"
            );
        }
        let mut count = 0;
        if self.read || self.unread {
            count = service.set_read(account, ids.clone(), self.read).await?;
        }
        if self.star || self.unstar {
            count = service.set_starred(account, ids, self.star).await?;
        }
        let marks = [
            (self.read, "read"),
            (self.unread, "unread"),
            (self.star, "starred"),
            (self.unstar, "not starred"),
        ];
        let marks = Vec::from_iter(
            marks
                .into_iter()
                .filter_map(|(is_set, name)| is_set.then_some(name)),
        );
        cx.line(format!(
            "Marked {} as {}",
            show::count(count, "entry"),
            marks.join(" and ")
        ))
        .await
    }
}
