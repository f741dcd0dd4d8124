"""The official TypeScript clients and the conformance tool, against `/mcp` and the bridge."""

from __future__ import annotations

import http.client
import json
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from world import HANGAR, NPM_PREFIX, world

SESSION = """
const wanted = JSON.parse(process.env.WANTED);
const library = Object.assign({}, ...await Promise.all(wanted.modules.map((it) => import(it))));
const client = new library.Client({ name: "compat", version: "1" }, wanted.options);
await client.connect(wanted.bridge
    ? new library.StdioClientTransport(wanted.bridge)
    : new library.StreamableHTTPClientTransport(new URL(wanted.url), wanted.http));
const { tools } = await client.listTools();
const result = await client.callTool({ name: "hangar_context", arguments: wanted.arguments });
const protocol = client.getNegotiatedProtocolVersion?.();
console.log(JSON.stringify({ tools, result, protocol, server: client.getServerVersion() }));
await client.close();
"""
SDK_1 = [
    f"@modelcontextprotocol/sdk/client/{name}.js" for name in ("index", "stdio", "streamableHttp")
]
CLIENT_2 = ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"]
CORE_TOOLS = "context log remember recall tasks create_task claim_task complete_task".split()


class TypeScriptClients(unittest.TestCase):
    def session(self, modules: list[str], **wanted: Any) -> Any:
        script = ["node", "--input-type=module", "--eval", SESSION]
        described = json.dumps({"modules": modules, **wanted})
        return json.loads(world().run(*script, cwd=NPM_PREFIX, WANTED=described))

    def over_http(self, key: str) -> dict[str, Any]:
        return {
            "url": f"{world().url}/mcp",
            "http": {"requestInit": {"headers": {"Authorization": f"Bearer {key}"}}},
            "arguments": {"project": "kestrel"},
        }

    def check(self, modules: list[str], protocol: str | None = None, **options: Any) -> None:
        it = world()
        variables = it.environment | {"HANGAR_KEY": it.key}
        bridge = {"command": HANGAR, "args": ["mcp"], "env": variables, "cwd": str(it.project)}
        routes = {"http": self.over_http(it.key), "stdio": {"bridge": bridge, "arguments": {}}}
        for name, route in routes.items():
            with self.subTest(name):
                seen = self.session(modules, options=options, **route)
                self.assertEqual(
                    (seen["server"]["name"], seen.get("protocol")), ("hangar", protocol)
                )
                names = {tool["name"] for tool in seen["tools"]}
                self.assertLessEqual({f"hangar_{tool}" for tool in CORE_TOOLS}, names)
                self.assertIn(it.approved, json.dumps(seen["result"]))
                self.assertNotIn(it.waiting, json.dumps(seen["result"]))

    def test_sdk_1(self) -> None:
        self.check(SDK_1)

    def test_client_2_with_a_handshake(self) -> None:
        self.check(CLIENT_2, "2025-11-25")

    def test_client_2_without_a_handshake(self) -> None:
        self.check(CLIENT_2, "2026-07-28", versionNegotiation={"mode": "auto"})

    def test_a_wrong_key_is_refused(self) -> None:
        with self.assertRaisesRegex(AssertionError, "unauthenticated"):
            self.session(SDK_1, **self.over_http("hangar_wrong"))


class AddingKey(BaseHTTPRequestHandler):
    """The conformance tool cannot send a header. All else goes through as it came, Host too."""

    protocol_version = "HTTP/1.1"

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {**self.headers, "Authorization": f"Bearer {world().key}"}
        server = http.client.HTTPConnection(urlsplit(world().url).netloc)
        server.request(self.command, self.path, body, headers)
        reply = server.getresponse()
        content = reply.read()
        server.close()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = relay


class Conformance(unittest.TestCase):
    """The other scenarios need the tool's own fixtures, or resources, prompts and logging."""

    def check(self, scenario: str) -> None:
        tool = NPM_PREFIX / "node_modules" / ".bin" / "conformance"
        with ThreadingHTTPServer(("127.0.0.1", 0), AddingKey) as proxy:
            threading.Thread(target=proxy.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{proxy.server_port}/mcp"
            try:
                report = world().run(tool, "server", "--url", url, "--scenario", scenario)
            finally:
                proxy.shutdown()
        self.assertRegex(report, r"Passed: ([1-9]\d*)/\1, 0 failed")

    def test_server_initialize(self) -> None:
        self.check("server-initialize")

    def test_ping(self) -> None:
        self.check("ping")

    def test_tools_list(self) -> None:
        self.check("tools-list")

    def test_dns_rebinding_protection(self) -> None:
        self.check("dns-rebinding-protection")
