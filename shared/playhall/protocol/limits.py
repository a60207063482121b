"""The limits, timeouts and other constants that the client and the server share."""

PROTOCOL = 1
FEATURES = ("pages", "tournaments", "seat_options", "people", "together")
CLIENT_FEATURES = ("people", "together")
"""The features that a client lists too, since the server sends it more if it has them."""
MAX_FEATURES, MAX_FEATURE_LENGTH = 256, 80
MAX_CHOICE = 80
DEFAULT_PORT = 7465
DISCOVERY_SERVICE = "_playhall._tcp.local."

MAX_REQUEST_BYTES = 64 * 1024
MAX_REQUEST_DEPTH = 16
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_BACKLOG_BYTES = 256 * 1024
"""The most data that may be queued for one connection, not counting the message being sent."""
MAX_MATCH_BYTES = 48 * 1024 * 1024
"""A match whose unpacked replay is larger than this goes on as a new match."""

MESSAGES_PER_SECOND = 50
BURST_SECONDS = 4.0
"""A connection may send this many seconds' worth of messages at once."""
CHAT_LINES, CHAT_SECONDS = 5, 10.0
GUESSES_PER_PLAYER, GUESSES_PER_ADDRESS, GUESS_SECONDS = 5, 30, 60.0
OFFERS, OFFER_SECONDS = 5, 60.0
"""How many challenges and offers of a rematch a player may make in this time."""
REPORTS, REPORT_SECONDS = 5, 3600.0
PLAYERS_PER_ADDRESS = 4
"""An address may chat, offer and report as much as this many players."""
CHALLENGE_SECONDS = 120.0
"""A challenge lapses after this long."""
CODE_SECONDS, CODE_GUESSES = 600.0, 5
"""A transfer code lasts this long, and an address may give this many wrong ones in that time."""

MAX_NODES = 32
MAX_ADDRESS = 10_000
MAX_NAME = 24
MAX_CHAT = 500
MAX_PASSWORD = 128
MAX_SEARCH = 64
MAX_ID = 64
PAGE_ROOMS, MAX_PAGE = 50, 200

HANDSHAKE_SECONDS = 10.0
SILENCE_SECONDS = 30.0
"""The server closes a connection that has sent nothing for this long."""
QUIET_PING_SECONDS = 20.0
"""A client pings at least this often, even while it is receiving messages from the server."""
FRAME_SECONDS = 0.05
"""The interval between pose frames."""
BOTS_OFFERED_SECONDS = 15.0
"""In quick play, bots are offered after players have waited this long."""
