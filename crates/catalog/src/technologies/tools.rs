//! Libraries, services and the tools that build, test and lint.

use hangar_api::dependencies::Ecosystem::{
    Cargo, Composer, Go, Maven, Npm, Nuget, Pub, Pypi, Rubygems,
};
use hangar_api::stack::Category::{Ai, Tools};
use hangar_api::stack::TechnologyKind::Tool;

use super::rule::Example::{Has, Needs};
use super::rule::{Rule, companion, content, file, folder, package, rule, script};

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Tool, "stripe", "Stripe", &[], Needs(Npm, "stripe"), &[
        companion(Npm, "stripe @stripe/*"), companion(Pypi, "stripe"),
        companion(Rubygems, "stripe"), companion(Composer, "stripe/stripe-php laravel/cashier"),
        companion(Go, "github.com/stripe/stripe-go"), companion(Pub, "flutter_stripe"),
        companion(Nuget, "Stripe.net"), companion(Cargo, "async-stripe"),
    ]).service(),
    rule(Tool, "sentry", "Sentry", &[], Needs(Npm, "@sentry/node"), &[
        companion(Npm, "@sentry/*"), companion(Pypi, "sentry-sdk"), companion(Cargo, "sentry"),
        companion(Rubygems, "sentry-ruby sentry-rails"),
        companion(Go, "github.com/getsentry/sentry-go"), companion(Pub, "sentry_flutter"),
        companion(Maven, "io.sentry:*"), companion(Composer, "sentry/*"),
        file("sentry.properties", 0.6),
    ]).service(),
    rule(Tool, "clerk", "Clerk", &[], Needs(Npm, "@clerk/nextjs"),
        &[companion(Npm, "@clerk/*")]).service(),
    rule(Tool, "mcp", "MCP", &[Tools, Ai], Needs(Npm, "@modelcontextprotocol/sdk"), &[
        companion(Npm, "@modelcontextprotocol/*"), companion(Pypi, "mcp fastmcp"),
        companion(Cargo, "rmcp"),
        companion(Go, "github.com/modelcontextprotocol/go-sdk github.com/mark3labs/mcp-go"),
    ]),
    rule(Tool, "tailwind-css", "Tailwind CSS", &[], Needs(Npm, "tailwindcss"),
        &[package(Npm, "tailwindcss"), file("tailwind.config.*", 0.6)]).dev_tool(),
    rule(Tool, "shadcn-ui", "shadcn/ui", &[], Has("components.json", "{\"$schema\": \"https://ui.shadcn.com/schema.json\"}"),
        &[content("components.json", &["ui.shadcn.com"], 0.9)]),
    rule(Tool, "prisma", "Prisma", &[], Needs(Npm, "prisma"),
        &[package(Npm, "prisma @prisma/client"), file("schema.prisma", 0.8)]),
    rule(Tool, "drizzle-orm", "Drizzle ORM", &[], Needs(Npm, "drizzle-orm"),
        &[package(Npm, "drizzle-orm"), file("drizzle.config.*", 0.6)]),
    rule(Tool, "sqlalchemy", "SQLAlchemy", &[], Needs(Pypi, "SQLAlchemy"),
        &[package(Pypi, "sqlalchemy"), companion(Pypi, "flask-sqlalchemy sqlmodel")]),
    rule(Tool, "sqlx", "SQLx", &[], Needs(Cargo, "sqlx"), &[package(Cargo, "sqlx")]),
    rule(Tool, "diesel", "Diesel", &[], Needs(Cargo, "diesel"), &[package(Cargo, "diesel")]),
    rule(Tool, "graphql", "GraphQL", &[], Needs(Npm, "graphql"), &[
        companion(Npm, "graphql @apollo/client @apollo/server"),
        companion(Pypi, "graphene strawberry-graphql"), companion(Rubygems, "graphql"),
        companion(Cargo, "async-graphql"),
    ]),
    rule(Tool, "trpc", "tRPC", &[], Needs(Npm, "@trpc/server"), &[package(Npm, "@trpc/server")]),
    rule(Tool, "pydantic", "Pydantic", &[], Needs(Pypi, "pydantic"), &[package(Pypi, "pydantic")]),
    rule(Tool, "pandas", "pandas", &[], Needs(Pypi, "pandas"), &[package(Pypi, "pandas")]),
    rule(Tool, "jupyter", "Jupyter", &[], Has("tides.ipynb", "{}"), &[file("*.ipynb", 0.7)]),
    rule(Tool, "serde", "Serde", &[], Needs(Cargo, "serde"), &[package(Cargo, "serde")]),
    rule(Tool, "clap", "clap", &[Tools], Needs(Cargo, "clap"), &[package(Cargo, "clap")]),
    rule(Tool, "cobra", "Cobra", &[Tools], Needs(Go, "github.com/spf13/cobra"),
        &[package(Go, "github.com/spf13/cobra")]),
    rule(Tool, "typer", "Typer", &[Tools], Needs(Pypi, "typer"), &[package(Pypi, "typer")]),
    rule(Tool, "commander", "Commander", &[Tools], Needs(Npm, "commander"),
        &[package(Npm, "commander")]),
    rule(Tool, "vite", "Vite", &[], Needs(Npm, "vite"),
        &[package(Npm, "vite"), file("vite.config.*", 0.6), script("vite")]).dev_tool(),
    rule(Tool, "webpack", "webpack", &[], Needs(Npm, "webpack"),
        &[package(Npm, "webpack"), file("webpack.config.*", 0.6)]).dev_tool(),
    rule(Tool, "turborepo", "Turborepo", &[], Has("turbo.json", "{}"),
        &[package(Npm, "turbo"), file("turbo.json turbo.jsonc", 0.8)]).dev_tool(),
    rule(Tool, "nx", "Nx", &[], Has("nx.json", "{}"),
        &[package(Npm, "nx"), file("nx.json", 0.8)]).dev_tool(),
    rule(Tool, "gradle", "Gradle", &[], Has("build.gradle.kts", "plugins {}"),
        &[file("build.gradle build.gradle.kts settings.gradle settings.gradle.kts", 0.9)]),
    rule(Tool, "maven", "Maven", &[], Has("pom.xml", "<project/>"), &[file("pom.xml", 0.9)]),
    rule(Tool, "cmake", "CMake", &[], Has("CMakeLists.txt", "project(tides)"),
        &[file("CMakeLists.txt", 0.9)]),
    rule(Tool, "terraform", "Terraform", &[Tools], Has("infra/main.tf", "terraform {}"),
        &[file("*.tf", 0.9)]),
    rule(Tool, "nix", "Nix", &[], Has("flake.nix", "{}"),
        &[file("flake.nix shell.nix default.nix", 0.9)]),
    rule(Tool, "vitest", "Vitest", &[], Needs(Npm, "vitest"),
        &[package(Npm, "vitest"), file("vitest.config.*", 0.6), script("vitest")]).dev_tool(),
    rule(Tool, "jest", "Jest", &[], Needs(Npm, "jest"),
        &[package(Npm, "jest"), file("jest.config.*", 0.6), script("jest")]).dev_tool(),
    rule(Tool, "playwright", "Playwright", &[], Needs(Npm, "@playwright/test"), &[
        package(Npm, "@playwright/test playwright"), package(Pypi, "playwright"),
        file("playwright.config.*", 0.6),
    ]).dev_tool(),
    rule(Tool, "cypress", "Cypress", &[], Needs(Npm, "cypress"),
        &[package(Npm, "cypress"), file("cypress.config.*", 0.6)]).dev_tool(),
    rule(Tool, "storybook", "Storybook", &[], Needs(Npm, "storybook"),
        &[package(Npm, "storybook"), folder(".storybook", 0.6)]).dev_tool(),
    rule(Tool, "pytest", "pytest", &[], Needs(Pypi, "pytest"), &[
        package(Pypi, "pytest"), file("pytest.ini conftest.py", 0.7),
        content("pyproject.toml setup.cfg tox.ini", &["[tool.pytest", "[tool:pytest]", "[pytest]"], 0.7),
    ]).dev_tool(),
    rule(Tool, "rspec", "RSpec", &[], Needs(Rubygems, "rspec"), &[
        package(Rubygems, "rspec"), companion(Rubygems, "rspec-rails"), file(".rspec", 0.6),
    ]).dev_tool(),
    rule(Tool, "phpunit", "PHPUnit", &[], Needs(Composer, "phpunit/phpunit"), &[
        package(Composer, "phpunit/phpunit"), file("phpunit.xml phpunit.xml.dist", 0.6),
    ]).dev_tool(),
    rule(Tool, "junit", "JUnit", &[], Needs(Maven, "junit:junit"), &[
        package(Maven, "junit:junit org.junit.jupiter:junit-jupiter org.junit.jupiter:junit-jupiter-api"),
    ]).dev_tool(),
    rule(Tool, "xunit", "xUnit", &[], Needs(Nuget, "xunit"),
        &[package(Nuget, "xunit xunit.v3")]).dev_tool(),
    rule(Tool, "eslint", "ESLint", &[], Needs(Npm, "eslint"),
        &[package(Npm, "eslint"), file("eslint.config.* .eslintrc .eslintrc.*", 0.6)]).dev_tool(),
    rule(Tool, "biome", "Biome", &[], Has("biome.json", "{}"),
        &[package(Npm, "@biomejs/biome"), file("biome.json biome.jsonc", 0.8)]).dev_tool(),
    rule(Tool, "prettier", "Prettier", &[], Needs(Npm, "prettier"), &[
        package(Npm, "prettier"), file(".prettierrc .prettierrc.* prettier.config.*", 0.6),
    ]).dev_tool(),
    rule(Tool, "ruff", "Ruff", &[], Has("pyproject.toml", "[tool.ruff]"), &[
        package(Pypi, "ruff"), file("ruff.toml .ruff.toml", 0.8),
        content("pyproject.toml", &["[tool.ruff"], 0.7),
    ]).dev_tool(),
    rule(Tool, "github-actions", "GitHub Actions", &[], Has(".github/workflows/ci.yml", "on: push"),
        &[folder(".github/workflows", 0.9)]),
    rule(Tool, "gitlab-ci", "GitLab CI", &[], Has(".gitlab-ci.yml", "stages: []"),
        &[file(".gitlab-ci.yml", 0.9)]),
];
