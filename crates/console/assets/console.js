// Conveniences only: every page but the sign-in by link works without this script.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The server writes times in the viewer's zone.
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
document.cookie = `memvouch-zone=${timeZone}; Path=/; SameSite=Lax`;

// A link carries its token in the fragment, which reaches no server's log.
function signInByLink() {
  const form = document.querySelector("#by-link");
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!form || !token) return;
  history.replaceState(null, "", location.pathname + location.search);
  form.elements.token.value = token;
  form.submit();
}
signInByLink();
addEventListener("hashchange", signInByLink);

// A record can be ticked in bulk only once both ends of its text have been on screen.
for (const button of all("[data-tick-seen]")) {
  const boxes = [...button.form.elements].filter((element) => element.type === "checkbox");
  const ends = (box) => all("[data-end]", box.closest(".record"));
  const seen = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) seen.add(entry.target);
  });
  boxes.flatMap(ends).forEach((end) => observer.observe(end));
  button.addEventListener("click", () => {
    for (const box of boxes) box.checked ||= ends(box).every((end) => seen.has(end));
  });
  button.hidden = false;
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, select, textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const items = all("[data-item]");
  const item = event.target.closest("[data-item]");
  const step = { j: 1, k: -1 }[event.key];
  if (step) return items[item ? items.indexOf(item) + step : 0]?.focus();

  // A key acts on the focused record alone, and holding it down acts once.
  const controls = [...all("input[data-key]"), ...(item ? all("[data-key]", item) : [])];
  const control = controls.find((control) => control.dataset.key === event.key);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches("input, [data-focus-only]")) control.focus();
  else control.click();
});

// A page sends one form, and none while its buttons are settling: a key pressed twice acts once.
let isSent = false;
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isSent || event.submitter?.getAnimations().length) return event.preventDefault();
  isSent = true;
  // The person may stop the page from loading, and try again.
  setTimeout(() => (isSent = false), 10_000);
});
addEventListener("pageshow", () => (isSent = false));

// A run of taps, or of one key, keeps the buttons from settling, however long it is.
const unsettle = () => document.getAnimations().forEach((wait) => (wait.currentTime = 0));
addEventListener("pointerdown", unsettle);
addEventListener("keydown", ({ key, target }) => {
  if (["Enter", "r", "x"].includes(key) && !target.matches("input, textarea")) unsettle();
});

for (const graph of all(".graph")) graph.scrollLeft = (graph.scrollWidth - graph.clientWidth) / 2;
