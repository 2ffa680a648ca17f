// Draws one moment of a world. `view` holds the user's choices: see main.js.

const kindOf = (agent, view) => (view.colourBy === 'group' ? agent.body.group : agent.status);
const findAgent = (moment, id) => (id === null ? undefined : moment.agents.find((agent) => agent.body.id === id));

// The agent under the point, or else the nearest within `reach` of it.
function agentNear(moment, point, reach) {
  let nearest;
  for (const agent of moment.agents) {
    const distance = Math.hypot(agent.x - point.x, agent.y - point.y) - agent.body.radius;
    if (distance < reach) [nearest, reach] = [agent, distance];
  }
  return nearest;
}

function drawGround(pen, { min, max }) {
  const outline = { points: [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }] };
  pen.shape(outline).fill(COLOURS.ground).stroke(COLOURS.edge, 2);
  const { camera } = pen;
  const step = roundStep(120 / camera.scale);
  const [low, high] = [camera.groundAt(0, camera.height), camera.groundAt(camera.width, 0)];
  for (const axis of ['x', 'y']) {
    const end = Math.min(max[axis], high[axis]);
    for (let at = (Math.floor(Math.max(min[axis], low[axis]) / step) + 1) * step; at < end; at += step) {
      pen.line([{ ...min, [axis]: at }, { ...max, [axis]: at }]).stroke(COLOURS.grid);
    }
  }
}

function drawWalls(pen, map, moment) {
  if (map.blocked.values.length > 0) {
    map.blockedImage ??= gridImage(map.blocked, COLOURS.wall, (value) => (value ? 255 : 0));
    pen.cells(map.blockedImage, map.blocked, map);
  }
  for (const { shape, moving } of moment.obstacles) {
    const colour = moving ? COLOURS.movingObstacle : COLOURS.wall;
    pen.shape(shape).fill(colour).stroke(colour, 0.75);  // the outline keeps a thin wall in sight
  }
  for (const { shape, colour } of moment.layer('markings')) pen.shape(shape).fill(`${colour}4d`).stroke(`${colour}99`);
}

function drawAgents(pen, moment, view) {
  const { camera, context } = pen;
  for (const agent of moment.agents) {
    if (!camera.sees(agent, agent.body.radius)) continue;
    const kind = kindOf(agent, view);
    const pixels = agent.body.radius * camera.scale;
    context.globalAlpha = view.highlighted && view.highlighted !== kind ? 0.15 : 1;
    if (pixels < 1.5) pen.square(agent, Math.max(1, 1.8 * pixels), kind.colour);
    else pen.disc(agent, pixels).fill(kind.colour);
    if (pixels >= 3.5) pen.dart(agent, agent.facing, pixels).fill(`${COLOURS.ground}c0`);
  }
  context.globalAlpha = 1;
}

function drawSelection(pen, moment, agent) {
  const pixelsOf = (one) => one.body.radius * pen.camera.scale;
  const route = moment.layer('routes').find((one) => one.id === agent.body.id);
  if (route) drawRoute(pen, agent, route);
  const why = moment.explain(agent);
  for (const blocker of why?.blockers.map((id) => findAgent(moment, id)) ?? []) {
    if (blocker) pen.disc(blocker, pixelsOf(blocker) + 1).stroke(COLOURS.trouble, 2);
  }
  if (why?.gap) {
    const pixels = Math.max(6, (why.gap.width / 2) * pen.camera.scale);
    pen.line([agent, why.gap]).stroke(`${COLOURS.trouble}99`, 1, [4, 4]);
    pen.disc(why.gap, pixels).stroke(COLOURS.trouble, 2);
    pen.label(why.gap, pixels + 5, `gap ${why.gap.width.toFixed(2)} m`, COLOURS.trouble);
  }
  pen.disc(agent, pixelsOf(agent) + 3).stroke(COLOURS.selected, 2);
  pen.label(agent, pixelsOf(agent) + 7, agent.body.id, COLOURS.selected);
}

function drawScene(camera, map, moment, view) {
  const pen = new Pen(camera);
  drawGround(pen, map);
  for (const [name, draw] of Object.entries(OVERLAYS)) {
    if (view.overlays.has(name)) draw(pen, map, moment, view);
  }
  drawWalls(pen, map, moment);
  drawAgents(pen, moment, view);
  const selected = findAgent(moment, view.selectedId);
  if (selected) drawSelection(pen, moment, selected);
}
