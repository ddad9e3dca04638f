"""Runs the web processes, on Uvicorn."""

import argparse

import uvicorn

# Above a proxy's own, or it could send a request on a connection that is just being closed.
KEEP_ALIVE_SECONDS = 130
LARGEST_MESSAGE = 16 * 1024


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m socialgraph.front", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("application", nargs="?", default="socialgraph.asgi:application")
    options = parser.parse_args()
    uvicorn.run(
        options.application,
        host=options.host,
        port=options.port,
        workers=options.workers,
        http="socialgraph.front.connections:Connection",
        ws="websockets-sansio",
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,  # It would treble a stream's memory.
        lifespan="off",
        proxy_headers=False,  # `SOCIALGRAPH_PROXIES` says which to believe.
        server_header=False,
        # Its lines would hold the query string, and so a stream's token.
        access_log=False,
        log_level="error",
        log_config=None,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=30,
    )


if __name__ == "__main__":
    main()
