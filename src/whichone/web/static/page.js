// The address decides the view: #exams, #exam/ID?show=...&start=..., or #ask.
import { showAsk } from "./ask.js";
import { $, complain, say } from "./common.js";
import { closeExam, showExam } from "./exam.js";
import { showExamList } from "./exam-list.js";
import { handleQuit } from "./model.js";
import "./presses.js";
import "./upload.js";

async function route({ moveFocus }) {
  const [, id, query] = location.hash.match(/^#exam\/([^?]+)\??(.*)/) ?? [];
  const view = id ? "exam" : location.hash === "#ask" ? "ask" : "exams";
  for (const name of ["exams", "exam", "ask"]) $(`${name}-view`).hidden = name !== view;
  for (const link of document.querySelectorAll(".masthead a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  complain();
  say("");
  closeExam();
  document.title = "whichone";
  if (view === "exam") await showExam(id, new URLSearchParams(query));
  else if (view === "exams") await showExamList();
  else showAsk();
  if (moveFocus && !document.activeElement.closest(".editor")) $(`${view}-title`)?.focus();
}

handleQuit(closeExam);
addEventListener("hashchange", () => route({ moveFocus: true }));
route({ moveFocus: false });
