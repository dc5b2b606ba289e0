//! Parts of long lists.

use std::ops::Range;

use crate::error::{Error, Result};

/// Part of a longer list.
#[derive(Debug, Clone)]
pub struct Page<T> {
    /// The part that was asked for.
    pub items: Vec<T>,
    /// The length of the whole list.
    pub total: usize,
}

/// The part of a list that a window shows.
pub(crate) fn within<'a, T>(list: &'a [T], window: &Range<usize>) -> &'a [T] {
    &list[window.start.min(list.len())..window.end.min(list.len())]
}

/// Like [`within`], of the list as it would be if it were sorted.
pub(crate) fn within_sorted<'a, T: Ord>(list: &'a mut [T], window: &Range<usize>) -> &'a [T] {
    let end = window.end.min(list.len());
    if end < list.len() {
        list.select_nth_unstable(end);
    }
    list[..end].sort_unstable();
    within(list, window)
}

/// None for a log that fails verification, which must not hide the others from a reviewer.
pub(crate) fn if_sound<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(Error::Integrity(_)) => Ok(None),
        read => read.map(Some),
    }
}
