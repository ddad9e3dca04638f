// Long lists: more on scroll, cards that load later, ticks, and Back to the same place.

import { announce, apply, fetchPage, forEvery, say, send, topmost } from "./parts.js";

const RENEW_MS = 2000;

const list = document.querySelector(".rows");
const link = (rel) => document.querySelector(`main [rel=${rel}]`);
const ignore = () => {};

// More, at either end. If it fails, the link is still there to press.

const loaded = { next: 0, prev: 0 };
const loading = {};

const load = (rel) => (loading[rel] ??= addPage(rel).finally(() => delete loading[rel]));

async function addPage(rel) {
  const from = link(rel);
  const page = await fetchPage(from.href);
  const rows = [...page.querySelectorAll(".rows > :not(.empty)")].filter((row) => !document.getElementById(row.id));
  const further = page.querySelector(`main [rel=${rel}]`);
  const kept = list.querySelector(".item");
  const top = kept?.getBoundingClientRect().top;
  const hadFocus = from === document.activeElement;
  if (rows.length) list.querySelector(":scope > .empty")?.remove();
  list[rel === "next" ? "append" : "prepend"](...rows);
  rows.forEach(announce);
  loaded[rel] += 1;
  if (further) from.href = further.getAttribute("href");
  else (rel === "next" ? from : from.parentElement).remove();
  if (rel === "prev" && kept) scrollBy(0, kept.getBoundingClientRect().top - top);
  if (hadFocus) rows.at(rel === "next" ? 0 : -1)?.querySelector("a")?.focus({ preventScroll: true });
  watchEnd();
}

const nearEnd = new IntersectionObserver(
  (entries) => entries.some((entry) => entry.isIntersecting) && link("next") && load("next").catch(ignore),
  { rootMargin: "800px" },
);

function watchEnd() {
  nearEnd.disconnect();
  if (link("next")) nearEnd.observe(link("next"));
}

link("prev")?.addEventListener("click", (event) => {
  event.preventDefault();
  load("prev").catch(() => location.assign(link("prev").href));
});

// A card loads once its place is near the screen, so one that this width hides never does.

const nearCard = new IntersectionObserver((entries) => entries.filter((entry) => entry.isIntersecting).forEach(async ({ target }) => {
  nearCard.unobserve(target);
  const answer = await send(target.dataset.load).catch(ignore);
  if (answer) target.replaceChildren(...answer.elements);
  target.hidden = !target.children.length;
}), { rootMargin: "600px" });
forEvery("[data-load]", (place) => nearCard.observe(place));

// Ticks

const ticks = () => [...document.querySelectorAll("[form=selection]:enabled")];

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-ticks-all]")) {
    const { most, tooMany } = target.form.dataset;
    ticks().forEach((tick, place) => (tick.checked = target.checked && place < most));
    if (target.checked && ticks().length > most) say(tooMany);
  }
  if (target.form?.id === "selection") notePlace();
});
document.addEventListener("added", ({ target }) => {
  if (target.matches(".tick")) document.querySelector("[data-ticks-all]").checked = false;
});

// Back loads the page afresh, so that no badge is stale, and then finds the same row and ticks again.

function notePlace() {
  const rows = [...document.querySelectorAll("main :is(.post, .person, .notification)[id]")];
  const row = scrollY > 0 && topmost(rows);
  const ticked = ticks().filter((tick) => tick.checked).map((tick) => tick.value);
  history.scrollRestoration = row ? "manual" : "auto";
  history.replaceState({ id: row?.id, top: row && row.getBoundingClientRect().top, loaded, ticked }, "");
}

async function findPlace({ id, top, loaded: earlier, ticked }) {
  while (link("prev") && loaded.prev < earlier.prev) await load("prev");
  // New posts may have pushed it down, by a page or two.
  const wanted = () => earlier.next + (id && !document.getElementById(id) ? 3 : 0);
  while (link("next") && loaded.next < wanted()) await load("next");
  for (const tick of ticks()) tick.checked = ticked.includes(tick.value);
  const row = document.getElementById(id);
  if (row) scrollBy(0, row.getBoundingClientRect().top - top);
}

// What changes by itself

forEvery("[data-renews]", function renewSoon(part) {
  setTimeout(async () => {
    const page = await fetchPage(location.href).catch(ignore);
    const fresh = page?.querySelector(`[data-part="${part.dataset.part}"]`);
    if (fresh) apply([fresh]);
    else renewSoon(part);
  }, RENEW_MS);
});

addEventListener("pageshow", (event) => event.persisted && location.reload());

if (history.state?.loaded) await findPlace(history.state).catch(ignore);
watchEnd();

let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(notePlace, 150);
});
document.addEventListener("click", ({ target }) => {
  // The link to new posts is this page's own address, which must open at the top.
  if (target.closest("a")?.href === location.href) history.replaceState(null, "");
  else notePlace();
}, true);
