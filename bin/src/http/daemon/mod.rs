//! `serve`: the bot, the web reader, the API and the bot pages in one process.

mod health;
mod http;
mod unsent;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::net::TcpListener;

use crate::app::App;
use crate::app::search::Search;
use crate::cli::control::{self, DataDir, Holder, Lock, Role};
use crate::config::Settings;
use crate::http::web::Web;
use crate::http::{api, bot, fever, greader, shared, websub};
use crate::log;

/// How long blocking work, such as a search that nobody waits for, may delay a stop.
const BLOCKING_GRACE: Duration = Duration::from_secs(2);

pub fn serve(settings: Settings) -> Result<()> {
    log::start(&settings);
    block_on(async {
        let daemon = Daemon::start(settings, |_, _| ()).await?;
        websub::warn_if_unreachable(&daemon.app.settings);
        if daemon.app.settings.serves_readers()
            && let Some(path) = daemon.web.setup_link().await?
        {
            let link = daemon.link(&path);
            // Not in the log, which may be quiet, or be sent where others read it.
            let _ = writeln!(
                io::stdout(),
                "To set the owner's password and start reading, open {link}"
            );
        }
        daemon.run().await
    })
}

/// Runs `work` on the runtime that a daemon needs.
pub fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(BLOCKING_GRACE);
    outcome
}

pub struct Daemon {
    pub app: App,
    pub web: Web,
    /// Where it listens, with the port that the system chose if the setting left that open.
    pub address: SocketAddr,
    listener: TcpListener,
    holder: Holder,
    lock: Lock,
}

impl Daemon {
    /// Opens the data and starts the bot. HTTP requests and commands wait for [`Daemon::run`].
    /// `complete` sets what depends on the address, which is known only once we listen.
    pub async fn start(
        mut settings: Settings,
        complete: impl FnOnce(&mut Settings, SocketAddr),
    ) -> Result<Daemon> {
        let lock = control::lock_for_serving(DataDir::prepare(&settings.data_dir)?).await?;
        let listener = TcpListener::bind(settings.listen).await.map_err(|error| {
            anyhow!(
                "cannot listen on {}: {error}; choose another address with --listen or SERENE_LISTEN",
                settings.listen
            )
        })?;
        let address = listener.local_addr()?;
        complete(&mut settings, address);
        let settings = Arc::new(settings);
        let holder = Holder::open(&lock, Arc::clone(&settings), Role::Daemon).await?;
        let node = holder.node.clone();
        let app = App {
            search: Search::new(
                holder.service.clone(),
                Some(lock.dir().path().join("search")),
            ),
            service: holder.service.clone(),
            keys: node.keys,
            metrics: node.metrics,
            settings,
            shutdown: holder.shutdown.clone(),
        };
        Ok(Daemon {
            web: Web::new(app.clone()),
            address,
            app,
            listener,
            holder,
            lock,
        })
    }

    /// The address at which a browser finds `path`.
    pub fn link(&self, path: &str) -> String {
        self.app.settings.reader_origin(self.address) + path
    }

    /// Serves until SIGTERM or Ctrl-C, then stops cleanly.
    pub async fn run(self) -> Result<()> {
        let Daemon { app, holder, .. } = self;
        let router = health::router(app.clone()).merge(bot::router(app.clone()));
        let router = match app.settings.serves_readers() {
            true => (router.merge(api::router(app.clone())))
                .merge(greader::router(app.clone()))
                .merge(fever::router(app.clone()))
                .merge(shared::router(app.clone()))
                .merge(websub::router(app.clone()))
                .merge(self.web.router()),
            false => router.merge(api::operator_router(app.clone())),
        };
        let max_connections = holder.files.web;
        let web = async {
            // A single machine's bot answers once it has restored its schedule, and only then are
            // we healthy. A cluster's readers need not wait for a leader.
            let feeds = match app.settings.database_url {
                Some(_) => None,
                None => match app.service.status().await {
                    Ok(status) => Some(status.bot.feeds),
                    Err(_) => return,
                },
            };
            tracing::info!(
                url = %format_args!("http://{}", self.address),
                data = %self.lock.dir().path().display(),
                feeds,
                version = env!("CARGO_PKG_VERSION"),
                "serving"
            );
            let chores = tokio::spawn(chores(app.clone()));
            http::serve(self.listener, router, app.clone(), max_connections).await;
            let _ = chores.await;
        };
        let (ended, ()) = tokio::join!(holder.run(), web);
        ended.inspect(|()| tracing::info!("stopped"))
    }
}

async fn chores(app: App) {
    let index = async {
        if app.settings.serves_readers() {
            app.search.clone().keep_up().await;
        }
    };
    let chores = async { tokio::join!(app.service.do_chores(), index) };
    app.shutdown.run_until_cancelled(chores).await;
    tracing::info!("stopping");
}
