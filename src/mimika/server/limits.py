"""What the server refuses. The command line takes far more. docs/server.md has the same table."""

MEGABYTE = 10**6

MAX_TEXT = 3000
"""Characters to say: about a page."""
MAX_TRANSCRIPT = 100_000
"""Characters, with the times of subtitles."""
MAX_SECONDS = 10 * 60
"""Of a text as it is spoken, or of a recording."""

MAX_UPLOAD = 300 * MEGABYTE
"""A few minutes of a phone's video."""
MAX_EDITED_FILE = 40 * MEGABYTE
"""A .mimika of the two minutes that the editor takes, with sound at 48 kHz."""
MAX_JSON = 20 * MEGABYTE
MAX_SILENCE = 60
"""Seconds in which no more of a body comes, as when a phone has left the network."""
MAX_UPLOADS = 40
"""Requests with a file, under way at once."""

MAX_SIDE, MAX_FPS = 1920, 60
"""Of an export."""
MAX_EXPORTS = 100
"""Waiting, running, or ready to fetch."""
EXPORT_KEPT = 10 * 60
"""Seconds after it ends."""
CHILD_SECONDS = 30 * 60
"""Of work on one export or one recording."""
