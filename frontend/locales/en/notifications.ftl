## The Notifications screen

notifications-title = Notifications
notifications-about = Hear once of what is new, where you already look.
channels-none = No channels yet
channels-none-hint = Add a webhook, Slack, Discord, ntfy or e-mail to hear of serious advisories, committed keys, unbacked work and silent machines.
channel-add = Add a channel
channel-add-verb = Add
channel-change = Change
channel-change-named = Change { $name }
channel-pause = Pause
channel-resume = Resume
channel-paused = Paused
channel-remove = Remove
channel-remove-question = Remove { $name }?
channel-remove-effect = Its address, its credentials and its messages are forgotten. To stop it for a while, pause it instead.
channel-no-events = No event is chosen, so it hears of nothing.
channel-last = Last message
channel-test = Send a test
channel-testing = Sending a test…
channel-test-sent = The test was accepted. Check that it arrived.
channel-test-failed = The test was not delivered.

## A channel’s form

channel-kind = Kind
channel-email = E-mail
channel-webhook-hint = Hangar posts JSON to your address, signed as Standard Webhooks specifies.
channel-slack-hint = Takes the address of an incoming webhook of a Slack app.
channel-discord-hint = Takes a webhook’s address, from the Integrations of a Discord channel.
channel-ntfy-hint = Takes the address of a topic. Anyone who knows an open topic can read it.
channel-email-hint = Hangar sends through your own SMTP server.
channel-name = Name
channel-name-hint = Such as: my phone
channel-name-taken = Another channel has that name. Choose a different one.
channel-url = Address
channel-kept = Unchanged
channel-token = Access token (optional)
channel-drop-token = Forget the access token
channel-renew = Make a new signing secret; the old one stops at once
channel-events = Tell me of
channel-language = Language of the messages
channel-secret = The webhook’s signing secret
channel-secret-about = Give it to the receiver, to check that messages come from Hangar. Copy it now: it is shown only once.
channel-secret-done = Done
mail-host = SMTP server
mail-port = Port
mail-security = Encryption
mail-plain = None
mail-plain-warning = Without encryption, the network can read the messages and the password.
mail-username = User name
mail-no-login = No login
mail-password = Password
mail-from = From
mail-to = To, one on each line
notice-advisory = New serious advisory
notice-secret = New committed key
notice-unbacked = Unbacked work
notice-silent = Silent machine
notice-proposal = Proposal waiting
notice-update = Upgrade to review
notice-brief = Daily brief
threshold-after = after
threshold-days = days
threshold-hour = Hour, 0 to 23
threshold-zone = Time zone

## Messages

deliveries-title = Recent messages
deliveries-none = Nothing has been sent yet.
deliveries-channel = Channel
deliveries-any-channel = Any channel
delivery-sent = Sent
delivery-failed = Failed
delivery-sending = Sending
delivery-retrying = Will retry
delivery-waiting = Waiting
delivery-summary = first summary
delivery-news = news
delivery-brief = daily brief
delivery-test = test
delivery-attempts = { $count } attempts
delivery-next = next attempt: { $when }
undelivered-offline = The server runs with HANGAR_OFFLINE, so it sends only to its own machine. Start it without that.
undelivered-unreachable = No connection. Check the address and the server’s network.
undelivered-timeout = No answer in time. Check the address and the port.
undelivered-tls = Encryption failed. Check the certificate, and the kind of encryption chosen.
undelivered-unauthorized = The address, token or login was not accepted. Enter it again.
undelivered-redirected = The address redirects, which is not followed. Enter the final address.
undelivered-rejected = The service would not take the message. Check that the channel is of the right kind, and its addresses.
undelivered-other = It could not be sent.

## Snoozed risks

snoozes-title = Snoozed
snooze-question = Snooze notifications about { $name }?
snooze-checkout-effect = No channel is told of this checkout’s unbacked work until then. It stays in At risk.
snooze-machine-effect = No channel is told that this machine is silent until then.
snooze-quiet-until = No notifications until { $date }
snooze-end = End snooze
snooze-of-checkout = Unbacked work on { $machine }
