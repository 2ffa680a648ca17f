// How crowded it is round each agent.

// In agents a square metre, highest first. People start to slow down at about 0.5, and all but stop at 5.
const DENSITY_BANDS = [4, 3, 2, 1, 0.5, 0].map((low, i, lows) => ({
  low,
  name: `${i === 0 ? `over ${low}` : `${low} to ${lows[i - 1]}`} a m²`,
  colour: ['#ff4d6d', '#ff8f3d', '#ffd23d', '#9be564', '#3dd6c4', '#4da3ff'][i],
}));

// Gives each agent a `density`. Agents are shared out among the four nearest nodes of a grid and read back the same
// way, so the time grows only with their number. Each floor has its own grid, and so has the air.
function measureDensity(agents) {
  const meanRadius = agents.reduce((sum, agent) => sum + agent.body.radius, 0) / agents.length;
  const spacing = Math.max(1, 4 * meanRadius);
  const forNodes = (agent, visit) => {
    const layer = agent.body.flies ? 64 : agent.floor ?? 0;
    const [x, y] = [agent.x / spacing + 2 ** 16, agent.y / spacing + 2 ** 16];
    const [column, row] = [Math.floor(x), Math.floor(y)];
    for (let corner = 0; corner < 4; corner++) {
      const [atX, atY] = [column + (corner & 1), row + (corner >> 1)];
      visit((layer * 2 ** 18 + atY) * 2 ** 18 + atX, (1 - Math.abs(x - atX)) * (1 - Math.abs(y - atY)));
    }
  };
  const sums = new Map();
  for (const agent of agents) forNodes(agent, (node, share) => sums.set(node, (sums.get(node) ?? 0) + share));
  for (const agent of agents) {
    let others = 0;
    forNodes(agent, (node, share) => { others += (sums.get(node) - share) * share; });
    agent.density = Math.max(0, others) / spacing ** 2;
  }
}
