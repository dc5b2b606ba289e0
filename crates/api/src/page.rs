//! Paged lists.

use memvouch::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Reach};

const LIMIT_DEFAULT: usize = 100;
const LIMIT_MAX: usize = 1_000;

/// How many items a page may hold, from 1 to 1,000; 100 if left out.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(from = "usize")]
#[schemars(inline, extend("minimum" = 1, "maximum" = LIMIT_MAX))]
pub(crate) struct Limit(Option<usize>);

impl From<usize> for Limit {
    fn from(limit: usize) -> Self {
        Self(Some(limit))
    }
}

impl Limit {
    /// The size of the page, unless the list is to come whole.
    pub fn size(self, call: &Call<'_>) -> Result<Option<usize>> {
        match (self.0, call.reach) {
            (None | Some(1..), Reach::Embedded) | (Some(1..=LIMIT_MAX), _) => Ok(self.0),
            (None, _) => Ok(Some(LIMIT_DEFAULT)),
            (Some(_), _) => Err(Error::Invalid(format!("limit: must be from 1 to {LIMIT_MAX}"))),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paging {
    #[serde(default)]
    pub limit: Limit,
    /// Go on from the `next` of an earlier page.
    pub cursor: Option<String>,
}

/// Part of a list.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub(crate) struct Page<T> {
    /// This page's items.
    items: Vec<T>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
}

impl Paging {
    /// A page of a list that grows only at its end.
    pub fn of<T>(&self, call: &Call<'_>, all: Vec<T>) -> Result<Page<T>> {
        self.keyed(call, all, |place, _| place.to_string())
    }

    /// A page of a list whose items each have a lasting key.
    pub fn keyed<T>(
        &self,
        call: &Call<'_>,
        all: Vec<T>,
        key: impl Fn(usize, &T) -> String,
    ) -> Result<Page<T>> {
        let size = self.limit.size(call)?.unwrap_or(usize::MAX);
        let mut rest = (all.into_iter().enumerate())
            .skip_while(|(place, item)| {
                self.cursor.as_ref().is_some_and(|cursor| *cursor != key(*place, item))
            })
            .peekable();
        if self.cursor.is_some() && rest.peek().is_none() {
            return Err(Error::Invalid("cursor is not the `next` of an earlier page".into()));
        }
        let items = rest.by_ref().take(size).map(|(_, item)| item).collect();
        Ok(Page { items, next: rest.next().map(|(place, item)| key(place, &item)) })
    }
}
