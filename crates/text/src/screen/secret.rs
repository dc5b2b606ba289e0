//! Credentials and card numbers.

use crate::lexicon::CREDENTIAL;
use crate::phrases::phrases;
use crate::token::{Token, tokens};

/// Vendors' prefixes, each with the least length of a whole key.
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20),
    ("sk_live_", 16),
    ("sk_test_", 16),
    ("rk_live_", 16),
    ("whsec_", 20),
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("xoxb-", 16),
    ("xoxp-", 16),
    ("xoxa-", 16),
    ("xoxs-", 16),
    ("xapp-", 20),
    ("AKIA", 20),
    ("ASIA", 20),
    ("AIza", 35),
    ("ya29.", 25),
    ("GOCSPX-", 25),
    ("hf_", 30),
    ("npm_", 30),
    ("pypi-", 40),
    ("SG.", 40),
    ("shpat_", 30),
    ("dop_v1_", 40),
    ("dckr_pat_", 25),
    ("gsk_", 30),
    ("xai-", 30),
    ("pplx-", 30),
    ("r8_", 30),
    ("lin_api_", 30),
    ("ntn_", 30),
    ("hvs.", 24),
    ("sq0atp-", 25),
    ("AGE-SECRET-KEY-", 40),
    ("xprv", 100),
];

phrases! {
    /// What may stand between a credential's name and its value.
    LINK = "
        @credential is|was|es|est|ist|lautet|é|è|是|为|は|это now|still|just|set_to?
        @credential for|to|of|on|at|de|du|für|от ~4 is|was|es|est|ist|lautet now|still?
        @credential to";
    /// What people say about a password.
    REMARK = "
        @aux|@intro|@object|@no_verb|not|no|too|very|so|really|pretty|quite|weak|strong|long|short|safe|secure|insecure|wrong|correct|incorrect|invalid|valid|hard|easy|simple|complex|gone|lost|stolen|forgotten|written|unique|different|secret|private|bad|good|fine|ok|old|new|empty|blank|null|none|true|false|due|being|set|reset|out|up|something|nothing|random|terrible|unknown|necessary|optional|mandatory|sensitive|case|string|str|xxx|xxxx|@verb";
    PHRASE = "seed_phrase|recovery_phrase|mnemonic|seed_words|recovery_words is|are?";
}

pub(super) fn holds_secret(text: &str) -> bool {
    has_secret_form(text) || holds_named(text)
}

/// Like [`holds_secret`], but a value that only its name gives away must mix letters and digits.
pub(super) fn holds_plain_secret(text: &str) -> bool {
    let is_mixed = |run: &str| {
        run.len() >= 6 && run.contains(char::is_alphabetic) && run.contains(char::is_numeric)
    };
    let is_named =
        |line: &str| line.split(|c: char| !c.is_alphanumeric()).any(is_mixed) && holds_named(line);
    has_secret_form(text) || text.lines().any(is_named)
}

fn has_secret_form(text: &str) -> bool {
    (text.contains("-----BEGIN") && text.contains("PRIVATE KEY"))
        || text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).any(is_key)
        || text.split_whitespace().any(is_secret_url)
        || holds_card(text)
}

fn is_key(run: &str) -> bool {
    let vendor = PREFIXES.iter().any(|&(prefix, least)| {
        // A hyphenated name such as "sk-learn-compatible-models" has no long random part.
        let random = |rest: &str| {
            rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                || rest.split(['-', '_']).any(|part| part.len() >= 16)
        };
        run.len() >= least
            && run.strip_prefix(prefix).is_some_and(random)
            && !(prefix == "ASIA" && run.contains(['-', '_']))
    });
    vendor || (run.starts_with("eyJ") && run.len() >= 30 && run.split('.').count() >= 3)
}

fn is_secret_url(word: &str) -> bool {
    let Some((_, rest)) = word.split_once("://") else { return false };
    let login = rest
        .split('/')
        .next()
        .and_then(|authority| authority.rsplit_once('@'))
        .and_then(|(login, _)| login.split_once(':'));
    let in_query = rest.split(['?', '&']).skip(1).filter_map(|pair| pair.split_once('=')).any(
        |(name, value)| {
            let name = name.to_ascii_lowercase();
            let credential = ["password", "secret", "api_key", "apikey", "access_token"]
                .iter()
                .any(|known| name.ends_with(known));
            !is_placeholder(value)
                && ((credential && value.len() >= 6)
                    || (matches!(&*name, "token" | "key") && value.len() >= 16))
        },
    );
    let webhook = rest.starts_with("hooks.slack.com/services/")
        || rest.starts_with("discord.com/api/webhooks/");
    login.is_some_and(|(_, password)| !is_placeholder(password))
        || in_query
        || (webhook && rest.len() > 45)
}

fn is_placeholder(value: &str) -> bool {
    value.is_empty()
        || value.starts_with(['<', '{', '[', '*', '•'])
        || value.starts_with("${")
        || value.contains('(') && value.ends_with(')')
        || value
            .strip_prefix('$')
            .is_some_and(|name| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}

fn holds_card(text: &str) -> bool {
    let words: Vec<&str> = text.split([' ', '-', '\u{A0}']).collect();
    let digits = |word: &'_ str| word.trim_matches(|c: char| !c.is_ascii_alphanumeric()).to_owned();
    let groups: Vec<String> = words
        .iter()
        .flat_map(|word| word.split(|c: char| !c.is_ascii() || ":=,\n\t".contains(c)))
        .map(digits)
        .collect();
    let numeric = |group: &String| group.len() >= 2 && group.bytes().all(|b| b.is_ascii_digit());
    // The groups of an IBAN or a UUID can pass the checksum by chance.
    let continues =
        |at: usize| groups[at.saturating_sub(2)..at].iter().any(|group| is_code_group(group));
    (0..groups.len())
        .filter(|&at| {
            numeric(&groups[at])
                && (at == 0 || !(groups[at - 1].len() == 4 && numeric(&groups[at - 1])))
                && (groups[at].len() > 12 || (groups[at].len() == 4 && !continues(at)))
        })
        .any(|at| {
            let mut number = String::new();
            groups[at..].iter().take(5).take_while(|group| numeric(group)).any(|group| {
                number.push_str(group);
                is_card(&number)
            })
        })
}

fn is_code_group(group: &str) -> bool {
    let mixed = group.contains(|c: char| c.is_ascii_digit())
        && group.contains(|c: char| c.is_ascii_alphabetic());
    mixed && matches!(group.len(), 4 | 8)
}

fn is_card(number: &str) -> bool {
    let issued = match number.as_bytes() {
        [b'4', ..] => matches!(number.len(), 13 | 16 | 19),
        [b'3', b'4' | b'7', ..] => number.len() == 15,
        [b'3', b'0' | b'6' | b'8', ..] => number.len() == 14,
        [b'5' | b'6', ..] | [b'2', b'2'..=b'7', ..] | [b'3', b'5', ..] => number.len() == 16,
        _ => false,
    };
    let weighed =
        number.bytes().rev().enumerate().map(|(at, digit)| u32::from(digit - b'0') << (at % 2));
    issued && weighed.map(|value| value / 10 + value % 10).sum::<u32>().is_multiple_of(10)
}

/// "My password is …", "token = …", "Bearer …".
fn holds_named(text: &str) -> bool {
    let words = tokens(text);
    (0..words.len()).any(|at| {
        if let Some(end) = PHRASE.at(&words, at) {
            let list = words[end..].iter().take_while(|token| {
                token.word.len() >= 3 && !matches!(&*token.word, "the" | "and")
            });
            return list.take(12).count() == 12;
        }
        if words[at].word == "bearer" {
            return is_value(text, &words, at + 1, 16, false);
        }
        let Some(length) = CREDENTIAL.lead(&words[at..]) else { return false };
        let name = &words[at + length - 1];
        // Tokens, keys and secrets are everyday words too, so their value must look random.
        let least =
            if matches!(&*name.word, "token" | "secret" | "key" | "apikey") { 8 } else { 3 };
        let assigned =
            text[name.end..].trim_start_matches([' ', '"', '\'']).starts_with([':', '=', '：']);
        let linked = LINK.at(&words, at).is_some_and(|end| {
            is_value(
                text,
                &words,
                end,
                least,
                least == 3 && words[end - 1].word != "to" && !name.word.starts_with("pin"),
            )
        });
        linked
            || is_value(
                text,
                &words,
                at + length,
                if assigned { least } else { least.max(4) },
                assigned && least == 3,
            )
    })
}

/// Whether the word after token `at - 1` is a credential. With `any_word`, one of plain letters can be.
fn is_value(text: &str, words: &[Token], at: usize, least: usize, any_word: bool) -> bool {
    let Some(first) = words.get(at) else { return false };
    let rest = &text[words[at - 1].end..];
    if rest.starts_with(['.', ',', '-', '_', '/', '?', '!', ')']) {
        return false;
    }
    let rest = rest.trim_start_matches([' ', ':', '=', '：', '"', '\'', '“', '`']);
    // Reading on to the next space would take a pass for every "token:" in a text without one.
    let rest = &rest[..rest.floor_char_boundary(256)];
    let written =
        rest.split(|c: char| c.is_whitespace() || "。，".contains(c)).next().unwrap_or(rest);
    let value = written.trim_end_matches(['.', ',', ';', '"', '\'', '”', '`', '!', '?']);
    if value.chars().count() < least
        || is_placeholder(value)
        || first.word.chars().all(|c| c.is_ascii_uppercase())
        || !value.starts_with(|c: char| c < '\u{900}')
    {
        return false;
    }
    let counts = value.len() <= 3
        && words
            .get(at + 1)
            .is_some_and(|next| matches!(&*next.word, "days" | "characters" | "bits" | "times"));
    let random = value.contains(|c: char| c.is_ascii_digit() || "@#$%^&*!".contains(c))
        || (value.len() >= 24 && !value.contains(['.', '_', '-']));
    let quoted = text[..first.start].ends_with(['"', '\'', '“', '`']);
    let inflected = ["ed", "ing", "ly"].iter().any(|ending| first.word.ends_with(ending));
    (random && !counts) || (any_word && (quoted || !(REMARK.starts(&words[at..]) || inflected)))
}
