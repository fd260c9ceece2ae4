// Which part of the map is in view. A point of the map is at `left + zoom * x`, `top + zoom * y`.

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class Camera {
  width = 1;
  height = 1;
  zoom = 1;
  left = 0;
  top = 0;
  isFitted = true;
  #glide = 0;

  constructor(frame, deepest, changed) {
    Object.assign(this, { frame, deepest, changed });
  }

  get fittingZoom() {
    return Math.max(Math.min((this.width - 16) / this.frame[0], (this.height - 16) / this.frame[1]), 0.01);
  }

  get middle() {
    return [(this.width / 2 - this.left) / this.zoom, (this.height / 2 - this.top) / this.zoom];
  }

  resize(width, height) {
    const middle = this.middle;
    Object.assign(this, { width, height });
    if (this.isFitted) this.fit(false);
    else this.#look(...middle, this.zoom);
  }

  fit(glides = true) {
    this.goTo(this.frame[0] / 2, this.frame[1] / 2, this.fittingZoom, glides);
    this.isFitted = true;
  }

  // The point under (x, y) stays there as the zoom changes, and then all moves by (dx, dy).
  move(dx, dy, factor = 1, x = this.width / 2, y = this.height / 2) {
    cancelAnimationFrame(this.#glide);
    const zoom = this.#allowed(this.zoom * factor);
    const across = (x - this.left) / this.zoom + (this.width / 2 - x - dx) / zoom;
    const down = (y - this.top) / this.zoom + (this.height / 2 - y - dy) / zoom;
    this.isFitted = false;
    this.#look(clamp(across, 0, this.frame[0]), clamp(down, 0, this.frame[1]), zoom);
  }

  goTo(x, y, wanted, glides = true) {
    cancelAnimationFrame(this.#glide);
    this.isFitted = false;
    const [fromX, fromY] = this.middle, from = this.zoom, zoom = this.#allowed(wanted), start = performance.now();
    const isAtOnce = !glides || matchMedia("(prefers-reduced-motion)").matches;
    const step = () => {
      const time = isAtOnce ? 1 : Math.min((performance.now() - start) / 320, 1), share = time * time * (3 - 2 * time);
      this.#look(fromX + share * (x - fromX), fromY + share * (y - fromY), 1 / ((1 - share) / from + share / zoom));
      if (time < 1) this.#glide = requestAnimationFrame(step);
    };
    step();
  }

  #allowed(zoom) {
    return clamp(zoom, 0.6 * this.fittingZoom, Math.max(this.deepest, this.fittingZoom));
  }

  #look(x, y, zoom) {
    Object.assign(this, { zoom, left: this.width / 2 - x * zoom, top: this.height / 2 - y * zoom });
    this.changed();
  }
}
