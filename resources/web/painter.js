// Paints a map as Python laid it out, for one place of the camera.

const SPECKS = 2000, FADED = 0.12;

const newPen = (width, height) => new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
const onCurve = (course, axis, t) => (1 - t) ** 2 * course[axis] + 2 * t * (1 - t) * course[2 + axis] + t * t * course[4 + axis];
const ramp = (value, from, to, low, high) => low + (high - low) * clamp((value - from) / (to - from), 0, 1);

function traceShape(pen, shape, x, y, radius) {
  const half = shape.half * radius;
  if (shape.points) {
    shape.points.forEach(([dx, dy], at) => pen[at ? "lineTo" : "moveTo"](x + dx * radius, y + dy * radius));
    pen.closePath();
  } else if (shape.corner === shape.half) pen.arc(x, y, half, 0, 2 * Math.PI);
  else pen.roundRect(x - half, y - half, 2 * half, 2 * half, shape.corner * radius);
}

// Undoes the packing of a map's edges, or of its regions.
function unpacked(map) {
  for (const strokes of map.strokes ?? []) {
    let first = 0;
    strokes.firsts ??= Int32Array.from(strokes.steps, (step) => (first += step));
  }
  for (const region of map.regions) region.path ??= new Path2D(region.outline);
  return map;
}

class Painter {
  // `isolated` is null, or maps each community on show to the paint that takes the place of its grey, if any.
  constructor(page, map, { width, height, zoom, left, top }, isolated) {
    Object.assign(this, { page, theme: page.theme, map, width, height, zoom, left, top, isolated });
    this.step = Math.max(map.zooms.findLastIndex((each) => each.zoom <= zoom * 1.02), 0);
    const below = (this.look = map.zooms[this.step]), above = map.zooms[this.step + 1] ?? below;
    const between = (name) => (above === below ? below[name] : ramp(zoom, below.zoom, above.zoom, below[name], above[name]));
    Object.assign(this, { unit: between("unit"), edgeWidth: between("width"), edgeOpacity: between("opacity") });
    this.isDense = map.isDense;
  }

  x(node) { return this.left + this.zoom * this.map.x[node]; }
  y(node) { return this.top + this.zoom * this.map.y[node]; }
  radius(node) { return this.radiusFor(this.map.size[node]); }
  radiusFor(size) { return Math.max(clamp(size * this.unit, this.look.smallest, this.look.largest), 0.55); }
  shape(node) { return this.map.shapes[this.map.shape[node]]; }
  paint(node) { return (this.map.byCommunity && this.isolated?.get(this.map.community[node])) || this.map.paints[this.map.paint[node]]; }
  isLit(node) { return !this.isolated || this.isolated.has(this.map.community[node]); }

  isInView(node, margin) {
    const x = this.x(node), y = this.y(node);
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  // The node painted under a pixel or, failing that, the nearest within `slack`.
  nodeAt(x, y, slack) {
    let nearest = null;
    for (let node = 0; node < this.map.x.length; node++) {
      const dx = this.x(node) - x, dy = this.y(node) - y, gap = Math.sqrt(dx * dx + dy * dy) - this.radius(node) * this.shape(node).half;
      if (gap >= slack || (this.isDense && !this.isLit(node))) continue;
      if (gap <= 0) return node;
      [nearest, slack] = [node, gap];
    }
    return nearest;
  }

  // All but the labels. It pauses often, so that a dense picture can be spread over many frames.
  *picture(pen, ratio) {
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.globalAlpha = 1;
    pen.fillStyle = this.theme.canvas;
    pen.fillRect(0, 0, this.width + 1, this.height + 1);
    const visible = [];
    for (let node = this.map.x.length - 1; node >= 0; node--) if (this.isInView(node, 1.6 * this.radius(node))) visible.push(node);
    this.#regions(pen, false);
    yield* this.#edges(pen, ratio);
    if (!this.map.byCommunity && visible.length <= SPECKS) this.#regions(pen, true);
    yield* this.#loopsAndHeads(pen);
    let count = 0;
    for (const isLit of [false, true]) {
      for (const node of visible) {
        if (this.isLit(node) !== isLit) continue;
        this.disc(pen, node, isLit ? 1 : 1.5 * FADED);
        if (++count % 500 === 0) yield pen;
      }
    }
    if (!this.map.byCommunity && visible.length > SPECKS) this.#regions(pen, true);
  }

  disc(pen, node, opacity = 1, least = 0) {
    const radius = Math.max(this.radius(node), least);
    pen.globalAlpha = opacity;
    pen.beginPath();
    traceShape(pen, this.shape(node), this.x(node), this.y(node), radius);
    if (radius > 2 && opacity === 1) {
      pen.strokeStyle = this.theme.canvas;
      pen.lineWidth = 2 * ramp(radius, 2, 12, 0.35, 1.5);
      pen.stroke();
    }
    pen.fillStyle = this.paint(node).fill;
    pen.fill();
  }

  ring(pen, node, width = 2, gap = 3.5) {
    Object.assign(pen, { globalAlpha: 1, strokeStyle: this.theme.text, lineWidth: width });
    pen.beginPath();
    traceShape(pen, this.shape(node), this.x(node), this.y(node), Math.max(this.radius(node), 2) + gap);
    pen.stroke();
  }

  // A node's edges and neighbours, in front of a veil. `ties` are [strokes, edge, other end].
  spotlight(pen, node, ties) {
    Object.assign(pen, { globalAlpha: this.isDense ? 0.6 : 0.45, fillStyle: this.theme.canvas });
    pen.fillRect(0, 0, this.width, this.height);
    for (const [strokes, edge, other] of ties) {
      const width = Math.max(this.#widthOf(strokes, edge), ties.length > 60 ? 0.8 : 1.5), colour = this.paint(other).fill;
      this.#line(pen, strokes, edge, colour, width, 0.85);
      this.#heads(pen, strokes, edge, colour, width, 1);
    }
    for (const [, , other] of ties) this.disc(pen, other, 1, 2);
    this.disc(pen, node, 1, 3);
    this.ring(pen, node);
  }

  #regions(pen, asBorders) {
    const { map } = this, strength = map.regionOpacity, scale = this.zoom / map.regionUnits;
    pen.save();
    pen.transform(scale, 0, 0, scale, this.left, this.top);
    for (const { path, colour, community, grey } of map.regions) {
      const share = !this.isolated || this.isolated.has(community) ? 1 : FADED;
      pen.fillStyle = pen.strokeStyle = this.isolated?.get(community)?.fill ?? colour;
      pen.globalAlpha = 0.105 * strength * share;
      if (!asBorders) pen.fill(path, "evenodd");
      pen.globalAlpha = share * (asBorders ? 1 : 0.34 * strength);
      pen.lineWidth = (asBorders ? (grey ? 0.6 : 1.2) : 1) / scale;
      pen.stroke(path);
    }
    pen.restore();
  }

  #isInside(first, second) {
    return this.map.byCommunity && this.map.community[first] === this.map.community[second];
  }

  #colourOf(first, second) {
    return this.#isInside(first, second) ? this.paint(first).tint : this.theme.edge;
  }

  #litShare(first, second) {
    const lit = this.isLit(first) + this.isLit(second);
    return lit === 2 ? 1 : lit ? 0.45 : this.isDense ? 0.015 : FADED;
  }

  #widthOf(strokes, edge) {
    return this.edgeWidth * (strokes.widths?.[edge] ?? 1);
  }

  #stroke(pen, { dashed }, colour, width, opacity) {
    [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [colour, width, Math.min(opacity, 1)];
    if (!dashed) return pen.stroke();
    const [dash, gap, growth] = this.map.dash;
    pen.setLineDash([dash, gap].map((length) => length * (1 + growth * Math.max(width, 1))));
    pen.stroke();
    pen.setLineDash([]);
  }

  // An edge's start, control point and end in pixels, or null if it is out of view.
  #course(strokes, edge) {
    const first = strokes.firsts[edge], second = strokes.seconds[edge], { bend } = this.map;
    let x0 = this.x(first), y0 = this.y(first), x1 = this.x(second), y1 = this.y(second);
    const dx = x1 - x0, dy = y1 - y0, margin = 20 + bend * (Math.abs(dx) + Math.abs(dy));
    if (first === second || Math.max(x0, x1) < -margin || Math.min(x0, x1) > this.width + margin) return null;
    if (Math.max(y0, y1) < -margin || Math.min(y0, y1) > this.height + margin) return null;
    if (strokes.shifts?.[edge]) {
      const share = (strokes.shifts[edge] * this.edgeWidth) / (Math.hypot(dx, dy) || 1);
      [x0, y0, x1, y1] = [x0 + dy * share, y0 - dx * share, x1 + dy * share, y1 - dx * share];
    }
    return [x0, y0, (x0 + x1) / 2 + dy * bend, (y0 + y1) / 2 - dx * bend, x1, y1];
  }

  #line(pen, strokes, edge, colour, width, opacity) {
    const course = this.#course(strokes, edge);
    if (!course) return;
    pen.beginPath();
    pen.moveTo(course[0], course[1]);
    if (this.map.bend) pen.quadraticCurveTo(...course.slice(2));
    else pen.lineTo(course[4], course[5]);
    this.#stroke(pen, strokes, colour, width, opacity);
  }

  // A crowd of edges is painted apart, so that it approaches but never passes the figure's limit.
  *#edges(pen, ratio) {
    const { isCrowd } = this.map, limit = isCrowd ? this.map.edgeLimit : 1;
    const layer = isCrowd ? newPen(pen.canvas.width, pen.canvas.height) : pen;
    layer.setTransform(ratio, 0, 0, ratio, 0, 0);
    for (const [kind, strokes] of this.map.strokes.entries()) {
      for (const isInside of [false, true]) {
        for (let edge = 0; edge < strokes.seconds.length; edge++) {
          if (edge % 200 === 199) yield layer;
          const first = strokes.firsts[edge], second = strokes.seconds[edge];
          if (this.#isInside(first, second) !== isInside) continue;
          const opacity = this.edgeOpacity * (isInside ? 1 : this.look.neutral[kind]) * this.#litShare(first, second);
          this.#line(layer, strokes, edge, this.#colourOf(first, second), this.#widthOf(strokes, edge), opacity / limit);
        }
      }
    }
    pen.globalAlpha = 0.8 * limit;
    if (isCrowd) pen.drawImage(layer.canvas, 0, 0, layer.canvas.width / ratio, layer.canvas.height / ratio);
  }

  *#loopsAndHeads(pen) {
    const headed = [];
    for (const strokes of this.map.strokes) {
      for (let edge = 0; edge < strokes.seconds.length; edge++) {
        const first = strokes.firsts[edge], second = strokes.seconds[edge];
        if (first === second) this.#loop(pen, strokes, edge, first);
        else if (strokes.heads?.[edge] && (this.isInView(first, 0) || this.isInView(second, 0))) headed.push([strokes, edge]);
      }
    }
    // More than this would be a blur.
    if (headed.length > Math.min(6000, (this.width * this.height) / 60)) return;
    for (const [count, [strokes, edge]] of headed.entries()) {
      const ends = [strokes.firsts[edge], strokes.seconds[edge]];
      const opacity = Math.min(this.edgeOpacity + 0.35, 1) * this.#litShare(...ends);
      this.#heads(pen, strokes, edge, this.#colourOf(...ends), this.#widthOf(strokes, edge), opacity);
      if (count % 500 === 499) yield pen;
    }
  }

  #loop(pen, strokes, edge, node) {
    const own = this.radius(node);
    if (!this.map.hasLoops || own < 2 || !this.isInView(node, 3 * own)) return;
    const radius = this.map.isOfGroups ? 0.7 * own : Math.min(1.1 * own, 11 + 0.2 * own), away = 0.707 * (own + 0.55 * radius);
    const width = this.edgeWidth * clamp(strokes.widths?.[edge] ?? 1, 0.5, 4.5);
    pen.beginPath();
    pen.arc(this.x(node) + away, this.y(node) - away, radius + (strokes.dashed && strokes.shifts?.[edge] ? width + 1.5 : 0), 0, 2 * Math.PI);
    this.#stroke(pen, strokes, this.paint(node).fill, width, this.edgeOpacity * this.#litShare(node, node));
  }

  #heads(pen, strokes, edge, colour, width, opacity) {
    const course = strokes.heads?.[edge] && this.#course(strokes, edge);
    if (!course) return;
    const ends = [strokes.firsts[edge], strokes.seconds[edge]], distance = Math.hypot(course[4] - course[0], course[5] - course[1]);
    ends.forEach((node, end) => {
      const reach = this.radius(node) * Math.max(this.shape(node).half, 1), length = ramp(reach, 2, 10, 3.5, 6) + 1.8 * width;
      if (!(strokes.heads[edge] & (1 << end)) || distance < reach + this.radius(ends[1 - end]) + 1.3 * length) return;
      const back = (pixels) => [0, 1].map((axis) => onCurve(course, axis, Math.abs(end - pixels / distance / Math.hypot(1, 2 * this.map.bend))));
      const [tipX, tipY] = back(reach + 0.5), [x, y] = back(reach + 0.5 + length), wingX = 0.36 * (tipY - y), wingY = 0.36 * (x - tipX);
      Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
      pen.beginPath();
      pen.moveTo(tipX, tipY);
      pen.lineTo(x + wingX, y + wingY);
      pen.lineTo(x - wingX, y - wingY);
      pen.fill();
    });
  }
}
