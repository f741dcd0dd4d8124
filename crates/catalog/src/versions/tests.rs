use Ecosystem::{Cargo, Composer, Go, Maven, Npm, Nuget, Pub, Pypi, Rubygems};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use super::*;

/// Oldest first. Spellings of one version are joined by `=`.
const LADDERS: &[(Ecosystem, &str)] = &[
    (Npm, "0.9.9 1.0.0-2 1.0.0-10 1.0.0-RC 1.0.0-a 1.0.0-a.1 1.0.0=v1.0.0=1.0.0+5 1.2.0 1.10.0"),
    (Cargo, "0.0.0-0 0.1.0 0.9.0+wasi-1=0.9.0 1.0.0-rc.2 1.0.0-rc.10 1.0.0"),
    (Pub, "1.0.0-dev.02 1.0.0-dev.2+1 1.0.0-dev.10 1.0.0 1.0.0+2 1.0.0+10 1.0.0+hotfix 1.0.1"),
    (
        Pypi,
        "1.0.dev1 1.0a1.dev1 1.0a1=1.0-ALPHA.1 1.0rc1 1=1.0.0 1.0+cpu 1.0.post1=1.0-1 2024.1 1!0.1",
    ),
    (
        Go,
        "v0.0.0-20190101000000-abcdefabcdef v0.0.0-20230101000000-012345012345 v1.2.3=1.2.3 \
         v1.2.4-0.20230101000000-012345012345 v1.2.4-rc.1 v1.2.4 v2.0.0+incompatible=v2.0.0",
    ),
    (
        Rubygems,
        "0.9 1.a.b 1.a.0.b 1.0.a=1.a.0 1.0.a2 1.0.a10 1.0-rc1=1.0.pre.rc1 1.0.rc1 \
         1=1.0.0=1.0-java=1.0-x86_64-linux-gnu 1.0.0.1 1.10",
    ),
    (
        Composer,
        "1.0-dev 1.0-a1=1.0.0-ALPHA.1 1.0-beta 1.0-beta2-dev 1.0b2 1.0-beta10 1.0-RC1 \
         v1=1.0.0.0=1.0-stable=1.0+7 1.0-p1=1.0-patch1 1.0.0.1 2020-01-31",
    ),
    (
        Maven,
        "1-a1=1.0-ALPHA-1 1-beta-2 1.0.0.M3 1-rc1-SNAPSHOT 1-cr1=1.0.RC1 1-SNAPSHOT \
         1=1.0.0.Final=1.0.RELEASE 1-sp1 1-android 1-jre 1-2 1-10 1.0.1 1.2 1.10",
    ),
    (Nuget, "1.0-2 1.0-alpha=1.0.0-ALPHA 1.0-rc.2 1.0-rc.10 1=1.00.0.0=1.0.0+abc 1.0.0.1 1.0.1"),
];

#[test]
fn each_ecosystem_has_its_own_order() {
    for &(ecosystem, ladder) in LADDERS {
        let rungs = ladder.split(' ').enumerate();
        let versions: Vec<_> =
            rungs.flat_map(|(rung, all)| all.split('=').map(move |it| (rung, it))).collect();
        for (rung, a) in &versions {
            for (other, b) in &versions {
                assert_eq!(compare(ecosystem, a, b), Some(rung.cmp(other)), "{ecosystem} {a} {b}");
            }
        }
    }
}

#[test]
fn ranges_branches_and_properties_are_not_versions() {
    for &ecosystem in Ecosystem::VARIANTS {
        for text in ["", "^1.0.0", "1.*", "1.+", "[1,2)", "${v1}", "LATEST", "dev-main", "1.0.0\0"]
        {
            assert_eq!(compare(ecosystem, text, "1.0.0"), None, "{ecosystem} {text}");
        }
    }
    assert_eq!(compare(Composer, "2.x-dev", "1.0"), None);
    assert_eq!(compare(Nuget, "1.2.3.4.5", "1.0"), None);
}

#[test]
fn the_newest_is_stable_if_any_is() {
    for (ecosystem, versions, expected) in [
        (Npm, "1.9.0 2.0.0-rc.1 1.10.0 next", Some("1.10.0")),
        (Npm, "2.0.0-rc.1 2.0.0-beta.9", Some("2.0.0-rc.1")),
        (Pypi, "1.0 1.0.post1 1.1.dev0 2.0b1", Some("1.0.post1")),
        (Go, "v1.2.0 v1.2.1-0.20230101000000-012345012345", Some("v1.2.0")),
        (Rubygems, "7.1.0-java 7.2.0.beta1", Some("7.1.0-java")),
        (Composer, "v2.0-p1 v2.0 3.0-RC1 dev-main", Some("v2.0-p1")),
        (Composer, "dev-main", None),
        (Maven, "32.0-jre 33.0-android 33.0-jre 34.0-M1 35-ea+3 36.jre8-preview", Some("33.0-jre")),
        (Maven, "3.2.2 20040616", Some("3.2.2")),
        (Maven, "20090211 20240303", Some("20240303")),
    ] {
        assert_eq!(newest(ecosystem, versions.split(' ')), expected, "{versions}");
    }
}

#[test]
fn a_gap_is_major_where_the_ecosystem_expects_breakage() {
    for (ecosystem, used, latest, expected) in [
        (Npm, "1.2.3", "2.0.0", Some(Gap::Major)),
        (Npm, "1.2.3", "1.3.0", Some(Gap::Minor)),
        (Npm, "1.2.3-rc.1", "1.2.4", Some(Gap::Patch)),
        (Npm, "2.0.0-rc.1", "2.0.0", Some(Gap::Prerelease)),
        (Npm, "3.0.0-rc.1", "2.0.0", Some(Gap::Current)),
        (Npm, "next", "2.0.0", None),
        (Cargo, "0.4.1", "0.5.0", Some(Gap::Major)),
        (Cargo, "0.4.1", "0.4.2", Some(Gap::Patch)),
        (Cargo, "0.0.1", "0.0.2", Some(Gap::Major)),
        (Composer, "v0.4.1", "0.5", Some(Gap::Major)),
        (Pub, "0.4.1", "0.5.0", Some(Gap::Major)),
        (Pub, "0.0.1", "0.0.2", Some(Gap::Patch)),
        (Pub, "0.4.1", "0.4.1+1", Some(Gap::Patch)),
        (Go, "v0.17.0", "v0.18.0", Some(Gap::Minor)),
        (Pypi, "0.4", "0.5", Some(Gap::Minor)),
        (Pypi, "1.0", "1!1.0", Some(Gap::Major)),
        (Pypi, "1.0", "1.0.post1", Some(Gap::Patch)),
        (Rubygems, "7", "7.0.0.1", Some(Gap::Patch)),
        (Maven, "33.0-android", "33.0-jre", Some(Gap::Current)),
        (Maven, "33.0-android", "33.1-jre", Some(Gap::Minor)),
        (Maven, "20040616", "3.2.2", None),
        (Nuget, "4.0", "4.0.0.0", Some(Gap::Current)),
    ] {
        assert_eq!(gap(ecosystem, used, latest), expected, "{ecosystem} {used} {latest}");
    }
}

const VERSION: &str =
    r"[01](\.[01]){0,2}(\.0)?([.+-]?(0|1|a|rc|sp|ga|dev|post|p|jre|18446744073709551615)){0,3}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 32,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_order_is_total(texts in prop::collection::vec(VERSION, 60)) {
        for &ecosystem in Ecosystem::VARIANTS {
            let parsed = texts.iter().filter_map(|text| Version::parse(ecosystem, text));
            let mut keys: Vec<_> = parsed.map(|version| version.key).collect();
            keys.sort();
            let mut ranks = vec![0];
            for pair in keys.windows(2) {
                ranks.push(ranks[ranks.len() - 1] + usize::from(pair[0] < pair[1]));
            }
            for (a, rank) in keys.iter().zip(&ranks) {
                for (b, other) in keys.iter().zip(&ranks) {
                    prop_assert_eq!(a.cmp(b), rank.cmp(other), "{:?} {:?}", a, b);
                }
            }
        }
    }

    #[test]
    fn any_text_equals_itself_or_is_no_version(
        texts in prop::collection::vec(r"[0-9av.+_!*ñ -]{0,8}|.{0,20}", 60),
    ) {
        for &ecosystem in Ecosystem::VARIANTS {
            for text in &texts {
                let expected = gap(ecosystem, text, text).map(|_| Ordering::Equal);
                prop_assert_eq!(compare(ecosystem, text, text), expected);
            }
        }
    }
}
