//! The bodies that the engine knows only by their [`FetchId`].

use std::collections::BTreeMap;

use serene_core::bot::http::FetchId;
use serene_core::bot::records::Change;
use serene_core::library::commit::Payload;

use crate::cluster::RemoteBody;
use crate::http::{Body, Lease};

/// A body stays on the node that fetched it.
pub(crate) enum FetchedBody {
    Here(Body),
    There(RemoteBody),
}

#[derive(Default)]
pub(super) struct Bodies {
    held: BTreeMap<FetchId, Held>,
    parsing: u32,
}

enum Held {
    Fetched(FetchedBody),
    Parsing,
    Parsed(Payload, Lease),
}

impl Bodies {
    pub(super) fn fetched(&mut self, id: FetchId, body: FetchedBody) {
        self.held.insert(id, Held::Fetched(body));
    }

    /// How many have been lent and are not back.
    pub(super) fn parsing(&self) -> u32 {
        self.parsing
    }

    pub(super) fn lend(&mut self, id: FetchId) -> FetchedBody {
        self.parsing += 1;
        match self.held.insert(id, Held::Parsing) {
            Some(Held::Fetched(body)) => body,
            _ => panic!("the engine asked to parse {id:?}, which has no body"),
        }
    }

    /// Keeps what was made of a body, unless the engine has discarded it meanwhile.
    pub(super) fn parsed(&mut self, id: FetchId, payload: Option<Payload>, mut lease: Lease) {
        self.parsing -= 1;
        if let (Some(_), Some(payload)) = (self.held.remove(&id), payload) {
            lease.settle_at(match &payload {
                Payload::Entries(delivery) => delivery.bytes(),
                Payload::Icon(bytes) | Payload::Article(bytes) => bytes.capacity(),
            });
            self.held.insert(id, Held::Parsed(payload, lease));
        }
    }

    pub(super) fn discard(&mut self, id: FetchId) {
        self.held.remove(&id);
    }

    /// The payloads that `changes` name, and the leases to hold until they are committed.
    pub(super) fn claim(&mut self, changes: &[Change]) -> (BTreeMap<FetchId, Payload>, Vec<Lease>) {
        let claim = |change: &Change| match change {
            Change::Entries { fetch, .. }
            | Change::IconImage { fetch, .. }
            | Change::Article { fetch, .. } => match self.held.remove(fetch)? {
                Held::Parsed(payload, lease) => Some(((*fetch, payload), lease)),
                Held::Fetched(_) | Held::Parsing => None,
            },
            _ => None,
        };
        changes.iter().filter_map(claim).unzip()
    }
}
