import pytest

from memvouch import InvalidInputError, NotFoundError
from memvouch.langgraph import MemvouchRetriever

NAME = "équipe/1 ?"


@pytest.fixture
def team(store):
    space = store.space(NAME)
    space.configure(members=["ana", "ben"])
    return space


def test_a_memory_is_shared_once_another_member_confirms_it(store, team, ana):
    offer = ana.share(ana.remember("We deploy on Thursdays.").memory, NAME).memory
    session, ben = store.session("ben", spaces=[NAME]), store.user("ben")
    assert session.recall("deploy").shared == []
    [waiting] = ben.shared(NAME, "pending").memories
    assert ben.confirm(waiting).outcome == "stored"
    assert [record.id for record in session.recall("deploy").shared] == [offer.id]

    assert [space.name for space in ben.spaces()] == [NAME]
    team.remove_member("ben")
    with pytest.raises(NotFoundError):
        ben.shared(NAME)
    assert ana.withdraw(offer).changes[0].space == NAME
    assert team.list().memories == []


def test_a_retriever_cites_its_chunks_and_taints_the_session(store, team, tmp_path):
    page = tmp_path / "help.md"
    page.write_text("# Refunds\n\nRefunds are paid within 14 days.")
    assert team.index(page, writer="docs", version="1").embedded == 1
    assert not team.index(page, writer="docs", version="1").changed
    team.index("https://forum.example/7", "Parcels go by rail.")
    with pytest.raises(InvalidInputError):
        team.index("https://forum.example/8")

    session = store.session("ana", spaces=[NAME])
    [hit] = MemvouchRetriever(session=session, k=1).invoke("How long do refunds take?")
    assert "14 days" in hit.page_content
    cited = {"source": str(page), "writer": "docs", "version": "1", "place": "Refunds"}
    assert cited.items() <= hit.metadata.items()
    assert session.is_tainted()
    team.remove_document(str(page))
    assert [document.writer for document in team.documents()] == ["forum.example"]
