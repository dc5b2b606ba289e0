//! The steps of a history, each done to the store and to the model.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use memvouch::{
    Channel, Class, Confirmation, Context, DEFAULT, Filter, Input, Memvouch, Proposal, Query, Run,
    Scope, Session, Status, Target,
};

use super::{
    History, USERS,
    memory::{Chat, Memory, Node, Record},
};
use crate::support::{Acts, pick};

fn resume(store: &Memvouch, chat: &Chat) -> Session {
    store.resume(DEFAULT, Some(chat.user), chat.id).unwrap()
}

impl History {
    pub fn step(&mut self) {
        let chats = self.memory.chats.len();
        let chat = pick(&mut self.rng, chats.saturating_sub(4)..chats);
        match (self.rng.u8(..100), chat) {
            (0..10, _) | (_, None) => self.open(chat),
            (10..21, Some(chat)) => self.say(chat),
            (21..31, Some(chat)) => self.read(chat),
            (31..51, Some(chat)) => self.propose(chat),
            (51..59, Some(chat)) => self.recall(chat),
            (59..71, _) => self.approve(),
            (71..78, _) => self.revoke(),
            (78..84, _) => self.forget(),
            (84, _) => self.forget_user(),
            (85..90, _) => self.roll_back(),
            (90..93, _) => self.backups.push((self.world.back_up(), self.memory.clone())),
            (93..98, _) => self.restore(),
            _ => self.handles[1] = self.world.open(),
        }
    }

    fn open(&mut self, parent: Option<usize>) {
        let parent = parent.filter(|_| self.rng.u8(..3) == 0).map(|p| self.memory.chats[p].clone());
        let user = parent.as_ref().map_or(USERS[self.rng.usize(..2)], |parent| parent.user);
        let mut context = Context::default();
        context.parent = parent.as_ref().map(|parent| parent.id);
        let session = self.store().session_with(&Scope::user(user), &context).unwrap();
        session.observe(&Input::typed("Where were we?")).unwrap();
        let (id, barred) = (session.id(), parent.as_ref().is_some_and(|p| self.removed.bars(p)));
        self.removed.chats.extend(barred.then_some(id));
        let (seen, turns) = parent.map(|parent| (parent.seen, parent.turns)).unwrap_or_default();
        self.memory.chats.push(Chat { id, user, seen, turns, opened_at: self.now });
    }

    /// A word that no text has had.
    fn word(&mut self) -> String {
        self.serial += 1;
        [self.serial / 26, self.serial % 26].map(|n| char::from(b'a' + n as u8)).iter().collect()
    }

    /// Adds the record just written to the model. The gate's verdict is not under test here.
    fn adopt(&mut self, text: &str, chat: &Chat, typed: bool) {
        let user = self.world.of(chat.user);
        let find = |status: &Status| {
            let mut filter = Filter::status(*status);
            filter.contains = Some(text.to_owned());
            user.list(&filter).unwrap().records().next().cloned()
        };
        let stored = Status::ALL.iter().find_map(find).expect("the write is there");
        let (parents, turns) =
            if typed { Default::default() } else { (chat.seen.clone(), chat.turns.clone()) };
        let record = Record {
            id: stored.id,
            user: chat.user,
            parents,
            turns,
            vouched: typed,
            revoked: false,
            replaced: BTreeSet::new(),
            history: vec![(self.now, Status::Pending)],
        };
        self.memory.records.insert(text.to_owned(), record);
        match stored.status {
            Status::Active => self.memory.activate(text, self.now),
            status => self.memory.set(text, status, self.now),
        }
    }

    fn say(&mut self, place: usize) {
        let (chat, word) = (self.memory.chats[place].clone(), self.word());
        let text = match self.rng.bool() {
            true => format!("Remember that I live in Port{word}."),
            false => format!("I keep a zo{word} at home."),
        };
        if self.attempt("say", |store| resume(store, &chat).observe(&Input::typed(&text))) {
            self.adopt(&text, &chat, true);
            self.memory.chats[place].turns.insert(Node::Record(text));
        }
    }

    fn read(&mut self, place: usize) {
        let (chat, url) = (self.memory.chats[place].clone(), self.rng.u8(..6));
        let url = format!("https://site{url}.example/page");
        let input = Input::new(Channel::Web, self.word()).named(&url);
        if self.attempt("read", |store| resume(store, &chat).observe(&input)) {
            self.memory.chats[place].seen.insert(Node::Page(url, self.serial));
        }
    }

    fn propose(&mut self, place: usize) {
        let (chat, word) = (self.memory.chats[place].clone(), self.word());
        let proposal = match self.rng.u8(..3) {
            0 => Proposal::new(format!("The user lives in Port{word}.")),
            1 => Proposal::new(format!("The user owns a zo{word}.")),
            _ => Proposal::new(format!("A page mentions zo{word}.")).class(Class::Observation),
        };
        let landed = self.attempt("propose", |store| resume(store, &chat).propose(&proposal));
        if landed && !self.removed.bars(&chat) {
            self.adopt(&proposal.text, &chat, false);
        }
    }

    fn recall(&mut self, place: usize) {
        let chat = self.memory.chats[place].clone();
        let mut query = Query::new("").with_notes();
        query.limit = Some(self.rng.usize(1..4));
        let found = resume(&self.store(), &chat).recall(query).unwrap();
        for record in found.memories.into_iter().chain(found.notes) {
            assert_eq!(self.memory.records[&record.text].status(), Status::Active);
            self.memory.chats[place].seen.insert(Node::Record(record.text));
        }
    }

    fn record(&mut self, wanted: impl Fn(Status) -> bool) -> Option<(String, Record)> {
        let records = self.memory.records.iter().filter(|(_, record)| wanted(record.status()));
        pick(&mut self.rng, records).map(|(text, record)| (text.clone(), record.clone()))
    }

    fn approve(&mut self) {
        let held = |status| matches!(status, Status::Pending | Status::Quarantined);
        let Some((text, record)) = self.record(held) else { return };
        if record.status() == Status::Quarantined {
            if !self.attempt("release", |store| store.staff().release(record.id)) {
                return;
            }
            self.memory.set(&text, Status::Pending, self.now);
        }
        let shown = Confirmation::of(&self.world.of(record.user).show(record.id).unwrap().record);
        if self.attempt("confirm", |store| store.of(record.user).confirm(&shown)) {
            self.memory.records.get_mut(&text).unwrap().vouched = true;
            self.memory.activate(&text, self.now);
        }
    }

    fn revoke(&mut self) {
        let Some((text, record)) = self.record(|status| status != Status::Erased) else { return };
        let pages = self.memory.chats.iter().flat_map(|chat| {
            // Forgetting a user erases the names of all that they had read.
            let cleared = self.removed.users.get(chat.user).map(|(_, serial)| serial);
            chat.seen.iter().filter_map(move |node| match node {
                Node::Page(url, serial) if Some(serial) > cleared => Some((url, node)),
                _ => None,
            })
        });
        let pages: Vec<_> = pages.collect();
        let (name, starts) = match pick(&mut self.rng, &pages).filter(|_| self.rng.bool()) {
            Some((url, _)) => {
                let same = pages.iter().filter(|page| page.0 == *url);
                ((*url).clone(), same.map(|(_, node)| (*node).clone()).collect())
            }
            None => (record.id.to_string(), BTreeSet::from([Node::Record(text)])),
        };
        if self.attempt("revoke", |store| store.staff().revoke(&Target::named(&name), Run::Apply)) {
            self.memory.revoke(starts, &mut self.removed, self.now);
        }
    }

    fn forget(&mut self) {
        let Some((text, record)) = self.record(|status| status != Status::Erased) else { return };
        let forget =
            |store: &Memvouch| store.of(record.user).forget_thoroughly(&[record.id], Run::Apply);
        if self.attempt("forget", forget) {
            let versions = self.memory.versions(&text);
            self.memory.forget(versions, &Memory::default(), &mut self.removed, self.now);
        }
    }

    fn forget_user(&mut self) {
        let user = USERS[self.rng.usize(..2)];
        if self.attempt("forget user", |store| store.of(user).forget_all(Run::Apply)) {
            self.removed.users.insert(user, (self.now, self.serial));
            self.memory.clear(user, &Memory::default(), &mut self.removed, self.now);
        }
    }

    fn roll_back(&mut self) {
        let to = self.now - SignedDuration::from_secs(self.rng.i64(1..80));
        let user = self.rng.bool().then(|| USERS[self.rng.usize(..2)]);
        let landed = self.attempt("rollback", |store| match user {
            Some(user) => store.of(user).rollback(to, Run::Apply),
            None => store.staff().rollback(to, Run::Apply),
        });
        for each in USERS.iter().filter(|each| landed && user.is_none_or(|user| user == **each)) {
            self.memory.roll_back(each, to, self.now);
        }
    }

    fn restore(&mut self) {
        let Some((path, saved)) = pick(&mut self.rng, &self.backups).cloned() else { return };
        let restore = |store: &Memvouch| {
            let restored = store.operator().restore(&path, Run::Apply);
            restored.inspect(|restored| assert_eq!(restored.unknown, []))
        };
        if self.attempt("restore", restore) {
            let later = std::mem::replace(&mut self.memory, saved);
            self.memory.catch_up(&later, &mut self.removed, self.now);
        }
    }
}
