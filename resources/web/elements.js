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

function drawnMark(width, height, draw) {
  const ratio = Math.max(devicePixelRatio, 2), style = { width: `${width}px`, height: `${height}px` };
  const canvas = element("canvas", { className: "mark", width: width * ratio, height: height * ratio, ariaHidden: "true", style });
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  pen.beginPath();
  draw(pen);
  return canvas;
}

function shapeMark(shape, colour, { radius = 5.5, isHollow = false } = {}) {
  const side = Math.max(Math.ceil(2 * radius * shape.half) + 2, 14);
  return drawnMark(side, side, (pen) => {
    traceShape(pen, shape, side / 2, side / 2, radius);
    pen.fillStyle = pen.strokeStyle = colour;
    if (isHollow) pen.stroke();
    else pen.fill();
  });
}

function regionMark(colour) {
  return drawnMark(18, 14, (pen) => {
    pen.roundRect(1, 2, 16, 10, 3.5);
    Object.assign(pen, { fillStyle: `${colour}22`, strokeStyle: colour, lineWidth: 1.4 });
    pen.fill();
    pen.stroke();
  });
}

function lineMark(colour, dashes) {
  return drawnMark(26, 14, (pen) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1.3 });
    pen.setLineDash(dashes);
    pen.moveTo(0, 7);
    pen.lineTo(26, 7);
    pen.stroke();
  });
}
