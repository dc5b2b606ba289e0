//! Spreading one job over the cores.

use std::{sync::LazyLock, thread};

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Maps the items, in order, giving each thread at least `share_min` of them.
pub(crate) fn map<T: Sync, U: Send>(
    items: &[T],
    share_min: usize,
    each: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let work = |items: &[T]| items.iter().map(&each).collect::<Vec<U>>();
    if items.len() < 2 * share_min {
        return work(items);
    }
    let share = items.len().div_ceil(*CORES).max(share_min);
    let (own, rest) = items.split_at(share);
    thread::scope(|scope| {
        let others: Vec<_> = rest.chunks(share).map(|part| scope.spawn(|| work(part))).collect();
        let mut done = work(own);
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    })
}
