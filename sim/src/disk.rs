//! A disk under real redb that knows which writes have been synced.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use fastrand::Rng;
use redb::{BackendError, StorageBackend};

use crate::log::Log;
use crate::scenario::SLOW_COMMIT;
use crate::time::{Millis, SECOND};

/// A write is torn between sectors, never within one.
const SECTOR: usize = 512;

pub const SLOW: &str = "bot: a slow commit";

/// How long a commit that begins `now` is held up by a disk that is slow in these spans.
pub fn commit_delay(slow: &[Range<Millis>], now: Millis, log: &mut Log) -> Millis {
    // The log does not say when a start is over, so it must be within a second.
    let is_starting = now < log.outages.last().map_or(0, |outage| outage.up) + SECOND;
    if is_starting || !slow.iter().any(|span| span.contains(&now)) {
        return 0;
    }
    log.fire(SLOW);
    log.slow_commits.push(now..now + SLOW_COMMIT);
    SLOW_COMMIT
}

/// Clones are the same disk.
#[derive(Clone, Debug, Default)]
pub struct Disk(Arc<Mutex<Platter>>);

#[derive(Debug, Default)]
struct Platter {
    bytes: Vec<u8>,
    /// Each write since the last sync: its offset, and what was there before.
    unsynced: Vec<(usize, Vec<u8>)>,
    /// Counts processes. The handles of an earlier one can do nothing, not even close cleanly.
    life: u32,
    /// How many more writes and syncs succeed.
    fuse: Option<u32>,
    blown: bool,
}

#[derive(Debug)]
pub struct Handle {
    disk: Disk,
    life: u32,
}

impl Disk {
    pub fn open(&self) -> Handle {
        Handle {
            disk: self.clone(),
            life: self.platter().life,
        }
    }

    /// Lets this many more writes and syncs through, and fails all that follow.
    pub fn fail_after(&self, operations: u32) {
        self.platter().fuse = Some(operations);
    }

    pub fn has_failed(&self) -> bool {
        self.platter().blown
    }

    pub fn repair(&self) {
        let mut platter = self.platter();
        (platter.fuse, platter.blown) = (None, false);
    }

    /// The process is gone. What it wrote stays, synced or not.
    pub fn end_process(&self) {
        self.platter().life += 1;
        self.repair();
    }

    /// Keeps a random share of the sectors written since the last sync. Says whether any was lost.
    pub fn cut_power(&self, rng: &mut Rng) -> bool {
        let Platter {
            bytes, unsynced, ..
        } = &mut *self.platter();
        let loss = [0.05, 0.5, 1.0][rng.usize(..3)];
        let mut torn = false;
        for (offset, old) in unsynced.drain(..).rev() {
            for (index, old) in old.chunks(SECTOR).enumerate() {
                let start = offset + index * SECTOR;
                if rng.f64() < loss
                    && let Some(sector) = bytes.get_mut(start..start + old.len())
                {
                    torn |= sector != old;
                    sector.copy_from_slice(old);
                }
            }
        }
        torn
    }

    fn platter(&self) -> MutexGuard<'_, Platter> {
        self.0
            .lock()
            .expect("nothing panics while it holds the disk")
    }
}

impl Handle {
    fn reading(&self) -> io::Result<MutexGuard<'_, Platter>> {
        let platter = self.disk.platter();
        if platter.life == self.life {
            Ok(platter)
        } else {
            Err(io::Error::other("the process has ended"))
        }
    }

    fn writing(&self) -> io::Result<MutexGuard<'_, Platter>> {
        let mut platter = self.reading()?;
        if platter.fuse == Some(0) {
            platter.blown = true;
            return Err(io::ErrorKind::StorageFull.into());
        }
        platter.fuse = platter.fuse.map(|left| left - 1);
        Ok(platter)
    }
}

impl StorageBackend for Handle {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.reading()?.bytes.len() as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let (platter, start) = (self.reading()?, offset as usize);
        let bytes = platter.bytes.get(start..start + out.len());
        out.copy_from_slice(bytes.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?);
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        let bytes = &mut self.writing()?.bytes;
        let len = len as usize;
        bytes.extend_from_slice(&vec![0; len.saturating_sub(bytes.len())]);
        bytes.truncate(len);
        Ok(())
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.writing()?.unsynced.clear();
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let (mut platter, start) = (self.writing()?, offset as usize);
        let bytes = platter.bytes.get_mut(start..start + data.len());
        let bytes = bytes.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?;
        let old = bytes.to_vec();
        bytes.copy_from_slice(data);
        platter.unsynced.push((start, old));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(disk: &Disk) -> Vec<u8> {
        let mut bytes = vec![0; 64 * SECTOR];
        disk.open().read(0, &mut bytes).unwrap();
        bytes
    }

    /// Holds ones that are synced, and twos over them that are not.
    fn half_written() -> (Disk, Handle) {
        let disk = Disk::default();
        let handle = disk.open();
        handle.set_len(64 * SECTOR as u64).unwrap();
        handle.write(0, &[1; 64 * SECTOR]).unwrap();
        handle.sync_data().unwrap();
        handle.write(0, &[2; 64 * SECTOR]).unwrap();
        (disk, handle)
    }

    #[test]
    fn a_killed_process_keeps_its_writes_and_makes_no_more() {
        let (disk, handle) = half_written();
        disk.end_process();
        assert!(handle.write(0, &[3]).is_err());
        assert_eq!(contents(&disk), [2; 64 * SECTOR]);
    }

    #[test]
    fn a_power_cut_tears_only_what_was_not_synced() {
        let images = (0..20).map(|seed| {
            let (disk, _) = half_written();
            disk.cut_power(&mut Rng::with_seed(seed));
            contents(&disk)
        });
        let images: Vec<_> = images.collect();
        assert!(images.iter().all(|image| !image.contains(&0)));
        assert!(
            images
                .iter()
                .any(|image| image.contains(&1) && image.contains(&2))
        );
    }
}
