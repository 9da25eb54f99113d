//! `serve`: the bot, the web reader, the API and the bot pages in one process.

mod http;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::routing::get;
use tokio::net::TcpListener;

use crate::app::App;
use crate::config::Settings;
use crate::web::Web;
use crate::{api, bot, greader};

pub struct Daemon {
    pub app: App,
    pub web: Web,
    /// Where it listens, with the port that the system chose if the setting left that open.
    pub address: SocketAddr,
    listener: TcpListener,
}

impl Daemon {
    /// Opens the data and starts the bot. HTTP requests wait for [`Daemon::run`].
    pub async fn start(settings: Settings) -> Result<Daemon> {
        let listener = TcpListener::bind(settings.listen).await?;
        let app = App {
            settings: Arc::new(settings),
            shutdown: Default::default(),
        };
        Ok(Daemon {
            web: Web::new(app.clone()),
            address: listener.local_addr()?,
            app,
            listener,
        })
    }

    /// Serves until SIGTERM or Ctrl-C, then stops cleanly.
    pub async fn run(self) -> Result<()> {
        let router = Router::new()
            .route("/healthz", get(async || "ok\n"))
            .merge(bot::router(self.app.clone()))
            .merge(api::router(self.app.clone()))
            .merge(greader::router(self.app.clone()))
            .merge(self.web.router());
        http::serve(self.listener, router, self.app, 1024).await;
        Ok(())
    }
}
