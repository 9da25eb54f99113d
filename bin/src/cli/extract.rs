//! `extract`, which reads a file and touches neither the data nor the network.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;
use serene_core::address::Typed;
use serene_core::content::article;

use super::input::read_whole;
use super::show;
use super::terminal::print;

/// A page that a browser saved can hold its styles and pictures, so it may be larger than the bot reads.
const FILE_MAX_BYTES: usize = 16 << 20;

/// Find the article in a saved web page, and print it as JSON
#[derive(Args)]
#[command(after_help = "\
Example:
  serene extract tides.html --url https://blog.example/posts/tides | jq -r .content")]
pub struct Extract {
    /// An HTML file, or - for standard input
    file: PathBuf,
    /// The address that it came from, for resolving relative links
    #[arg(long)]
    url: String,
}

impl Extract {
    pub fn run(self) -> Result<()> {
        let url = Typed::parse(&self.url)?.address.public();
        let page = read_whole(&self.file, FILE_MAX_BYTES)?;
        let article =
            article::extract(&page, &url, None).with_context(|| self.file.display().to_string())?;
        let content = article.content.sanitize();
        print(show::json_line(
            &json!({"title": article.title, "content": content}),
        )?)
    }
}
