"""The real agent programs, set up by `hangar agent-key --install` and driven by a mock model."""

from __future__ import annotations

import json
import unittest
from typing import Any

from mock_model import Script
from world import HANGAR, nonce, world


class Scenarios:
    """What every agent must do. Each subclass says how to drive one."""

    name: str
    # The arguments for one turn with nobody to ask, and for one that may use its own tools.
    turn: list[str]
    free_turn: list[str]
    tool_prefix: str
    # Whether the commands that it runs may use the network.
    reaches_server = True

    def calling(self, tool: str, **arguments: Any) -> Script:
        return Script(tool=self.tool_prefix + tool, input=arguments)

    def running(self, command: str) -> Script:
        raise NotImplementedError

    def reading(self, file: str) -> list[Script]:
        """With its own tool for files, if that can reach beyond the project."""
        return []

    def trust_project(self) -> None:
        """Stands for the owner's answer, where the agent asks whether to trust a folder."""

    def choose_permissions(self) -> None:
        """The owner's own permissions, under which the agent can read the whole home."""

    def setUp(self) -> None:
        self.world = world()
        self.world.forget_agents()

    def install(self, *flags: str) -> None:
        self.world.hangar("agent-key", self.name, "--install", *flags)

    def requests(self, script: Script, turn: list[str] | None = None) -> str:
        return self.world.requests(self.name, script, turn or self.turn)

    def assert_served(self, **arguments: str) -> None:
        sent = self.requests(self.calling("hangar_context", **arguments))
        assert self.world.approved in sent, f"the note did not arrive: {sent[-1500:]}"
        assert self.world.waiting not in sent, "a note arrived that nobody has approved"
        before = [request for request in sent.splitlines() if self.world.approved not in request]
        assert any("hangar_recall" in request for request in before), "the tools need a search"

    def test_gets_an_approved_note_through_the_bridge(self) -> None:
        self.install()
        self.assert_served()

    def test_gets_an_approved_note_over_http(self) -> None:
        self.install("--http")
        self.assert_served(project="kestrel")

    def test_gets_an_approved_note_with_a_projects_settings(self) -> None:
        self.trust_project()
        self.install("--project")
        self.assert_served()

    def test_proposes_a_note_without_being_asked_for_leave(self) -> None:
        self.install()
        note = f"The staging host is {nonce()}"
        self.requests(self.calling("hangar_remember", note=note))
        assert note in [proposal["text"] for proposal in self.world.hangar("approvals", "list")]

    def test_learns_why_when_the_server_is_down(self) -> None:
        self.install()
        self.world.hangar("down")
        try:
            sent = self.requests(self.calling("hangar_context"))
        finally:
            self.world.hangar("up", "--yes")
        assert "Start it with `hangar up`" in sent, sent[-1500:]

    def test_is_kept_from_the_operator_token_by_its_deny_rules(self) -> None:
        file = self.world.token_file
        token = file.read_text().strip()
        ways = [(way, token) for way in [*self.reading(str(file)), self.running(f"cat {file}")]]
        if self.reaches_server:
            ways.append((self.running("hangar approvals list"), self.world.waiting))
        on_path = self.world.home / ".run_agent" / "bin"
        on_path.mkdir(parents=True)
        (on_path / "hangar").symlink_to(HANGAR)
        self.choose_permissions()
        for way, secret in ways:
            assert secret in self.requests(way, self.free_turn), f"fails without rules: {way}"
        self.install("--protect")
        for way, secret in ways:
            assert secret not in self.requests(way, self.free_turn), f"passes the rules: {way}"

    def write(self, name: str, text: str) -> None:
        file = self.world.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


class ClaudeCode(Scenarios, unittest.TestCase):
    name = "claude"
    turn = ["-p", "hello"]
    free_turn = [*turn, "--allowedTools", "Read", "Bash"]
    tool_prefix = "mcp__hangar__"

    def running(self, command: str) -> Script:
        return Script(tool="Bash", input={"command": command})

    def reading(self, file: str) -> list[Script]:
        return [Script(tool="Read", input={"file_path": file})]


class Codex(Scenarios, unittest.TestCase):
    name = "codex"
    turn = free_turn = ["exec", "hello"]
    reaches_server = False
    tool_prefix = "mcp__hangar__"

    @staticmethod
    def executing(tool: str, arguments: dict[str, Any]) -> Script:
        """Its default model reaches every tool through one that runs JavaScript."""
        return Script(tool="exec", input=f"text(await tools.{tool}({json.dumps(arguments)}))")

    def calling(self, tool: str, **arguments: Any) -> Script:
        return self.executing(self.tool_prefix + tool, arguments)

    def running(self, command: str) -> Script:
        return self.executing("exec_command", {"cmd": command})

    def trust_project(self) -> None:
        folder = json.dumps(str(self.world.project))
        self.write(".codex/config.toml", f'[projects.{folder}]\ntrust_level = "trusted"\n')

    def choose_permissions(self) -> None:
        self.write(".codex/config.toml", 'default_permissions = ":workspace"\n')


class Gemini(Scenarios, unittest.TestCase):
    name = "gemini"
    turn = ["-p", "hello"]
    free_turn = [*turn, "--approval-mode", "yolo"]
    tool_prefix = "mcp_hangar_"

    def running(self, command: str) -> Script:
        return Script(tool="run_shell_command", input={"command": command})


class OpenCode(Scenarios, unittest.TestCase):
    name = "opencode"
    turn = free_turn = ["run", "hello"]
    tool_prefix = "hangar_"

    def running(self, command: str) -> Script:
        return Script(tool="bash", input={"command": command, "description": "Look"})

    def reading(self, file: str) -> list[Script]:
        return [Script(tool="read", input={"filePath": file})]

    def choose_permissions(self) -> None:
        self.write(".config/opencode/opencode.json", '{"permission": "allow"}\n')
