//! From the advisories that OSV lists for some versions, to what they mean for each.

use std::collections::{BTreeSet, HashMap};

use futures_util::future::join_all;
use hangar_api::enrichment::LookupFailure;
use hangar_catalog::osv::{self, Assessment, Record};

use crate::{Listed, PackageVersion, Services};

/// `None` for a version that OSV cannot be asked about.
pub type Assessed = Result<Option<Assessment>, LookupFailure>;

impl Services {
    /// Fetches the records that `records` lacks into it. A version fails if one of its own did.
    pub async fn assess(
        &self,
        versions: &[PackageVersion],
        listed: &[Option<Vec<Listed>>],
        records: &mut HashMap<String, Record>,
    ) -> Vec<Assessed> {
        let ids = listed.iter().flatten().flatten().map(|listed| listed.id.as_str());
        let missing: BTreeSet<&str> = ids.filter(|id| !records.contains_key(*id)).collect();
        let fetched = join_all(missing.iter().map(|id| self.record(id))).await;
        let (mut failures, mut without_details) = (HashMap::new(), HashMap::new());
        for (id, answer) in missing.into_iter().zip(fetched) {
            match answer {
                Ok(Some(record)) => drop(records.insert(id.to_owned(), record)),
                // OSV did list it, so it is reported, as one without a rating.
                Ok(None) => drop(without_details.insert(id, Record::without_details(id))),
                Err(failure) => drop(failures.insert(id, failure)),
            }
        }
        let assess = |(package, listed): (&PackageVersion, &Option<Vec<Listed>>)| {
            let Some(listed) = listed else { return Ok(None) };
            let ids = || listed.iter().map(|listed| listed.id.as_str());
            if let Some(failure) = ids().find_map(|id| failures.get(id)) {
                return Err(failure.clone());
            }
            let own: Vec<_> =
                ids().filter_map(|id| records.get(id).or(without_details.get(id))).collect();
            Ok(Some(osv::assess(package.ecosystem, &package.name, &package.version, &own)))
        };
        versions.iter().zip(listed).map(assess).collect()
    }
}
