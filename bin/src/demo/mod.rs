//! `demo`: the real daemon on throwaway data, beside built-in publishers on loopback.

mod art;
mod chimes;
mod publication;
mod publishers;
mod stock;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use crate::app::OWNER;
use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tracing::level_filters::LevelFilter;

use self::publishers::Sites;
use crate::cli::terminal;
use crate::config::{Settings, Sources};
use crate::http::daemon::{self, Daemon};
use crate::log;

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const ANY_PORT: SocketAddr = SocketAddr::new(LOOPBACK, 0);
/// The operator's other settings describe their real install, and have no place here.
const KEPT_SETTINGS: [&str; 4] = ["listen", "reader_url", "log_level", "log_format"];

pub fn run(sources: &Sources) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("serene-demo-").tempdir();
    let folder = folder.context("cannot make a temporary folder; set TMPDIR to a writable one")?;
    let mut settings = Settings {
        allow_networks: vec![LOOPBACK.into()],
        log_level: LevelFilter::WARN,
        full_text: true,
        ..Settings::defaults(folder.path().join("data"))
    };
    // Where the usual port is taken, as by a real install, any other will do.
    if std::net::TcpListener::bind(settings.listen).is_err() {
        settings.listen = ANY_PORT;
    }
    let given = sources.given.iter().filter(|given| !given.in_file);
    for given in given.filter(|given| KEPT_SETTINGS.contains(&given.name.as_str())) {
        settings.apply(given)?;
    }
    log::start(&settings);
    let data = settings.data_dir.clone();
    daemon::block_on(serve(settings))?;
    // The search index may still be at work. Under another name, it can add no file meanwhile.
    std::fs::rename(data, folder.path().join("spent"))?;
    folder.close().context("cannot delete the demo's data")
}

async fn serve(settings: Settings) -> Result<()> {
    let listener = TcpListener::bind(ANY_PORT).await?;
    let sites = Sites::at(listener.local_addr()?);
    tokio::spawn(axum::serve(listener, sites.router()).into_future());

    // The demo publishes its own keys, so it can sign.
    let identify = |settings: &mut Settings, address| {
        let own = format!("http://{address}").parse().ok();
        settings.public_url = settings.reader_url.clone().or(own);
    };
    let daemon = Daemon::start(settings, identify).await?;
    let app = daemon.app.clone();
    // Closing the terminal must clean up as Ctrl-C does.
    let (mut hangup, shutdown) = (signal(SignalKind::hangup())?, app.shutdown.clone());
    tokio::spawn(async move {
        hangup.recv().await;
        shutdown.cancel();
    });
    let welcome = welcome(&daemon, &sites);
    let prepare = async {
        let stocked = app
            .shutdown
            .run_until_cancelled(stock::fill(&app.service, &sites));
        let Some(stocked) = stocked.await else {
            return Ok(());
        };
        let announced = stocked.and_then(|()| terminal::print(welcome));
        announced.inspect_err(|_| app.shutdown.cancel())
    };
    let (served, prepared) = tokio::join!(daemon.run(), prepare);
    served.and(prepared)
}

fn welcome(daemon: &Daemon, sites: &Sites) -> String {
    let sign_in = daemon.link(&daemon.web.sign_in_link(OWNER));
    let unfiled = sites.0.iter().filter(|site| site.publication.is_unfiled());
    let to_add: Vec<_> = unfiled.map(|site| site.origin()).collect();
    format!(
        "The demo is ready. This link signs you in, once:\n\n  {sign_in}\n\n\
         Full articles       The Plain Loaf sends only teasers; open one and press f\n\
         Rules               one hides an advertisement; see Rules and labels\n\
         The schedule        Morning Word posts daily; see its Rhythm under Manage feeds\n\
         A site to add       {}\n\
         The bot page        {}\n\
         The command line    serene --data-dir {} feeds\n\n\
         Ctrl-C stops the demo and deletes its data.\n",
        to_add.join(" "),
        daemon.link("/bot"),
        daemon.app.settings.data_dir.display(),
    )
}
