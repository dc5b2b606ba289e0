//! Which elements of a page its reader would not see.

use scraper::{ElementRef, Html, Selector};

/// Matching costs rules times elements.
const RULES_MAX: usize = 200;

/// The selectors that a page's own style sheets hide.
pub(crate) struct Hiding(Vec<Selector>);

impl Hiding {
    pub fn of(page: &Html) -> Self {
        let elements = page.tree.nodes().filter_map(ElementRef::wrap);
        let sheets = elements.filter(|element| element.value().name() == "style");
        let css: String = sheets.flat_map(|sheet| sheet.text()).collect();
        let rules = css.split('}').filter_map(|rule| rule.split_once('{'));
        // What a media query holds has two opening braces here, and hides only on some screens.
        let hiding = rules.filter(|(_, style)| !style.contains('{') && hides(style));
        Self(hiding.filter_map(|(which, _)| Selector::parse(which).ok()).take(RULES_MAX).collect())
    }

    pub fn covers(&self, element: &ElementRef<'_>) -> bool {
        element.attr("hidden").is_some()
            || element.attr("style").is_some_and(hides)
            || self.0.iter().any(|selector| selector.matches(element))
    }
}

/// Whether some declarations make text invisible, tiny, or far off the screen.
fn hides(style: &str) -> bool {
    let style =
        style.to_ascii_lowercase().replace("!important", "").replace(char::is_whitespace, "");
    let value = |names: &[&str]| {
        let declared = style.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
        declared.into_iter().find(|(name, _)| names.contains(name)).map(|(_, value)| value)
    };
    let at_most = |names: &[&str], most: f32| {
        let number = |value: &str| value.trim_end_matches("px").trim_end_matches("pt").parse().ok();
        let zero = |value: &str| value.trim_end_matches(char::is_alphabetic) == "0" && most >= 0.0;
        value(names)
            .is_some_and(|value| zero(value) || number(value).is_some_and(|n: f32| n <= most))
    };
    let is_white =
        |colour: &str| ["white", "#fff", "#ffffff", "rgb(255,255,255)"].contains(&colour);
    let is_unseen = |colour: &str| match value(&["background", "background-color"]) {
        Some(behind) => behind == colour || is_white(behind) && is_white(colour),
        None => is_white(colour),
    };
    value(&["display"]) == Some("none")
        || matches!(value(&["visibility"]), Some("hidden" | "collapse"))
        || value(&["color"]).is_some_and(|colour| colour == "transparent" || is_unseen(colour))
        || at_most(&["opacity"], 0.05)
        || at_most(&["font-size"], 2.0)
        || ["left", "top", "text-indent", "margin-left"].iter().any(|name| at_most(&[name], -999.0))
        || value(&["overflow"]) == Some("hidden")
            && ["height", "width", "max-height"].iter().any(|name| at_most(&[name], 1.0))
}
