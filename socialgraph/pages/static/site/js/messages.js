// Keeps a chat, or the list of them, true: it fetches the page again, and takes over what differs.

import { announce, fetchPage, forEvery } from "./parts.js";

// A reader who is this near the composer goes on seeing the latest.
const NEAR_END_PX = 160;

const chat = document.getElementById("chat");
const composer = () => document.querySelector(".message-composer");
const idOf = (message) => Number(message.id.split("-")[1]);
const showEnd = () => composer()?.scrollIntoView({ block: "end" });

// One after another, so that an earlier answer never undoes a later one.
let last = Promise.resolve();
export const renewMessages = () => (last = last.catch(() => {}).then(renew));

async function renew() {
  if (!chat && !document.getElementById("inbox")) return;
  const page = await fetchPage(location.href);
  const isAtEnd = composer()?.getBoundingClientRect().top < innerHeight + NEAR_END_PX;
  const hasChanged = chat ? merge(page.getElementById("chat")) : renewList(page);
  const [request, fresh] = [document, page].map((each) => each.getElementById("request"));
  if (request && request.hidden !== fresh.hidden) request.replaceWith(fresh);
  if (hasChanged && isAtEnd) showEnd();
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

// Messages before `from` have only slid off the page's first stretch, and stay.
function merge(fresh) {
  const before = chat.lastElementChild;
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
  return chat.lastElementChild !== before;
}

if (chat) {
  forEvery(".message-composer", () => location.hash || showEnd());
  document.addEventListener("answered", ({ target }) => target.matches(".message-composer") && renewMessages().catch(() => {}));
  // Enter sends, where there is a keyboard with Shift for a new line.
  document.addEventListener("keydown", (event) => {
    if (!event.target.matches(".message-composer [name=status]") || event.key !== "Enter") return;
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    if (event.target.value.trim() || composer().querySelector(".preview")) event.target.form.requestSubmit();
  });
}
