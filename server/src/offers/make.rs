//! Makes an offer: selects, makes sure that nothing has changed meanwhile, and commits it.

use std::time::Instant;

use deadpool_postgres::{Object, Transaction};
use hangar_api::contract::{Contract, ContractStatus, Road};
use hangar_api::deliveries::{Account, Doubt};
use hangar_api::hooks::HookRequest;
use hangar_memory::contract::{self, Hindrance, Offer};
use hangar_memory::marker::sha256;
use tokio_postgres::types::Json;

use super::attempt::Outgoing;
use super::context::{self, Context};
use super::draw::{Occasion, Wanted};
use super::generation;
use crate::Server;
use crate::access::{AgentCaller, OwnMachine};
use crate::database::sql::{Lock, Param, Sql};
use crate::http::error::ApiResult;

/// One change while memory is read causes another selection. After a second, nothing is offered.
const SELECTIONS: usize = 2;

pub enum Addressee<'a> {
    Hook(&'a OwnMachine, &'a HookRequest),
    Key(&'a AgentCaller, Option<Context>),
}

pub struct Made {
    pub contract: Contract,
    pub outgoing: Outgoing,
}

/// None for an edit that wakes no new note.
pub async fn make(
    server: &Server,
    connection: &mut Object,
    occasion: Occasion<'_>,
    addressee: Addressee<'_>,
    wanted: Wanted<'_>,
) -> ApiResult<Option<Made>> {
    let asked = Instant::now();
    let mut selections = 0;
    loop {
        let db = connection.transaction().await?;
        let context = match &addressee {
            Addressee::Hook(machine, hook) => {
                context::enter(&db, machine.id, occasion.family.id, hook).await?
            }
            Addressee::Key(_, context) => context.clone(),
        };
        let terms = occasion.terms(&db, context.as_ref()).await?;
        let offer = if selections < SELECTIONS {
            let offered = match &context {
                Some(context) if occasion.road == Road::Edit => {
                    context::offered(&db, context).await?
                }
                _ => Vec::new(),
            };
            occasion.draw(&db, wanted, &offered, terms).await?
        } else {
            contract::unavailable(terms, Hindrance::Changing)
        };
        selections += 1;
        let Contract { status, items, manifest, snapshot, .. } = &offer.contract;
        let is_available = *status != ContractStatus::Unavailable;
        // A quarantine is told at the start, and not at every edit.
        let is_empty = items.is_empty() && manifest.is_empty();
        if occasion.road == Road::Edit
            && is_empty
            && (is_available || occasion.standing.is_quarantined)
        {
            return Ok(None);
        }

        // In this order, and sent together.
        let ((), generation) = tokio::try_join!(
            biased;
            async { Ok(db.share(Lock::Memory).await?) },
            generation::read(&db, occasion.family),
        )?;
        if is_available && generation != snapshot.publication_generation {
            db.rollback().await?;
            continue;
        }
        store(&db, occasion, &addressee, &offer).await?;
        let outgoing = Outgoing::new(server, &offer.contract.contract_id, asked);
        db.commit().await?;
        return Ok(Some(Made { contract: offer.contract, outgoing }));
    }
}

impl Addressee<'_> {
    /// Why the reception is unknown, until the agent's history shows more.
    fn doubt(&self, is_captured: bool) -> Doubt {
        match self {
            Self::Key(..) => Doubt::NoSite,
            Self::Hook(_, hook) if !hook.agent.has_receipt_site() => Doubt::NoSite,
            Self::Hook(_, hook) if hook.session.is_none() || hook.subagent.is_some() => {
                Doubt::NoSession
            }
            Self::Hook(..) if is_captured => Doubt::NotRead,
            Self::Hook(..) => Doubt::NotAllowed,
        }
    }
}

async fn store(
    db: &Transaction<'_>,
    occasion: Occasion<'_>,
    addressee: &Addressee<'_>,
    Offer { contract, shared }: &Offer,
) -> ApiResult<()> {
    let Contract { items, presentation, snapshot, .. } = contract;
    let (agent, machine, event) = match addressee {
        Addressee::Hook(machine, hook) => {
            (hook.agent.name(), Some(&machine.name), Some(hook.event))
        }
        Addressee::Key(agent, _) => (&*agent.name, agent.machine.as_ref(), None),
    };
    let account = Account {
        coverage: contract.coverage.clone(),
        omissions: contract.omissions.clone(),
        manifest: contract.manifest.clone(),
        snapshot: snapshot.clone(),
    };
    let (text, spans) = (&presentation.text, &presentation.spans);
    let body = &text[shared.clone()];
    let insert = "
        WITH body AS (INSERT INTO offer_bodies VALUES ($15, $16) ON CONFLICT DO NOTHING),
        made AS (
            INSERT INTO offers (id, project_id, road, event, agent, machine, context_id, context_generation, status,
                                content_hash, rendered_hash, account, opening, closing, body_hash, doubt, at, units, bytes)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $17, $18, cardinality($20), $19)
            RETURNING serial)
        INSERT INTO offer_units (offer, project_id, kind, unit_id, revision, start_byte, end_byte, hash, position)
        SELECT serial, $2, unit.* FROM made, unnest($20, $21, $22, $23, $24, $25) WITH ORDINALITY AS unit";
    let params: &[&dyn Param] = &[
        &contract.contract_id,
        &occasion.family.id,
        &occasion.road.to_string(),
        &event.map(|event| event.to_string()),
        &agent,
        &machine,
        &snapshot.context_id,
        &snapshot.context_generation.map(i64::from),
        &contract.status.to_string(),
        &contract.content_hash,
        &presentation.rendered_hash,
        &Json(&account),
        &&text[..shared.start],
        &&text[shared.end..],
        &sha256(body),
        &body,
        &addressee.doubt(!snapshot.grants.is_empty()).to_string(),
        &snapshot.at,
        &(text.len() as i64),
        &items.iter().map(|item| item.unit.kind.to_string()).collect::<Vec<_>>(),
        &items.iter().map(|item| &*item.unit.id).collect::<Vec<_>>(),
        &items.iter().map(|item| i64::from(item.unit.revision)).collect::<Vec<_>>(),
        &spans.iter().map(|span| i64::from(span.start)).collect::<Vec<_>>(),
        &spans.iter().map(|span| i64::from(span.end)).collect::<Vec<_>>(),
        &spans.iter().map(|span| &*span.hash).collect::<Vec<_>>(),
    ];
    Ok(db.run(insert, params).await.map(drop)?)
}
