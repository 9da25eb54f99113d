//! Connections that wait for another request. No lane uses another's, since their source
//! addresses differ.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serene_core::bot::http::{Method, Request};
use serene_core::bot::lane::Lane;
use tokio::sync::Notify;
use url::{Position, Url};

use super::connection::Connection;
use crate::env::Clock;

/// A request that crosses a server's closing of the connection must be sent again, so this is under
/// the shortest common keep-alive (gunicorn's 2 s), and over the spacing of page requests.
pub(crate) const IDLE_TIME: Duration = Duration::from_millis(1500);

pub(super) struct Idle {
    clock: Arc<dyn Clock>,
    capacity: usize,
    /// Oldest first.
    waiting: Mutex<VecDeque<Waiting>>,
    no_longer_empty: Notify,
}

struct Waiting {
    lane: Lane,
    origin: Box<str>,
    until: Duration,
    connection: Connection,
}

impl Idle {
    pub(super) fn new(clock: Arc<dyn Clock>, capacity: usize) -> Idle {
        Idle {
            clock,
            capacity,
            waiting: Mutex::default(),
            no_longer_empty: Notify::new(),
        }
    }

    /// A POST gets none: if the connection closed, nobody could say whether it had taken effect.
    pub(super) fn take(&self, request: &Request) -> Option<Connection> {
        if request.resend.is_some() || request.method == Method::Post {
            return None;
        }
        self.take_newest(request.lane, &request.url)
    }

    pub(super) fn take_newest(&self, lane: Lane, url: &Url) -> Option<Connection> {
        let (origin, mut waiting) = (origin(url), self.fresh());
        let fits = |it: &Waiting| it.lane == lane && *it.origin == *origin;
        let newest = waiting.iter().rposition(fits)?;
        waiting.remove(newest).map(|it| it.connection)
    }

    pub(super) fn put(&self, request: &Request, connection: Connection) {
        let mut waiting = self.fresh();
        if waiting.is_empty() {
            self.no_longer_empty.notify_one();
        }
        waiting.push_back(Waiting {
            lane: request.lane,
            origin: origin(&request.url).into(),
            until: self.clock.elapsed() + IDLE_TIME,
            connection,
        });
        if waiting.len() > self.capacity {
            waiting.pop_front();
        }
    }

    /// Closes connections on time even when no request comes by.
    pub(super) async fn expire(&self) -> Infallible {
        loop {
            let oldest = self.fresh().front().map(|it| it.until);
            match oldest {
                Some(until) => self.clock.sleep_until(until).await,
                None => self.no_longer_empty.notified().await,
            }
        }
    }

    fn fresh(&self) -> MutexGuard<'_, VecDeque<Waiting>> {
        let now = self.clock.elapsed();
        let mut waiting = crate::lock(&self.waiting);
        while waiting.pop_front_if(|it| it.until <= now).is_some() {}
        waiting
    }
}

fn origin(url: &Url) -> &str {
    &url[..Position::AfterPort]
}
