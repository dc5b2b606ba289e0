//! Identity, passport and account numbers.

use crate::phrases::phrases;
use crate::token::tokens;

phrases! {
    NAMED = "
        passport|ssn|iban|nino|bsn|cpf|dni|nie|aadhaar|pesel|personnummer|steuer_id|codice_fiscale|pasaporte|passeport|reisepass|passaporto|паспорт|паспорта|护照|身份证|パスポート|マイナンバー|여권|주민등록번호
        social_security|social_insurance|national_insurance|sort_code|kontonummer|口座番号|账号|계좌
        national|tax|taxpayer|personal|government|state|citizen|voter id|identity|identification|number|file_number
        id|identity card|number
        driver|drivers|driving s? licence|license
        account|acct|routing|nhs|ni|sin|medicare|medicaid|insurance|policy|licence|license|visa|permit number|no|nr|id
        bank|savings|checking|current|brokerage|my|to account";
}

/// How many tokens may stand between a name and its number.
const GAP_MAX: usize = 6;
const DIGITS_MIN: usize = 6;

pub(super) fn holds_number(text: &str) -> bool {
    if text.bytes().filter(u8::is_ascii_digit).count() < DIGITS_MIN {
        return false;
    }
    let words = tokens(text);
    let named = NAMED.matches(&words).any(|name| {
        words[name.end..].iter().take(GAP_MAX).any(|token| is_number(&text[token.start..]))
    });
    named || words.iter().any(|token| is_iban(&text[token.start..]) || is_ssn(&text[token.start..]))
}

/// Whether a text opens with six or more digits in groups, other than a date or a sum of money.
fn is_number(text: &str) -> bool {
    let has_digit = |group: &&str| group.contains(|c: char| c.is_ascii_digit());
    let head = &text[..text.floor_char_boundary(48)];
    let written = head.split(|c: char| !c.is_ascii_alphanumeric() && !" -./".contains(c)).next();
    let groups = written.unwrap_or(head).split([' ', '-', '.', '/']).take_while(has_digit);
    let sizes: Vec<usize> =
        groups.map(|group| group.bytes().filter(u8::is_ascii_digit).count()).collect();
    let date = matches!(sizes[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4] | [1..=2, 4] | [4, 1..=2]);
    sizes.iter().sum::<usize>() >= DIGITS_MIN && !date
}

fn is_ssn(text: &str) -> bool {
    let shape = text.bytes().take(12).map(|b| if b.is_ascii_digit() { b'0' } else { b });
    let shape: Vec<u8> = shape.collect();
    shape.starts_with(b"000-00-0000") && !shape.ends_with(b"00000")
}

/// By ISO 13616: two letters, two digits, and a remainder of 1 by 97.
fn is_iban(text: &str) -> bool {
    let bytes = text.as_bytes();
    let [a, b, c, d, rest @ ..] = bytes else { return false };
    if !(a.is_ascii_alphabetic()
        && b.is_ascii_alphabetic()
        && c.is_ascii_digit()
        && d.is_ascii_digit())
    {
        return false;
    }
    let fold = |sum: u32, byte: &u8| {
        let value = char::from(*byte).to_digit(36).unwrap_or(0);
        (sum * if value < 10 { 10 } else { 100 } + value) % 97
    };
    let (mut sum, mut length) = (0, 4);
    let body =
        rest.iter().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b' ');
    body.enumerate().filter(|(_, byte)| **byte != b' ').any(|(at, byte)| {
        (sum, length) = (fold(sum, byte), length + 1);
        let ends = !rest.get(at + 1).is_some_and(u8::is_ascii_alphanumeric);
        ends && (15..=34).contains(&length) && bytes[..4].iter().fold(sum, fold) == 1
    })
}
