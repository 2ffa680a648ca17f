// The page of a running server. The address names the world, so that it can be shared and reloaded.

const LOOK_MS = 60;
const BODIES_MS = 5000;

function complain(text) {
  Object.assign($('notice'), { textContent: text, hidden: false });
  clearTimeout(complain.timer);
  complain.timer = setTimeout(() => ($('notice').hidden = true), 4000);
}

function goTo(world) { location.search = new URLSearchParams({ world }); }

// It outlasts a restart of the server.
async function forever(job) {
  for (;;) {
    try {
      await job();
    } catch (error) {
      complain(error.status ? error.message : 'The server does not answer. Trying again…');
      await pause(1000);
    }
  }
}

function showStages({ tick, stages }, agents) {
  const ms = (seconds) => `${(1000 * seconds).toFixed(2)} ms`;
  const total = stages.reduce((sum, [, seconds]) => sum + seconds, 0);
  showPairs($('figures'), [['tick', count(tick)], ['agents', count(agents)], ['whole tick', ms(total)],
    ...stages.map(([name, seconds]) => [name, ms(seconds)])]);
}

async function watch(id, isSandbox) {
  const world = await LiveWorld.open(id, (group) => (isSandbox ? sideOf(group)?.colour : undefined));
  await world.nextFrame();
  while (!(await world.look([]))) await pause(LOOK_MS);
  const sandbox = isSandbox ? new Sandbox(world, (choices) => viewer.change(choices), complain) : null;
  const viewer = new Viewer(world.run, {
    kinds: world.kinds,
    now: () => world.now(),
    pressed: (point) => sandbox?.pressed(point),
    clicked: (point, agent, withShift) => sandbox?.clicked(point, agent, withShift),
    keys: sandbox?.keys,
    draw: (pen, moment) => sandbox?.draw(pen, moment),
  }, { colourBy: world.kinds.group.length > 1 ? 'group' : 'status', radius: world.agents[0]?.body.radius ?? 0.4 });

  let shownAt = -Infinity;
  forever(async () => {
    const isNew = await world.nextFrame();
    if (isNew) viewer.change();
    if (!isNew || performance.now() > shownAt + 250) {
      shownAt = performance.now();
      showStages(world.frame, world.agents.length);
    }
    await new Promise(requestAnimationFrame);  // a hidden tab asks for nothing
  });

  let bodiesAt = performance.now();
  forever(async () => {
    const { overlays, selectedId } = viewer.view;
    const layers = [...overlays, ...(selectedId !== null || overlays.has('goals') ? ['routes'] : [])];
    const withBodies = performance.now() > bodiesAt + BODIES_MS;
    if (await world.look(layers, selectedId, withBodies)) {
      if (withBodies) bodiesAt = performance.now();
      viewer.change();
    }
    await pause(LOOK_MS);
    await new Promise(requestAnimationFrame);
  });
  return Object.assign(viewer, { world, sandbox });
}

async function start() {
  document.title = 'Droveway live';
  document.body.classList.add('live');
  $('figures-name').textContent = 'Last tick';
  $('message').textContent = 'Connecting…';
  const worlds = await (await call('worlds', {})).json();
  const wanted = new URLSearchParams(location.search).get('world') ?? worlds[0]?.id;
  $('worlds').append(...worlds.map(({ id, agents }) =>
    element('option', { value: id, selected: id === wanted }, `${id} · ${count(agents)} agents`)));
  Object.assign($('worlds'), { hidden: worlds.length === 0, onchange: () => goTo($('worlds').value) });
  $('new-sandbox').hidden = false;
  $('new-sandbox').onclick = async () => {
    try {
      const id = await (await call('sandbox', {}, '')).json();
      await sendCommands(id, firstCommands());
      goTo(id);
    } catch (error) {
      complain(error.message);
    }
  };
  if (wanted === undefined) $('message').textContent = 'This server has no world yet. Start a game, or try a sandbox.';
  else window.live = await watch(wanted, worlds.some(({ id, isSandbox }) => id === wanted && isSandbox));
}

$('sign-in').onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem('token', $('token').value.trim());
  location.reload();
};

try {
  await start();
} catch (error) {
  const needsToken = error.status === 401 || error.status === 403;
  $('message').textContent = needsToken && !sessionStorage.getItem('token') ? 'This server needs a token.' : error.message;
  $('sign-in').hidden = !needsToken;
  document.body.dataset.state = 'failed';
}
