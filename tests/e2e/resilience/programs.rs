//! nginx and PgBouncer, each on a port of loopback until it is dropped.

use std::path::PathBuf;
use std::process::Child;
use std::{env, fs};

use hangar_tests::{Machine, TestDatabase, eventually, free_port, is_listening, is_root};
use tokio_postgres::Config;

use crate::tls::authority;

pub struct Program {
    /// By which it is reached.
    pub url: String,
    process: Child,
    _machine: Machine,
}

/// Distributions keep servers off an ordinary account's PATH.
fn find(name: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    let mut files = env::split_paths(&path).chain(["/usr/sbin".into()]).map(|it| it.join(name));
    files
        .find(|it| it.is_file())
        .unwrap_or_else(|| panic!("{name} is missing: run `cargo xtask setup`"))
}

impl Program {
    fn start(machine: Machine, name: &str, args: &[&str], port: u16, url: String) -> Self {
        let log = machine.root.join("log");
        let mut command = machine.command(find(name));
        let process = command.args(args).stderr(fs::File::create(&log).unwrap()).spawn().unwrap();
        let mut started = Self { url, process, _machine: machine };
        eventually(name, || {
            assert!(
                started.process.try_wait().unwrap().is_none(),
                "{:?}",
                fs::read_to_string(&log)
            );
            is_listening(port).then_some(())
        });
        started
    }

    /// As docs/self-hosting.md sets it up.
    pub fn nginx(replicas: &[&str]) -> Self {
        let (machine, port) = (Machine::default(), free_port());
        let servers = replicas
            .iter()
            .map(|url| format!("server {} fail_timeout=1s;", url.trim_start_matches("http://")));
        let servers = String::from_iter(servers);
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|it| format!("{it}_temp_path {it};"))
            .concat();
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{
                 access_log off; {folders}
                 upstream hangar {{ {servers} }}
                 server {{
                     listen 127.0.0.1:{port};
                     location / {{
                         proxy_pass http://hangar;
                         proxy_set_header Host $http_host;
                         proxy_set_header X-Forwarded-Proto $scheme;
                         proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                         client_max_body_size 32m;
                     }}
                 }}
             }}"
        );
        fs::write(machine.home.join("nginx.conf"), settings).unwrap();
        let prefix = machine.home.to_str().unwrap().to_owned();
        let args = ["-p", &prefix, "-c", "nginx.conf", "-e", "stderr"];
        Self::start(machine, "nginx", &args, port, format!("http://127.0.0.1:{port}"))
    }

    /// In transaction mode, with few connections and only over TLS, as a hosted database is.
    pub fn pgbouncer(database: &TestDatabase) -> Self {
        let (machine, port) = (Machine::default(), free_port());
        let (behind, certificate) =
            (database.url.parse::<Config>().unwrap(), authority("127.0.0.1"));
        let (behind_port, password) =
            (behind.get_ports()[0], str::from_utf8(behind.get_password().unwrap()).unwrap());
        let settings = format!(
            "[databases]
catalog = host=127.0.0.1 port={behind_port} dbname=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
client_tls_sslmode = require
client_tls_cert_file = cert.pem
client_tls_key_file = key.pem
"
        );
        for (name, text) in [
            ("pgbouncer.ini", settings),
            ("users", format!("\"hangar\" \"{password}\"\n")),
            ("cert.pem", certificate.pem()),
            ("key.pem", certificate.key().serialize_pem()),
        ] {
            fs::write(machine.home.join(name), text).unwrap();
        }
        let authority = machine.home.join("cert.pem");
        let url = format!(
            "postgres://hangar:{password}@127.0.0.1:{port}/catalog?sslmode=verify-full&sslrootcert={}",
            authority.display()
        );
        let args: &[&str] =
            if is_root() { &["-u", "nobody", "pgbouncer.ini"] } else { &["pgbouncer.ini"] };
        Self::start(machine, "pgbouncer", args, port, url)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
