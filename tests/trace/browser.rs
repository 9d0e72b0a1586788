//! Headless Chromium, driven over a pipe with its DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4. Its sandbox cannot start as root,
/// and it is shown only the test's own pages.
const LAUNCH: &str = r#"exec timeout 300 chromium --headless --no-sandbox --disable-gpu \
    --disable-dev-shm-usage --disable-background-networking --no-first-run \
    --remote-debugging-pipe --user-data-dir="$0" 3<&0 4>&1 >/dev/null 2>&1"#;

/// One tab. Every command fails the test if the page has logged an error or used the network.
pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    sent: u64,
    has_loaded: bool,
    _profile: TempDir,
}

impl Browser {
    pub fn launch() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", LAUNCH])
            .arg(profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser =
            Self { child, replies, session: None, sent: 0, has_loaded: false, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser
            .call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1280, 720);
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut command = json!({"id": self.sent, "method": method, "params": params});
        self.session.iter().for_each(|session| command["sessionId"] = session.clone());
        self.child.stdin.as_ref().unwrap().write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.sent {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "chromium is missing, or has ended");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        match message["method"].as_str().unwrap_or_default() {
            "Page.loadEventFired" => self.has_loaded = true,
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded" => {
                panic!("the page wrote to the console: {message}")
            }
            "Network.requestWillBeSent" => {
                let url = message["params"]["request"]["url"].as_str().unwrap();
                assert!(
                    message["params"]["type"] == "Document" || url.starts_with("data:"),
                    "{url}"
                );
            }
            _ => {}
        }
        message
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 700});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn open(&mut self, path: &Path) {
        self.has_loaded = false;
        self.call("Page.navigate", json!({"url": format!("file://{}", path.display())}));
        while !self.has_loaded {
            self.receive();
        }
    }

    pub fn reload(&mut self) {
        self.has_loaded = false;
        self.call("Page.reload", json!({}));
        while !self.has_loaded {
            self.receive();
        }
    }

    /// Returns once a condition holds in the page, and fails if that takes a minute.
    pub fn wait_for(&mut self, condition: &str) {
        self.evaluate(&format!(
            "new Promise((done, fail) => {{
                setInterval(() => ({condition}) && done(), 10);
                setTimeout(fail, 60_000);
            }})"
        ));
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    pub fn text(&mut self, selector: &str) -> String {
        let text = self.evaluate(&format!("document.querySelector({selector:?}).textContent"));
        text.as_str().unwrap().to_owned()
    }

    pub fn count(&mut self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap()
    }

    /// Moves the mouse to the middle of an element.
    pub fn point(&mut self, selector: &str) {
        self.mouse(selector, &["mouseMoved"]);
    }

    pub fn click(&mut self, selector: &str) {
        self.mouse(selector, &["mouseMoved", "mousePressed", "mouseReleased"]);
    }

    /// Presses the mouse, and releases it only after some milliseconds.
    pub fn click_slowly(&mut self, place: &Value, milliseconds: u32) {
        self.mouse_at(place, &["mouseMoved", "mousePressed"]);
        self.evaluate(&format!("new Promise((done) => setTimeout(done, {milliseconds}))"));
        self.mouse_at(place, &["mouseReleased"]);
    }

    pub fn tap(&mut self, selector: &str) {
        let middle = self.middle(selector);
        for (action, points) in
            [("touchStart", json!([{"x": middle[0], "y": middle[1]}])), ("touchEnd", json!([]))]
        {
            self.call("Input.dispatchTouchEvent", json!({"type": action, "touchPoints": points}));
        }
    }

    /// Brings an element into view, and says where it is.
    pub fn middle(&mut self, selector: &str) -> Value {
        self.evaluate(&format!(
            "{{ const element = document.querySelector({selector:?});
                element.scrollIntoView({{ block: 'center', inline: 'center' }});
                const box = element.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}"
        ))
    }

    fn mouse(&mut self, selector: &str, actions: &[&str]) {
        let middle = self.middle(selector);
        self.mouse_at(&middle, actions);
    }

    fn mouse_at(&mut self, place: &Value, actions: &[&str]) {
        for &action in actions {
            let button = if action == "mouseMoved" { "none" } else { "left" };
            let event = json!({"type": action, "x": place[0], "y": place[1], "button": button, "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        // The browser itself acts only on a key that has its code.
        let code = match key {
            "Tab" => 9,
            " " => 32,
            _ => 0,
        };
        for action in ["keyDown", "keyUp"] {
            let event = json!({"type": action, "key": key, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes the pipe, and Chromium ends when that is closed.
        let _ = self.child.wait();
    }
}
