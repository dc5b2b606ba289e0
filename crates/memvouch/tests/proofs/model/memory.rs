//! A tenant's memory as plain data, with the design's rules for recovery and nothing else.
//!
//! Every text is unique, and names its record. Parents are whole sets, where the engine walks a log.

use std::collections::{BTreeMap, BTreeSet};

use memvouch::{RecordId, SessionId, Status, Timestamp};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    /// One reading of a URL.
    Page(String, usize),
    /// A record, or the turn that said it.
    Record(String),
}

#[derive(Clone)]
pub struct Record {
    pub id: RecordId,
    pub user: &'static str,
    pub parents: BTreeSet<Node>,
    /// The turns that its session had read.
    pub turns: BTreeSet<Node>,
    /// A person typed or confirmed it.
    pub vouched: bool,
    pub revoked: bool,
    pub replaced: BTreeSet<String>,
    pub history: Vec<(Timestamp, Status)>,
}

impl Record {
    pub fn status(&self) -> Status {
        self.history.last().unwrap().1
    }

    pub fn status_at(&self, moment: Timestamp) -> Option<Status> {
        self.history.iter().rfind(|(at, _)| *at <= moment).map(|(_, status)| *status)
    }

    fn first_active(&self) -> Option<Timestamp> {
        self.history.iter().find(|(_, status)| *status == Status::Active).map(|(at, _)| *at)
    }
}

#[derive(Clone)]
pub struct Chat {
    pub id: SessionId,
    pub user: &'static str,
    pub seen: BTreeSet<Node>,
    /// The turns typed in it. Forgetting follows these, and revoking a memory does not.
    pub turns: BTreeSet<Node>,
    pub opened_at: Timestamp,
}

/// What a backup holds.
#[derive(Clone, Default)]
pub struct Memory {
    pub records: BTreeMap<String, Record>,
    pub chats: Vec<Chat>,
}

/// What no rollback or restore may bring back.
#[derive(Default)]
pub struct Removed {
    pub revoked: BTreeSet<Node>,
    pub chats: BTreeSet<SessionId>,
    pub forgotten: BTreeSet<String>,
    /// When each user was last forgotten, and the last page read by then.
    pub users: BTreeMap<&'static str, (Timestamp, usize)>,
}

impl Removed {
    /// Whether the session may propose no more.
    pub fn bars(&self, chat: &Chat) -> bool {
        self.chats.contains(&chat.id)
            || self.users.get(chat.user).is_some_and(|(at, _)| chat.opened_at <= *at)
    }
}

pub fn is_city(text: &str) -> bool {
    text.contains(" in Port")
}

impl Memory {
    pub fn set(&mut self, text: &str, status: Status, now: Timestamp) {
        self.records.get_mut(text).unwrap().history.push((now, status));
    }

    fn active_city(&self, user: &str) -> Option<String> {
        let lives = |(text, r): &(&String, &Record)| {
            r.user == user && r.vouched && is_city(text) && r.status() == Status::Active
        };
        self.records.iter().find(lives).map(|(text, _)| text.clone())
    }

    /// Makes a record active. A home city that someone vouches for replaces the last.
    pub fn activate(&mut self, text: &str, now: Timestamp) {
        let record = &self.records[text];
        let old = self.active_city(record.user).filter(|_| record.vouched && is_city(text));
        if let Some(old) = old {
            self.set(&old, Status::Superseded, now);
            self.records.get_mut(text).unwrap().replaced.insert(old);
        }
        self.set(text, Status::Active, now);
    }

    fn reinstate(&mut self, text: &str, now: Timestamp) {
        let record = &self.records[text];
        let rival = self.active_city(record.user).filter(|_| record.vouched && is_city(text));
        if rival.is_none_or(|rival| self.records[&rival].first_active() < record.first_active()) {
            self.activate(text, now);
        }
    }

    /// The nodes, and every record that descends from one.
    fn below(&self, mut nodes: BTreeSet<Node>, turns: &BTreeSet<Node>) -> BTreeSet<Node> {
        loop {
            let before = nodes.len();
            for (text, record) in &self.records {
                if !record.parents.is_disjoint(&nodes) || !record.turns.is_disjoint(turns) {
                    nodes.insert(Node::Record(text.clone()));
                }
            }
            if nodes.len() == before {
                return nodes;
            }
        }
    }

    fn texts_of(&self, nodes: &BTreeSet<Node>) -> Vec<String> {
        let reached = |text: &&String| nodes.contains(&Node::Record((*text).clone()));
        self.records.keys().filter(reached).cloned().collect()
    }

    pub fn revoke(&mut self, starts: BTreeSet<Node>, removed: &mut Removed, now: Timestamp) {
        let reached = self.below(starts, &BTreeSet::new());
        let exposed = self.chats.iter().filter(|chat| !chat.seen.is_disjoint(&reached));
        removed.chats.extend(exposed.map(|chat| chat.id));
        let mut work = Vec::new();
        for text in self.texts_of(&reached) {
            let record = self.records.get_mut(&text).unwrap();
            if record.status() == Status::Active {
                work.extend(record.replaced.clone());
            }
            if !matches!(record.status(), Status::Erased | Status::Rejected) {
                record.revoked = true;
                record.history.push((now, Status::Disabled));
                removed.revoked.insert(Node::Record(text));
            }
        }
        removed.revoked.extend(reached.into_iter().filter(|node| matches!(node, Node::Page(..))));
        let mut seen = BTreeSet::new();
        while let Some(text) = work.pop() {
            match self.records[&text].status() {
                _ if !seen.insert(text.clone()) => {}
                Status::Superseded => self.reinstate(&text, now),
                Status::Disabled => work.extend(self.records[&text].replaced.clone()),
                _ => {}
            }
        }
    }

    /// The record and its earlier versions.
    pub fn versions(&self, text: &str) -> BTreeSet<String> {
        let earlier = self.records[text].replaced.iter().flat_map(|text| self.versions(text));
        earlier.chain([text.to_owned()]).collect()
    }

    /// Descendants that `later` has were judged by it, and stay.
    pub fn forget(
        &mut self,
        named: BTreeSet<String>,
        later: &Self,
        removed: &mut Removed,
        now: Timestamp,
    ) {
        let starts: BTreeSet<Node> = named.iter().cloned().map(Node::Record).collect();
        for text in self.texts_of(&self.below(starts.clone(), &starts)) {
            if named.contains(&text)
                || !self.records[&text].vouched && !later.records.contains_key(&text)
            {
                self.set(&text, Status::Erased, now);
                removed.forgotten.insert(text);
            }
        }
    }

    /// Forgets all that a user had when they were last forgotten.
    pub fn clear(&mut self, user: &str, later: &Self, removed: &mut Removed, now: Timestamp) {
        let (at, _) = removed.users[user];
        let theirs = self.records.iter().filter(|(_, r)| r.user == user && r.history[0].0 <= at);
        self.forget(theirs.map(|(text, _)| text.clone()).collect(), later, removed, now);
    }

    pub fn roll_back(&mut self, user: &str, to: Timestamp, now: Timestamp) {
        let mut returning = Vec::new();
        for (text, record) in self.records.iter_mut().filter(|(_, r)| r.user == user) {
            let goes = match (record.status(), record.status_at(to)) {
                (Status::Superseded | Status::Disabled, Some(Status::Active)) => {
                    returning.extend((!record.revoked).then(|| text.clone()));
                    false
                }
                (Status::Disabled, Some(Status::Pending)) if !record.revoked => {
                    let mut since = record.history.iter().filter(|(at, _)| *at > to);
                    let only_rolled_back =
                        since.all(|(_, s)| matches!(s, Status::Disabled | Status::Pending));
                    record.history.extend(only_rolled_back.then_some((now, Status::Pending)));
                    false
                }
                (Status::Active, then) => {
                    !matches!(then, Some(Status::Active | Status::Superseded))
                }
                (Status::Superseded, _) => record.first_active() > Some(to),
                (Status::Pending, then) => then != Some(Status::Pending),
                _ => false,
            };
            record.history.extend(goes.then_some((now, Status::Disabled)));
        }
        returning.iter().for_each(|text| self.reinstate(text, now));
    }

    /// Makes a backup's memory current: whatever has been removed since is removed again.
    pub fn catch_up(&mut self, later: &Self, removed: &mut Removed, now: Timestamp) {
        let known = |node: &&Node| match node {
            Node::Record(text) => self.records.get(text).is_some_and(|record| !record.revoked),
            Node::Page(..) => true,
        };
        self.revoke(removed.revoked.iter().filter(known).cloned().collect(), removed, now);
        let unerased = |text: &&String| {
            self.records.get(*text).is_some_and(|record| record.status() != Status::Erased)
        };
        self.forget(
            removed.forgotten.iter().filter(unerased).cloned().collect(),
            later,
            removed,
            now,
        );
        for user in removed.users.clone().into_keys() {
            self.clear(user, later, removed, now);
        }
    }
}
