//! Memvouch's HTTP service.
