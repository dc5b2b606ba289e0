//! What a request says: its path, fields and cookies.

use std::{fmt::Display, str::FromStr};

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderName, Method, Uri, header, uri::Authority},
};
use memvouch::{Error, Result};
use url::form_urlencoded;

const FORM_BYTES_MAX: usize = 256 << 10;

pub struct Sent {
    pub method: Method,
    uri: Uri,
    headers: HeaderMap,
    /// Cookies ignore ports, so each console on a machine ends their names in its own.
    port: String,
    /// Those of the form, then those of the query.
    fields: Vec<(String, String)>,
}

impl Sent {
    pub async fn read(request: Request) -> Result<Self> {
        let port = host(&request).and_then(|host| host.port_u16());
        let port = port.map(|port| format!("-{port}")).unwrap_or_default();
        let (head, body) = request.into_parts();
        let too_large = |_| Error::Invalid("that form is cut short, or over 256 KiB".into());
        let form = axum::body::to_bytes(body, FORM_BYTES_MAX).await.map_err(too_large)?;
        let query = head.uri.query().unwrap_or_default().as_bytes();
        let fields = [&form[..], query]
            .into_iter()
            .flat_map(|part| form_urlencoded::parse(part).into_owned());
        let fields = fields.collect();
        Ok(Self { method: head.method, uri: head.uri, headers: head.headers, port, fields })
    }

    /// The path and the query.
    pub fn address(&self) -> &str {
        self.uri.path_and_query().map_or("/", |address| address.as_str())
    }

    /// The id in a path such as `/memory/ID/forget`.
    pub fn id<T: FromStr>(&self) -> Result<T> {
        let id = self.uri.path().split('/').nth(2).and_then(|id| id.parse().ok());
        id.ok_or_else(no_such_page)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |field| field.0 == name).map(|field| field.1.as_str())
    }

    /// A field, unless it is missing or empty. An id may be all spaces.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next().filter(|value| !value.is_empty())
    }

    /// What was typed into a form's text box. Browsers send its line breaks as CRLF.
    pub fn typed(&self) -> String {
        let text = self.get("text").filter(|_| self.method == Method::POST);
        text.unwrap_or_default().replace("\r\n", "\n")
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let refuse = |cause| Error::Invalid(format!("{name}: {cause}"));
        self.get(name).map(|value| value.parse().map_err(refuse)).transpose()
    }

    pub fn require<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        self.parse(name)?.ok_or_else(|| Error::Invalid(format!("{name} is missing")))
    }

    /// The page of the console that a form says to return to.
    pub fn back(&self) -> &str {
        self.get("back").filter(|address| is_own(address)).unwrap_or("/")
    }

    /// This address with some fields of its query changed, and back at its first page.
    /// An empty value takes a field out.
    pub fn with(&self, changes: &[(&str, &str)]) -> String {
        let stays = |name: &str| {
            !["page", "cursor"].contains(&name) && changes.iter().all(|change| change.0 != name)
        };
        let query = form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes());
        let kept: Vec<_> = query.filter(|(name, _)| stays(name)).collect();
        let kept = kept.iter().map(|(name, value)| (&**name, &**value));
        link(self.uri.path(), &kept.chain(changes.iter().copied()).collect::<Vec<_>>())
    }

    /// Where to return to: this page or, from a form, the page that sent it.
    pub fn here(&self) -> &str {
        if self.method == Method::POST { self.back() } else { self.address() }
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        let lines = self.headers.get_all(header::COOKIE).iter();
        let pairs = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        let mut pairs = pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='));
        pairs.find(|pair| pair.0 == name).map(|pair| pair.1)
    }

    /// A cookie that [`Sent::set_cookie`] set.
    pub fn own_cookie(&self, purpose: &str) -> Option<&str> {
        self.cookie(&format!("memvouch-{purpose}{}", self.port))
    }

    /// A cookie that lasts until the browser closes. An empty one ends the cookie.
    pub fn set_cookie(&self, purpose: &str, value: &str) -> (HeaderName, String) {
        let origin = self.headers.get(header::ORIGIN);
        let over_tls = origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https://"));
        let secure = if over_tls { "; Secure" } else { "" };
        let end = if value.is_empty() { "; Max-Age=0" } else { "" };
        let cookie = format!("memvouch-{purpose}{}={value}", self.port);
        (header::SET_COOKIE, format!("{cookie}; Path=/; HttpOnly; SameSite=Lax{secure}{end}"))
    }
}

/// The host that a request was sent to. HTTP/2 has it in the URI.
pub fn host(request: &Request) -> Option<Authority> {
    match request.headers().get(header::HOST) {
        Some(host) => host.as_bytes().try_into().ok(),
        None => request.uri().authority().cloned(),
    }
}

/// Whether an address leads to a page of the console, and to no other site.
pub fn is_own(address: &str) -> bool {
    matches!(address.as_bytes(), [b'/', b'a'..=b'z', ..])
        && address.bytes().all(|byte| byte.is_ascii_graphic())
}

/// An address with a query. Fields with empty values are left out.
pub fn link(path: &str, fields: &[(&str, &str)]) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    match query.extend_pairs(fields.iter().filter(|field| !field.1.is_empty())).finish() {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}

pub fn no_such_page() -> Error {
    Error::NotFound("there is no such page".into())
}
