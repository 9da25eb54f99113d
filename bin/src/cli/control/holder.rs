//! The process that has the database open: it runs the node, and answers the socket.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serene_core::bot::policy::Policy;
use serene_core::bot::records::HostKey;
use serene_transport::cluster::Joining;
use serene_transport::db::{self, postgres::Postgres};
use serene_transport::node::{Database, Egress, Node, NodeConfig};
use serene_transport::system::{self, NodeThread, Peers};
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{ACCEPT_RETRY, Lock, OpenFiles, Role, session, stop};
use crate::app::{Service, ServiceConfig};
use crate::cli::terminal;
use crate::config::Settings;
use crate::http::websub;

/// How long commands get to hear the outcome, once the bot has stopped.
const FAREWELL: Duration = Duration::from_secs(1);

/// SIGXFSZ.
const FILE_TOO_LARGE: SignalKind = SignalKind::from_raw(25);

pub struct Holder {
    pub node: Node,
    pub service: Service,
    pub files: OpenFiles,
    /// Cancelled by SIGTERM or Ctrl-C, and when the node fails.
    pub shutdown: CancellationToken,
    /// Cancelled when `serve` asks for the data.
    handover: CancellationToken,
    settings: Arc<Settings>,
    role: Role,
    thread: NodeThread,
    listener: UnixListener,
    sessions: JoinSet<()>,
}

impl Holder {
    pub async fn open(lock: &Lock, settings: Arc<Settings>, role: Role) -> Result<Holder> {
        let files = OpenFiles::claim();
        // Handled, a limit on file size is a failed write, as a full disk is, and not a crash.
        drop(signal(FILE_TOO_LARGE)?);
        // First, so that commands queue up while the database opens.
        let listener = lock.listen()?;
        let database = open_database(lock, &settings, role)?;
        let config = node_config(&settings, role, files)?;
        let (node, thread) = system::spawn(config, database).await?;
        let (retention, max_feeds) = (settings.retention, settings.max_feeds);
        Ok(Holder {
            service: Service::new(
                node.clone(),
                ServiceConfig {
                    retention,
                    max_feeds,
                    full_text: settings.full_text,
                },
            ),
            node,
            files,
            shutdown: stop::on_signal(role)?,
            handover: CancellationToken::new(),
            settings,
            role,
            thread,
            listener,
            sessions: JoinSet::new(),
        })
    }

    pub fn admit(&mut self, stream: UnixStream) {
        let (node, settings) = (self.node.clone(), Arc::clone(&self.settings));
        (self.sessions).spawn(session::serve(
            stream,
            (node, self.service.clone()),
            settings,
            self.role,
            self.shutdown.clone(),
            self.handover.clone(),
        ));
    }

    /// Serves commands until told to stop or, unless this is the daemon, until none is left.
    pub async fn run(mut self) -> Result<()> {
        let failure = loop {
            let has_room = self.sessions.len() < self.files.commands;
            tokio::select! {
                biased;
                ended = &mut self.thread => break Some(ended),
                () = self.shutdown.cancelled() => break None,
                Some(_) = self.sessions.join_next() => {
                    if self.role == Role::Command && self.sessions.is_empty() {
                        break None;
                    }
                }
                accepted = self.listener.accept(), if has_room => match accepted {
                    Ok((stream, _)) => self.admit(stream),
                    Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
                },
            }
        };
        drop(self.listener);
        let ended = match failure {
            Some(ended) => {
                self.shutdown.cancel();
                ended
            }
            None => {
                self.node.bot.stop().await;
                self.thread.await
            }
        };
        let told = async { while self.sessions.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(FAREWELL, told).await;
        self.sessions.shutdown().await;
        Ok(ended?)
    }
}

fn open_database(lock: &Lock, settings: &Settings, role: Role) -> Result<Database> {
    let Some(url) = settings.database_url.clone() else {
        return Ok(db::open_in(lock.dir().path(), &mut terminal::upgrade_progress())?.into());
    };
    let address = (role == Role::Daemon).then(|| settings.node_address());
    Ok(Database::Shared(Joining {
        address: address.transpose()?,
        database: Arc::new(Postgres::new(url)?),
        network: Arc::new(Peers {
            listen: settings.node_listen,
        }),
        role: settings.node_role,
        published: settings.published_addresses().to_vec(),
        version: env!("CARGO_PKG_VERSION"),
    }))
}

fn node_config(settings: &Settings, role: Role, files: OpenFiles) -> Result<NodeConfig> {
    let limits = settings.host_concurrency.iter();
    Ok(NodeConfig {
        policy: Policy {
            background: role == Role::Daemon,
            previews: settings.previews,
            full_text: settings.full_text,
            websub: settings.websub_url().map(websub::configure).transpose()?,
            host_concurrency: limits
                .map(|(host, most)| (HostKey::named(host), *most))
                .collect(),
            // The node lowers this to what `open_files` affords.
            ..Policy::default()
        },
        seed: getrandom::u64()?,
        identity: settings.identity(),
        allow_networks: settings.allow_networks.clone(),
        egress: Egress {
            scheduled: settings.egress_scheduled.clone(),
            first_add: settings.egress_first_add.clone(),
            admin: settings.egress_admin.clone(),
        },
        open_files: files.bot,
    })
}
