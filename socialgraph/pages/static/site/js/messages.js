// Keeps a chat, or the list of them, true: it fetches the page again, and takes over what differs.

import { announce, fetchPage } from "./parts.js";

// A reader who is this near the composer goes on seeing the latest.
const NEAR_END_PX = 160;

const chat = document.getElementById("chat");
const composer = () => document.querySelector(".message-composer");
const unseen = document.getElementById("unseen-messages");
const isAtEnd = () => composer()?.getBoundingClientRect().top < innerHeight + NEAR_END_PX;
const idOf = (message) => Number(message.id.split("-")[1]);
const showEnd = () => composer()?.scrollIntoView({ block: "end" });

// One after another, so that an earlier answer never undoes a later one.
let last = Promise.resolve();
export const renewMessages = () => (last = last.catch(() => {}).then(renew));

async function renew() {
  if (!chat && !document.getElementById("inbox")) return;
  // To fetch a chat is to read it, unless its end is out of sight.
  const [address, isReading] = [new URL(location.href), !composer() || isAtEnd()];
  if (!isReading) address.searchParams.set("unseen", "1");
  const page = await fetchPage(address);
  if (chat) renewButtons(page);
  const hasChanged = chat ? merge(page.getElementById("chat")) : renewList(page);
  const [request, fresh] = [document, page].map((each) => each.getElementById("request"));
  if (request && request.hidden !== fresh.hidden) request.replaceWith(fresh);
  if (unseen) unseen.hidden = isReading || (unseen.hidden && !hasChanged);
  if (hasChanged && isReading) showEnd();
}

// A list that has grown past its first page keeps what is below.
function renewList(page) {
  const [list, fresh] = [document, page].map((each) => each.querySelector("#inbox .rows"));
  const focusedId = list.contains(document.activeElement) && document.activeElement.id;
  const below = page.querySelector("#inbox [rel=next]") ? [...list.children].slice(fresh.children.length).filter((row) => !page.getElementById(row.id)) : [];
  if (list.innerHTML !== fresh.innerHTML) list.replaceChildren(...fresh.children, ...below);
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  const [chips, freshChips] = [document, page].map((each) => each.querySelector("#inbox .chips"));
  if (chips.textContent !== freshChips.textContent) chips.replaceWith(freshChips);
}

// They name the newest message.
function renewButtons(page) {
  const [old, fresh] = [document, page].map((each) => [...each.querySelectorAll(".chat-head [form=press], #request [form=press]")]);
  if (old.length === fresh.length) return old.forEach((button, place) => button.isEqualNode(fresh[place]) || button.replaceWith(fresh[place].cloneNode(true)));
  document.querySelectorAll(".chat-head [form=press]").forEach((button) => button.remove());
  document.querySelector(".chat-head .menu > div").append(...page.querySelectorAll(".chat-head [form=press]"));
}

// Messages before `from` have only slid off the page's first stretch, and stay.
function merge(fresh) {
  const newestId = () => Math.max(0, ...[...chat.querySelectorAll(":scope > .message")].map(idOf));
  const before = newestId();
  const present = new Set([...fresh.children].map((message) => message.id));
  const shown = [...chat.querySelectorAll(":scope > .message")];
  shown.filter((message) => idOf(message) >= fresh.dataset.from && !present.has(message.id)).forEach((message) => message.remove());
  for (const message of [...fresh.children]) {
    const old = document.getElementById(message.id);
    if (old?.dataset.version === message.dataset.version) continue;
    if (old) old.replaceWith(message);
    else chat.insertBefore(message, [...chat.children].find((each) => idOf(each) > idOf(message)) ?? null);
    announce(message);
  }
  return newestId() > before;
}

if (composer()) {
  if (!location.hash) showEnd();
  unseen.addEventListener("click", showEnd);
  new IntersectionObserver(() => unseen.hidden || !isAtEnd() || renewMessages().catch(() => {})).observe(composer());
  composer().addEventListener("sent", () => (showEnd(), renewMessages().catch(() => {})));
}
