// Makes a double click count once, on the site and in the admin.

// A click that comes this soon after a press, and this near, is the second half of a double click.
// By then the button may say the opposite, or be on another page.
const DOUBLE_MS = 500;
const DOUBLE_PX = 24;
// If no page has come by then, the person has probably stopped it from loading.
const LOADING_MS = 10_000;

const isSubmit = (control) => control?.form && control.type === "submit";

addEventListener("click", (event) => {
  const box = event.target.getBoundingClientRect();
  const [x, y] = event.detail ? [event.clientX, event.clientY] : [box.x + box.width / 2, box.y + box.height / 2];
  const at = performance.timeOrigin + event.timeStamp;
  const last = JSON.parse(sessionStorage.getItem("press"));
  if (last && at - last.at < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_PX) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (isSubmit(event.target.closest("button, input"))) {
    sessionStorage.setItem("press", JSON.stringify({ at, x, y }));
  }
}, true);

// A form that leads to another page is not sent again while that page is on its way.
addEventListener("submit", ({ target: form, defaultPrevented, submitter }) => {
  if (defaultPrevented || form.method !== "post" || submitter?.formMethod === "dialog") return;
  const refuse = (event) => event.preventDefault();
  const release = () => {
    form.removeEventListener("submit", refuse);
    form.ariaBusy = null;
  };
  form.addEventListener("submit", refuse);
  form.ariaBusy = "true";
  setTimeout(release, LOADING_MS);
  addEventListener("pageshow", release, { once: true });
});
