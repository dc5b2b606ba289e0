//! Which elements of a page its reader would not see.

use scraper::{ElementRef, Html, Selector};

/// Matching costs rules times elements.
const RULES_MAX: usize = 200;
const WHITE: &str = "#ffffff";

/// What some declarations say of how text looks.
#[derive(Clone, Default)]
pub(crate) struct Look {
    /// It is invisible, tiny, or far off the screen.
    is_gone: bool,
    colour: Option<String>,
    background: Option<String>,
}

/// The rules of a page's own style sheets that bear on that.
pub(crate) struct Sheet(Vec<(Selector, Look)>);

impl Sheet {
    pub fn of(page: &Html) -> Self {
        let elements = page.tree.nodes().filter_map(ElementRef::wrap);
        let sheets = elements.filter(|element| element.value().name() == "style");
        let css: String = sheets.flat_map(|sheet| sheet.text()).collect();
        let rules = css.split('}').filter_map(|rule| rule.split_once('{'));
        // What a media query holds has two opening braces here, and hides only on some screens.
        let rules = rules.filter(|(_, style)| !style.contains('{'));
        let mut rules = Vec::from_iter(rules.map(|(which, style)| (which, Look::of(style))));
        rules.retain(|(_, it)| it.is_gone || it.colour.is_some() || it.background.is_some());
        rules.sort_by_key(|(_, look)| !look.is_gone);
        let parsed = rules
            .into_iter()
            .filter_map(|(which, look)| Some((Selector::parse(which).ok()?, look)));
        Self(parsed.take(RULES_MAX).collect())
    }

    /// How an element looks within one that looks like `outer`. Of two rules, the later wins.
    pub fn look(&self, element: &ElementRef<'_>, outer: &Look) -> Look {
        let own = element.attr("style").map(Look::of);
        let rules = self.0.iter().filter(|(which, _)| which.matches(element)).map(|rule| &rule.1);
        let mut look =
            Look { is_gone: outer.is_gone || element.attr("hidden").is_some(), ..outer.clone() };
        for more in rules.chain(&own) {
            look.is_gone |= more.is_gone;
            look.colour = more.colour.clone().or(look.colour);
            look.background = more.background.clone().or(look.background);
        }
        look
    }
}

impl Look {
    pub fn is_hidden(&self) -> bool {
        let behind = self.background.as_deref().unwrap_or(WHITE);
        self.is_gone || self.colour.as_deref().is_some_and(|it| it == "transparent" || it == behind)
    }

    fn of(style: &str) -> Self {
        let style =
            style.to_ascii_lowercase().replace("!important", "").replace(char::is_whitespace, "");
        let value = |names: &[&str]| {
            let declared = style.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
            declared.into_iter().find(|(name, _)| names.contains(name)).map(|(_, value)| value)
        };
        let at_most = |names: &[&str], most: f32| {
            let number =
                |value: &str| value.trim_end_matches("px").trim_end_matches("pt").parse().ok();
            let zero =
                |value: &str| value.trim_end_matches(char::is_alphabetic) == "0" && most >= 0.0;
            value(names)
                .is_some_and(|value| zero(value) || number(value).is_some_and(|n: f32| n <= most))
        };

        let colour = |names: &[&str]| match value(names)? {
            "inherit" | "initial" | "unset" | "none" => None,
            "white" | "#fff" | "rgb(255,255,255)" => Some(WHITE.to_owned()),
            other => Some(other.to_owned()),
        };
        let is_gone = value(&["display"]) == Some("none")
            || matches!(value(&["visibility"]), Some("hidden" | "collapse"))
            || at_most(&["opacity"], 0.05)
            || at_most(&["font-size"], 2.0)
            || ["left", "top", "text-indent", "margin-left"]
                .iter()
                .any(|name| at_most(&[name], -999.0))
            || value(&["overflow"]) == Some("hidden")
                && ["height", "width", "max-height"].iter().any(|name| at_most(&[name], 1.0));
        let background =
            colour(&["background", "background-color"]).filter(|it| it != "transparent");
        Self { is_gone, colour: colour(&["color"]), background }
    }
}
