//! Long lists, a part at a time.

use crate::failure::Result;
use crate::fields::to_json;
use crate::figures::tidied;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// A list with no limit of its own is cut after this many items.
const LONGEST_LIST: usize = 200;
/// Or once its items have this many bytes.
const LONGEST_TEXT: usize = 38_000;

/// How much of a list an answer has, and how to get the rest.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Paging {
    pub matched: usize,
    pub truncated: bool,
    pub note: Option<String>,
}

/// The part of a list that was asked for.
pub fn page<T>(mut items: Vec<T>, offset: Option<usize>, limit: Option<usize>) -> (Vec<T>, Paging) {
    let (wanted, paging) = page_of(items.len(), offset, limit);
    (items.drain(wanted).collect(), paging)
}

/// The positions of that part, in a list of some length.
pub fn page_of(matched: usize, offset: Option<usize>, limit: Option<usize>) -> (std::ops::Range<usize>, Paging) {
    let start = offset.unwrap_or(0).min(matched);
    let end = start.saturating_add(limit.unwrap_or(LONGEST_LIST)).min(matched);
    let note =
        (end < matched).then(|| format!("{} more: call again with offset {end}, or a higher limit.", matched - end));
    (start..end, Paging { matched, truncated: end < matched, note })
}

/// The same, of the items as `describe` gives them. With no limit of the caller's, the list is also cut by its size.
pub fn described_page<T, D: Serialize>(
    items: Vec<T>,
    offset: Option<usize>,
    limit: Option<usize>,
    mut describe: impl FnMut(T) -> Result<D>,
) -> Result<(Vec<D>, Paging)> {
    let (count, mut shown, mut size) = (items.len(), Vec::new(), 0);
    for item in page(items, offset, limit).0 {
        let item = describe(item)?;
        size += if limit.is_none() { tidied(to_json(&item)).to_string().len() } else { 0 };
        shown.push(item);
        if size > LONGEST_TEXT {
            break;
        }
    }
    let paging = page_of(count, offset, Some(shown.len())).1;
    Ok((shown, paging))
}
