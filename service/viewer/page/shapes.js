// Draws in metres, through a camera. Line widths and markers stay in pixels.

const COLOURS = {
  ground: '#151b26',
  void: '#07090d',
  lowGround: '#1f2a3c',
  highGround: '#46587a',
  dearGround: '#8a7b2e',
  cheapGround: '#c9c2a8',
  grid: '#1c2432',
  edge: '#39455a',
  wall: '#566379',
  movingObstacle: '#b98a55',
  selected: '#ffffff',
  trouble: '#ff5a5f',
  blast: '#ffe9a8',
  goals: '#4cd08a',
  fields: '#6f86ab',
  routes: '#f2e276',
  portals: '#5edce6',
  congestion: '#ff7a3d',
  clearance: '#c2417a',
};

class Pen {
  constructor(camera) {
    this.camera = camera;
    this.context = freshContext(camera.canvas);
  }

  // These three start a path, for fill and stroke.
  disc(point, pixels) {
    this.context.beginPath();
    this.context.arc(this.camera.x(point.x), this.camera.y(point.y), pixels, 0, 2 * Math.PI);
    return this;
  }
  line(points) {
    this.context.beginPath();
    for (const { x, y } of points) this.context.lineTo(this.camera.x(x), this.camera.y(y));
    return this;
  }
  shape({ radius, points }) {
    if (points.length === 1) return this.disc(points[0], radius > 0 ? radius * this.camera.scale : 5);
    this.line(points).context.closePath();
    return this;
  }

  fill(colour) {
    this.context.fillStyle = colour;
    this.context.fill();
    return this;
  }
  stroke(colour, lineWidth = 1, dashes = []) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth, lineJoin: 'round' });
    this.context.setLineDash(dashes);
    this.context.stroke();
    return this;
  }

  square(centre, pixels, colour) {
    this.context.fillStyle = colour;
    this.context.fillRect(this.camera.x(centre.x) - pixels / 2, this.camera.y(centre.y) - pixels / 2, pixels, pixels);
  }

  // An arrowhead that fits in a disc of that radius.
  dart(point, angle, pixels) {
    const [x, y] = [this.camera.x(point.x), this.camera.y(point.y)];
    const [dx, dy] = [Math.cos(angle) * pixels, -Math.sin(angle) * pixels];
    this.context.beginPath();
    this.context.moveTo(x + 0.8 * dx, y + 0.8 * dy);
    this.context.lineTo(x - 0.3 * dx + 0.45 * dy, y - 0.3 * dy - 0.45 * dx);
    this.context.lineTo(x - 0.05 * dx, y - 0.05 * dy);
    this.context.lineTo(x - 0.3 * dx - 0.45 * dy, y - 0.3 * dy + 0.45 * dx);
    return this;
  }

  // Centred above the point, on a dark plate.
  label(point, lift, text, colour) {
    const { context } = this;
    const [x, y] = [this.camera.x(point.x), this.camera.y(point.y) - lift];
    Object.assign(context, { font: '12px system-ui, sans-serif', textAlign: 'center', fillStyle: '#0b0f16dd' });
    const width = context.measureText(text).width + 10;
    context.fillRect(x - width / 2, y - 18, width, 18);
    context.fillStyle = colour;
    context.fillText(text, x, y - 5);
  }

  // Lays a gridImage over the map.
  cells(image, grid, map) {
    const size = grid.step * map.cellSize * this.camera.scale;
    this.context.imageSmoothingEnabled = size < 1;
    this.context.drawImage(image, this.camera.x(map.min.x), this.camera.y(map.min.y) - grid.rows * size,
      grid.columns * size, grid.rows * size);
  }
}

// A pixel per cell, in `colour`, as opaque as alphaOf(the cell's value) says.
function gridImage({ columns, rows, values }, colour, alphaOf) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const pixels = new ImageData(columns, rows);
  const { data } = pixels;
  values.forEach((value, cell) => {
    const at = 4 * ((rows - 1 - Math.floor(cell / columns)) * columns + (cell % columns));
    data[at] = red;
    data[at + 1] = green;
    data[at + 2] = blue;
    data[at + 3] = alphaOf(value);
  });
  const image = Object.assign(document.createElement('canvas'), { width: columns, height: rows });
  image.getContext('2d').putImageData(pixels, 0, 0);
  return image;
}

// The greatest of 1, 2, 5, 10, 20, ... (or of their tenths, and so on) that is at most `most`.
function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return Number((power * ([5, 2].find((factor) => factor * power <= most) ?? 1)).toPrecision(1));
}
