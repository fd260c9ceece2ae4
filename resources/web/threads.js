// Many edges, summed pixel by pixel as in the figure, so that no colour wins by being drawn last.

class Threads {
  constructor(width, height) {
    Object.assign(this, { width, height, sums: new Float32Array(4 * width * height) });
  }

  // `dash` and `period` are in pixels, and `phase` is how far along its edge this stretch starts.
  add(x0, y0, x1, y1, [red, green, blue], thickness, strength, dash = 0, period = 0, phase = 0) {
    const { sums, width, height } = this, isSteep = Math.abs(y1 - y0) > Math.abs(x1 - x0);
    if (isSteep) [x0, y0, x1, y1] = [y0, x0, y1, x1];
    if (x0 === x1) return;
    const columns = isSteep ? height : width, rows = isSteep ? width : height;
    const along = isSteep ? 4 * width : 4, across = isSteep ? 4 : 4 * width;
    const slope = (y1 - y0) / (x1 - x0), stretch = Math.sqrt(1 + slope * slope);
    const half = Math.max(thickness * stretch, 1) / 2, weight = strength * Math.min(thickness * stretch, 1);
    let first = Math.max(Math.min(x0, x1), 0), last = Math.min(Math.max(x0, x1), columns);
    if (slope) {
      const one = x0 + (-half - y0) / slope, other = x0 + (rows + half - y0) / slope;
      first = Math.max(first, Math.min(one, other));
      last = Math.min(last, Math.max(one, other));
    }
    for (let column = Math.round(first), end = Math.round(last); column < end; column++) {
      if (period && (phase + Math.abs(column - x0) * stretch) % period > dash) continue;
      const middle = y0 + (column + 0.5 - x0) * slope;
      const top = Math.max(middle - half, 0), bottom = Math.min(middle + half, rows);
      for (let row = top | 0; row < bottom; row++) {
        const cover = weight * (Math.min(row + 1, bottom) - Math.max(row, top)), at = column * along + row * across;
        sums[at] += cover * red;
        sums[at + 1] += cover * green;
        sums[at + 2] += cover * blue;
        sums[at + 3] += cover;
      }
    }
  }

  // One edge has about `opacity`, and a crowd approaches but never reaches `limit`.
  *shaded(opacity, limit) {
    const { sums, width, height } = this, image = new ImageData(width, height), pixels = image.data;
    const softness = (0.75 * limit) / opacity;
    const shade = (start, end) => {
      for (let at = start; at < end; at += 4) {
        const cover = sums[at + 3];
        if (!cover) continue;
        pixels[at] = sums[at] / cover;
        pixels[at + 1] = sums[at + 1] / cover;
        pixels[at + 2] = sums[at + 2] / cover;
        pixels[at + 3] = (235 * limit * cover) / (cover + softness);
      }
    };
    for (let start = 0; start < sums.length; start += 200_000) yield shade(start, Math.min(start + 200_000, sums.length));
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }
}
