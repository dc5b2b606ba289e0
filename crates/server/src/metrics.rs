//! Figures for Prometheus. No label names a tenant, a user or a record.

use std::time::Duration;

use memvouch_store::QueueStats;
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
    writes: Family<Labels, Counter>,
    events: Family<Labels, Counter>,
    pub events_lost: Counter,
    workers_busy: Gauge,
    queue_depth: Gauge,
    commits: Counter,
    batches: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("memvouch");
        macro_rules! register {
            ($name:literal, $help:literal, $metric:expr) => {{
                let metric = $metric;
                registry.register($name, $help, Clone::clone(&metric));
                metric
            }};
        }
        let buckets: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 16));
        Self {
            requests: register!("http_requests", "Requests answered", Family::default()),
            durations: register!(
                "http_request_duration_seconds",
                "Time taken to answer",
                Family::new_with_constructor(buckets)
            ),
            writes: register!("records_written", "Captures and proposals", Family::default()),
            events: register!("security_events", "Security events", Family::default()),
            events_lost: register!(
                "security_events_lost",
                "Security events left out of the file",
                Counter::default()
            ),
            workers_busy: register!("workers_busy", "Engine calls under way", Gauge::default()),
            queue_depth: register!("queue_depth", "Writes waiting their turn", Gauge::default()),
            commits: register!("queue_commits", "Transactions sent", Counter::default()),
            batches: register!("queue_writes", "Writes in those transactions", Counter::default()),
            registry,
        }
    }

    pub fn count_request(&self, method: &str, route: &str, status: u16, took: Duration) {
        let mut labels = vec![("method", method.to_owned()), ("route", route.to_owned())];
        self.durations.get_or_create(&labels).observe(took.as_secs_f64());
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }

    pub fn count_write(&self, path: &str, status: &str) {
        self.writes.get_or_create(&vec![("path", path.into()), ("status", status.into())]).inc();
    }

    pub fn count_event(&self, event: &str) {
        self.events.get_or_create(&vec![("event", event.to_owned())]).inc();
    }

    pub fn render(&self, queue: QueueStats, workers_busy: usize) -> String {
        self.workers_busy.set(workers_busy as i64);
        self.queue_depth.set(queue.depth as i64);
        for (counter, total) in [(&self.commits, queue.commits), (&self.batches, queue.batches)] {
            counter.inner().fetch_max(total, std::sync::atomic::Ordering::Relaxed);
        }
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a string takes any write");
        text
    }
}
