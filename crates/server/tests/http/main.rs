//! The service over real sockets, on real stores with the real model.

mod access;
mod detection;
mod jwt;
mod limits;
mod mounted;
mod operations;
mod postgres;
mod requests;
mod review;
mod sessions;
mod tokens;
mod world;

use memvouch::{Actor, Status};
use serde_json::{Value, json};

use world::{Client, Reply, World, stand_in, texts, until};
