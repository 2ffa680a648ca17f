// Draws one moment of a world. `view` holds the user's choices: see viewer.js.

function kindOf(agent, view) {
  if (view.colourBy === 'height') return view.bands.find((band) => agent.z >= band.low) ?? view.bands.at(-1);
  if (view.colourBy === 'density') return DENSITY_BANDS.find((band) => agent.density >= band.low);
  return view.colourBy === 'group' ? agent.body.group : agent.status;
}

// Ranges of height to colour by, highest first. None if there is only one height.
function heightBands(low, high) {
  if (!(high > low)) return [];
  const step = roundStep(Math.max(high - low, 0.5) / 3);
  const [first, last] = [low, high].map((z) => Math.floor(z / step));
  return Array.from({ length: last - first + 1 }, (_, i) => ({
    low: (last - i) * step,
    high: (last - i + 1) * step,
    name: `${count((last - i) * step)} to ${count((last - i + 1) * step)} m`,
    colour: `hsl(${40 + (190 * i) / Math.max(1, last - first)} 75% 62%)`,
  }));
}
const isOnFloor = ({ floor }, view) => view.floor === null || floor === null || floor === view.floor;

function findAgent(moment, id) {
  if (id === null) return undefined;
  return moment.find ? moment.find(id) : moment.agents.find((agent) => agent.body.id === id);
}

// The agent under the point, or else the nearest within `reach` of it.
function agentNear(moment, point, reach, view) {
  let nearest;
  for (const agent of moment.agents) {
    const distance = Math.sqrt((agent.x - point.x) ** 2 + (agent.y - point.y) ** 2) - agent.body.radius;
    if (distance < reach && isOnFloor(agent, view)) [nearest, reach] = [agent, distance];
  }
  return nearest;
}

// Those under the chosen floor are dim, and those over it are left out.
function drawFloors(pen, map, view) {
  map.floors.forEach((floor, number) => {
    if (view.floor !== null && number > view.floor) return;
    floor.images ??= [gridImage(floor, COLOURS.lowGround, (shade) => (shade ? 255 : 0)),
      gridImage(floor, COLOURS.highGround, (shade) => shade)];
    pen.context.globalAlpha = isOnFloor({ floor: number }, view) ? 1 : 0.35;
    for (const image of floor.images) pen.cells(image, floor, map);
  });
  pen.context.globalAlpha = 1;
}

function drawCosts(pen, map) {
  if (map.costs.values.length === 0) return;
  map.costImages ??= [gridImage(map.costs, COLOURS.dearGround, (cost) => (cost > 16 ? 77 : 0)),
    gridImage(map.costs, COLOURS.cheapGround, (cost) => (cost < 16 ? 77 : 0))];
  for (const image of map.costImages) pen.cells(image, map.costs, map);
}

function shadeAt(map, { step, columns, values }, { x, y }) {
  const size = map.cellSize * step;
  return values[Math.floor((y - map.min.y) / size) * columns + Math.floor((x - map.min.x) / size)];
}

// True if a floor is over the agent's head.
function isCovered(map, agent) {
  if (agent.floor === null || map.floors.length < 2) return false;
  const own = shadeAt(map, map.floors[agent.floor], agent);
  return map.floors.some((floor) => shadeAt(map, floor, agent) > own);
}

function drawGround(pen, map, view) {
  const { min, max } = map;
  const outline = { points: [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }] };
  pen.shape(outline).fill(map.floors.length > 0 ? COLOURS.void : COLOURS.ground).stroke(COLOURS.edge, 2);
  drawFloors(pen, map, view);
  drawCosts(pen, map);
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

function drawWalls(pen, map, moment, view) {
  if (map.blocked.values.length > 0) {
    map.blockedImage ??= gridImage(map.blocked, COLOURS.wall, (value) => (value ? 255 : 0));
    pen.cells(map.blockedImage, map.blocked, map);
  }
  const onFloor = (things) => things.filter((thing) => isOnFloor(thing, view));
  for (const { shape, moving, aloft } of [...map.obstacles.map((one) => ({ shape: one })), ...onFloor(moment.obstacles)]) {
    const colour = moving ? COLOURS.movingObstacle : COLOURS.wall;
    if (aloft) pen.shape(shape).fill(`${colour}40`).stroke(colour, 1, [5, 4]);
    else pen.shape(shape).fill(colour).stroke(colour, 0.75);  // the outline keeps a thin wall in sight
  }
  for (const { shape, colour } of onFloor(moment.layer('markings'))) {
    pen.shape(shape).fill(`${colour}4d`).stroke(`${colour}99`);
  }
}

// A flyer casts a shadow to the south-east, the farther the higher it is.
const SHADOW_PER_METRE = 0.15;

function drawShadows(pen, map, flyers) {
  const ground = Math.min(map.floors[0]?.low ?? 0, flyers[0]?.z ?? 0);
  for (const flyer of flyers.length > MOST_DISCS ? [] : flyers) {
    const offset = (flyer.z - ground) * SHADOW_PER_METRE;
    const shadow = { x: flyer.x + offset, y: flyer.y - offset };
    if (pen.camera.sees(shadow, flyer.body.radius)) pen.disc(shadow, flyer.body.radius * pen.camera.scale).fill('#00000088');
  }
}

function drawAgents(pen, map, moment, view) {
  const flyers = moment.agents.filter((agent) => agent.body.flies).sort((a, b) => a.z - b.z);
  drawBodies(pen, map, flyers.length > 0 ? moment.agents.filter((agent) => !agent.body.flies) : moment.agents, view);
  drawShadows(pen, map, flyers);
  drawBodies(pen, map, flyers, view);
}

// A canvas is slow to draw more discs than this.
const MOST_DISCS = 3000;

function drawBodies(pen, map, agents, view) {
  const { camera, context } = pen;
  const seen = agents.filter((agent) => camera.sees(agent, agent.body.radius) && isOnFloor(agent, view));
  const dots = seen.length > MOST_DISCS ? new Dots(camera) : null;
  const showsFacings = view.overlays.has('facings');
  for (const agent of seen) {
    const kind = kindOf(agent, view);
    const pixels = agent.body.radius * camera.scale;
    const isFaint = (view.highlighted && view.highlighted !== kind) || (view.floor === null && isCovered(map, agent));
    if (dots && pixels < 8) {
      dots.add(agent, pixels, kind, isFaint);
      if (showsFacings && pixels >= 2.5 && !isFaint) dots.facing(agent, pixels);
      continue;
    }
    context.globalAlpha = isFaint ? 0.15 : 1;
    if (pixels < 1.5) pen.square(agent, Math.max(1, 1.8 * pixels), kind.colour);
    else pen.disc(agent, pixels).fill(kind.colour);
    if (pixels >= 1.5 && agent.body.flies) pen.stroke(COLOURS.selected);
    if (showsFacings && pixels >= 3.5) pen.dart(agent, agent.facing, pixels).fill(`${COLOURS.ground}c0`);
  }
  context.globalAlpha = 1;
  dots?.draw(context);
}

// A line in each agent's own colour, from its edge to its target's centre. It is faint while the agent is closing in.
function drawTargets(pen, moment, view) {
  const { camera, context } = pen;
  const seen = moment.agents.filter((agent) => agent.target && isOnFloor(agent, view) &&
    (camera.sees(agent) || camera.sees(agent.target)) && (!view.highlighted || view.highlighted === kindOf(agent, view)));
  const dots = seen.length > MOST_DISCS ? new Dots(camera) : null;
  for (const agent of seen) {
    const { target, body } = agent;
    const distance = Math.sqrt((target.x - agent.x) ** 2 + (target.y - agent.y) ** 2);
    if ((distance - body.radius) * camera.scale < 2) continue;
    const share = body.radius / distance;
    const edge = { x: agent.x + (target.x - agent.x) * share, y: agent.y + (target.y - agent.y) * share };
    const alpha = agent.status.name === 'engaged' ? 216 : 64;
    if (dots) {
      dots.line(camera.x(edge.x), camera.y(edge.y), camera.x(target.x), camera.y(target.y), kindOf(agent, view), alpha);
    } else {
      context.globalAlpha = alpha / 255;
      pen.line([edge, target]).stroke(kindOf(agent, view).colour);
    }
  }
  context.globalAlpha = 1;
  dots?.draw(context);
}

function drawSelection(pen, moment, agent) {
  const pixelsOf = (one) => one.body.radius * pen.camera.scale;
  const route = moment.layer('routes').find((one) => one.id === agent.body.id);
  if (route) drawRoute(pen, agent, route);
  if (agent.target) pen.disc(agent.target, pixelsOf(agent.target) + 3).stroke(COLOURS.selected, 1.5, [3, 3]);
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

// `drawMore` takes the pen and the moment, and draws over the agents.
function drawScene(camera, map, moment, view, drawMore) {
  const pen = new Pen(camera);
  drawGround(pen, map, view);
  for (const [name, draw] of Object.entries(OVERLAYS)) {
    if (view.overlays.has(name)) draw(pen, map, moment, view);
  }
  drawWalls(pen, map, moment, view);
  drawAgents(pen, map, moment, view);
  if (view.overlays.has('targets')) drawTargets(pen, moment, view);
  drawMore?.(pen, moment);
  const selected = findAgent(moment, view.selectedId);
  if (selected) drawSelection(pen, moment, selected);
  if (view.sketch) pen.shape(view.sketch).fill(`${COLOURS.wall}aa`).stroke(COLOURS.selected);
}
