"""A sentence typed to one real agent reaches another, and each agent can serve as the model."""

from __future__ import annotations

import json
import os
import shlex
import threading
import unittest
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

from mock_model import MockServer, Script
from world import HANGAR, NPM_PREFIX, RUN_AGENT, eventually, nonce, world

TURNS = {
    "claude": ["-p"],
    "codex": ["exec"],
    "gemini": ["-p"],
    "opencode": ["run"],
}


@contextmanager
def model(answer: Any) -> Iterator[tuple[str, Path]]:
    """A model that always gives this JSON: its address, and its log."""
    log = world().home / f"{nonce()}.jsonl"
    log.touch()
    with MockServer(0, log, Script(text=json.dumps(answer))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", log
        finally:
            server.shutdown()


class Learning(unittest.TestCase):
    def setUp(self) -> None:
        self.world = world()
        self.world.forget_agents()
        self.addCleanup(self.world.hangar, "ai", "disconnect")

    def allow(self, agent: str, grant: str) -> None:
        self.world.hangar("memory", "allow", agent, grant, "--all", "--yes")
        self.addCleanup(self.world.hangar, "memory", "revoke", agent)

    def unread(self) -> Any:
        return self.world.hangar("memory", "extract", "--dry-run")["records"]

    def until_connected(self, provider: str) -> None:
        def providers() -> list[str]:
            return [it["provider"] for it in self.world.get("spend")["machines"]]

        eventually(lambda: providers() == [provider], providers)

    def test_a_typed_rule_reaches_another_agents_first_turn(self) -> None:
        self.world.hangar("hooks", "--install", "--agent", "claude")
        rules = {name: f"Keep {nonce()} append-only until {nonce()} ends" for name in TURNS}
        reply = nonce()
        for name, rule in rules.items():
            self.allow(name, "extract")
            self.world.requests(name, Script(text=reply), [*TURNS[name], rule])
        eventually(lambda: self.unread() == len(rules), self.unread)

        found = [{"text": rule, "quotes": [rule]} for rule in rules.values()]
        with model({"candidates": found}) as (url, log):
            self.world.hangar("ai", "connect", "compatible", "--base-url", url, "--model", "mock")
            self.until_connected("compatible")
            self.world.hangar("memory", "extract", "--yes")
        (request,) = log.read_text().splitlines()
        material = json.loads(request)["body"]["messages"][1]["content"]
        self.assertEqual(material.count('author="developer"'), len(rules))
        self.assertNotIn(reply, request)

        waiting = {it["text"]: it["id"] for it in self.world.hangar("approvals", "list")}
        self.assertLessEqual(set(rules.values()), set(waiting))
        self.world.hangar("approvals", "approve", waiting[rules["codex"]])
        self.addCleanup(self.world.hangar, "notes", "discard", waiting[rules["codex"]])
        sent = self.world.requests("claude", Script(), ["-p", "hi"])
        self.assertIn(rules["codex"], sent)
        self.assertNotIn(rules["gemini"], sent)

    def test_each_agent_serves_as_the_model_with_its_tools_off(self) -> None:
        said = "A bird of prey that hovers over its catalog."
        programs = {
            "claude-code": ("claude", "claude", set()),
            # These only talk to the user, or fail without the host that Hangar switches off.
            "codex": ("codex", "codex", {"exec", "wait", "request_user_input_async",
                                         "send_message_to_user_async"}),
            "gemini-cli": ("gemini", "gemini", set()),
            "opencode": ("opencode", "opencode", set()),
        }
        for provider, (agent, command, harmless) in programs.items():
            with self.subTest(provider), model({"description": said}) as (url, log):
                self.allow(agent, "extract")
                path = f"{self.launcher(command, agent, url).parent}:{os.environ['PATH']}"
                self.world.run(HANGAR, "ai", "connect", provider, PATH=path)
                self.until_connected(provider)
                self.assertEqual(self.world.hangar("describe", "kestrel", "--force")["text"], said)
                (request,) = log.read_text().splitlines()
                self.assertLessEqual(tools_in(json.loads(request)["body"]), harmless)
        self.assertEqual(self.world.hangar("handoff")["items"], [])
        self.assertEqual(self.unread(), 0)

    def launcher(self, command: str, agent: str, url: str) -> Path:
        """The agent under its usual name, tied to the mock."""
        file = self.world.home / "launchers" / command
        file.parent.mkdir(exist_ok=True)
        start = shlex.join([
            "env", f"HOME={self.world.home.parent}", f"AGENTS_NPM_PREFIX={NPM_PREFIX}",
            str(RUN_AGENT), agent, str(self.world.home),
        ])
        file.write_text(f'#!/bin/sh\nexec {start} "$PWD" {url} "$@"\n')
        file.chmod(0o755)
        return file


def tools_in(value: Any, is_offer: bool = False) -> set[str]:
    """The names of the tools that a request offers, in any vendor's form."""
    if isinstance(value, list):
        return {name for item in value for name in tools_in(item, is_offer)}
    if not isinstance(value, dict):
        return set()
    if is_offer and "name" in value and "tools" not in value:
        return {value["name"]}
    return {name for key, it in value.items() for name in tools_in(it, is_offer or key == "tools")}
