// The mouse tools of a sandbox world. Each only sends commands, as a game would.

const GATE_IDS = ['1', '2'];
const GATE = { x: 40, y: 22 };
const BLAST = { radius: 6, speed: 20 };
const FLASH_MS = 500;
const TOOL_HINTS = {
  move: 'Click an agent to select its squad, and the ground to send it there. Shift-click adds a waypoint. ' +
    'Drag an obstacle to move it.',
  attack: 'Click where the squad should go. It stops to fight any enemy that it sees on the way. ' +
    'Shift-click adds a waypoint.',
  blast: `Click to throw back everyone within ${BLAST.radius} m. Walls give shelter.`,
  blue: 'Click to add a blue squad. It fights any orange agent that comes near.',
  orange: 'Click to add an orange squad. It fights any blue agent that comes near.',
  wall: 'Drag to draw a wall.',
  erase: 'Click an obstacle or a squad to take it away.',
};

const box = (x0, y0, x1, y1) => ({ box: { min: { x: x0, y: y0 }, max: { x: x1, y: y1 } } });
const asMessage = ({ radius, points }) =>
  (points.length === 1 ? { circle: { center: points[0], radius } } : { polygon: { points } });

function gateWalls(width) {
  const { x, y } = GATE;
  const shapes = [box(x - 0.5, 0, x + 0.5, y - width / 2), box(x - 0.5, y + width / 2, x + 0.5, 2 * y)];
  return GATE_IDS.map((id, side) => ({ addObstacle: { id, shape: shapes[side] } }));
}

function firstCommands() {
  return [
    ...gateWalls(3),
    { addObstacle: { id: 3, shape: { circle: { center: { x: 54, y: 22 }, radius: 2 } } } },
    { addObstacle: { id: 4, shape: box(52, 32, 58, 36) } },
    { setRelation: { faction: 0, otherFaction: 1, relation: 'RELATION_HOSTILE' } },
    spawnSquad(SIDES[0], 1, 0.35, { count: 300, area: box(4, 8, 28, 36) }),
    spawnSquad(SIDES[1], 2, 0.5, { count: 40, area: box(62, 2, 76, 12) }),
    engage('orange 2', true),
    { move: { agents: { group: 'blue 1' }, goal: { point: { x: 68, y: 28 } } } },
  ];
}

function holds({ radius, points }, { x, y }) {
  if (points.length === 1) return Math.hypot(points[0].x - x, points[0].y - y) <= radius;
  const crossings = points.filter((a, i) => {
    const b = points.at(i - 1);
    return a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y);
  });
  return crossings.length % 2 === 1;
}

class Sandbox {
  #queue = [];
  #isSending = false;
  #flashes = [];

  // `change` is the viewer's, and `complain` takes a sentence.
  constructor(world, change, complain) {
    Object.assign(this, { world, change, complain });
    this.squads = new Squads(world, (commands) => this.#send(commands));
    $('sandbox').hidden = false;
    $('sandbox').onchange = () => this.#showHint();
    $('gate').oninput = () => {
      this.#showGate($('gate').valueAsNumber);
      this.#send([...GATE_IDS.map((id) => ({ removeObstacle: { id } })), ...gateWalls($('gate').valueAsNumber)], 'gate');
    };
    const ends = GATE_IDS.map((id) => world.layers.obstacles.find((one) => one.id === id)?.shape.points);
    this.#showGate(ends[0] && ends[1] ? ends[1][0].y - ends[0][2].y : 3);
    this.#showHint();
  }

  // The viewer's `keys`: each tool's label shows its own.
  get keys() {
    return Object.fromEntries([...$('tools').children].map((label) =>
      [label.querySelector('kbd').textContent.toLowerCase(), () => label.control.click()]));
  }

  get #tool() { return document.querySelector('[name=tool]:checked').value; }

  pressed(from) {
    if (this.#tool === 'wall') return this.#drawWall(from);
    const obstacle = this.#obstacleAt(from);
    if (!obstacle || this.#tool !== 'move') return null;
    const moved = (to) => {
      const points = obstacle.shape.points.map(({ x, y }) => ({ x: x + to.x - from.x, y: y + to.y - from.y }));
      this.#send([{ moveObstacle: { id: obstacle.id, shape: asMessage({ ...obstacle.shape, points }) } }], 'drag');
    };
    return { moved, released: moved };
  }

  // Returns true if it has used the click up.
  clicked(point, agent, withShift) {
    const { squads } = this;
    const group = agent?.body.group.name;  // empty until the server has said whose a new agent is
    const side = SIDES.find(({ name }) => name === this.#tool);
    const fights = this.#tool === 'attack';
    if (side) {
      squads.spawn(side, point);
    } else if (this.#tool === 'blast') {
      this.#send([{ blast: { center: point, ...BLAST } }]);
      this.#flashes.push({ point, end: performance.now() + FLASH_MS });
    } else if (this.#tool === 'erase') {
      const obstacle = this.#obstacleAt(point);
      if (obstacle) this.#send([{ removeObstacle: { id: obstacle.id } }]);
      else if (group) this.#send([{ despawn: { agents: { group } } }]);
    } else if (group && !withShift && (!fights || sideOf(group) === sideOf(squads.selected))) {
      squads.selected = group;
      return false;
    } else {
      squads.order(point, { fights, queued: withShift });
    }
    return true;
  }

  draw(pen, moment) {
    this.squads.draw(pen, moment);
    refill($('squad'), this.squads.selected, () => [this.squads.selected]);
    const now = performance.now();
    this.#flashes = this.#flashes.filter(({ end }) => end > now);
    for (const { point, end } of this.#flashes) {
      pen.context.globalAlpha = (end - now) / FLASH_MS;
      pen.disc(point, BLAST.radius * pen.camera.scale).fill(`${COLOURS.blast}55`).stroke(COLOURS.blast, 2);
    }
    pen.context.globalAlpha = 1;
  }

  #obstacleAt(point) {
    return this.world.layers.obstacles.findLast(({ id, shape }) => !GATE_IDS.includes(id) && holds(shape, point));
  }

  #drawWall(from) {
    const wallTo = (to) => {
      const span = Math.hypot(to.x - from.x, to.y - from.y);
      const [x, y] = [(0.3 * (from.y - to.y)) / span, (0.3 * (to.x - from.x)) / span];
      const points = [[from, 1], [to, 1], [to, -1], [from, -1]].map(([end, side]) => ({ x: end.x + side * x, y: end.y + side * y }));
      return span < 0.3 ? null : { radius: 0, points };
    };
    return {
      moved: (to) => this.change({ sketch: wallTo(to) }),
      released: (to) => {
        this.change({ sketch: null });
        if (wallTo(to)) this.#send([{ addObstacle: { id: Date.now(), shape: asMessage(wallTo(to)) } }]);
      },
    };
  }

  #showHint() { $('tool-hint').textContent = TOOL_HINTS[this.#tool]; }

  #showGate(width) {
    $('gate').value = width;
    $('gate-text').textContent = `${width.toFixed(1)} m`;
  }

  // One request is under way at a time. Commands with a topic replace those just before them with the same one.
  // Resolves to whether all of them were applied.
  #send(commands, topic) {
    if (topic && this.#queue.at(-1)?.topic === topic) this.#queue.pop().done(false);
    return new Promise((done) => {
      this.#queue.push({ commands, topic, done });
      if (!this.#isSending) this.#emptyQueue();
    });
  }

  async #emptyQueue() {
    this.#isSending = true;
    while (this.#queue.length > 0) {
      const { commands, done } = this.#queue.shift();
      try {
        await sendCommands(this.world.id, commands);
        done(true);
      } catch (error) {
        this.complain(error.message);
        done(false);
      }
    }
    this.#isSending = false;
  }
}

async function sendCommands(world, commands) {
  const [refusal] = await (await call('commands', { world }, JSON.stringify({ commands }))).json();
  if (refusal) throw new Error(refusal);
}
