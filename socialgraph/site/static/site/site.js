// htmx leaves the page as it was when a request fails. Say so, or the button would seem dead.
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, () => (document.getElementById("failed").hidden = false));
}
document.addEventListener("htmx:beforeRequest", () => {
  document.getElementById("failed").hidden = true;
});

// Menus are <details>, which by themselves close only from their own button.
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

document.documentElement.classList.add("scripted");
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-ticks-all]")) return;
  for (const field of target.form.elements) {
    if (field.type === "checkbox") field.checked = target.checked;
  }
});

// A button takes a fresh <main>. That must not cost a draft, nor leave the old address in the bar.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "main" || !detail.shouldSwap) return;
  const composer = document.querySelector(".composer");
  const keeps = composer && !composer.contains(detail.requestConfig.elt);
  const restore = () => keeps && document.querySelector(`.composer#${composer.id}`)?.replaceWith(composer);
  document.addEventListener("htmx:afterSettle", () => { restore(); htmx.process(composer ?? document.body); }, { once: true });
  const { pathname, search } = new URL(detail.xhr.responseURL);
  if (pathname !== "/compose") history.replaceState(null, "", pathname + search);
});
