// The page of a replay.

function rangeOfHeights({ frames, quantum }) {
  let [low, high] = [Infinity, -Infinity];
  for (const frame of frames.samples) {
    for (const z of frame.z) [low, high] = [Math.min(low, z * quantum), Math.max(high, z * quantum)];
  }
  return [low, high];
}

function play(replayData) {
  const history = countStatuses(replayData);
  const spawned = new Set(replayData.bodies.map((body) => body.group));
  const timeline = new Timeline(replayData, history, () => viewer.change());
  const viewer = new Viewer(replayData, {
    kinds: {
      group: replayData.groups.filter((group) => spawned.has(group)),
      status: replayData.statuses.filter(({ number }) => history.some(({ counts }) => counts[number] > 0)),
      height: heightBands(...rangeOfHeights(replayData)),
      density: DENSITY_BANDS,
    },
    keys: {
      ' ': () => timeline.toggle(),
      ArrowLeft: (event) => timeline.step(-1, event.shiftKey),
      ArrowRight: (event) => timeline.step(1, event.shiftKey),
    },
    now() {
      timeline.advance();
      return viewer.moment?.tick === timeline.tick ? viewer.moment : replayData.momentAt(timeline.tick);
    },
  }, {
    colourBy: spawned.size > 1 ? 'group' : 'status',
    radius: replayData.bodies.reduce((most, body) => Math.max(most, body.radius), 0.01),
  });
  return Object.assign(viewer, { replayData, timeline });
}

try {
  window.replay = play(await ReplayData.open($('replay-data').textContent));
} catch (error) {
  $('message').textContent = `This replay cannot be shown: ${error.message}. Is the file damaged?`;
  document.body.dataset.state = 'failed';
  throw error;
}
