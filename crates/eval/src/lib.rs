//! Memvouch's evaluation, red team and benchmarks.
