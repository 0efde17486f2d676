// The model's download and loading, shown above every view until it is ready. And the Quit button.
import { $, call, complain } from "./common.js";
import { mergeHtml } from "./merge.js";

let timer;

function watch() {
  clearTimeout(timer);
  $("model-name").textContent = $("model").dataset.name ?? "";
  if ($("model").dataset.state === "loading") timer = setTimeout(renew, 700);
}

async function renew() {
  try {
    mergeHtml($("model-bar"), await (await call("/page/model")).text());
  } catch {
    // The view says that whichone is not running, as soon as it needs it.
  }
  if ($("model")) watch();
}

$("model-bar").addEventListener("click", ({ target }) => {
  if (target.id === "model-retry") call("/page/model", { method: "POST" }).then(renew, (error) => complain(error.message));
});

/** `leave` stops what the views are doing. */
export function handleQuit(leave) {
  $("quit").addEventListener("click", async () => {
    if (!confirm("Quit whichone? Your work is saved.")) return;
    await call("/page/quit", { method: "POST" }).catch(() => {}); // It may have stopped already.
    leave();
    clearTimeout(timer);
    document.body.replaceChildren($("goodbye").content);
    document.querySelector("h1").focus();
  });
}

watch();
