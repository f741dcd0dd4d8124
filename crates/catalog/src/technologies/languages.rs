//! Languages, their runtimes and their package managers.

use hangar_api::dependencies::Ecosystem::Cargo;
use hangar_api::stack::TechnologyKind::{Language, PackageManager, Runtime};

use super::rule::Example::{Has, Needs};
use super::rule::{Rule, code, content, file, package, rule, script};

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Language, "typescript", "TypeScript", &[], Has("a.ts", "let a"),
        &[code("TypeScript"), file("tsconfig.json", 0.3)]),
    rule(Language, "javascript", "JavaScript", &[], Has("a.js", "let a"), &[code("JavaScript")]),
    rule(Language, "python", "Python", &[], Has("a.py", "pass"),
        &[code("Python"), file("pyproject.toml setup.py requirements.txt Pipfile", 0.3)]),
    rule(Language, "rust", "Rust", &[], Has("a.rs", "fn a() {}"),
        &[code("Rust"), file("Cargo.toml", 0.6)]),
    rule(Language, "go", "Go", &[], Has("a.go", "package a"), &[code("Go"), file("go.mod", 0.6)]),
    rule(Language, "dart", "Dart", &[], Has("a.dart", "var a;"),
        &[code("Dart"), file("pubspec.yaml", 0.6)]),
    // Mobile apps keep a Gemfile for their tools.
    rule(Language, "ruby", "Ruby", &[], Has("a.rb", "nil"), &[code("Ruby"), file("Gemfile", 0.3)]),
    rule(Language, "php", "PHP", &[], Has("a.php", "<?php"),
        &[code("PHP"), file("composer.json", 0.6)]),
    rule(Language, "swift", "Swift", &[], Has("a.swift", "let a = 1"),
        &[code("Swift"), file("Package.swift", 0.3)]),
    rule(Language, "kotlin", "Kotlin", &[], Has("a.kt", "val a = 1"), &[code("Kotlin")]),
    rule(Language, "csharp", "C#", &[], Has("A.cs", "class A {}"),
        &[code("C#"), file("*.csproj", 0.6)]),
    rule(Language, "java", "Java", &[], Has("A.java", "class A {}"), &[code("Java")]),
    rule(Language, "elixir", "Elixir", &[], Has("a.ex", "nil"),
        &[code("Elixir"), file("mix.exs", 0.6)]),
    rule(Language, "c", "C", &[], Has("a.c", "int a;"), &[code("C")]),
    rule(Language, "cpp", "C++", &[], Has("a.cpp", "int a;"), &[code("C++")]),
    rule(Language, "objective-c", "Objective-C", &[], Has("a.m", "int a;"), &[code("Objective-C")]),
    rule(Language, "scala", "Scala", &[], Has("a.scala", "val a = 1"),
        &[code("Scala"), file("build.sbt", 0.6)]),
    rule(Language, "fsharp", "F#", &[], Has("a.fs", "let a = 1"),
        &[code("F#"), file("*.fsproj", 0.6)]),
    rule(Language, "clojure", "Clojure", &[], Has("a.clj", "nil"), &[code("Clojure")]),
    rule(Language, "haskell", "Haskell", &[], Has("a.hs", "a = 1"), &[code("Haskell")]),
    rule(Language, "lua", "Lua", &[], Has("a.lua", "a = 1"), &[code("Lua")]),
    rule(Language, "zig", "Zig", &[], Has("a.zig", "const a = 1;"),
        &[code("Zig"), file("build.zig", 0.6)]),
    rule(Language, "shell", "Shell", &[], Has("a.sh", "true"), &[code("Shell")]),
    rule(Runtime, "deno", "Deno", &[], Has("deno.json", "{}"),
        &[file("deno.json deno.jsonc", 0.9), file("deno.lock", 0.3)]).hiding(&["nodejs"]),
    rule(Runtime, "bun", "Bun", &[], Has("bunfig.toml", "[test]"),
        &[file("bun.lock bun.lockb bunfig.toml", 0.8), script("bun")]),
    rule(Runtime, "nodejs", "Node.js", &[], Has("package.json", "{}"),
        &[file("package.json", 0.6), file(".nvmrc .node-version", 0.3)]),
    rule(Runtime, "dotnet", ".NET", &[], Has("App.csproj", "<Project/>"),
        &[file("*.csproj *.fsproj", 0.9)]),
    rule(Runtime, "tokio", "Tokio", &[], Needs(Cargo, "tokio"), &[package(Cargo, "tokio")]),
    rule(PackageManager, "pnpm", "pnpm", &[], Has("pnpm-workspace.yaml", "packages: []"), &[
        file("pnpm-lock.yaml pnpm-workspace.yaml", 0.9), content("package.json", &["\"pnpm@"], 0.6),
    ]),
    rule(PackageManager, "yarn", "Yarn", &[], Has(".yarnrc.yml", "nodeLinker: pnp"),
        &[file("yarn.lock .yarnrc.yml", 0.9), content("package.json", &["\"yarn@"], 0.6)]),
    rule(PackageManager, "uv", "uv", &[], Has("pyproject.toml", "[tool.uv]"),
        &[file("uv.lock", 0.9), content("pyproject.toml", &["[tool.uv]"], 0.6)]),
    rule(PackageManager, "poetry", "Poetry", &[], Has("pyproject.toml", "[tool.poetry]"),
        &[file("poetry.lock", 0.9), content("pyproject.toml", &["[tool.poetry]"], 0.6)]),
    rule(PackageManager, "pdm", "PDM", &[], Has("pdm.toml", "[python]"),
        &[file("pdm.lock pdm.toml", 0.9)]),
    rule(PackageManager, "cocoapods", "CocoaPods", &[], Has("ios/Podfile", "platform :ios"),
        &[file("Podfile", 0.9)]),
];
