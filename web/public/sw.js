// `mimika site` writes its own worker in place of this one. If a site was once tried at the
// address of `mimika serve`, the browser finds this as its update, and the old site steps aside.
addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(registration.unregister()));
