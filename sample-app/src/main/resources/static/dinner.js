import { byId, say, svg } from './common.js';
import { call, poll, reporting } from './server.js';

const NOTES = {
  LEFT_THEN_RIGHT: 'All take the left fork at the same moment, and then wait for the right one.',
  STAGGERED: 'They start one after another. Only timing prevents a deadlock.',
  ORDERED: 'request(left, right) takes both in one global order.',
};
const COLOURS = ['#2563eb', '#0d9488', '#c2700a', '#9333ea', '#db2777'];
const GREY = '#aab3c2';
const SEAT = 30;

/** A point at a distance from the centre, a fraction of the way round from the top. */
function at(turn, distance) {
  const angle = 2 * Math.PI * turn;
  return { x: distance * Math.sin(angle), y: -distance * Math.cos(angle) };
}

const text = ({ x, y }, kind, words) => svg('text', { x, y, class: kind }, words);

function person({ x, y }, colour, kind, name, note) {
  return svg('g', { class: `person ${kind}`, color: colour, transform: `translate(${x} ${y})` },
    svg('circle', { r: SEAT }), text({ x: 0, y: 0 }, 'name', name), text({ x: 0, y: SEAT + 12 }, 'note', note));
}

function drawTable({ seats, forks }, colourOf, node) {
  const isHere = request => request.node === node;
  const people = seats.map((seat, place) => {
    const waits = forks.pending.some(request => isHere(request) && request.owner === seat.name);
    const holds = forks.held.some(request => isHere(request) && request.owner === seat.name);
    const state = seat.eating ? 'eating' : waits ? 'waiting' : holds ? 'reaching' : 'thinking';
    return person(at(place / seats.length, 150), COLOURS[place], state, seat.name, state);
  });
  const plates = seats.map((seat, place) => {
    const { x, y } = at(place / seats.length, 74);
    return svg('g', { class: 'plate' }, svg('title', {}, `Meals of ${seat.name}`),
      svg('circle', { cx: x, cy: y, r: 17 }), text({ x, y }, 'meals', seat.meals));
  });
  const cutlery = seats.map((seat, place) => {
    const turn = (place - 0.5) / seats.length;
    const holder = forks.held.find(request => request.name === seat.left);
    const kind = !holder ? 'free' : isHere(holder) ? 'held' : 'held elsewhere';
    return svg('g', { class: `fork ${kind}`, color: holder ? colourOf(holder.owner) : GREY },
      svg('path', { d: 'M0 -96V-52M-7 -52V-63Q-7 -71 0 -71T7 -63V-52', transform: `rotate(${360 * turn})` }),
      text(at(turn, 128), 'note', seat.left),
      ...(holder && !isHere(holder) ? [text({ ...at(turn, 128), y: at(turn, 128).y + 13 }, 'guest', holder.node)] : []));
  });
  byId('table').replaceChildren(svg('circle', { r: 102, class: 'cloth' }), ...plates, ...cutlery, ...people);
}

/** An arrow goes from each member to the one that holds the fork that it waits for. */
function drawCycle({ deadlocks, cycle }, colourOf, node) {
  const radius = 128;
  const gap = (SEAT + 9) / (2 * Math.PI * radius);
  const arrows = cycle.map((member, i) => {
    const [start, end] = [i / cycle.length + gap, (i + 1) / cycle.length - gap];
    const [from, to] = [at(start, radius), at(end, radius)];
    return svg('g', { class: i === 0 ? 'edge failed' : 'edge' },
      svg('path', { d: `M${from.x} ${from.y}A${radius} ${radius} 0 0 1 ${to.x} ${to.y}` }),
      svg('polygon', { points: '4,0 -7,-6 -7,6', transform: `translate(${to.x} ${to.y}) rotate(${360 * end})` }),
      text(at((start + end) / 2, radius + 26), 'note', member.waitsFor));
  });
  const members = cycle.map((member, i) => person(at(i / cycle.length, radius), colourOf(member.thread),
    i === 0 ? 'failed' : '', member.thread, i === 0 ? 'failed' : member.node === node ? '' : member.node));
  byId('cycle').replaceChildren(
    ...(cycle.length ? [] : [svg('circle', { r: radius, class: 'no-cycle' })]), ...arrows, ...members,
    text({ x: 0, y: -6 }, 'count', deadlocks), text({ x: 0, y: 22 }, 'note', deadlocks === 1 ? 'deadlock' : 'deadlocks'));
  byId('deadlock-note').textContent = cycle.length
    ? `Each waited for the next. ${cycle[0].thread} got a DeadlockException, and the others went on.`
    : 'A deadlock is drawn here as its cycle.';
}

const buttons = [...document.querySelectorAll('[data-strategy]')];
buttons.forEach(button => button.addEventListener('click', () =>
  reporting('dinner-refusal', () => call('PUT', 'dinner', { strategy: button.dataset.strategy }))));
byId('stop').addEventListener('click', () => reporting('dinner-refusal', () => call('DELETE', 'dinner')));

poll(200, async () => {
  const table = await call('GET', 'dinner');
  const colourOf = name => COLOURS[table.seats.findIndex(seat => seat.name === name)] ?? '#1f2937';
  drawTable(table, colourOf, table.node);
  drawCycle(table.mishaps, colourOf, table.node);
  buttons.forEach(button => button.setAttribute('aria-pressed', button.dataset.strategy === table.strategy));
  byId('stop').disabled = !table.strategy;
  byId('strategy-note').textContent = NOTES[table.strategy] ?? 'Choose a strategy to serve dinner. The plates count meals.';
  say('dinner-problem', table.mishaps.failure ? `A philosopher went hungry, with a ${table.mishaps.failure}.` : '');
});
