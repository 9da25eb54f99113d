//! A table's name and types, and how its values become bytes.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, StoreError, checksum};

/// Declaring one is all that a new table takes. Backups and checks find it by themselves.
pub struct Table<K, V> {
    pub name: &'static str,
    rows: PhantomData<fn() -> (K, V)>,
}

impl<K, V> Table<K, V> {
    pub const fn new(name: &'static str) -> Self {
        let rows = PhantomData;
        Table { name, rows }
    }

    /// The same table, with its values left as bytes or read only in part.
    pub const fn read_as<W>(self) -> Table<K, W> {
        Table::new(self.name)
    }
}

impl<K, V> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for Table<K, V> {}

pub trait Value: Sized {
    fn encode(&self, out: &mut Vec<u8>) -> Result<()>;

    fn decode(bytes: &[u8]) -> Result<Self>;
}

/// MessagePack, with a struct's fields in order and an enum's variants by name. So a struct can
/// gain a last field that has a default, and an enum any variant, without a rewrite of old rows.
impl<T: Serialize + DeserializeOwned> Value for T {
    fn encode(&self, out: &mut Vec<u8>) -> Result<()> {
        rmp_serde::encode::write(out, self).map_err(|_| StoreError::Bug)
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        rmp_serde::from_slice(bytes).map_err(unreadable)
    }
}

/// A value that is stored as it is.
pub struct Raw(pub Vec<u8>);

impl Value for Raw {
    fn encode(&self, out: &mut Vec<u8>) -> Result<()> {
        out.reserve_exact(self.0.len() + checksum::CRC_BYTES);
        out.extend_from_slice(&self.0);
        Ok(())
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(Raw(bytes.to_vec()))
    }
}

/// Stands for any value, where only the key matters.
pub struct Unread;

impl Value for Unread {
    fn encode(&self, _: &mut Vec<u8>) -> Result<()> {
        Err(StoreError::Bug)
    }

    fn decode(_: &[u8]) -> Result<Self> {
        Ok(Unread)
    }
}

/// The first field of a stored struct, read without the cost of the others.
pub struct FirstField<T>(pub T);

impl<T: Value> Value for FirstField<T> {
    fn encode(&self, _: &mut Vec<u8>) -> Result<()> {
        Err(StoreError::Bug)
    }

    fn decode(mut bytes: &[u8]) -> Result<Self> {
        rmp::decode::read_array_len(&mut bytes).map_err(unreadable)?;
        T::decode(bytes).map(FirstField)
    }
}

pub(super) fn unreadable(error: impl std::fmt::Display) -> StoreError {
    StoreError::damaged(format_args!("a row cannot be read: {error}"))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[test]
    fn a_row_written_before_a_field_or_variant_was_added_still_reads() {
        #[derive(Serialize, Deserialize)]
        enum OldState {
            Paused(u8),
        }
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        enum State {
            Active,
            Paused(u8),
        }
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Grown {
            id: u64,
            state: State,
            #[serde(default)]
            note: Option<String>,
        }
        let mut old = Vec::new();
        vec![(7, OldState::Paused(3))].encode(&mut old).unwrap();
        let (id, state, note) = (7, State::Paused(3), None);
        assert_eq!(
            Vec::<Grown>::decode(&old),
            Ok(vec![Grown { id, state, note }])
        );
    }
}
