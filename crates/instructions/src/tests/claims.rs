//! What is a finding, and what is not.

use super::Shop;

#[test]
fn each_false_claim_is_found_with_its_one_correction() {
    #[rustfmt::skip]
    let cases = [
        ("Prices are in `src/prices.ts`.", "missing_path src/prices.ts > src/lib/prices.ts"),
        ("See `./src/old/prices.ts:12`.", "missing_path ./src/old/prices.ts > ./src/lib/prices.ts"),
        ("Start at `src/app.js`.", "missing_path src/app.js > src/app.ts"),
        ("Sums are in `src/totals.ts`.", "missing_path src/totals.ts"),
        ("Exports are in `src/api/index.ts`.", "missing_path src/api/index.ts"),
        ("Jobs live in `workers/`.", "missing_path workers/"),
        ("Read `CONTRIBUTING.md` first.", "missing_path CONTRIBUTING.md"),
        ("Read [this](setup.md#top).", "missing_path setup.md > docs/setup.md"),
        ("Read [this](user%20guide.md).", "missing_path user%20guide.md > docs/user%20guide.md"),
        ("[notes]: docs/notes.md", "missing_path docs/notes.md"),
        ("@docs/rules.md", "missing_path docs/rules.md"),
        ("Run `npm run deploy`.", "missing_script npm run deploy"),
        ("Run `pnpm run typecheck`.", "missing_script pnpm run typecheck > pnpm run type-check"),
        ("Run `CI=1 npm test`.", "missing_script npm test > npm run test:unit"),
        ("Run `npm ci && npm run biuld -- -v`.", "missing_script npm run biuld > npm run build"),
        ("Run `make relase`.", "missing_script make relase > make release"),
        ("Built on **React 18**.", "wrong_version React 18 > React 19"),
        ("Built on Next.js 14.x, mostly.", "wrong_version Next.js 14.x > Next.js 15.x"),
        ("Schemas use `zod@3.22`.", "wrong_version zod@3.22 > zod@4.0"),
        ("Set `STRIPE_KEY` first.", "missing_variable STRIPE_KEY"),
        ("Set STRIPE_KEY first.", "missing_variable STRIPE_KEY"),
        ("<!-- hangar:end -->", "broken_block <!-- hangar:end -->"),
    ];
    let shop = Shop::new();
    shop.write("AGENTS.md", cases.map(|(text, _)| text).join("\n\n"));
    let wanted = cases.iter().enumerate().map(|(at, (_, it))| format!("{} {it}", at * 2 + 1));
    assert_eq!(shop.findings(), wanted.collect::<Vec<_>>());
}

#[test]
fn what_is_true_or_is_no_claim_is_let_be() {
    let shop = Shop::new();
    shop.write("AGENTS.md", include_str!("no_claims.txt"));
    assert_eq!(shop.findings(), [""; 0]);
    assert!(shop.check().files[0].claims > 20);
}

#[test]
fn only_commands_count_in_a_fence_and_nothing_in_the_block() {
    let shop = Shop::new();
    let text = "```sh\n$ npm run gone # npm run comment\ncat src/gone.ts\n```\n\
                ```js\nnpm run quoted\n```\n\
                <!-- hangar:begin -->\n`src/gone.ts` `npm run gone`\n<!-- hangar:end -->\n";
    shop.write("AGENTS.md", text);
    assert_eq!(shop.findings(), ["2 missing_script npm run gone"]);
}

#[test]
fn nothing_is_missing_from_what_the_project_lacks_or_cannot_show() {
    let shop = Shop::new();
    std::fs::remove_file(shop.folder.join(".env.example")).unwrap();
    shop.write("package.json", "{ \"scripts\": ").write("Makefile", "include common.mk\n");
    shop.write("AGENTS.md", "`STRIPE_KEY`, `npm run dev`, `make all`, `just test`, React 12");
    assert_eq!(shop.findings(), [""; 0]);
}

#[test]
fn a_nested_file_is_read_from_its_own_folder() {
    let shop = Shop::new();
    shop.write("src/cart/CLAUDE.md", "[a](totals.ts) [b](prices.ts) `docs/setup.md`");
    shop.write("tests/fixtures/AGENTS.md", "`src/gone.ts`");
    assert_eq!(shop.findings(), ["1 missing_path prices.ts > ../lib/prices.ts"]);
}

#[test]
fn files_are_weighed_and_inherited_from_six_parents() {
    let mut shop = Shop::new();
    shop.write("AGENTS.md", "too far").write("a/CLAUDE.md", "\u{feff}ñ23\r\n567\r\n");
    shop.write("a/b/c/d/e/f/AGENTS.md", "`src/gone.ts`").write("a/b/c/d/e/f/g/go.mod", "");
    shop.folder.extend(["a", "b", "c", "d", "e", "f", "g"]);
    let found = shop.check();
    let weights: Vec<_> = found.inherited.iter().map(|file| file.tokens).collect();
    assert_eq!((weights, found.findings.len()), (vec![Some(4), Some(2)], 0));
}

#[test]
fn a_key_in_a_claim_is_masked() {
    let (shop, key) = (Shop::new(), ["AK", "IA", "Q3ZT7HW2", "KD5MJ6RB"].concat());
    shop.write("AGENTS.md", format!("Keys are in `src/{key}.json`."));
    let findings = shop.findings();
    assert!(findings.len() == 1 && !findings[0].contains(&key), "{findings:?}");
}
