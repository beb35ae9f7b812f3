//! Compares two models of a part, field by field, under the document's keys.

use serde::Serialize;
use serde_json::Value;

use crate::inspect::finding::Path;
use crate::value::escape_controls;

/// A field whose stored value is not the expected one.
pub(super) struct Difference {
    pub path: Path,
    pub found: String,
    pub expected: String,
}

/// The fields in which `found` differs from `expected`. Hints on layout are not fields.
pub(super) fn differences<T: Serialize>(path: &Path, found: &T, expected: &T) -> Vec<Difference> {
    let mut list = Vec::new();
    if let (Ok(found), Ok(expected)) = (serde_json::to_value(found), serde_json::to_value(expected)) {
        walk(path, &found, &expected, &mut list);
    }
    list
}

fn walk(path: &Path, found: &Value, expected: &Value, list: &mut Vec<Difference>) {
    match (found, expected) {
        _ if found == expected => {}
        (Value::Object(fields), Value::Object(expected_fields)) => {
            let added = expected_fields.keys().filter(|key| !fields.contains_key(*key));
            for key in fields.keys().chain(added).filter(|key| !key.ends_with("Layout")) {
                walk(&path.key(key.clone()), &found[key], &expected[key], list);
            }
        }
        (Value::Array(items), Value::Array(expected_items))
            if items.len() == expected_items.len() && items.iter().all(Value::is_object) =>
        {
            for (index, (item, expected)) in items.iter().zip(expected_items).enumerate() {
                walk(&path.item(index), item, expected, list);
            }
        }
        // A flag that is left out is false.
        (Value::Null, Value::Bool(_)) => walk(path, &false.into(), expected, list),
        (Value::Bool(_), Value::Null) => walk(path, found, &false.into(), list),
        _ => list.push(Difference { path: path.clone(), found: shown(found), expected: shown(expected) }),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "absent".into(),
        Value::String(text) => format!("`{}`", escape_controls(text)),
        Value::Array(items) if items.iter().all(Value::is_object) => format!("a list of {}", items.len()),
        other => escape_controls(&other.to_string()).to_string(),
    }
}
