//! The data directory: its privacy, its lock and its socket.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serene_transport::db;

use crate::config;

const SOCKET: &str = "control.sock";

#[derive(Clone)]
pub struct DataDir(PathBuf);

/// The sole right to open the database and to answer the socket. A kill releases it.
pub struct Lock {
    dir: DataDir,
    _locked: File,
}

impl DataDir {
    /// Makes the directory if need be, and sees to it that only its owner can enter.
    pub fn prepare(path: &Path) -> Result<DataDir> {
        let unusable = |error| {
            anyhow::anyhow!(
                "cannot use {} as the data directory: {error}; \
                 run as the user who owns it, or set SERENE_DATA_DIR",
                path.display()
            )
        };
        let mut builder = DirBuilder::new();
        (builder.recursive(true).mode(0o700).create(path)).map_err(unusable)?;
        let dir = DataDir(std::path::absolute(path).map_err(unusable)?);
        if fs::metadata(path).map_err(unusable)?.permissions().mode() & 0o077 != 0 {
            // Closing a directory such as /tmp would lock others out of their own files.
            ensure!(
                dir.database().exists() || dir.is_empty().map_err(unusable)?,
                "{} is open to other users and holds other files; \
                 give SereneReader a directory of its own, or run chmod 700 on it",
                path.display()
            );
            fs::set_permissions(path, Permissions::from_mode(0o700)).map_err(unusable)?;
        }
        Ok(dir)
    }

    /// For a look at a directory that is left as it is.
    pub(super) fn at(path: &Path) -> DataDir {
        DataDir(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn database(&self) -> PathBuf {
        DataDir::database_in(&self.0)
    }

    pub fn database_in(path: &Path) -> PathBuf {
        path.join(db::FILE_NAME)
    }

    /// Whether it holds nothing but settings, what a kill leaves, and what a new file system has.
    pub fn is_empty(&self) -> io::Result<bool> {
        let harmless = [
            [config::FILE_NAME, SOCKET, "lost+found"].as_slice(),
            &db::PARTIAL_FILE_NAMES,
        ]
        .concat();
        for entry in fs::read_dir(&self.0)? {
            let name = entry?.file_name();
            if harmless.iter().all(|harmless| name != *harmless) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn try_lock(&self) -> Result<Option<Lock>> {
        let failed = || format!("cannot lock the data directory {}", self.0.display());
        let locked = File::open(&self.0).with_context(failed)?;
        match locked.try_lock() {
            Ok(()) => Ok(Some(Lock {
                dir: self.clone(),
                _locked: locked,
            })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(failed),
        }
    }

    pub fn connect(&self) -> io::Result<UnixStream> {
        self.at_socket(UnixStream::connect_addr)
    }

    /// A socket's address holds only about 100 bytes, so a long path is reached through a link.
    fn at_socket<T>(&self, act: fn(&SocketAddr) -> io::Result<T>) -> io::Result<T> {
        if let Ok(address) = SocketAddr::from_pathname(self.0.join(SOCKET)) {
            return act(&address);
        }
        let shortcut = tempfile::tempdir_in("/tmp")?;
        let link = shortcut.path().join("data");
        symlink(&self.0, &link)?;
        act(&SocketAddr::from_pathname(link.join(SOCKET))?)
    }
}

impl Lock {
    pub fn dir(&self) -> &DataDir {
        &self.dir
    }

    /// Replaces any socket that a killed holder left.
    pub fn listen(&self) -> Result<tokio::net::UnixListener> {
        let path = self.dir.0.join(SOCKET);
        let listen = || {
            self.remove_socket();
            let listener = self.dir.at_socket(UnixListener::bind_addr)?;
            fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            listener.set_nonblocking(true)?;
            tokio::net::UnixListener::from_std(listener)
        };
        listen().with_context(|| format!("cannot make the socket {}", path.display()))
    }

    fn remove_socket(&self) {
        let _ = fs::remove_file(self.dir.0.join(SOCKET));
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.remove_socket();
    }
}
