//! Long-term memory for AI agents that a web page, an email or a tool result cannot poison.
