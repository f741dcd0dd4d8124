"""A preference said to real agents reaches another one in another project, until it is vetoed."""

from __future__ import annotations

import unittest
from typing import Any

from mock_model import Script
from test_handoff import headless
from test_learning import TURNS, model
from world import World, eventually, nonce


class Twin(unittest.TestCase):
    def setUp(self) -> None:
        # Its own, since the other scenarios count on one project.
        self.world = World(port=4174)
        for name in ["merlin", "osprey"]:
            self.enter(name)
            self.world.project.mkdir()
            (self.world.project / "package.json").write_text(f'{{"name": "{name}"}}\n')
            self.world.run("git", "init", "--quiet")
        self.world.hangar("scan", str(self.world.project.parent), "--save")
        self.world.hangar("hooks", "--install", "--agent", "claude")
        self.world.hangar("twin", "permit", "--yes")
        for agent in TURNS:
            self.world.hangar("memory", "allow", agent, "twin", "--all", "--yes")

    def enter(self, project: str) -> None:
        self.world.project = self.world.project.parent / project

    def until(self, key: str, wanted: Any) -> None:
        eventually(lambda: self.world.get("twin")[key] == wanted, lambda: self.world.get("twin"))

    def study(self, command: str, found: list[Any]) -> None:
        with model({"candidates": found}) as (url, _):
            self.world.hangar("ai", "connect", "compatible", "--base-url", url, "--model", "mock")
            eventually(lambda: bool(self.world.get("spend")["machines"]), lambda: "no model")
            self.world.hangar("twin", command, "--yes")

    def learn(self, said: str, criterion: str) -> None:
        self.study("observe", [{"text": "early returns", "quotes": [said], "topic": "backend"}])
        cites = [it["id"] for it in self.world.hangar("twin", "observations")["items"]]
        self.study("synthesise", [{"text": criterion, "cites": cites}])

    def test_three_conversations_teach_an_agent_elsewhere_and_a_copy_is_not_one(self) -> None:
        said, criterion = "I always want early returns", f"Prefer early returns, {nonce()}"

        def reaches_osprey() -> bool:
            self.enter("osprey")
            return criterion in self.world.requests("claude", Script(), ["-p", "hi"])

        self.enter("kestrel")
        self.world.requests("codex", Script(), ["exec", said])
        self.enter("merlin")
        self.world.requests("gemini", Script(), ["-p", said])
        (original,) = [
            it for it in self.world.hangar("handoff")["items"] if it["agent"] == "gemini"
        ]
        copy = self.world.hangar("handoff", original["id"], "--to", "codex")
        self.world.requests("codex", Script(), headless(copy["resume"], said))
        self.until("turns", 2)
        self.learn(said, criterion)
        self.assertFalse(reaches_osprey())

        self.enter("kestrel")
        self.world.requests("claude", Script(), ["-p", said])
        self.until("turns", 3)
        self.learn(said, criterion)
        (published,) = self.world.hangar("twin", "list")["items"]
        self.assertEqual(published["support"]["conversations"], 3)
        self.assertTrue(reaches_osprey())

        file = self.world.home / ".hangar" / "TASTE.md"
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if criterion not in line))
        self.assertFalse(reaches_osprey())
