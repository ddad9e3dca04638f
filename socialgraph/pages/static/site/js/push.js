// Subscribes this browser to Web Push when the person asks, and then lets the form go.

import { clearNotices, say } from "./parts.js";

const form = document.getElementById("push");
const field = (name) => form.elements[`subscription${name}`];
const serverKey = Uint8Array.from(atob(form.dataset.key.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));

async function subscribe() {
  await navigator.serviceWorker.register(form.dataset.worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  const old = await pushManager.getSubscription();
  if (old && String(new Uint8Array(old.options.applicationServerKey)) !== String(serverKey)) await old.unsubscribe();
  return (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: serverKey })).toJSON();
}

form.addEventListener("submit", async (event) => {
  if (field("[endpoint]").value) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  clearNotices();
  form.ariaBusy = "true";
  const isAllowed = (await Notification.requestPermission()) === "granted";
  const subscription = isAllowed && (await subscribe().catch(() => null));
  form.ariaBusy = null;
  if (!subscription) return say(isAllowed ? form.dataset.failed : form.dataset.denied, { isError: true });
  field("[endpoint]").value = subscription.endpoint;
  for (const [name, key] of Object.entries(subscription.keys)) field(`[keys][${name}]`).value = key;
  form.requestSubmit();
});

form.hidden = !("PushManager" in window && "serviceWorker" in navigator);
document.getElementById("no-push").hidden = !form.hidden;
if (!form.hidden && "isOn" in form.dataset && Notification.permission === "denied") say(form.dataset.denied, { isError: true });
