//! The receipts of the user's forgets.

use maud::{Markup, html};
use memvouch::{Error, Receipt, Result};

use crate::{
    reply::{Page, Reply},
    request::link,
    view::{
        paging::{PAGE_SIZE, Paging},
        parts::{panel, table},
        sections::{DATA, MEMORY},
    },
    visit::Visit,
    words::count,
};

pub fn address(receipt: &Receipt) -> String {
    link("/data/receipt", &[("signature", &receipt.signature)])
}

fn named(visit: &Visit) -> Result<Receipt> {
    let mut receipts = visit.user()?.receipts()?.into_iter();
    let found = receipts.find(|receipt| visit.get("signature") == Some(&receipt.signature));
    found.ok_or_else(|| Error::NotFound("there is no such receipt".into()))
}

fn json(receipt: &Receipt) -> String {
    serde_json::to_string_pretty(receipt).expect("a receipt is plain data")
}

pub fn list(visit: &Visit) -> Result<Markup> {
    let (receipts, paging) = (visit.user()?.receipts()?, Paging::new(visit, PAGE_SIZE)?);
    let rows = html! { @for receipt in paging.of(&receipts) { tr {
        td.tight { (visit.clock.exact(receipt.at)) }
        td.wide { (count(receipt.records.len(), "record")) }
        td.tight { a.button.small href=(address(receipt)) { "Receipt" } }
    } } };
    Ok(html! { @if !receipts.is_empty() {
        (panel("Receipts", table("Receipts", &["When", "Erased", "Go to"], rows)))
        (paging.links(receipts.len()))
    } })
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let receipt = named(visit)?;
    let lead = html! {
        "Erased " (count(receipt.records.len(), "record")) " on " (visit.clock.exact(receipt.at))
        ". The agent cannot bring the words back, though you can say them again."
    };
    let download = link("/data/receipt/download", &[("signature", &receipt.signature)]);
    let tools = html! { a.button href=(download) { (DATA.icon) "Download the receipt" } };
    Ok(Page::new(DATA, "Forgotten").lead(lead).tools(tools).body(html! {
        (panel("Receipt", html! { .padded.stack {
            p.quiet {
                "It holds none of your words. Its signature is an HMAC, so only someone with this \
                store's key can check it."
            }
            pre { (json(&receipt)) }
        } }))
        p { a.button.primary href=(MEMORY.address) { "Back to my memory" } }
    }))
}

pub fn download(visit: &Visit) -> Result<Reply> {
    let receipt = named(visit)?;
    let name = visit.clock.format(receipt.at, "receipt-%Y-%m-%d-%H%M%S.json");
    Ok(Reply::Download { name, media_type: "application/json", body: json(&receipt) })
}
