//! Scan documents written by hand, as a script would write them.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub fn days_ago(days: i64) -> String {
    (Timestamp::now() - SignedDuration::from_hours(days * 24)).to_string()
}

/// A fully pushed repository whose name, remote and root commit follow from its folder's name.
pub fn checkout(path: &str) -> Value {
    let name = path.rsplit(['/', '\\']).next().unwrap();
    let at = "2020-01-01T00:00:00Z";
    json!({
        "path": path,
        "name": name,
        "git": {
            "commits": 5, "unpushed": 0, "uncommitted": 0, "untracked": 0, "stashes": 0,
            "remote": format!("https://example.com/dev/{name}"), "remotes": 1, "last_commit_at": at,
            "root_commit": { "id": format!("root-of-{name}"), "subject": "Start", "author": "Dev", "email": "", "at": at },
        },
    })
}

/// `value` with the fields at these paths, such as `git.commits`, replaced.
pub fn with(mut value: Value, changes: &[(&str, Value)]) -> Value {
    for (path, change) in changes {
        *path.split('.').fold(&mut value, |value, field| &mut value[field]) = change.clone();
    }
    value
}

/// A scan of `/code`.
pub fn scan(projects: impl IntoIterator<Item = Value>) -> Value {
    json!({ "format": 1, "roots": [{ "path": "/code", "depth": 6 }], "projects": Vec::from_iter(projects) })
}

/// One text field of every item in a list.
pub fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
