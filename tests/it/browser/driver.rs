//! Headless Chromium, driven over WebDriver by the `chromedriver` on the `PATH`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::wait_until;
use crate::reader::{PASSWORD, between};

pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    /// The address of the WebDriver session.
    session: String,
    origin: String,
    _folder: TempDir,
}

impl Browser {
    /// A desktop window, whose paths are those of `origin`.
    pub fn start(origin: &str) -> Browser {
        Browser::launch(origin, json!({}))
    }

    pub fn phone_without_script(origin: &str) -> Browser {
        let options = json!({
            "mobileEmulation": {"deviceMetrics": {"width": 360, "height": 740, "touch": false}},
            "prefs": {"profile.managed_default_content_settings.javascript": 2},
        });
        Browser::launch(origin, options)
    }

    fn launch(origin: &str, mut options: Value) -> Browser {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("driver.log");
        let driver = Command::new("chromedriver")
            .arg("--port=0")
            .env("TMPDIR", folder.path())
            .stdout(fs::File::create(&log).unwrap())
            .spawn()
            .expect("chromedriver is on the PATH");
        let port = || {
            let log = fs::read_to_string(&log).unwrap();
            between(&log, "successfully on port ", ".").concat()
        };
        wait_until("chromedriver listens", || !port().is_empty());

        let mut flags = vec![
            "--headless",
            "--window-size=1400,900",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
        ];
        // Chromium will not start its sandbox as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox");
        }
        options["args"] = json!(flags);
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false);
        let mut browser = Browser {
            driver,
            agent: config.build().new_agent(),
            session: format!("http://127.0.0.1:{}/session", port()),
            origin: origin.into(),
            _folder: folder,
        };
        let wanted =
            json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = browser
            .call("", json!({"capabilities": {"alwaysMatch": wanted}}))
            .unwrap();
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn call(&self, path: &str, body: Value) -> Result<Value, Value> {
        let request = self.agent.post(format!("{}{path}", self.session));
        let mut response = request.send(body.to_string()).unwrap();
        let mut answer: Value = serde_json::from_reader(response.body_mut().as_reader()).unwrap();
        match response.status().is_success() {
            true => Ok(answer["value"].take()),
            false => Err(answer["value"]["message"].take()),
        }
    }

    pub fn visit(&self, path: &str) {
        self.call("/url", json!({"url": format!("{}{path}", self.origin)}))
            .unwrap();
    }

    pub fn back(&self) {
        self.call("/back", json!({})).unwrap();
    }

    #[track_caller]
    pub fn sign_in(&self, name: &str) {
        self.visit("/sign-in");
        self.fill("[name=name]", name);
        self.fill("[name=password]", &format!("{PASSWORD}{ENTER}"));
        self.until("document.querySelector('#sidebar')");
    }

    /// The value of an expression, or null while the page is changing.
    pub fn value(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.call("/execute/sync", script).unwrap_or_default()
    }

    #[track_caller]
    pub fn until(&self, condition: &str) {
        let script = format!("document.readyState === 'complete' && !!({condition})");
        wait_until(condition, || self.value(&script) == true);
    }

    /// Waits until the elements that match have exactly these texts.
    #[track_caller]
    pub fn shows(&self, selector: &str, texts: &[&str]) {
        let found = format!("[...document.querySelectorAll({selector:?})]");
        let (found, texts) = (format!("{found}.map(it => it.textContent)"), json!(texts));
        self.until(&format!(
            "JSON.stringify({found}) === JSON.stringify({texts})"
        ));
    }

    /// Does something to the first element that matches, once it is there and in reach.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        let attempt = || {
            // WebDriver takes an element behind the tab bar to be in view already.
            let element = format!("document.querySelector({selector:?})");
            self.value(&format!("{element}.scrollIntoView({{block: 'center'}})"));
            let found = self.call(
                "/element",
                json!({"using": "css selector", "value": selector}),
            )?;
            let id = found.as_object().unwrap().values().next().unwrap();
            self.call(
                &format!("/element/{}/{action}", id.as_str().unwrap()),
                body.clone(),
            )
        };
        wait_until(&format!("{selector} takes a {action}"), || {
            attempt().is_ok()
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({"text": text}));
    }

    /// Presses keys, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<Value> = keys.chars().flat_map(stroke).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": strokes});
        self.call("/actions", json!({"actions": [keyboard]}))
            .unwrap();
    }

    /// What the console has complained of since the last call, failed requests aside.
    pub fn errors(&self) -> Vec<Value> {
        let log = self.call("/se/log", json!({"type": "browser"})).unwrap();
        let lines = log.as_array().unwrap().iter();
        lines
            .filter(|line| line["source"] != "network")
            .cloned()
            .collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
