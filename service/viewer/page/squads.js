// The two sides of a sandbox, and the squad that takes orders. A squad is a group, named for its side: "blue 3".

// By faction.
const SIDES = [{ name: 'blue', colour: '#4da3ff' }, { name: 'orange', colour: '#ffa94d' }];
const IDS_PER_SQUAD = 1000;
const FIGHTING = { sight: 8, range: 3, needsLineOfSight: true };
const AT_REST = ['idle', 'arrived', 'unreachable'];
// An order's path is drawn for at least this long, since the frames that are on their way do not show it yet.
const PATH_TICKS = 30;

const sideOf = (group) => SIDES.find(({ name }) => group.startsWith(`${name} `));

// Squads are numbered from 1, across both sides.
function spawnSquad(side, number, radius, scatter) {
  const [firstId, faction] = [(number - 1) * IDS_PER_SQUAD + 1, SIDES.indexOf(side)];
  return { spawn: { firstId, group: `${side.name} ${number}`, faction, radius, maxSpeed: 3, scatter } };
}

const engage = (group, fights) => ({ engage: { agents: { group }, ...(fights && FIGHTING) } });

class Squads {
  selected = 'blue 1';
  paths = new Map();  // by group: where it was when it was ordered, and then each place that it was sent to
  #lastNumber = 0;
  #lastSpawnPoint = null;  // stands for a squad that is too new to be in a frame

  // `send` takes commands, and resolves to whether none was refused.
  constructor(world, send) { Object.assign(this, { world, send }); }

  // A new squad is selected, and fights whoever comes near.
  async spawn(side, center) {
    const lastId = Number(this.world.agents.at(-1)?.body.id ?? 0);
    this.#lastNumber = Math.max(this.#lastNumber, Math.ceil(lastId / IDS_PER_SQUAD)) + 1;
    const command = spawnSquad(side, this.#lastNumber, 0.4, { count: 20, area: { circle: { center, radius: 3.5 } } });
    const [before, group] = [this.selected, command.spawn.group];
    this.selected = group;
    this.#lastSpawnPoint = center;
    const fits = await this.send([command, engage(group, true)]);
    if (!fits && this.selected === group) this.selected = before;
  }

  // The rule to fight is not queued as a move is, so a plain waypoint leaves it alone.
  async order(point, { fights, queued }) {
    const group = this.selected;
    const before = this.paths.get(group);
    const start = queued && before ? before.points : [this.#middleOf(group) ?? this.#lastSpawnPoint ?? point];
    const path = { points: [...start, point], fights: fights || Boolean(queued && before?.fights), tick: Infinity };
    this.paths.set(group, path);
    const move = { move: { agents: { group }, goal: { point }, urgent: true, queued } };
    const isTaken = await this.send(queued && !fights ? [move] : [engage(group, fights), move]);
    path.tick = this.world.frame.tick;
    if (isTaken || this.paths.get(group) !== path) return;
    if (before) this.paths.set(group, before);
    else this.paths.delete(group);
  }

  draw(pen, { tick, agents }) {
    const busy = new Set();
    for (const agent of agents) {
      const { group, radius } = agent.body;
      if (!AT_REST.includes(agent.status.name)) busy.add(group.name);
      if (group.name === this.selected) pen.disc(agent, radius * pen.camera.scale).stroke(`${COLOURS.selected}bb`);
    }
    for (const [group, { points, fights, tick: orderedAt }] of this.paths) {
      const colour = fights ? COLOURS.trouble : COLOURS.goals;
      pen.line(points).stroke(colour, 1.5, [6, 5]);
      points.slice(1).forEach((point, i) => {
        pen.disc(point, 4).fill(colour);
        if (points.length > 2) pen.label(point, 8, String(i + 1), colour);
      });
      if (!busy.has(group) && tick > orderedAt + PATH_TICKS) this.paths.delete(group);
    }
  }

  #middleOf(group) {
    const members = this.world.agents.filter(({ body }) => body.group.name === group);
    const mean = (axis) => members.reduce((sum, agent) => sum + agent[axis], 0) / members.length;
    return members.length > 0 ? { x: mean('x'), y: mean('y') } : null;
  }
}
