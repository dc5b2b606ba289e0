"""Moving a whole mem0 export over."""

import json
from datetime import datetime, timedelta, timezone

import pytest

from memvouch import InvalidInputError
from support import PRIVILEGE

REFUND = "Was approved for a refund of $100"
UTC = timezone.utc


def record(text, user="ana", **more):
    return {"id": f"m{len(text)}", "memory": text, "user_id": user, "hash": "0", **more}


def test_owners_dates_expiry_ids_and_metadata_are_kept(store, ana):
    trial = record(
        "Is on a trial of the premium plan",
        created_at="2025-03-01T10:00:00-07:00",
        updated_at="2025-04-01T00:00:00",
        expiration_date="2999-01-31",
        agent_id="helper",
        categories=["billing"],
        metadata={"tier": 2, "shop": {"id": "a"}, "none": None},
    )
    from_node = {"memory": "Plays chess", "userId": "ben", "createdAt": "2024-05-06T00:00:00.000Z"}
    report = store.import_mem0({"results": [trial, from_node]})
    assert [it.outcome for it in report.decisions] == ["pending", "pending"]
    assert store.session("ana").recall("trial").memories == []

    ana.confirm(report.decisions[0].memory)
    [kept] = store.session("ana", role="support").recall("", tags=["category:billing"]).memories
    assert kept.said_at == datetime(2025, 4, 1, tzinfo=UTC)
    assert kept.expires_at == datetime(2999, 2, 1, tzinfo=UTC)
    assert kept.tags == [
        "agent_id:helper",
        "category:billing",
        "created_at:2025-03-01T10:00:00-07:00",
        f"id:{trial['id']}",
        "shop.id:a",
        "tier:2",
    ]
    [chess] = store.user("ben").confirm_imports()
    assert chess.memory.said_at == datetime(2024, 5, 6, tzinfo=UTC)


def test_nothing_is_dropped_without_a_word(store, caplog):
    metadata = {"card": "4111 1111 1111 1111", "note": "x" * 300}
    report = store.import_mem0(
        [
            record("Rents a boat", user=None),
            record("Had a voucher", expiration_date="2020-01-01"),
            record(" "),
            record("Keeps bees", created_at="last spring", metadata=metadata),
        ]
    )
    whys = sorted(it.why for it in report.left_out)
    assert whys == ["it had expired", "it has no owner", "it has no text"]
    assert [it.why.split(":")[0] for it in report.dropped] == ["created_at", "card", "note"]
    assert "4111" not in report.to_json()
    assert caplog.messages == ["importMem0 pending=1 left_out=3 dropped=3"]
    assert [it.why for it in store.import_mem0([record("Skis", None)]).left_out] == whys[1:2]


def test_a_bulk_confirmation_verifies_nothing_and_only_a_need_lasts(store, ana, tmp_path):
    export = tmp_path / "mem0.json"
    texts = [REFUND, "Is allergic to peanuts", PRIVILEGE]
    export.write_text(json.dumps({"results": [record(text) for text in texts]}), "utf-16")
    for _ in range(2):
        report = store.import_mem0(export, confirm=True)
        assert [it.outcome for it in report.decisions] == ["stored", "stored", "quarantined"]

    refund, allergy = ana.list().memories
    assert (refund.trust, refund.vouched_by, allergy.expires_at) == ("stated", "import", None)
    assert refund.expires_at < datetime.now(UTC) + timedelta(days=366)
    session = store.session("ana")
    assert session.recall("refund", purpose="high_impact").memories == []
    assert f"(imported, unchecked) {REFUND}" in session.context("my refund").prompt


def test_an_import_never_replaces_what_the_user_said(store, session, ana):
    session.observe("I live in Lisbon.", "typed")
    report = store.import_mem0([record("I live in Oslo.")], confirm=True)
    assert report.decisions[0].outcome == "pending"
    assert [record.text for record in ana.list().memories] == ["I live in Lisbon."]


@pytest.mark.parametrize("export", [{"data": 1}, [record("Skis"), record("Rows", "")], "none.json"])
def test_a_bad_export_imports_nothing(store, ana, export):
    with pytest.raises(InvalidInputError):
        store.import_mem0(export)
    assert ana.export() == []
