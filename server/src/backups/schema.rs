//! Which tables, views and sequences are Hangar's. Whatever else a database holds is left alone.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use hangar_backup::Table;
use regex::Regex;

use crate::database::migrate;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// What stands for the id of a catalog from before the audit log.
pub const WITHOUT_ID: &str = "early";
const IS_OURS: &str = "relname = ANY ($1) AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())";

static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let created =
        Regex::new(r"CREATE (?:UNLOGGED )?(?:TABLE|VIEW|SEQUENCE) (\w+)").expect("a valid pattern");
    let names =
        |sql: &str| created.captures_iter(sql).map(|found| found[1].to_owned()).collect::<Vec<_>>();
    migrate::scripts().iter().flat_map(|(_, sql)| names(sql)).collect()
});

/// The names of one kind, as `pg_class` has it, with commas between them.
pub async fn listed(db: &impl Sql, kind: &str) -> ApiResult<String> {
    let select = format!(
        "SELECT coalesce(string_agg(quote_ident(relname), ', ' ORDER BY relname), '') FROM pg_class WHERE relkind::text = $2 AND {IS_OURS}"
    );
    Ok(db.value(&select, &[&*NAMES, &kind]).await?)
}

/// Without the unlogged tables, whose rows only pass through, and the columns that are worked out.
pub async fn tables(db: &impl Sql) -> ApiResult<Vec<Table>> {
    let select = format!(
        "SELECT relname::text, array(SELECT attname::text FROM pg_attribute WHERE attrelid = pg_class.oid AND attnum > 0
                                     AND NOT attisdropped AND attgenerated = '' ORDER BY attname)
         FROM pg_class WHERE relkind = 'r' AND relpersistence = 'p' AND {IS_OURS} ORDER BY relname"
    );
    let rows = db.rows(&select, &[&*NAMES]).await?;
    rows.iter().map(|row| Ok(Table { name: row.try_get(0)?, columns: row.try_get(1)? })).collect()
}

/// Each with its last value, or 0 if it has not been used.
pub async fn sequences(db: &impl Sql) -> ApiResult<BTreeMap<String, i64>> {
    let select = format!(
        "WITH ours AS (SELECT oid FROM pg_class WHERE {IS_OURS})
         SELECT relname::text, coalesce(pg_sequence_last_value(oid), 0) FROM pg_class WHERE relkind = 'S'
            AND (oid IN (TABLE ours) OR oid IN (SELECT objid FROM pg_depend WHERE deptype = 'i' AND refobjid IN (TABLE ours)))"
    );
    let rows = db.rows(&select, &[&*NAMES]).await?;
    rows.iter().map(|row| Ok((row.try_get(0)?, row.try_get(1)?))).collect()
}

/// For each foreign key, the statement that drops it and the one that adds it.
pub async fn foreign_keys(db: &impl Sql) -> ApiResult<Vec<(String, String)>> {
    let select = format!(
        "SELECT format('ALTER TABLE %I DROP CONSTRAINT %I', relname, conname),
                format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname, pg_get_constraintdef(pg_constraint.oid))
         FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid WHERE contype = 'f' AND {IS_OURS}"
    );
    let rows = db.rows(&select, &[&*NAMES]).await?;
    rows.iter().map(|row| Ok((row.try_get(0)?, row.try_get(1)?))).collect()
}

pub async fn catalog_id(db: &impl Sql) -> ApiResult<String> {
    match db.value("SELECT to_regclass('audit_chain') IS NOT NULL", &[]).await? {
        true => Ok(db.value("SELECT id FROM audit_chain", &[]).await?),
        false => Ok(WITHOUT_ID.to_owned()),
    }
}

/// As COPY takes it.
pub fn with_columns(table: &Table) -> String {
    let quoted = |name: &String| format!("\"{}\"", name.replace('"', "\"\""));
    let columns: Vec<_> = table.columns.iter().map(quoted).collect();
    format!("{} ({})", quoted(&table.name), columns.join(", "))
}
