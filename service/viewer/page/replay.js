// The page of a recording.

function rangeOfHeights({ frames, quantum }) {
  let [low, high] = [Infinity, -Infinity];
  for (const frame of frames.samples) {
    for (const z of frame.z) [low, high] = [Math.min(low, z * quantum), Math.max(high, z * quantum)];
  }
  return [low, high];
}

function play(recording) {
  const history = countStatuses(recording);
  const spawned = new Set(recording.bodies.map((body) => body.group));
  const timeline = new Timeline(recording, history, () => viewer.change());
  const viewer = new Viewer(recording, {
    kinds: {
      group: recording.groups.filter((group) => spawned.has(group)),
      status: recording.statuses.filter(({ number }) => history.some(({ counts }) => counts[number] > 0)),
      height: heightBands(...rangeOfHeights(recording)),
    },
    keys: {
      ' ': () => timeline.toggle(),
      ArrowLeft: (event) => timeline.step(-1, event.shiftKey),
      ArrowRight: (event) => timeline.step(1, event.shiftKey),
    },
    now() {
      timeline.advance();
      return viewer.moment?.tick === timeline.tick ? viewer.moment : recording.momentAt(timeline.tick);
    },
  }, {
    colourBy: spawned.size > 1 ? 'group' : 'status',
    radius: recording.bodies.reduce((most, body) => Math.max(most, body.radius), 0.01),
  });
  return Object.assign(viewer, { recording, timeline });
}

try {
  window.replay = play(await Recording.open($('recording').textContent));
} catch (error) {
  $('message').textContent = `This replay cannot be shown: ${error.message}. Is the file damaged?`;
  document.body.dataset.state = 'failed';
  throw error;
}
