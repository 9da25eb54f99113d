//! A permit's way from the leader's engine to the node that spends it.

use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serene_core::bot::http::{Failure, FailureKind, Permit, Request};
use serene_core::bot::lane::Lane;
use serene_core::bot::protocol::{ParseAs, Parsed};
use serene_core::bot::records::HostKey;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::link::Conversation;
use super::roster::Member;
use super::wire::{Call, Response};
use super::{Cluster, Leader, MARGIN, PERMIT_LIFETIME};
use crate::driver::{Exchanged, FetchedBody, ParsedBody};
use crate::http::Fetched;
use crate::lock;

/// How often a node looks at its clock during an exchange.
const TICK: Duration = Duration::from_secs(1);
/// A node that has not looked for this long has stood still.
const STANDSTILL: Duration = Duration::from_millis(2500);

/// The body of a 2xx at another node, which forgets it when this is dropped.
pub(crate) struct RemoteBody(Conversation);

impl RemoteBody {
    pub(crate) async fn parse(mut self, parse_as: ParseAs) -> ParsedBody {
        match self.0.ask(Call::Parse(parse_as)).await {
            Some(Response::Parsed(parsed)) => *parsed,
            _ => (Parsed::Failed(lost()), None),
        }
    }
}

impl Leader {
    /// Has a node of its lane spend a permit that the engine `issued` then. Ends only when the
    /// exchange is over for certain.
    pub(crate) async fn fetch(&self, permit: Permit, issued: Duration) -> Exchanged {
        let Leader { cluster, term } = self;
        let void_at = || (issued + PERMIT_LIFETIME).min(term.valid_until());
        let members = cluster.view.lock().members.clone();
        for member in cluster.senders_for(&members, &permit.request) {
            let Some(_room) = term.take_room(member, permit.request.lane) else {
                continue;
            };
            if member.id == cluster.me.id {
                let Fetched { outcome, body } = cluster.spend(permit, void_at()).await;
                return (outcome, body.map(FetchedBody::Here));
            }
            let link = cluster.link_to(member);
            let Some(clocks) = link.clocks().await else {
                continue;
            };
            // Counted before the lease is looked at, so that a stop cannot miss it.
            term.unsettled.fetch_add(1, Ordering::SeqCst);
            let void_at = void_at();
            let over_at = void_at + permit.request.limits.time + MARGIN;
            let mut conversation = link.converse();
            let call = Call::Fetch(Box::new(permit), clocks.theirs_at(void_at));
            let exchanged = match cluster
                .clock()
                .before(over_at, conversation.ask(call))
                .await
            {
                Some(Some(Response::Fetched(outcome))) => {
                    let has_body = conversation.has_body();
                    let body = has_body.then(|| FetchedBody::There(RemoteBody(conversation)));
                    (*outcome, body)
                }
                // The node may be sending it all the same, so it keeps the host.
                _ => {
                    cluster.clock().sleep_until(over_at).await;
                    (Err(lost()), None)
                }
            };
            term.unsettled.fetch_sub(1, Ordering::SeqCst);
            return exchanged;
        }
        (Err(unsent()), None)
    }
}

impl Cluster {
    pub(super) fn capacity(&self, members: &[Member]) -> usize {
        self.senders(members, Lane::Scheduled)
            .map(|it| it.max_jobs)
            .sum()
    }

    fn senders<'a>(&self, members: &'a [Member], lane: Lane) -> impl Iterator<Item = &'a Member> {
        let is_in_reach = |member: &Member| member.is_daemon() || member.id == self.me.id;
        (members.iter()).filter(move |member| member.role.sends(lane) && is_in_reach(member))
    }

    /// In an order that depends on the host, so that it mostly sees one address, and a node that
    /// comes or goes moves no other node's hosts.
    fn senders_for<'a>(&self, members: &'a [Member], request: &Request) -> Vec<&'a Member> {
        let host = u64::from_le_bytes(HostKey::of(&request.url).0);
        let mut senders = Vec::from_iter(self.senders(members, request.lane));
        senders.sort_by_key(|member| {
            xxh3_64_with_seed(member.address.as_deref().unwrap_or("").as_bytes(), host)
        });
        senders
    }

    /// Sends a permit's request from this node, unless it is void by our monotonic clock.
    pub(super) async fn spend(&self, permit: Permit, void_at: Duration) -> Fetched {
        let (clock, limit) = (self.clock(), permit.request.limits.time);
        let began = clock.elapsed();
        if began >= void_at {
            return Fetched::failed(unsent());
        }
        let last_look = Mutex::new(began);
        let is_steady = || clock.elapsed() < *lock(&last_look) + STANDSTILL;
        let keep_looking = async {
            while is_steady() {
                *lock(&last_look) = clock.elapsed();
                clock.sleep_until(clock.elapsed() + TICK).await;
            }
            std::future::pending().await
        };
        let may_send = || is_steady().then_some(()).ok_or_else(unsent);
        let exchange = async {
            tokio::select! {
                biased;
                fetched = self.fetcher.fetch(permit, &may_send) => fetched,
                never = keep_looking => never,
            }
        };
        let fetched = clock.before(began + limit + MARGIN / 2, exchange).await;
        // A time-out that passed while we stood still says nothing about the publisher.
        let stands = |fetched: &Fetched| match &fetched.outcome {
            Ok(_) => true,
            Err(failure) => is_steady() || failure.kind == FailureKind::Local,
        };
        fetched
            .filter(stands)
            .unwrap_or_else(|| Fetched::failed(lost()))
    }
}

pub(super) fn unsent() -> Failure {
    let message = "no node could send the request in time; nothing was sent";
    Failure::new(FailureKind::Local, message)
}

pub(super) fn lost() -> Failure {
    let message = "the node that sent the request fell silent, so its outcome is not known";
    Failure::new(FailureKind::Lost, message)
}
