"""The Redis cache, from the bottom up.

`client` sends `calls` to one of the `servers` or to a `cluster`, `trust` decides whether a read may
use it, `leases` makes a fill safe, and `values` and `sets` are the shapes that the apps cache.
"""
