//! What can go wrong with the database.

use std::io;

use serde::{Deserialize, Serialize};

use super::FORMAT_VERSION;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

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
    #[error(
        "the database is damaged ({0}); run `serene check --repair`, \
         or restore a backup into an empty data directory"
    )]
    Damaged(String),
    #[error("the database cannot be opened ({0}); restore a backup into an empty data directory")]
    Unusable(String),
    #[error("that is not a whole SereneReader backup ({0}); use a file made by `serene backup`")]
    BadBackup(String),
    #[error("the data directory is not empty; restore into a new one, so that nothing is lost")]
    NotEmpty,
    #[error(
        "that database already holds an install; restore into an empty one, before any node starts on it"
    )]
    InUse,
    /// A commit that ends in this may have been made all the same.
    #[error(
        "the database server is unavailable ({0}); try again when it is back, or check database_url"
    )]
    Unavailable(String),
    #[error(
        "this install's other nodes run SereneReader {0}; run that version here, \
         or stop them all before you start another"
    )]
    OtherVersion(String),
    #[error("a backup is being taken; try again when it has finished")]
    BackingUp,
    #[error("SereneReader is stopping; try again when it is back")]
    Closed,
    #[error("SereneReader hit a bug of its own; please report it, with the log")]
    Bug,
}

impl StoreError {
    pub fn damaged(what: impl ToString) -> StoreError {
        StoreError::Damaged(what.to_string())
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        use io::ErrorKind::{FileTooLarge, InvalidData, QuotaExceeded, StorageFull, UnexpectedEof};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => StoreError::DiskFull(error.to_string()),
            InvalidData | UnexpectedEof => StoreError::damaged(error),
            _ => StoreError::Io(error.to_string()),
        }
    }
}
