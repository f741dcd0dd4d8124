//! What is read from the process's own environment. Each test runs itself again in a clean one.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::{env, fs};

use hangar_api::dependencies::Ecosystem::{Npm, Pub, Pypi};
use hangar_mocks::{Mocks, Package};
use hangar_registry::{Services, Settings};
use rustls::ServerConfig;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivateKeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio_rustls::TlsAcceptor;

const QUESTION: &str = "LOOKUPS_QUESTION";

/// In the second run, prints what [`rerun`] asked for and returns true.
async fn answered() -> bool {
    let Ok(question) = env::var(QUESTION) else { return false };
    let settings = Settings::from_environment().unwrap();
    if question == "address" {
        println!("<{}>", settings.registry_address(Pypi).unwrap());
        return true;
    }
    let services = Services::new(&settings);
    let mut outcomes = Vec::new();
    for ecosystem in [Npm, Pub] {
        let outcome = services.release(ecosystem, "tide").await;
        outcomes.push(outcome.map_or_else(|it| it.kind.to_string(), |it| it.unwrap().latest));
    }
    println!("<{}>", outcomes.join(" "));
    true
}

async fn rerun(test: &str, question: &str, variables: &[(&str, &str)]) -> String {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([&format!("environment::{test}"), "--nocapture"]).env_clear();
    command.env("HOME", home.path()).env(QUESTION, question).envs(variables.iter().copied());
    let output = command.output().await.unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed.split(['<', '>']).nth(1).unwrap().into()
}

fn serving(version: &str) -> Mocks {
    let mocks = Mocks::start();
    mocks.answer_any(Package::new([version]));
    mocks
}

#[tokio::test]
async fn a_proxy_carries_all_but_loopback() {
    if answered().await {
        return;
    }
    let (registry, proxy) = (serving("1.0.0"), serving("2.0.0"));
    // Not loopback by its spelling, yet no other machine's either.
    let remote = registry.address(Npm).replace("127.0.0.1", "0.0.0.0");
    let variables = [
        ("HANGAR_OFFLINE", "1"),
        ("HANGAR_REGISTRY_NPM", &remote),
        ("HANGAR_REGISTRY_PUB", &registry.address(Pub)),
        ("HTTP_PROXY", &proxy.origin()),
    ];
    assert_eq!(rerun("a_proxy", "releases", &variables).await, "2.0.0 1.0.0");
}

/// Puts TLS in front of `mocks`, and returns its port and its certificate.
async fn encrypt(mocks: &Mocks) -> (u16, String) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![made.cert.der().clone()], key).unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let (port, plain) =
        (listener.local_addr().unwrap().port(), mocks.origin().replace("http://", ""));
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            if let Ok(mut client) = acceptor.accept(stream).await {
                let mut server = TcpStream::connect(&plain).await.unwrap();
                let _ = tokio::io::copy_bidirectional(&mut client, &mut server).await;
            }
        }
    });
    (port, made.cert.pem())
}

#[tokio::test]
async fn a_certificate_file_is_trusted_and_plain_loopback_needs_none() {
    if answered().await {
        return;
    }
    let (mocks, folder) = (serving("1.0.0"), tempfile::tempdir().unwrap());
    let ((port, trusted), (_, another)) = (encrypt(&mocks).await, encrypt(&mocks).await);
    let file = folder.path().join("authorities.pem");
    for (authorities, npm) in [(&*trusted, "1.0.0"), (&another, "unreachable"), ("", "unreachable")]
    {
        fs::write(&file, authorities).unwrap();
        let variables = [
            ("HANGAR_OFFLINE", "1"),
            ("HANGAR_REGISTRY_NPM", &format!("https://127.0.0.1:{port}/npm")),
            ("HANGAR_REGISTRY_PUB", &mocks.address(Pub)),
            ("SSL_CERT_FILE", file.to_str().unwrap()),
        ];
        assert_eq!(rerun("a_certificate", "releases", &variables).await, format!("{npm} 1.0.0"));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn pypis_address_is_pips_default_or_else_deps_dev() {
    use std::os::unix::fs::PermissionsExt;

    if answered().await {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = [("PATH", folder.path().to_str().unwrap())];
    assert_eq!(rerun("pypis_address", "address", &path).await, "https://api.deps.dev");

    let pip = folder.path().join("pip3");
    for (index, address) in [
        ("https://index.example/simple", "https://index.example"),
        ("https://owner:hunter2@index.example/simple", "https://api.deps.dev"),
    ] {
        let help =
            format!("  -i, --index-url <url>  The index (default\n {index}). More.\n  --pre");
        fs::write(&pip, format!("#!/bin/sh\necho '{help}'\n")).unwrap();
        fs::set_permissions(&pip, fs::Permissions::from_mode(0o755)).unwrap();
        assert_eq!(rerun("pypis_address", "address", &path).await, address);
    }
}
