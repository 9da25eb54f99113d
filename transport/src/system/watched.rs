//! What was made of a system file, made again whenever the file changes.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// Tells one version of a file from the next, whether it was rewritten or replaced.
type Stamp = Option<(u64, u64, i64, i64)>;

pub(super) struct Watched<T> {
    path: PathBuf,
    made: Mutex<Option<(Stamp, Arc<T>)>>,
}

impl<T> Watched<T> {
    pub(super) fn new(path: impl Into<PathBuf>) -> Watched<T> {
        Watched {
            path: path.into(),
            made: Mutex::default(),
        }
    }

    /// A failure of `make` is not remembered: the network may not be configured yet.
    pub(super) fn get<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let file = self.path.metadata().ok();
        let stamp = file.map(|it| (it.ino(), it.size(), it.ctime(), it.ctime_nsec()));
        let mut made = crate::lock(&self.made);
        let current = match made.take().filter(|(seen, _)| *seen == stamp) {
            Some((_, current)) => current,
            None => Arc::new(make()?),
        };
        *made = Some((stamp, current.clone()));
        Ok(current)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_again_only_after_it_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hosts");
        let watched = Watched::new(&path);
        let get = || watched.get(|| std::fs::read_to_string(&path));
        assert!(get().is_err());
        std::fs::write(&path, "one").unwrap();
        assert!(Arc::ptr_eq(&get().unwrap(), &get().unwrap()));
        std::fs::write(&path, "another").unwrap();
        assert_eq!(*get().unwrap(), "another");
    }
}
