//! Where a conversation goes and how much of it, and the fields that choose that.

use hangar_api::handoff::{
    DEFAULT_KEPT_TURNS, DigestKind, HandoffOrder, HandoffTarget, HandoffTier, MAX_KEPT_TURNS,
};
use hangar_api::programs::AgentProgram;
use strum::VariantArray;
use yew::prelude::*;

use crate::i18n::t;
use crate::ui::{self, Draft};

const USUAL_BRIEF_TURNS: u32 = 6;
pub const TURNS_FIELD: &str = "kept-turns";

#[derive(Clone)]
pub struct Choice {
    target: HandoffTarget,
    /// Kept while a target does not take it, for the next one that does.
    pub wished_tier: HandoffTier,
    /// As typed. Empty for the tier's usual number.
    turns: String,
    has_model_digest: bool,
}

impl Choice {
    pub fn away_from(agent: AgentProgram) -> Self {
        let target = match agent {
            AgentProgram::ClaudeCode => HandoffTarget::Codex,
            _ => HandoffTarget::ClaudeCode,
        };
        Self {
            target,
            wished_tier: HandoffTier::Full,
            turns: String::new(),
            has_model_digest: false,
        }
    }

    fn tiers(&self) -> &'static [HandoffTier] {
        match self.target {
            HandoffTarget::Bundle => &[HandoffTier::Full, HandoffTier::Compact],
            target if target.takes_only_a_document() => &[HandoffTier::Brief],
            _ => HandoffTier::VARIANTS,
        }
    }

    fn tier(&self) -> HandoffTier {
        let tiers = self.tiers();
        if tiers.contains(&self.wished_tier) { self.wished_tier } else { tiers[0] }
    }

    /// None if every turn is kept.
    fn usual_turns(&self) -> Option<u32> {
        match self.tier() {
            HandoffTier::Full => None,
            HandoffTier::Compact => Some(DEFAULT_KEPT_TURNS),
            HandoffTier::Brief => Some(USUAL_BRIEF_TURNS),
        }
    }

    /// None while the turns to keep are no number that can be.
    pub fn dry_run(&self) -> Option<HandoffOrder> {
        let keep_turns = match (self.usual_turns(), self.turns.trim()) {
            (usual @ None, _) | (usual, "") => usual,
            (_, typed) => Some(typed.parse().ok().filter(|turns| *turns <= MAX_KEPT_TURNS)?),
        };
        let (target, tier) = (self.target, Some(self.tier()));
        let is_by_model = self.has_model_digest && self.tier() != HandoffTier::Full;
        let digest = if is_by_model { DigestKind::Model } else { DigestKind::Mechanical };
        Some(HandoffOrder { id: None, target, tier, keep_turns, dry_run: true, digest })
    }
}

pub fn tier_name(tier: HandoffTier) -> String {
    match tier {
        HandoffTier::Full => t!("handoff-tier-full"),
        HandoffTier::Compact => t!("handoff-tier-compact"),
        HandoffTier::Brief => t!("handoff-tier-brief"),
    }
}

fn target_name(target: HandoffTarget, source: AgentProgram) -> String {
    match target.program() {
        Some(agent) if agent == source => t!("handoff-target-same", agent = agent.name()),
        Some(agent) => agent.name().to_owned(),
        None if target == HandoffTarget::Bundle => t!("handoff-target-bundle"),
        None => t!("handoff-target-document", agent = target.name()),
    }
}

pub fn fields(choice: &Draft<Choice>, source: AgentProgram) -> Html {
    let targets = HandoffTarget::VARIANTS.iter().map(|&it| (it, target_name(it, source)));
    let retarget = choice.edit(|choice, target| choice.target = target);
    let tier = |tier: HandoffTier| {
        let choose = choice.edit(|choice, tier| choice.wished_tier = tier);
        let is_on = tier == choice.tier();
        ui::segment(format!("tier-{tier}"), tier_name(tier).into(), is_on, move || {
            choose.emit(tier)
        })
    };
    let about = match choice.tier() {
        HandoffTier::Full => t!("handoff-tier-full-about"),
        HandoffTier::Compact => t!("handoff-tier-compact-about"),
        HandoffTier::Brief => t!("handoff-tier-brief-about"),
    };
    let is_invalid = choice.dry_run().is_none();
    html! {
        <>
            {ui::menu_field("handoff-target".into(), t!("handoff-target"), targets, choice.target, retarget)}
            <div class="field" role="group" aria-labelledby="tier" aria-describedby="tier-about">
                <span id="tier">{t!("handoff-tier")}</span>
                <div class="segmented full">{for choice.tiers().iter().copied().map(tier)}</div>
                <span id="tier-about" class="note">{about}</span>
            </div>
            if let Some(usual) = choice.usual_turns() {
                <label class="note-reach">
                    <input
                        type="checkbox"
                        id="model-digest"
                        checked={choice.has_model_digest}
                        onchange={choice.edit(|choice, _: Event| choice.has_model_digest ^= true)}
                    />
                    {t!("handoff-model-digest")}
                </label>
                <div class="field kept-turns">
                    <label for={TURNS_FIELD}>{t!("handoff-turns")}</label>
                    <input
                        id={TURNS_FIELD}
                        class="input"
                        inputmode="numeric"
                        autocomplete="off"
                        placeholder={usual.to_string()}
                        aria-invalid={is_invalid.then_some("true")}
                        aria-describedby="kept-turns-about"
                        value={choice.turns.clone()}
                        oninput={choice.typed(|choice, text| choice.turns = text)}
                    />
                    <span id="kept-turns-about" class={classes!("note", is_invalid.then_some("bad"))}>
                        {t!("handoff-turns-about", most = MAX_KEPT_TURNS)}
                    </span>
                </div>
            }
        </>
    }
}
