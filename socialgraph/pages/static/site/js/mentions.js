// Completes a name after @ in the composer.

import { send } from "./parts.js";

const PAUSE_MS = 150;

const options = () => document.getElementById("mentions");
const isBox = (element) => element.matches("[data-mentions] [name=status]");
const typedMention = (box) => box.value.slice(0, box.selectionStart).match(/(?<![\p{LC}\w/=@＠])[@＠]([^\s@＠]{1,30})$/u)?.[1];
let typing;

async function offer(box) {
  const start = typedMention(box);
  const answer = start && (await send(`${box.form.dataset.mentions}?${new URLSearchParams({ q: start })}`));
  if (!box.isConnected || start !== typedMention(box)) return;
  options().replaceChildren(...(answer?.elements ?? []));
  options().hidden = !options().children.length;
  select(box, options().firstElementChild);
}

function select(box, chosen) {
  for (const option of options().children) option.ariaSelected = option === chosen;
  if (chosen) box.setAttribute("aria-activedescendant", chosen.id);
  else box.removeAttribute("aria-activedescendant");
}

function close(box) {
  options().hidden = true;
  select(box, null);
}

function complete(box, option) {
  const start = typedMention(box);
  if (start) box.setRangeText(`${option.dataset.name} `, box.selectionStart - start.length, box.selectionStart, "end");
  close(box);
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target }) => {
  if (!isBox(target)) return;
  clearTimeout(typing);
  if (typedMention(target)) typing = setTimeout(() => offer(target).catch(() => {}), PAUSE_MS);
  else close(target);
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!isBox(box) || event.isComposing || event.ctrlKey || event.metaKey || options().hidden) return;
  const current = options().querySelector("[aria-selected=true]");
  const act = {
    ArrowDown: () => select(box, current.nextElementSibling ?? options().firstElementChild),
    ArrowUp: () => select(box, current.previousElementSibling ?? options().lastElementChild),
    Enter: () => complete(box, current),
    Tab: () => complete(box, current),
    Escape: () => close(box),
  }[event.key];
  if (act) event.preventDefault();
  act?.();
});

document.addEventListener("click", ({ target }) => {
  const option = target.closest("#mentions li");
  if (option) complete(option.closest("form").elements.status, option);
});
