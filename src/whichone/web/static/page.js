// Results arrive as HTML from the templates of the reports, which escape users' text. Everything else is set as text.
const $ = (id) => document.getElementById(id);

async function call(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Error("whichone does not answer. Is `whichone serve` still running?");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw new Error(error ?? `The server replied with ${reply.status}.`);
}

function showError(id, message = "") {
  $(id).textContent = message;
  $(id).hidden = !message;
}

function showView() {
  const view = location.hash === "#audit" ? "#audit" : "#ask";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === view ? "page" : null;
    $(`${link.hash.slice(1)}-view`).hidden = link.hash !== view;
  }
}

let asked = 0;

async function ask() {
  const turn = ++asked;
  const options = $("options").value.split("\n").map((line) => line.trim()).filter(Boolean);
  const body = JSON.stringify({ passage: $("passage").value, question: $("question").value, options });
  $("answer").ariaBusy = "true";
  let html = "";
  let problem = "";
  try {
    html = await (await call("/page/explain", { method: "POST", headers: { "Content-Type": "application/json" }, body })).text();
  } catch (error) {
    problem = error.message;
  }
  if (turn !== asked) return; // A later question has taken over.
  showError("ask-error", problem);
  Object.assign($("answer"), { innerHTML: html, hidden: !html, ariaBusy: "false" });
}

let current = null; // The audit on show, as { id }. Its id is missing while the file is on its way.

function forget(audit) {
  if (audit?.id) fetch(`/api/audit/${audit.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

function showJob(status, { running = false, done = false } = {}) {
  $("job").hidden = false;
  $("status").textContent = status;
  $("running").hidden = !running;
  $("downloads").hidden = !done;
}

function showProgress({ state, progress, seconds_left: left }) {
  const time = left === null ? "" : left < 90 ? `, about ${Math.ceil(left)} s left` : `, about ${Math.round(left / 60)} min left`;
  showJob(state === "queued" ? "Waiting for another audit to finish…" : `Checking: ${Math.round(100 * progress)}%${time}`, { running: true });
  $("progress").value = progress;
}

async function startAudit() {
  forget(current);
  const audit = (current = {});
  const [file] = $("file").files;
  const query = new URLSearchParams({ name: file.name, use_model: $("use-model").checked });
  for (const field of $("overrides").querySelectorAll("input, select")) {
    if (field.value.trim()) query.set(field.id, field.value.trim());
  }
  showError("audit-error");
  showJob(`Reading ${file.name}…`, { running: true });
  $("progress").removeAttribute("value");
  $("read").textContent = $("findings").textContent = "";
  try {
    const body = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
    });
    let job = await (await call(`/api/audit?${query}`, { method: "POST", body })).json();
    audit.id = job.id;
    while (current === audit) {
      $("read").textContent = job.read;
      if (job.state === "failed") throw new Error(job.error);
      if (job.state === "done") return await showFindings(audit, job);
      showProgress(job);
      await new Promise((resolve) => setTimeout(resolve, 400));
      if (current === audit) job = await (await call(`/api/audit/${audit.id}`)).json();
    }
    forget(audit);
  } catch (error) {
    if (current !== audit) return;
    $("job").hidden = true;
    showError("audit-error", error.message);
    if (/--(key-style|columns|encoding|format)/.test(error.message)) $("overrides").open = true;
  }
}

async function showFindings(audit, job) {
  const html = await (await call(`/page/audit/${job.id}`)).text();
  if (current !== audit) return;
  $("findings").innerHTML = html;
  for (const kind of ["html", "xlsx"]) $(`report-${kind}`).href = `/api/audit/${job.id}/report.${kind}`;
  showJob(job.summary, { done: true });
  $("status").focus();
}

$("ask-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  await ask();
  $("answer").parentElement.scrollIntoView({ block: "nearest" });
});
$("ask-form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("ask-form").requestSubmit();
});
$("audit-form").addEventListener("submit", (event) => {
  event.preventDefault();
  startAudit();
});
$("cancel").addEventListener("click", () => {
  forget(current);
  current = null;
  showJob("Cancelled.");
  $("status").focus();
});
for (const kind of ["dragover", "dragleave", "drop"]) {
  $("audit-view").addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("drop").classList.toggle("over", kind === "dragover");
    if (kind !== "drop") return;
    if (event.dataTransfer.files.length !== 1) return showError("audit-error", "Drop one file at a time, or a zip of several.");
    $("file").files = event.dataTransfer.files;
    startAudit();
  });
}
addEventListener("hashchange", showView);
addEventListener("pagehide", () => forget(current));

showView();
ask();
call("/health").then((reply) => reply.json()).then(({ model }) => ($("model").textContent = `Model: ${model}. `), () => {});
