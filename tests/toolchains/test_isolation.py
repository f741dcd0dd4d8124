"""What a project's tests can reach at each level, and what a container leaves behind."""

from __future__ import annotations

import json
import signal
import socket
import time
import unittest
from pathlib import Path

from yard import HOST, yard

LOOK = """
const fs = require('fs'), net = require('net'), planted = PLANTED;
const reaches = (host, port) => new Promise(done => {
  const socket = net.connect({host, port, timeout: 2000}, () => done(true));
  socket.on('error', () => done(false)).on('timeout', () => done(false));
});
Promise.all([reaches('127.0.0.1', planted.port), reaches(...planted.registry)]).then(reached => {
  console.log('SEEN', JSON.stringify({
    variable: 'PLANTED' in process.env,
    file: fs.existsSync(planted.file),
    sibling: fs.existsSync(planted.sibling),
    listener: reached[0],
    registry: reached[1],
  }));
  process.exit(0);
});
"""
MEASURED = {
    "local": dict(variable=True, file=True, sibling=True, listener=True, registry=True),
    "hardened": dict(variable=False, file=False, sibling=False, listener=True, registry=True),
    "container": dict(variable=False, file=False, sibling=False, listener=False, registry=False),
}


class Isolation(unittest.TestCase):
    def setUp(self) -> None:
        self.yard = yard()
        self.yard.start_docker()

    def project(self, test: str) -> Path:
        package = {"scripts": {"test": "node test.js"}, "dependencies": {"tide": "1.0.0"}}
        return self.yard.repository({"package.json": json.dumps(package), "test.js": test})

    def test_each_level_hides_what_the_docs_say(self) -> None:
        self.yard.write(self.yard.home, {"planted": ""})
        with socket.create_server(("127.0.0.1", 0)) as listener:
            planted = {
                "file": str(self.yard.home / "planted"),
                "sibling": str(self.project("")),
                "port": listener.getsockname()[1],
                "registry": [HOST, self.yard.registry.server_port],
            }
            folder = self.project(LOOK.replace("PLANTED;", f"{json.dumps(planted)};"))
            for level, expected in MEASURED.items():
                arguments = [folder, "tide", "--to", "1.1.0", "--isolation", level]
                report = self.yard.hangar("run", *arguments, PLANTED="1")
                assert (report["verdict"], report["isolation"]) == ("verified", level), report
                seen = json.loads(report["steps"][-1]["log"].split("SEEN ")[1])
                assert (seen, report["failed_protections"]) == (expected, []), (level, seen)
        assert self.yard.leftovers() == []

    def test_no_container_outlasts_a_timeout_a_cancel_or_the_next_start(self) -> None:
        folder = self.project("require('fs').writeFileSync('began', ''); setInterval(Date, 999)")
        arguments = ["run", folder, "tide", "--to", "1.1.0"]
        report = self.yard.hangar(*arguments, HANGAR_RUN_TIMEOUT="20")
        assert (report["steps"][-1]["state"], self.yard.leftovers()) == ("timed_out", []), report
        for ending in (signal.SIGINT, signal.SIGKILL):
            with self.yard.start(*arguments) as run:
                while not any(self.yard.home.glob(".hangar/runs/*/work/tree/began")):
                    assert run.poll() is None
                    time.sleep(0.2)
                run.send_signal(ending)
                run.communicate()
            assert bool(self.yard.leftovers()) == (ending == signal.SIGKILL)
        assert self.yard.hangar("check", folder)["outcome"] == "no-build"
        assert self.yard.leftovers() == []

    def test_a_missing_image_or_program_is_named(self) -> None:
        folder = self.project("")
        arguments = ["run", folder, "tide", "--to", "1.1.0"]
        report = self.yard.hangar(*arguments, HANGAR_IMAGE_NODE="localhost/absent")
        assert report["downgrades"][0]["cause"] == "no_image", report
        package = json.loads((folder / "package.json").read_text()) | {"packageManager": "pnpm@10"}
        self.yard.commit(folder, {"package.json": json.dumps(package)})
        assert self.yard.hangar(*arguments)["detail"].startswith("pnpm, in localhost/")
