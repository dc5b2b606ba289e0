//! `space`: running a space.

use std::io::{self, Write};

use memvouch::{DEFAULT, DocumentInfo, Filter, Result, Space, SpaceInfo, SpaceSettings, reveal};
use serde_json::json;

use crate::{
    Exit, Global,
    ask::Caution,
    output::{BOLD, DIM, withheld},
    recovery::report::{self, carry_out, if_any_change},
    wording::{self, count, write_field, write_records},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// The tenant
    #[arg(long, global = true, default_value = DEFAULT)]
    tenant: String,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the spaces. This is the default
    List,
    /// Make a space, or set its members and rules. What is left out stays as it is
    #[command(alias = "create")]
    Set {
        name: String,
        /// All of its members, with commas between them
        #[arg(long, value_delimiter = ',', value_name = "USERS")]
        members: Option<Vec<String>>,
        /// How many members must confirm a shared memory, its sharer included [default: 2]
        #[arg(long)]
        approvals: Option<usize>,
        /// The only writers whose documents it takes, with commas between them. Give none for anyone
        #[arg(long, value_delimiter = ',', num_args = 0..=1)]
        writers: Option<Vec<String>>,
    },
    /// Add a member
    Add { name: String, user: String },
    /// Remove a member, at once. What they shared stays
    Remove { name: String, user: String },
    /// Show its members, shared memories, notes and documents
    Show { name: String },
    /// Erase a document, or else the whole space
    Delete {
        name: String,
        /// Only the document with this name
        #[arg(long, value_name = "NAME")]
        document: Option<String>,
        #[command(flatten)]
        caution: Caution,
    },
}

impl Arguments {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let existing = |name: &str| global.open_required()?.space(&self.tenant, name);
        let info = match self.action.unwrap_or(Action::List) {
            Action::List => return list(global, &self.tenant),
            Action::Show { name } => return show(global, &existing(&name)?),
            Action::Delete { name, document, caution } => {
                let space = existing(&name)?;
                let report = match document {
                    Some(name) => {
                        carry_out(&caution, |run| space.remove_document(&name, run), if_any_change)
                    }
                    None => carry_out(
                        &caution,
                        |run| space.delete(run),
                        |_| {
                            Ok(Some(format!(
                                "erase the space {} and all that it holds",
                                reveal(&name)
                            )))
                        },
                    ),
                };
                return report::show(global, &report?);
            }
            Action::Add { name, user } => existing(&name)?.add_member(&user)?,
            Action::Remove { name, user } => existing(&name)?.remove_member(&user)?,
            Action::Set { name, members, approvals, writers } => {
                let mut settings = SpaceSettings::default();
                (settings.members, settings.approvals, settings.writers) =
                    (members, approvals, writers);
                global.open()?.space(&self.tenant, &name)?.configure(&settings)?
            }
        };
        global.show(&info, |out| write_info(out, &info)).map(|()| Exit::Done)
    }
}

fn list(global: &Global, tenant: &str) -> Result<Exit> {
    let spaces = global.open_to_read()?.reviewer(tenant)?.spaces()?;
    global.show(&json!({ "spaces": spaces }), |out| match spaces.is_empty() {
        true => {
            writeln!(out, "There are no spaces. Make one: memvouch space set NAME --members A,B")
        }
        false => spaces.iter().try_for_each(|space| write_info(out, space)),
    })?;
    Ok(Exit::Done)
}

fn show(global: &Global, space: &Space) -> Result<Exit> {
    let (info, listing, documents) =
        (space.info()?, space.list(&Filter::default())?, space.documents()?);
    let all = json!({
        "space": info, "shared": listing.memories, "notes": listing.notes, "documents": documents,
    });
    global.show(&all, |out| {
        write_info(out, &info)?;
        write_records(out, "Shared", &listing.memories)?;
        write_records(out, "Notes (nobody vouches for these)", &listing.notes)?;
        if !documents.is_empty() {
            writeln!(out, "{BOLD}Documents{BOLD:#}")?;
        }
        documents.iter().try_for_each(|document| write_document(out, document))
    })?;
    Ok(withheld(listing.withheld))
}

fn write_info(out: &mut dyn Write, info: &SpaceInfo) -> io::Result<()> {
    writeln!(out, "{BOLD}Space {}{BOLD:#}", reveal(&info.name))?;
    write_field(out, "members", wording::list(&info.members))?;
    write_field(out, "approvals", info.approvals)?;
    let listed = (!info.writers.is_empty()).then(|| wording::list(&info.writers));
    write_field(out, "writers", listed.unwrap_or_else(|| "anyone".into()))
}

fn write_document(out: &mut dyn Write, document: &DocumentInfo) -> io::Result<()> {
    let state = match (document.revoked, document.held) {
        (true, _) => "revoked".to_owned(),
        (_, 0) => count(document.chunks, "chunk"),
        (_, held) => format!("{}, {held} held", count(document.chunks, "chunk")),
    };
    let [id, name, writer] = [&document.id, &document.name, &document.writer].map(|it| reveal(it));
    writeln!(out, "  {DIM}{id}{DIM:#}  {name}  {DIM}by {writer}; {state}{DIM:#}")
}
