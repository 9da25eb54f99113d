//! One install of `serene`, with its data in a folder that goes when the test ends.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};
use ureq::http::{HeaderMap, Request};

use super::{PATIENCE, wait_until};

pub struct Serene {
    folder: TempDir,
    /// The whole environment of each command.
    pub env: BTreeMap<&'static str, String>,
}

impl Serene {
    /// Empty, and allowed to fetch from loopback.
    pub fn new() -> Serene {
        let folder = tempfile::tempdir().unwrap();
        let env = BTreeMap::from([
            ("HOME", folder.path().display().to_string()),
            (
                "SERENE_DATA_DIR",
                folder.path().join("data").display().to_string(),
            ),
            ("SERENE_ALLOW_NETWORKS", "127.0.0.0/8".into()),
            ("SERENE_LISTEN", "127.0.0.1:0".into()),
        ]);
        Serene { folder, env }
    }

    /// In the folder that commands run in. The data directory is `data`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn start(&self, args: &[&str]) -> Process {
        self.launch(Command::new(env!("CARGO_BIN_EXE_serene")).args(args), "")
    }

    /// Starts a line of shell, in which `$0` is the binary.
    pub fn shell(&self, script: &str) -> Process {
        let mut shell = Command::new("/bin/sh");
        self.launch(shell.args(["-c", script, env!("CARGO_BIN_EXE_serene")]), "")
    }

    fn launch(&self, command: &mut Command, input: &str) -> Process {
        let [stdin, stdout, stderr] = [(); 3].map(|()| NamedTempFile::new().unwrap());
        fs::write(&stdin, input).unwrap();
        command
            .env_clear()
            .envs(&self.env)
            .current_dir(&self.folder);
        command.stdin(File::open(&stdin).unwrap());
        command
            .stdout(stdout.reopen().unwrap())
            .stderr(stderr.reopen().unwrap());
        Process {
            child: command.spawn().unwrap(),
            stdout,
            stderr,
        }
    }

    /// Runs a command that must succeed, and gives its standard output.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        self.run_with_input(args, "")
    }

    #[track_caller]
    pub fn run_with_input(&self, args: &[&str], input: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_serene"));
        self.launch(command.args(args), input).succeeds()
    }

    /// Runs a command that must be refused, and gives the line that says why.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> String {
        self.start(args).is_refused()
    }

    /// Runs a command with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[args, &["--json"]].concat())).unwrap()
    }

    /// One field of each item that a command lists.
    #[track_caller]
    pub fn column(&self, args: &[&str], field: &str) -> Vec<Value> {
        let list = self.json(args);
        list.as_array()
            .unwrap()
            .iter()
            .map(|item| item[field].clone())
            .collect()
    }

    /// Those of the owner's entries, sorted.
    #[track_caller]
    pub fn titles(&self) -> Vec<String> {
        let titles = self.column(&["entries"], "title").into_iter();
        let mut titles: Vec<String> = titles.map(|title| title.as_str().unwrap().into()).collect();
        titles.sort();
        titles
    }

    /// Imports feeds, which leaves their first fetch to the scheduled lane.
    #[track_caller]
    pub fn subscribe(&self, urls: &[String]) {
        let outline = |url| format!("<outline type=\"rss\" xmlUrl=\"{url}\"/>");
        let outlines: String = urls.iter().map(outline).collect();
        let opml = format!("<opml version=\"2.0\"><body>{outlines}</body></opml>");
        self.run_with_input(&["import", "-"], &opml);
    }

    /// One pass that sits out no wait of more than a few seconds.
    #[track_caller]
    pub fn refresh(&self, flags: &[&str]) {
        self.run(&[&["refresh", "--wait", "5"], flags].concat());
    }

    /// Starts `serve` on a free port, and waits until it is ready.
    #[track_caller]
    pub fn serve(&self) -> Daemon {
        Daemon::once_ready(self.start(&["serve"]))
    }
}

/// A running command. Dropping it is `kill -9`.
pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    pub fn stdout(&self) -> String {
        fs::read_to_string(&self.stdout).unwrap()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("/bin/sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits for its end, which must have this status.
    #[track_caller]
    pub fn exits_with(&mut self, status: i32) {
        wait_until("the command ends", || !self.is_running());
        let ended = self.child.wait().unwrap();
        assert_eq!(ended.code(), Some(status), "{ended}: {}", self.stderr());
    }

    /// Waits for its end.
    pub fn has_succeeded(&mut self) -> bool {
        wait_until("the command ends", || !self.is_running());
        self.child.wait().unwrap().success()
    }

    #[track_caller]
    pub fn succeeds(&mut self) -> String {
        self.exits_with(0);
        self.stdout()
    }

    #[track_caller]
    pub fn is_refused(&mut self) -> String {
        self.exits_with(1);
        let error = self.stderr();
        assert_eq!(error.lines().count(), 1, "not one line: {error}");
        error
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Daemon {
    /// Its log is its standard error.
    pub process: Process,
    /// As in `http://127.0.0.1:41234`.
    pub origin: String,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Daemon {
    /// Waits for the line that a daemon logs when it serves.
    #[track_caller]
    pub fn once_ready(mut process: Process) -> Daemon {
        let mut origin = None;
        wait_until("the daemon serves", || {
            let log = process.stderr();
            assert!(process.is_running(), "the daemon ended: {log}");
            let line = log.lines().find(|line| line.contains("serving"));
            let words = line
                .into_iter()
                .flat_map(|line| line.split([' ', '=', '"']));
            origin = words
                .map(String::from)
                .find(|word| word.starts_with("http://"));
            origin.is_some()
        });
        Daemon {
            process,
            origin: origin.unwrap(),
        }
    }

    pub fn get(&self, path: &str, headers: &[(&str, &str)]) -> Response {
        self.request("GET", path, headers, b"")
    }

    /// Follows no redirect and keeps no cookie.
    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Response {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        let agent = config.build().new_agent();
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.origin));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let response = match matches!(method, "POST" | "PUT" | "PATCH") {
            true => agent.run(request.body(body).unwrap()),
            false => agent.run(request.body(()).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Response {
            status: head.status.as_u16(),
            headers: head.headers,
            body: String::from_utf8_lossy(&body.read_to_vec().unwrap()).into(),
        }
    }

    /// Sends SIGTERM, expects a clean stop, and gives the log.
    #[track_caller]
    pub fn stop(mut self) -> String {
        self.process.signal("TERM");
        self.process.exits_with(0);
        self.process.stderr()
    }
}
