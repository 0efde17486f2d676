// The dialog for downloads. A file is fetched and then saved, so that a refusal is a message and never replaces the page.
import { $, call, notify } from "./common.js";

const LETTER_PAPER = /-(US|CA|MX|PH|CL|CO)$/;
let examUrl;
let downloading = null;
let previewing = null;

const paragraph = (className, textContent) => Object.assign(document.createElement("p"), { className, textContent });

/** The choices that count. A field that is hidden is disabled, so it is neither sent nor checked. */
function choices() {
  const fields = [...$("export-form").elements].filter((field) => field.name && !field.disabled && field.checkValidity());
  return new URLSearchParams(fields.map(({ name, value }) => [name, value]));
}

function showFields() {
  const { format, layout, versions } = $("export-form").elements;
  const [printed, word, shuffled] = ["printed" in format.selectedOptions[0].dataset, format.value === "docx", versions.value !== "1"];
  const own = word && layout?.value === "own";
  const holds = { printed, imported: !printed, word, own, fresh: printed && !own, shuffled, "own-unshuffled": own && !shuffled };
  for (const part of $("export").querySelectorAll("[data-for]")) {
    part.hidden = !holds[part.dataset.for];
    for (const field of part.querySelectorAll("input, select")) field.disabled = part.hidden;
  }
}

/** Say what the file will lack, and show the students' copy. The exam cannot be downloaded until that has been said. */
async function preview() {
  previewing?.abort();
  const mine = (previewing = new AbortController());
  const [notes, frame, buttons] = [$("export-notes"), $("preview").querySelector("iframe"), $("export-main").children];
  showFields();
  $("export-said").textContent = "";
  notify($("export-error"));
  notes.replaceChildren(paragraph("quiet", "Making the file…"));
  for (const button of buttons) button.disabled = true;
  try {
    const made = await (await call(`${examUrl()}/preview?${choices()}`, { signal: mine.signal })).json();
    notes.replaceChildren(...made.notes.map((note) => paragraph("notice", note)));
    frame.srcdoc = made.html ?? "";
  } catch (error) {
    if (error.name === "AbortError") return;
    notes.replaceChildren(paragraph("notice", error.message));
    frame.srcdoc = "";
  }
  for (const button of buttons) button.disabled = false;
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function download(what) {
  if (downloading?.what === what) return;
  const mine = (downloading = Object.assign(new AbortController(), { what }));
  const [said, running, problem, told] = [$("export-said"), $("export-running"), $("export-error"), $("export-notes").textContent];
  notify(problem);
  said.textContent = "";
  running.hidden = false;
  try {
    const reply = await call(`${examUrl()}/download/${what}?${choices()}`, { signal: mine.signal });
    const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("UTF-8''")[1]);
    save(await reply.blob(), name);
    const notes = JSON.parse(reply.headers.get("Whichone-Notes") ?? "[]");
    said.textContent = [`Downloaded ${name}.`, ...notes.filter((note) => !told.includes(note))].join("\n");
  } catch (error) {
    if (error.name !== "AbortError") notify(problem, error.message);
  }
  if (downloading !== mine) return;
  downloading = null;
  running.hidden = true;
}

function open() {
  const { format, paper } = $("export-form").elements;
  if (!("set" in paper.dataset) && LETTER_PAPER.test(navigator.language)) paper.value = "letter";
  paper.dataset.set = "";
  preview();
  $("export").showModal();
  format.focus();
}

/** `urlOfExam` gives the address of the exam on show. */
export function handleExport(view, urlOfExam) {
  examUrl = urlOfExam;
  view.addEventListener("click", ({ target }) => {
    if (target.id === "open-export") open();
    if (target.id === "close-export") $("export").close();
    if (target.id === "export-cancel") downloading.abort();
  });
  view.addEventListener("input", ({ target }) => target.closest("#export-fields") && preview());
  view.addEventListener("submit", ({ target, submitter }) => target.id === "export-form" && download(submitter.value));
}
