//! The fields of a scan that follow from the others.

use hangar_api::families::Family;
use hangar_api::scan::{Checkout, Os, ScanDocument};
use jiff::Timestamp;

use crate::families::{self, Member, is_third_party};
use crate::lineage::Lineage;
use crate::owner::{Clues, Owner, Statements};
use crate::shell::Shell;
use crate::{health, origin, risk, summary, technologies};

/// Fills in what follows from one checkout alone, whatever the date.
pub fn complete_checkout(checkout: &mut Checkout, os: Os) {
    risk::assess(checkout, os);
    checkout.categories = technologies::categories(&checkout.technologies, &checkout.targets);
    checkout.summary = summary::compose(checkout);
    for command in &mut checkout.runbook.commands {
        let folder = match (command.folder.as_str(), os) {
            ("", _) => checkout.path.clone(),
            (inner, Os::Windows) => format!(r"{}\{}", checkout.path, inner.replace('/', r"\")),
            (inner, _) => format!("{}/{inner}", checkout.path),
        };
        command.line = Shell::from(os).in_folder(&folder, std::slice::from_ref(&command.command));
    }
}

/// Fills in everything, including what depends on the date and on the other checkouts.
pub fn complete_scan(scan: &mut ScanDocument, now: Timestamp) {
    let lineages: Vec<Lineage> = scan.projects.iter().map(Lineage::from).collect();
    let owner = Owner::infer(&Clues::of(&lineages), scan.account.as_slice(), &Statements::new());
    for (checkout, lineage) in scan.projects.iter_mut().zip(&lineages) {
        complete_checkout(checkout, scan.os);
        checkout.health = health::assess(checkout, now);
        checkout.origin = origin::judge(lineage, &owner);
    }
    let members: Vec<Member<'_>> = scan.projects.iter().map(member).collect();
    let path = |index: usize| scan.projects[index].path.clone();
    let family = |group: families::Group| {
        let (copies, likeness) =
            group.copies.into_iter().map(|(copy, likeness)| (path(copy), likeness)).unzip();
        Family { live: path(group.live), copies, likeness }
    };
    scan.families = families::group(&members, now).into_iter().map(family).collect();
}

fn member(checkout: &Checkout) -> Member<'_> {
    let direct = checkout
        .dependencies
        .iter()
        .filter(|dependency| dependency.direct && is_third_party(dependency));
    Member::new(checkout, direct.map(|dependency| dependency.name.as_str()))
}
