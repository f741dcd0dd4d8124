"""A real agent holds a conversation, Hangar hands it off, and each of the others resumes it."""

from __future__ import annotations

import json
import shlex
import unittest
from dataclasses import replace
from typing import Any

import test_hooks as drivers
from mock_model import Script
from vendors import conversation
from world import nonce, world

AGENTS = ["claude", "codex", "gemini", "opencode"]


def headless(resume: str, prompt: str) -> list[str]:
    """The printed command's arguments, for one turn with nobody at the terminal."""
    program, *arguments = shlex.split(resume)
    return {
        "claude": [*arguments, "-p", prompt],
        "codex": ["exec", *arguments, prompt],
        "gemini": [*arguments, "-p", prompt],
        "opencode": ["run", *arguments, prompt],
    }[program]


class Scenarios:
    """Each subclass is a source."""

    driver: Any

    def compact(self, summary: str) -> None:
        """Has the agent compact its conversation into `summary`."""
        raise NotImplementedError

    def setUp(self) -> None:
        self.world = world()
        self.world.forget_agents()
        self.name = self.driver.name
        self.prompt, self.file, self.reply = nonce(), nonce(), nonce()
        script = self.driver.writing(str(self.world.project / self.file))
        self.say(self.driver.turn(self.prompt), replace(script, text=self.reply))
        self.turns = [
            ("user", self.prompt),
            ("call", self.file),
            ("result", ""),
            ("assistant", self.reply),
        ]
        self.source = self.world.hangar("handoff")["items"][0]["id"]

    def say(self, turn: list[str], script: Script) -> None:
        self.world.requests(self.name, script, turn)

    def go_on(self, script: Script) -> None:
        prompt = nonce()
        self.say(self.driver.resumed_turn(prompt), script)
        self.turns.append(("user", prompt))

    def assert_resumed_by_the_others(self, *arguments: str) -> None:
        for target in set(AGENTS) - {self.name}:
            if target == "opencode":
                # This makes its database, and shows which model it uses.
                self.world.requests(target, Script(), ["run", "hello"])
            resume = self.world.hangar("handoff", *arguments, "--to", target)["resume"]
            prompt = nonce()
            sent = self.world.requests(target, Script(), headless(resume, prompt)).splitlines()
            request = json.loads(max((line for line in sent if prompt in line), key=len))
            items = conversation(request)
            rest = iter(items)
            for kind, words in [("user", "[Hangar]"), *self.turns, ("user", prompt)]:
                is_there = any(item[0] == kind and words in item[2] for item in rest)
                assert is_there, f"{target} lacks {kind} {words} in {[it[2][-80:] for it in items]}"

    def test_goes_on_whole(self) -> None:
        self.assert_resumed_by_the_others(self.source)

    def test_goes_on_after_a_compaction(self) -> None:
        summary = nonce()
        self.compact(summary)
        self.turns.append(("user", summary))
        self.go_on(Script())
        carried = self.world.hangar("handoff", "--to", "bundle", "--dry-run")["carried"]
        assert carried["summaries"] == 1, carried
        self.assert_resumed_by_the_others(self.source)

    def test_goes_on_from_a_digest_and_the_last_turns(self) -> None:
        self.turns = [("user", self.prompt)]
        last = nonce()
        script = self.driver.writing(str(self.world.project / last))
        self.go_on(replace(script, text=last))
        self.turns += [("call", last), ("result", ""), ("assistant", last)]
        self.assert_resumed_by_the_others(self.source, "--tier", "compact", "--keep-turns", "2")

    def test_goes_on_from_a_bundle_without_its_source(self) -> None:
        bundle = str(self.world.project.with_name(f"{nonce()}.json"))
        self.world.hangar("handoff", "--to", "bundle", "--out", bundle)
        self.world.forget_agents()
        self.assert_resumed_by_the_others("--from", bundle)


class FromClaudeCode(Scenarios, unittest.TestCase):
    driver = drivers.ClaudeCode()

    def compact(self, summary: str) -> None:
        self.say(self.driver.resumed_turn("/compact"), Script(text=summary))


class FromCodex(Scenarios, unittest.TestCase):
    driver = drivers.Codex()

    def compact(self, summary: str) -> None:
        self.go_on(Script(input_tokens=250_000))
        self.say(self.driver.resumed_turn("go on"), Script(text=summary))


class FromGemini(Scenarios, unittest.TestCase):
    driver = drivers.Gemini()

    def compact(self, summary: str) -> None:
        # It keeps a summary only if that is shorter than what it replaces.
        for _ in range(2):
            self.go_on(Script(text=" ".join(nonce() for _ in range(400))))
        file = self.world.home / ".gemini" / "settings.json"
        settings = file.read_text()
        eager = {"model": {"compressionThreshold": 0.00001}}
        file.write_text(json.dumps(json.loads(settings) | eager))
        snapshot = f"<state_snapshot>{summary}</state_snapshot>"
        self.say(self.driver.resumed_turn("go on"), Script(text=snapshot))
        file.write_text(settings)


class FromOpenCode(Scenarios, unittest.TestCase):
    driver = drivers.OpenCode()

    def compact(self, summary: str) -> None:
        write = self.driver.writing(str(self.world.project / nonce()))
        self.go_on(replace(write, text=summary, input_tokens=199_000))
