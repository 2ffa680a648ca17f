// The mouse tools of a sandbox world. Each only sends commands, as a game would.

const GATE_IDS = ['1', '2'];
const GATE = { x: 40, y: 22 };
const TOOL_HINTS = {
  order: 'Click an agent to take its group, then the ground to send it there. Drag an obstacle to move it.',
  wall: 'Drag to draw a wall.',
  erase: 'Click an obstacle to take it away.',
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
  const spawn = (firstId, group, count, radius, area) =>
    ({ spawn: { firstId, group, radius, maxSpeed: 3, scatter: { count, area } } });
  return [
    ...gateWalls(3),
    { addObstacle: { id: 3, shape: { circle: { center: { x: 54, y: 22 }, radius: 2 } } } },
    { addObstacle: { id: 4, shape: box(52, 32, 58, 36) } },
    spawn(1, 'crowd', 300, 0.35, box(4, 8, 28, 36)),
    spawn(1001, 'guards', 40, 0.5, box(62, 4, 76, 14)),
    { move: { agents: { group: 'crowd' }, goal: { point: { x: 68, y: 28 } } } },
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
  #group = 'crowd';

  // `change` is the viewer's, and `complain` takes a sentence.
  constructor(world, change, complain) {
    Object.assign(this, { world, change, complain });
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

  get #tool() { return document.querySelector('[name=tool]:checked').value; }

  pressed(from) {
    if (this.#tool === 'wall') return this.#drawWall(from);
    const obstacle = this.#obstacleAt(from);
    if (!obstacle || this.#tool !== 'order') return null;
    const moved = (to) => {
      const points = obstacle.shape.points.map(({ x, y }) => ({ x: x + to.x - from.x, y: y + to.y - from.y }));
      this.#send([{ moveObstacle: { id: obstacle.id, shape: asMessage({ ...obstacle.shape, points }) } }], 'drag');
    };
    return { moved, released: moved };
  }

  // Returns true if it has used the click up.
  clicked(point, agent) {
    if (this.#tool === 'erase') {
      const obstacle = this.#obstacleAt(point);
      if (obstacle) this.#send([{ removeObstacle: { id: obstacle.id } }]);
      return Boolean(obstacle);
    }
    if (agent) this.#group = agent.body.group.name;
    else this.#send([{ move: { agents: { group: this.#group }, goal: { point }, urgent: true } }]);
    return !agent;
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
  async #send(commands, topic) {
    if (topic && this.#queue.at(-1)?.topic === topic) this.#queue.pop();
    this.#queue.push({ commands, topic });
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#queue.length > 0) {
      const batch = this.#queue.splice(0).flatMap((entry) => entry.commands);
      await sendCommands(this.world.id, batch).catch((error) => this.complain(error.message));
    }
    this.#isSending = false;
  }
}

async function sendCommands(world, commands) {
  const [refusal] = await (await call('commands', { world }, JSON.stringify({ commands }))).json();
  if (refusal) throw new Error(refusal);
}
