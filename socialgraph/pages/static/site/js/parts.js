// Requests from a page, and how their answers get onto it. `core/web/actions.py` is the other half.

// A row that shows less than this at the top of the screen has been scrolled past.
const EDGE_PX = 80;
const NOTICE_MS = 6000;
const CONTROLS = "button, a, summary, input:not([type=hidden]), select, textarea";

const notices = document.getElementById("notices");

class Failure extends Error {}

// Gives the answer's elements, which are none if it leads to another page. Throws if it fails.
export async function send(address, options = {}) {
  const response = await fetch(address, { headers: { "X-Parts": "1" }, redirect: "error", ...options });
  if (!response.ok) throw new Failure(response.status);
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return { elements: [...template.content.children], leadsTo: response.headers.get("X-Location") };
}

export async function fetchPage(address) {
  const response = await fetch(address, { redirect: "error" });
  if (!response.ok) throw new Failure(response.status);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export const csrfToken = () => document.forms.press.elements.csrfmiddlewaretoken.value;

// Calls `prepare` with each element that matches, now and whenever one comes onto the page.
export function forEvery(selector, prepare) {
  const visit = (root) => [...(root.matches(selector) ? [root] : []), ...root.querySelectorAll(selector)].forEach(prepare);
  document.addEventListener("added", ({ target }) => visit(target));
  visit(document.body);
}

export const topmost = (rows) => rows.find((row) => row.getBoundingClientRect().bottom > EDGE_PX);

export const announce = (element) => element.dispatchEvent(new Event("added", { bubbles: true }));

export function apply(elements) {
  for (const element of elements) {
    const { part, firstIn } = element.dataset;
    if (firstIn) putFirst(element, document.getElementById(firstIn));
    else if (part) document.querySelectorAll(`[data-part="${part}"]`).forEach((old) => replace(old, element.cloneNode(true)));
    else if (element.matches("dialog")) ask(element);
    else if (element.matches(".notice")) notify(element);
  }
}

export function replace(old, fresh) {
  const focused = old.contains(document.activeElement) ? controlsOf(old).indexOf(document.activeElement) : null;
  // A row keeps its height, so that nothing below it moves. A post's buttons never change theirs.
  const row = old.matches(".reactions") ? null : old.closest(".item, .notice, .poll, .message");
  if (row) (row === old ? fresh : row).style.minHeight = `${row.offsetHeight}px`;
  old.replaceWith(fresh);
  announce(fresh);
  if (focused === null) return;
  const controls = controlsOf(fresh);
  const heir = controls[focused] ?? controls[0] ?? Object.assign(fresh, { tabIndex: -1 });
  heir.focus({ preventScroll: true });
}

const controlsOf = (part) => (part.matches(CONTROLS) ? [part] : [...part.querySelectorAll(CONTROLS)].filter((each) => !each.closest("details:not([open]) > div")));

function putFirst(row, list) {
  const copy = document.getElementById(row.id);
  if (copy) return replace(copy, row);
  list.querySelector(":scope > .empty")?.remove();
  list.prepend(row);
  announce(row);
}

function ask(dialog) {
  document.body.append(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
}

// Notices. Good news goes by itself. An error stays until it is tapped, or until the next press.

function notify(notice) {
  notices.append(notice);
  fade(notice);
}

function fade(notice) {
  if (!notice.matches(".error")) setTimeout(() => notice.remove(), NOTICE_MS);
}

export function say(text, { isError = false } = {}) {
  const role = isError ? "alert" : null;
  const notice = Object.assign(document.createElement("p"), { className: isError ? "notice error" : "notice", role, textContent: text });
  notify(notice);
  return notice;
}

export function sayWhyNot(error) {
  say(notices.dataset[error instanceof Failure && error.message] ?? notices.dataset.other, { isError: true });
}

export const clearNotices = () => notices.replaceChildren();

[...notices.children].forEach(fade);
notices.addEventListener("click", ({ target }) => target.closest(".notice")?.remove());
