// Which ground a canvas shows, and the pointer gestures that change it. The ground's y is up, and the screen's down.

// Gives the canvas a pixel for each of the screen's, and a cleared context that works in CSS pixels.
function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}

class Camera {
  // `events` has changed(), clicked(point, withShift) and hovered(point), with points on the ground. If its
  // pressed(point) returns something, that gets the drag's moved(point) and released(point), and the camera stays.
  constructor(canvas, map, events) {
    Object.assign(this, { canvas, map, events, fitted: true });
    this.#listen();
    this.#measure();
    new ResizeObserver(() => this.#measure()).observe(canvas);
  }

  x(groundX) { return this.width / 2 + (groundX - this.centre.x) * this.scale; }
  y(groundY) { return this.height / 2 - (groundY - this.centre.y) * this.scale; }
  groundAt(x, y) {
    const { centre, width, height, scale } = this;
    return { x: centre.x + (x - width / 2) / scale, y: centre.y - (y - height / 2) / scale };
  }
  sees(point, margin = 0) {
    return Math.abs(point.x - this.centre.x) - margin < this.width / 2 / this.scale &&
      Math.abs(point.y - this.centre.y) - margin < this.height / 2 / this.scale;
  }

  fit() {
    const { min, max } = this.map;
    this.scale = this.#fittingScale();
    this.lookAt({ x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 });
    this.fitted = true;
  }

  lookAt({ x, y }) {
    this.centre = { x, y };
    this.fitted = false;
    this.events.changed();
  }

  // The ground under (x, y) stays there.
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.groundAt(x, y);
    const least = this.#fittingScale() / 2;
    this.scale = Math.max(least, Math.min(this.scale * factor, Math.max(8 * least, 200 / this.map.cellSize)));
    const after = this.groundAt(x, y);
    this.lookAt({ x: this.centre.x + before.x - after.x, y: this.centre.y + before.y - after.y });
  }

  #fittingScale() {
    const { min, max } = this.map;
    return 0.92 * Math.min(this.width / (max.x - min.x), this.height / (max.y - min.y));
  }

  #measure() {
    this.width = Math.max(1, this.canvas.clientWidth);
    this.height = Math.max(1, this.canvas.clientHeight);
    if (this.fitted) this.fit();
    else this.events.changed();
  }

  #listen() {
    const { canvas, events } = this;
    let press = null;
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      press = { x: event.offsetX, y: event.offsetY, centre: this.centre, isDrag: false };
      press.tool = events.pressed(this.groundAt(press.x, press.y));
    });
    canvas.addEventListener('pointermove', (event) => {
      if (!event.isPrimary) return;
      events.hovered(this.groundAt(event.offsetX, event.offsetY));
      if (!press) return;
      const [dx, dy] = [event.offsetX - press.x, event.offsetY - press.y];
      press.isDrag ||= Math.hypot(dx, dy) > 4;
      if (press.tool) press.tool.moved(this.groundAt(event.offsetX, event.offsetY));
      else if (press.isDrag) this.lookAt({ x: press.centre.x - dx / this.scale, y: press.centre.y + dy / this.scale });
    });
    canvas.addEventListener('pointerup', (event) => {
      if (press?.tool) press.tool.released(this.groundAt(event.offsetX, event.offsetY));
      else if (press && !press.isDrag) events.clicked(this.groundAt(event.offsetX, event.offsetY), event.shiftKey);
      press = null;
    });
    canvas.addEventListener('pointercancel', () => (press = null));
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      this.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    }, { passive: false });
  }
}
