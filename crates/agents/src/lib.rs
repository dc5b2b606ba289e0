//! Memvouch for coding agents: MCP, hooks, scan and import.
