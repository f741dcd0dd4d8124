//! Frameworks for servers.

use hangar_api::dependencies::Ecosystem::{Cargo, Composer, Go, Maven, Npm, Pypi, Rubygems};
use hangar_api::stack::Category::{Backend, Web};
use hangar_api::stack::TechnologyKind::Framework;

use super::rule::Example::{Has, Needs};
use super::rule::{Rule, companion, content, file, package, rule};

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Framework, "nestjs", "NestJS", &[Backend], Needs(Npm, "@nestjs/core"),
        &[package(Npm, "@nestjs/core"), file("nest-cli.json", 0.7)]),
    rule(Framework, "express", "Express", &[Backend], Needs(Npm, "express"),
        &[package(Npm, "express")]),
    rule(Framework, "fastify", "Fastify", &[Backend], Needs(Npm, "fastify"),
        &[package(Npm, "fastify")]),
    rule(Framework, "hono", "Hono", &[Backend], Needs(Npm, "hono"), &[package(Npm, "hono")]),
    rule(Framework, "koa", "Koa", &[Backend], Needs(Npm, "koa"), &[package(Npm, "koa")]),
    rule(Framework, "django", "Django", &[Web, Backend], Needs(Pypi, "Django"),
        &[package(Pypi, "django"), content("manage.py", &["DJANGO_SETTINGS_MODULE"], 0.8)]),
    rule(Framework, "fastapi", "FastAPI", &[Backend], Needs(Pypi, "fastapi"),
        &[package(Pypi, "fastapi")]).hiding(&["starlette"]),
    rule(Framework, "starlette", "Starlette", &[Backend], Needs(Pypi, "starlette"),
        &[package(Pypi, "starlette")]),
    rule(Framework, "flask", "Flask", &[Backend], Needs(Pypi, "Flask"), &[package(Pypi, "flask")]),
    rule(Framework, "rails", "Rails", &[Web, Backend], Needs(Rubygems, "rails"),
        &[package(Rubygems, "rails"), file("bin/rails", 0.4), file("config/routes.rb", 0.3)]),
    rule(Framework, "sinatra", "Sinatra", &[Backend], Needs(Rubygems, "sinatra"),
        &[package(Rubygems, "sinatra")]),
    rule(Framework, "laravel", "Laravel", &[Web, Backend], Needs(Composer, "laravel/framework"),
        &[package(Composer, "laravel/framework"), file("artisan", 0.6)]),
    rule(Framework, "symfony", "Symfony", &[Web, Backend], Needs(Composer, "symfony/framework-bundle"),
        &[package(Composer, "symfony/framework-bundle"), file("symfony.lock", 0.6)]),
    rule(Framework, "slim", "Slim", &[Backend], Needs(Composer, "slim/slim"),
        &[package(Composer, "slim/slim")]),
    rule(Framework, "wordpress", "WordPress", &[Web], Has("wp-config.php", "<?php"),
        &[file("wp-config.php wp-config-sample.php", 0.8)]),
    rule(Framework, "gin", "Gin", &[Backend], Needs(Go, "github.com/gin-gonic/gin"),
        &[package(Go, "github.com/gin-gonic/gin")]),
    rule(Framework, "echo", "Echo", &[Backend], Needs(Go, "github.com/labstack/echo/v4"),
        &[package(Go, "github.com/labstack/echo")]),
    rule(Framework, "fiber", "Fiber", &[Backend], Needs(Go, "github.com/gofiber/fiber/v2"),
        &[package(Go, "github.com/gofiber/fiber")]),
    rule(Framework, "chi", "chi", &[Backend], Needs(Go, "github.com/go-chi/chi/v5"),
        &[package(Go, "github.com/go-chi/chi")]),
    rule(Framework, "axum", "Axum", &[Backend], Needs(Cargo, "axum"), &[package(Cargo, "axum")]),
    rule(Framework, "actix-web", "Actix Web", &[Backend], Needs(Cargo, "actix-web"),
        &[package(Cargo, "actix-web")]),
    rule(Framework, "rocket", "Rocket", &[Backend], Needs(Cargo, "rocket"),
        &[package(Cargo, "rocket")]),
    rule(Framework, "spring", "Spring", &[Backend], Needs(Maven, "org.springframework.boot:spring-boot-starter-web"),
        &[companion(Maven, "org.springframework.boot:* org.springframework:*")]),
    rule(Framework, "quarkus", "Quarkus", &[Backend], Needs(Maven, "io.quarkus:quarkus-rest"),
        &[companion(Maven, "io.quarkus:*")]),
    rule(Framework, "ktor", "Ktor", &[Backend], Needs(Maven, "io.ktor:ktor-server-core"), &[
        package(Maven, "io.ktor:ktor-server-core io.ktor:ktor-server-core-jvm io.ktor:ktor-server-netty"),
    ]),
    rule(Framework, "aspnet", "ASP.NET", &[Backend], Has("Api.csproj", "<Project Sdk=\"Microsoft.NET.Sdk.Web\"/>"),
        &[content("*.csproj *.fsproj", &["Microsoft.NET.Sdk.Web"], 0.9)]),
    rule(Framework, "phoenix", "Phoenix", &[Web, Backend], Has("mix.exs", "defp deps, do: [{:phoenix, \"~> 1.8\"}]"),
        &[content("mix.exs", &["{:phoenix,"], 0.9)]),
    rule(Framework, "vapor", "Vapor", &[Backend], Has("Package.swift", ".package(url: \"https://example.com/vapor/vapor.git\")"),
        &[content("Package.swift", &["vapor/vapor"], 0.9)]),
];
