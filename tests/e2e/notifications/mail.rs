//! Mail, at a real SMTP server.

use std::fs::{self, File};
use std::process::Child;

use hangar_tests::{Machine, eventually};
use serde_json::{Value, json};

use super::forms::HOSTILE;
use super::{Scene, python, unpushed};
use crate::documents::with;

pub struct MailServer {
    pub port: u16,
    security: &'static str,
    process: Child,
    machine: Machine,
}

impl MailServer {
    pub fn start(security: &'static str) -> Self {
        let machine = Machine::default();
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let file = |name| machine.root.join(name);
        fs::write(file("mail.pem"), [made.cert.pem(), made.signing_key.serialize_pem()].concat())
            .unwrap();
        let process = python(&machine)
            .args(["-c", include_str!("smtp_server.py"), security])
            .arg(&machine.root)
            .stdout(File::create(file("inbox")).unwrap())
            .stderr(File::create(file("log")).unwrap())
            .spawn()
            .unwrap();
        let mut server = Self { port: 0, security, process, machine };
        server.port = eventually("the mail server to listen", || {
            assert!(server.process.try_wait().unwrap().is_none(), "{}", server.read("log"));
            server.read("inbox").split_once('\n')?.0.trim().parse().ok()
        });
        server
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.machine.root.join(name)).unwrap()
    }

    pub fn inbox(&self) -> Vec<Value> {
        self.read("inbox").lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Adds a channel that sends here.
    async fn channel(&self, scene: &Scene, name: &str, changes: &[(&str, Value)]) -> i64 {
        let mail = json!({
            "host": "127.0.0.1", "port": self.port, "security": self.security,
            "from": "Hangar <hangar@example.com>", "to": ["dev@example.com"],
        });
        let form = [("url", Value::Null), ("mail", mail)];
        scene.add("email", name, &[&form, changes].concat()).await
    }
}

impl Drop for MailServer {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn login(password: &str) -> [(&'static str, Value); 2] {
    [("mail.username", json!("dev")), ("password", json!(password))]
}

#[tokio::test]
async fn a_summary_arrives_as_plain_text_and_a_name_adds_no_header() {
    let (scene, smtp) = (Scene::start().await, MailServer::start("plain"));
    let hostile = with(unpushed("other", 8), &[("name", json!(HOSTILE))]);
    scene.ingest([unpushed("mañana", 9), hostile]).await;
    let to = json!(["dev@example.com", "\"Peña, Ana\" <ana@example.com>"]);
    smtp.channel(&scene, "Mail", &[("language", json!("es")), ("mail.to", to)]).await;
    scene.settle().await;

    let [mail] = smtp.inbox().try_into().unwrap();
    assert_eq!(mail["from"], "hangar@example.com");
    assert_eq!(mail["to"], json!(["dev@example.com", "ana@example.com"]));
    let (headers, text) = (&mail["headers"], mail["text"].as_str().unwrap());
    assert_eq!(headers["subject"], "Resumen de Hangar: 2 proyectos sin respaldo");
    assert_eq!(headers["content-type"], "text/plain; charset=\"utf-8\"");
    assert_eq!(headers["auto-submitted"], "auto-generated");
    assert!(headers["date"].is_string() && headers["message-id"].is_string(), "{headers}");
    assert!(headers["bcc"].is_null() && !headers.to_string().contains("everyone"), "{headers}");
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(
        lines[..2],
        ["Trabajo sin respaldo", "• mañana en desk: commits sin subir, desde hace 9 días"]
    );
    assert!(lines.len() == 3 && lines[2].contains("Bcc"), "{text}");
}

#[tokio::test]
async fn a_login_goes_only_over_the_encryption_chosen_to_a_trusted_server() {
    let [tls, starttls, stranger, plain] =
        ["tls", "starttls", "starttls", "plain"].map(MailServer::start);
    let trusted = tls.machine.root.join("trusted.pem");
    fs::write(&trusted, [tls.read("mail.pem"), starttls.read("mail.pem")].concat()).unwrap();
    let scene = Scene::start_with(&[("SSL_CERT_FILE", trusted.to_str().unwrap())]).await;
    for smtp in [&tls, &starttls] {
        let sent = scene.test(smtp.channel(&scene, smtp.security, &login("hunter2")).await).await;
        assert_eq!(sent["state"], "sent", "{sent}");
        assert_eq!(smtp.inbox()[0]["has_login"], true);
    }

    let wants_starttls = [&login("hunter2")[..], &[("mail.security", json!("starttls"))]].concat();
    let wants_tls = [("mail.security", json!("tls"))];
    let cases: [(_, &[_], _, _); 6] = [
        (&starttls, &login("hunter3"), "unauthorized", "did not accept the login"),
        (&starttls, &[], "unauthorized", "wants a login"),
        (&stranger, &login("hunter2"), "tls", "certificate is not trusted"),
        (&plain, &wants_starttls, "tls", "does not offer STARTTLS"),
        (&plain, &wants_tls, "tls", "encrypted connection"),
        (&plain, &login("hunter2"), "unauthorized", "neither PLAIN nor LOGIN"),
    ];
    for (smtp, changes, reason, words) in cases {
        let failed = scene.test(smtp.channel(&scene, words, changes).await).await;
        assert_eq!(failed["failure"]["reason"], reason, "{failed}");
        assert!(failed["failure"]["error"].as_str().unwrap().contains(words), "{failed}");
    }
    assert_eq!([&starttls, &stranger, &plain].map(|smtp| smtp.inbox().len()), [1, 0, 0]);
    let shown = format!("{}{}", scene.get("/api/channels").await, scene.server.log());
    assert!(!shown.contains("hunter"), "{shown}");
}

#[tokio::test]
async fn a_busy_mail_server_is_tried_again_and_an_unknown_recipient_is_not() {
    let (scene, smtp) = (Scene::start().await, MailServer::start("plain"));
    scene.ingest([unpushed("kestrel", 9)]).await;
    for name in ["busy", "nobody"] {
        smtp.channel(&scene, name, &[("mail.to", json!([format!("{name}@example.com")]))]).await;
    }
    scene.settle().await;
    let channels = scene.get("/api/channels").await;
    let outcomes = [0, 1].map(|at| &channels["items"][at]["last_delivery"]);
    assert_eq!(outcomes.map(|last| &last["state"]), ["waiting", "failed"]);
    assert_eq!(outcomes.map(|last| &last["failure"]["status"]), [451, 550]);
}
