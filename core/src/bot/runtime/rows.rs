//! Rows in memory. A row has one copy for as long as a job or an unfinished commit holds it,
//! so nobody ever sees a stale one, and a row that nobody holds costs nothing.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::{Rc, Weak};

use super::{Cx, Event};
use crate::bot::records::{
    AddressRecord, Change, FeedId, FeedRecord, HostKey, HostRecord, IconRecord, Key, Outage,
    PageQueue, PageRecord, Releases, RobotsRecord, Row, UrlKey,
};

type Index = RefCell<BTreeMap<Key, Weak<RowCell>>>;

#[derive(Default)]
pub struct Rows {
    index: Rc<Index>,
    loading: BTreeMap<Key, Rc<RowCell>>,
    to_request: Vec<Key>,
}

pub struct RowCell {
    pub key: Key,
    loaded: Cell<bool>,
    row: RefCell<Option<Row>>,
    index: Rc<Index>,
}

impl Rows {
    /// The row's one copy, whose load begins now unless it is known to be `new`.
    fn cell(&mut self, key: Key, new: bool) -> Rc<RowCell> {
        if let Some(cell) = self.index.borrow().get(&key).and_then(Weak::upgrade) {
            return cell;
        }
        let cell = Rc::new(RowCell {
            key,
            loaded: Cell::new(new),
            row: RefCell::new(None),
            index: Rc::clone(&self.index),
        });
        self.index.borrow_mut().insert(key, Rc::downgrade(&cell));
        if !new {
            self.loading.insert(key, Rc::clone(&cell));
            self.to_request.push(key);
        }
        cell
    }

    pub fn next_load(&mut self) -> Option<Vec<Key>> {
        (!self.to_request.is_empty()).then(|| std::mem::take(&mut self.to_request))
    }

    pub fn loaded(&mut self, key: Key, row: Option<Row>) {
        // A row that was created meanwhile is newer than what the store had.
        if let Some(cell) = self.loading.remove(&key)
            && !cell.loaded.replace(true)
        {
            cell.row.replace(row);
        }
    }
}

impl RowCell {
    pub fn to_change(&self) -> Change {
        let row = self.row.borrow().clone();
        row.map_or(Change::Delete(self.key), |row| Change::Put(self.key, row))
    }
}

impl Drop for RowCell {
    fn drop(&mut self) {
        self.index.borrow_mut().remove(&self.key);
    }
}

/// A type that is stored as one variant of [`Row`].
pub trait Record: Sized {
    type Id;
    fn key(id: Self::Id) -> Key;
    fn into_row(self) -> Row;
    fn of(row: &Row) -> Option<&Self>;
    fn of_mut(row: &mut Row) -> Option<&mut Self>;
}

macro_rules! records {
    ($($variant:ident $(($id:ty))? => $record:ty,)*) => {$(
        impl Record for $record {
            #[allow(unused_parens)]
            type Id = ($($id)?);

            fn key(_id: Self::Id) -> Key {
                Key::$variant $((<$id>::from(_id)))?
            }

            fn into_row(self) -> Row {
                Row::$variant(self.into())
            }

            fn of(row: &Row) -> Option<&Self> {
                if let Row::$variant(record) = row { Some(record) } else { None }
            }

            fn of_mut(row: &mut Row) -> Option<&mut Self> {
                if let Row::$variant(record) = row { Some(record) } else { None }
            }
        }
    )*};
}

records! {
    Feed(FeedId) => FeedRecord,
    Address(UrlKey) => AddressRecord,
    Host(HostKey) => HostRecord,
    Robots(UrlKey) => RobotsRecord,
    Page(UrlKey) => PageRecord,
    Icon(UrlKey) => IconRecord,
    PageQueue(HostKey) => PageQueue,
    Releases => Releases,
    Outage => Outage,
}

/// A row that has been asked for. Asking for several before waiting loads them together.
pub struct Loading<T>(Stored<T>);

/// A row, or the knowledge that there is none.
pub struct Stored<T> {
    cx: Cx,
    cell: Rc<RowCell>,
    record: PhantomData<T>,
}

/// A row that exists.
pub struct Held<T>(Stored<T>);

impl Cx {
    pub fn load<T: Record>(&self, id: T::Id) -> Loading<T> {
        Loading(self.stored(id, false))
    }

    /// Adds a row whose id was never used.
    pub fn create<T: Record>(&self, id: T::Id, record: T) -> Held<T> {
        self.stored(id, true).put(record)
    }

    fn stored<T: Record>(&self, id: T::Id, new: bool) -> Stored<T> {
        Stored {
            cx: self.clone(),
            cell: self.rows.borrow_mut().cell(T::key(id), new),
            record: PhantomData,
        }
    }
}

impl<T: Record> Loading<T> {
    pub async fn ready(self) -> Stored<T> {
        let Stored { cx, cell, .. } = &self.0;
        let is_loaded = || cell.loaded.get().then_some(());
        cx.wait_for(Event::Loaded(cell.key), is_loaded).await;
        self.0
    }

    /// The row, or a blank one that is stored only if it is edited.
    pub async fn or_default(self) -> Held<T>
    where
        T: Default,
    {
        self.ready().await.or_insert_with(T::default)
    }
}

impl<T: Record> Stored<T> {
    pub fn get(&self) -> Option<Ref<'_, T>> {
        Ref::filter_map(self.cell.row.borrow(), |row| T::of(row.as_ref()?)).ok()
    }

    pub fn put(&self, record: T) -> Held<T> {
        self.cell.loaded.set(true);
        self.cell.row.replace(Some(record.into_row()));
        self.cx.outbox.borrow_mut().edited(&self.cell);
        Held(self.clone())
    }

    /// Deletes the row, unless another job or an unfinished commit has it.
    pub fn delete_unless_held(self) {
        if Rc::strong_count(&self.cell) == 1 {
            self.cell.row.replace(None);
            self.cx.outbox.borrow_mut().edited(&self.cell);
        }
    }

    pub fn existing(&self) -> Option<Held<T>> {
        self.get().is_some().then(|| Held(self.clone()))
    }

    pub fn or_insert_with(self, blank: impl FnOnce() -> T) -> Held<T> {
        if self.get().is_none() {
            self.cell.row.replace(Some(blank().into_row()));
        }
        Held(self)
    }
}

impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        Stored {
            cx: self.cx.clone(),
            cell: Rc::clone(&self.cell),
            record: PhantomData,
        }
    }
}

impl<T: Record> Held<T> {
    pub fn get(&self) -> Ref<'_, T> {
        self.0
            .get()
            .expect("the engine deletes no row that it holds")
    }

    /// The change goes into the next commit, with all others made before the job next waits.
    pub fn edit(&self) -> RefMut<'_, T> {
        let Stored { cx, cell, .. } = &self.0;
        cx.outbox.borrow_mut().edited(cell);
        RefMut::map(cell.row.borrow_mut(), |row| {
            let record = row.as_mut().and_then(T::of_mut);
            record.expect("the engine deletes no row that it holds")
        })
    }
}
