// The page's copy of the table, kept up to date by the event stream.

import { call, UNREACHABLE } from "./api.js";

const KEPT_ROLLS = 60;
const SILENCE_MS = 25_000; // the server pings every ten seconds
const OPEN = ["waiting", "throwing", "checking", "choosing"];

export const live = { table: null, rolls: new Map(), lost: null };

const watchers = [];
const rollWatchers = [];
let source, silence, lastId, loaded, drawing;

export const isOpen = (roll) => OPEN.includes(roll.state);

/** Call this after every change, once the table is known. */
export function watch(watcher) {
  watchers.push(watcher);
  changed();
}

/** Call this with each roll that changes, and the roll as it was. */
export const watchRolls = (watcher) => rollWatchers.push(watcher);

export const newestFirst = () => [...live.rolls.values()].sort((a, b) => b.id - a.id);

export const inLine = () => live.table.line.map((id) => live.rolls.get(id)).filter(Boolean);

/** The roll to show large. A result stays up until the next in line has begun. */
export function featured() {
  const [holder] = inLine();
  if (holder && (holder.state !== "waiting" || holder.dice.length)) return holder;
  const worthShowing = (roll) =>
    !live.table.line.includes(roll.id) && (roll.state !== "void" || roll.dice.length);
  const rolls = [...live.rolls.values()].filter(worthShowing);
  return rolls.sort((a, b) => b.revision - a.revision)[0] ?? holder ?? null;
}

function changed() {
  drawing ??= setTimeout(() => {
    drawing = null;
    if (live.table) for (const watcher of watchers) watcher();
  });
}

function keep(roll, { quietly = false } = {}) {
  const before = live.rolls.get(roll.id);
  if (before && before.revision >= roll.revision) return;
  live.rolls.set(roll.id, roll);
  const closed = [...live.rolls.values()].filter((each) => !isOpen(each));
  for (const old of closed.sort((a, b) => b.revision - a.revision).slice(KEPT_ROLLS)) {
    live.rolls.delete(old.id);
  }
  if (!quietly) for (const watcher of rollWatchers) watcher(roll, before);
  changed();
}

async function loadRolls() {
  loaded = true;
  try {
    const asked = ["/rolls?limit=12", "/rolls?unfinished=true&limit=100"].map((path) =>
      call("GET", path),
    );
    for (const roll of (await Promise.all(asked)).flat()) keep(roll, { quietly: true });
  } catch {
    loaded = false;
  }
}

const handlers = {
  roll: (roll) => keep(roll),
  ping() {},
  luck({ roll: id, revision, chance }) {
    const roll = live.rolls.get(id);
    if (roll?.revision === revision) live.rolls.set(id, { ...roll, luck: chance });
  },
  table(table) {
    live.table = table;
    if (!loaded) loadRolls();
  },
};

function hear(event) {
  if (event.lastEventId) {
    // Ids never fall, so this is another log at the same address.
    if (Number(event.lastEventId) < lastId) {
      live.rolls.clear();
      loaded = false;
    }
    lastId = Number(event.lastEventId);
  }
  expectNews();
  setLost(null);
  handlers[event.type](JSON.parse(event.data));
  changed();
}

function setLost(words) {
  if (live.lost === words) return;
  live.lost = words;
  document.dispatchEvent(new Event("link"));
}

function expectNews() {
  clearTimeout(silence);
  silence = setTimeout(drop, SILENCE_MS);
}

async function drop() {
  source.close();
  clearTimeout(silence);
  silence = setTimeout(connect, 1000);
  const refused = await fetch("/api/table").catch(() => null);
  if (source.readyState === EventSource.OPEN) return;
  if (refused?.status === 401) setLost((await refused.json()).detail);
  else setLost(`${UNREACHABLE} Trying again. What you see may be out of date.`);
}

function connect() {
  source?.close();
  source = new EventSource(`/api/events${lastId === undefined ? "" : `?after=${lastId}`}`);
  for (const name of Object.keys(handlers)) source.addEventListener(name, hear);
  source.onerror = drop;
  expectNews();
}

// A sleeping phone loses its link without being told. And a browser allows only six links to one
// server, so a hidden tab gives up its own.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return connect();
  source.close();
  clearTimeout(silence);
});
addEventListener("offline", drop);
connect();
