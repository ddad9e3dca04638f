"""What the apps cache: `values`, `sets` and `sketches`.

`trust` decides whether a read may use the cache, and `leases` makes a fill safe.
"""
