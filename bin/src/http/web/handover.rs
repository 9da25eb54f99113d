//! What a form leaves for a later request of the same session, for minutes.

use std::marker::PhantomData;
use std::time::Duration;

use aws_lc_rs::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use serene_core::storage::{StoreError, Value};
use sha2::{Digest, Sha256};

use super::guard::secret;
use super::problem::Result;
use super::reader::Visit;
use crate::app::scratch::{Note, NoteKind};

const KEPT_FOR: Duration = Duration::from_mins(10);

/// It holds one thing for each account at most. That may be a secret, and may pass through a
/// cluster's database, so it is sealed with a ticket that only the reader's browser keeps.
pub struct Handover<T>(NoteKind, PhantomData<fn() -> T>);

impl<T: Value + Send + 'static> Handover<T> {
    pub const fn new(kind: NoteKind) -> Handover<T> {
        Handover(kind, PhantomData)
    }

    /// Gives the ticket. An old page's cannot take what a later one left.
    pub async fn leave(&self, reader: &Visit, thing: T) -> Result<String> {
        let (ticket, mut sealed) = (secret::random(), Vec::new());
        thing.encode(&mut sealed)?;
        let sealing =
            key(reader, &ticket).seal_in_place_append_tag(nonce(), Aad::empty(), &mut sealed);
        sealing.or(Err(StoreError::Bug))?;
        let (note, account) = (Note::new(self.0), reader.id());
        let scratch = &reader.service().scratch;
        (scratch.write(move |tx| note.put(tx, account, sealed, KEPT_FOR))).await?;
        Ok(ticket)
    }

    pub async fn take(&self, reader: &Visit, ticket: &str) -> Result<Option<T>> {
        if ticket.is_empty() {
            return Ok(None);
        }
        let (note, account, key) = (
            Note::<Vec<u8>>::new(self.0),
            reader.id(),
            key(reader, ticket),
        );
        let taken = reader.service().scratch.write(move |tx| {
            let mut sealed = note.get(tx, account)?.unwrap_or_default();
            let Ok(opened) = key.open_in_place(nonce(), Aad::empty(), &mut sealed) else {
                return Ok(None);
            };
            note.delete(tx, account);
            T::decode(opened).map(Some)
        });
        Ok(taken.await?)
    }
}

fn key(reader: &Visit, ticket: &str) -> LessSafeKey {
    let bytes = Sha256::digest(format!("serene handover {} {ticket}", reader.session));
    LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &bytes).expect("the key has 32 bytes"))
}

/// Each key seals only once.
fn nonce() -> Nonce {
    Nonce::assume_unique_for_key([0; 12])
}
