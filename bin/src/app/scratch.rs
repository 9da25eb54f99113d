//! Short-lived state that a reader's next request must find on any node. A single machine keeps it
//! in memory, and a cluster in tables that no backup holds.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serene_core::library::AccountId;
use serene_core::storage::{FirstField, Memory, Result, Table, Transaction};
use serene_core::time::Time;
use serene_transport::db::Store;

use super::lock;

/// By account and kind: when it expires, and what it says.
const NOTES: Table<(AccountId, u32), FirstField<Time>> = Table::new("transient_notes");

#[derive(Clone)]
pub struct Scratch {
    store: Store,
    memory: Arc<Mutex<Memory>>,
}

/// An account has at most one note of each kind.
#[derive(Clone, Copy)]
pub enum NoteKind {
    Undo,
    NewToken,
    Import,
    FeedChoices,
    NewOutlet,
    Namesakes,
}

pub struct Note<T> {
    kind: NoteKind,
    content: PhantomData<fn() -> T>,
}

impl Scratch {
    pub fn new(store: Store) -> Scratch {
        let memory = Arc::default();
        Scratch { store, memory }
    }

    pub async fn read<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.store.is_remote() {
            true => self.store.read(question).await,
            false => question(&Transaction::new(&*lock(&self.memory), self.store.now())),
        }
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.store.is_remote() {
            true => self.store.write(work).await,
            false => lock(&self.memory).write(self.store.now(), work),
        }
    }

    pub async fn forget_expired(&self) -> Result<()> {
        let forget = |tx: &mut Transaction, key, FirstField(expires)| {
            if expires <= tx.now().time {
                tx.delete(NOTES, key);
            }
            Ok(())
        };
        self.write(move |tx| tx.for_each(NOTES, forget)).await
    }
}

impl<T: Serialize + DeserializeOwned> Note<T> {
    pub const fn new(kind: NoteKind) -> Note<T> {
        let content = PhantomData;
        Note { kind, content }
    }

    pub fn get(&self, tx: &Transaction, account: AccountId) -> Result<Option<T>> {
        let note = tx.get(NOTES.read_as::<(Time, T)>(), (account, self.kind as u32))?;
        Ok(note.and_then(|(expires, content)| (tx.now().time < expires).then_some(content)))
    }

    pub fn put(
        &self,
        tx: &mut Transaction,
        account: AccountId,
        content: T,
        lifetime: Duration,
    ) -> Result<()> {
        let note = (tx.now().time + lifetime, content);
        tx.put(NOTES.read_as(), (account, self.kind as u32), &note)
    }

    pub fn delete(&self, tx: &mut Transaction, account: AccountId) {
        tx.delete(NOTES, (account, self.kind as u32));
    }
}
