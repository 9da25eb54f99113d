//! `backup` and `restore`.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, IsTerminal, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::app::OWNER;
use anyhow::{Context as _, Result, ensure};
use clap::Args;
use rustix::fs::{AtFlags, CWD, linkat};
use serde::{Deserialize, Serialize};
use serene_core::bot::command::Refusal;
use serene_core::storage::StoreError;
use serene_transport::db::postgres::Postgres;
use serene_transport::db::{self, BACKUP_MAGIC, BackupReport};
use tokio::sync::mpsc;

use super::{Context, Task, input, private, show};
use crate::cli::control::{self, DataDir};
use crate::cli::terminal::{self, print};
use crate::config::{Settings, Sources};

/// Write a consistent copy of the data and keys to one file
///
/// The copy is of one moment, even while `serve` runs. It holds the signing keys and the feeds'
/// passwords, so keep it private. An older backup is replaced only once the new one is whole,
/// and any other file never.
#[derive(Args, Serialize, Deserialize)]
#[command(after_help = "\
Examples:
  serene backup serene.backup
  serene backup - | ssh vault 'cat > serene.backup'")]
pub struct Backup {
    /// Where to write it, or - for standard output
    #[serde(skip)]
    file: PathBuf,
}

impl Backup {
    /// The command's own process writes the file, because the daemon may not be allowed to.
    pub fn save(self, sources: Sources) -> Result<()> {
        if self.file.as_os_str() == "-" {
            ensure!(
                !io::stdout().is_terminal(),
                "a backup is not text; send it to a file or a pipe"
            );
            private::restrict_output("the keys");
            let sent = control::run(Task::Backup(self), Vec::new(), sources, io::stdout());
            // As text, so that a closed pipe counts as the failure that it is here.
            return sent.map_err(|error| anyhow::anyhow!("{error:#}"));
        }
        let path = self
            .file
            .canonicalize()
            .or_else(|_| std::path::absolute(&self.file))?;
        let failed = format!("cannot write a backup to {}", self.file.display());
        let folder = path
            .with_file_name("")
            .canonicalize()
            .context(failed.clone())?;
        ensure!(
            !path.exists() || path.is_file(),
            "{failed}: it is not a regular file; name one, or - for a pipe"
        );
        ensure!(
            sources.data_dir.canonicalize().ok().as_ref() != Some(&folder),
            "{failed}: that is the data directory itself; choose a place outside it"
        );
        ensure!(
            is_replaceable(&path).context(failed.clone())?,
            "{failed}: that file exists and is not a backup; choose another name, or remove it first"
        );
        // It has no name until it is whole, so a kill leaves nothing behind.
        let unnamed = tempfile::tempfile_in(&folder).context(failed.clone())?;
        control::run(
            Task::Backup(self),
            Vec::new(),
            sources,
            unnamed.try_clone()?,
        )?;
        put_in_place(unnamed, &folder, &path).context(failed)
    }

    pub async fn run(self, cx: &mut Context) -> Result<()> {
        let (sender, mut blocks) = mpsc::channel(4);
        let (service, shutdown) = (cx.service.clone(), cx.shutdown.clone());
        let copy = service.backup(OWNER, BufWriter::with_capacity(1 << 16, Handover(sender)));
        let relay = async {
            while let Some(block) = blocks.recv().await {
                cx.write(block).await?;
            }
            Ok(())
        };
        let both = async { tokio::try_join!(async { anyhow::Ok(copy.await?) }, relay) };
        // The database cannot close during a backup, so a stop must not wait for its reader.
        let outcome = shutdown.run_until_cancelled(both).await;
        let (report, ()) = outcome.ok_or(Refusal::Stopping)??;
        cx.note(format!("Backed up {}", contents(report))).await
    }
}

/// Makes `unnamed` the file at `path`, privately and durably, in one step.
fn put_in_place(mut unnamed: File, folder: &Path, path: &Path) -> io::Result<()> {
    unnamed.set_permissions(Permissions::from_mode(0o600))?;
    unnamed.sync_all()?;
    let mut names = tempfile::Builder::new();
    names.prefix(".serene-backup-");
    let open = format!("/proc/self/fd/{}", unnamed.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &open, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    let named = match names.make_in(folder, link) {
        Ok(linked) => linked.into_temp_path(),
        // Only Linux can name such a file, and not on every file system.
        Err(_) => {
            let mut copy = names.tempfile_in(folder)?;
            unnamed.rewind()?;
            io::copy(&mut unnamed, copy.as_file_mut())?;
            copy.as_file().sync_all()?;
            copy.into_temp_path()
        }
    };
    named.persist(path)?;
    File::open(folder)?.sync_all()
}

/// Whether `path` holds nothing, or an older backup.
fn is_replaceable(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.exists() {
        File::open(path)?
            .take(BACKUP_MAGIC.len() as u64)
            .read_to_end(&mut start)?;
    }
    Ok(start.is_empty() || start == BACKUP_MAGIC)
}

/// Carries bytes from the store's thread to the command, at the command's pace.
struct Handover(mpsc::Sender<Vec<u8>>);

impl Write for Handover {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(bytes.to_vec());
        sent.map(|()| bytes.len())
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn contents(
    BackupReport {
        accounts,
        feeds,
        entries,
    }: BackupReport,
) -> String {
    let counts = [(accounts, "account"), (feeds, "feed"), (entries, "entry")];
    counts
        .map(|(number, noun)| show::count(number, noun))
        .join(", ")
}

/// Turn a backup into the data of an empty data directory, or of an empty PostgreSQL database
#[derive(Args)]
#[command(after_help = "\
Example:
  serene restore serene.backup --data-dir ~/serene-restored")]
pub struct Restore {
    /// A file that `backup` wrote, or - for standard input
    file: PathBuf,
}

impl Restore {
    pub fn run(self, settings: &Settings) -> Result<()> {
        let backup = input::open(&self.file)?;
        let lock = control::lock_alone(&DataDir::prepare(&settings.data_dir)?)?;
        let (dir, on_progress) = (lock.dir().path(), &mut terminal::upgrade_progress());
        let (report, place) = match &settings.database_url {
            Some(url) => {
                let postgres = Postgres::new(url.clone())?;
                (postgres.restore(backup, dir, on_progress)?, url.to_string())
            }
            None => {
                ensure!(lock.dir().is_empty()?, StoreError::NotEmpty);
                let report = db::restore(backup, dir, on_progress)?;
                (report, dir.display().to_string())
            }
        };
        print(format!("Restored {} into {place}\n", contents(report)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_given_a_name_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("backup");
        let mut deleted = tempfile::NamedTempFile::new_in(&folder)
            .unwrap()
            .into_file();
        deleted.write_all(b"whole").unwrap();
        put_in_place(deleted, folder.path(), &path).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"whole");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
