"""An account with a running catalog, one project, an approved note and a waiting one."""

from __future__ import annotations

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import urllib.request
import uuid
from pathlib import Path
from typing import Any

HANGAR = os.environ["HANGAR_BIN"]
NPM_PREFIX = Path(os.environ["AGENTS_NPM_PREFIX"])
PATIENCE_SECONDS = 240


class World:
    def __init__(self) -> None:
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
        self.url: str = self.hangar("up", str(self.project.parent), "--yes")["url"]
        self.token_file = self.home / ".hangar" / "operator-token"
        self.key: str = self.hangar("agent-key", "Compatibility suite")["token"]

        self.approved, self.waiting = nonce(), nonce()
        self.call("hangar_remember", project="kestrel", note=f"Releases are named {self.approved}")
        self.hangar("approvals", "approve", self.hangar("approvals", "list")[0]["id"])
        self.call("hangar_remember", project="kestrel", note=f"Deploy with {self.waiting}")

    def run(self, *command: str | Path, cwd: Path | None = None, **variables: str) -> str:
        """What the command prints. It must succeed."""
        done = subprocess.run(
            command,
            cwd=cwd or self.project,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        if done.returncode:
            raise AssertionError(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def hangar(self, *arguments: str) -> Any:
        return json.loads(self.run(HANGAR, *arguments, "--json"))

    def call(self, tool: str, **arguments: str) -> None:
        params = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {
            "Authorization": f"Bearer {self.key}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        request = urllib.request.Request(f"{self.url}/mcp", json.dumps(message).encode(), headers)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()

    def forget_agents(self) -> None:
        """Removes every file that an agent or an install has written."""
        kept = {".hangar", "code", ".git", "package.json"}
        for path in [*self.home.iterdir(), *self.project.iterdir()]:
            if path.name not in kept:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def end(self) -> None:
        self.hangar("down")
        shutil.rmtree(self.home)


def nonce() -> str:
    return f"zq{uuid.uuid4().hex[:10]}"


@functools.cache
def world() -> World:
    return World()
