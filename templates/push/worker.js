// Shows what the site pushes. It handles no request, so it caches nothing.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { title, body, icon, url, notification_id: tag, preferred_locale: lang } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, icon, lang, tag, data: url }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});

async function show(url) {
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.find((tab) => tab.url === url)?.focus() ?? self.clients.openWindow(url);
}
