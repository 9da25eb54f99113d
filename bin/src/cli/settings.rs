//! `settings`.

use std::io;

use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};

use super::table::{Column, Table};
use super::terminal::{self, Screen};
use super::{Context, Task, control};
use crate::config::{SETTINGS, Settings, Sources};

/// Show each setting, and where its value comes from
///
/// Beside a running `serve`, these are the values that it uses.
#[derive(Args, Serialize, Deserialize)]
pub struct Show {}

impl Show {
    /// Without a daemon, it opens no data.
    pub fn start(self, sources: Sources) -> Result<()> {
        let settings = sources.settings()?;
        match control::is_served(&settings.data_dir) {
            true => control::run(Task::Settings(self), Vec::new(), sources, io::stdout()),
            false => terminal::print(describe(&settings, terminal::screen())),
        }
    }

    pub async fn run(self, cx: &mut Context) -> Result<()> {
        cx.write(describe(&cx.settings, cx.screen)).await?;
        cx.note("These are the values that `serve` started with; restart it to change them.")
            .await
    }
}

fn describe(settings: &Settings, screen: Screen) -> String {
    let rows = SETTINGS.iter().map(|setting| {
        let given = (settings.given.iter()).rfind(|given| given.name == setting.name);
        let value = match (setting.name, given) {
            // This one prints without its password.
            ("database_url", _) if let Some(url) = &settings.database_url => url.to_string(),
            (_, Some(given)) => given.text.clone(),
            ("data_dir", None) => settings.data_dir.display().to_string(),
            (_, None) => setting.default.into(),
        };
        let source = given.map_or("default", |given| &given.source);
        [setting.name.into(), value, source.into()]
    });
    let columns = ["SETTING", "VALUE", "FROM"].map(Column::text);
    Table::new(columns, screen).page(rows)
}
