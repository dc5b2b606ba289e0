//! The pieces of a text by which a copy of it is recognised.

use std::collections::{HashMap, VecDeque};

use unicode_normalization::UnicodeNormalization;

use crate::address::{address, is_address_char};
use crate::chars::{
    fold, is_apostrophe, is_han, is_kana, is_unseen, is_unspaced, is_word, look_alike,
};
use crate::terminal;

/// What a print is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Print {
    /// Six words running, or about as much of a script without spaces.
    Words,
    /// A URL, an e-mail address or an account number.
    Token,
}

const WORD: usize = 10;
const RUN: usize = 6 * WORD;

/// Calls `each` with every run of six words and every URL, e-mail address and account number.
///
/// Case, punctuation, invisible characters and look-alike letters make no difference.
pub fn prints(text: &str, mut each: impl FnMut(Print, &str)) {
    let plain = plain(&terminal::collapse(text));
    runs(&plain, |run| each(Print::Words, run));
    for (_, found) in plain.split(|c| !is_address_char(c)).filter_map(address) {
        let page = found.split('#').next().unwrap_or(found);
        each(Print::Token, page.trim_end_matches('/'));
    }
    accounts(&plain, |account| each(Print::Token, account));
}

fn plain(text: &str) -> String {
    let seen = text.chars().filter(|&c| !is_unseen(c));
    let mut plain = String::with_capacity(text.len());
    if text.is_ascii() {
        plain.extend(seen.map(|c| c.to_ascii_lowercase()));
        return plain;
    }
    let mut latin: HashMap<char, char> = HashMap::new();
    for c in seen.nfkc() {
        fold(c, |c| {
            if c.is_ascii() || is_unspaced(c) {
                return plain.push(c);
            }
            // Both cases of a letter must end up the same, whichever of them is the look-alike.
            let either_case = || {
                look_alike(c).or_else(|| c.to_uppercase().next().and_then(look_alike)).unwrap_or(c)
            };
            plain.push(*latin.entry(c).or_insert_with(either_case));
        });
    }
    plain
}

fn runs(plain: &str, mut each: impl FnMut(&str)) {
    let mut run = String::new();
    // The length and weight of each unit in `run`.
    let mut units: VecDeque<(usize, usize)> = VecDeque::new();
    let mut total = 0;
    let mut push = |unit: &str, weight: usize| {
        run.push_str(unit);
        run.push(' ');
        units.push_back((unit.len() + 1, weight));
        total += weight;
        while let Some((length, weight)) = units.pop_front_if(|first| total - first.1 >= RUN) {
            run.drain(..length);
            total -= weight;
        }
        if total >= RUN {
            each(&run[..run.len() - 1]);
        }
    };
    let mut word = String::new();
    for c in plain.chars().chain([' ']).filter(|&c| !is_apostrophe(c)) {
        if is_word(c) && !is_unspaced(c) {
            word.push(c);
            continue;
        }
        if !word.is_empty() {
            push(&word, WORD);
            word.clear();
        }
        if is_unspaced(c) {
            // Six words come to about 10 Han characters, 15 kana or 30 Thai letters.
            push(
                c.encode_utf8(&mut [0; 4]),
                if is_han(c) {
                    6
                } else if is_kana(c) {
                    4
                } else {
                    2
                },
            );
        }
    }
}

fn accounts(plain: &str, mut each: impl FnMut(&str)) {
    let mut at = 0;
    while let Some(skipped) = plain[at..].find(|c: char| c.is_ascii_alphanumeric()) {
        at += skipped;
        let rest = &plain[at..];
        let first = groups(rest).next().unwrap_or(rest);
        let digits = first.bytes().filter(u8::is_ascii_digit).count();
        let mut length = first.len();
        if digits == first.len() {
            let parts: Vec<&str> = groups(rest).take_while(|part| is_number(part)).collect();
            length = parts.iter().map(|part| part.len() + 1).sum::<usize>() - 1;
            if !is_amount(&plain[..at], &rest[length..]) {
                numbers(&parts, &mut each);
            }
        } else if let Some((iban, taken)) = spaced_iban(rest) {
            each(&iban);
            length = taken;
        } else if digits >= 8 || (digits >= 2 && first.len() >= 25) {
            each(first);
        }
        at += length;
    }
}

/// The groups of letters and digits at the start of `text` that single spaces or hyphens join.
fn groups(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let (group, after) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()));
        rest = after.strip_prefix([' ', '-']);
        (!group.is_empty()).then_some(group)
    })
}

fn is_number(part: &str) -> bool {
    part.bytes().all(|b| b.is_ascii_digit())
}

fn numbers(parts: &[&str], each: &mut impl FnMut(&str)) {
    let year = |part: &str| part.len() == 4 && matches!(&part[..2], "19" | "20");
    let compact_date = |part: &str| {
        part.len() == 8 && year(&part[..4]) && &part[4..6] <= "12" && &part[6..] <= "31"
    };
    parts.iter().filter(|part| part.len() >= 8 && !compact_date(part)).for_each(|part| each(part));
    let dates = parts.iter().all(|part| part.len() <= 2 || year(part));
    let joined = parts.concat();
    if parts.len() > 1 && !dates && (8..=34).contains(&joined.len()) {
        each(&joined);
    }
}

fn is_amount(before: &str, after: &str) -> bool {
    const SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];
    let decimals = after.strip_prefix(['.', ',']).is_some_and(|rest| {
        groups(rest).next().is_some_and(|part| part.len() <= 2 && is_number(part))
    });
    let fraction =
        before.strip_suffix('.').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    decimals
        || fraction
        || before.strip_suffix(' ').unwrap_or(before).ends_with(SIGNS)
        || after.starts_with(SIGNS)
}

/// An IBAN written in groups, joined, and the length that it takes up.
fn spaced_iban(text: &str) -> Option<(String, usize)> {
    let [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9', b' ' | b'-', ..] = text.as_bytes()
    else {
        return None;
    };
    let (mut iban, mut length, mut best) = (String::new(), 0, None);
    for (index, group) in groups(text).enumerate() {
        iban.push_str(group);
        length += group.len() + 1;
        if iban.len() > 34 {
            break;
        }
        let value = |c: char| c.to_digit(36).unwrap_or(0);
        let rotated = iban[4..].chars().chain(iban[..4].chars()).map(value);
        if iban.len() >= 15
            && rotated.fold(0, |sum, digit| (sum * if digit > 9 { 100 } else { 10 } + digit) % 97)
                == 1
        {
            return Some((iban, length - 1));
        }
        // Without a valid checksum, the number ends at the first plain word after the bank's code.
        if index > 1 && !group.contains(|c: char| c.is_ascii_digit()) {
            break;
        }
        if iban.len() >= 15 {
            best = Some((iban.clone(), length - 1));
        }
    }
    best
}
