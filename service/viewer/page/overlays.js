// What the planners know, drawn under the agents. Each takes (pen, map, moment, view).

let clearanceImage = {};

function drawClearance(pen, map, moment, { radius, floor }) {
  const { most, floors } = moment.layer('clearance');
  const grid = floors[floor ?? 0];
  if (grid.values.length === 0) return;
  if (clearanceImage.grid !== grid || clearanceImage.radius !== radius) {
    // Nothing is known past most, so a cell that has it is never shaded.
    const least = Math.min(255, Math.round((255 * radius) / most));
    clearanceImage = { grid, radius, image: gridImage(grid, COLOURS.clearance, (value) => (value < least ? 120 : 0)) };
  }
  pen.cells(clearanceImage.image, grid, map);
}

function drawCongestion(pen, map, moment, view) {
  for (const cell of moment.layer('congestion')) {
    if (!pen.camera.sees(cell, map.cellSize) || !isOnFloor(cell, view)) continue;
    pen.context.globalAlpha = Math.min(0.85, 0.12 + Math.log2(Math.max(1, cell.cost)) / 4);
    pen.square(cell, Math.max(1, map.cellSize * pen.camera.scale), COLOURS.congestion);
  }
  pen.context.globalAlpha = 1;
}

function drawGoals(pen, map, moment) {
  const ends = moment.layer('routes').map((route) => ({ radius: 0, points: route.corners.slice(-1) }));
  const goals = [...moment.layer('fields').flatMap((field) => field.goals), ...ends];
  // Agents of several sizes may share a goal.
  for (const goal of new Map(goals.map((one) => [JSON.stringify(one), one])).values()) {
    pen.shape(goal).fill(`${COLOURS.goals}1c`).stroke(`${COLOURS.goals}aa`, 1, [5, 4]);
  }
}

function drawFields(pen, map, moment, view) {
  const { camera, context } = pen;
  const fields = moment.layer('fields');
  const field = fields[view.field] ?? fields[0];
  if (!field) return;
  // From afar only every few arrows are drawn, so that each can be read.
  const spacing = map.arrowStep * map.cellSize;
  const every = Math.ceil(16 / (spacing * camera.scale));
  const isDrawn = (offset) => Math.floor(offset / spacing + 1e-3) % every === 0;
  const half = Math.min(12, 0.36 * every * spacing * camera.scale);
  context.beginPath();
  field.points.forEach((point, i) => {
    if (!camera.sees(point) || !isDrawn(point.x - map.min.x) || !isDrawn(point.y - map.min.y)) return;
    if (!isOnFloor({ floor: field.floors[i] }, view)) return;
    const angle = radiansOf(field.angles[i]);
    const [dx, dy] = [Math.cos(angle) * half, -Math.sin(angle) * half];
    const [x, y] = [camera.x(point.x), camera.y(point.y)];
    context.moveTo(x - dx, y - dy);
    context.lineTo(x + dx, y + dy);
    context.moveTo(x + 0.4 * (dx + dy), y + 0.4 * (dy - dx));
    context.lineTo(x + dx, y + dy);
    context.lineTo(x + 0.4 * (dx - dy), y + 0.4 * (dy + dx));
  });
  pen.stroke(COLOURS.fields);
}

function drawRoute(pen, agent, { corners }) {
  pen.line([agent, ...corners]).stroke(`${COLOURS.routes}bb`, 1.5);
  for (const corner of corners) pen.disc(corner, 2.5).fill(COLOURS.routes);
}

function drawRoutes(pen, map, moment, view) {
  const routes = new Map(moment.layer('routes').map((route) => [route.id, route]));
  for (const agent of moment.agents) {
    if (routes.has(agent.body.id) && isOnFloor(agent, view)) drawRoute(pen, agent, routes.get(agent.body.id));
  }
}

// Those of the planned size that is nearest to the chosen radius.
function drawPortals(pen, map, moment, view) {
  const { radius } = view;
  const [size] = [...moment.layer('portals')].sort((a, b) => Math.abs(a.radius - radius) - Math.abs(b.radius - radius));
  const pixels = Math.max(1.5, Math.min(4, map.cellSize * pen.camera.scale));
  for (const point of size?.points ?? []) {
    if (!pen.camera.sees(point) || !isOnFloor(point, view)) continue;
    pen.disc(point, pixels).fill(`${COLOURS.portals}44`).stroke(COLOURS.portals, 1.2);
  }
}

// In the order that they are drawn.
const OVERLAYS = {
  clearance: drawClearance,
  congestion: drawCongestion,
  goals: drawGoals,
  fields: drawFields,
  portals: drawPortals,
  routes: drawRoutes,
};
