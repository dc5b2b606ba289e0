//! The memvouch command.
