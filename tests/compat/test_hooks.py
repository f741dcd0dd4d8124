"""The real agent programs, set up by `hangar hooks --install` and driven by a mock model."""

from __future__ import annotations

import json
import sqlite3
import subprocess
import unittest
from contextlib import closing
from dataclasses import replace
from typing import Any

from mock_model import Script
from world import NPM_PREFIX, RUN_AGENT, eventually, nonce, world


class Scenarios:
    """What every agent must do. Each subclass says how to drive one."""

    name: str
    # What its record can show of an offer that arrived whole.
    receipt = "full"

    def turn(self, prompt: str) -> list[str]:
        """The arguments for one turn in which it may edit files."""
        raise NotImplementedError

    def resumed_turn(self, prompt: str) -> list[str]:
        raise NotImplementedError

    def writing(self, file: str) -> Script:
        raise NotImplementedError

    def session(self) -> str:
        """The id of the only session in its store."""
        raise NotImplementedError

    def trust_hooks(self) -> None:
        """Stands for the owner's answer, where the agent asks whether to trust a hook."""

    def setUp(self) -> None:
        self.world = world()
        self.world.forget_agents()
        self.world.hangar("memory", "allow", self.name, "capture", "--all", "--yes")
        self.earlier: set[str] = set()
        self.earlier = {offer["id"] for offer in self.offers()}
        self.hooks("--install")
        self.trust_hooks()
        assert self.hooks("--status")["state"] == "installed"

    def hooks(self, action: str) -> Any:
        return self.world.hangar("hooks", action, "--agent", self.name)["items"][0]

    def requests(self, turn: list[str], script: Script = Script()) -> list[str]:
        """Those of the conversation itself, which offer tools, and not those for a title."""
        sent = self.world.requests(self.name, script, turn).splitlines()
        return [request for request in sent if '"tools": [{' in request]

    def offers(self) -> list[Any]:
        """Those of this test, the oldest first."""
        items = self.world.get("memory/deliveries?limit=500")["items"]
        return [offer for offer in reversed(items) if offer["id"] not in self.earlier]

    def assert_receipts(self, *events: str) -> None:
        assert [offer["event"] for offer in self.offers()] == list(events), self.offers()
        eventually(
            lambda: all(offer["reception"] == self.receipt for offer in self.offers()), self.offers
        )

    def test_has_an_approved_note_in_its_first_request(self) -> None:
        misses = self.hooks("--status")["misses"]
        before = self.world.hangar("memory", "status")["receipts"][self.receipt]
        sent = self.requests(self.turn("hello"))
        assert len(sent) == 1, "it took more than one request"
        assert self.world.approved in sent[0], f"the note did not arrive: {sent[0][-1500:]}"
        assert self.world.waiting not in sent[0], "a note arrived that nobody has approved"
        assert self.world.sleeping not in sent[0], "a sleeping note arrived without an edit"
        self.assert_receipts("start")
        assert self.world.hangar("memory", "status")["receipts"][self.receipt] > before
        assert self.hooks("--status")["misses"] == misses

    def test_gets_a_sleeping_note_with_an_edit(self) -> None:
        file = self.world.project / "db" / "1.sql"
        sent = self.requests(self.turn("hello"), self.writing(str(file)))
        assert file.exists(), "the edit was not made"
        assert self.world.sleeping not in sent[0] and self.world.sleeping in sent[-1]
        self.assert_receipts("start", "edit")

    def test_gets_a_new_note_when_it_resumes(self) -> None:
        prompt, word = nonce(), nonce()
        self.requests(self.turn(prompt))
        note = self.world.hangar("notes", "add", f"The staging host is {word}")
        try:
            sent = self.requests(self.resumed_turn("go on"))
        finally:
            self.world.hangar("notes", "discard", note["id"])
        assert word in sent[0], "the new note did not arrive"
        assert prompt in sent[0], "the earlier prompt was lost"
        self.assert_receipts("start", "resume")

    def test_has_no_receipt_for_an_offer_that_is_pasted_into_a_prompt(self) -> None:
        self.requests(self.turn("hello"))
        self.assert_receipts("start")
        # An offer to that very session, which no hook hands to the agent.
        answer = self.world.hook(self.name, {"session_id": self.session(), "source": "resume"})
        text = answer["hookSpecificOutput"]["additionalContext"]
        sent = self.requests(self.resumed_turn(text))
        assert text.splitlines()[-1] in sent[0], "the pasted text was not sent"

        unseen = "not_observed" if self.receipt == "full" else "unknown"
        expected = [self.receipt, unseen, self.receipt]
        eventually(lambda: [offer["reception"] for offer in self.offers()] == expected, self.offers)

    def test_is_not_broken_by_a_server_that_is_down(self) -> None:
        self.requests(self.turn("hello"))
        self.world.hangar("down")
        try:
            sent = self.requests(self.turn("hello"))
        finally:
            self.world.hangar("up", "--yes")
        assert self.world.approved in sent[0] and "This is a copy" in sent[0]


class Compacting(Scenarios):
    """For an agent that can be made to compact without a terminal."""

    def compact(self) -> list[str]:
        """Has a session compacted and go on, and returns the requests of its last turn."""
        raise NotImplementedError

    def test_gets_it_again_after_a_compaction(self) -> None:
        sent = self.compact()
        again = [offer["id"] for offer in self.offers() if offer["event"] == "compact"]
        assert again, self.offers()
        assert any(f"hangar-memory {again[-1]} end" in request for request in sent)


class ClaudeCode(Compacting, unittest.TestCase):
    name = "claude"

    def turn(self, prompt: str) -> list[str]:
        return ["-p", prompt, "--permission-mode", "acceptEdits"]

    def resumed_turn(self, prompt: str) -> list[str]:
        return [*self.turn(prompt), "--continue"]

    def session(self) -> str:
        return next(self.world.home.glob(".claude/projects/*/*.jsonl")).stem

    def writing(self, file: str) -> Script:
        return Script(tool="Write", input={"file_path": file, "content": "select 1;\n"})

    def compact(self) -> list[str]:
        self.requests(self.turn("hello"))
        self.requests(self.resumed_turn("/compact"))
        return self.requests(self.resumed_turn("go on"))


class Codex(Compacting, unittest.TestCase):
    name = "codex"

    def turn(self, prompt: str) -> list[str]:
        return ["exec", "-s", "workspace-write", prompt]

    def resumed_turn(self, prompt: str) -> list[str]:
        return ["exec", "-s", "workspace-write", "resume", "--last", prompt]

    def session(self) -> str:
        return next(self.world.home.glob(".codex/sessions/**/*.jsonl")).stem[-36:]

    def writing(self, file: str) -> Script:
        patch = f"*** Begin Patch\n*** Add File: {file}\n+select 1;\n*** End Patch"
        return Script(tool="exec", input=f"text(await tools.apply_patch({json.dumps(patch)}))")

    def compact(self) -> list[str]:
        self.requests(self.turn("hello"), Script(input_tokens=250_000))
        return self.requests(self.resumed_turn("go on"))

    def trust_hooks(self) -> None:
        assert self.hooks("--status")["state"] == "awaiting_trust"
        entries = [
            f'[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n'
            for hook in self.listed_hooks()
        ]
        (self.world.home / ".codex" / "config.toml").write_text("".join(entries))

    def listed_hooks(self) -> Any:
        """As Codex itself lists them, with the key and the hash by which it trusts each."""
        home, project = self.world.home, self.world.project
        command = [RUN_AGENT, self.name, home, project, "http://127.0.0.1:9", "app-server"]
        variables = {"HOME": str(home.parent), "AGENTS_NPM_PREFIX": str(NPM_PREFIX)}
        client = {"clientInfo": {"name": "compat", "version": "0"}}
        messages = [
            {"id": 1, "method": "initialize", "params": client},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
        ]
        with subprocess.Popen(
            command,
            env=self.world.environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            assert server.stdin and server.stdout
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            replies = map(json.loads, server.stdout)
            listed = next(reply for reply in replies if reply.get("id") == 2)
            return listed["result"]["data"][0]["hooks"]


class Gemini(Scenarios, unittest.TestCase):
    name = "gemini"
    receipt = "unknown"

    def turn(self, prompt: str) -> list[str]:
        return ["-p", prompt, "--approval-mode", "auto_edit"]

    def resumed_turn(self, prompt: str) -> list[str]:
        return [*self.turn(prompt), "--resume", "latest"]

    def session(self) -> str:
        file = next(self.world.home.glob(".gemini/tmp/*/chats/*.jsonl"))
        return str(json.loads(file.read_text().splitlines()[0])["sessionId"])

    def writing(self, file: str) -> Script:
        return Script(tool="write_file", input={"file_path": file, "content": "select 1;\n"})


class OpenCode(Compacting, unittest.TestCase):
    name = "opencode"

    def turn(self, prompt: str) -> list[str]:
        return ["run", prompt]

    def resumed_turn(self, prompt: str) -> list[str]:
        return ["run", "--continue", prompt]

    def session(self) -> str:
        file = self.world.home / ".local/share/opencode/opencode.db"
        with closing(sqlite3.connect(file)) as store:
            return str(store.execute("SELECT id FROM session").fetchone()[0])

    def writing(self, file: str) -> Script:
        return Script(tool="write", input={"filePath": file, "content": "select 1;\n"})

    def compact(self) -> list[str]:
        write = self.writing(str(self.world.project / "a.sql"))
        return self.requests(self.turn("hello"), replace(write, input_tokens=199_000))
