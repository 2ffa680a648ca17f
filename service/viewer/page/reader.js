// Reads what replays and live worlds have in common.

// The other half of Writer in writer.h.
class Reader {
  constructor(bytes, quantum = 0) {
    Object.assign(this, { bytes, quantum, place: 0, x: 0, y: 0 });
  }

  byte() {
    if (this.place >= this.bytes.length) throw new Error('the replay ends too soon');
    return this.bytes[this.place++];
  }
  number() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }
  bigNumber() {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
  signed() {
    const value = this.number();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }
  id() { return String(this.bigNumber()); }
  real() { return this.signed() / 1e6; }
  colour() { return `#${this.number().toString(16).padStart(6, '0')}`; }
  block(size = this.number()) { return this.bytes.subarray(this.place, (this.place += size)); }
  text() { return new TextDecoder().decode(this.block()); }
  list(readOne) { return Array.from({ length: this.number() }, readOne); }
  point() { return { x: (this.x += this.signed()) * this.quantum, y: (this.y += this.signed()) * this.quantum }; }
  points() { return this.list(() => this.point()); }
  // Null is every floor.
  floor() {
    const floor = this.byte();
    return floor === 255 ? null : floor;
  }
  shape() { return { radius: this.real(), points: this.points() }; }
  kind() { return { number: this.number(), name: this.text(), colour: this.colour() }; }
  // Values as they lie in memory.
  column(Values) { return new Values(this.block().slice().buffer); }
  grid() {
    const [step, columns, rows] = [this.number(), this.number(), this.number()];
    return { step, columns, rows, values: this.block(columns * rows) };
  }
}

// See layers.cpp.
const LAYER_READERS = {
  why: (r) => {
    const why = { tick: r.number(), status: r.byte(), text: r.text(), blockers: r.list(() => r.id()) };
    return r.byte() ? { ...why, gap: { ...r.point(), width: r.real() } } : why;
  },
  obstacles: (r) => r.list(() =>
    ({ id: r.id(), moving: r.byte() === 1, aloft: r.byte() === 1, floor: r.floor(), shape: r.shape() })),
  markings: (r) => r.list(() => ({ colour: r.colour(), floor: r.floor(), shape: r.shape() })),
  fields: (r) => r.list(() => {
    const field = { radius: r.real(), goals: r.list(() => r.shape()), points: r.points() };
    return { ...field, angles: r.block(field.points.length), floors: r.block(field.points.length) };
  }),
  routes: (r) => r.list(() => ({ id: r.id(), corners: r.points() })),
  portals: (r) => r.list(() => ({ radius: r.real(), points: r.points().map((point) => ({ ...point, floor: r.byte() })) })),
  clearance: (r) => ({ most: r.real(), floors: r.list(() => r.grid()) }),
  congestion: (r) => r.points().map((point) => ({ ...point, cost: r.byte() / 8 }))
    .map((cell) => ({ ...cell, floor: r.byte() })),
};

const radiansOf = (angle) => (angle * Math.PI) / 128;

// See run_header.cpp.
function readRun(r) {
  const run = { title: r.text(), tickRate: r.real(), quantum: (r.quantum = r.real()), statusOf: [] };
  run.map = {
    cellSize: r.real(),
    min: { x: r.real(), y: r.real() },
    max: { x: r.real(), y: r.real() },
    arrowStep: r.number(),
    blocked: r.grid(),
    costs: r.grid(),
    floors: r.list(() => ({ low: r.real(), high: r.real(), ...r.grid() })),
    obstacles: r.list(() => r.shape()),
  };
  run.statuses = r.list(() => r.kind());
  for (const status of run.statuses) run.statusOf[status.number] = status;
  return run;
}
