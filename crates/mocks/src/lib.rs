//! All nine registries, deps.dev and OSV in their published formats, on one loopback port.
//! [`histories`] writes what coding agents record.
//!
//! It shares no code with the client that it tests, and no product code depends on it.

pub mod histories;
mod osv;
mod package;
mod registries;
mod server;

use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use hangar_api::dependencies::Ecosystem;
use serde_json::Value;
use strum::VariantArray;
use tokio::sync::oneshot;

pub use crate::osv::Advisory;
pub use crate::package::Package;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Service {
    Registry(Ecosystem),
    DepsDev,
    Osv,
}

impl From<Ecosystem> for Service {
    fn from(ecosystem: Ecosystem) -> Self {
        Self::Registry(ecosystem)
    }
}

impl Service {
    pub fn all() -> impl Iterator<Item = Self> {
        Ecosystem::VARIANTS.iter().copied().map(Self::Registry).chain([Self::DepsDev, Self::Osv])
    }

    /// The variable that tells Hangar where it is.
    pub fn variable(self) -> String {
        match self {
            Self::Registry(ecosystem) => format!("HANGAR_REGISTRY_{ecosystem}").to_uppercase(),
            Self::DepsDev => "HANGAR_DEPS_DEV_URL".into(),
            Self::Osv => "HANGAR_OSV_URL".into(),
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Registry(ecosystem) => ecosystem.into(),
            Self::DepsDev => "deps-dev",
            Self::Osv => "osv",
        }
    }
}

/// What a service does in place of answering.
#[derive(Debug, Clone)]
pub enum Fault {
    Status(u16),
    /// 429 with this `Retry-After`: seconds or a date.
    RetryAfter(String),
    Hang,
    /// The start of a reply, and then nothing.
    Stall,
    /// 64 MB, with no length given.
    Oversize,
    /// A small reply that unpacks to 64 MB.
    GzipBomb,
    /// 200 with a page of HTML.
    NotJson,
    /// 200 with this text.
    Body(String),
    /// 307 to this address.
    Redirect(String),
}

#[derive(Debug, Clone)]
pub struct Request {
    pub service: Service,
    /// Below the service's address, as it was encoded.
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
    pub at: Instant,
}

struct Rule {
    service: Service,
    path_part: String,
    fault: Fault,
    times: usize,
}

#[derive(Default)]
struct State {
    origin: String,
    packages: HashMap<(Ecosystem, String), Package>,
    any_package: Option<Package>,
    osv: osv::Database,
    rules: Vec<Rule>,
    latency: Duration,
    requests: Vec<Request>,
    in_flight: HashMap<Service, usize>,
    most_at_once: HashMap<Service, usize>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It serves from a thread and a runtime of its own, until it is dropped.
pub struct Mocks {
    state: Shared,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Mocks {
    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free loopback port");
        let state = Shared::default();
        state.lock().origin = format!("http://{}", listener.local_addr().expect("an address"));
        let (stop, stopped) = oneshot::channel();
        let served = state.clone();
        let serve = move || server::run(listener, served, stopped).expect("the mocks to run");
        Self { state, running: Some((stop, thread::spawn(serve))) }
    }

    /// Such as `http://127.0.0.1:40123`. It also answers as an HTTP proxy, for the same paths.
    pub fn origin(&self) -> String {
        self.state.lock().origin.clone()
    }

    pub fn address(&self, service: impl Into<Service>) -> String {
        format!("{}/{}", self.origin(), service.into().prefix())
    }

    /// The variables that send Hangar to every mock, and nowhere else.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let addresses = Service::all().map(|service| (service.variable(), self.address(service)));
        addresses.chain([("HANGAR_OFFLINE".into(), "1".into())]).collect()
    }

    /// Adds or replaces a package, in its registry and in deps.dev.
    pub fn publish(&self, ecosystem: Ecosystem, name: &str, package: Package) -> &Self {
        self.change(|it| it.packages.insert((ecosystem, registries::key(ecosystem, name)), package))
    }

    /// Serves `package` under every name that was not published. Go's versions gain a `v`.
    pub fn answer_any(&self, package: Package) -> &Self {
        self.change(|it| it.any_package = Some(package))
    }

    /// Adds an OSV record, or replaces the one of its id. It is listed for the versions in its
    /// `affected[].versions`. Unlike OSV, it lists a withdrawn one too.
    pub fn advise(&self, record: impl Into<Value>) -> &Self {
        self.change(|it| it.osv.insert(record.into()))
    }

    pub fn remove_advisory(&self, id: &str) -> &Self {
        self.change(|it| it.osv.remove(id))
    }

    /// How many advisories OSV lists for a query before it needs another page.
    pub fn page_size(&self, size: usize) -> &Self {
        self.change(|it| it.osv.page_size = Some(size.max(1)))
    }

    /// Makes OSV answer 400 to any batch that asks about a package of this name.
    pub fn reject(&self, name: &str) -> &Self {
        self.change(|it| it.osv.rejected.push(name.into()))
    }

    /// Until [`Self::recover`]. The newest fault that applies wins.
    pub fn fail(&self, service: impl Into<Service>, fault: Fault) -> &Self {
        self.fail_times(service, fault, usize::MAX)
    }

    pub fn fail_times(&self, service: impl Into<Service>, fault: Fault, times: usize) -> &Self {
        let rule = Rule { service: service.into(), path_part: String::new(), fault, times };
        self.change(|it| it.rules.push(rule))
    }

    /// Only for the requests whose path holds `path_part`.
    pub fn fail_at(&self, service: impl Into<Service>, path_part: &str, fault: Fault) -> &Self {
        let (service, path_part) = (service.into(), path_part.into());
        self.change(|it| it.rules.push(Rule { service, path_part, fault, times: usize::MAX }))
    }

    pub fn recover(&self, service: impl Into<Service>) -> &Self {
        let service = service.into();
        self.change(|it| it.rules.retain(|rule| rule.service != service))
    }

    /// Delays every reply of every service.
    pub fn latency(&self, latency: Duration) -> &Self {
        self.change(|it| it.latency = latency)
    }

    /// In the order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().requests.clone()
    }

    pub fn requests_to(&self, service: impl Into<Service>) -> Vec<Request> {
        let service = service.into();
        self.state.lock().requests.iter().filter(|it| it.service == service).cloned().collect()
    }

    pub fn paths(&self, service: impl Into<Service>) -> Vec<String> {
        self.requests_to(service).into_iter().map(|request| request.path).collect()
    }

    pub fn most_at_once(&self, service: impl Into<Service>) -> usize {
        self.state.lock().most_at_once.get(&service.into()).copied().unwrap_or_default()
    }

    pub fn forget_requests(&self) -> &Self {
        self.change(|it| {
            it.requests.clear();
            it.most_at_once.clear();
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> &Self {
        change(&mut self.state.lock());
        self
    }
}

impl Drop for Mocks {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // Its panic has been printed already.
            let _ = thread.join();
        }
    }
}
