"""The connection to the cache: `client` sends `calls` to one of the `servers` or a `cluster`."""
