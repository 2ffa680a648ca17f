// The clock of a replay, its controls, and the chart behind the scrubber.

// For each frame, how many agents have each status, by the status's number.
function countStatuses({ frames, statusOf }) {
  return frames.samples.map(({ tick, status }) => {
    const counts = new Uint32Array(statusOf.length);
    for (const number of status) counts[number]++;
    return { tick, counts, total: status.length };
  });
}

function drawChart(canvas, { statuses, ticks }, history) {
  const context = freshContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const unit = (height - 4) / history.reduce((most, { total }) => Math.max(most, total), 1);
  context.globalAlpha = 0.6;
  for (let x = 0; x < width; x++) {
    const { counts } = history[indexAt(history, mix(history[0].tick, ticks, x / width))];
    let top = height;
    for (const { number, colour } of statuses) {
      // One stuck agent among thousands still shows.
      const size = counts[number] && Math.max(1, counts[number] * unit);
      context.fillStyle = colour;
      context.fillRect(x, (top -= size), 1, size);
    }
  }
}

class Timeline {
  playing = false;

  constructor(replayData, history, changed) {
    Object.assign(this, { replayData, changed });
    this.tick = this.first = $('scrub').min = history[0].tick;
    $('scrub').max = replayData.ticks;
    $('scrub').oninput = () => this.pauseAt($('scrub').valueAsNumber);
    $('play').onclick = () => this.toggle();
    new ResizeObserver(() => drawChart($('chart'), replayData, history)).observe($('chart'));
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.tick >= this.replayData.ticks) this.tick = this.first;
    this.lastTime = performance.now();
    this.changed();
  }

  pauseAt(tick) {
    this.playing = false;
    this.tick = Math.max(this.first, Math.min(tick, this.replayData.ticks));
    this.changed();
  }

  // By a frame, or by a second.
  step(direction, isLong) {
    const { tickRate, frames } = this.replayData;
    this.pauseAt(Math.round(this.tick + direction * (isLong ? tickRate : frames.stride)));
  }

  // Call once before each picture.
  advance() {
    const { ticks, tickRate } = this.replayData;
    if (this.playing) {
      const now = performance.now();
      const seconds = Math.min(0.5, (now - this.lastTime) / 1000);  // a hidden tab draws nothing
      this.lastTime = now;
      this.tick = Math.min(ticks, this.tick + seconds * tickRate * $('speed').value);
      this.playing = this.tick < ticks;
      this.changed();
    }
    $('scrub').value = Math.floor(this.tick);
    $('play').setAttribute('aria-pressed', this.playing);
    $('time').textContent = `${(this.tick / tickRate).toFixed(1)} / ${(ticks / tickRate).toFixed(1)} s`;
    $('tick').textContent = `tick ${Math.floor(this.tick)}`;
  }
}
