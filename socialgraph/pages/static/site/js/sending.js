// A chat's composer. A message leaves the box as it is sent, so the next can be typed at once.
// Those that are on their way wait in `.sending`, and go one at a time. One that fails comes back.

import { textChanged } from "./composer.js";

const form = document.querySelector(".message-composer");
const [box, waiting, button] = ["[name=status]", ".sending", ".tools button"].map((part) => form.querySelector(part));
let imageIds = [];

// Enter sends, where there is a keyboard with Shift for a new line.
box.addEventListener("keydown", (event) => {
  const isNewLine = event.shiftKey || (matchMedia("(pointer: coarse)").matches && !event.ctrlKey && !event.metaKey);
  if (event.key !== "Enter" || event.isComposing || isNewLine) return;
  event.preventDefault();
  event.stopPropagation();
  form.requestSubmit(button);
});

// With no submitter, it is a script that goes on with what is waiting.
addEventListener("submit", (event) => {
  if (event.target !== form || !event.submitter) return;
  const isBusy = waiting.children.length > 0;
  if (box.value.trim() || (!isBusy && form.querySelector(".preview"))) {
    waiting.append(Object.assign(document.createElement("p"), { textContent: box.value }));
    box.value = "";
    box.focus();
    textChanged(form);
    if (!isBusy) return;
  }
  event.preventDefault();
  event.stopPropagation();
}, true);

form.addEventListener("formdata", ({ formData }) => {
  formData.set("status", waiting.firstElementChild?.textContent ?? "");
  imageIds = formData.getAll("media_ids[]");
});

function putBack() {
  box.value = [...[...waiting.children].map((line) => line.textContent), box.value].filter(Boolean).join("\n");
  waiting.replaceChildren();
  textChanged(form);
}

document.addEventListener("answered", ({ target, detail: { elements, leadsTo } }) => {
  if (target !== form) return;
  if (leadsTo || elements.some((element) => element.matches(".refusal"))) return putBack();
  waiting.firstElementChild.remove();
  for (const id of imageIds) form.querySelector(`[name="media_ids[]"][value="${id}"]`)?.closest(".preview").remove();
  form.elements.key.value = crypto.getRandomValues(new BigUint64Array(2)).join("");
  form.querySelector("[data-unanswered]").hidden = true;
  form.querySelector(".refusal").replaceChildren();
  textChanged(form);
  form.dispatchEvent(new Event("sent"));
  if (waiting.children.length) setTimeout(() => form.requestSubmit());
});
for (const name of ["unanswered", "unsent"]) form.addEventListener(name, putBack);
