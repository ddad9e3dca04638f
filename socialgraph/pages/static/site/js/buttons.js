// What buttons need beyond htmx. Every one of them works without this file too.

import "./lengths.js";

document.documentElement.classList.add("scripted");

// htmx leaves the page as it was when a request fails. Say so, or the button would seem dead.
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail }) => {
    const notice = document.getElementById("failed");
    notice.textContent = notice.dataset[detail.xhr.status] ?? notice.dataset.other;
    notice.hidden = false;
  });
}
document.addEventListener("htmx:beforeRequest", () => {
  document.getElementById("failed").hidden = true;
});

// A button that takes a fresh <main> may have led to another page.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { pathname, search } = new URL(detail.xhr.responseURL);
  if (detail.target.id === "main" && detail.shouldSwap && pathname !== "/compose") {
    history.replaceState(null, "", pathname + search);
  }
});

// Good news goes by itself. An error stays until the next action.
function fadeNotices() {
  for (const notice of document.querySelectorAll("#notices .notice:not(.error)")) {
    setTimeout(() => notice.remove(), 8000);
  }
}
fadeNotices();
document.addEventListener("htmx:afterSettle", fadeNotices);

// Menus are <details>, which by themselves close only from their own button.
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-ticks-all]")) return;
  for (const field of target.form.elements) {
    if (field.type === "checkbox") field.checked = target.checked;
  }
});
