//! Several entries in one field of a form or query.

use std::num::ParseIntError;

use serde::Deserialize;

use crate::app::EntryId;

/// Their ids, with spaces between.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Ids(pub Vec<EntryId>);

impl TryFrom<String> for Ids {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Ids, ParseIntError> {
        let ids = text.split_whitespace().map(|id| id.parse().map(EntryId));
        ids.collect::<Result<_, _>>().map(Ids)
    }
}
