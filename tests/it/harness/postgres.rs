//! A PostgreSQL server of our own, on loopback, which goes when this is dropped.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Postgres {
    folder: TempDir,
    pub port: u16,
    /// The server refuses to run as root.
    user: Option<u32>,
}

pub fn free_port() -> u16 {
    let probe = TcpListener::bind("127.0.0.1:0").unwrap();
    probe.local_addr().unwrap().port()
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = (command.output()).unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {errors}");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

impl Postgres {
    pub fn start() -> Postgres {
        let id = |args: &[&str]| output(Command::new("id").args(args)).parse().unwrap();
        let server = Postgres {
            folder: tempfile::tempdir().unwrap(),
            port: free_port(),
            user: (id(&["-u"]) == 0).then(|| id(&["-u", "postgres"])),
        };
        chown(&server.folder, server.user, None).unwrap();
        output(
            server
                .program("initdb")
                .args(["--auth=trust", "--username=serene", "--no-sync"]),
        );
        server.resume();
        server
    }

    pub fn url(&self) -> String {
        format!("postgres://serene@127.0.0.1:{}/postgres", self.port)
    }

    /// Stops it as a crash would.
    pub fn crash(&self) {
        output(self.program("pg_ctl").args(["stop", "--mode=immediate"]));
    }

    pub fn resume(&self) {
        let options = format!("-h 127.0.0.1 -p {} -k ''", self.port);
        output((self.program("pg_ctl")).args(["start", "--wait", "--log=log", "-o", &options]));
    }

    pub fn sql(&self, statement: &str) -> String {
        output((self.program("psql")).args([&self.url(), "--tuples-only", "--command", statement]))
    }

    /// Replaces a file of its data directory, which it reads when it next starts.
    pub fn write(&self, name: &str, contents: &str) {
        let path = self.path(name);
        fs::write(&path, contents).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        chown(&path, self.user, None).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("data").join(name)
    }

    /// Debian keeps the server's programs off the path.
    fn program(&self, name: &str) -> Command {
        let folder = output(Command::new("pg_config").arg("--bindir"));
        let mut command = Command::new(PathBuf::from(folder).join(name));
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("PGDATA", self.path(""));
        self.user.map(|user| command.uid(user));
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        drop((self.program("pg_ctl").args(["stop", "--mode=immediate"])).output());
    }
}
