//! The state of something that the server was asked for.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::client::Pending;
use super::{ApiError, Get, Topic, cache, changes, client};
use crate::clock::use_clock;

const REFRESH: &str = "hangar:refresh";

type Reply = Rc<dyn Any>;
type Load = Box<dyn FnOnce(String) -> Pending<Reply>>;

#[derive(PartialEq)]
pub enum Remote<T: ?Sized> {
    Loading,
    Failed(ApiError),
    Ready(Rc<T>),
}

impl<T: ?Sized> Remote<T> {
    pub fn ready(&self) -> Option<&Rc<T>> {
        match self {
            Self::Ready(value) => Some(value),
            _ => None,
        }
    }
}

impl Remote<dyn Any> {
    fn typed<T: 'static>(self) -> Remote<T> {
        match self {
            Self::Loading => Remote::Loading,
            Self::Failed(error) => Remote::Failed(error),
            Self::Ready(value) => value.downcast().map_or(Remote::Loading, Remote::Ready),
        }
    }
}

// Deriving it would ask for `T: Clone`.
impl<T: ?Sized> Clone for Remote<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Loading => Self::Loading,
            Self::Failed(error) => Self::Failed(error.clone()),
            Self::Ready(value) => Self::Ready(value.clone()),
        }
    }
}

impl<T: ?Sized> From<Result<Rc<T>, ApiError>> for Remote<T> {
    fn from(result: Result<Rc<T>, ApiError>) -> Self {
        result.map_or_else(Self::Failed, Self::Ready)
    }
}

/// Loads everything on screen again.
pub fn refresh() {
    client::announce(REFRESH);
}

/// Counts an event's occurrences.
#[hook]
fn use_count(event: &'static str) -> u32 {
    let count = use_state(|| 0_u32);
    use_effect_with((event, count.setter()), |(event, setter)| {
        let (setter, mut count) = (setter.clone(), 0);
        let listener = EventListener::new(&window(), *event, move |_| {
            count += 1;
            setter.set(count);
        });
        move || drop(listener)
    });
    *count
}

/// Runs `load` for each new address, each [`refresh`] and each change to `topic`. A reply that a
/// later request has overtaken is dropped, and an outage leaves the last reply on screen.
#[hook]
pub(super) fn use_loader<T, F>(
    address: String,
    topic: Topic,
    load: impl FnOnce(String) -> F + 'static,
) -> Remote<T>
where
    T: 'static,
    F: Future<Output = Result<Rc<T>, ApiError>> + 'static,
{
    let cached = cache::get::<T>(&address).map(|reply| reply as Reply);
    let load = Box::new(move |address| -> Pending<Reply> {
        let reply = load(address);
        Box::pin(async move { Ok(reply.await? as Reply) })
    });
    use_untyped_loader(address, topic, cached, load).typed()
}

/// With the reply's type erased, the download holds this once, and not for each of eighty types.
#[hook]
fn use_untyped_loader(
    address: String,
    topic: Topic,
    cached: Option<Reply>,
    load: Load,
) -> Remote<dyn Any> {
    use_clock();
    let latest = use_state(|| None::<((String, u32), Remote<dyn Any>)>);
    let request = (address, use_count(REFRESH));
    let changes = use_count(topic.event());
    let cached = cached.map(Remote::Ready);
    let current = match &*latest {
        Some((asked, failed @ Remote::Failed(_))) if *asked == request => failed.clone(),
        Some(((address, _), Remote::Failed(_))) if *address == request.0 => Remote::Loading,
        Some(((address, _), ready)) if *address == request.0 => cached.unwrap_or(ready.clone()),
        _ => cached.unwrap_or(Remote::Loading),
    };
    let (setter, shown) = (latest.setter(), current.ready().cloned());
    use_effect_with((request, changes), move |(request, _)| {
        let is_wanted = Rc::new(Cell::new(true));
        let (request, still_wanted) = (request.clone(), is_wanted.clone());
        spawn_local(async move {
            let mut result = changes::undisturbed(load(request.0.clone())).await;
            if !still_wanted.get() {
                return;
            }
            match &result {
                Ok(value) => cache::put(&request.0, value.clone()),
                Err(error) if error.is_outage() => {
                    changes::fall_behind();
                    result = shown.map_or(result, Ok);
                }
                Err(_) => {}
            }
            setter.set(Some((request, result.into())));
        });
        move || is_wanted.set(false)
    });
    current
}

#[hook]
pub fn use_remote<T>(request: Get<T>) -> Remote<T>
where
    T: DeserializeOwned + 'static,
{
    use_loader(request.address, request.topic, |address| async {
        Get::new(address).send().await.map(Rc::new)
    })
}

/// Runs `load` once for each `question`, and follows no change. Its reply is never kept.
#[hook]
pub fn use_once<Q, T, F>(question: Q, load: impl FnOnce(Q) -> F + 'static) -> Remote<T>
where
    Q: Clone + PartialEq + 'static,
    T: 'static,
    F: Future<Output = Result<T, ApiError>> + 'static,
{
    let latest = use_state(|| None::<(Q, Remote<T>)>);
    let setter = latest.setter();
    use_effect_with(question.clone(), move |question| {
        let is_wanted = Rc::new(Cell::new(true));
        let (question, still_wanted) = (question.clone(), is_wanted.clone());
        spawn_local(async move {
            let result = load(question.clone()).await.map(Rc::new);
            if still_wanted.get() {
                setter.set(Some((question, result.into())));
            }
        });
        move || is_wanted.set(false)
    });
    let answered = latest.as_ref().filter(|(asked, _)| *asked == question);
    answered.map_or(Remote::Loading, |(_, reply)| reply.clone())
}

/// A change that the user may ask for, and how the last attempt went.
#[derive(PartialEq)]
pub struct Action<T>(UseStateHandle<Option<Remote<T>>>);

#[hook]
pub fn use_action<T>() -> Action<T>
where
    T: 'static,
{
    Action(use_state(|| None))
}

impl<T: 'static> Action<T> {
    /// Sends the request, unless one is under way. Success refreshes the screen.
    pub fn run(&self, request: impl Future<Output = Result<T, ApiError>> + 'static) {
        self.start(Box::pin(request));
    }

    fn start(&self, request: Pending<T>) {
        if self.is_running() {
            return;
        }
        let state = self.0.setter();
        state.set(Some(Remote::Loading));
        spawn_local(async move {
            let result = request.await.map(Rc::new);
            if result.is_ok() {
                refresh();
            }
            state.set(Some(result.into()));
        });
    }

    pub fn reset(&self) {
        self.0.set(None);
    }

    pub fn is_running(&self) -> bool {
        matches!(*self.0, Some(Remote::Loading))
    }

    pub fn outcome(&self) -> Option<&Rc<T>> {
        self.0.as_ref()?.ready()
    }

    pub fn error(&self) -> Option<&ApiError> {
        match &*self.0 {
            Some(Remote::Failed(error)) => Some(error),
            _ => None,
        }
    }
}

impl Action<()> {
    /// Runs a request whose reply is of no use, and calls `done` if it succeeds.
    pub fn run_then<T: 'static>(
        &self,
        request: impl Future<Output = Result<T, ApiError>> + 'static,
        done: &Callback<()>,
    ) {
        let done = done.clone();
        self.run(async move { request.await.map(|_| done.emit(())) });
    }
}

impl<T> Clone for Action<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
