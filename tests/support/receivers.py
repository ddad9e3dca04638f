"""A webhook's receiver on loopback. It accepts only what the standard's own library verifies."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from standardwebhooks import Webhook as Verifier

from socialgraph.embedded.processes import LOOPBACK, free_port
from socialgraph.integrations.models import Webhook

# A notification would come with most of the others.
USUAL_EVENTS = [each for each in Webhook.Event.values if each != Webhook.Event.NOTIFIED]


class Receiver:
    def __init__(self, events=USUAL_EVENTS):
        self.port, self.status, self.received = free_port(), 204, []
        self.headers, self.requests = {"Location": "/elsewhere"}, []
        self.may_answer = Event()
        self.may_answer.set()
        self.webhook = Webhook.objects.create(
            url=f"http://{LOOPBACK}:{self.port}/in", events=events
        )

    def events(self):
        """By id, since one may come twice."""
        return dict(self.received)

    @contextmanager
    def up(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                event = Verifier(receiver.webhook.secret).verify(body, dict(self.headers))
                receiver.received.append((self.headers["webhook-id"], event))
                receiver.requests.append((self.requestline, self.headers["User-Agent"]))
                receiver.may_answer.wait(60)
                self.send_response(receiver.status)
                for name, value in receiver.headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        with ThreadingHTTPServer((LOOPBACK, self.port), Handler) as server:
            Thread(target=server.serve_forever, args=[0.02]).start()
            try:
                yield self
            finally:
                self.may_answer.set()
                server.shutdown()
