// What every view needs: calling the server, and telling the teacher.
export const $ = (id) => document.getElementById(id);

export class Refusal extends Error {
  /** `status` is 0 when the server was not reached. */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** Fetch, with a `json` body if one is given. Anything but success is a Refusal, and a cancelled call an AbortError. */
export async function call(url, { json, ...options } = {}) {
  if (json) options = { ...options, method: "POST", headers: { "Content-Type": "application/json", ...options.headers }, body: JSON.stringify(json) };
  const reply = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Refusal("whichone is not running. Start it again, and carry on here: your work so far is saved.");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw new Refusal(error ?? `whichone failed (error ${reply.status}). Your work so far is saved.`, reply.status);
}

/** Show a message in an element that is hidden without one, and bring it on screen. */
export function notify(element, message = "") {
  element.textContent = message;
  element.hidden = !message;
  if (message) element.scrollIntoView({ block: "nearest" });
}

let fading;

/** Say what has been done. It goes once there has been time to read it. */
export function say(message) {
  $("said").textContent = message;
  clearTimeout(fading);
  fading = setTimeout(() => ($("said").textContent = ""), 4000 + 60 * message.length);
}

/** Say what went wrong. It stays until it is closed, or until this is called with nothing. */
export function complain(message = "") {
  const text = $("problem").querySelector("p");
  $("problem").hidden = !message;
  if (text.textContent !== message) text.textContent = message;
  if (message) $("said").textContent = "";
}

$("problem").querySelector("button").addEventListener("click", () => complain());

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.closest("#ask-form, .editor")?.requestSubmit();
});
