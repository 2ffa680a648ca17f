// Joins the recording, the controls and the picture. The page draws only when something has changed.

class Replay {
  constructor(recording) {
    this.recording = recording;
    const history = countStatuses(recording);
    const spawned = new Set(recording.bodies.map((body) => body.group));
    this.kinds = {
      group: recording.groups.filter((group) => spawned.has(group)),
      status: recording.statuses.filter(({ number }) => history.some(({ counts }) => counts[number] > 0)),
    };
    this.view = {
      colourBy: spawned.size > 1 ? 'group' : 'status',
      highlighted: null,  // a group or a status
      selectedId: null,
      overlays: new Set(),
      field: 0,
      radius: recording.bodies.reduce((most, body) => Math.max(most, body.radius), 0.01),
    };
    this.timeline = new Timeline(recording, history, () => this.change());
    this.moment = recording.momentAt(1);
    const agentAt = (point) => agentNear(this.moment, point, 6 / this.camera.scale);
    this.camera = new Camera($('view'), recording.map, {
      changed: () => this.change(),
      clicked: (point) => this.change({ selectedId: agentAt(point)?.body.id ?? null }),
      hovered: (point) => {
        $('pointer').textContent = `${point.x.toFixed(1)}, ${point.y.toFixed(1)}`;
        $('view').style.cursor = agentAt(point) ? 'pointer' : '';
      },
    });
    showRun(recording);
    this.#wireControls();
    this.#wireKeys();
  }

  change(choices = {}) {
    Object.assign(this.view, choices);
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.#draw();
    });
  }

  #draw() {
    const { recording, view, timeline, camera } = this;
    timeline.advance();
    if (this.moment.tick !== timeline.tick) this.moment = recording.momentAt(timeline.tick);
    drawScene(camera, recording.map, this.moment, view);
    showLegend(this.kinds[view.colourBy], this.moment, view,
      (kind) => this.change({ highlighted: view.highlighted === kind ? null : kind }));
    showAgent(this.moment, view, recording.tickRate, (id) => this.#find(id));
    showOverlayOptions(this.moment, view);
    showScale(camera);
    document.body.dataset.state = 'ready';
  }

  #find(id) {
    const agent = findAgent(this.moment, id);
    if (agent && !this.camera.sees(agent)) this.camera.lookAt(agent);
    this.change({ selectedId: id });
  }

  #wireControls() {
    const { view, camera } = this;
    for (const name of Object.keys(OVERLAYS)) {
      $(name).parentElement.querySelector('.key').style.background = COLOURS[name];
      $(name).onchange = () => {
        view.overlays[$(name).checked ? 'add' : 'delete'](name);
        this.change();
      };
      $(name).onchange();
    }
    for (const colourBy of Object.keys(this.kinds)) {
      $(`by-${colourBy}`).checked = colourBy === view.colourBy;
      $(`by-${colourBy}`).onchange = () => this.change({ colourBy, highlighted: null });
    }
    $('field-choice').onchange = () => this.change({ field: $('field-choice').selectedIndex });
    $('radius').oninput = () => this.change({ radius: $('radius').valueAsNumber });
    $('find').oninput = () => this.#find($('find').value.trim() || null);
    $('zoom-in').onclick = () => camera.zoom(1.5);
    $('zoom-out').onclick = () => camera.zoom(1 / 1.5);
    $('fit').onclick = () => camera.fit();
  }

  #wireKeys() {
    const { timeline, camera } = this;
    const actions = {
      ' ': () => timeline.toggle(),
      ArrowLeft: (event) => timeline.step(-1, event.shiftKey),
      ArrowRight: (event) => timeline.step(1, event.shiftKey),
      Escape: () => this.change({ selectedId: null, highlighted: null }),
      f: () => camera.fit(),
      '+': () => camera.zoom(1.5),
      '=': () => camera.zoom(1.5),
      '-': () => camera.zoom(1 / 1.5),
    };
    addEventListener('keydown', (event) => {
      // A focused control keeps the keys that work it.
      const keepsKey = event.target.matches('#find, #radius, select') ||
        (event.key === ' ' && event.target.matches('button, [type=checkbox]')) ||
        (event.key.startsWith('Arrow') && event.target.matches('[type=radio]'));
      if (keepsKey || event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
      event.preventDefault();
      actions[event.key](event);
    });
  }
}

try {
  window.replay = new Replay(await Recording.open($('recording').textContent));
} catch (error) {
  $('message').textContent = `This replay cannot be shown: ${error.message}. Is the file damaged?`;
  document.body.dataset.state = 'failed';
  throw error;
}
