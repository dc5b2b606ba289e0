//! Lists in the order of reading, and typed places in them.

use std::{
    fmt::Display,
    hash::Hash,
    ops::{Deref, Index, IndexMut},
};

use crate::IdMap;

/// A signed change names something that the log never introduced, or introduces it twice.
#[derive(Debug, thiserror::Error)]
#[error("{0} is out of place in the log")]
pub struct OutOfPlace(String);

pub(super) type Applied = Result<(), OutOfPlace>;

macro_rules! places {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl From<usize> for $name {
            fn from(place: usize) -> Self {
                Self(place as u32)
            }
        }

        impl From<$name> for usize {
            fn from(place: $name) -> Self {
                place.0 as usize
            }
        }
    )+};
}

places! {
    /// A record's place in one ledger. Records are in the order of the log.
    RecordAt,
    /// A session's place in one ledger.
    SessionAt,
    /// A source's place in one ledger.
    SourceAt,
    /// An action's place in one ledger.
    ActionAt,
    /// A token's place in one ledger.
    TokenAt,
    /// An alert's place in one ledger.
    AlertAt,
    /// A conflict's place in one ledger.
    ConflictAt,
}

/// A list that can also be searched by id.
#[derive(Debug)]
pub struct Table<Id, At, Row> {
    rows: Vec<Row>,
    places: IdMap<Id, At>,
}

impl<Id, At, Row> Default for Table<Id, At, Row> {
    fn default() -> Self {
        Self { rows: Vec::new(), places: IdMap::default() }
    }
}

impl<Id: Copy + Eq + Hash + Display, At: Copy + From<usize> + Into<usize>, Row> Table<Id, At, Row> {
    /// The place of the row with this id.
    pub fn find(&self, id: Id) -> Option<At> {
        self.places.get(&id).copied()
    }

    /// The row with this id.
    pub fn by_id(&self, id: Id) -> Option<&Row> {
        self.find(id).map(|place| &self[place])
    }

    /// Every place, in order.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = At> + use<Id, At, Row> {
        (0..self.rows.len()).map(At::from)
    }

    /// Every row with its place, in order.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = (At, &Row)> {
        self.rows.iter().enumerate().map(|(place, row)| (place.into(), row))
    }

    pub(super) fn place(&self, id: Id) -> Result<At, OutOfPlace> {
        self.find(id).ok_or_else(|| OutOfPlace(id.to_string()))
    }

    pub(super) fn push(&mut self, id: Id, row: Row) -> Result<At, OutOfPlace> {
        let place = At::from(self.rows.len());
        if self.places.insert(id, place).is_some() {
            return Err(OutOfPlace(id.to_string()));
        }
        self.rows.push(row);
        Ok(place)
    }
}

impl<Id, At: Into<usize>, Row> Index<At> for Table<Id, At, Row> {
    type Output = Row;

    fn index(&self, place: At) -> &Row {
        &self.rows[place.into()]
    }
}

impl<Id, At: Into<usize>, Row> IndexMut<At> for Table<Id, At, Row> {
    fn index_mut(&mut self, place: At) -> &mut Row {
        &mut self.rows[place.into()]
    }
}

impl<Id, At, Row> Deref for Table<Id, At, Row> {
    type Target = [Row];

    fn deref(&self) -> &[Row] {
        &self.rows
    }
}
