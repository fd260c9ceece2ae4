// Beside the map: the legend with its profiles, the key, and the card of a node.

const ROWS_AT_A_TIME = 200, MOST_NEIGHBOURS = 8;

class Panel {
  #rows = new Map();
  #profile = null;
  #keyUnit = null;

  constructor(page, actions) {
    Object.assign(this, { page, actions });
    this.communities = new Map(page.communities.map((each) => [each.number, each]));
    this.parts = Map.groupBy(page.communities, (each) => each.parent);
    if (!page.hasLegend) return;
    const all = this.parts.get(null) ?? [], grey = all.filter((each) => each.grey);
    const title = page.map.byCommunity ? "Communities" : "Regions: communities";
    byId("legend").append(heading(title, "Nodes"), this.#list(all.filter((each) => !each.grey)));
    if (grey.length) {
      const size = grey.reduce((sum, each) => sum + each.size, 0);
      const summary = element("summary", {}, `${withCommas(grey.length)} smaller, in grey (${withCommas(size)})`);
      byId("legend").append(element("details", {}, summary, this.#list(grey)));
    }
  }

  withParts(number) {
    return [number, ...(this.parts.get(number) ?? []).flatMap((each) => this.withParts(each.number))];
  }

  mark({ colour, shape }) {
    return this.page.map.byCommunity ? shapeMark(shape, { fillStyle: colour }) : regionMark(colour);
  }

  nodeMark(node) {
    const { map } = this.page;
    return shapeMark(map.shapes[map.shape[node]], { fillStyle: map.paints[map.paint[node]].fill });
  }

  communityOf(node) {
    return this.communities.get(this.page.map.community[node]);
  }

  showCommunity(number) {
    const hadFocus = this.#profile?.contains(document.activeElement);
    this.#profile?.remove();
    for (const [each, button] of this.#rows) button.ariaPressed = String(each === number);
    if (number === null) return;
    const community = this.communities.get(number), button = this.#rows.get(number);
    this.#profile = this.#profileOf(community);
    if (button) {
      button.after(this.#profile);
      const folded = button.closest("details");
      if (folded) folded.open = true;
      if (hadFocus) button.focus();
    } else {
      this.#profile.prepend(element("div", { className: "title" }, row(this.mark(community), community.name)));
      byId("legend").prepend(this.#profile);
    }
    this.#profile.scrollIntoView({ block: "nearest" });
    button?.scrollIntoView({ block: "nearest" });
  }

  showNode(node, neighbours) {
    const card = byId("card"), hadFocus = card.contains(document.activeElement);
    card.hidden = node === null;
    if (node === null) return hadFocus && byId("map").focus();
    const { names } = this.page.nodes, community = this.communityOf(node), listed = [...neighbours].sort((one, other) => one - other);
    const close = element("button", { ariaLabel: "Close", onclick: () => this.actions.choose(null) }, "✕");
    card.replaceChildren(
      element("div", { className: "row title" }, this.nodeMark(node), text("name", names[node]), close),
      row(this.mark(community), community.name, "", () => this.actions.isolate(community.number)),
      ...this.fieldsOf(node),
      heading("Neighbours on this map", listed.length > MOST_NEIGHBOURS ? `${MOST_NEIGHBOURS} of ${withCommas(listed.length)}` : String(listed.length)),
      ...listed.slice(0, MOST_NEIGHBOURS).map((other) => row(this.nodeMark(other), names[other], "", () => this.actions.visit(other))),
    );
    if (hadFocus) close.focus();
    card.closest("aside").scrollTop = 0;
  }

  fieldsOf(node) {
    const known = this.page.nodes.fields.filter(({ codes }) => codes[node] >= 0);
    return known.map(({ title, values, codes }) => Object.assign(row(null, title, values[codes[node]]), { className: "row field" }));
  }

  // The key's discs are as large as the nodes are at this zoom.
  showKey(painter) {
    const unit = Math.round(16 * Math.log(painter.unit));
    if (unit === this.#keyUnit) return;
    this.#keyUnit = unit;
    const { theme, key, map } = this.page;
    const entries = key.map(({ mark, text: words, colour, shape, count, size, colours, ticks }) => {
      if (mark === "heading") return heading(words);
      if (mark === "ramp") {
        const tick = ([place, number]) => element("span", { style: { left: `${100 * place}%`, translate: `${-100 * place}%` } }, number);
        return element("div", { className: "ramp", style: { background: `linear-gradient(to right, ${colours})` } }, ...ticks.map(tick));
      }
      const drawn = ["line", "dashes"].includes(mark)
        ? lineMark(theme.muted, mark === "dashes" ? map.dash : undefined)
        : shapeMark(shape, colour ? { fillStyle: colour } : { strokeStyle: theme.text }, size ? Math.min(painter.radiusFor(size), 130) : undefined);
      const entry = row(drawn, words, count !== null && `(${withCommas(count)})`);
      return mark === "line" ? [heading("Edges"), entry] : entry;
    });
    // The sizes come last, so that the legend stays still as they change.
    const isOfSize = (at) => key[at].mark === "size" || key[at + 1]?.mark === "size";
    byId("key").replaceChildren(...entries.filter((_, at) => !isOfSize(at)).flat());
    byId("sizes").replaceChildren(...entries.filter((_, at) => isOfSize(at)));
  }

  #list(communities) {
    const list = element("ul");
    const extend = (start) => {
      for (const community of communities.slice(start, start + ROWS_AT_A_TIME)) {
        const { number, name, size } = community, parts = this.parts.get(number);
        const button = row(this.mark(community), name, withCommas(size), () => this.actions.isolate(button.ariaPressed === "true" ? null : number));
        button.ariaPressed = "false";
        this.#rows.set(number, button);
        list.append(element("li", {}, button, parts && this.#list(parts)));
      }
      const next = start + ROWS_AT_A_TIME;
      if (next >= communities.length) return;
      const more = element("li", {}, row(null, `${withCommas(communities.length - next)} more…`, "", () => {
        more.remove();
        extend(next);
        this.#rows.get(communities[next].number).focus();
      }));
      list.append(more);
    };
    extend(0);
    return list;
  }

  #profileOf({ name, summary, sections = [], note, colour }) {
    const line = ({ text: words, figure, node, community, bar, detail }) => {
      if (node !== undefined) return row(null, words, figure, () => this.actions.visit(node));
      if (community !== undefined) return row(this.mark(this.communities.get(community)), words, figure, () => this.actions.isolate(community));
      const chart = bar && element(
        "span",
        { className: "bar", role: "img", ariaLabel: detail },
        element("i", { style: { width: `${100 * bar[0]}%`, background: colour } }),
        element("b", { style: { left: `${100 * bar[1]}%` } }),
      );
      return Object.assign(row(null, words, figure, null, chart), { title: detail });
    };
    return element(
      "div",
      { className: "profile", role: "group", ariaLabel: `Profile of ${name}` },
      element("p", { className: "quiet" }, summary),
      ...sections.flatMap(({ title, unit, rows }) => [heading(title, rows.some((each) => each.bar) ? `▏${unit}` : unit), ...rows.map(line)]),
      note && element("p", { className: "quiet" }, note),
    );
  }
}
