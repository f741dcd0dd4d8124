//! Addresses, and what is never sent.

use hangar_api::dependencies::Ecosystem::{self, *};
use hangar_api::enrichment::LookupFailureKind::Offline;
use hangar_mocks::{Mocks, Package};
use hangar_registry::{Services, Settings};
use strum::VariantArray;

use crate::{name, pass, settings, version};

fn only(variable: &'static str, value: &'static str) -> impl Fn(&str) -> Option<String> {
    move |name| (name == variable).then(|| value.into())
}

#[test]
fn every_service_has_a_public_address() {
    let settings = Settings::from_variables(|_| None).unwrap();
    // PyPI's depends on the machine: `environment` has its tests.
    for &ecosystem in Ecosystem::VARIANTS.iter().filter(|it| **it != Pypi) {
        let address = settings.registry_address(ecosystem).unwrap();
        assert!(address.starts_with("https://") && !address.contains("deps.dev"), "{address}");
    }
    assert_eq!(settings.osv_address().unwrap(), "https://api.osv.dev");
}

#[tokio::test]
async fn offline_has_no_address_and_says_so() {
    let settings = Settings::from_variables(only("HANGAR_OFFLINE", "1")).unwrap();
    let services = Services::new(&settings);
    for &ecosystem in Ecosystem::VARIANTS {
        assert_eq!(settings.registry_address(ecosystem), None);
        assert_eq!(services.release(ecosystem, name(ecosystem)).await.unwrap_err().kind, Offline);
    }
    assert_eq!(settings.osv_address(), None);
    assert_eq!(services.listed(&[version(Npm, "tide", "1.0.0")]).await.unwrap_err().kind, Offline);
    assert_eq!(services.record("A").await.unwrap_err().kind, Offline);
}

#[test]
fn a_bad_address_names_its_variable_but_not_its_value() {
    for variable in ["HANGAR_REGISTRY_COMPOSER", "HANGAR_OSV_URL", "HANGAR_DEPS_DEV_URL"] {
        for value in ["hunter2", "ftp://a:hunter2@mirror.example", "https://mirror.example?hunter2"]
        {
            let error = Settings::from_variables(only(variable, value)).unwrap_err();
            let text = format!("{error} {}", error.hint());
            assert!(text.starts_with(variable) && !text.contains("hunter2"), "{text}");
        }
    }
}

#[tokio::test]
async fn a_private_name_is_never_sent() {
    let mocks = Mocks::start();
    mocks.answer_any(Package::new(["1.0.0"]));
    let globs = "npm:@corp/*, com.corp:*,corp_*,,go:git.corp.example/*";
    let settings = settings(&mocks, &[("HANGAR_PRIVATE_PACKAGES", globs)]);
    let services = Services::new(&settings);
    for (ecosystem, name) in [
        (Npm, "@corp/tide"),
        (Maven, "com.corp:tide"),
        (Pypi, "Corp.Tide"),
        (Cargo, "corp-tide"),
        (Nuget, "CORP_Tide"),
        (Go, "git.corp.example/team/tide/v2"),
    ] {
        assert!(settings.is_private(ecosystem, name), "{name}");
        assert_eq!(services.release(ecosystem, name).await, Ok(None));
        let lists = services.listed(&[version(ecosystem, name, "1.0.0")]).await;
        assert_eq!(lists, Ok(vec![None]));
    }
    assert!(mocks.requests().is_empty());
    assert!(!settings.is_private(Npm, "@corporal/tide") && !settings.is_private(Npm, "corp-tide"));
    assert!(!settings.is_private(Composer, "git.corp.example/tide"));
}

#[tokio::test]
async fn a_malformed_name_is_never_sent() {
    let mocks = Mocks::start();
    let services = pass(&mocks);
    for &ecosystem in Ecosystem::VARIANTS {
        let good = name(ecosystem);
        let endings =
            ["..", "?a", "#a", "\\a", " a", "\n", "\0", "/", "/./a", ":a:b", &"a".repeat(214)];
        let names = endings.map(|ending| format!("{good}{ending}"));
        for name in names.into_iter().chain([String::new(), format!("/{good}"), format!(".{good}")])
        {
            assert_eq!(services.release(ecosystem, &name).await, Ok(None));
            let lists = services.listed(&[version(ecosystem, &name, "1.0.0")]).await;
            assert_eq!(lists, Ok(vec![None]));
        }
    }
    assert_eq!(services.release(Cargo, "añil").await, Ok(None));
    assert_eq!(services.record("../querybatch").await, Ok(None));
    assert!(mocks.requests().is_empty());

    services.release(Npm, "%2e%2e").await.unwrap();
    assert_eq!(mocks.paths(Npm), ["/%252e%252e/latest"]);
}
