//! One session with PostgreSQL, and the statements that it knows.

use std::time::Duration;

use futures_util::FutureExt;
use serene_core::storage::{Batch, Result, StoreError};
use serene_core::time::Wall;
use tokio::runtime::Handle;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Error, SimpleQueryMessage, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::cache::Changed;
use super::{CHANNEL, DatabaseUrl, unavailable};
use crate::db::remote::Signals;

/// A server that takes longer over one statement counts as unavailable.
const STATEMENT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// Every statement wants the primary key's order, whatever the planner's statistics say.
/// A commit that is acknowledged before it is durable could lose a wait or a mark.
const SETTINGS: &str = "\
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; \
    SET enable_mergejoin = off; SET jit = off; SET plan_cache_mode = force_generic_plan; \
    SET tcp_user_timeout = '10s'; SET tcp_keepalives_idle = 60; \
    SELECT set_config('synchronous_commit', 'on', false) \
    WHERE current_setting('synchronous_commit') IN ('off', 'local')";

/// Commits take turns under one lock. The server takes it from a node that stands still with it.
const BEGIN_WRITE: &str = "\
    BEGIN ISOLATION LEVEL READ COMMITTED; \
    SET LOCAL idle_in_transaction_session_timeout = '10s'; \
    SELECT pg_advisory_xact_lock(hashtext('serene_rows')); \
    SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

const BEGIN_READ: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

pub(super) struct Connection {
    pub(super) client: Client,
    pub(super) statements: Statements,
    runtime: Handle,
    /// Ending this closes the socket, which rolls back whatever was open.
    socket: tokio::task::AbortHandle,
}

pub(super) struct Statements {
    pub(super) rows: Statement,
    pub(super) forward: Statement,
    pub(super) backward: Statement,
    pub(super) tables: Statement,
    pub(super) commits: Statement,
    apply: Statement,
    note_commit: Statement,
    notify: Statement,
}

impl Connection {
    /// Creates our tables if the database lacks them.
    pub(super) fn open(
        url: &DatabaseUrl,
        tls: &MakeRustlsConnect,
        runtime: &Handle,
    ) -> Result<Connection> {
        wait(runtime, async {
            let (client, socket) = url.config.connect(tls.clone()).await?;
            let socket = tokio::spawn(socket).abort_handle();
            client.batch_execute(SETTINGS).await?;
            let statements = match Statements::prepare(&client).await {
                Err(error) if error.code() == Some(&SqlState::UNDEFINED_TABLE) => {
                    let schema = include_str!("schema.sql");
                    (client.batch_execute(&format!("{BEGIN_WRITE}; {schema} COMMIT"))).await?;
                    Statements::prepare(&client).await?
                }
                prepared => prepared?,
            };
            Ok(Connection {
                client,
                statements,
                runtime: runtime.clone(),
                socket,
            })
        })
    }

    /// Blocks until the server has answered.
    pub(super) fn wait<T>(&self, answer: impl Future<Output = Result<T, Error>>) -> Result<T> {
        wait(&self.runtime, answer)
    }

    pub(super) fn begin_read(&self) {
        self.send(BEGIN_READ);
    }

    /// Takes the lock, and gives the server's clock.
    pub(super) fn begin_write(&self) -> Result<Wall> {
        let answers = self.wait(self.client.simple_query(BEGIN_WRITE))?;
        let clock = answers.iter().rev().find_map(|answer| match answer {
            SimpleQueryMessage::Row(row) => row.get(0)?.parse().ok(),
            _ => None,
        });
        clock.map(Wall).ok_or(StoreError::Bug)
    }

    pub(super) fn roll_back(&self) {
        self.send("ROLLBACK");
    }

    pub(super) async fn apply(&self, batch: Batch) -> Result<(), Error> {
        let (mut tables, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (table, changes) in batch.into_tables() {
            for (key, value) in changes {
                tables.push(table.clone());
                keys.push(key);
                values.push(value);
            }
        }
        if keys.is_empty() {
            return Ok(());
        }
        let changed =
            postcard::to_stdvec(&Changed::new(&tables, &keys)).expect("bytes can be encoded");
        let Statements {
            apply, note_commit, ..
        } = &self.statements;
        let applied = async { self.client.execute(apply, &[&tables, &keys, &values]).await };
        let noted = async { self.client.execute(note_commit, &[&changed]).await };
        tokio::try_join!(biased; applied, noted).map(drop)
    }

    /// Takes one round trip. After an error the server answers `COMMIT` by rolling back.
    pub(super) fn commit(&self, batch: Batch, signals: Signals) -> Result<()> {
        let notify = async {
            if signals != Signals::default() {
                let payload = serde_json::to_string(&signals).expect("booleans are JSON");
                let notify = &self.statements.notify;
                self.client.execute(notify, &[&CHANNEL, &payload]).await?;
            }
            Ok(())
        };
        let commit = self.client.batch_execute("COMMIT");
        self.wait(async { tokio::try_join!(biased; self.apply(batch), notify, commit).map(drop) })
    }

    /// Saves a round trip where the answer says nothing. A broken session fails the next statement.
    fn send(&self, statement: &str) {
        drop(self.client.batch_execute(statement).now_or_never());
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.socket.abort();
    }
}

fn wait<T>(runtime: &Handle, answer: impl Future<Output = Result<T, Error>>) -> Result<T> {
    match runtime.block_on(async { tokio::time::timeout(STATEMENT_TIME_LIMIT, answer).await }) {
        Ok(answer) => answer.map_err(unavailable),
        Err(_) => Err(StoreError::Unavailable("it timed out".into())),
    }
}

impl Statements {
    async fn prepare(client: &Client) -> Result<Statements, Error> {
        // A page ends after $4 rows, or with the row that takes it to $5 bytes.
        let page = |order| {
            format!(
                "SELECT key, value FROM (\
                     SELECT key, value, sum(length(value)) OVER earlier - length(value) AS before \
                     FROM serene_rows WHERE name = $1 AND key >= $2 AND key < $3 \
                     WINDOW earlier AS (ORDER BY key {order} ROWS UNBOUNDED PRECEDING) \
                     ORDER BY key {order} LIMIT $4\
                 ) AS page WHERE before < $5 ORDER BY key {order}"
            )
        };
        let (forward, backward) = (page("ASC"), page("DESC"));
        let (rows, forward, backward, tables, commits, apply, note_commit, notify) = tokio::try_join!(
            client.prepare("SELECT key, value FROM serene_rows WHERE name = $1 AND key = ANY($2)"),
            client.prepare(&forward),
            client.prepare(&backward),
            client.prepare("SELECT name, rows FROM serene_tables"),
            client
                .prepare("SELECT number, changed FROM serene_commits WHERE number > $1 ORDER BY 1"),
            client.prepare(include_str!("apply.sql")),
            client.prepare(include_str!("note_commit.sql")),
            client.prepare("SELECT pg_notify($1, $2)"),
        )?;
        Ok(Statements {
            rows,
            forward,
            backward,
            tables,
            commits,
            apply,
            note_commit,
            notify,
        })
    }
}
