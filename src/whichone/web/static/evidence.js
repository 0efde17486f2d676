// Lights up, in the passage, the sentence behind the question or finding that is pointed at or has the focus.
import { $ } from "./common.js";

/** The text node that holds a place in an element's text, and the place within it. */
function pointAt(element, place) {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && place > nodes.currentNode.length) place -= nodes.currentNode.length;
  return [nodes.currentNode, place];
}

function light(event) {
  const sentence = event.target.closest("[data-evidence]")?.dataset.evidence;
  const passage = event.target.closest(".group")?.querySelector(".passage");
  const start = sentence && passage ? passage.textContent.indexOf(sentence) : -1;
  if (start < 0 || !CSS.highlights) return;
  const range = new Range();
  range.setStart(...pointAt(passage, start));
  range.setEnd(...pointAt(passage, start + sentence.length));
  CSS.highlights.set("evidence", new Highlight(range));

  const [lit, box] = [range.getBoundingClientRect(), passage.getBoundingClientRect()];
  if (lit.top < box.top || lit.bottom > box.bottom) passage.scrollTop += lit.top - box.top - box.height / 3;
}

$("exam-view").addEventListener("focusin", light);
$("exam-view").addEventListener("mouseover", light);
