//! The one road to the network: one request for each [`Permit`], with no redirect and no retry.

mod body;
mod budget;
mod certificate;
mod coding;
mod connect;
mod connection;
mod deadline;
mod failure;
mod guard;
pub mod identity;
mod message;
mod p521;
mod pool;
#[cfg(test)]
mod tests;
mod tls;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::{HeaderValue, Response};
use hyper::body::Incoming;
use serene_core::bot::http::{Failure, Head, Permit, Request, Unhandled};
use serene_core::bot::lane::{Kind, Lane};
use serene_core::bot::policy::{BODY_BUDGET_BYTES, CONNECT_TIME_LIMIT};
use serene_core::time::{Now, Time};
use url::Url;

pub(crate) use self::body::{Body, Encoded};
pub(crate) use self::budget::{Budget, Lease};
use self::connect::Connector;
use self::connection::Connection;
use self::deadline::Deadline;
pub(crate) use self::pool::IDLE_TIME;
use self::pool::Idle;
pub use self::tls::crypto_provider;
use crate::env::Env;
use crate::http::identity::Keyring;
use crate::metrics::Metrics;
use crate::node::NodeConfig;

/// A server's closing of a kept connection reaches us within a round trip of our request. A
/// connection that ends later than this ended while the server was handling it.
const CROSSING_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Client {
    env: Env,
    connector: Connector,
    idle: Idle,
    budget: Arc<Budget>,
    keyring: Keyring,
    user_agent: HeaderValue,
    metrics: Metrics,
}

/// What came of a request. Only a 2xx has a body.
pub(crate) struct Fetched {
    pub(crate) outcome: Result<Head, Failure>,
    pub(crate) body: Option<Body>,
}

impl Fetched {
    pub(crate) fn failed(failure: Failure) -> Fetched {
        Fetched {
            outcome: Err(failure),
            body: None,
        }
    }
}

/// A last look, just before a request is written.
pub(crate) type MaySend<'a> = &'a (dyn Fn() -> Result<(), Failure> + Sync);

impl Client {
    pub(crate) fn new(config: &NodeConfig, env: Env, keyring: Keyring, metrics: Metrics) -> Client {
        let user_agent = HeaderValue::try_from(keyring.identity().user_agent());
        Client {
            connector: Connector::new(config, env.clone()),
            idle: Idle::new(env.clock.clone(), config.idle_connections()),
            budget: Arc::new(Budget::new(BODY_BUDGET_BYTES)),
            user_agent: user_agent.expect("an origin is printable ASCII"),
            env,
            keyring,
            metrics,
        }
    }

    pub(crate) fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    /// Closes connections as they pass their idle time.
    pub(crate) async fn close_idle(&self) -> Infallible {
        self.idle.expire().await
    }

    /// Closes the connection that was last kept for this address.
    pub(crate) fn hang_up(&self, lane: Lane, url: &Url) {
        drop(self.idle.take_newest(lane, url));
    }

    /// Sends the permit's request, if `may_send` agrees once there is a connection. `time` chooses
    /// the signing key.
    pub(crate) async fn fetch(&self, permit: Permit, time: Time, may_send: MaySend<'_>) -> Fetched {
        self.measured(&permit.request, time, may_send).await
    }

    async fn measured(&self, request: &Request, time: Time, may_send: MaySend<'_>) -> Fetched {
        let started = self.env.clock.elapsed();
        let mut body = None;
        let outcome = self.exchange(request, time, may_send, &mut body).await;
        let took = self.env.clock.elapsed().saturating_sub(started);
        let bytes = body.as_ref().map_or(0, Body::wire_bytes);
        self.metrics
            .request(request.kind, request.lane, &outcome, bytes, took);
        log(request, &outcome, bytes, took);
        let body = body.filter(|_| outcome.is_ok());
        Fetched { outcome, body }
    }

    async fn exchange(
        &self,
        request: &Request,
        time: Time,
        may_send: MaySend<'_>,
        body: &mut Option<Body>,
    ) -> Result<Head, Failure> {
        let deadline = Deadline::new(&*self.env.clock, request.limits.time);
        let (connection, response) = self.send(request, time, may_send, &deadline).await?;
        let mut head = message::head(&response);
        if head.is_success() {
            let lease = self.budget.lease();
            let body = body.insert(Body::new(request, &head, response.headers(), lease));
            body.read(response, deadline, &self.env).await?;
            head.wire_bytes = body.wire_bytes() as u64;
        }
        // hyper skips an unread body that has already arrived, and otherwise closes the connection.
        self.idle.put(request, connection);
        Ok(head)
    }

    async fn send(
        &self,
        request: &Request,
        time: Time,
        may_send: MaySend<'_>,
        deadline: &Deadline<'_>,
    ) -> Result<(Connection, Response<Incoming>), Failure> {
        let signed = |connection: &Connection| {
            may_send()?;
            let wall = self.env.clock.wall();
            let signature = self.keyring.sign_request(&request.url, Now { time, wall });
            message::request(request, connection.version(), &self.user_agent, signature)
        };
        let clock = &self.env.clock;
        if let Some(mut connection) = self.idle.take(request)
            && deadline.listen(connection.is_open()).await?
        {
            let (message, sent) = (signed(&connection)?, clock.elapsed());
            match deadline.listen(connection.send(message)).await? {
                Ok(response) => return Ok((connection, response)),
                // hyper hands a request back only if it wrote none of it, so this is no retry.
                Err(unsent) if unsent.message().is_some() => {}
                Err(error) => {
                    let mut failure = failure::unanswered(&request.url, &connection, error.error());
                    if connection.closed_unanswered(error.error())
                        && clock.elapsed() <= sent + CROSSING_TIME
                    {
                        failure.unhandled = Some(Unhandled::Refused);
                    }
                    return Err(failure);
                }
            }
        }
        let connecting = Box::pin(self.connector.connect(request));
        let connecting = clock.before(clock.elapsed() + CONNECT_TIME_LIMIT, connecting);
        let connected = deadline.listen(connecting).await?;
        let mut connection = connected.ok_or_else(|| failure::no_connection(&request.url))??;
        let message = signed(&connection)?;
        let response = deadline.listen(connection.send(message)).await?;
        match response {
            Ok(response) => Ok((connection, response)),
            Err(error) => Err(failure::unanswered(
                &request.url,
                &connection,
                error.error(),
            )),
        }
    }
}

/// The query stays out of the log, since many private feeds keep their token there. A webhook's
/// path is often its secret, so that stays out too.
fn log(request: &Request, outcome: &Result<Head, Failure>, bytes: usize, took: Duration) {
    let shown = match request.kind {
        Kind::Service => url::Position::AfterPort,
        _ => url::Position::AfterPath,
    };
    tracing::debug!(
        kind = request.kind.name(),
        lane = request.lane.name(),
        url = &request.url[..shown],
        status = outcome.as_ref().ok().map(|head| head.status),
        error = outcome.as_ref().err().map(|failure| &*failure.message),
        bytes,
        ms = took.as_millis(),
        "request"
    );
}
