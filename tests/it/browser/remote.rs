//! A headless browser's process, and WebDriver commands to it. Chromium takes them over HTTP, by
//! `chromedriver`. Firefox takes the same ones over its own Marionette protocol.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::PATIENCE;
use crate::reader::between;

/// With these, Firefox looks up no name, and so reaches nothing but loopback.
const FIREFOX_PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"#;

/// A command's path in WebDriver, and its name in Marionette.
pub type Order = (&'static str, &'static str);

pub struct Remote {
    line: Line,
    _process: Process,
    _folder: TempDir,
}

/// Ends with the test, even if that fails before the browser listens.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// On a busy machine, a browser takes longer to start than anything else that a test waits for.
fn wait_for_start(mut listens: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE * 10;
    while !listens() {
        assert!(Instant::now() < deadline, "the browser did not start");
        std::thread::sleep(Duration::from_millis(50));
    }
}

enum Line {
    /// With the address of the session.
    Http(ureq::Agent, String),
    Marionette(TcpStream),
}

impl Remote {
    pub fn chromium(mut options: Value) -> Remote {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("driver.log");
        let process = Command::new("chromedriver")
            .arg("--port=0")
            .env("TMPDIR", folder.path())
            .stdout(fs::File::create(&log).unwrap())
            .spawn()
            .map(Process)
            .expect("chromedriver is on the PATH");
        let port = || {
            let log = fs::read_to_string(&log).unwrap();
            between(&log, "successfully on port ", ".").concat()
        };
        wait_for_start(|| !port().is_empty());

        let mut flags = vec![
            "--headless",
            "--window-size=1400,900",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--autoplay-policy=no-user-gesture-required",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
        ];
        // Chromium will not start its sandbox as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox");
        }
        options["args"] = json!(flags);
        let config = ureq::Agent::config_builder().proxy(None);
        let agent = config.http_status_as_error(false).build().new_agent();
        let mut remote = Remote {
            _process: process,
            line: Line::Http(agent, format!("http://127.0.0.1:{}/session", port())),
            _folder: folder,
        };
        let wanted = json!({
            "goog:chromeOptions": options,
            "goog:loggingPrefs": {"browser": "SEVERE"},
            "timeouts": {"script": 300_000},
        });
        let session = remote.send(("", ""), json!({"capabilities": {"alwaysMatch": wanted}}));
        if let Line::Http(_, address) = &mut remote.line {
            *address += &format!("/{}", session.unwrap()["sessionId"].as_str().unwrap());
        }
        remote
    }

    pub fn firefox() -> Remote {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("user.js"), FIREFOX_PREFERENCES).unwrap();
        let process = Command::new("firefox-esr")
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(folder.path())
            .env("HOME", folder.path())
            .envs([
                ("MOZ_HEADLESS_WIDTH", "1400"),
                ("MOZ_HEADLESS_HEIGHT", "900"),
            ])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .expect("firefox-esr is on the PATH");
        let port = || {
            let text = fs::read_to_string(folder.path().join("MarionetteActivePort"));
            text.ok()?.trim().parse::<u16>().ok()
        };
        wait_for_start(|| port().is_some());
        let stream = TcpStream::connect(("127.0.0.1", port().unwrap())).unwrap();
        let _greeting = receive(&stream);
        let remote = Remote {
            _process: process,
            line: Line::Marionette(stream),
            _folder: folder,
        };
        remote.send(("", "NewSession"), json!({})).unwrap();
        remote
    }

    /// A path's `{id}` is the body's `id`.
    pub fn send(&self, (path, name): Order, body: Value) -> Result<Value, Value> {
        match &self.line {
            Line::Http(agent, session) => {
                let path = path.replace("{id}", body["id"].as_str().unwrap_or_default());
                let request = agent.post(format!("{session}{path}"));
                let mut response = request.send(body.to_string()).unwrap();
                let text = response.body_mut().as_reader();
                let mut answer: Value = serde_json::from_reader(text).unwrap();
                match response.status().is_success() {
                    true => Ok(answer["value"].take()),
                    false => Err(answer["value"]["message"].take()),
                }
            }
            Line::Marionette(stream) => {
                let command = json!([0, 1, format!("WebDriver:{name}"), body]).to_string();
                let packet = format!("{}:{command}", command.len());
                Write::write_all(&mut &*stream, packet.as_bytes()).unwrap();
                let mut answer = receive(stream);
                match answer[2].take() {
                    Value::Null => Ok(answer[3].get("value").unwrap_or(&answer[3]).clone()),
                    error => Err(error),
                }
            }
        }
    }
}

/// One Marionette packet: its length, a colon and JSON. No second one comes unasked.
fn receive(stream: &TcpStream) -> Value {
    let (mut stream, mut length) = (BufReader::new(stream), Vec::new());
    stream.read_until(b':', &mut length).unwrap();
    let length = String::from_utf8(length).unwrap();
    let length = length.trim_end_matches(':').parse().unwrap();
    serde_json::from_reader(stream.take(length)).unwrap()
}

impl Drop for Remote {
    fn drop(&mut self) {
        if let Line::Http(agent, session) = &self.line {
            let _ = agent.delete(session).call();
        }
    }
}
