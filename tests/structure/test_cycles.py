from pathlib import Path

import pytest
from cycles import report

CRATES = sorted((Path(__file__).parents[2] / "crates").glob("*/src"))


@pytest.mark.parametrize("source", CRATES, ids=lambda source: source.parent.name)
def test_no_crate_has_an_import_cycle(source):
    assert report([source]) == []


@pytest.mark.parametrize(
    ("b", "cyclic"),
    [
        ("use crate::{c::{self as d}, a::{x::A}};", True),
        ("use crate::Renamed;", True),
        ("fn f() { super::a::x::g() }", True),
        ("use crate::a; fn f() { a::y::h() }", True),
        ("use crate::a::x::*; fn f(_: A) {}", True),
        ('// crate::a::x::A\nconst T: &str = "use crate::a::x::A;";', False),
        ("#[cfg(test)]\nmod tests {\n    use crate::a::x::A;\n}", False),
        ("use crate::c::C;", False),
    ],
)
def test_a_cycle_is_found_however_it_is_written(tmp_path, b, cyclic):
    files = {
        "lib.rs": "mod a; mod b; mod c; pub use a::x::A as Renamed;",
        "a/mod.rs": "pub mod x; pub mod y;",
        "a/x.rs": "use crate::b::B;\npub struct A;\npub fn g() {}",
        "a/y.rs": "pub fn h() {}",
        "b.rs": f"pub struct B;\n{b}",
        "c.rs": "pub struct C;",
    }
    (tmp_path / "a").mkdir()
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    assert bool(report([tmp_path])) == cyclic
