// The list of saved exams.
import { $, call, complain, say } from "./common.js";
import { forgetDrafts } from "./drafts.js";

export async function showExamList() {
  try {
    $("exam-list").innerHTML = await (await call("/page/exams")).text();
  } catch (error) {
    complain(error.message);
  }
  for (const time of $("exam-list").querySelectorAll("time")) {
    time.textContent = new Date(1000 * time.dataset.seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

$("exam-list").addEventListener("click", async (event) => {
  const { delete: id, title } = event.target.dataset;
  if (!id || !confirm(`Delete “${title}” and all your changes to it? This cannot be undone. Your own file is not touched.`)) return;
  try {
    await call(`/page/exams/${encodeURIComponent(id)}`, { method: "DELETE" });
    forgetDrafts(id);
    say(`Deleted ${title}.`);
  } catch (error) {
    complain(error.message);
  }
  await showExamList();
  $("exams-title").focus();
});
