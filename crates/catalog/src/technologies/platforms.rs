//! Where a project runs.

use hangar_api::dependencies::Ecosystem::{Cargo, Go, Maven, Npm, Pub, Pypi};
use hangar_api::stack::Category::{Backend, Mobile, Web};
use hangar_api::stack::TechnologyKind::Platform;

use super::rule::Example::{Has, Needs};
use super::rule::{Rule, companion, content, file, folder, rule, script};

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Platform, "android", "Android", &[Mobile], Has("android/app/src/main/AndroidManifest.xml", "<manifest/>"),
        &[file("src/main/AndroidManifest.xml src/androidMain/AndroidManifest.xml", 0.9)]),
    rule(Platform, "ios", "iOS", &[Mobile], Has("Tides.xcodeproj/project.pbxproj", "SDKROOT = iphoneos;"), &[
        content("project.pbxproj", &["SDKROOT = iphoneos", "IPHONEOS_DEPLOYMENT_TARGET"], 0.9),
        file("ios/Podfile ios/Runner/Info.plist", 0.6),
    ]),
    rule(Platform, "supabase", "Supabase", &[Backend], Needs(Npm, "@supabase/supabase-js"), &[
        companion(Npm, "@supabase/*"), companion(Pypi, "supabase"),
        companion(Pub, "supabase_flutter"), file("supabase/config.toml", 0.8),
    ]).service(),
    rule(Platform, "firebase", "Firebase", &[], Needs(Pub, "firebase_core"), &[
        companion(Npm, "firebase firebase-admin firebase-functions @react-native-firebase/*"),
        companion(Pub, "firebase_core"), companion(Pypi, "firebase-admin"),
        companion(Maven, "com.google.firebase:*"),
        file("firebase.json .firebaserc google-services.json GoogleService-Info.plist", 0.8),
    ]).service(),
    rule(Platform, "vercel", "Vercel", &[Web], Has("vercel.json", "{}"), &[
        file("vercel.json .vercel/project.json", 0.9),
        companion(Npm, "@vercel/analytics @vercel/blob @vercel/functions"),
        content("svelte.config.js", &["adapter-vercel"], 0.6),
    ]).service(),
    rule(Platform, "netlify", "Netlify", &[Web], Has("netlify.toml", "[build]"), &[
        file("netlify.toml", 0.9), companion(Npm, "@netlify/functions"),
        content("svelte.config.js", &["adapter-netlify"], 0.6),
    ]).service(),
    rule(Platform, "cloudflare-workers", "Cloudflare Workers", &[Backend], Has("wrangler.jsonc", "{}"), &[
        file("wrangler.toml wrangler.json wrangler.jsonc", 0.9), companion(Npm, "wrangler"),
        script("wrangler"),
    ]).service(),
    rule(Platform, "flyio", "Fly.io", &[Backend], Has("fly.toml", "app = 'tides'"),
        &[file("fly.toml", 0.9)]).service(),
    rule(Platform, "render", "Render", &[], Has("render.yaml", "services: []"),
        &[content("render.yaml", &["services:"], 0.9)]).service(),
    rule(Platform, "railway", "Railway", &[], Has("railway.json", "{}"),
        &[file("railway.json railway.toml", 0.9)]).service(),
    rule(Platform, "aws", "AWS", &[], Needs(Pypi, "boto3"), &[
        companion(Pypi, "boto3 aws-cdk-lib"), companion(Npm, "aws-sdk @aws-sdk/* aws-cdk-lib"),
        companion(Cargo, "aws-config"),
        companion(Go, "github.com/aws/aws-sdk-go github.com/aws/aws-sdk-go-v2"),
        file("cdk.json samconfig.toml", 0.8),
    ]).service(),
    rule(Platform, "kubernetes", "Kubernetes", &[Backend], Has("k8s/kustomization.yaml", "resources: []"), &[
        file("kustomization.yaml kustomization.yml Chart.yaml skaffold.yaml", 0.8),
        folder("k8s", 0.6), content("deployment.yaml deployment.yml", &["kind: Deployment"], 0.7),
    ]),
    rule(Platform, "docker", "Docker", &[], Has("Dockerfile", "FROM scratch"), &[
        file("Dockerfile Dockerfile.* Containerfile", 0.9),
        file("compose.yaml compose.yml docker-compose.yaml docker-compose.yml", 0.7),
    ]),
];
