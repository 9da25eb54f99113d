//! The `serene` binary.

mod api;
mod app;
mod bot;
mod config;
mod daemon;
mod greader;
mod search;
mod web;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let settings = config::Sources::read(None, |_| None)?.settings()?;
    daemon::Daemon::start(settings).await?.run().await
}
