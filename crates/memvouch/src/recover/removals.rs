//! The changes that take something away, which replacing a log must not undo.

use memvouch_core::{
    Status,
    event::{Cause, Change},
    spaces::Spaced,
};

/// How final a state is, if it is a removal.
pub(crate) fn finality(status: Status, cause: Cause) -> Option<u8> {
    match (status, cause) {
        (Status::Erased, _) => Some(3),
        (_, Cause::Revoked) => Some(2),
        (_, Cause::KeyCompromised | Cause::Declined | Cause::AskedToForget) => Some(1),
        _ => None,
    }
}

pub(crate) fn is_removal(change: &Change) -> bool {
    match change {
        Change::Moved(moved) => finality(moved.state.status, moved.cause).is_some(),
        Change::Tombstone(..) | Change::Cleared(_) | Change::Blocked(..) => true,
        Change::Chose(..) | Change::TypedWhileOff(_, true) => true,
        Change::SourceRevoked(_) | Change::SessionRevoked(_) | Change::TokenRevoked(_) => true,
        // In their order, these leave a space with the members and rules that it has now.
        Change::Spaced(Spaced::Joined(_) | Spaced::Left(_) | Spaced::Closed | Spaced::Ruled(_)) => {
            true
        }
        _ => false,
    }
}
