// Making the page like a new rendering of it, without disturbing focus, scrolling or what has been typed.
// Elements are matched by id, and those without one by their order. An element with data-own belongs to a script.

const SET_BY_THE_USER = new Set(["open"]);

export function mergeHtml(element, html) {
  mergeChildren(element, Object.assign(document.createElement("template"), { innerHTML: html }).content);
}

function merge(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-own")) {
    mergeAttributes(old, fresh);
    mergeChildren(old, fresh);
  }
}

function mergeAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !SET_BY_THE_USER.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function mergeChildren(old, fresh) {
  const isEditor = (node) => node.classList?.contains("editor");
  const key = (node) => node.id || node.nodeName;
  const spare = new Map();
  for (const node of old.childNodes) {
    if (!isEditor(node)) spare.set(key(node), [...(spare.get(key(node)) ?? []), node]);
  }
  const pairs = [...fresh.childNodes].map((node) => [spare.get(key(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) node.remove();

  let place = old.firstChild;
  for (const [match, node] of pairs) {
    // Moving an element takes its focus away, so white space gives way to it.
    while (place && place !== match && (isEditor(place) || (match instanceof Element && !(place instanceof Element)))) {
      place = place.nextSibling;
    }
    if (match && match === place) place = place.nextSibling;
    else old.insertBefore(match ?? node, place);
    if (match) merge(match, node);
  }
}
