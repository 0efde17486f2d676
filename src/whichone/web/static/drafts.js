// What is typed in an editor but not yet saved stays in the browser's storage, so a reload or a closed tab loses nothing.
// An open editor holds a lock on its draft, which keeps other tabs away from it and goes when its tab does.
const prefix = (exam) => `whichone-draft-1:${exam}:`;
const namesFor = (exam) => Object.keys(localStorage).filter((name) => name.startsWith(prefix(exam)));

export class DraftSlot {
  constructor(exam, name = prefix(exam) + crypto.randomUUID()) {
    this.name = name;
    const released = new Promise((resolve) => (this.release = resolve));
    navigator.locks.request(name, () => released);
  }

  read() {
    return JSON.parse(localStorage.getItem(this.name));
  }

  keep(draft) {
    localStorage.setItem(this.name, JSON.stringify(draft));
  }

  forget() {
    localStorage.removeItem(this.name);
    this.release();
  }
}

/** The slot of a draft that no editor has open, if there is one. */
export async function abandoned(exam) {
  const { held } = await navigator.locks.query();
  const name = namesFor(exam).find((each) => !held.some((lock) => lock.name === each));
  return name && new DraftSlot(exam, name);
}

export function forgetDrafts(exam) {
  for (const name of namesFor(exam)) localStorage.removeItem(name);
}
