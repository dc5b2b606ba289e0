//! The style sheet, the script and the icon, which are part of the binary.

use std::sync::LazyLock;

use axum::{Router, http::header, routing::get};
use ring::digest;

const STYLE: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/frame.css"),
    include_str!("../assets/parts.css"),
    include_str!("../assets/drawings.css"),
);

/// Each one's name, media type and content.
const ASSETS: [(&str, &str, &str); 3] = [
    ("console.css", "text/css; charset=utf-8", STYLE),
    ("console.js", "text/javascript; charset=utf-8", include_str!("../assets/console.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
];

/// An asset's address, which changes with the content so that browsers can keep it.
pub fn address(name: &str) -> String {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let contents = ASSETS.map(|(_, _, content)| content).concat();
        hex::encode(&digest::digest(&digest::SHA256, contents.as_bytes()).as_ref()[..6])
    });
    format!("/assets/{name}?v={}", *VERSION)
}

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.into_iter().fold(Router::new(), |routes, (name, media_type, content)| {
        let headers =
            [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "max-age=86400")];
        routes.route(&format!("/assets/{name}"), get((headers, content)))
    })
}
