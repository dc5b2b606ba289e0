//! Tests of the index, the ranking, times in a query and the token estimate.

mod periods;
mod ranking;
mod tokens;
