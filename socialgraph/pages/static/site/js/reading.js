// Tells the site what was on screen: for views, for the place in home, and for the bell.

import { apply, csrfToken, forEvery, send, topmost } from "./parts.js";

const REPORT_MS = 1200;
const MOST_AT_ONCE = 100;
const REMEMBERED = 2000;

const home = document.querySelector("[data-marker]");
// Kept for the tab, so that Back and a reload count no post again.
const counted = new Set(JSON.parse(sessionStorage.getItem("counted")));
const seenRows = new Set();
const waiting = { posts: [], markers: {} };
let marker = Number(home?.dataset.marker);
let timer = null;

function reportSoon(markers = {}) {
  Object.assign(waiting.markers, markers);
  timer ??= setTimeout(report, REPORT_MS);
}

async function report() {
  clearTimeout(timer);
  timer = null;
  const fields = [...waiting.posts.splice(0, MOST_AT_ONCE).map((id) => ["posts[]", id]), ...Object.entries(waiting.markers)];
  waiting.markers = {};
  if (waiting.posts.length) reportSoon();
  if (!fields.length) return;
  sessionStorage.setItem("counted", JSON.stringify([...counted].slice(-REMEMBERED)));
  const body = new URLSearchParams([...fields, ["csrfmiddlewaretoken", csrfToken()]]);
  const answer = await send(document.forms.press.dataset.seen, { method: "POST", body, keepalive: true }).catch(() => {});
  if (answer) apply(answer.elements);
}

const onScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    const { post, reads } = target.dataset;
    onScreen.unobserve(target);
    seenRows.add(target);
    if (reads) reportSoon({ notifications: reads });
    if (post && !counted.has(post)) {
      counted.add(post);
      waiting.posts.push(post);
      reportSoon();
    }
  }
}, { rootMargin: "-40px 0px" });
forEvery("[data-post], [data-reads]", (row) => onScreen.observe(row));

// The place goes wherever the reader does. The marker goes with it, but never up past a post that
// was not seen.

const idOf = (row) => Number(row.id.replace("post-", ""));

function notePlace() {
  const rows = [...home.querySelectorAll(":scope > .post:not(.fresh)")];
  const top = topmost(rows);
  if (!top) return;
  const place = idOf(top);
  const reachesMarker = idOf(rows.at(-1)) <= marker || !document.querySelector("main [rel=next]");
  const passed = rows.filter((row) => marker < idOf(row) && idOf(row) < place);
  const follows = !marker || place <= marker || (reachesMarker && passed.every((row) => seenRows.has(row)));
  if (follows) marker = place;
  reportSoon(follows ? { home: place, place } : { place });
}

if (home) {
  const arrival = Object.fromEntries(new URLSearchParams(home.dataset.onArrival));
  marker = Number(arrival.home ?? marker);
  reportSoon(arrival);
  let resting;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = setTimeout(notePlace, 150);
  });
  forEvery("[data-skipped-to]", ({ dataset }) => {
    marker = Number(dataset.skippedTo);
    waiting.markers = {};
  });
}

addEventListener("pagehide", report);
document.addEventListener("visibilitychange", () => document.hidden && report());
