//! Line icons on a 24-unit grid.

use maud::{Markup, Render, html};

#[derive(Clone, Copy)]
pub struct Icon(&'static str);

pub const SHIELD: Icon =
    Icon("M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM8.8 12l2.3 2.3 4.2-4.6");
pub const BOOKMARK: Icon = Icon("M7 4h10a1 1 0 0 1 1 1v15l-6-4-6 4V5a1 1 0 0 1 1-1z");
pub const INBOX: Icon = Icon("M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5");
pub const FORK: Icon = Icon("M12 20v-7L5 5M12 13l7-8M5 10V5h5M19 10V5h-5");
pub const HOURGLASS: Icon = Icon("M6 4h12M6 20h12M8 4v3l4 5-4 5v3M16 4v3l-4 5 4 5v3");
pub const CLOCK: Icon = Icon("M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 8v4l3 2");
pub const DOWNLOAD: Icon = Icon("M12 4v11M8 11l4 4 4-4M5 19h14");
pub const BARS: Icon = Icon("M4 20h16M7 16v-5M12 16V5M17 16V9");
pub const LOCK: Icon = Icon("M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3");
pub const BELL: Icon = Icon("M5 17l1.5-2.5V10a5.5 5.5 0 0 1 11 0v4.5L19 17zM10 20h4");
pub const TREE: Icon = Icon("M9 4h6v5H9zM3 15h6v5H3zM15 15h6v5h-6zM12 9v3M6 15v-3h12v3");
pub const FLAG: Icon = Icon("M6 21V4h12l-3 4.5 3 4.5H6");
pub const REWIND: Icon = Icon("M4 5v5h5M4.5 10a8 8 0 1 1 .5 6M12 8v4l3 2");
pub const SEARCH: Icon = Icon("M11 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM16 15.5l4 4.5");
pub const SPEECH: Icon = Icon("M5 5h14v11h-8l-4 4v-4H5z");
pub const PEOPLE: Icon = Icon(
    "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM3 19a6 5 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 14.5a5 5 0 0 1 3 4.5",
);
pub const MENU: Icon = Icon("M4 7h16M4 12h16M4 17h16");

impl Render for Icon {
    fn render(&self) -> Markup {
        html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(self.0) {} } }
    }
}
