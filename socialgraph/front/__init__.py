"""The asynchronous front of a web process. All waiting on a client happens here, on no thread.

`bodies` reads a request to its end, `application` hands it to one of a few threads that run Django,
and `answers` sends what comes back. `streams` opens a stream, and `lines` carries it. Django's own
ASGI handler starts a thread for each request, and so keeps no connection to PostgreSQL or Redis.
"""
