// A double click acts once. Its second click would land on whatever the first had moved under the pointer.
const SAME_MILLISECONDS = 500;
const SAME_PIXELS = 12;
let last = null; // The last click that pressed something.

function isEcho({ detail, timeStamp, screenX, screenY }) {
  if (!last || !detail) return false; // A key, or a script, gives no `detail`.
  const isNear = Math.hypot(screenX - last.screenX, screenY - last.screenY) < SAME_PIXELS;
  return isNear && timeStamp - last.timeStamp < SAME_MILLISECONDS * (detail === 2 ? 3 : 1);
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("mousedown", (event) => isEcho(event) && swallow(event), true); // It would take the focus.
addEventListener(
  "click",
  (event) => {
    if (isEcho(event)) swallow(event);
    else if (event.detail) last = event.target.closest("button, a, summary") && event;
  },
  true,
);

// So does a key that is held down.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.target.closest("button") && swallow(event), true);
