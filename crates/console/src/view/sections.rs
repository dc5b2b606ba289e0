//! The entries of the menu.

use super::icons::{self, Icon};

#[derive(Clone, Copy)]
pub struct Section {
    pub address: &'static str,
    pub name: &'static str,
    pub icon: Icon,
}

macro_rules! sections {
    ($($section:ident: $address:literal, $name:literal, $icon:ident;)+) => {$(
        pub const $section: Section = Section {
            address: $address, name: $name, icon: icons::$icon
        };
    )+};
}

sections! {
    MEMORY: "/memory", "My memory", BOOKMARK;
    CHATS: "/chats", "Past chats", SPEECH;
    WAITING: "/waiting", "Waiting for you", INBOX;
    CONFLICTS: "/conflicts", "Conflicts", FORK;
    EXPIRING: "/expiring", "Still true?", HOURGLASS;
    SPACES: "/spaces", "Spaces", PEOPLE;
    HISTORY: "/history", "Changes", CLOCK;
    DATA: "/data", "Your choices", DOWNLOAD;
    OVERVIEW: "/overview", "Overview", BARS;
    QUARANTINE: "/quarantine", "Quarantine", LOCK;
    ALERTS: "/alerts", "Alerts", BELL;
    TRACE: "/trace", "Provenance", TREE;
    INCIDENTS: "/incidents", "Incidents", FLAG;
    TIMELINE: "/timeline", "Timeline", REWIND;
    ALL_SPACES: "/all-spaces", "All spaces", PEOPLE;
    INTEGRITY: "/integrity", "Integrity", SHIELD;
}
