//! Each way in which a service fails.

use std::time::Duration;

use futures_util::future::join_all;
use hangar_api::dependencies::Ecosystem::Npm;
use hangar_api::enrichment::LookupFailure;
use hangar_api::enrichment::LookupFailureKind::{self, *};
use hangar_mocks::{Fault, Mocks, Package, Service};
use hangar_registry::Services;

use crate::{name, pass, release, settings, version};

/// How a look-up that only `service` can answer fails, and how many requests it took.
async fn fail(service: Service, fault: Fault, timeout: Duration) -> (LookupFailure, usize) {
    let mocks = Mocks::start();
    mocks.fail(service, fault);
    let unset: &[_] =
        if service == Service::DepsDev { &[("HANGAR_REGISTRY_NPM", "")] } else { &[] };
    let services = Services::new(&settings(&mocks, unset).with_timeout(timeout));
    let failure = match service {
        Service::Registry(it) => services.release(it, name(it)).await.unwrap_err(),
        Service::DepsDev => services.release(Npm, "tide").await.unwrap_err(),
        Service::Osv => services.listed(&[version(Npm, "tide", "1.0.0")]).await.unwrap_err(),
    };
    (failure, mocks.requests().len())
}

async fn every_service(fault: Fault, kind: LookupFailureKind, words: &str, attempts: usize) {
    let timeout = Duration::from_secs(if kind == TimedOut { 1 } else { 120 });
    for (failure, requests) in
        join_all(Service::all().map(|it| fail(it, fault.clone(), timeout))).await
    {
        assert_eq!(failure.kind, kind, "{failure:?}");
        assert!(failure.message.contains(words), "{failure:?}");
        // A busy machine may not have sent the request by then.
        assert!(
            requests == attempts || kind == TimedOut && requests == 0,
            "{requests} {failure:?}"
        );
    }
}

#[tokio::test]
async fn a_server_error_is_tried_three_times() {
    every_service(Fault::Status(503), ServerError, "answered 503 Service Unavailable", 3).await;
}

#[tokio::test]
async fn a_rate_limit_is_tried_three_times() {
    every_service(Fault::Status(429), RateLimited, "answered 429", 3).await;
}

#[tokio::test]
async fn a_refusal_is_not_retried() {
    every_service(Fault::Status(403), Refused, "answered 403 Forbidden", 1).await;
}

#[tokio::test]
async fn a_hang_times_out_before_or_within_the_reply() {
    every_service(Fault::Hang, TimedOut, "did not answer within 1 s", 1).await;
    every_service(Fault::Stall, TimedOut, "did not answer within 1 s", 1).await;
}

#[tokio::test]
async fn an_oversize_reply_is_cut_off() {
    every_service(Fault::Oversize, TooLarge, "sent a reply of over 4", 1).await;
}

#[tokio::test]
async fn size_is_also_counted_after_unpacking() {
    let (failure, _) = fail(Npm.into(), Fault::GzipBomb, Duration::from_secs(120)).await;
    assert_eq!(failure.message, "The npm registry sent a reply of over 4 MB");
}

#[tokio::test]
async fn a_reply_in_another_format_is_no_answer() {
    for fault in [Fault::NotJson, Fault::Body("{}".into()), Fault::Body(String::new())] {
        every_service(fault, BadReply, "sent a reply that", 1).await;
    }
}

#[tokio::test]
async fn the_third_attempt_can_succeed() {
    let mocks = Mocks::start();
    mocks.answer_any(Package::new(["1.0.0"])).fail_times(Npm, Fault::Status(500), 2);
    assert_eq!(pass(&mocks).release(Npm, "tide").await, Ok(release("1.0.0", None, &[])));
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_a_local_mirror() {
    let (mocks, other) = (Mocks::start(), Mocks::start());
    mocks.publish(Npm, "swell", Package::new(["1.0.0"]));
    mocks.fail_at(Npm, "moved", Fault::Redirect("/npm/swell/latest".into()));
    mocks.fail_at(Npm, "loop", Fault::Redirect("/npm/loop/latest".into()));
    mocks.fail_at(Npm, "away", Fault::Redirect(format!("{}/swell/latest", other.address(Npm))));
    let services = pass(&mocks);
    assert_eq!(services.release(Npm, "moved").await, Ok(release("1.0.0", None, &[])));
    assert_eq!(services.release(Npm, "loop").await.unwrap_err().kind, Refused);
    assert_eq!(services.release(Npm, "away").await.unwrap_err().kind, Refused);
    assert!(other.requests().is_empty());
}

#[tokio::test]
async fn a_mirrors_credentials_are_sent_to_it_and_never_shown() {
    let mocks = Mocks::start();
    let address = mocks.address(Npm).replace("//", "//owner:hunter2@");
    let settings = settings(&mocks, &[("HANGAR_REGISTRY_NPM", &address)]);
    assert_eq!(settings.registry_address(Npm), Some(mocks.address(Npm)));
    assert!(!format!("{settings:?}").contains("hunter2"));

    Services::new(&settings).release(Npm, "tide").await.unwrap();
    assert!(mocks.requests()[0].headers.contains_key("authorization"));

    // The mock does not speak TLS.
    let broken =
        crate::settings(&mocks, &[("HANGAR_REGISTRY_NPM", &address.replace("http", "https"))]);
    let failure = Services::new(&broken).release(Npm, "tide").await.unwrap_err();
    assert_eq!(failure.kind, Unreachable);
    assert!(failure.message.starts_with("The npm registry cannot be reached: "), "{failure:?}");
    assert!(!failure.message.contains("hunter2"));
}
