## Signing in

signin-title = Sign in
signin-heading = Sign in to Hangar
signin-code = One-time code or link
signin-how = To get one, run this where Hangar runs:
signin-how-compose = Or, with Docker Compose:
sign-out = Sign out
address-is-local = { $host } works only on this machine. Elsewhere, use an address that reaches the server.

## Roles

role = Role
role-operator = Operator
role-viewer = Viewer
role-machine = Machine
role-agent = Agent

## Sign-in links

link-title = Sign in elsewhere
link-about = A link signs in one browser, such as your phone’s. A viewer can read the catalog; an operator can also manage access.
link-create = Make a link
link-ready = This link works once, until { $expiry }.
link-code = Or type this code on the sign-in screen:

## Tokens

tokens-title = Tokens
tokens-about = Every machine, script and browser that has access. A machine’s token can only report that machine’s projects.
token-label = Name
token-machine-name = Machine’s name
token-create = Create token
token-ready = Copy the token for “{ $label }” now. It is not shown again.
token-scan-line = On that machine, run this with the folder that holds your projects:
token-done = Done
token-this-browser = This browser
token-created = created { $date }
token-used = used { $when }
token-unused = never used
token-revoke = Revoke
token-revoke-named = Revoke { $label }
token-revoke-question = Revoke “{ $label }”?
token-revoke-effect = Whatever uses it loses access at once. This cannot be undone.
token-revoke-own = This browser uses it, so you will be signed out.
