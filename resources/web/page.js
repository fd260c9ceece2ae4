// Unpacks the data, and joins the map to what stands beside it.

const packed = Uint8Array.from(atob(byId("data").textContent), (letter) => letter.charCodeAt(0));
const page = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
for (const part of ["title", "headline", "caption"]) byId(part).textContent = page[part];

const view = new MapView(byId("map"), page, (painter) => replay?.isOpen || panel.showKey(painter));
const { camera } = view;

const actions = {
  choose(node) {
    view.chosen = node;
    view.update();
    panel.showNode(node, node === null ? [] : view.tiesOf(node).neighbours);
    byId("status").textContent = node === null ? "" : `${page.nodes.names[node]}, in ${panel.communityOf(node).name}`;
  },

  // Chooses a node, and brings it into view, close enough to be told from a crowd.
  visit(node) {
    if (!view.painter.isLit(node)) actions.isolate(null);
    actions.choose(node);
    const zoom = Math.max(camera.zoom, view.painter.isDense ? 3 : 0);
    if (zoom > camera.zoom || !view.painter.isInView(node, -30)) camera.goTo(page.map.x[node], page.map.y[node], zoom);
  },

  isolate(community) {
    if (community !== null) actions.choose(null);
    view.isolate(community === null ? null : new Map(panel.withParts(community).map((each) => [each, panel.communities.get(each).alone])));
    panel.showCommunity(community);
    if (community === null) return;
    const { name, summary, middle } = panel.communities.get(community), [x, y] = middle;
    byId("status").textContent = `${name} alone: ${summary}`;
    const [across, down] = [camera.left + camera.zoom * x, camera.top + camera.zoom * y];
    if (across < 0 || down < 0 || across > camera.width || down > camera.height) camera.goTo(x, y, camera.zoom);
  },

  release() {
    actions.choose(null);
    actions.isolate(null);
  },
};

const panel = new Panel(page, actions);
const replay = page.replay && new Replay(page, view, actions.release);
listenToSearch(page, panel, actions);

function showTip(node, x, y) {
  const tip = byId("tip");
  tip.hidden = node === null;
  if (node === null) return;
  const community = panel.communityOf(node), name = page.nodes.names[node];
  const home = community.name === name ? [] : [row(panel.mark(community), community.name)];
  tip.replaceChildren(element("div", { className: "title", dir: "auto" }, name), ...home, ...panel.fieldsOf(node).slice(0, 4));
  tip.style.left = tip.style.top = 0;
  const beside = (place, size, room) => `${Math.max(place + 16 + size > room ? place - 12 - size : place + 16, 0)}px`;
  Object.assign(tip.style, { left: beside(x, tip.offsetWidth, camera.width), top: beside(y, tip.offsetHeight, camera.height) });
}

listenToGestures(byId("map"), camera, {
  hover(x, y, slack) {
    const { node = null, community } = x === undefined || replay?.isOpen ? {} : view.targetAt(x, y, slack);
    byId("map").classList.toggle("pointing", node !== null || community !== undefined);
    showTip(node, x, y);
    if (node === view.hovered) return;
    view.hovered = node;
    view.update();
  },

  tap(x, y, slack) {
    if (replay?.isOpen) return;
    const { node, community } = view.targetAt(x, y, slack);
    if (community !== undefined) actions.isolate(community);
    else if (node === null && view.chosen === null) actions.release();
    else actions.choose(node);
  },

  // Through the nodes that are lit, from the largest.
  step(direction) {
    if (replay?.isOpen) return replay.step(direction);
    const { painter } = view, lit = [...page.map.x.keys()].filter((node) => painter.isLit(node)), at = lit.indexOf(view.chosen);
    if (lit.length) actions.visit(lit.at(at < 0 ? Math.min(direction, 0) : (at + direction) % lit.length));
  },
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    if (replay?.isOpen) replay.close();
    else if (view.chosen === null) actions.release();
    else actions.choose(null);
  } else if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").select();
    byId("search").focus();
  }
});
document.body.ariaBusy = "false";
