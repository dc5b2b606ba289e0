//! The extension module of Memvouch's Python package.
