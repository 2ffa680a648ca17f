// A world on the server that served this page. See live.cpp and live_view.cpp.

// Resolves to null if the server has nothing new yet.
async function call(path, query, body) {
  const token = sessionStorage.getItem('token');
  const reply = await fetch(`${path}?${new URLSearchParams(query)}`, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'X-Droveway': '1', ...(token && { Authorization: `Bearer ${token}` }) },
    body,
  });
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
  return reply.status === 204 ? null : reply;
}

async function read(path, query, quantum) {
  const reply = await call(path, query);
  return reply && new Reader(new Uint8Array(await reply.arrayBuffer()), quantum);
}

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

class LiveBody {
  constructor(ids, row, { group, radius, maxSpeed, flies }) {
    this.ids = ids;
    this.row = row;
    this.group = group;
    this.radius = radius;
    this.maxSpeed = maxSpeed;
    this.flies = flies;
  }
  get id() { return String(this.ids[this.row]); }
}

class LiveWorld {
  kinds = { group: [], status: [], height: [], density: DENSITY_BANDS };
  layers = { obstacles: [], markings: [], fields: [], routes: [], portals: [], congestion: [] };
  frame = { tick: -1, roster: 0 };
  agents = [];
  #ids = new BigUint64Array();
  #bodies = { ids: new BigUint64Array(), numbers: [], kinds: [] };
  #bodiesAreStale = true;
  #groups = new Map();
  #heights = [Infinity, -Infinity];
  #why = null;

  // `colourOf` takes a group's name. Those that it gives no colour take the server's, in turn.
  static async open(id, colourOf) {
    for (; ; await pause(100)) {
      const r = await read('map', { world: id });
      if (r) return new LiveWorld(id, r, colourOf);
    }
  }

  constructor(id, r, colourOf) {
    Object.assign(this, { id, colourOf });
    this.run = readRun(r);
    this.colours = r.list(() => r.colour());
    this.kinds.status = this.run.statuses;
    this.layers.clearance = { most: 0.01, floors: this.run.map.floors.concat({}).map(() => ({ values: [] })) };
  }

  // Returns false if no tick has been made since the last.
  async nextFrame() {
    const { tick, roster } = this.frame;
    const r = await read('frame', { world: this.id, roster, ...(tick >= 0 && { after: tick }) });
    if (!r) return false;
    const frame = { tick: r.number(), roster: r.number(), ids: r.column(BigUint64Array) };
    for (const name of ['x', 'y', 'z', 'speed']) frame[name] = r.column(Float32Array);
    Object.assign(frame, { facing: r.block(), status: r.block(), targetRow: r.column(Uint32Array) });
    frame.stages = r.list(() => [r.text(), r.real()]);
    this.frame = frame;
    if (frame.roster !== roster) {
      this.#ids = frame.ids;
      this.#matchBodies();
    }
    this.#place();
    return true;
  }

  // Reads the obstacles, these overlays and why an agent is held up, if the server can spare the world just now.
  async look(overlays, agentId, withBodies) {
    const parts = ['obstacles', 'markings', ...overlays, ...(withBodies || this.#bodiesAreStale ? ['bodies'] : [])];
    const r = await read('look', { world: this.id, parts, agent: agentId ?? '' });
    for (const [name, bytes] of r?.list(() => [r.text(), r.block()]) ?? []) {
      const layer = new Reader(bytes, this.run.quantum);
      if (name === 'bodies') this.#readBodies(layer);
      else if (name === 'why') this.#why = { id: agentId, ...LAYER_READERS.why(layer) };
      else this.layers[name] = LAYER_READERS[name](layer);
    }
    return Boolean(r);
  }

  now() {
    return {
      tick: this.frame.tick,
      agents: this.agents,
      obstacles: this.layers.obstacles,
      layer: (name) => this.layers[name],
      find: (id) => (/^\d{1,20}$/.test(id) ? this.agents[this.#ids.indexOf(BigInt(id))] : undefined),
      absence: 'is not in the world',
      noExplanation: 'Asking…',
      explain: (agent) => (this.#why?.id === agent.body.id ? this.#why : undefined),
    };
  }

  #group(name) {
    if (!this.#groups.has(name)) {
      const colour = this.colourOf(name) ?? this.colours[this.#groups.size % this.colours.length];
      this.#groups.set(name, { name, colour });
      this.kinds.group = [...this.#groups.values()];
    }
    return this.#groups.get(name);
  }

  #readBodies(r) {
    const [ids, numbers] = [r.column(BigUint64Array), r.column(Uint32Array)];
    const readKind = () => ({ group: this.#group(r.text()), radius: r.real(), maxSpeed: r.real(), flies: r.byte() > 0 });
    this.#bodies = { ids, numbers, kinds: r.list(readKind) };
    this.#matchBodies();
    this.#place();
  }

  // Both lists of ids ascend. An agent that is newer than the last look is drawn small and grey until the next.
  #matchBodies() {
    const { ids, numbers, kinds } = this.#bodies;
    const unknown = { group: { name: '', colour: COLOURS.wall }, radius: 0.2, maxSpeed: 0, flies: false };
    this.#bodiesAreStale = false;
    this.agents.length = this.#ids.length;
    for (let row = 0, known = 0; row < this.#ids.length; row++) {
      while (known < ids.length && ids[known] < this.#ids[row]) known++;
      const kind = ids[known] === this.#ids[row] ? kinds[numbers[known]] : unknown;
      this.#bodiesAreStale ||= kind === unknown;
      this.agents[row] ??=
        { body: null, status: null, target: null, x: 0.5, y: 0.5, z: 0.5, facing: 0.5, speed: 0.5, floor: 0 };
      this.agents[row].body = new LiveBody(this.#ids, row, kind);
    }
  }

  #place() {
    const { frame, run, agents } = this;
    let [low, high] = this.#heights;
    for (let row = 0; row < agents.length; row++) {
      const agent = agents[row];
      agent.x = frame.x[row];
      agent.y = frame.y[row];
      agent.z = frame.z.length > 0 ? frame.z[row] : 0;
      agent.speed = frame.speed[row];
      agent.facing = radiansOf(frame.facing[row]);
      agent.status = run.statusOf[frame.status[row]];
      agent.target = frame.targetRow.length > 0 && frame.targetRow[row] !== row ? agents[frame.targetRow[row]] : null;
      agent.floor = agent.body.flies ? null : floorUnder(run.map, agent);
      low = Math.min(low, agent.z);
      high = Math.max(high, agent.z);
    }
    if (low < (this.kinds.height.at(-1)?.low ?? Infinity) || high > (this.kinds.height[0]?.high ?? -Infinity)) {
      this.kinds.height = heightBands(low, high);
    }
    this.#heights = [low, high];
  }
}

// By the floors' shades, which run from 1 for the lowest ground of all to 255 for the highest.
function floorUnder(map, point) {
  if (map.floors.length < 2) return 0;
  map.lowest ??= Math.min(...map.floors.map((floor) => floor.low));
  map.highest ??= Math.max(...map.floors.map((floor) => floor.high));
  const shade = 1 + (254 * (point.z - map.lowest)) / (map.highest - map.lowest);
  const misfits = map.floors.map((floor) => Math.abs((shadeAt(map, floor, point) || Infinity) - shade));
  return misfits.indexOf(Math.min(...misfits));
}
