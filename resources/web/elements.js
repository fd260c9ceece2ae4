// Small pieces of the page. Text only ever goes in as text nodes, so a name is never read as markup.

const byId = (id) => document.getElementById(id);
const withCommas = (count) => count.toLocaleString("en");

function element(tag, { style, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  made.append(...children.filter(Boolean));
  return made;
}

// A name from right to left may be followed by English, as in a community's default name.
const text = (className, words) => element("span", { className, dir: /[a-z]$/i.test(words) ? "ltr" : "auto" }, words);
const heading = (title, unit) => element("h2", {}, text("", title), unit && text("", unit));

// A button if it has something to do.
function row(mark, name, figure, onclick, ...between) {
  const tag = onclick ? "button" : "div";
  return element(tag, { className: "row", onclick }, mark, text("name", name), ...between, figure && text("figure", figure));
}

// `trace` draws on a pen that has this `style`.
function drawnMark(width, height, style, trace) {
  const ratio = Math.max(devicePixelRatio, 2), size = { width: `${width}px`, height: `${height}px` };
  const canvas = element("canvas", { className: "mark", width: width * ratio, height: height * ratio, ariaHidden: "true", style: size });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "transparent", strokeStyle: "transparent" }, style);
  pen.scale(ratio, ratio);
  trace(pen);
  pen.fill();
  pen.stroke();
  return canvas;
}

function shapeMark(shape, style, radius = 5.5) {
  const side = Math.max(Math.ceil(2 * radius * shape.half) + 2, 14);
  return drawnMark(side, side, style, (pen) => traceShape(pen, shape, side / 2, side / 2, radius));
}

const regionMark = (colour) =>
  drawnMark(18, 14, { fillStyle: `${colour}22`, strokeStyle: colour, lineWidth: 1.4 }, (pen) => pen.roundRect(1, 2, 16, 10, 3.5));

const lineMark = (colour, [dash, gap] = [26, 0]) =>
  drawnMark(26, 14, { fillStyle: colour }, (pen) => {
    for (let x = 0; x < 26; x += dash + gap) pen.rect(x, 6.35, dash, 1.3);
  });
