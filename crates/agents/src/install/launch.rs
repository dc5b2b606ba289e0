//! How a client starts Memvouch.

/// How a client is to start Memvouch.
pub struct Launch {
    /// The path of the `memvouch` command.
    pub program: String,
    /// The flags that name the store, the policy and the person.
    pub flags: Vec<String>,
    /// Whether the hook is to count a prompt as typed when nothing shows who wrote it.
    pub assume_typed: bool,
}

const ASSUME_TYPED: &str = "--assume-typed";

impl Launch {
    pub(super) fn server_arguments(&self) -> Vec<String> {
        [&["mcp".to_owned()], &self.flags[..]].concat()
    }

    pub(super) fn hook_words(&self, client: &str) -> Vec<String> {
        let command = [self.program.as_str(), "hook", client].map(str::to_owned);
        let assume = self.assume_typed.then(|| ASSUME_TYPED.to_owned());
        command.into_iter().chain(self.flags.clone()).chain(assume).collect()
    }

    /// The launch that a settings file has, given the words after its subcommand.
    pub(super) fn found(program: &str, mut flags: Vec<String>) -> Self {
        let assume_typed = flags.pop_if(|last| last == ASSUME_TYPED).is_some();
        Self { program: program.to_owned(), flags, assume_typed }
    }
}
