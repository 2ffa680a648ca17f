// The text round the picture. Names come from users, so they only ever go into text nodes.

const MOST_LEGEND_ROWS = 200;

const $ = (id) => document.getElementById(id);
const count = (value) => value.toLocaleString('en');
const nameOf = (kind) => kind.name || '(no group)';

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Nodes are rebuilt only when `key` changes, or a button could vanish between press and release.
function refill(parent, key, makeChildren) {
  if (parent.dataset.key === key) return;
  parent.dataset.key = key;
  parent.replaceChildren(...makeChildren());
}

function showPairs(list, pairs) {
  refill(list, JSON.stringify(pairs), () => pairs.flatMap(([a, b]) => [element('dt', {}, a), element('dd', {}, b)]));
}

function showRun({ title, map, tickRate, figures = [], notes = [] }) {
  document.title = `${title} · ${document.title}`;
  $('title').textContent = title;
  const [width, height] = ['x', 'y'].map((axis) => count(map.max[axis] - map.min[axis]));
  $('facts').textContent = `${width} × ${height} m · ${map.cellSize} m cells · ${tickRate} Hz`;
  $('floors').hidden = map.floors.length < 2;
  $('floor').append(...map.floors.map(({ low, high }, value) =>
    element('option', { value }, `Floor ${value}, ${low.toFixed(1)} to ${high.toFixed(1)} m`)));
  showPairs($('figures'), figures);
  $('thinned').hidden = notes.length === 0;
  $('notes').replaceChildren(...notes.map((note) => element('p', {}, note)));
}

// `kinds` are the groups or the statuses to list.
function showLegend(kinds, moment, view, highlight) {
  for (const kind of kinds) kind.count = 0;
  for (const agent of moment.agents) kindOf(agent, view).count++;
  const counts = new Map(kinds.slice(0, MOST_LEGEND_ROWS).map((kind) => [kind, kind.count]));
  refill($('legend'), `${view.colourBy} ${kinds.length}`, () => {
    const rows = [...counts.keys()].map((kind) => element('button',
      { title: `Pick out ${nameOf(kind)}`, onclick: () => highlight(kind) },
      element('i', { style: `background: ${kind.colour}` }), element('span', {}, nameOf(kind)), element('b', {})));
    const rest = kinds.length - counts.size;
    return rest > 0 ? [...rows, element('p', { className: 'quiet' }, `and ${count(rest)} more`)] : rows;
  });
  [...counts].forEach(([kind, number], i) => {
    const row = $('legend').children[i];
    row.setAttribute('aria-pressed', kind === view.highlighted);
    row.lastChild.textContent = count(number);
  });
}

function showAgent(moment, view, { tickRate, map }, select) {
  const agent = findAgent(moment, view.selectedId);
  $('agent').hidden = !agent;
  $('agent-hint').hidden = Boolean(agent);
  $('agent-hint').textContent = view.selectedId === null
    ? 'Click an agent to see what holds it up. Drag to pan, and scroll to zoom.'
    : `Agent ${view.selectedId} ${moment.absence}.`;
  if (!agent) return;

  const { body, status, speed } = agent;
  const why = moment.explain(agent);
  $('agent-name').textContent = `Agent ${body.id}`;
  $('agent-status').textContent = status.name;
  $('agent-status').style.background = status.colour;
  $('why').textContent = why?.text ?? moment.noExplanation;
  $('why-time').textContent = why ? `As of ${(why.tick / tickRate).toFixed(1)} s` : '';
  const blockers = why?.blockers ?? [];
  refill($('blockers'), blockers.join(), () =>
    blockers.map((id) => element('button', { title: 'An agent in its way', onclick: () => select(id) }, id)));
  showPairs($('agent-facts'), [
    ['group', nameOf(body.group)],
    ['position', `${agent.x.toFixed(2)}, ${agent.y.toFixed(2)}`],
    ...(map.floors.length > 0 || body.flies ? [['height', `${agent.z.toFixed(2)} m`]] : []),
    ['speed', `${speed?.toFixed(1) ?? '–'} of ${count(body.maxSpeed)} m/s`],
    ['radius', `${count(body.radius)} m`],
    ...(agent.target ? [['target', `Agent ${agent.target.body.id}`]] : []),
  ]);
}

function showOverlayOptions(moment, view) {
  const fields = view.overlays.has('fields') ? moment.layer('fields') : [];
  const names = fields.map(({ radius, goals }) => {
    const points = goals[0]?.points ?? [];
    const middle = ['x', 'y'].map((axis) => Math.round(points.reduce((sum, p) => sum + p[axis] / points.length, 0)));
    return `To (${middle.join(', ')}), radius ${count(radius)} m`;
  });
  refill($('field-choice'), names.join(), () => names.map((name) => element('option', {}, name)));
  $('field-choice').hidden = fields.length < 2;
  $('field-choice').selectedIndex = view.field < fields.length ? view.field : 0;

  $('radius-row').hidden = !view.overlays.has('clearance');
  $('radius-text').textContent = `${view.radius.toFixed(2)} m`;
  if (view.overlays.has('clearance')) {
    $('radius').max = Math.max(view.radius, moment.layer('clearance').most);
    $('radius').value = view.radius;
  }
}

function showScale(camera) {
  const metres = roundStep(120 / camera.scale);
  $('scale').textContent = `${count(metres)} m`;
  $('scale').style.width = `${metres * camera.scale}px`;
}
