//! Memvouch's web console.
