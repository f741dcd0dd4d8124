//! A database reached over TLS, as hosted ones are.

use std::fs;

use hangar_tests::{Machine, TestDatabase};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

pub fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::new([name.to_owned()]).unwrap();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

pub async fn serve_with(database: &TestDatabase, certificate: &str, key: &KeyPair) {
    let data = database.cluster().folder().join("data");
    for (name, pem) in [("server.crt", certificate), ("server.key", &key.serialize_pem())] {
        fs::write(data.join(name), pem).unwrap();
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
            fs::set_permissions(data.join(name), PermissionsExt::from_mode(0o600)).unwrap();
            chown(data.join(name), Some(data.metadata().unwrap().uid()), None).unwrap();
        }
    }
    database.connect().await.batch_execute("ALTER SYSTEM SET ssl = on").await.unwrap();
    database.cluster().stop().unwrap();
    database.cluster().start(&|_| {}).unwrap();
}

#[tokio::test]
async fn each_sslmode_checks_what_libpq_checks() {
    let (database, machine) = (TestDatabase::alone_over_tcp(), Machine::default());
    let connects = |options: &str| {
        let mut command = machine.command(hangar_tests::binary());
        let output = hangar_tests::Output::of(
            command.arg("signin").env("DATABASE_URL", format!("{}?{options}", database.url)),
        );
        // The database is empty, which the command can tell only once it is connected.
        let is_connected = output.stderr.contains("holds no Hangar catalog");
        assert!(is_connected || output.stderr.contains("sslmode"), "{options}: {output:?}");
        is_connected
    };
    assert!(connects("sslmode=prefer") && !connects("sslmode=require"));

    let (ours, stranger, key) =
        (authority("127.0.0.1"), authority("other.example.com"), KeyPair::generate().unwrap());
    fs::write(machine.home.join("ours.pem"), ours.pem()).unwrap();
    fs::write(machine.home.join("stranger.pem"), stranger.pem()).unwrap();
    let misnamed = CertificateParams::new(["db.example.com".to_owned()])
        .unwrap()
        .signed_by(&key, &ours)
        .unwrap();
    serve_with(&database, &misnamed.pem(), &key).await;
    for (options, is_accepted) in [
        ("sslmode=prefer", true),
        ("sslmode=require", true),
        ("sslmode=require&sslrootcert=stranger.pem", false),
        ("sslmode=verify-ca&sslrootcert=ours.pem", true),
        ("sslmode=verify-ca&sslrootcert=stranger.pem", false),
        ("sslmode=verify-full&sslrootcert=ours.pem", false),
        ("sslrootcert=system", false),
        ("sslmode=require&sslrootcert=system", false),
    ] {
        assert_eq!(connects(options), is_accepted, "{options}");
    }

    serve_with(&database, &ours.pem(), ours.key()).await;
    assert!(
        connects("sslmode=verify-full&sslrootcert=ours.pem"),
        "a self-signed certificate as its own authority"
    );
}
