//! Every decision that SereneReader's bot makes, with no I/O, clock or ambient randomness.
//!
//! The [`bot::Engine`] is a state machine. Its driver tells it what happened ([`bot::protocol::Input`]) and
//! what time it is, and does what it says ([`bot::protocol::Output`]): load rows, commit changes, send
//! a request, read a body. The one contract is that a commit is durable before it is acknowledged.
//! In return, the engine keeps every promise in [`bot::policy`], across any number of crashes.
//!
//! [`content`] reads feeds, pages and OPML, and [`bot::robots`] reads robots.txt. Both work on their own.
//! [`library`] is what readers keep, as plain functions over the tables of [`storage`].
//!
//! This driver has a map for a disk, and a publisher that is always too busy:
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use serene_core::bot::Engine;
//! use serene_core::address::Typed;
//! use serene_core::bot::command::Command;
//! use serene_core::bot::http::Head;
//! use serene_core::bot::policy::Policy;
//! use serene_core::bot::protocol::{Input, Output, Restored, Ticket};
//! use serene_core::bot::records::{Change, Claim};
//! use serene_core::time::Now;
//!
//! let mut engine = Engine::new(Policy::default(), 7);
//! let (mut now, mut disk, mut minutes) = (Now::default(), BTreeMap::new(), Vec::new());
//! let feeds = vec![(Typed::parse("blog.example/feed")?, Claim(Vec::new()))];
//! engine.handle(now, Input::Restored(Restored::Done));
//! engine.handle(now, Input::Asked(Ticket(1), Command::Import(feeds)));
//!
//! while minutes.len() < 3 {
//!     let input = match engine.poll(now) {
//!         Some(Output::Load(keys)) => {
//!             Input::Loaded(keys.into_iter().map(|key| (key, disk.get(&key).cloned())).collect())
//!         }
//!         Some(Output::Commit(changes)) => {
//!             for change in changes {
//!                 match change {
//!                     Change::Put(key, row) => disk.insert(key, row),
//!                     Change::Delete(key) => disk.remove(&key),
//!                     _entries_and_subscriptions => None,
//!                 };
//!             }
//!             Input::Committed
//!         }
//!         Some(Output::Fetch(permit)) => {
//!             if permit.request.url.path() == "/feed" {
//!                 minutes.push(now.time.0 / 60_000);
//!             }
//!             let retry_after = Some("7200".to_owned());
//!             Input::Fetched(permit.id, Ok(Head { status: 503, retry_after, ..Head::default() }))
//!         }
//!         Some(_) => continue,
//!         None => {
//!             now.time = now.time.max(engine.next_wake().expect("the feed is due again"));
//!             continue;
//!         }
//!     };
//!     engine.handle(now, input);
//! }
//! assert_eq!(minutes, [0, 120, 240]);
//! # Ok::<(), serene_core::address::BadAddress>(())
//! ```

pub mod address;
pub mod bot;
pub mod content;
pub mod library;
pub mod query;
pub mod storage;
pub mod time;
