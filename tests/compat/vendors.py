"""What each vendor's API demands of a conversation, which the mock model does not check."""

from __future__ import annotations

import json
import re
from typing import Any, Iterator

# The strictest of the vendors' rules for each.
NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_-]{0,63}")
CALL_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")

# A role or "call" or "result"; a call's id; and the text.
Item = tuple[str, str, str]


def call(call_id: str, name: str, arguments: Any) -> Item:
    assert CALL_ID.fullmatch(call_id), call_id
    assert NAME.fullmatch(name), name
    assert isinstance(arguments, dict), arguments
    return ("call", call_id, json.dumps(arguments))


def blocks(content: Any) -> Any:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def anthropic(body: Any) -> Iterator[Item]:
    for message in body["messages"]:
        for block in blocks(message["content"]):
            if block["type"] == "tool_use":
                assert message["role"] == "assistant"
                yield call(block["id"], block["name"], block["input"])
            elif block["type"] == "tool_result":
                assert message["role"] == "user"
                yield ("result", block["tool_use_id"], json.dumps(block["content"]))
            elif block["type"] == "text":
                assert block["text"].strip(), "a text block is empty"
                yield (message["role"], "", block["text"])


def responses(body: Any) -> Iterator[Item]:
    for item in body["input"]:
        if item["type"] == "function_call":
            yield call(item["call_id"], item["name"], json.loads(item["arguments"]))
        elif item["type"] == "function_call_output":
            yield ("result", item["call_id"], json.dumps(item["output"]))
        elif item["type"] == "message":
            for part in item["content"]:
                assert (part["type"] == "output_text") == (item["role"] == "assistant"), item
                yield (item["role"], "", part["text"])


def chat(body: Any) -> Iterator[Item]:
    for message in body["messages"]:
        if message["role"] == "tool":
            yield ("result", message["tool_call_id"], message["content"])
            continue
        for block in blocks(message["content"] or None):
            yield (message["role"], "", block["text"])
        for asked in message.get("tool_calls", []):
            assert len(asked["id"]) <= 40, asked["id"]
            function = asked["function"]
            yield call(asked["id"], function["name"], json.loads(function["arguments"]))


def gemini(body: Any) -> Iterator[Item]:
    names = {}
    for content in body["contents"]:
        assert content["parts"], "a turn has no part"
        for part in content["parts"]:
            if asked := part.get("functionCall"):
                assert content["role"] == "model"
                names[asked["id"]] = asked["name"]
                yield call(asked["id"], asked["name"], asked["args"])
            elif answer := part.get("functionResponse"):
                assert (content["role"], answer["name"]) == ("user", names[answer["id"]])
                yield ("result", answer["id"], json.dumps(answer["response"]))
            else:
                yield ("assistant" if content["role"] == "model" else "user", "", part["text"])


def conversation(request: Any) -> list[Item]:
    """One logged request's turns. Each call must have an id of its own, and then its result."""
    read = {reader.__name__: reader for reader in (anthropic, responses, chat, gemini)}
    items = list(read[request["api"]](request["body"]))
    calls = [call_id for kind, call_id, _ in items if kind == "call"]
    assert len(set(calls)) == len(calls), calls
    assert [call_id for kind, call_id, _ in items if kind == "result"] == calls
    for (kind, call_id, _), following in zip(items, items[1:]):
        assert kind != "call" or following[:2] == ("result", call_id), following
    return items
