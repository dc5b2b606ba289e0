//! Memvouch's rules for words: capture, sanitise, screen and compare.
