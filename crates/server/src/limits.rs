//! Sharing the server: how fast one token may call, and how much may be under way at once.

use std::{collections::HashMap, sync::Arc, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use memvouch::{Actor, Bearer, TokenId};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::{failure::Failure, settings::Settings};

/// Requests a minute, for each token.
pub(crate) struct Rates {
    staff: DefaultKeyedRateLimiter<TokenId>,
    agents: DefaultKeyedRateLimiter<TokenId>,
}

impl Rates {
    pub fn new(settings: &Settings) -> Self {
        Self {
            staff: RateLimiter::keyed(Quota::per_minute(settings.rate_limit)),
            agents: RateLimiter::keyed(Quota::per_minute(settings.agent_rate_limit)),
        }
    }

    /// Counts one request, or says how long to wait.
    pub fn count(&self, bearer: &Bearer) -> Result<(), Duration> {
        let limiter = match bearer.actor() {
            Actor::Agent | Actor::User => &self.agents,
            _ => &self.staff,
        };
        limiter.check_key(&bearer.id()).map_err(|late| late.wait_time_from(limiter.clock().now()))
    }

    /// Drops the tokens that have been quiet.
    pub fn tidy(&self) {
        for limiter in [&self.staff, &self.agents] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// The threads that engine calls block on.
pub(crate) struct Workers {
    count: u32,
    free: Arc<Semaphore>,
    by_tenant: Mutex<HashMap<String, u32>>,
}

impl Workers {
    pub fn new(settings: &Settings) -> Self {
        let count = settings.concurrency.get();
        Self { count, free: Arc::new(Semaphore::new(count as usize)), by_tenant: Mutex::default() }
    }

    /// Runs `job` if a worker is free. It keeps the worker to its end, even if the caller has gone.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let worker = (Arc::clone(&self.free).try_acquire_owned())
            .map_err(|_| Failure::busy("the server is at its limit; try again shortly"))?;
        let done = tokio::task::spawn_blocking(move || {
            let _worker = worker;
            job()
        });
        done.await.unwrap_or_else(|_| Err(Failure::internal()))
    }

    /// Counts a worker against a tenant, so that one whose calls are stuck cannot take them all.
    pub fn share<'a>(&'a self, tenant: &'a str) -> Result<Share<'a>, Failure> {
        let mut by_tenant = self.by_tenant.lock();
        let held = by_tenant.entry(tenant.to_owned()).or_default();
        if *held >= self.count.div_ceil(2) {
            return Err(Failure::busy("this tenant has too many requests under way"));
        }
        *held += 1;
        Ok(Share { workers: self, tenant })
    }

    pub fn busy(&self) -> usize {
        self.count as usize - self.free.available_permits()
    }
}

/// One of a tenant's workers, until it is dropped.
pub(crate) struct Share<'a> {
    workers: &'a Workers,
    tenant: &'a str,
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut by_tenant = self.workers.by_tenant.lock();
        match by_tenant.get_mut(self.tenant) {
            Some(held) if *held > 1 => *held -= 1,
            _ => _ = by_tenant.remove(self.tenant),
        }
    }
}
