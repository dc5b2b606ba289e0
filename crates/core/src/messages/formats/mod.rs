//! The formats whose messages have a shape of their own, and not just their blocks.

pub(super) mod chatgpt;
pub(super) mod claude_ai;
pub(super) mod claude_code;
pub(super) mod langchain;
pub(super) mod pydantic_ai;
