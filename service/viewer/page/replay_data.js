// Reads what ReplayWriter writes, and gives the world as it was at any time. Ids are decimal text, being 64 bits wide.

const mix = (a, b, share) => a + (b - a) * share;

// The index of the last entry at or before `tick`, or -1.
function indexAt(entries, tick) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// The samples either side of `tick`. Equal ones are not kept, so the change between them took one stride at most.
function samplesRound({ samples, stride }, tick) {
  const index = Math.max(0, indexAt(samples, tick));
  const [before, after = before] = samples.slice(index, index + 2);
  const ticks = Math.max(1, Math.min(stride, after.tick - before.tick));
  const isChanging = after !== before && tick >= after.tick - ticks;
  return { before, after: isChanging ? after : before, ticks, share: isChanging ? 1 - (after.tick - tick) / ticks : 0 };
}

function readBodies(r, groups) {
  let id = 0n;
  return r.list(() => {
    id = BigInt.asUintN(64, id + r.bigNumber());
    return { id: String(id), group: groups[r.number()], radius: r.real(), maxSpeed: r.real(), flies: r.byte() === 1 };
  });
}

function readFrames(r, bodyCount) {
  const axis = () => new Int32Array(bodyCount);
  const last = { x: axis(), y: axis(), z: axis(), facing: new Uint8Array(bodyCount) };
  return r.list(() => {
    const tick = r.number();
    let previous = 0;
    const body = new Uint32Array(r.number()).map(() => (previous += r.signed()));
    const column = (values, readStep) =>
      new values.constructor(body.length).map((_, i) => (values[body[i]] += readStep()));
    const x = column(last.x, () => r.signed());
    const y = column(last.y, () => r.signed());
    const z = column(last.z, () => r.signed());
    const floor = r.block(body.length);
    const facing = column(last.facing, () => r.byte());
    return { tick, body, x, y, z, floor, facing, status: r.block(body.length) };
  });
}

// Gives `target` to the frames that have any: for each row, one more than the target's body number, or 0.
function readTargets(r, frames, bodyCount) {
  const last = new Uint32Array(bodyCount);
  for (let left = r.number(); left > 0; left--) {
    const frame = frames[r.number()];
    frame.target = frame.body.map((body) => (last[body] += r.signed()));
  }
}

function readExplanations(outer) {
  const count = outer.number();
  const r = new Reader(outer.block(), outer.quantum);
  const byId = new Map();
  for (let i = 0; i < count; i++) {
    const id = r.id();
    const why = LAYER_READERS.why(r);
    if (!byId.has(id)) byId.set(id, []);
    byId.get(id).push(why);
  }
  return byId;
}

class ReplayData {
  static async open(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
    return new ReplayData(new Reader(new Uint8Array(await new Response(stream).arrayBuffer())));
  }

  constructor(r) {
    Object.assign(this, readRun(r));
    this.ticks = r.number();
    this.figures = r.list(() => [r.text(), r.text()]);
    this.notes = r.list(() => r.text());
    this.groups = r.list(() => r.kind()).sort((a, b) => a.number - b.number);
    this.bodies = readBodies(r, this.groups);
    this.frames = { stride: r.number(), samples: readFrames(r, this.bodies.length) };
    readTargets(r, this.frames.samples, this.bodies.length);
    this.explanations = readExplanations(r);
    const readSample = () => ({ tick: r.number(), bytes: r.block() });
    this.layers = Object.fromEntries(r.list(() => [r.text(), { stride: r.number(), samples: r.list(readSample) }]));
    this.rowInNext = new Int32Array(this.bodies.length);
  }

  // `tick` need not be whole. Nothing that draws needs more than this and the constructor's lists.
  momentAt(tick) {
    const layer = (name) => this.#decode(name, samplesRound(this.layers[name], tick).before);
    return {
      tick,
      agents: this.#agentsAt(tick),
      obstacles: this.#obstaclesAt(tick),
      layer,
      absence: 'is not in the replay at this time',
      noExplanation: 'No explanation was recorded for this time.',
      explain: (agent) => this.#explain(agent, tick),
    };
  }

  // A layer keeps its last two samples decoded.
  #decode(name, sample) {
    const layer = this.layers[name];
    if (!sample.value) {
      sample.value = LAYER_READERS[name](new Reader(sample.bytes, this.quantum));
      (layer.decoded ??= []).push(sample);
      if (layer.decoded.length > 2) delete layer.decoded.shift().value;
    }
    return sample.value;
  }

  #agentsAt(tick) {
    const { before, after, ticks, share } = samplesRound(this.frames, tick);
    this.rowInNext.fill(-1);
    after.body.forEach((body, row) => (this.rowInNext[body] = row));
    const agents = Array.from(before.body, (number, row) => {
      const body = this.bodies[number];
      const status = this.statusOf[before.status[row]];
      const next = this.rowInNext[number];
      const [dx, dy] = next < 0 ? [0, 0] : [after.x[next] - before.x[row], after.y[next] - before.y[row]];
      const turn = next < 0 ? 0 : ((after.facing[next] - before.facing[row] + 128) & 255) - 128;
      const speedUnit = (this.quantum * this.tickRate) / ticks;
      const climb = body.flies && next >= 0 ? after.z[next] - before.z[row] : 0;
      let speed = Math.hypot(dx, dy, climb) * speedUnit;
      if (Math.abs(speed - body.maxSpeed) < 1.5 * speedUnit) speed = Math.min(speed, body.maxSpeed);  // only rounding
      const wasTeleported = speed > 2 * body.maxSpeed + 5 && status.name !== 'driven';
      const isKnown = next >= 0 && !wasTeleported && tick < this.ticks;
      const way = wasTeleported ? 0 : share;
      return {
        body,
        status,
        x: (before.x[row] + dx * way) * this.quantum,
        y: (before.y[row] + dy * way) * this.quantum,
        z: mix(before.z[row], after.z[next] ?? before.z[row], way) * this.quantum,
        floor: body.flies ? null : before.floor[row],
        facing: radiansOf(before.facing[row] + turn * share),
        speed: isKnown ? speed : null,
        target: null,
      };
    });
    if (before.target) {
      const rowOf = new Int32Array(this.bodies.length + 1).fill(-1);
      before.body.forEach((body, row) => (rowOf[body + 1] = row));
      before.target.forEach((target, row) => (agents[row].target = rowOf[target] < 0 ? null : agents[rowOf[target]]));
    }
    return agents;
  }

  #obstaclesAt(tick) {
    const { before, after, share } = samplesRound(this.layers.obstacles, tick);
    const obstacles = this.#decode('obstacles', before);
    if (share === 0 || !obstacles.some((one) => one.moving)) return obstacles;
    const later = new Map(this.#decode('obstacles', after).map((one) => [one.id, one.shape.points]));
    return obstacles.map((one) => {
      const ends = later.get(one.id);
      if (!one.moving || ends?.length !== one.shape.points.length) return one;
      const points = one.shape.points.map((p, i) => ({ x: mix(p.x, ends[i].x, share), y: mix(p.y, ends[i].y, share) }));
      return { ...one, shape: { ...one.shape, points } };
    });
  }

  // The last answer for the agent's present status, or undefined. An answer can be newer than the frame shown.
  #explain(agent, tick) {
    const answers = this.explanations.get(agent.body.id) ?? [];
    const frameTick = samplesRound(this.frames, tick).before.tick;
    const candidates = [tick, frameTick].map((time) => answers[indexAt(answers, time)]);
    return candidates.find((why) => why?.status === agent.status.number);
  }
}
