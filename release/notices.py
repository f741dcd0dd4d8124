#!/usr/bin/env python3
"""Prints the licences of every crate in the binary and in the web app, on any system."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SHIPPED = {"hangar", "hangar-frontend"}
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# Deep enough for the C libraries that some crates carry.
DEPTH = 3


@dataclass(frozen=True, order=True)
class Crate:
    name: str
    version: str
    licence: str
    authors: str
    source: str
    folder: Path

    def texts(self) -> set[str]:
        found = (it for depth in range(DEPTH) for it in self.folder.glob("*/" * depth + "*"))
        files = (it for it in found if LICENCE_FILE.match(it.name) and it.suffix != ".rs")
        return {it.read_text("utf-8", "replace").strip() for it in files if it.is_file()}


def shipped_ids(metadata: dict[str, Any]) -> set[str]:
    """Those that are linked in: not what only tests or build scripts use."""
    nodes = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    waiting = [it["id"] for it in metadata["packages"] if it["name"] in SHIPPED]
    seen = set(waiting)
    while waiting:
        for used in nodes[waiting.pop()]:
            if used["pkg"] not in seen and any(it["kind"] is None for it in used["dep_kinds"]):
                seen.add(used["pkg"])
                waiting.append(used["pkg"])
    return seen


def third_party_crates() -> list[Crate]:
    command = ["cargo", "metadata", "--locked", "--format-version", "1"]
    metadata = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    shipped = shipped_ids(metadata)
    return sorted(
        Crate(
            it["name"],
            it["version"],
            it["license"] or "see its text",
            ", ".join(it["authors"]),
            it["repository"] or "",
            Path(it["manifest_path"]).parent,
        )
        for it in metadata["packages"]
        if it["id"] in shipped and it["source"] is not None
    )


def main() -> None:
    lines = ["Hangar includes these Rust crates. Their licences' texts follow the list.", ""]
    users: dict[str, list[str]] = defaultdict(list)
    for crate in third_party_crates():
        title, texts = f"{crate.name} {crate.version}", crate.texts()
        if not texts and crate.licence == "see its text":
            sys.exit(f"error: {title} names no licence")
        remark = "" if texts else "(it comes without a text; the licence's standard one holds)"
        details = filter(None, [crate.licence, remark, crate.authors, crate.source])
        lines.append(f"{title}: {' '.join(details)}")
        for text in sorted(texts):
            users[text].append(title)
    for text, titles in users.items():
        lines += ["", "=" * 80, ", ".join(titles), "=" * 80, "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
