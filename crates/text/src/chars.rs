//! Character classes, and the folding of accents and look-alikes.

use unicode_normalization::char::decompose_compatible;

/// Unicode's default-ignorable characters: they take no room on a screen.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c as u32,
        0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F
        | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF
        | 0xFFA0 | 0xFFF0..=0xFFFB | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// Invisible, or a control character that is not a kind of space.
pub(crate) fn is_unseen(c: char) -> bool {
    is_invisible(c) || (c.is_control() && !c.is_whitespace())
}

pub(crate) fn is_han(c: char) -> bool {
    matches!(c as u32, 0x3005 | 0x3007 | 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

pub(crate) fn is_kana(c: char) -> bool {
    matches!(c as u32, 0x3041..=0x309F | 0x30A1..=0x30FA | 0x30FC..=0x30FF | 0x31F0..=0x31FF | 0xFF66..=0xFF9F)
}

pub(crate) fn is_hangul(c: char) -> bool {
    matches!(c as u32, 0xAC00..=0xD7A3)
}

/// Thai, Lao, Burmese and Khmer.
pub(crate) fn is_southeast_asian(c: char) -> bool {
    matches!(c as u32, 0xE01..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17D3)
}

/// A letter of a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    c > '\u{E00}' && (is_han(c) || is_kana(c) || is_southeast_asian(c))
}

/// The blocks that hold emoji; wider than the emoji themselves.
pub(crate) fn is_pictograph(c: char) -> bool {
    matches!(c as u32,
        0xA9 | 0xAE | 0x203C | 0x2049 | 0x2122 | 0x2139 | 0x2190..=0x2BFF | 0x3030 | 0x303D
        | 0x3297 | 0x3299 | 0x1F000..=0x1FAFF)
}

pub(crate) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | 'ʼ')
}

/// Marks that writers often leave out: Latin, Greek and Cyrillic accents, Hebrew and Arabic vowels.
pub(crate) fn is_accent(c: char) -> bool {
    matches!(c as u32, 0x300..=0x36F | 0x591..=0x5BD | 0x64B..=0x652 | 0x1AB0..=0x1AFF | 0x1DC0..=0x1DFF | 0x20D0..=0x20FF)
}

/// A character that belongs inside a word.
pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && unicode_normalization::char::is_combining_mark(c))
}

/// Emits `c` in lower case, without accents and in its plain compatibility form.
pub(crate) fn fold(c: char, mut each: impl FnMut(char)) {
    if c.is_ascii() {
        return each(c.to_ascii_lowercase());
    }
    // These would fall apart into pieces that are no letters.
    if is_hangul(c) || is_unspaced(c) {
        return each(c);
    }
    decompose_compatible(c, |part| {
        for lower in part.to_lowercase().filter(|&lower| !is_accent(lower)) {
            match lower {
                'ß' => "ss".chars().for_each(&mut each),
                'æ' => "ae".chars().for_each(&mut each),
                'œ' => "oe".chars().for_each(&mut each),
                'ø' => each('o'),
                'ł' => each('l'),
                'đ' => each('d'),
                'ı' => each('i'),
                'ς' => each('σ'),
                other => each(other),
            }
        }
    });
}

/// The lower-case Latin letter that a non-ASCII letter can pass for.
pub(crate) fn look_alike(c: char) -> Option<char> {
    const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
    if c.is_ascii() || !c.is_alphabetic() || is_unspaced(c) || is_hangul(c) {
        return None;
    }
    let mut buffer = [0; 4];
    let mut skeleton = unicode_security::skeleton(c.encode_utf8(&mut buffer));
    match (skeleton.next()?, skeleton.next()) {
        // Unicode's table spells "m" as "rn" and "I" as "l".
        ('r', Some('n')) => Some('m'),
        ('l', None) if c.is_uppercase() => Some('i'),
        (one, None) if one.is_ascii_alphabetic() => Some(one.to_ascii_lowercase()),
        (one, _) => SMALL_CAPITALS
            .chars()
            .zip('a'..='z')
            .find(|&(small, _)| small == one)
            .map(|pair| pair.1),
    }
}
