// The canvas. A dense map is painted between movements, and its last image is stretched during them.

const PAUSE = 120, SLICE = 10, MOST_PIXELS = 3_000_000;

class MapView {
  isolated = null;
  chosen = null;
  hovered = null;
  ringed = [];
  labels = [];
  #overview = null;
  #detail = null;
  #work = null;
  #moved = 0;
  #frame = 0;
  #ties = { node: null };

  constructor(canvas, page, painted) {
    Object.assign(this, { canvas, page, painted, pen: canvas.getContext("2d", { alpha: false }) });
    this.camera = new Camera(page.frame, 2 * page.map.zooms.at(-1).zoom, () => {
      this.#moved = performance.now();
      this.#work = null;
      this.update();
    });
    this.show(page.map);
    new ResizeObserver(() => {
      this.camera.resize(canvas.clientWidth || 1, canvas.clientHeight || 1);
      this.#paint();
    }).observe(canvas);
  }

  get painter() {
    return new Painter(this.page, this.map, this.camera, this.isolated);
  }

  show(map) {
    Object.assign(this, { map: unpacked(map), chosen: null, hovered: null });
    this.#ties = { node: null };
    this.isolate(null);
  }

  isolate(communities) {
    this.isolated = communities;
    this.#work = null;
    this.update();
  }

  tiesOf(node) {
    if (this.#ties.node !== node) {
      const ties = [];
      for (const strokes of this.map.strokes) {
        strokes.firsts.forEach((first, edge) => {
          const second = strokes.seconds[edge];
          if ((first === node) !== (second === node)) ties.push([strokes, edge, first + second - node]);
        });
      }
      this.#ties = { node, ties, neighbours: new Set(ties.map((tie) => tie[2])) };
    }
    return this.#ties;
  }

  // A node, by its shape or its label, or a community, by its name on the map.
  targetAt(x, y, slack) {
    const painter = this.painter, covers = ({ middle, box }) => Math.abs(x - middle[0]) < box[0] / 2 && Math.abs(y - middle[1]) < box[1] / 2;
    const label = this.labels.find((each) => !each.isWeight && covers(each));
    return label ? { node: label.node ?? null, community: label.community } : { node: painter.nodeAt(x, y, slack) };
  }

  update() {
    this.canvas.ariaBusy = "true";
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  #paint() {
    const { canvas, pen, camera, painter } = this, ratio = devicePixelRatio;
    const width = Math.round(camera.width * ratio), height = Math.round(camera.height * ratio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    let isDone = true;
    if (painter.isDense) isDone = this.#paintImages(painter, ratio);
    else for (const _ of painter.picture(pen, ratio));
    const focus = this.hovered ?? this.chosen, { ties, neighbours } = focus === null ? {} : this.tiesOf(focus);
    if (focus !== null) painter.spotlight(pen, focus, ties);
    for (const node of this.chosen === null ? this.ringed : [this.chosen]) painter.ring(pen, node);
    this.labels = labelsInView(painter);
    paintLabels(pen, painter, this.labels, (node) => focus === null || node === focus || neighbours.has(node));
    this.painted(painter);
    if (isDone) canvas.ariaBusy = String(this.#frame !== 0);
    else this.update();
  }

  // Returns whether the images are up to date.
  #paintImages(painter, ratio) {
    const { pen, camera, page, isolated } = this;
    const isCurrent = (image) => image && ["width", "height", "zoom", "left", "top", "isolated"].every((name) => image.painter[name] === painter[name]);
    const wanted = () => {
      if (!isCurrent(this.#detail)) return painter;
      if (this.#overview?.painter.isolated === isolated) return null;
      const [width, height] = page.frame;
      return new Painter(page, this.map, { width, height, zoom: 1, left: 0, top: 0 }, isolated);
    };
    if (!this.#detail || performance.now() - this.#moved > PAUSE) {
      const next = this.#work ? null : wanted();
      if (next) this.#work = this.#image(next, next === painter ? ratio : 1, next === painter);
      for (const end = performance.now() + (this.#detail ? SLICE : 10 * SLICE); this.#work && performance.now() < end; ) {
        const { done, value } = this.#work.next();
        // A canvas puts off its drawing until it is read, which would then take one long frame.
        value?.getImageData(0, 0, 1, 1);
        if (done) this.#work = null;
      }
    }
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(pen, { globalAlpha: 1, fillStyle: page.theme.canvas });
    pen.fillRect(0, 0, camera.width + 1, camera.height + 1);
    pen.save();
    for (const image of [this.#detail, isCurrent(this.#detail) ? null : this.#overview]) {
      if (!image) continue;
      const { zoom, left, top } = image.painter, factor = camera.zoom / zoom, scale = factor / image.ratio;
      const snapped = (value) => Math.round(value * ratio) / ratio;
      const area = [camera.left - factor * left, camera.top - factor * top, scale * image.canvas.width, scale * image.canvas.height].map(snapped);
      pen.drawImage(image.canvas, ...area);
      // The overview only fills what the detail leaves bare.
      pen.beginPath();
      pen.rect(0, 0, camera.width, camera.height);
      pen.rect(...area);
      pen.clip("evenodd");
    }
    pen.restore();
    return !wanted();
  }

  *#image(painter, finest, isDetail) {
    const ratio = Math.min(finest, Math.sqrt(MOST_PIXELS / (painter.width * painter.height)));
    const pen = newPen(Math.ceil(painter.width * ratio), Math.ceil(painter.height * ratio));
    yield* painter.picture(pen, ratio);
    const image = { painter, ratio, canvas: pen.canvas.transferToImageBitmap() };
    (isDetail ? this.#detail : this.#overview)?.canvas.close();
    if (isDetail) this.#detail = image;
    else this.#overview = image;
  }
}
