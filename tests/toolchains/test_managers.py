"""Each real package manager, hardened, through each of the four verdicts."""

from __future__ import annotations

import json
import os
import unittest
from typing import Any

from registry import GO_MODULE, SCRIPT_MARK
from yard import HOST, PREFIX, yard


class Scenarios:
    """Each subclass has a manifest, in which CONSTRAINT stands for the one on `tide`."""

    package = "tide"
    manifest_name: str
    manifest: str
    # To lock 1.0.0; as the project then has it; and as the upgrade must leave it.
    constraints: tuple[str, str, str]
    lock: list[str]
    lockfile: str | None
    variables: dict[str, str] = {}

    def settings(self) -> dict[str, str]:
        return {}

    def expecting(self, depth: int) -> dict[str, str]:
        """The files of a test that expects this depth."""
        raise NotImplementedError

    def setUp(self) -> None:
        self.yard = yard()
        self.folder = self.yard.repository(self.settings())
        for constraint in self.constraints[:2]:
            self.yard.write(self.folder, {self.manifest_name: self.with_constraint(constraint)})
            self.yard.run(self.folder, *self.lock, **self.variables)
        self.yard.commit(self.folder, {})

    def with_constraint(self, constraint: str) -> str:
        return self.manifest.replace("CONSTRAINT", constraint).replace(
            "URL", self.yard.registry.url
        )

    def upgrade(self, to: str, verdict: str) -> Any:
        arguments = [self.folder, self.package, "--to", to, "--isolation", "hardened"]
        report = self.yard.hangar("run", *arguments, **self.variables)
        assert report["verdict"] == verdict, json.dumps(report, indent=1)[-5000:]
        assert self.yard.run(self.folder, "git", "status", "--porcelain") == ""
        return report

    def committed(self, report: Any, file: str) -> str:
        return self.yard.run(self.folder, "git", "show", f"{report['branch']}:{file}")

    def test_without_tests_it_is_unverified_and_only_the_constraint_changes(self) -> None:
        report = self.upgrade("1.1.0", "unverified")
        expected = self.with_constraint(self.constraints[2]).strip()
        assert self.committed(report, self.manifest_name) == expected
        assert self.lockfile is None or report["upgrade"]["to"] in self.committed(
            report, self.lockfile
        )
        assert (report["upgrade"]["to"].lstrip("v"), report["warnings"]) == ("1.1.0", []), report
        built = self.yard.hangar("check", self.folder, "--isolation", "hardened", **self.variables)
        assert built["outcome"] in ("ok", "no-build"), built

    def test_tests_verify_it_or_show_whose_fault_a_failure_is(self) -> None:
        self.yard.commit(self.folder, self.expecting(1))
        assert self.upgrade("1.1.0", "verified")["outcome"] == "proposed"
        assert self.upgrade("1.9.0", "broken_by_upgrade")["branch"] is None
        self.upgrade("7.7.7", "no_target")
        self.yard.commit(self.folder, self.expecting(7))
        assert self.upgrade("1.1.0", "broken_before")["verified"] is False


class Node(Scenarios):
    manifest_name = "package.json"
    manifest = '{\n  "name": "app",\n  "dependencies": {\n    "tide": "CONSTRAINT"\n  }\n}\n'
    constraints = ("1.0.0", "~1.0.0", "~1.1.0")
    runner = "node"
    allowing: dict[str, Any]

    def expecting(self, depth: int, script_ran: bool = False, **more: Any) -> dict[str, str]:
        package = json.loads((self.folder / "package.json").read_text())
        package |= {"scripts": {"test": f"{self.runner} test.js"}} | more
        mark = f"require.resolve('tide').replace('index.js', '{SCRIPT_MARK}')"
        ran = f"require('fs').existsSync({mark}) == {int(script_ran)}"
        test = f"process.exit(require('tide').depth() == {depth} && {ran} ? 0 : 1)"
        return {"package.json": json.dumps(package, indent=2) + "\n", "test.js": test}

    def test_a_packages_script_runs_only_if_the_project_allows_it(self) -> None:
        self.yard.commit(self.folder, self.expecting(1, script_ran=True, **self.allowing))
        self.upgrade("1.1.0", "verified")


class Ranges(Node):
    """For the managers that can lock one version of a range that has a later one."""

    constraints = ("1.0.0", "^1.0.0", "^1.1.0")


class Lifting(Node):
    def test_a_package_that_another_brings_moves_in_the_lockfile_alone(self) -> None:
        for names in ({"boat": "1.0.0", "tide": "1.0.0"}, {"boat": "1.0.0"}):
            manifest = json.dumps({"name": "app", "dependencies": names}, indent=2) + "\n"
            self.yard.write(self.folder, {"package.json": manifest})
            self.yard.run(self.folder, *self.lock, **self.variables)
        self.yard.commit(self.folder, {})
        report = self.upgrade("1.1.0", "unverified")
        assert (report["upgrade"]["to"], report["warnings"]) == ("1.9.0", ["other_version"])
        assert "package.json" not in report["patch"]


class Npm(Ranges, Lifting, unittest.TestCase):
    lock, lockfile = ["npm", "install", "--package-lock-only"], "package-lock.json"
    allowing = {"allowScripts": {"tide": True}}

    def test_a_workspaces_member_is_upgraded_and_tested(self) -> None:
        member = {f"api/{name}": text for name, text in self.expecting(1).items()}
        self.yard.write(self.folder, member | {"package.json": '{"workspaces": ["api"]}'})
        self.yard.run(self.folder, *self.lock)
        self.yard.commit(self.folder, {})
        assert "^1.1.0" in self.committed(self.upgrade("1.1.0", "verified"), "api/package.json")
        alone = self.yard.hangar(
            "run", self.folder / "api", "tide", "--to", "1.1.0", "--isolation", "hardened"
        )
        assert (alone["verdict"], alone["branch"]) == ("unsupported", None)

    def test_a_package_below_that_is_no_member_is_tested_by_itself(self) -> None:
        files = self.expecting(1).items()
        below = {f"api/{name}": text.replace("^1.0.0", "1.0.0") for name, text in files}
        self.yard.write(self.folder, below | {"package.json": '{"scripts": {"test": "node -v"}}'})
        self.yard.run(self.folder, *self.lock)
        self.yard.commit(self.folder, {})
        self.upgrade("1.9.0", "broken_by_upgrade")

    def test_a_member_that_always_fails_does_not_hide_one_that_the_upgrade_breaks(self) -> None:
        members = {f"a/{name}": text for name, text in self.expecting(1).items()}
        members["b/package.json"] = '{"name": "b", "scripts": {"test": "node absent.js"}}'
        self.yard.write(self.folder, members | {"package.json": '{"workspaces": ["a", "b"]}'})
        self.yard.run(self.folder, *self.lock)
        self.yard.commit(self.folder, {})
        self.upgrade("1.9.0", "broken_by_upgrade")


class Pnpm(Ranges, Lifting, unittest.TestCase):
    lock, lockfile = ["pnpm", "install", "--lockfile-only"], "pnpm-lock.yaml"
    allowing = {"pnpm": {"onlyBuiltDependencies": ["tide"]}}


class ClassicYarn(Node, unittest.TestCase):
    lock, lockfile = ["yarn", "install", "--ignore-scripts"], "yarn.lock"
    allowing = {"dependenciesMeta": {"tide": {"built": True}}}


class Yarn(Node, unittest.TestCase):
    lock, lockfile = ["yarn", "install", "--mode=update-lockfile"], "yarn.lock"
    allowing = {"dependenciesMeta": {"tide": {"built": True}}}

    def settings(self) -> dict[str, str]:
        path = [str(PREFIX / "yarn/node_modules/.bin"), self.yard.environment["PATH"]]
        self.variables = {"PATH": os.pathsep.join(path)}
        settings = f"nodeLinker: node-modules\nunsafeHttpWhitelist: [{HOST}]\n"
        return {".yarnrc.yml": settings, "yarn.lock": ""}


class Bun(Ranges, unittest.TestCase):
    lock, lockfile = ["bun", "install", "--lockfile-only"], "bun.lock"
    allowing = {"trustedDependencies": ["tide"]}
    runner = "bun"


class Cargo(Scenarios, unittest.TestCase):
    manifest_name = "Cargo.toml"
    manifest = (
        '[package]\nname = "app"\nedition = "2021"\n\n[dependencies]\ntide = "CONSTRAINT" # sea\n'
    )
    constraints = ("=1.0.0", "1", "1.1.0")
    lock, lockfile = ["cargo", "update", "--workspace"], "Cargo.lock"

    def settings(self) -> dict[str, str]:
        return {"src/lib.rs": ""}

    def expecting(self, depth: int) -> dict[str, str]:
        return {"src/lib.rs": f"#[test]\nfn works() {{ assert_eq!(tide::depth(), {depth}); }}"}


class Go(Scenarios, unittest.TestCase):
    package = GO_MODULE
    manifest_name = "go.mod"
    manifest = f"module app\n\ngo 1.21\n\nrequire {GO_MODULE} CONSTRAINT // sea\n"
    constraints = ("v1.0.0", "v1.0.0", "v1.1.0")
    lock, lockfile = ["go", "mod", "tidy"], "go.sum"

    def settings(self) -> dict[str, str]:
        return {"app.go": f'package app\nimport "{GO_MODULE}"\nvar Depth = tide.Depth()\n'}

    def expecting(self, depth: int) -> dict[str, str]:
        test = f"func TestDepth(t *testing.T) {{ if Depth != {depth} {{ t.Fail() }} }}"
        return {"app_test.go": f'package app\nimport "testing"\n{test}\n'}


class Python(Scenarios):
    def expecting(self, depth: int) -> dict[str, str]:
        return {
            "tests/test_a.py": f"import tide\ndef test_a():\n    assert tide.depth() == {depth}\n"
        }


class Uv(Python, unittest.TestCase):
    manifest_name = "pyproject.toml"
    manifest = (
        '[project]\nname = "app"\nversion = "1"\ndependencies = [\n  "tideCONSTRAINT",  # sea\n]\n'
    )
    constraints = ("==1.0.0", ">=1.0,<1.1", ">=1.1.0,<2.0")
    lock, lockfile = ["uv", "lock"], "uv.lock"

    def test_the_extra_that_has_the_package_is_installed(self) -> None:
        extra = self.with_constraint(">=1.0").replace("dependencies", "optional-dependencies.sea")
        self.yard.write(self.folder, self.expecting(1) | {self.manifest_name: extra})
        self.yard.run(self.folder, *self.lock)
        self.yard.commit(self.folder, {})
        self.upgrade("1.1.0", "verified")


class Poetry(Python, unittest.TestCase):
    manifest_name = "pyproject.toml"
    manifest = (
        '[tool.poetry]\npackage-mode = false\nsource = [{name = "own", url = "URL/pypi/simple"}]\n'
        '[tool.poetry.dependencies]\npython = "^3.9"\ntide = "CONSTRAINT"\n'
    )
    constraints = ("1.0.0", "^1.0", "^1.1.0")
    lock, lockfile = ["poetry", "lock"], "poetry.lock"


class Requirements(Python, unittest.TestCase):
    manifest_name, manifest = "requirements.txt", "# Pinned\ntide CONSTRAINT  # sea\n"
    constraints = ("== 1.0.0", "== 1.0.0", "== 1.1.0")
    lock, lockfile = ["true"], None

    def test_the_list_that_has_the_package_is_installed(self) -> None:
        lists = {"requirements.txt": "pytest\n", "requirements-prod.txt": "tide==1.0.0\n"}
        self.yard.commit(self.folder, self.expecting(1) | lists)
        self.upgrade("1.1.0", "verified")


class Pub(Scenarios, unittest.TestCase):
    """Dart's `test` package is not in the registry, so the project brings a stand-in for it."""

    manifest_name = "pubspec.yaml"
    manifest = (
        "name: app\nenvironment:\n  sdk: ^3.0.0\ndependencies:\n  tide:\n    hosted: URL/pub\n"
        "    version: CONSTRAINT # sea\ndev_dependencies:\n  test:\n    path: runner\n"
    )
    constraints = ("1.0.0", "^1.0.0", "^1.1.0")
    lock, lockfile = ["dart", "pub", "get"], "pubspec.lock"

    def settings(self) -> dict[str, str]:
        run = "exit(Process.runSync(Platform.resolvedExecutable, ['test/a_test.dart']).exitCode)"
        return {
            "runner/pubspec.yaml": "name: test\nenvironment:\n  sdk: ^3.0.0\n",
            "runner/bin/test.dart": f"import 'dart:io';\nvoid main() => {run};\n",
        }

    def expecting(self, depth: int) -> dict[str, str]:
        main = f"void main() {{ if (depth() != {depth}) throw 'wrong'; }}"
        return {"test/a_test.dart": f"import 'package:tide/tide.dart';\n{main}\n"}
