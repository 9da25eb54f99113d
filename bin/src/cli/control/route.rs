//! Finding who holds the data, or becoming the holder.

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use futures_util::FutureExt;
use serene_transport::db::postgres::Postgres;
use serene_transport::env::Panicked;
use tokio::sync::oneshot;

use super::client::Connection;
use super::wire::{HandedOver, Request, Role};
use super::{DataDir, Holder, Lock};
use crate::cli::Task;
use crate::cli::terminal;
use crate::config::{Settings, Sources};

/// How long a holder may take to answer: it may be opening the database, or closing it.
const PATIENCE: Duration = Duration::from_secs(30);
/// After this long, we say what we are waiting for.
const QUIET_WAIT: Duration = Duration::from_secs(3);
const RETRY_PAUSE: Duration = Duration::from_millis(10);
/// How often `serve` looks whether the commands that hold the data have ended.
const SERVE_RETRY_PAUSE: Duration = Duration::from_millis(200);
/// How long a `refresh` that has made way for `serve` waits for it, before going on alone.
const HANDOVER_WAIT: Duration = Duration::from_secs(10);
/// How long output that nobody reads may delay the end of an interrupted command.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
const INTERRUPTED: &str = "interrupted; what was stored is kept, so run the command again to go on";

enum Route {
    Held(Connection),
    Free(Lock),
}

fn greet(dir: &DataDir) -> std::io::Result<Connection> {
    Connection::open(dir.connect()?, Some(QUIET_WAIT))
}

/// Whether a daemon holds this data directory, which need not exist.
pub fn is_served(path: &Path) -> bool {
    greet(&DataDir::at(path)).is_ok_and(|connection| connection.holder.role == Role::Daemon)
}

fn find(dir: &DataDir) -> Result<Route> {
    let began = Instant::now();
    let mut said = false;
    loop {
        if let Ok(connection) = greet(dir) {
            return Ok(Route::Held(connection));
        }
        if let Some(lock) = dir.try_lock()? {
            return Ok(Route::Free(lock));
        }
        let path = dir.path().display();
        if began.elapsed() > PATIENCE {
            bail!(
                "another serene holds {path} and does not answer: it may be checking or restoring \
                 the database, or be suspended; try again when it has ended"
            );
        }
        if began.elapsed() > QUIET_WAIT && !std::mem::replace(&mut said, true) {
            terminal::note(&format!("Waiting for another serene, which holds {path}"));
        }
        std::thread::sleep(RETRY_PAUSE);
    }
}

/// Runs a task wherever the data is held.
pub fn run(
    task: Task,
    input: Vec<u8>,
    sources: Sources,
    output: impl Write + Send + 'static,
) -> Result<()> {
    let settings = sources.settings()?;
    let is_named = sources.winner("data_dir").is_some_and(|it| !it.in_file);
    if task.needs_stored_data(is_named || settings.database_url.is_some()) {
        ensure_stored_data(&settings)?;
    }
    let request = Request {
        task,
        given: sources.given,
        screen: terminal::screen(),
        input_bytes: input.len() as u64,
    };
    let dir = DataDir::prepare(&settings.data_dir)?;
    let invocation = Invocation {
        dir,
        settings,
        request,
        input,
        output: Box::new(output),
    };
    invocation.run()
}

fn ensure_stored_data(settings: &Settings) -> Result<()> {
    match &settings.database_url {
        Some(url) => ensure!(
            !Postgres::new(url.clone())?.is_empty()?,
            "there is no install in {url}; name the right database with database_url"
        ),
        None => ensure!(
            (DataDir::database_in(&settings.data_dir).try_exists()).unwrap_or(true),
            "there is no database in {}; name the right directory with --data-dir or SERENE_DATA_DIR",
            settings.data_dir.display()
        ),
    }
    Ok(())
}

/// A request on its way to whoever holds the data.
struct Invocation {
    dir: DataDir,
    settings: Settings,
    request: Request,
    input: Vec<u8>,
    output: Box<dyn Write + Send>,
}

impl Invocation {
    fn run(self) -> Result<()> {
        match find(&self.dir)? {
            Route::Held(connection) => self.converse(connection),
            Route::Free(lock) => {
                let mut runtime = tokio::runtime::Builder::new_current_thread();
                let runtime = runtime.enable_all().build()?;
                runtime.block_on(hold(lock, self))
            }
        }
    }

    fn converse(mut self, connection: Connection) -> Result<()> {
        let input = std::mem::take(&mut self.input);
        let Err(error) = connection.run(&self.request, input, &mut self.output) else {
            return Ok(());
        };
        let handed: HandedOver = error.downcast()?;
        let Task::Refresh(refresh) = &mut self.request.task else {
            bail!(handed);
        };
        refresh.resume(handed);
        wait_for_daemon(&self.dir);
        self.run()
    }
}

/// Leaves the lock to the `serve` that asked for it, unless that never comes.
fn wait_for_daemon(dir: &DataDir) {
    let mut last_held = Instant::now();
    while last_held.elapsed() < HANDOVER_WAIT {
        match greet(dir).map(|connection| connection.holder.role) {
            Ok(Role::Daemon) => return,
            Ok(Role::Command) => last_held = Instant::now(),
            Err(_) => {}
        }
        std::thread::sleep(SERVE_RETRY_PAUSE);
    }
}

/// Holds the data for our own command, and for as long as others that came meanwhile need it.
async fn hold(lock: Lock, invocation: Invocation) -> Result<()> {
    let settings = Arc::new(invocation.settings.clone());
    let mut holder = Holder::open(&lock, settings, Role::Command).await?;
    let shutdown = holder.shutdown.clone();
    let (ours, theirs) = UnixStream::pair()?;
    theirs.set_nonblocking(true)?;
    holder.admit(tokio::net::UnixStream::from_std(theirs)?);
    // On a thread of its own, so that output which nobody reads holds up no other command.
    let (report, outcome) = oneshot::channel();
    std::thread::spawn(move || {
        let connection = Connection::open(ours, None).map_err(anyhow::Error::from);
        drop(report.send(connection.and_then(|it| invocation.converse(it))));
    });
    if let Some(cluster) = holder.node.cluster.clone() {
        tokio::spawn(async move {
            cluster.waits_for_lease().await;
            tokio::time::sleep(QUIET_WAIT * 2).await;
            if cluster.waits_for_lease().now_or_never().is_some() {
                terminal::note("Waiting for the lease, which a node holds that does not answer");
            }
        });
    }
    holder.run().await?;
    // Our own command may go on through the daemon, which needs the lock.
    drop(lock);
    let overdue = async {
        shutdown.cancelled().await;
        tokio::time::sleep(LAST_OUTPUT).await;
    };
    tokio::select! {
        outcome = outcome => match outcome.context(Panicked)? {
            Err(_) if shutdown.is_cancelled() => bail!(INTERRUPTED),
            outcome => outcome,
        },
        () = overdue => bail!(INTERRUPTED),
    }
}

/// The lock for `serve`, which commands hand over and another daemon does not.
pub async fn lock_for_serving(dir: DataDir) -> Result<Lock> {
    let mut said = false;
    loop {
        let dir = dir.clone();
        let path = dir.path().display().to_string();
        match tokio::task::spawn_blocking(move || find(&dir)).await?? {
            Route::Free(lock) => return Ok(lock),
            Route::Held(Connection { holder, .. }) if holder.role == Role::Daemon => {
                bail!("{holder} is already serving {path}; stop it, or use another data directory")
            }
            Route::Held(mut connection) => {
                connection.ask_to_hand_over();
                if !std::mem::replace(&mut said, true) {
                    tracing::info!("waiting for {} to hand it over", connection.holder);
                }
            }
        }
        tokio::time::sleep(SERVE_RETRY_PAUSE).await;
    }
}

/// The lock for work that needs the database closed.
pub fn lock_alone(dir: &DataDir) -> Result<Lock> {
    match find(dir)? {
        Route::Free(lock) => Ok(lock),
        Route::Held(Connection { holder, .. }) => bail!(
            "{holder} is using {}; choose an empty data directory",
            dir.path().display()
        ),
    }
}
