//! Memvouch's vocabulary, policy, gate and log format, with no I/O and no clock.
