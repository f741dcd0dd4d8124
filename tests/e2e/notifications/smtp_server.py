"""A mail server on loopback: SECURITY FOLDER. It prints its port, then each mail as a JSON line.

With encryption it uses the folder's mail.pem, and wants the login dev:hunter2.
"""

import asyncio
import email.policy
import json
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult

security, folder = sys.argv[1:]
REFUSALS = {"busy@example.com": "451 Try later", "nobody@example.com": "550 No such user"}


class Inbox:
    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return REFUSALS.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        noted = {
            "from": envelope.mail_from,
            "to": envelope.rcpt_tos,
            "has_login": bool(session.authenticated),
            "headers": {name.lower(): str(value) for name, value in mail.items()},
            "text": "\n".join(mail.get_content().splitlines()),
        }
        print(json.dumps(noted), flush=True)
        return "250 OK"


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"dev", b"hunter2"), handled=False)


async def serve():
    context, options = None, {}
    if security != "plain":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(f"{folder}/mail.pem")
        options = {"authenticator": check_login, "auth_required": True, "auth_require_tls": False}
    if security == "starttls":
        options.update(tls_context=context, require_starttls=True, auth_require_tls=True)
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(Inbox(), hostname="localhost", **options),
        "127.0.0.1",
        0,
        ssl=context if security == "tls" else None,
    )
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(serve())
