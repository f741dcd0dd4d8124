"""One package, `tide`, in the registries of npm, PyPI, Cargo, Go and pub, ready to install."""

from __future__ import annotations

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

# What `depth()` gives in each version. Go would take 2.0.0 for another module.
DEPTHS = {"1.0.0": 1, "1.1.0": 1, "1.2.0": 1, "1.9.0": 2}
DATE = "2020-01-01T00:00:00Z"
GO_MODULE = "harbour.example/tide"
# Its install script leaves this file in its own folder.
SCRIPT_MARK = "script-ran"


def tarball(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(text.encode()), 1_600_000_000
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def zipped(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


class Registry(ThreadingHTTPServer):
    def __init__(self, host: str, wheels: Path) -> None:
        super().__init__((host, 0), Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.files: dict[str, bytes] = {}
        self.add_npm("tide", {version: {} for version in DEPTHS})
        self.add_npm("boat", {"1.0.0": {"tide": "^1.0.0"}})
        self.add_pypi(wheels)
        self.add_cargo()
        self.add_go()
        self.add_pub()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, path: str, content: Any) -> None:
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        self.files[path] = text.encode() if isinstance(text, str) else text

    def add_npm(self, name: str, needs: dict[str, dict[str, str]]) -> None:
        versions = {}
        for version, dependencies in needs.items():
            scripts = {"postinstall": f"echo > {SCRIPT_MARK}"}
            manifest = dict(name=name, version=version, dependencies=dependencies, scripts=scripts)
            code = f"exports.depth = () => {DEPTHS[version]};"
            packed = tarball(
                {"package/package.json": json.dumps(manifest), "package/index.js": code}
            )
            path = f"/npm/{name}/-/{name}-{version}.tgz"
            self.add(path, packed)
            integrity = "sha512-" + base64.b64encode(hashlib.sha512(packed).digest()).decode()
            dist = {"tarball": self.url + path, "integrity": integrity}
            dist["shasum"] = hashlib.sha1(packed).hexdigest()
            versions[version] = manifest | {"dist": dist, "hasInstallScript": True}
        latest, times = {"latest": version}, dict.fromkeys(versions, DATE)
        listing = {"name": name, "dist-tags": latest, "versions": versions, "time": times}
        self.add(f"/npm/{name}", listing)

    def add_pypi(self, others: Path) -> None:
        wheels = {wheel.name: wheel.read_bytes() for wheel in others.glob("*.whl")}
        for version, depth in DEPTHS.items():
            about = f"tide-{version}.dist-info"
            files = {
                "tide.py": f"def depth():\n    return {depth}\n",
                f"{about}/METADATA": f"Metadata-Version: 2.1\nName: tide\nVersion: {version}\n",
                f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            }
            files[f"{about}/RECORD"] = "".join(f"{it},,\n" for it in [*files, f"{about}/RECORD"])
            wheels[f"tide-{version}-py3-none-any.whl"] = zipped(files)
        for name, wheel in wheels.items():
            self.add(f"/pypi/files/{name}", wheel)
            page = f"/pypi/simple/{name.split('-')[0].replace('_', '-').lower()}/"
            target = f"{self.url}/pypi/files/{name}#sha256={hashlib.sha256(wheel).hexdigest()}"
            self.add(page, self.files.get(page, b"") + f'<a href="{target}">{name}</a>'.encode())

    def add_cargo(self) -> None:
        self.add("/cargo/config.json", {"dl": f"{self.url}/cargo/files"})
        lines = []
        for version, depth in DEPTHS.items():
            manifest = f'[package]\nname = "tide"\nversion = "{version}"\nedition = "2021"\n'
            packed = tarball(
                {
                    f"tide-{version}/Cargo.toml": manifest,
                    f"tide-{version}/src/lib.rs": f"pub fn depth() -> u8 {{ {depth} }}",
                }
            )
            self.add(f"/cargo/files/tide/{version}/download", packed)
            checksum = hashlib.sha256(packed).hexdigest()
            line = dict(name="tide", vers=version, deps=[], features={}, cksum=checksum)
            lines.append(json.dumps(line))
        self.add("/cargo/ti/de/tide", "\n".join(lines))

    def add_go(self) -> None:
        base, manifest = f"/go/{GO_MODULE}/@v", f"module {GO_MODULE}\n\ngo 1.21\n"
        self.add(f"{base}/list", "".join(f"v{version}\n" for version in DEPTHS))
        for version, depth in DEPTHS.items():
            top, code = f"{GO_MODULE}@v{version}", f"func Depth() int {{ return {depth} }}"
            files = {f"{top}/go.mod": manifest, f"{top}/tide.go": f"package tide\n{code}\n"}
            self.add(f"{base}/v{version}.info", {"Version": f"v{version}", "Time": DATE})
            self.add(f"{base}/v{version}.mod", manifest)
            self.add(f"{base}/v{version}.zip", zipped(files))

    def add_pub(self) -> None:
        versions = []
        for version, depth in DEPTHS.items():
            pubspec = {"name": "tide", "version": version, "environment": {"sdk": "^3.0.0"}}
            files = {
                "pubspec.yaml": json.dumps(pubspec),
                "lib/tide.dart": f"int depth() => {depth};",
            }
            path = f"/pub/files/tide-{version}.tar.gz"
            self.add(path, tarball(files))
            versions.append(
                {"version": version, "pubspec": pubspec, "archive_url": self.url + path}
            )
        listing = {"name": "tide", "latest": versions[-1], "versions": versions}
        self.add("/pub/api/packages/tide", listing)


class Handler(BaseHTTPRequestHandler):
    server: Registry

    def do_GET(self) -> None:
        body = self.server.files.get(self.path.partition("?")[0])
        self.send_response(404 if body is None else 200)
        kind = "text/html" if self.path.endswith("/") else "application/json"
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body or b"")

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Stays quiet."""
