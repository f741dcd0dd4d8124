//! A headless Chromium behind ChromeDriver.
//!
//! `CHROMEDRIVER` and `CHROME` name the two programs where they are not found by themselves.

use std::fmt::Debug;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{env, fs};

use hangar_tests::{Machine, eventually, free_port, is_root};
use serde_json::{Value, json};
use thirtyfour::error::WebDriverErrorInner::{
    ElementClickIntercepted, ElementNotInteractable, NoSuchElement, StaleElementReference,
};
use thirtyfour::prelude::*;
use thirtyfour::{LoggingPrefsLogLevel, TypingData};

/// It only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(60);

/// A spinner turns for ever, and is not waited for.
const IS_STILL: &str = "document.getAnimations().every(it => it.playState != 'running' \
                        || it.effect.getComputedTiming().endTime == Infinity)";

const ARGUMENTS: [&str; 8] = [
    "--headless=new",
    "--window-size=1360,900",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--use-mock-keychain",
    "--host-resolver-rules=MAP hangar.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// A test server's address as on a home network, where plain HTTP is not a secure context.
pub fn by_lan_name(url: &str) -> String {
    url.replace("127.0.0.1", "hangar.test")
}

struct ChromeDriver {
    process: Child,
    address: String,
    machine: Machine,
}

impl ChromeDriver {
    fn start() -> Self {
        let machine = Machine::default();
        let log = machine.root.join("chromedriver.log");
        let program = env::var_os("CHROMEDRIVER").unwrap_or_else(|| "chromedriver".into());
        let mut command = machine.command(program);
        // Given port 0 it takes a free one of IPv6, and fails if that of IPv4 is not.
        let process = (command
            .arg(format!("--port={}", free_port()))
            .stdout(fs::File::create(&log).unwrap())
            .spawn())
        .expect("ChromeDriver should be on PATH, or named by CHROMEDRIVER");
        let mut started = Self { process, address: String::new(), machine };
        started.address = eventually("ChromeDriver to listen", || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(started.process.try_wait().unwrap().is_none(), "ChromeDriver exited: {log}");
            let port = log.split_once("successfully on port ")?.1.split_once('.')?.0;
            Some(format!("127.0.0.1:{port}"))
        });
        started
    }
}

impl Drop for ChromeDriver {
    fn drop(&mut self) {
        // Killed outright, it would leave its browser running.
        if let Ok(mut stream) = TcpStream::connect(&self.address) {
            let host = &self.address;
            let request =
                format!("GET /shutdown HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
            stream.set_read_timeout(Some(PATIENCE)).ok();
            stream.write_all(request.as_bytes()).and_then(|()| stream.read(&mut [0; 512])).ok();
        }
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Elements are named by CSS selectors. Whatever looks at the page waits until it is so.
pub struct Browser {
    pub driver: WebDriver,
    origin: String,
    _chromedriver: ChromeDriver,
}

impl Browser {
    pub async fn start(origin: &str, languages: &str) -> Self {
        let chromedriver = ChromeDriver::start();
        let profile = chromedriver.machine.home.join("profile");
        let own = [
            format!("--user-data-dir={}", profile.display()),
            format!("--accept-lang={languages}"),
        ];
        let mut options = DesiredCapabilities::chrome();
        let sandbox = is_root().then_some("--no-sandbox");
        for argument in ARGUMENTS.into_iter().chain(own.iter().map(String::as_str)).chain(sandbox) {
            options.add_arg(argument).unwrap();
        }
        if let Ok(program) = env::var("CHROME") {
            options.set_binary(&program).unwrap();
        }
        options.set_browser_log_level(LoggingPrefsLogLevel::Severe).unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let session = WebDriver::builder(format!("http://{}", chromedriver.address), options);
        let driver = session.client(http).connect().await.unwrap();
        Self { driver, origin: origin.to_owned(), _chromedriver: chromedriver }
    }

    pub async fn open(&self, address: &str) {
        self.driver.goto(format!("{}{address}", self.origin)).await.unwrap();
    }

    /// The value of a JavaScript expression.
    pub async fn evaluate(&self, expression: &str) -> Value {
        let result = self.driver.execute(format!("return {expression}"), Vec::new()).await;
        result.unwrap().json().clone()
    }

    pub async fn devtools(&self, command: &str, parameters: Value) {
        let command = json!({ "cmd": command, "params": parameters });
        self.driver.cmd(DevTools(command)).await.unwrap();
    }

    /// Saves the screen at a desk's width and a phone's, if `HANGAR_PICTURES` names a folder.
    pub async fn picture(&self, name: &str) {
        let Some(folder) = std::env::var_os("HANGAR_PICTURES") else { return };
        for (width, height) in [(360, 1300), (1280, 1100)] {
            let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
            self.devtools("Emulation.setDeviceMetricsOverride", size).await;
            tokio::time::sleep(Duration::from_millis(400)).await;
            let file = std::path::Path::new(&folder).join(format!("{name}-{width}.png"));
            self.driver.screenshot(&file).await.unwrap();
        }
    }

    async fn until(&self, expression: &str, wanted: impl Debug, accept: impl Fn(&Value) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let found = self.evaluate(expression).await;
            if accept(&found) {
                return;
            }
            if Instant::now() > deadline {
                let page = self.evaluate("document.body.innerText").await;
                panic!("{expression}\nis {found}, not {wanted:?}\nThe page says: {page}");
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }

    pub async fn has(&self, expression: &str, wanted: Value) {
        self.until(expression, &wanted, |found| *found == wanted).await;
    }

    pub async fn is_at(&self, address: &str) {
        self.has("location.href", json!(format!("{}{address}", self.origin))).await;
    }

    /// Some visible element that matches holds `text`.
    pub async fn sees(&self, selector: &str, text: &str) {
        let holds = |found: &Value| found.as_str().unwrap().contains(text);
        let any = |found: &Value| found.as_array().unwrap().iter().any(holds);
        self.until(&texts_of(selector), text, any).await;
    }

    /// The visible elements that match have exactly these texts, in this order.
    pub async fn lists(&self, selector: &str, texts: &[&str]) {
        self.has(&texts_of(selector), json!(texts)).await;
    }

    pub async fn text(&self, selector: &str) -> String {
        // WebDriver's own reading is empty while a dialog is still fading in.
        self.find(selector).await.prop("textContent").await.unwrap().unwrap()
    }

    pub async fn find(&self, selector: &str) -> WebElement {
        self.sees(selector, "").await;
        self.driver.find(By::Css(selector)).await.unwrap()
    }

    /// As a person would: once nothing moves, and no dialog that is about to close is in the way.
    pub async fn click(&self, selector: &str) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.sees(selector, "").await;
            self.has(IS_STILL, json!(true)).await;
            let click = async { self.driver.find(By::Css(selector)).await?.click().await };
            let Err(error) = click.await else { return };
            let may_pass = matches!(
                error.as_inner(),
                ElementClickIntercepted(_)
                    | ElementNotInteractable(_)
                    | NoSuchElement(_)
                    | StaleElementReference(_)
            );
            assert!(may_pass && Instant::now() < deadline, "{selector}: {error}");
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }

    /// Types into whatever has the focus.
    pub async fn press(&self, keys: impl Into<TypingData>) {
        self.driver.active_element().await.unwrap().send_keys(keys).await.unwrap();
    }

    /// Types over whatever a field holds.
    pub async fn fill(&self, selector: &str, text: &str) {
        self.click(selector).await;
        self.evaluate("document.activeElement.select()").await;
        self.press(text).await;
    }

    /// Picks an option of a menu, by its value.
    pub async fn choose(&self, selector: &str, value: &str) {
        let option = format!("{selector} option[value={}]", json!(value));
        self.has(&format!("!!document.querySelector({})", json!(option)), json!(true)).await;
        self.driver.find(By::Css(option)).await.unwrap().click().await.unwrap();
    }

    /// Fills a field and sends its form before the page is drawn again, as on a busy device.
    pub async fn submit_at_once(&self, selector: &str, text: &str) {
        let script = "const [field, text] = arguments; field.value = text; \
                      field.dispatchEvent(new Event('input', { bubbles: true })); \
                      field.form.requestSubmit()";
        let field = self.find(selector).await.to_json().unwrap();
        self.driver.execute(script, vec![field, json!(text)]).await.unwrap();
    }

    /// Fails on a panic, a script error or a breach of the content security policy.
    pub async fn finish(self) {
        let mut errors = self.driver.browser_log().await.unwrap();
        // Chromium also logs every refusal, such as the 401 before signing in.
        errors.retain(|entry| !entry.message.contains("Failed to load resource"));
        assert!(errors.is_empty(), "{errors:#?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // The session ends with ChromeDriver, which needs no runtime to do it.
        self.driver.clone().leak().ok();
    }
}

fn texts_of(selector: &str) -> String {
    format!(
        "[...document.querySelectorAll({})].filter(it => it.checkVisibility()).map(it => it.textContent)",
        json!(selector)
    )
}

#[derive(Debug)]
struct DevTools(Value);

impl thirtyfour::common::command::FormatRequestData for DevTools {
    fn format_request(&self, session: &thirtyfour::SessionId) -> thirtyfour::RequestData {
        let path = format!("session/{session}/goog/cdp/execute");
        thirtyfour::RequestData::new(reqwest::Method::POST, path).add_body(self.0.clone())
    }
}
