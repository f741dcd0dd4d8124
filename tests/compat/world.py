"""An account with a running catalog and one project, with approved, sleeping and waiting notes."""

from __future__ import annotations

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
import urllib.request
import uuid
from pathlib import Path
from typing import Any, Callable

from mock_model import MockServer, Script

HANGAR = os.environ["HANGAR_BIN"]
NPM_PREFIX = Path(os.environ["AGENTS_NPM_PREFIX"])
RUN_AGENT = Path(__file__).with_name("run_agent.sh")
PATIENCE_SECONDS = 240
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class World:
    def __init__(self, port: int = 4173) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="hangar-compat-")).resolve()
        # Under root, PostgreSQL runs as another account, which must pass through.
        self.home.chmod(0o755)
        atexit.register(self.end)
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "HANGAR_OFFLINE": "1",
            "HANGAR_WATCH": "0",
        }
        self.project = self.home / "code" / "kestrel"
        self.project.mkdir(parents=True)
        (self.project / "package.json").write_text('{"name": "kestrel"}\n')
        self.run("git", "init", "--quiet")
        started = self.hangar("up", str(self.project.parent), "--yes", "--port", str(port))
        self.url: str = started["url"]
        self.token_file = self.home / ".hangar" / "operator-token"
        self.key: str = self.hangar("agent-key", "Compatibility suite")["token"]

        self.approved, self.waiting = nonce(), nonce()
        self.call("hangar_remember", project="kestrel", note=f"Releases are named {self.approved}")
        self.hangar("approvals", "approve", self.hangar("approvals", "list")[0]["id"])
        self.call("hangar_remember", project="kestrel", note=f"Deploy with {self.waiting}")
        self.sleeping = nonce()
        self.hangar("notes", "add", f"Tables are named {self.sleeping}", "--where", "db/**")

    def run(
        self, *command: str | Path, cwd: Path | None = None, typed: str = "", **variables: str
    ) -> str:
        """What the command prints. It must succeed."""
        done = subprocess.run(
            command,
            cwd=cwd or self.project,
            env=self.environment | variables,
            input=typed,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        if done.returncode:
            raise AssertionError(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def hangar(self, *arguments: str) -> Any:
        return json.loads(self.run(HANGAR, *arguments, "--json"))

    def hook(self, agent: str, message: dict[str, str]) -> Any:
        """What the start hook answers, if anything."""
        command = [HANGAR, "hook", "session-start", "--agent", agent]
        printed = self.run(*command, typed=json.dumps(message), HANGAR_HOOK_DEADLINE="60")
        return json.loads(printed or "null")

    def requests(self, agent: str, script: Script, turn: list[str]) -> str:
        """All that the agent sends in one turn to a model that follows `script`."""
        log = self.home / f"{nonce()}.jsonl"
        log.touch()
        with MockServer(0, log, script) as model:
            threading.Thread(target=model.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{model.server_port}"
            command = [RUN_AGENT, agent, self.home, self.project, url, *turn]
            try:
                self.run(*command, HOME=str(self.home.parent), AGENTS_NPM_PREFIX=str(NPM_PREFIX))
            finally:
                model.shutdown()
            assert model.script.tool is None, f"{script.tool} was never offered to the model"
        return log.read_text()

    def get(self, route: str) -> Any:
        headers = {"Authorization": f"Bearer {self.token_file.read_text().strip()}"}
        with DIRECT.open(urllib.request.Request(f"{self.url}/api/{route}", None, headers)) as reply:
            return json.load(reply)

    def call(self, tool: str, **arguments: str) -> None:
        params = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {
            "Authorization": f"Bearer {self.key}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        request = urllib.request.Request(f"{self.url}/mcp", json.dumps(message).encode(), headers)
        DIRECT.open(request).close()

    def forget_agents(self) -> None:
        """Removes every file that an agent or an install has written."""
        kept = {".hangar", "code", ".git", "package.json"}
        for path in [*self.home.iterdir(), *self.project.iterdir()]:
            if path.name not in kept:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def end(self) -> None:
        self.hangar("down")
        shutil.rmtree(self.home)


def eventually(holds: Callable[[], bool], state: Callable[[], Any]) -> None:
    """Waits for a condition. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline, f"gave up waiting: {state()}"
        time.sleep(0.2)


def nonce() -> str:
    return f"zq{uuid.uuid4().hex[:10]}"


@functools.cache
def world() -> World:
    return World()
