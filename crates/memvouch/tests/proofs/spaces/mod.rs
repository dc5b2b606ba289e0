//! Spaces: who reaches one, what it takes to add to it, and taking things back.

mod documents;
mod notes;
mod team;

use memvouch::{
    Context, DEFAULT, Document, Indexed, Memvouch, Query, Record, Scope, Session, Space,
    SpaceSettings,
};

pub const TEAM: &str = "team";

/// The space of ana, ben and cleo.
pub fn team(store: &Memvouch) -> Space {
    let space = store.space(DEFAULT, TEAM).unwrap();
    space.configure(&SpaceSettings::members(["ana", "ben", "cleo"])).unwrap();
    space
}

pub fn open(store: &Memvouch, user: &str) -> memvouch::Result<Session> {
    let mut context = Context::default();
    context.spaces = vec![TEAM.into()];
    store.session_with(&Scope::user(user), &context)
}

pub fn join(store: &Memvouch, user: &str) -> Session {
    open(store, user).unwrap()
}

pub fn index(space: &Space, name: &str, writer: &str, text: &str) -> Indexed {
    space.index(&[Document::new(name, text).by(writer)]).unwrap().remove(0)
}

pub fn chunks(session: &Session, query: &str) -> Vec<Record> {
    session.recall(Query::new(query).with_documents()).unwrap().documents
}

pub fn texts(records: &[Record]) -> Vec<&str> {
    records.iter().map(|record| record.text.as_str()).collect()
}
