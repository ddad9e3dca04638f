// Reads the feed and the relationships straight from socialgraph, and keeps them up to date.
const api = `${document.querySelector("main").dataset.socialgraph}/api/v1`;
const feed = document.getElementById("feed");
const LABELS = { mutual: "Mutual", following: "Following", follower: "Follows you", none: "" };

async function json(url, options) {
  const response = await fetch(url, options);
  if (response.redirected) location.reload(); // The session has ended.
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.json();
}

// Opens a stream, then reads `path`, then applies the events in order, so that none is missed.
// socialgraph closes the stream when its token runs out, and all begins again with a new one.
async function watch(stream, path, showAll, handlers) {
  try {
    const csrf = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
    const { access_token: token } = await json("/token", { method: "POST", headers: csrf });
    const read = () => json(`${api}/${path}`, { headers: { Authorization: `Bearer ${token}` } });
    const socket = new WebSocket(`${api.replace("http", "ws")}/streaming?stream=${stream}`, token);
    let queue = Promise.resolve();
    const inTurn = (step) => (queue = queue.then(step).catch(() => socket.close()));
    socket.onopen = () => inTurn(async () => showAll(await read()));
    socket.onmessage = ({ data }) => {
      const { event, payload } = JSON.parse(data);
      inTurn(() => handlers[event]?.(payload));
    };
    await new Promise((closed) => (socket.onclose = closed));
    await queue;
  } catch (error) {
    console.warn(error);
  }
  setTimeout(watch, 1000 + 2000 * Math.random(), stream, path, showAll, handlers);
}

// Only `textContent` is set, so what people wrote stays text.
function rowOf({ id, account, to, data }) {
  const row = document.getElementById("activity").content.firstElementChild.cloneNode(true);
  row.id = `activity-${id}`;
  row.querySelector(".actor").textContent = account.display_name;
  row.querySelector(".project").textContent = to.map((topic) => topic.display_name).join(", ");
  row.querySelector("p").textContent = data.text;
  return row;
}

function showRelationship({ external_id, status, following }) {
  const form = document.getElementById(external_id);
  if (!form) return;
  form.querySelector("output").textContent = LABELS[status];
  form.verb.value = following ? "unfollow" : "follow";
  form.verb.textContent = following ? "Unfollow" : "Follow";
}

const isNote = (post) => post.data?.verb === "noted";
const shown = (id) => document.getElementById(`activity-${id}`);
const showFeed = (posts) => feed.replaceChildren(...posts.filter(isNote).map(rowOf));
watch("user", "timelines/home", showFeed, {
  update(payload) {
    const post = JSON.parse(payload); // The read may have brought it already.
    if (isNote(post) && !shown(post.id)) feed.prepend(rowOf(post));
  },
  "status.update"(payload) {
    const post = JSON.parse(payload);
    shown(post.id)?.replaceWith(rowOf(post));
  },
  delete: (id) => shown(id)?.remove(),
});

const ids = [...document.querySelectorAll(".follow")].map((form) => ["id[]", `ext:${form.id}`]);
const relationships = `accounts/relationships?${new URLSearchParams(ids)}`;
watch("relationships", relationships, (all) => all.forEach(showRelationship), {
  relationship: (payload) => showRelationship(JSON.parse(payload)),
});
