// Long lists: more on scroll, "N new posts", and Back to the same place.

const POLL_MS = 30_000;
const ROWS = ".post, .person:not(.suggestions *)";

async function fetchHtml(address) {
  const response = await fetch(address, { redirect: "error" });
  if (!response.ok) throw new Error(`${address} gave ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// More on scroll. If it fails, the link is still there to press.

const nextLink = () => document.querySelector("#page-end [rel=next]");
let loading = null;

function loadMore() {
  return (loading ??= appendNextPage().finally(() => (loading = null)));
}

async function appendNextPage() {
  const end = document.getElementById("page-end");
  const nextEnd = (await fetchHtml(nextLink().href)).getElementById("page-end");
  if (!end.isConnected) return;
  const rows = [...nextEnd.parentElement.querySelectorAll(":scope > :is(.item, .notification, .divider)")];
  const fresh = rows.filter((row) => !document.getElementById(row.id));
  const further = nextEnd.querySelector("[rel=next]");
  if (end.contains(document.activeElement)) queueMicrotask(() => fresh[0]?.querySelector("a")?.focus());
  end.before(...fresh);
  fresh.forEach((row) => htmx.process(row));
  end.dataset.pages = pagesLoaded() + 1;
  if (further) nextLink().href = further.getAttribute("href");
  else nextLink().remove();
  watchEnd();
}

const pagesLoaded = () => Number(document.getElementById("page-end")?.dataset.pages ?? 0);
const nearEnd = new IntersectionObserver(
  (entries) => entries.some((entry) => entry.isIntersecting) && nextLink() && loadMore().catch(() => {}),
  { rootMargin: "800px" },
);

function watchEnd() {
  nearEnd.disconnect();
  // Whoever resumes reads upwards from the end of the page.
  if (nextLink() && !location.search.includes("min_id")) nearEnd.observe(nextLink());
}

// Back loads the page afresh, so that no badge is stale, and then finds the same row again.

function notePlace() {
  const row = [...document.querySelectorAll(ROWS)].find((each) => each.getBoundingClientRect().bottom > 0);
  const place = row && scrollY > 0 && { id: row.id, top: row.getBoundingClientRect().top, pages: pagesLoaded() };
  history.scrollRestoration = place ? "manual" : "auto";
  history.replaceState(place || null, "");
}

async function findPlace({ id, top, pages }) {
  // New posts may have pushed it down, by a page or two.
  while (nextLink() && pagesLoaded() < (document.getElementById(id) ? pages : pages + 3)) await loadMore();
  const row = document.getElementById(id);
  if (row) scrollBy(0, row.getBoundingClientRect().top - top);
}

async function countNewPosts() {
  const box = document.getElementById("new-posts");
  if (!box || document.hidden) return;
  const link = (await fetchHtml(box.dataset.address)).querySelector("a");
  if (box.textContent !== (link?.textContent ?? "")) box.replaceChildren(link ?? "");
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
setInterval(() => countNewPosts().catch(() => {}), POLL_MS);
document.addEventListener("visibilitychange", () => countNewPosts().catch(() => {}));
document.addEventListener("htmx:afterSettle", watchEnd);

if (history.state?.id) await findPlace(history.state).catch(() => {});
watchEnd();

let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(notePlace, 150);
});
document.addEventListener("click", ({ target }) => {
  // The link to new posts is this page's own address, which must open at the top.
  if (target.closest("a")?.href === location.href) history.replaceState(null, "");
  else notePlace();
}, true);
