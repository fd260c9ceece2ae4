// Paints the labels that Python placed for this zoom.

// Each with its middle, and the point that it belongs to, in pixels.
function labelsInView(painter) {
  const { map, step, zoom, left, top, isolated } = painter, { placed, sides, shapes, ways, gap, size } = map.labels;
  const labels = [];
  for (const label of placed[step]) {
    const isNode = "node" in label;
    if (isNode ? !painter.isLit(label.node) : isolated && !isolated.has(label.community)) continue;
    const from = [left + zoom * label.at[0], top + zoom * label.at[1]], distance = Math.hypot(...label.offset);
    // Between two steps the node grows, and its label gives way.
    const growth = isNode && distance > 1 ? 1 + (painter.radius(label.node) - label.radius) / distance : 1;
    labels.push({ ...label, from, middle: from.map((value, axis) => value + growth * label.offset[axis]) });
  }
  sides[step].forEach((side, node) => {
    if (!side || !painter.isInView(node, 200) || !painter.isLit(node)) return;
    const [width, ...counts] = shapes[node], words = painter.page.nodes.names[node].split(" ");
    const box = [width, 1.18 * size * counts.length], from = [painter.x(node), painter.y(node)];
    const middle = from.map((value, axis) => value + ways[side - 1][axis] * (painter.radius(node) + gap + box[axis] / 2));
    labels.push({ node, size, box, from, middle, ring: true, lines: counts.map((count) => words.splice(0, count).join(" ")) });
  });
  const room = [painter.width, painter.height];
  return labels.filter(({ middle, box }) => middle.every((value, axis) => Math.abs(2 * value - room[axis]) < room[axis] + box[axis] + 20));
}

// `isNear` says which nodes' labels keep their full strength.
function paintLabels(pen, painter, labels, isNear) {
  const { theme, page } = painter;
  Object.assign(pen, { textAlign: "center", lineJoin: "round" });
  let lastFace;
  for (const { node, lines, size, box: [width, height], from, middle: [x, y], inside, leader, ring, ink, isWeight } of labels) {
    const isName = node === undefined && !isWeight, opacity = isNear(node) ? 1 : inside ? 0.75 : 0.3;
    const colour = ink ?? (inside ? painter.paint(node).ink : theme.text);
    Object.assign(pen, { globalAlpha: opacity, strokeStyle: colour, lineWidth: 0.8 });
    pen.beginPath();
    const reach = node === undefined ? 0 : Math.max(painter.radius(node) + 0.5, ring ? 2.5 : 0);
    if (ring) traceShape(pen, painter.shape(node), ...from, reach);
    if (leader) {
      const end = [clamp(from[0], x - width / 2, x + width / 2), clamp(from[1], y - height / 2, y + height / 2)];
      const share = reach / (Math.hypot(end[0] - from[0], end[1] - from[1]) || 1);
      pen.moveTo(...from.map((value, axis) => value + share * (end[axis] - value)));
      pen.lineTo(...end);
    }
    pen.stroke();
    if (!inside && !isName) {
      Object.assign(pen, { globalAlpha: 0.72 * opacity, fillStyle: theme.canvas });
      pen.beginPath();
      pen.roundRect(x - width / 2, y - height / 2, width, height, 3);
      pen.fill();
    }
    const face = `${inside || isName ? 600 : 400} ${size}px`;
    if (face !== lastFace) pen.font = `${(lastFace = face)} ${JSON.stringify(page.font)}, system-ui, sans-serif`;
    Object.assign(pen, { globalAlpha: opacity, fillStyle: colour, strokeStyle: theme.canvas, lineWidth: 2 + size / 7 });
    lines.forEach((line, row) => {
      // The reader's font may be wider than the one that was measured, so the width is a limit.
      const place = [x, y + ((row + 0.5) / lines.length - 0.5) * height + 0.36 * size, width + 1];
      if (isName) pen.strokeText(line, ...place);
      pen.fillText(line, ...place);
    });
  }
}
