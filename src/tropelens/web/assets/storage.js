// Scans and their corrections stay in the browser, under a hash of the text. The server keeps nothing.

const settled = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

const opening = indexedDB.open("tropelens", 1);
opening.onupgradeneeded = () => opening.result.createObjectStore("scans");
const database = settled(opening);

async function inScans(mode, act) {
  const transaction = (await database).transaction("scans", mode);
  const request = act(transaction.objectStore("scans"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return request.result;
}

// Corrections are small and go to localStorage, which is written before a reload can come between.
const PREFIX = "tropelens-1:";
const storage = {
  async idOf(documents) {
    const texts = new TextEncoder().encode(JSON.stringify(documents.map((doc) => doc.text)));
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", texts), 0, 10);
    return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  },
  documents: (id) => inScans("readonly", (scans) => scans.get(id)),
  notes: (id) => JSON.parse(localStorage.getItem(PREFIX + id)),
  note(id, changes) {
    localStorage.setItem(PREFIX + id, JSON.stringify({ id, labels: {}, ...this.notes(id), ...changes }));
  },
  async keep(id, name, documents) {
    await inScans("readwrite", (scans) => scans.put(documents, id));
    this.note(id, { name, time: Date.now() });
  },
  all() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => this.notes(key.slice(PREFIX.length))).sort((a, b) => b.time - a.time);
  },
  async forget(id) {
    localStorage.removeItem(PREFIX + id);
    await inScans("readwrite", (scans) => scans.delete(id));
  },
};
