//! The threads that a model runs on.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use rten::ThreadPool;

/// `rten` only runs inside a pool, so each call borrows one, and callers run side by side.
#[derive(Default)]
pub(crate) struct Threads(Mutex<State>);

#[derive(Default)]
struct State {
    running: usize,
    /// Idle pools of one thread, and of two.
    idle: [Vec<Arc<ThreadPool>>; 2],
}

impl Threads {
    /// Lends a pool of one thread.
    pub fn one<T>(&self, work: impl FnOnce(&Arc<ThreadPool>) -> T) -> T {
        self.lend(false, work)
    }

    /// Lends two threads if no other call is running. They finish sooner and cost more in all.
    pub fn two_if_free<T>(&self, work: impl FnOnce(&Arc<ThreadPool>) -> T) -> T {
        self.lend(true, work)
    }

    fn lend<T>(&self, wants_two: bool, work: impl FnOnce(&Arc<ThreadPool>) -> T) -> T {
        let mut state = self.state();
        let extra = usize::from(wants_two && state.running == 0);
        let idle = state.idle[extra].pop();
        state.running += 1;
        drop(state);

        let pool = idle.unwrap_or_else(|| {
            let cores = thread::available_parallelism().map_or(1, usize::from);
            Arc::new(ThreadPool::with_num_threads(cores.min(1 + extra)))
        });
        let result = work(&pool);

        let mut state = self.state();
        state.running -= 1;
        state.idle[extra].push(pool);
        result
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
