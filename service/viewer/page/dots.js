// Draws a great many small agents, by writing their pixels.

class Dots {
  static canvas = document.createElement('canvas');
  static image = new ImageData(1, 1);
  static #dark = { colour: COLOURS.ground };

  constructor(camera) {
    const { width, height } = camera;
    if (Dots.image.width !== width || Dots.image.height !== height) Dots.image = new ImageData(width, height);
    Object.assign(this, { camera, pixels: new Uint32Array(Dots.image.data.buffer).fill(0) });
  }

  // A kind's colour as a pixel's red, green and blue.
  static #pixelOf(kind) {
    const context = Dots.canvas.getContext('2d');
    context.fillStyle = kind.colour;  // which reads back as #rrggbb
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(context.fillStyle.slice(at, at + 2), 16));
    return (kind.pixel = red | (green << 8) | (blue << 16));
  }

  add(point, radius, kind, isFaint) {
    const { camera, pixels } = this;
    const { width, height } = camera;
    const pixel = (kind.pixel ?? Dots.#pixelOf(kind)) | ((isFaint ? 40 : 255) << 24);
    const x = camera.x(point.x);
    const y = camera.y(point.y);
    const reach = Math.max(0.5, radius);
    for (let row = Math.max(0, Math.round(y - reach)); row < Math.min(height, Math.round(y + reach)); row++) {
      const half = Math.max(0.5, Math.sqrt(Math.max(0, reach * reach - (row + 0.5 - y) ** 2)));
      const end = row * width + Math.min(width, Math.round(x + half));
      for (let at = row * width + Math.max(0, Math.round(x - half)); at < end; at++) pixels[at] = pixel;
    }
  }

  // Between two points of the screen. A long one is dotted, so that none costs more than 128 pixels.
  line(x, y, endX, endY, kind, alpha) {
    const { pixels } = this;
    const { width, height } = this.camera;
    const pixel = (kind.pixel ?? Dots.#pixelOf(kind)) | (alpha << 24);
    const steps = Math.min(128, Math.ceil(Math.max(Math.abs(endX - x), Math.abs(endY - y))));
    for (let step = 0; step < steps; step++) {
      const column = Math.floor(x + ((endX - x) * step) / steps);
      const row = Math.floor(y + ((endY - y) * step) / steps);
      if (column < 0 || row < 0 || column >= width || row >= height) continue;
      if (pixels[row * width + column] >>> 24 <= alpha) pixels[row * width + column] = pixel;
    }
  }

  // A dark stroke from the centre of an agent that has just been added.
  facing(agent, radius) {
    const x = this.camera.x(agent.x);
    const y = this.camera.y(agent.y);
    this.line(x, y, x + Math.cos(agent.facing) * radius, y - Math.sin(agent.facing) * radius, Dots.#dark, 255);
  }

  draw(context) {
    const { canvas, image } = Dots;
    if (canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height });
    }
    canvas.getContext('2d').putImageData(image, 0, 0);
    context.drawImage(canvas, 0, 0);
  }
}
