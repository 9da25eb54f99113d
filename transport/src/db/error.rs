//! What can go wrong with the database.

use std::io;

use serde::{Deserialize, Serialize};

use super::FORMAT_VERSION;
use crate::env::Panicked;

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum StoreError {
    #[error("another SereneReader process has the database open; wait for it, or stop it")]
    AlreadyOpen,
    #[error(
        "the data is in format {0}, and this SereneReader reads only up to format {FORMAT_VERSION}; \
         nothing was changed, so upgrade SereneReader"
    )]
    Newer(u32),
    #[error("the disk is full ({0}); free some space and start again, as nothing stored is lost")]
    DiskFull(String),
    #[error("could not read or write the data ({0}); check the disk and the file's permissions")]
    Io(String),
    #[error("the database is damaged ({0}); restore a backup into an empty data directory")]
    Damaged(String),
    #[error("that is not a whole SereneReader backup ({0}); use a file made by `serene backup`")]
    BadBackup(String),
    #[error("the data directory is not empty; restore into a new one, so that nothing is lost")]
    NotEmpty,
    #[error("a backup is being taken; try again when it has finished")]
    BackingUp,
    #[error("SereneReader is stopping; try again when it is back")]
    Closed,
    #[error("{}", Panicked)]
    Bug,
}

impl StoreError {
    pub(super) fn damaged(what: impl ToString) -> StoreError {
        StoreError::Damaged(what.to_string())
    }
}

impl From<Panicked> for StoreError {
    fn from(_: Panicked) -> StoreError {
        StoreError::Bug
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        use io::ErrorKind::{FileTooLarge, InvalidData, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => StoreError::DiskFull(error.to_string()),
            InvalidData => StoreError::damaged(error),
            _ => StoreError::Io(error.to_string()),
        }
    }
}

impl From<postcard::Error> for StoreError {
    fn from(error: postcard::Error) -> StoreError {
        StoreError::damaged(format_args!("a row cannot be read: {error}"))
    }
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> StoreError {
        match error {
            redb::Error::DatabaseAlreadyOpen => StoreError::AlreadyOpen,
            redb::Error::DatabaseClosed => StoreError::Closed,
            // Every other transaction is waited for.
            redb::Error::TransactionInProgress => StoreError::BackingUp,
            redb::Error::Io(error) => error.into(),
            redb::Error::PreviousIo | redb::Error::Backend(_) => StoreError::Io(error.to_string()),
            _ => StoreError::damaged(error),
        }
    }
}

macro_rules! through_redb_error {
    ($($error:ident),*) => {$(
        impl From<redb::$error> for StoreError {
            fn from(error: redb::$error) -> StoreError {
                redb::Error::from(error).into()
            }
        }
    )*};
}

through_redb_error!(
    CommitError,
    CompactionError,
    DatabaseError,
    SetDurabilityError,
    StorageError,
    TableError,
    TransactionError
);
