// Joins the controls and the picture. It draws only when something has changed.

class Viewer {
  // `run` is as readRun gives it. `source` has now(), which gives the moment to draw, and `kinds`, the groups, statuses,
  // heights and densities to colour by. It may have `keys`, by name, draw(pen, moment), and the camera's events.
  constructor(run, source, choices) {
    Object.assign(this, { run, source });
    this.view = {
      highlighted: null,  // a group, a status or a range of heights or densities
      selectedId: null,
      overlays: new Set(),
      field: 0,
      floor: null,  // all of them
      ...choices,
    };
    const agentAt = (point) => this.moment && agentNear(this.moment, point, 6 / this.camera.scale, this.view);
    this.camera = new Camera($('view'), run.map, {
      changed: () => this.change(),
      pressed: (point) => source.pressed?.(point),
      clicked: (point, withShift) => {
        const agent = agentAt(point);
        if (!source.clicked?.(point, agent, withShift)) this.change({ selectedId: agent?.body.id ?? null });
      },
      hovered: (point) => {
        $('pointer').textContent = `${point.x.toFixed(1)}, ${point.y.toFixed(1)}`;
        $('view').style.cursor = agentAt(point) ? 'pointer' : '';
      },
    });
    showRun(run);
    this.#wireControls();
    this.#wireKeys(source.keys);
  }

  change(choices = {}) {
    Object.assign(this.view, choices);
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.#draw();
    });
  }

  #draw() {
    const { run, source, view, camera } = this;
    const moment = (this.moment = source.now());
    view.bands = source.kinds.height;
    if (view.colourBy === 'density') measureDensity(moment.agents);
    drawScene(camera, run.map, moment, view, source.draw);
    showLegend(source.kinds[view.colourBy], moment, view,
      (kind) => this.change({ highlighted: view.highlighted === kind ? null : kind }));
    $('by-height').parentElement.hidden = view.bands.length === 0;
    showAgent(moment, view, run, (id) => this.#find(id));
    showOverlayOptions(moment, view);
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
    for (const name of [...Object.keys(OVERLAYS), 'facings', 'targets']) {
      if (COLOURS[name]) $(name).parentElement.querySelector('.key').style.background = COLOURS[name];
      $(name).onchange = () => {
        view.overlays[$(name).checked ? 'add' : 'delete'](name);
        this.change();
      };
      $(name).onchange();
    }
    for (const colourBy of Object.keys(this.source.kinds)) {
      $(`by-${colourBy}`).checked = colourBy === view.colourBy;
      $(`by-${colourBy}`).onchange = () => this.change({ colourBy, highlighted: null });
    }
    $('field-choice').onchange = () => this.change({ field: $('field-choice').selectedIndex });
    $('floor').onchange = () => this.change({ floor: $('floor').value === '' ? null : Number($('floor').value) });
    $('radius').oninput = () => this.change({ radius: $('radius').valueAsNumber });
    $('find').oninput = () => this.#find($('find').value.trim() || null);
    $('zoom-in').onclick = () => camera.zoom(1.5);
    $('zoom-out').onclick = () => camera.zoom(1 / 1.5);
    $('fit').onclick = () => camera.fit();
  }

  #wireKeys(moreActions) {
    const { camera } = this;
    const actions = {
      ...moreActions,
      Escape: () => this.change({ selectedId: null, highlighted: null }),
      f: () => camera.fit(),
      '+': () => camera.zoom(1.5),
      '=': () => camera.zoom(1.5),
      '-': () => camera.zoom(1 / 1.5),
    };
    addEventListener('keydown', (event) => {
      // A focused control keeps the keys that work it.
      const keepsKey = event.target.matches('#find, #token, select') ||
        (event.key === ' ' && event.target.matches('button, [type=checkbox]')) ||
        (event.key.startsWith('Arrow') && event.target.matches('[type=radio], #radius, #gate'));
      const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (keepsKey || event.ctrlKey || event.metaKey || event.altKey || !action) return;
      event.preventDefault();
      action(event);
    });
  }
}
