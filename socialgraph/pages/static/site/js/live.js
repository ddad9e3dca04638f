// Keeps an open page true. Its stream says only what kind of thing has changed, and the page then
// fetches those parts. So catching up, and polling where no stream passes, are the same request.

import { applyChanges, shown } from "./changes.js";
import { renewMessages } from "./messages.js";
import { csrfToken, say, send } from "./parts.js";

const KINDS = ["bell", "feed", "messages", "people", "posts"];
const POLL_MS = 10_000;
// A stream can die without a word, so even an open one is not believed for longer.
const QUIET_MS = 120_000;
const FIRST_RETRY_MS = 500, LAST_RETRY_MS = 5000, HOPELESS_RETRY_MS = 60_000;
// Changes that keep coming are fetched ever less often, down to this.
const SLOWEST_MS = 3000;
// Each fetch earns this much rest, and the first few are free.
const REST_MS = 1500, FREE_MS = 15_000;

const stale = new Set();
let socket, watched, retry, failures = 0, isFetching = false, isSignedOut = false, restedAt = 0, presses = 0;
let fetchedAt = Date.now(), refusals = 0;

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

function outdate(kind) {
  for (const each of kind === "all" ? KINDS : [kind]) stale.add(each);
  if (!isFetching) fetchChanges();
}

async function fetchChanges() {
  isFetching = true;
  while (stale.size && !document.hidden && !isSignedOut) {
    const now = Date.now();
    restedAt = Math.max(restedAt, now) + REST_MS;
    await pause(Math.min(Math.max(restedAt - now - FREE_MS, 30), SLOWEST_MS));
    const kinds = [...stale], before = presses;
    stale.clear();
    try {
      if (kinds.includes("messages")) await renewMessages().catch(() => {}); // The next says why.
      const body = new URLSearchParams([...shown().fields(kinds), ["csrfmiddlewaretoken", csrfToken()]]);
      const { elements, leadsTo } = await send("/live/changes", { method: "POST", body });
      if (leadsTo) return stop();
      [fetchedAt, refusals] = [Date.now(), 0];
      // A press that was answered meanwhile may know better.
      if (presses !== before) kinds.forEach((kind) => stale.add(kind));
      else applyChanges(elements, outdate);
    } catch (error) {
      if (error.message === "403") return stop();
      kinds.forEach((kind) => stale.add(kind));
      // A site that cannot be reached is asked again soon, and one that refuses ever more rarely.
      await pause(error instanceof TypeError ? LAST_RETRY_MS / 5 : Math.min(FIRST_RETRY_MS * 2 ** refusals++, QUIET_MS));
    }
  }
  isFetching = false;
}

function stop() {
  isSignedOut = true;
  rest();
  say(document.getElementById("notices").dataset.signedOut, { isError: true });
}

// The answer to this is a change of every kind, so nothing falls between the page and its stream.
function watch() {
  const message = JSON.stringify(shown().watched);
  if (socket?.readyState === WebSocket.OPEN && message !== watched) socket.send((watched = message));
}

function connect() {
  clearTimeout(retry);
  if (socket || document.hidden || isSignedOut) return;
  const own = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/live`));
  watched = null;
  own.onopen = watch;
  own.onmessage = ({ data }) => {
    const { event, payload } = JSON.parse(data);
    if (event !== "changed") return;
    failures = 0;
    outdate(payload);
  };
  own.onclose = () => {
    if (socket !== own) return;
    socket = null;
    const wait = ++failures > 30 ? HOPELESS_RETRY_MS : Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS);
    retry = setTimeout(connect, wait * (0.5 + Math.random() / 2));
  };
}

function rest() {
  const own = socket;
  socket = null;
  own?.close();
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) return rest();
  if (failures) outdate("all");
  connect();
});
// A socket that the network lost may never say so.
addEventListener("online", () => (rest(), connect()));
addEventListener("pagehide", rest);
document.addEventListener("answered", () => (presses += 1));

let settling;
for (const name of ["added", "scroll"]) {
  document.addEventListener(name, () => {
    clearTimeout(settling);
    settling = setTimeout(watch, 100);
  });
}

setInterval(() => (socket?.readyState === WebSocket.OPEN && Date.now() < fetchedAt + QUIET_MS) || outdate("all"), POLL_MS);
connect();
