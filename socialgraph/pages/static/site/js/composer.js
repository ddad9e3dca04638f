// The composer's counter and images, and the keeping of its draft.

import { characters } from "./lengths.js";
import { announce, apply, csrfToken, forEvery, say, sayWhyNot, send } from "./parts.js";

const CLIP_POLL_MS = 700;
const TEXTS = ["status", "spoiler_text", "visibility", "version"];

const composerOf = ({ target }) => target.closest?.(".composer");
const previewsOf = (form) => form.querySelector(".previews");
const clearRefusal = (form) => form.querySelector(".refusal").replaceChildren();
// What is typed while a post is on its way would be lost with the form. A chat keeps its form.
const lock = (form, isLocked) => form.matches(".message-composer") || form.querySelectorAll("textarea, [name=spoiler_text]").forEach((box) => (box.readOnly = isLocked));

// As `clean` counts on the server, which also gives the pattern of a link.
function count(form) {
  const { limit, codePointsEach, link, linkLength } = form.dataset;
  const text = form.elements.status.value.trimEnd().replace(/^\s*\n/, "");
  const warning = form.elements.spoiler_text?.value.trim().replace(/\s+/g, " ") ?? "";
  const saving = (sum, [found]) => sum + Math.max(characters(found) - linkLength, 0);
  const length = (part) => characters(part) - [...part.matchAll(new RegExp(link, "gv"))].reduce(saving, 0);
  const codePoints = [...text, ...warning].length;
  const left = limit - (codePoints > limit * codePointsEach ? codePoints : length(text) + length(warning));
  const counter = form.querySelector(".counter");
  counter.textContent = left;
  counter.classList.toggle("over", left < 0);
  const button = form.querySelector("[data-later]");
  if (button) button.textContent = button.dataset[form.elements.scheduled_at.value ? "later" : "now"];
}

// The draft. It keeps its visibility: one meant for mutuals must not come back as public. Once sent
// it keeps its key too, so that sending it again makes no second post.

const draftName = (form) => `draft-${form.dataset.draft}`;
const dropDraft = (form) => sessionStorage.removeItem(draftName(form));
const wasSent = new WeakSet();
const awaitsClips = new WeakSet();
// The images that are on their way, for which sending waits.
let uploads = Promise.resolve();

const keptOf = (form) => [...form.querySelectorAll("[data-kept]")];
const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");

function saveDraft(form) {
  const names = [...TEXTS, ...(wasSent.has(form) ? ["key"] : [])].filter((name) => form.elements[name]);
  const kept = keptOf(form).map((field) => field[stateOf(field)]);
  const texts = Object.fromEntries(names.map((name) => [name, form.elements[name].value]));
  texts.status = [...form.querySelectorAll(".sending p")].map((line) => `${line.textContent}\n`).join("") + texts.status;
  const previews = [...form.querySelectorAll(".preview:not(.uploading)")];
  for (const box of form.querySelectorAll(".preview textarea")) box.defaultValue = box.value;
  sessionStorage.setItem(draftName(form), JSON.stringify({ texts, kept, previews: previews.map((each) => each.outerHTML).join("") }));
}

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(draftName(form)));
  if (!draft?.texts || form.querySelector(".refusal > *")) return;
  // Once a group is locked or unlocked, the draft's own may not be on offer. It then takes a narrow one.
  const isOffered = (value) => form.querySelector(`.tools [value="${value}"]`);
  const visibility = [draft.texts.visibility, "topics", "mutuals"].find(isOffered);
  if (draft.texts.visibility && visibility) draft.texts.visibility = visibility;
  for (const [name, value] of Object.entries(draft.texts)) form.elements[name].value = value;
  if (draft.texts.spoiler_text) form.querySelector(".warning").open = true;
  keptOf(form).forEach((field, place) => {
    const state = draft.kept?.[place] ?? field[stateOf(field)];
    if (state !== field[stateOf(field)]) field.closest("details").open = true;
    field[stateOf(field)] = state;
  });
  if (draft.texts.key) wasSent.add(form);
  form.querySelector("[data-unanswered]").hidden = !draft.texts.key;
  previewsOf(form).innerHTML = draft.previews;
  announce(previewsOf(form));
}

export const textChanged = (form) => (count(form), saveDraft(form));
const giveUp = (form) => form.dispatchEvent(new Event("unsent", { bubbles: true }));

forEvery(".composer", (form) => {
  form.autocomplete = "off"; // Or Back would bring a text that has been posted.
  restoreDraft(form);
  count(form);
  const box = form.elements.status;
  box.setSelectionRange(box.value.length, box.value.length);
  if (location.hash === "#reply" && document.activeElement === document.body) box.focus();
});

document.addEventListener("input", (event) => {
  const form = composerOf(event);
  if (!form || event.target.type === "file") return;
  if (!form.matches(".message-composer")) clearRefusal(form); // There, typing is no answer to it.
  count(form);
  uploads.then(() => form.isConnected && saveDraft(form));
});

document.addEventListener("submit", (event) => {
  const form = composerOf(event);
  if (!form) return;
  if (form.querySelector(".uploading")) {
    event.preventDefault();
    if (!form.ariaBusy) uploads.then((allArrived) => ((form.ariaBusy = null), allArrived ? form.requestSubmit() : giveUp(form)));
    form.ariaBusy = "true";
    return;
  }
  if (form.querySelector("[data-converting]")) {
    event.preventDefault();
    awaitsClips.add(form);
    form.ariaBusy = "true";
    return;
  }
  if (event.submitter?.value === "add") form.elements.key.value = crypto.getRandomValues(new BigUint64Array(2)).join("");
  lock(form, true);
  wasSent.add(form);
  saveDraft(form);
}, true);

document.addEventListener("answered", (event) => {
  const form = composerOf(event);
  if (!form) return;
  const { elements, leadsTo } = event.detail;
  const isRefused = leadsTo?.startsWith("/accounts/") || elements.some((element) => element.matches(".refusal"));
  lock(form, false);
  if (!isRefused) dropDraft(form), wasSent.delete(form);
  else if (form.querySelector("[data-unanswered]").hidden && wasSent.delete(form)) saveDraft(form);
});
document.addEventListener("unanswered", (event) => {
  const form = composerOf(event);
  if (!form) return;
  lock(form, false);
  clearRefusal(form);
  form.querySelector("[data-unanswered]").hidden = false;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) composerOf(event)?.requestSubmit();
  else if (event.key === "Enter" && event.target.name === "poll[options][]" && !event.isComposing) {
    event.preventDefault();
    event.target.nextElementSibling.focus();
  }
});

// Images. Each is stored as soon as it is chosen, pasted or dropped, so that a draft can keep it.

function addFiles(form, files) {
  const room = form.dataset.maxImages - previewsOf(form).children.length;
  if (files.length > room) say(form.dataset.tooMany, { isError: true });
  for (const file of [...files].slice(0, room)) upload(form, file);
}

// A place is held for the image until its preview has come.
function upload(form, file) {
  const body = new FormData();
  body.append("csrfmiddlewaretoken", csrfToken());
  body.append("images", file);
  const place = Object.assign(document.createElement("li"), { className: "preview uploading" });
  place.append(document.createElement("progress"));
  const isFirst = !form.querySelector(".uploading");
  previewsOf(form).append(place);
  uploads = uploads.then(async (earlierArrived) => {
    const elements = (await send(form.dataset.images, { method: "POST", body }).catch(sayWhyNot))?.elements ?? [];
    const previews = elements.filter((element) => element.matches(".preview"));
    const arrived = previews.length > 0;
    place.replaceWith(...previews);
    previews.forEach(announce);
    if (isFirst || !arrived) apply(elements);
    if (elements.length) saveDraft(form);
    return arrived && (isFirst || earlierArrived);
  });
}

// A clip is converted after it has arrived. A post that is sent meanwhile goes once it is ready.
const watched = new WeakSet();
forEvery("[data-converting]", async (mark) => {
  if (watched.has(mark)) return;
  watched.add(mark);
  const form = mark.closest("form");
  let fresh = mark;
  while (mark.isConnected && fresh.dataset.converting) {
    await new Promise((done) => setTimeout(done, CLIP_POLL_MS));
    const answer = await send(mark.dataset.converting).catch((error) => error);
    if (answer.message === "404") mark.closest(".preview").remove();
    fresh = answer.elements?.[0] ?? mark;
  }
  watched.delete(mark);
  const isReady = mark.isConnected && fresh.matches("img");
  if (mark.isConnected) mark.replaceWith(fresh), saveDraft(form);
  if ((isReady && form.querySelector("[data-converting]")) || !awaitsClips.delete(form)) return;
  form.ariaBusy = null;
  if (isReady) form.requestSubmit();
  else giveUp(form);
});

document.addEventListener("change", (event) => {
  if (!composerOf(event) || event.target.type !== "file") return;
  addFiles(event.target.form, event.target.files);
  event.target.value = "";
});

for (const name of ["paste", "drop"]) {
  document.addEventListener(name, (event) => {
    const [form, { files, types }] = [composerOf(event), event.clipboardData ?? event.dataTransfer];
    form?.classList.remove("dropping");
    // A spreadsheet's cells come as text and as a picture, and the text is what is meant.
    if (!form || !files.length || (name === "paste" && types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    addFiles(form, files);
  });
}
document.addEventListener("dragover", (event) => {
  if (!composerOf(event) || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  composerOf(event).classList.add("dropping");
});
document.addEventListener("dragleave", (event) => composerOf(event)?.classList.remove("dropping"));

document.addEventListener("click", (event) => {
  const form = composerOf(event);
  if (event.target.closest("[data-discards]")) dropDraft(form);
  if (event.target.closest("[data-clears-poll]")) {
    form.querySelectorAll("[name='poll[options][]']").forEach((option) => (option.value = ""));
    form.querySelector(".poll-draft").open = false;
    saveDraft(form);
  }
  // The next image's button moves under the second click of a double click.
  if (!event.target.closest("[data-removes]") || event.detail > 1) return;
  removePreview(form, event.target.closest(".preview"));
});

function removePreview(form, preview) {
  const place = [...previewsOf(form).children].indexOf(preview);
  preview.remove();
  form.elements.status.focus({ preventScroll: true });
  saveDraft(form);
  const undo = Object.assign(document.createElement("button"), { className: "quiet", textContent: form.dataset.undo });
  undo.addEventListener("click", () => {
    previewsOf(form).insertBefore(preview, previewsOf(form).children[place] ?? null);
    announce(preview);
    saveDraft(form);
  });
  say(form.dataset.removed).append(" ", undo);
}
