//! Questions put to every machine, and the answers that the catalog keeps.

use std::cell::RefCell;
use std::rc::Rc;

use hangar_api::Page;
use hangar_api::assets::{AssetTotals, ProjectAssets};
use hangar_api::disk::{DiskTotals, ProjectDisk};
use hangar_api::inquiries::{Answer, Inquiry, NewInquiry, TotalsQuery};
use hangar_api::instructions::ProjectInstructions;
use hangar_api::jobs::Task;
use hangar_api::search::ProjectHits;
use hangar_api::secrets::{
    CatalogSecret, Dismissal, DismissalList, NewDismissal, SecretQuery, SecretTotals,
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::client::{self, Method};
use super::{ApiError, Get, refresh, segment};
use crate::navigation::with_query;

pub fn disk(scope: &TotalsQuery) -> Get<Page<Answer<ProjectDisk>>> {
    Get::new(with_query("/api/disk", scope))
}

pub fn disk_totals(scope: &TotalsQuery) -> Get<DiskTotals> {
    Get::new(with_query("/api/disk/totals", scope))
}

pub fn assets(scope: &TotalsQuery) -> Get<Page<Answer<ProjectAssets>>> {
    Get::new(with_query("/api/assets", scope))
}

pub fn asset_totals(scope: &TotalsQuery) -> Get<AssetTotals> {
    Get::new(with_query("/api/assets/totals", scope))
}

pub fn instructions(scope: &TotalsQuery) -> Get<Page<Answer<ProjectInstructions>>> {
    Get::new(with_query("/api/instructions", scope))
}

pub fn secrets(query: &SecretQuery) -> Get<Page<CatalogSecret>> {
    Get::new(with_query("/api/secrets", query))
}

pub fn secret_totals(scope: &TotalsQuery) -> Get<SecretTotals> {
    Get::new(with_query("/api/secrets/totals", scope))
}

pub fn dismissals() -> Get<DismissalList> {
    Get::new("/api/secrets/dismissals")
}

fn dismissal(fingerprint: &str) -> String {
    format!("{}/{}", dismissals().address, segment(fingerprint))
}

pub async fn dismiss(fingerprint: String, reason: String) -> Result<Dismissal, ApiError> {
    client::submit(Method::PUT, &dismissal(&fingerprint), &NewDismissal { reason }).await
}

pub async fn undismiss(fingerprint: String) -> Result<(), ApiError> {
    client::command(Method::DELETE, &dismissal(&fingerprint)).await
}

/// How the latest inquiry is going.
#[derive(Clone)]
pub struct Asked {
    pub wanted: NewInquiry,
    /// None until the server has taken it.
    pub inquiry: Option<Rc<Inquiry>>,
    /// One for each checkout that has been searched.
    pub hits: Vec<Rc<Answer<ProjectHits>>>,
    pub error: Option<ApiError>,
    is_cancelled: bool,
    /// Whether the screen has moved on from it.
    is_dropped: bool,
}

impl Asked {
    pub fn is_running(&self) -> bool {
        self.error.is_none() && self.inquiry.as_ref().is_none_or(|inquiry| !inquiry.settled)
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    fn take(&mut self, mut inquiry: Inquiry) {
        for answer in inquiry.hits.drain(..) {
            // A job that is tried again answers again.
            self.hits.retain(|earlier| earlier.checkout.id != answer.checkout.id);
            self.hits.push(Rc::new(answer));
        }
        self.inquiry = Some(Rc::new(inquiry));
    }
}

type Shared = Rc<RefCell<Asked>>;

pub struct Inquirer {
    pub asked: Option<Asked>,
    /// Starts an inquiry in place of the last one or, with `None`, only forgets that.
    pub ask: Callback<Option<NewInquiry>>,
    pub cancel: Callback<()>,
}

/// A search ends when its screen moves on. Other inquiries carry on, since their answers are kept.
#[hook]
pub fn use_inquirer() -> Inquirer {
    let latest = use_mut_ref(|| None::<Shared>);
    let redraw = use_force_update();
    use_effect_with((), {
        let latest = latest.clone();
        move |()| move || let_go(latest.take())
    });
    let ask = Callback::from({
        let (latest, redraw) = (latest.clone(), redraw.clone());
        move |wanted: Option<NewInquiry>| {
            let next = wanted.map(|wanted| {
                Rc::new(RefCell::new(Asked {
                    wanted,
                    inquiry: None,
                    hits: Vec::new(),
                    error: None,
                    is_cancelled: false,
                    is_dropped: false,
                }))
            });
            let_go(latest.replace(next.clone()));
            redraw.force_update();
            let (Some(asked), redraw) = (next, redraw.clone()) else { return };
            spawn_local(async move {
                let error = follow(&asked, &redraw).await.err();
                asked.borrow_mut().error = error;
                redraw.force_update();
            });
        }
    });
    let current = latest.borrow().clone();
    let asked = current.as_ref().map(|asked| asked.borrow().clone());
    let cancel = Callback::from(move |()| {
        if let Some(asked) = &current {
            asked.borrow_mut().is_cancelled = true;
            redraw.force_update();
        }
    });
    Inquirer { asked, ask, cancel }
}

fn let_go(asked: Option<Shared>) {
    if let Some(asked) = asked {
        asked.borrow_mut().is_dropped = true;
    }
}

async fn follow(asked: &Shared, redraw: &UseForceUpdateHandle) -> Result<(), ApiError> {
    let wanted = asked.borrow().wanted.clone();
    let is_search = wanted.task == Task::Search;
    let created: Inquiry = client::post("/api/inquiries", &wanted).await?;
    let id = created.id;
    let send = async |verb: &str| {
        client::ask::<Inquiry>(Method::POST, &format!("/api/inquiries/{id}/{verb}")).await
    };
    // Only a read gives hits, so only a read may end it.
    asked.borrow_mut().take(Inquiry { settled: false, ..created });
    let mut has_cancelled = false;
    while asked.borrow().is_running() {
        redraw.force_update();
        let Asked { is_dropped, is_cancelled, .. } = *asked.borrow();
        if !has_cancelled && (is_cancelled || (is_dropped && is_search)) {
            has_cancelled = true;
            send("cancel").await?;
        }
        if is_dropped {
            return Ok(());
        }
        let inquiry = send("read").await?;
        asked.borrow_mut().take(inquiry);
    }
    if !is_search {
        refresh();
    }
    Ok(())
}
