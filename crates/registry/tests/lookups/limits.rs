//! How hard a service is pressed, and when it is left alone. Only least times are asserted.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures_util::future::join_all;
use hangar_api::dependencies::Ecosystem::{self, Npm, Pub, Rubygems};
use hangar_api::enrichment::LookupFailure;
use hangar_api::enrichment::LookupFailureKind::{RateLimited, TimedOut};
use hangar_mocks::{Fault, Mocks, Package, Service};
use hangar_registry::{AT_ONCE, Release, Services};
use tokio::time::{Instant, sleep};

use crate::{pass, settings, version};

async fn ask(
    services: &Services,
    ecosystem: Ecosystem,
    count: usize,
) -> Vec<Result<Option<Release>, LookupFailure>> {
    let one = async |number| services.release(ecosystem, &format!("tide{number}")).await;
    join_all((0..count).map(one)).await
}

fn serving() -> Mocks {
    let mocks = Mocks::start();
    mocks.answer_any(Package::new(["1.0.0"]));
    mocks
}

#[tokio::test]
async fn each_service_has_its_own_number_at_once() {
    let mocks = serving();
    let services = pass(mocks.latency(Duration::from_millis(700)));
    let records = join_all((0..12).map(|_| services.record("A")));
    let (npm, dart, records) =
        tokio::join!(ask(&services, Npm, 16), ask(&services, Pub, 16), records);
    assert!(npm.iter().chain(&dart).all(Result::is_ok) && records.iter().all(Result::is_ok));
    assert_eq!([mocks.most_at_once(Npm), mocks.most_at_once(Pub)], [AT_ONCE; 2]);
    assert_eq!(mocks.most_at_once(Service::Osv), 6);
}

#[tokio::test]
async fn every_call_can_run_on_another_thread() {
    let mocks = serving();
    let services = Arc::new(pass(&mocks));
    let calls = tokio::spawn(async move {
        services.listed(&[version(Npm, "tide", "1.0.0")]).await?;
        services.record("A").await?;
        services.release(Npm, "tide").await
    });
    assert!(calls.await.unwrap().unwrap().is_some());
}

#[tokio::test]
async fn rubygems_gets_ten_requests_a_second() {
    let (mocks, start) = (serving(), Instant::now());
    assert!(ask(&pass(&mocks), Rubygems, 11).await.iter().all(Result::is_ok));
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn retry_after_pauses_the_whole_service() {
    let mocks = serving();
    let services = pass(mocks.fail_times(Npm, Fault::RetryAfter("3".into()), 1));
    let later = async {
        while mocks.requests().is_empty() {
            sleep(Duration::from_millis(10)).await;
        }
        sleep(Duration::from_secs(1)).await;
        services.release(Npm, "swell").await
    };
    let (first, second) = tokio::join!(services.release(Npm, "tide"), later);
    assert!(first.unwrap().is_some() && second.unwrap().is_some());
    let requests = mocks.requests();
    assert_eq!(requests.len(), 3);
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(3));
}

#[tokio::test]
async fn retry_after_may_be_a_date() {
    let (mocks, start) = (serving(), SystemTime::now());
    let date = httpdate::fmt_http_date(start + Duration::from_secs(3));
    mocks.fail_times(Npm, Fault::RetryAfter(date), 1);
    assert!(pass(&mocks).release(Npm, "tide").await.unwrap().is_some());
    assert!(start.elapsed().unwrap() >= Duration::from_secs(2));
}

#[tokio::test]
async fn a_long_wait_ends_the_services_pass() {
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    for wait in ["61".into(), "9".repeat(30), tomorrow] {
        let mocks = serving();
        let services = pass(mocks.fail_times(Npm, Fault::RetryAfter(wait), 1));
        let failure = services.release(Npm, "tide").await.unwrap_err();
        assert!(
            failure.kind == RateLimited && failure.message.contains("a wait of"),
            "{failure:?}"
        );
        assert_eq!(services.release(Npm, "swell").await, Err(failure));
        assert_eq!(mocks.requests().len(), 1);
        assert!(services.release(Pub, "tide").await.is_ok());
        assert!(pass(&mocks).release(Npm, "tide").await.is_ok());
    }
}

#[tokio::test]
async fn a_service_that_hangs_is_given_up() {
    let mocks = serving();
    mocks.fail(Npm, Fault::Hang);
    let services = Services::new(&settings(&mocks, &[]).with_timeout(Duration::from_millis(200)));
    let outcomes = ask(&services, Npm, 1000).await;
    assert!(outcomes.into_iter().all(|outcome| outcome.unwrap_err().kind == TimedOut));
    assert!(mocks.requests().len() <= 3 * AT_ONCE);
}

#[tokio::test]
async fn an_answer_between_failures_keeps_a_service_in_use() {
    let mocks = serving();
    let services = pass(mocks.fail_at(Npm, "tide", Fault::Status(403)));
    for _ in 0..2 {
        assert!(ask(&services, Npm, 99).await.iter().all(Result::is_err));
        assert!(services.release(Npm, "swell").await.is_ok());
    }
    ask(&services, Npm, 100).await;
    assert!(services.release(Npm, "swell").await.is_err());
}
