"""The GitHub Action and the GitLab jobs: linted, and the Action's own script run."""

from __future__ import annotations

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from yard import HANGAR, yard

SOURCE = Path(__file__).resolve().parents[2]


class Integrations(unittest.TestCase):
    def test_they_pass_their_linters(self) -> None:
        workflow = (SOURCE / "integrations/github/workflow.yml").read_text()
        folder = yard().repository({".github/workflows/hangar.yml": workflow, "hangar/a": ""})
        shutil.copy(SOURCE / "action.yml", folder / "hangar")
        yard().run(folder, "actionlint")
        for schema, file in [
            ("github-actions", "action.yml"),
            ("gitlab-ci", "integrations/gitlab/hangar.gitlab-ci.yml"),
        ]:
            yard().run(SOURCE, "check-jsonschema", "--builtin-schema", f"vendor.{schema}", file)
        assert yard().run(SOURCE, "integrations/github/source-key.sh").startswith("key=")

    def test_the_action_runs_every_command_and_gives_the_branch(self) -> None:
        package = json.dumps({"dependencies": {"tide": "1.0.0"}})
        folder = yard().repository({"package.json": package, "AGENTS.md": "Read `src/gone.js`.\n"})
        yard().run(folder, "git", "checkout", "--quiet", "--detach")
        summary, outputs = folder.with_suffix(".md"), folder.with_suffix(".out")
        inputs = dict(BINARY=HANGAR, COMMANDS="md-check secrets check run", PATH=".", TO="1.1.0")
        inputs |= dict(PACKAGE="tide", ISOLATION="local", SEVERITY="high")
        variables = {f"INPUT_{name}": value for name, value in inputs.items()}
        variables |= {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(outputs)}
        script = SOURCE / "integrations/github/commands.sh"
        environment = yard().environment | variables
        done = subprocess.run(script, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 1, done
        assert outputs.read_text() == "outcome=proposed\nverified=false\nbranch=hangar/tide-1.1.0\n"
        assert summary.read_text().count("### ") == 4
