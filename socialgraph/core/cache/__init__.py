"""The Redis cache, from the bottom up.

`client` talks to the server, `trust` decides whether a read may use it, `leases` makes a fill safe,
and `values` and `sets` are the two shapes that the apps cache.
"""
