"""A scratch account with every package manager, a registry, and a Docker engine of its own."""

from __future__ import annotations

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path
from typing import Any

from registry import Registry

HANGAR = os.environ["HANGAR_BIN"]
PREFIX = Path(os.environ["TOOLCHAINS_PREFIX"])
IMAGE = "localhost/hangar-node:1"
# An address of this namespace that a container can route to, as it cannot to loopback.
HOST = "10.77.0.1"


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class Yard:
    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="hangar-yard-")).resolve()
        atexit.register(shutil.rmtree, self.root, ignore_errors=True)
        self.home, self.temp = self.root / "home", self.root / "tmp"
        (self.home / ".cargo").mkdir(parents=True)
        self.temp.mkdir()
        output("ip", "address", "add", f"{HOST}/32", "dev", "lo")
        self.registry = Registry(HOST, PREFIX / "wheels")
        url = self.registry.url
        python = Path(output("python3", "-c", "import sys; print(sys.base_prefix)"))
        folders = [
            Path(output("rustc", "--print", "sysroot")) / "bin",
            python / "bin",
            Path(str(shutil.which("node"))).parent,
            PREFIX / "node/node_modules/.bin",
            PREFIX / "conda/bin",
            PREFIX / "poetry/bin",
        ]
        folders.sort(key=lambda folder: folder.is_relative_to("/usr"))
        self.environment = {
            "PATH": os.pathsep.join([*map(str, folders), "/usr/local/bin", "/usr/bin", "/bin"]),
            "HOME": str(self.home),
            "TMPDIR": str(self.temp),
            "HANGAR_OFFLINE": "1",
            "HANGAR_IMAGE_NODE": IMAGE,
            "DOCKER_HOST": f"unix://{self.root}/docker.sock",
            "YARN_NPM_REGISTRY_SERVER": f"{url}/npm",
            "YARN_REGISTRY": f"{url}/npm",
            "UV_DEFAULT_INDEX": f"{url}/pypi/simple",
            "GOPROXY": f"{url}/go",
            "GOSUMDB": "off",
            "GOFLAGS": "-modcacherw",
        }
        pip = f"[global]\nindex-url = {url}/pypi/simple\ntrusted-host = {HOST}\n"
        cargo = f'source.crates-io.replace-with = "a"\nsource.a.registry = "sparse+{url}/cargo/"'
        self.write(
            self.home,
            {
                ".gitconfig": "[user]\nname = Owner\nemail = owner@example.com\n",
                ".npmrc": f"registry={url}/npm/\n",
                ".config/pip/pip.conf": pip,
                ".cargo/config.toml": cargo,
            },
        )

    def write(self, folder: Path, files: dict[str, str]) -> None:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    def run(self, folder: Path, *command: str | Path, **variables: str) -> str:
        done = subprocess.run(
            command, cwd=folder, env=self.environment | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}"
        return done.stdout.strip()

    def repository(self, files: dict[str, str]) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.home, prefix="app-"))
        self.run(folder, "git", "init", "--quiet")
        ignored = "node_modules\ntarget\n.venv\n.dart_tool\n.yarn\n"
        self.commit(folder, files | {".gitignore": ignored})
        return folder

    def commit(self, folder: Path, files: dict[str, str]) -> None:
        self.write(folder, files)
        self.run(folder, "git", "add", "--all")
        self.run(folder, "git", "commit", "--quiet", "--allow-empty", "--message", "Work")

    def start(self, *arguments: str | Path, **variables: str) -> subprocess.Popen[str]:
        command = [HANGAR, *arguments, "--json", "--strict"]
        return subprocess.Popen(
            command,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def hangar(self, *arguments: str | Path, **variables: str) -> Any:
        return json.loads(self.start(*arguments, **variables).communicate()[0])

    def leftovers(self) -> list[str]:
        places = [self.temp, self.home / ".hangar/runs"]
        copies = [path.name for place in places for path in place.glob("hangar-run-*")]
        return copies + self.run(self.home, "docker", "ps", "--all", "--quiet").split()

    @functools.cache
    def start_docker(self) -> None:
        """With one image, made of this machine's own Node, since none can be pulled here."""
        own = [f"--{name}={self.root / name}" for name in ("data-root", "exec-root", "pidfile")]
        with (self.root / "docker.log").open("w") as log:
            command = ["dockerd", "--host", self.environment["DOCKER_HOST"], *own]
            engine = subprocess.Popen(command, stdout=log, stderr=log)
        atexit.register(engine.wait)
        atexit.register(engine.terminate)
        while subprocess.run(
            ["docker", "info"], env=self.environment, capture_output=True
        ).returncode:
            assert engine.poll() is None, (self.root / "docker.log").read_text()
            time.sleep(0.5)
        programs = [Path(str(shutil.which(name))) for name in ("node", "env", "sleep", "sh")]
        libraries = {
            it for program in programs for it in re.findall(r"/\S+", output("ldd", program))
        }
        npm = Path(str(shutil.which("npm"))).resolve().parent.parent
        with tarfile.open(self.root / "image.tar", "w", dereference=True) as image:
            for library in libraries:
                image.add(library)
            for program in programs:
                image.add(program, f"{'bin' if program.name == 'sh' else 'usr/bin'}/{program.name}")
            image.add(npm, "usr/lib/npm")
            link = tarfile.TarInfo("usr/bin/npm")
            link.type, link.linkname = tarfile.SYMTYPE, "../lib/npm/bin/npm-cli.js"
            image.addfile(link)
        self.run(self.root, "docker", "import", "image.tar", IMAGE)


@functools.cache
def yard() -> Yard:
    return Yard()
