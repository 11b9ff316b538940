import { byId, html, say } from './common.js';
import { call, poll, reporting } from './server.js';

const DRAFT = 'drafts/1';
const CHECK_OUT = `${DRAFT}/checkout`;
const user = byId('user');
const editor = byId('text');

/** The server's latest word on the draft, its lock, and who broke this user's. */
let latest = { draft: null, lock: null, brokenBy: null };
/** The draft that the text began as. A save names its version. */
let base;
/** Whether an action is under way, and how many have begun. An answer from before the latest one is dropped. */
let busy = false;
let actions = 0;

const textOf = draft => draft.lines.join('\n');
const hasChanges = () => editor.value !== textOf(base);

function load(draft, text = textOf(draft)) {
  base = draft;
  if (editor.value !== text) editor.value = text;
}

/** Each user's unsaved text stays in the browser. */
const storageKey = () => `${DRAFT}:${user.value}`;

function keepText() {
  if (hasChanges()) localStorage.setItem(storageKey(), JSON.stringify({ base, text: editor.value }));
  else localStorage.removeItem(storageKey());
}

function switchUser() {
  actions++;
  history.replaceState(null, '', `?${new URLSearchParams({ user: user.value })}`);
  const kept = JSON.parse(localStorage.getItem(storageKey()));
  load(kept?.base ?? latest.draft ?? { version: 0, lines: [] }, kept?.text);
  latest.brokenBy = null;
  say('editor-refusal', '');
  show();
}

function statusOf({ lock, brokenBy }, mine) {
  const since = lock && new Date(lock.since).toLocaleTimeString();
  if (mine) return `Checked out by you since ${since}.${hasChanges() ? ' You have unsaved changes.' : ''}`;
  const ended = brokenBy ? `Your check-out was broken by ${brokenBy}. ` : hasChanges() ? 'Your check-out has ended. ' : '';
  if (lock) return `${ended}Locked by ${lock.lockedBy} since ${since}.`;
  return ended + (hasChanges() ? 'Check out again to save your changes.' : 'Free to check out.');
}

function show() {
  const { draft, lock } = latest;
  const mine = lock?.lockedBy === user.value;
  const outdated = Boolean(draft) && draft.version !== base.version && hasChanges();
  byId('checkout').className = `status ${mine ? 'mine' : lock ? 'theirs' : ''}`;
  say('checkout', draft ? statusOf(latest, mine) : 'Loading the draft…');
  say('version', `${draft?.version ?? '…'}`);
  byId('conflict').hidden = !outdated;
  say('their-text', outdated ? textOf(draft) : '');
  editor.readOnly = !mine;
  byId('actions').disabled = busy;
  byId('keep').disabled = busy;
  byId('check-out').disabled = Boolean(lock);
  byId('save').disabled = !hasChanges();
  byId('check-in').disabled = !mine || hasChanges();
  byId('discard').hidden = !hasChanges();
  byId('break').hidden = !(lock && !mine && user.value === 'manager');
}

async function refresh() {
  const before = actions;
  const answer = await call('GET', CHECK_OUT, { user: user.value });
  if (busy || before !== actions) return;
  latest = answer;
  // The server has this very text if it saved it, but its answer was lost.
  const saved = hasChanges() && editor.value === textOf(latest.draft);
  if (saved || !hasChanges()) load(latest.draft);
  if (saved) keepText();
  show();
}

function onClick(id, action) {
  byId(id).addEventListener('click', async () => {
    busy = user.disabled = true;
    show();
    await reporting('editor-refusal', () => action({ user: user.value }));
    busy = user.disabled = false;
    actions++;
    keepText();
    show();
  });
}

async function checkIn(who) {
  await call('DELETE', CHECK_OUT, who);
  latest.lock = null;
}

onClick('check-out', async who => {
  latest = await call('PUT', CHECK_OUT, who);
  if (!hasChanges()) load(latest.draft);
});
onClick('check-in', checkIn);
onClick('break', checkIn);
onClick('discard', () => load(latest.draft ?? base));
onClick('keep', () => load(latest.draft, editor.value));
onClick('save', async who => {
  // Typing may go on meanwhile, so only the base moves.
  base = latest.draft = await call('PUT', DRAFT, { ...who, version: base.version }, editor.value && `${editor.value}\n`);
});
editor.addEventListener('input', () => {
  show();
  keepText();
});

const asked = new URLSearchParams(location.search).get('user') || 'alice';
user.append(...[...new Set(['alice', 'bob', 'manager', asked])].map(name => html('option', { value: name }, name)));
user.value = asked;
user.addEventListener('change', switchUser);
switchUser();
poll(700, refresh);
