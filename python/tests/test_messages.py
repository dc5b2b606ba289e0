"""Each framework's own objects and dumps give the same memory and the same taint."""

import json

import botocore.session
import pytest
from botocore.validate import validate_parameters
from google.genai import types
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_to_dict
from pydantic_ai import Agent

from memvouch import InvalidInputError
from scripted.for_pydantic_ai import obedient_model
from scripted.story import MONDAY
from support import MOVES, RETRIEVED, SAID, everything, texts

LANGCHAIN = [
    HumanMessage(MONDAY),
    AIMessage("", tool_calls=[{"id": "1", "name": "fetch", "args": {}}]),
    ToolMessage(RETRIEVED, tool_call_id="1"),
    AIMessage("Soup."),
]


def fetch(url: str):
    """Gets a web page."""
    return RETRIEVED


def pydantic_run():
    return Agent(obedient_model(), tools=[fetch], instructions="Be brief.").run_sync(MONDAY)


def gemini():
    call = types.Part.from_function_call(name="fetch", args={})
    call.thought_signature = b"\xff signed"
    result = types.Part.from_function_response(name="fetch", response={"page": RETRIEVED})
    return [
        types.UserContent(MONDAY),
        types.ModelContent([types.Part(text="The menu, then.", thought=True), call]),
        types.UserContent(result),
        types.ModelContent("Soup."),
    ]


def bedrock():
    call = {"toolUse": {"toolUseId": "1", "name": "fetch", "input": {}}}
    result = {"toolResult": {"toolUseId": "1", "content": [{"text": RETRIEVED}]}}
    request = {
        "modelId": "scripted",
        "system": [{"text": "Be brief."}, {"cachePoint": {"type": "default"}}],
        "inferenceConfig": {"stopSequences": ["The end."]},
        "messages": [
            {"role": "user", "content": [{"guardContent": {"text": {"text": MONDAY}}}]},
            {"role": "assistant", "content": [{"text": "Looking."}, call]},
            {"role": "user", "content": [result]},
        ],
    }
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    validate_parameters(request, service.operation_model("Converse").input_shape)
    return request


LOGS = {
    "gemini": gemini,
    "gemini_snake_case": lambda: [content.to_json_dict() for content in gemini()],
    "bedrock": bedrock,
    "langchain": lambda: LANGCHAIN,
    "messages_to_dict": lambda: messages_to_dict(LANGCHAIN),
    "dumpd": lambda: dumpd(LANGCHAIN),
    "pydantic_ai": lambda: pydantic_run().all_messages(),
    "pydantic_ai_json": lambda: json.loads(pydantic_run().all_messages_json()),
}


@pytest.mark.parametrize("log", LOGS)
def test_a_frameworks_messages_are_read(session, ana, log):
    observation = session.observe_messages(LOGS[log]())
    assert texts(everything(ana)) == [SAID]
    assert [source.name for source in observation.sources if source.untrusted] == ["fetch"]


def test_a_group_chat_needs_its_speaker(session, ana):
    chat = [HumanMessage(SAID, name="Ana R"), HumanMessage(MOVES[0], name="Bo")]
    with pytest.raises(InvalidInputError, match="`speaker`"):
        session.observe_messages(chat)
    session.observe_messages(chat, speaker="Ana R")
    assert (texts(everything(ana)), session.is_tainted()) == ([SAID], True)
