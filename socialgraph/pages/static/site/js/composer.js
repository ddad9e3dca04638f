// The composer's counter, image previews and mention completion, and the keeping of its draft.

import { characters } from "./lengths.js";

const DRAFT_FIELDS = ["status", "spoiler_text", "visibility"];

const composer = () => document.querySelector(".composer");
const draftKey = (form) => `draft-${form.dataset.draft}`;

// As `clean` counts on the server, which also gives the pattern of a link.
function count(form) {
  const counter = form.querySelector(".counter");
  const { limit, maxCodePoints, link, linkLength } = counter.dataset;
  const text = form.elements.status.value.trimEnd().replace(/^\s*\n/, "");
  const warning = form.elements.spoiler_text.value.trim().replace(/\s+/g, " ");
  const saving = (sum, [found]) => sum + Math.max(characters(found) - linkLength, 0);
  const length = (part) => characters(part) - [...part.matchAll(new RegExp(link, "gv"))].reduce(saving, 0);
  const codePoints = [...text, ...warning].length;
  const left = limit - (codePoints > maxCodePoints ? codePoints : length(text) + length(warning));
  counter.textContent = left;
  counter.classList.toggle("over", left < 0);
}

// A draft keeps its visibility: one meant for mutuals must not come back as public.
function saveDraft(form) {
  const draft = Object.fromEntries(DRAFT_FIELDS.map((name) => [name, form.elements[name].value]));
  sessionStorage.setItem(draftKey(form), JSON.stringify(draft));
}

function open(form) {
  if (!form) return;
  const draft = JSON.parse(sessionStorage.getItem(draftKey(form)));
  if (draft && !form.querySelector(".error")) {
    for (const name of DRAFT_FIELDS) form.elements[name].value = draft[name];
    if (draft.spoiler_text) form.querySelector("details").open = true;
  }
  count(form);
}

// Another button's fresh <main> must not cost the images that were chosen.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const form = composer();
  if (!form || detail.target.id !== "main" || !detail.shouldSwap) return;
  const isSent = form.contains(detail.requestConfig.elt);
  const { pathname } = new URL(detail.xhr.responseURL);
  const isRefused = pathname === new URL(form.action).pathname;
  if (isSent && !isRefused) sessionStorage.removeItem(draftKey(form));
  document.addEventListener("htmx:afterSettle", () => {
    if (isSent || composer()?.dataset.draft !== form.dataset.draft) return open(composer());
    composer().replaceWith(form);
    htmx.process(form);
  }, { once: true });
});

// Image previews

function preview(field) {
  const slot = field.closest(".upload");
  const [file] = field.files;
  URL.revokeObjectURL(slot.querySelector("img")?.src);
  slot.querySelector("img")?.remove();
  slot.classList.toggle("filled", Boolean(file));
  if (!file) return;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file), alt: "" });
  image.onerror = () => image.remove(); // Most browsers cannot show HEIC, which the site can read.
  slot.prepend(image);
}

document.addEventListener("change", ({ target }) => target.matches(".upload [type=file]") && preview(target));
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-removes]")) return;
  const [file, description] = target.parentElement.querySelectorAll("input");
  file.value = description.value = "";
  description.setCustomValidity("");
  preview(file);
  file.focus();
});

// Mention completion

const options = () => document.getElementById("mentions");
const typedMention = (box) => box.value.slice(0, box.selectionStart).match(/(?<![\p{LC}\w/=@＠])[@＠]([^\s@＠]{1,30})$/u)?.[1];
let typing;

async function offerMentions(box) {
  const start = typedMention(box);
  const response = start && (await fetch(`${box.form.dataset.mentions}?${new URLSearchParams({ q: start })}`, { redirect: "error" }));
  const html = response?.ok ? await response.text() : "";
  if (start !== typedMention(box)) return;
  options().innerHTML = html;
  options().hidden = !options().children.length;
  select(box, options().firstElementChild);
}

function select(box, chosen) {
  for (const option of options().children) option.ariaSelected = option === chosen;
  if (chosen) box.setAttribute("aria-activedescendant", chosen.id);
  else box.removeAttribute("aria-activedescendant");
}

function closeMentions(box) {
  options().hidden = true;
  select(box, null);
}

function complete(box, option) {
  const start = typedMention(box);
  if (start) box.setRangeText(`${option.dataset.name} `, box.selectionStart - start.length, box.selectionStart, "end");
  closeMentions(box);
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches(".composer")) return;
  count(target.form);
  saveDraft(target.form);
  if (target.name !== "status") return;
  clearTimeout(typing);
  if (typedMention(target)) typing = setTimeout(() => offerMentions(target).catch(() => {}), 150);
  else closeMentions(target);
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!box.matches(".composer textarea") || event.isComposing) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return box.form.requestSubmit();
  if (options().hidden) return;
  const current = options().querySelector("[aria-selected=true]");
  const act = {
    ArrowDown: () => select(box, current.nextElementSibling ?? options().firstElementChild),
    ArrowUp: () => select(box, current.previousElementSibling ?? options().lastElementChild),
    Enter: () => complete(box, current),
    Tab: () => complete(box, current),
    Escape: () => closeMentions(box),
  }[event.key];
  if (act) event.preventDefault();
  act?.();
});

document.addEventListener("click", ({ target }) => {
  const option = target.closest("#mentions li");
  if (option) complete(composer().elements.status, option);
});

open(composer());
