import { byId, call, html, poll, reporting } from './common.js';

const DRAFT = 'drafts/1';
const CHECK_OUT = `${DRAFT}/checkout`;
const user = byId('user');
const editor = byId('text');

const asked = new URLSearchParams(location.search).get('user') || 'alice';
user.append(...[...new Set(['alice', 'bob', 'manager', asked])].map(name => html('option', { value: name }, name)));
user.value = asked;

let lock = null;
/** The draft that the text began as. While the text has changes, it is kept, whatever the server has. */
let base = { version: 0, lines: [] };
/** Counts the user's actions, so that an answer from before the latest one is dropped. */
let actions = 0;

const hasChanges = () => editor.value !== base.lines.join('\n');

function load(draft) {
  base = draft;
  if (hasChanges()) editor.value = draft.lines.join('\n');
}

function show() {
  const mine = lock?.lockedBy === user.value;
  const status = byId('checkout');
  status.className = `status ${mine ? 'mine' : lock ? 'theirs' : ''}`;
  const since = lock && new Date(lock.since).toLocaleTimeString();
  const words = mine ? `Checked out by you since ${since}` : lock ? `Locked by ${lock.lockedBy} since ${since}`
    : hasChanges() ? 'Your check-out has ended. Check out again to save your changes.' : 'Free to check out';
  if (status.textContent !== words) status.textContent = words;
  byId('version').textContent = base.version;
  editor.readOnly = !mine;
  byId('check-out').disabled = Boolean(lock);
  byId('save').disabled = !hasChanges();
  byId('check-in').disabled = !mine || hasChanges();
  byId('discard').hidden = !hasChanges();
  byId('break').hidden = !(lock && !mine && user.value === 'manager');
}

async function refresh() {
  const before = actions;
  const answer = await call('GET', CHECK_OUT);
  if (before !== actions) return;
  lock = answer.lock;
  if (!hasChanges()) load(answer.draft);
  show();
}

function onClick(id, action) {
  byId(id).addEventListener('click', () => reporting('editor-refusal', async () => {
    await action({ user: user.value });
    actions++;
    await refresh();
  }));
}

onClick('check-out', who => call('PUT', CHECK_OUT, who));
onClick('check-in', who => call('DELETE', CHECK_OUT, who));
onClick('break', who => call('DELETE', CHECK_OUT, who));
onClick('discard', () => load(base));
onClick('save', async who => {
  // Typing may go on meanwhile, so only the base moves.
  base = await call('PUT', DRAFT, { ...who, version: base.version }, editor.value && `${editor.value}\n`);
});
editor.addEventListener('input', show);
user.addEventListener('change', show);
poll(700, 'editor-problem', refresh);
