// Which tab this is, and which others are open, so that Undo takes back no other tab's work. A tab holds a lock for life.
const PREFIX = "whichone-tab:";
const id = crypto.randomUUID();
navigator.locks.request(PREFIX + id, () => new Promise(() => {}));

/** `since` is the revision at which this tab opened the exam. */
export async function tabHeader(since) {
  const { held } = await navigator.locks.query();
  const ids = held.filter(({ name }) => name.startsWith(PREFIX)).map(({ name }) => name.slice(PREFIX.length));
  return { "Whichone-Tab": JSON.stringify({ id, since, others: ids.filter((other) => other !== id) }) };
}
