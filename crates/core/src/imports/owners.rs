//! Which user each imported record goes to. Two people's records never meet by accident.

use std::collections::BTreeSet;

use super::item::{Item, Owner};

const OWNERS_SHOWN: usize = 10;

/// Whose records to take, of files that may hold several people's.
pub enum Owners {
    /// All, for one user, if they have only one owner.
    Sole,
    /// Those of these users, or in or under these namespaces.
    Named(Vec<String>),
    /// All, each for the user that its owner names.
    Each,
}

impl Owners {
    /// Refuses a choice that would mix people, or find nothing because of a slip. `user` is the
    /// one who was named to receive the records, if any.
    pub fn check<'a>(
        &self,
        items: impl Iterator<Item = &'a Item>,
        user: Option<&str>,
    ) -> Result<(), String> {
        let present: BTreeSet<&Owner> = items.filter_map(|item| item.owner.as_ref()).collect();
        let is_absent = |name: &&String| !present.iter().any(|owner| owner.is_within(name));
        let problem = match self {
            Self::Sole if present.len() > 1 => "these records have several owners: choose one \
                with --from, or give --all to keep each under a user of that name"
                .to_owned(),
            Self::Each if user.is_some() && !present.is_empty() => "--all keeps each owner's \
                records under a user of that name, so it takes no --user: choose one with --from"
                .to_owned(),
            Self::Named(names) => match names.iter().find(is_absent) {
                Some(name) => format!("no record belongs to {name:?}"),
                None => return Ok(()),
            },
            Self::Sole | Self::Each => return Ok(()),
        };
        let shown: Vec<_> = present.iter().take(OWNERS_SHOWN).map(|owner| owner.name()).collect();
        Err(format!("{problem}\nThere are {} owners: {shown:?}", present.len()))
    }

    /// The records of one file that were chosen, each with the user whom it goes to: none for
    /// the caller's own.
    pub fn assign(&self, items: Vec<Item>, user: Option<&str>) -> Vec<(Option<String>, Item)> {
        let has_owners = items.iter().any(|item| item.owner.is_some());
        let assign = |mut item: Item| {
            let user = match (self, &item.owner) {
                (Self::Named(names), Some(owner)) => {
                    let name = names.iter().find(|name| owner.is_within(name))?;
                    user.or((names.len() > 1).then_some(name))
                }
                (Self::Each, Some(owner)) => Some(owner.name()),
                (Self::Named(_), None) => {
                    item.left_out.get_or_insert("it has no owner");
                    None
                }
                (Self::Each, None) if has_owners => {
                    item.left_out.get_or_insert("it has no owner");
                    None
                }
                (Self::Sole | Self::Each, _) => user,
            };
            Some((user.map(str::to_owned), item))
        };
        let said = items
            .into_iter()
            .filter(|item| item.left_out.is_some() || !item.text.trim().is_empty());
        said.filter_map(assign).collect()
    }
}
