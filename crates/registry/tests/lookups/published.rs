use hangar_api::dependencies::Ecosystem::{Cargo, Go, Npm, Pub, Pypi};
use hangar_mocks::{Fault, Mocks, Package};

use super::{name, pass};

#[tokio::test]
async fn a_versions_date_is_known_only_if_its_registry_gives_it() {
    let (mocks, at) = (Mocks::start(), "2026-11-05T10:00:00Z".parse().unwrap());
    for ecosystem in [Npm, Pypi, Cargo, Go, Pub] {
        let published = async || pass(&mocks).published(ecosystem, name(ecosystem), "1.0.0").await;
        mocks.publish(ecosystem, name(ecosystem), Package::new(["1.0.0"]));
        assert_eq!(published().await, None, "{ecosystem}");
        mocks.publish(ecosystem, name(ecosystem), Package::new(["1.0.0"]).published(at));
        assert_eq!(published().await, Some(at), "{ecosystem}");
        mocks.fail(ecosystem, Fault::NotJson);
        assert_eq!(published().await, None, "{ecosystem}");
    }
}
