"""The site's one channel. What is published on it reaches every subscriber, or its loss shows."""

import time

import redis

from core.redis import client
from core.redis.calls import Call, Script
from core.redis.servers import channel_name

# After a silence, a subscriber publishes an empty message, which must come back.
SILENCE_SECONDS, ECHO_SECONDS = 1, 2
LONGEST_READ_SECONDS = 0.01

# A user of Redis may be barred from channels. That must cost the streams, and not every write.
_PUBLISH = Script("redis.pcall('PUBLISH', ARGV[1], ARGV[2])")


def publish(message: bytes) -> Call:
    return _PUBLISH([], channel_name(), message)


class Subscription:
    """It is on the server that publishers use, since a cluster's bus can lose a message.

    Making one, and reading, raise `Unavailable`. Messages may then have been missed.
    """

    def __init__(self) -> None:
        self._connection = client.spare_connection()
        try:
            self._connection.send_command("SUBSCRIBE", channel_name())
            self._connection.read_response()
        except redis.RedisError as error:
            self.close()
            raise client.Unavailable(f"The cache's channel is not available: {error}") from error

    def read(self) -> list[bytes]:
        """The messages that have arrived. It waits a second for the first."""
        try:
            if not self._connection.can_read(SILENCE_SECONDS):
                client.run(publish(b""))
                if not self._connection.can_read(ECHO_SECONDS):
                    raise redis.TimeoutError("It is silent.")
            messages, deadline = [], time.monotonic() + LONGEST_READ_SECONDS
            while time.monotonic() < deadline and self._connection.can_read():
                messages.append(self._connection.read_response()[-1])
        except redis.RedisError as error:
            raise client.Unavailable(f"The cache's channel is lost: {error}") from error
        return list(filter(None, messages))

    def close(self) -> None:
        self._connection.disconnect()
