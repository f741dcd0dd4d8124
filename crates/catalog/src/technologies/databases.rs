//! Databases, known by their drivers and by the files that choose one.

use hangar_api::dependencies::Ecosystem::{
    Cargo, Composer, Go, Maven, Npm, Nuget, Pub, Pypi, Rubygems,
};
use hangar_api::stack::Category::Backend;
use hangar_api::stack::TechnologyKind::Database;

use super::rule::Example::{Has, Needs};
use super::rule::{Rule, companion, content, rule};

const COMPOSE: &str = "compose.yaml compose.yml docker-compose.yaml docker-compose.yml";

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Database, "postgresql", "PostgreSQL", &[Backend], Needs(Npm, "pg"), &[
        companion(Npm, "pg postgres pg-promise @neondatabase/serverless @vercel/postgres"),
        companion(Pypi, "psycopg psycopg2 psycopg2-binary asyncpg"),
        companion(Cargo, "postgres tokio-postgres"),
        companion(Go, "github.com/lib/pq github.com/jackc/pgx gorm.io/driver/postgres"),
        companion(Rubygems, "pg"), companion(Maven, "org.postgresql:postgresql"),
        companion(Nuget, "Npgsql Npgsql.EntityFrameworkCore.PostgreSQL"),
        content(COMPOSE, &["image: postgres", "image: postgis", "image: pgvector"], 0.6),
        content("schema.prisma", &["\"postgresql\""], 0.8),
        content("mix.exs", &["{:postgrex,"], 0.6),
    ]),
    rule(Database, "mysql", "MySQL", &[Backend], Needs(Pypi, "PyMySQL"), &[
        companion(Npm, "mysql mysql2 @planetscale/database"), companion(Rubygems, "mysql2 trilogy"),
        companion(Pypi, "pymysql mysqlclient mysql-connector-python aiomysql"),
        companion(Cargo, "mysql mysql_async"), companion(Nuget, "MySql.Data MySqlConnector"),
        companion(Go, "github.com/go-sql-driver/mysql gorm.io/driver/mysql"),
        companion(Maven, "com.mysql:mysql-connector-j mysql:mysql-connector-java"),
        content(COMPOSE, &["image: mysql"], 0.6), content("schema.prisma", &["\"mysql\""], 0.8),
    ]),
    rule(Database, "sqlite", "SQLite", &[], Has("prisma/schema.prisma", "provider = \"sqlite\""), &[
        companion(Npm, "sqlite3 better-sqlite3 @libsql/client expo-sqlite"),
        companion(Pypi, "aiosqlite"), companion(Cargo, "rusqlite"), companion(Rubygems, "sqlite3"),
        companion(Pub, "sqflite sqlite3 drift"),
        companion(Go, "github.com/mattn/go-sqlite3 modernc.org/sqlite gorm.io/driver/sqlite"),
        companion(Maven, "org.xerial:sqlite-jdbc androidx.room:*"),
        companion(Nuget, "Microsoft.Data.Sqlite Microsoft.EntityFrameworkCore.Sqlite"),
        content("schema.prisma", &["\"sqlite\""], 0.8),
        content("config/database.yml", &["adapter: sqlite3"], 0.4),
    ]),
    rule(Database, "mongodb", "MongoDB", &[Backend], Needs(Npm, "mongoose"), &[
        companion(Npm, "mongodb mongoose"), companion(Pypi, "pymongo motor mongoengine beanie"),
        companion(Cargo, "mongodb"), companion(Rubygems, "mongo mongoid"),
        companion(Go, "go.mongodb.org/mongo-driver"), companion(Maven, "org.mongodb:*"),
        companion(Nuget, "MongoDB.Driver"), companion(Composer, "mongodb/mongodb"),
        content(COMPOSE, &["image: mongo"], 0.6), content("schema.prisma", &["\"mongodb\""], 0.8),
    ]),
    rule(Database, "redis", "Redis", &[Backend], Has("compose.yaml", "services:\n  cache:\n    image: redis:8"), &[
        companion(Npm, "redis ioredis @upstash/redis"), companion(Pypi, "redis django-redis"),
        companion(Cargo, "redis fred"), companion(Rubygems, "redis"),
        companion(Composer, "predis/predis"),
        companion(Go, "github.com/redis/go-redis github.com/go-redis/redis"),
        companion(Maven, "redis.clients:jedis"), companion(Nuget, "StackExchange.Redis"),
        content(COMPOSE, &["image: redis"], 0.6),
    ]),
    rule(Database, "sql-server", "SQL Server", &[Backend], Needs(Nuget, "Microsoft.Data.SqlClient"), &[
        companion(Nuget, "Microsoft.Data.SqlClient Microsoft.EntityFrameworkCore.SqlServer"),
        companion(Npm, "mssql"),
    ]),
    rule(Database, "elasticsearch", "Elasticsearch", &[Backend], Needs(Pypi, "elasticsearch"),
        &[companion(Pypi, "elasticsearch"), companion(Npm, "@elastic/elasticsearch")]),
    rule(Database, "duckdb", "DuckDB", &[], Needs(Pypi, "duckdb"), &[
        companion(Pypi, "duckdb"), companion(Cargo, "duckdb"),
        companion(Npm, "duckdb @duckdb/node-api"),
    ]),
];
