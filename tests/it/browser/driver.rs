//! What a test does in a browser. It waits for conditions, and never for a time.

use serde_json::{Value, json};

use super::remote::{Order, Remote};
use crate::harness::wait_until;
use crate::reader::PASSWORD;

pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";

const EXECUTE: Order = ("/execute/sync", "ExecuteScript");
const PERFORM: Order = ("/actions", "PerformActions");

pub struct Browser {
    remote: Remote,
    origin: String,
}

impl Browser {
    /// A desktop window of Chromium, whose paths are those of `origin`.
    pub fn start(origin: &str) -> Browser {
        Browser::new(origin, Remote::chromium(json!({})))
    }

    pub fn firefox(origin: &str) -> Browser {
        Browser::new(origin, Remote::firefox())
    }

    pub fn phone(origin: &str) -> Browser {
        let screen = json!({"deviceMetrics": {"width": 360, "height": 740}});
        Browser::new(origin, Remote::chromium(json!({"mobileEmulation": screen})))
    }

    pub fn phone_without_script(origin: &str) -> Browser {
        let options = json!({
            "mobileEmulation": {"deviceMetrics": {"width": 360, "height": 740, "touch": false}},
            "prefs": {"profile.managed_default_content_settings.javascript": 2},
        });
        Browser::new(origin, Remote::chromium(options))
    }

    fn new(origin: &str, remote: Remote) -> Browser {
        let origin = origin.into();
        Browser { remote, origin }
    }

    #[track_caller]
    fn must(&self, order: Order, body: Value) -> Value {
        self.remote.send(order, body).unwrap()
    }

    pub fn visit(&self, path: &str) {
        let url = format!("{}{path}", self.origin);
        self.must(("/url", "Navigate"), json!({"url": url}));
    }

    pub fn back(&self) {
        self.must(("/back", "Back"), json!({}));
    }

    pub fn reload(&self) {
        self.must(("/refresh", "Refresh"), json!({}));
    }

    /// Opens a tab and turns to it. The handle leads back there.
    pub fn open_tab(&self, path: &str) -> Value {
        let tab = self.must(("/window/new", "NewWindow"), json!({"type": "tab"}));
        self.turn_to(&tab["handle"]);
        self.visit(path);
        tab["handle"].clone()
    }

    pub fn turn_to(&self, handle: &Value) {
        self.must(("/window", "SwitchToWindow"), json!({"handle": handle}));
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
        self.remote.send(EXECUTE, script).unwrap_or_default()
    }

    /// Runs statements that must not fail, and waits for the promise that they return.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.must(EXECUTE, json!({"script": script, "args": []}))
    }

    /// Waits until something matches.
    #[track_caller]
    pub fn has(&self, selector: &str) {
        self.until(&format!("document.querySelector({selector:?})"));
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
    fn act(&self, selector: &str, order: Order, mut body: Value) {
        let mut attempt = || {
            // WebDriver takes an element behind the tab bar to be in view already.
            let element = format!("document.querySelector({selector:?})");
            self.value(&format!("{element}.scrollIntoView({{block: 'center'}})"));
            let query = json!({"using": "css selector", "value": selector});
            let found = self.remote.send(("/element", "FindElement"), query)?;
            body["id"] = found.as_object().unwrap().values().next().unwrap().clone();
            self.remote.send(order, body.clone())
        };
        wait_until(&format!("{selector} takes {}", order.1), || {
            attempt().is_ok()
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, ("/element/{id}/click", "ElementClick"), json!({}));
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let order = ("/element/{id}/value", "ElementSendKeys");
        self.act(selector, order, json!({"text": text}));
    }

    /// Draws a finger across the first element that matches, from one distance from the screen's
    /// left edge to another.
    pub fn swipe(&self, selector: &str, from: u32, to: u32) {
        self.has(selector);
        let top = format!("document.querySelector({selector:?}).getBoundingClientRect().top");
        let y = self.value(&format!("Math.round({top}) + 10"));
        let go = |x: u32| json!({"type": "pointerMove", "x": x, "y": y});
        let [down, up] = ["pointerDown", "pointerUp"].map(|it| json!({"type": it, "button": 0}));
        // A finger that leaves at speed starts a fling, and the next tap would only stop that.
        let rest = json!({"type": "pause", "duration": 300});
        let finger = json!({
            "type": "pointer",
            "id": "finger",
            "parameters": {"pointerType": "touch"},
            "actions": [go(from), down, go(from.midpoint(to)), go(to), rest, up],
        });
        self.must(PERFORM, json!({"actions": [finger]}));
    }

    /// Presses keys, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<Value> = keys.chars().flat_map(stroke).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": strokes});
        self.must(PERFORM, json!({"actions": [keyboard]}));
    }

    /// What Chromium's console has complained of since the last call, failed requests aside.
    pub fn errors(&self) -> Vec<Value> {
        let log = self.must(("/se/log", ""), json!({"type": "browser"}));
        let lines = log.as_array().unwrap().iter();
        lines
            .filter(|line| line["source"] != "network")
            .cloned()
            .collect()
    }
}
