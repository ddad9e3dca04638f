// Makes forms answer in place, and menus and posts behave. Every form works without this too.

import { apply, clearNotices, sayWhyNot, send } from "./parts.js";

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !("inPlace" in form.dataset) || submitter?.formMethod === "dialog") return;
  event.preventDefault();
  // All of a page's plain buttons share one form, and do not wait for each other.
  const pressed = form === document.forms.press ? submitter : form;
  if (pressed.ariaBusy) return;
  pressed.ariaBusy = "true";
  submitInPlace(form, submitter).then((isLeaving) => isLeaving || (pressed.ariaBusy = null));
});

async function submitInPlace(form, submitter) {
  const fields = [...new FormData(form, submitter)].filter(([, value]) => typeof value === "string");
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  clearNotices();
  try {
    const answer = await send(address, { method: "POST", body: new URLSearchParams(fields) });
    form.dispatchEvent(new CustomEvent("answered", { bubbles: true, detail: answer }));
    if (answer.leadsTo) go(answer.leadsTo, form);
    else {
      form.closest("dialog")?.close();
      apply(answer.elements);
    }
    return Boolean(answer.leadsTo);
  } catch (error) {
    form.closest("dialog")?.close();
    form.dispatchEvent(new Event("unanswered", { bubbles: true }));
    sayWhyNot(error);
    return false;
  }
}

// Back does not return to a form that gives way, since it is done with.
function go(address, form) {
  if (new URL(address, location).href === location.href.split("#")[0]) location.reload();
  else if ("givesWay" in form.dataset) location.replace(address);
  else location.assign(address);
}

// Menus are <details>, which by themselves close only from their own button.

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

// One that would end below the screen, or behind the phone's tab bar, opens upwards or scrolls.
document.addEventListener("toggle", ({ target: menu }) => {
  if (!menu.matches(".menu[open]")) return;
  const [button, list] = menu.children;
  const places = document.querySelector(".places");
  const floor = places && getComputedStyle(places).position === "fixed" ? places.getBoundingClientRect().top : innerHeight;
  const { top, bottom } = button.getBoundingClientRect();
  const [above, below] = [top - 8, floor - bottom - 8];
  const isUpwards = list.scrollHeight > below && above > below;
  menu.classList.toggle("upwards", isUpwards);
  list.style.maxHeight = `${isUpwards ? above : below}px`;
}, true);

// A tap on a post opens it, unless it was meant for something in it, or to select its text.
document.addEventListener("click", (event) => {
  const post = event.target.closest(".post:not(.focus)");
  const isElsewhere = event.target.closest("a, button, summary, .menu, .reactions, .poll, .clip") || !getSelection().isCollapsed;
  if (!post || isElsewhere || !event.target.isConnected) return;
  const link = event.target.closest("blockquote")?.querySelector(".byline") ?? post.querySelector(".when");
  if (event.metaKey || event.ctrlKey) open(link.href);
  else link.click();
});
