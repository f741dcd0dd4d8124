//! The owner's word over the scanner's. A rescan keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::origin::OriginKind;
use crate::runbook::Purpose;

/// The corrections in force. Null, or an absent key, leaves the matter to the scanner.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Corrections {
    pub name: Option<String>,
    /// Empty for no description.
    pub description: Option<String>,
    pub icon: Option<IconCorrection>,
    pub origin: Option<OriginKind>,
    /// By id: true adds one, false removes it.
    pub technologies: BTreeMap<String, bool>,
    /// Each replaces every detected command of its purpose; an empty one only removes them.
    pub commands: BTreeMap<Purpose, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum IconCorrection {
    Uploaded,
    Removed,
}

/// A change to the corrections. An absent field stays as it is, and null takes a correction back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CorrectionPatch {
    /// The slug stays.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub name: Option<Option<String>>,
    /// 400 characters at most; empty for no description.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub description: Option<Option<String>>,
    /// A PNG, JPEG, WebP, SVG or ICO image of 64 KiB at most, in base64; empty for no icon.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub icon: Option<Option<String>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<OriginKind>)]
    pub origin: Option<Option<OriginKind>>,
    /// By an id from `/api/technologies`: true adds one, false removes it.
    pub technologies: BTreeMap<String, Option<bool>>,
    /// To be run at the project's top; empty for no command of that purpose.
    pub commands: BTreeMap<Purpose, Option<String>>,
}

/// Tells a field that is null from one that is absent.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}
