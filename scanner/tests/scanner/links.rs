//! Links to services.

use crate::sandbox::{Sandbox, project_of, ways_to_save};

const FIREBASE: &str = "https://console.firebase.google.com/project/tides-1 \
                        https://console.cloud.google.com/home/dashboard?project=tides-1";
const SUPABASE: &str = "https://supabase.com/dashboard/project/abcdefghijklmnopqrst";

/// An ignored or a listed file, its content, and the links that it gives.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    (".firebaserc", "{\n// año\n\"projects\": {\"default\": \"tides-1\",}}", FIREBASE),
    (".firebaserc", r#"{"projects": {"default": "tides/../other"}}"#, "https://console.firebase.google.com"),
    ("android/app/google-services.json", r#"{"project_info": {"project_id": "tides-1"}}"#, FIREBASE),
    ("ios/Runner/GoogleService-Info.plist", "<key>PROJECT_ID</key>\n\t<string>tides-1</string>", FIREBASE),
    ("supabase/config.toml", "project_id = 'abcdefghijklmnopqrst'", SUPABASE),
    ("supabase/config.toml", "project_id = 'kestrel'", "https://supabase.com/dashboard"),
    (".env", "URL=\"https://abcdefghijklmnopqrst.supabase.co\"\nKEY=canary", SUPABASE),
    (".env", "DSN=https://canary@o1.ingest.us.sentry.io/42", "https://sentry.io/issues/?project=42"),
    (".env", "DSN=https://canary@sentry.example.com/42\nCLERK_KEY=sk_live_canary", ""),
    (".env", "STRIPE_KEY=sk_test_canary", "https://dashboard.stripe.com/test/dashboard"),
    ("wrangler.toml", "account_id = '0123456789abcdef0123456789abcdef'", "https://dash.cloudflare.com/0123456789abcdef0123456789abcdef"),
    ("fly.toml", "app = 'tides'", "https://fly.io/apps/tides"),
    (".vercel/project.json", "{}", "https://vercel.com/dashboard"),
    ("app.json", r#"{"expo": {"owner": "dev", "slug": "tides", "android": {"package": "com.example.tides"}}}"#,
        "https://expo.dev/accounts/dev/projects/tides"),
];

#[test]
fn a_valid_id_gives_a_link_however_its_file_was_saved() {
    for (file, content, expected) in CASES {
        let sandbox = Sandbox::new();
        let folder = sandbox.code.folder("kestrel");
        folder.touch("package.json").write(".gitignore", ".env\n.vercel\nandroid\nios");
        for saved in ways_to_save(content) {
            let project = folder.write(file, saved).project();
            let urls: Vec<_> = project.links.iter().map(|link| link.url.as_str()).collect();
            assert_eq!(urls.join(" "), *expected, "{content}");
            assert!(project.links.iter().all(|link| link.source == *file));
            assert!(!serde_json::to_string(&project).unwrap().contains("canary"));
        }
    }
}

#[test]
fn an_app_links_to_its_stores_deep_first() {
    let xcode = "com.apple.product-type.application\nSDKROOT = iphoneos;\n\
                 PRODUCT_BUNDLE_IDENTIFIER = dev.Tests;\nPRODUCT_BUNDLE_IDENTIFIER = \"dev.tides.ios\";";
    let project = project_of(&[
        ("ios/Runner.xcodeproj/project.pbxproj", xcode),
        ("android/app/src/main/AndroidManifest.xml", "<manifest/>"),
        (
            "android/app/build.gradle.kts",
            "applicationIdSuffix = \".a\"\napplicationId = \"dev.tides\"",
        ),
    ]);
    let links = project.links.iter().map(|it| (it.service.as_str(), it.detail.as_deref().unwrap()));
    let expected = [("Google Play", "dev.tides"), ("App Store Connect", "dev.tides.ios")];
    assert_eq!(links.collect::<Vec<_>>(), expected);
}

#[test]
fn a_remote_at_a_known_host_is_a_link() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    for (remote, url) in [
        ("git@github.com:dev/kestrel.git", Some("https://github.com/dev/kestrel")),
        (
            "http://dev:canary@gitlab.com/dev/surf/kestrel",
            Some("https://gitlab.com/dev/surf/kestrel"),
        ),
        ("https://github.com.example.com/dev/kestrel", None),
        ("https://github.com/../kestrel", None),
    ] {
        repository.git(&format!("config remote.origin.url {remote}"));
        assert_eq!(repository.project().links.first().map(|link| link.url.as_str()), url);
    }
}
