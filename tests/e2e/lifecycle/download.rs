//! A machine without PostgreSQL, and a mirror on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;
use hangar_local::postgres::{Cluster, SEARCH_VARIABLE};
use hangar_tests::Output;
use sha2::{Digest, Sha256};

use super::installation::{Installation, as_each_account};

/// Laid out like a release. Its programs are scripts that run the installed ones.
fn release() -> Vec<u8> {
    let installed = Cluster::at("/nonexistent".into()).programs().unwrap().unwrap();
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for name in ["initdb", "pg_ctl", "postgres"] {
        let script = format!("#!/bin/sh\nexec '{}/{name}' \"$@\"\n", installed.folder().display());
        let mut header = tar::Header::new_gnu();
        header.set_size(script.len() as u64);
        header.set_mode(0o755);
        let path = Path::new("postgresql-release/bin").join(name);
        archive.append_data(&mut header, path, script.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn checksum(bytes: &[u8]) -> String {
    let digits = hex::encode(Sha256::digest(bytes));
    digits + "  postgresql.tar.gz\n"
}

/// Runs `up` beside a mirror that serves `archive`, and `checksum` if there is one.
fn up_with_mirror(it: &Installation, archive: Vec<u8>, checksum: Option<String>) -> Output {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/releases", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = match &checksum {
                _ if request.contains(".tar.gz HTTP") => ("200 OK", &archive[..]),
                Some(text) if request.contains(".tar.gz.sha256 ") => ("200 OK", text.as_bytes()),
                _ => ("404 Not Found", &[][..]),
            };
            let head = format!("HTTP/1.1 {status}\r\nconnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), body].concat()).ok();
        }
    });
    Output::of(it.up_command().env("HANGAR_POSTGRES_MIRROR", url))
}

fn hide_installed_programs(it: &mut Installation) {
    it.machine.set(SEARCH_VARIABLE, "/nonexistent");
}

#[test]
fn postgresql_is_downloaded_once() {
    as_each_account(|mut it| {
        hide_installed_programs(&mut it);
        let up = up_with_mirror(&it, release(), Some(checksum(&release()))).success();
        assert!(up.stderr.contains("Downloading PostgreSQL"), "{up:#?}");
        it.down();
        assert_eq!(it.up().success().stderr, "");
    });
}

#[test]
fn an_unverified_download_is_never_unpacked() {
    let mut it = Installation::new();
    hide_installed_programs(&mut it);
    up_with_mirror(&it, release(), Some(checksum(b"other"))).failure(2, "checksum does not match");
    up_with_mirror(&it, release(), None).failure(2, "404");
    assert!(!it.home.join("postgres/programs").exists());
}

#[test]
fn offline_the_install_command_is_the_next_step() {
    let mut it = Installation::new();
    hide_installed_programs(&mut it);
    let refusal = it.up().failure(2, "HANGAR_OFFLINE forbids");
    assert!(refusal.stderr.contains(&hangar_local::postgres::install_command(None)));
    assert!(it.failed_checks().contains(&"database".to_owned()));
}
