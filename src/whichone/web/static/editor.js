// The form in which a question, a passage or the title is typed. One is open at a time.
import { $, notify } from "./common.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const PASTED_LETTER = /^\(?[A-Ha-h][.)]\s+/;
const LETTERS_SHIFTED = "The letters have changed, and an option speaks of other options. Check that it still means what it should.";
const GAP_HINT = "This sentence is part of the passage. To change it, edit the passage.";
const KINDS = {
  reword: { caption: "Question", heading: ({ name }) => `Edit ${name}`, replaces: true },
  "add-question": { caption: "Question", heading: ({ where }) => (where ? `New question, ${where}` : "New question") },
  "rewrite-passage": { caption: "Passage", heading: ({ name }) => `Edit ${name}`, replaces: true },
  "add-passage": { caption: "Passage", heading: () => "New passage" },
  "rewrite-block": { caption: "Text", heading: ({ name }) => name, replaces: true, hint: "To remove it, save the box empty." },
  retitle: { caption: "Title", heading: () => "Rename the exam" },
  instruct: { caption: "Instructions", heading: () => "Instructions for students", replaces: true },
};

const fromTemplate = (id) => $(id).content.firstElementChild.cloneNode(true);

/** A new box that was left empty at the end is no option. */
function withoutSpareBoxes({ options, key }) {
  const last = options.findLastIndex(({ text, was }, place) => text.trim() || was !== undefined || LETTERS[place] === key);
  return options.slice(0, Math.max(last + 1, 2));
}

/** The two halves of an option that holds the next one's letter, as in "a pilot C. a doctor", or null. */
function mergedOptions(text, place) {
  const found = text.match(new RegExp(`^(.+?)\\s*(?<![\\p{L}\\d])\\(?${LETTERS[place + 1]}[.)．、]\\s*(\\S.*)`, "isu"));
  return found && found.slice(1);
}

export class Editor {
  /**
   * `draft` is an edit as the server takes it, with `anchor` and `opener`: the ids of the element that the form follows
   * and of the button that opened it. `slot` keeps it. `save` sends an edit, and `closed` is called when the form has gone.
   */
  constructor(slot, draft, { save, closed }) {
    Object.assign(this, { slot, draft, closed, form: fromTemplate("editor") });
    const kind = KINDS[draft.do];
    this.form.ariaLabel = this.find("h3").textContent = kind.heading(draft);
    this.form.classList.add(draft.do);
    this.form.classList.toggle("replaces", Boolean(kind.replaces));
    this.find(".caption").textContent = kind.caption;
    this.find(".hint").textContent = draft.gap ? GAP_HINT : (draft.hint ?? kind.hint ?? "");
    Object.assign(this.form.elements.text, { value: draft.text, readOnly: Boolean(draft.gap) });
    if (draft.options) draft.options.forEach((option, place) => this.addOption(option, LETTERS[place] === draft.key));
    else this.find("fieldset").remove();
    for (const [name, text] of Object.entries(draft.notes ?? {})) this.addNote(name, text);
    if (draft.do === "reword") this.recallFaults();
    // For browsers in which a box does not grow with its text.
    for (const box of this.form.querySelectorAll("textarea")) box.rows = Math.min(Math.max(Math.ceil(box.value.length / 45), box.rows), 20);
    this.listen(save);
    this.attach();
  }

  find(selector) {
    return this.form.querySelector(selector);
  }

  get rows() {
    return [...this.form.querySelectorAll("li")];
  }

  listen(save) {
    this.form.addEventListener("input", () => this.changed());
    this.form.addEventListener("paste", (event) => this.pasteOptions(event));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit(save);
    });
    this.form.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.mayClose()) this.close();
    });
    this.form.addEventListener("click", ({ target }) => {
      if (target.matches("[data-cancel]")) this.close();
      if (target.matches("[data-add-option]")) this.addOption({ text: "" }).querySelector("textarea").focus();
      if (target.matches("[data-insert-option]")) this.insertOption(target.closest("li"));
      if (target.matches("[data-split-option]")) this.splitOption(target.closest("li"));
      if (target.matches("[data-remove-option]")) this.removeOption(target.closest("li"));
    });
  }

  /** Put the form after its anchor. If that is gone or on another page, the form goes above the questions. */
  attach() {
    const anchor = $(this.draft.anchor);
    const place = anchor ?? $("filters");
    if (!anchor) this.form.classList.remove("replaces");
    if (place && place.nextElementSibling !== this.form) place.after(this.form);
  }

  focus() {
    this.find("textarea:not([readonly])").focus({ preventScroll: true });
    this.form.scrollIntoView({ block: "nearest" });
  }

  /** The form hides its question, so it repeats what is wrong with it. */
  recallFaults() {
    for (const fault of $(this.draft.id)?.querySelectorAll(".fault:not(.dismissed)") ?? []) {
      const copy = Object.assign(document.createElement("div"), { className: fault.className });
      copy.append(fault.querySelector(".says").cloneNode(true));
      this.find(".faults").append(copy);
    }
  }

  addNote(name, text) {
    const label = fromTemplate("editor-note");
    label.querySelector("span").textContent = name[0].toUpperCase() + name.slice(1);
    Object.assign(label.querySelector("textarea"), { name, value: text });
    this.find(".notes").append(label);
  }

  addOption({ text, was }, isKey = false, after = null) {
    const row = Object.assign(fromTemplate("editor-option"), { was });
    row.querySelector("textarea").value = text;
    row.querySelector("input").checked = isKey;
    if (after) after.after(row);
    else this.find("ol").append(row);
    this.reletter();
    return row;
  }

  insertOption(below) {
    const row = this.addOption({ text: "" });
    below.before(row);
    row.querySelector("textarea").focus();
    this.changed();
  }

  splitOption(row) {
    const box = row.querySelector("textarea");
    const [own, next] = mergedOptions(box.value, this.rows.indexOf(row));
    box.value = own;
    this.addOption({ text: next }, false, row).querySelector("textarea").focus();
    this.changed();
  }

  removeOption(row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    row.remove();
    neighbour.querySelector("textarea").focus();
    this.changed();
  }

  reletter() {
    const { rows } = this;
    const isFull = rows.length >= LETTERS.length;
    rows.forEach((row, place) => {
      const letter = LETTERS[place] ?? String(place + 1);
      row.querySelector(".letter").textContent = letter;
      row.querySelector("input").ariaLabel = `${letter} is the key`;
      row.querySelector("textarea").ariaLabel = `Option ${letter}`;
      const [split, insert, remove] = row.querySelectorAll("button");
      Object.assign(split, { ariaLabel: `Split option ${letter}`, hidden: isFull || !mergedOptions(row.querySelector("textarea").value, place) });
      Object.assign(insert, { ariaLabel: `Insert an option above ${letter}`, disabled: isFull });
      Object.assign(remove, { ariaLabel: `Remove option ${letter}`, disabled: rows.length <= 2 });
    });
    this.find("[data-add-option]").disabled = isFull;
    const shifted = rows.some((row, place) => row.was !== place);
    this.find(".refers").textContent = this.draft.refers && shifted ? LETTERS_SHIFTED : "";
  }

  /** Lettered lines that are pasted into an empty option become an option each, without their letters. */
  pasteOptions(event) {
    let row = event.target.closest("li");
    const lines = event.clipboardData.getData("text").split("\n").map((line) => line.trim()).filter(Boolean);
    if (!row || event.target.value || lines.length < 2 || !lines.every((line) => PASTED_LETTER.test(line))) return;
    event.preventDefault();
    lines.forEach((line, place) => {
      const next = row.nextElementSibling;
      if (place) row = next && !next.querySelector("textarea").value ? next : this.addOption({ text: "" }, false, row);
      row.querySelector("textarea").value = line.replace(PASTED_LETTER, "");
    });
    this.changed();
  }

  changed() {
    if (this.draft.options) this.reletter();
    Object.assign(this.draft, { text: this.form.elements.text.value, changed: true });
    if (this.draft.options) {
      this.draft.options = this.rows.map((row) => ({ text: row.querySelector("textarea").value, was: row.was }));
      this.draft.key = LETTERS[this.rows.findIndex((row) => row.querySelector("input").checked)] ?? null;
    }
    for (const name of Object.keys(this.draft.notes ?? {})) this.draft.notes[name] = this.form.elements[name].value;
    this.slot.keep(this.draft);
  }

  async submit(save) {
    if (this.saving) return;
    this.saving = true;
    const { anchor, opener, name, where, changed, refers, gap, hint, ...edit } = this.draft;
    if (edit.do === "add-question") edit.options = edit.options.map(({ text }) => ({ text }));
    if (edit.options) edit.options = withoutSpareBoxes(edit);
    try {
      await save(edit, () => this.close());
    } catch (error) {
      if (error.status === 409) this.offerToOverwrite();
      const advice = error.status === 409 && $(this.draft.id) ? " The saved version is shown above. Cancel keeps it. “Save mine” makes your changes to it, and leaves the rest." : "";
      notify(this.find(".notice"), error.message + advice);
    }
    this.saving = false;
  }

  /** Show what the other tab saved. The teacher has then seen it, and saving again replaces what they typed over. */
  offerToOverwrite() {
    this.form.classList.remove("replaces");
    this.find(".primary").textContent = "Save mine";
    this.draft.begun_at ??= this.draft.revision;
    this.draft.revision = Number($("exam").dataset.revision);
  }

  mayClose() {
    return !this.draft.changed || confirm("Throw away what you have typed here?");
  }

  close() {
    this.slot.forget();
    this.form.remove();
    this.closed();
    $(this.draft.opener)?.focus();
  }
}
