// Finding a node or a community by its name, whatever its case and accents.

const MOST_MATCHES = 8;
const folded = (words) => words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function listenToSearch(page, panel, actions) {
  const box = byId("search"), list = byId("matches"), { names, searchable } = page.nodes;
  box.placeholder = box.ariaLabel = searchable && !page.map.isOfGroups ? "Find a node or a community" : "Find a community";
  let entries, matches = [], current = 0;

  const everything = () => [
    ...(searchable ? names : []).map((name, node) => ({ name, node, key: folded(name) })),
    ...(page.map.isOfGroups ? [] : page.communities).map((community) => ({ name: community.name, community, key: folded(community.name) })),
  ];
  const find = (query) => {
    entries ??= everything();
    const merit = ({ key, community }) => (key === query ? 0 : key.startsWith(query) || key.includes(` ${query}`) ? 2 : 4) + (community && !community.grey ? 0.5 : 0);
    return entries.filter(({ key }) => key.includes(query)).sort((one, other) => merit(one) - merit(other));
  };
  const close = () => {
    list.hidden = true;
    box.ariaExpanded = "false";
    box.removeAttribute("aria-activedescendant");
  };
  const take = ({ node, community }) => {
    close();
    // A phone's keyboard would cover the map.
    if (matchMedia("(pointer: coarse)").matches) box.blur();
    if (community) actions.isolate(community.number);
    else actions.visit(node);
  };
  const point = (index) => {
    current = (index + matches.length) % matches.length;
    matches.forEach((_, at) => (list.children[at].ariaSelected = String(at === current)));
    box.setAttribute("aria-activedescendant", `match-${current}`);
  };
  const open = () => {
    const query = folded(box.value.trim());
    if (!query) return close();
    const found = find(query), rest = found.length - MOST_MATCHES;
    matches = found.slice(0, MOST_MATCHES);
    const options = matches.map((match, at) => {
      const shown = match.community ? row(panel.mark(match.community), match.name, "community") : row(panel.nodeMark(match.node), match.name);
      return element("li", { id: `match-${at}`, role: "option", onclick: () => take(match) }, shown);
    });
    const remark = found.length ? rest > 0 && `and ${withCommas(rest)} more` : "No match";
    list.replaceChildren(...options, ...(remark ? [element("li", { className: "quiet", role: "presentation" }, remark)] : []));
    list.hidden = false;
    box.ariaExpanded = "true";
    byId("status").textContent = `${withCommas(found.length)} found`;
    if (matches.length) point(0);
  };

  box.oninput = open;
  box.onblur = close;
  list.onmousedown = (event) => event.preventDefault();
  box.onkeydown = (event) => {
    if (event.isComposing) return;
    if (list.hidden) return ["ArrowDown", "Enter"].includes(event.key) ? open() : undefined;
    if (event.key === "Escape") close();
    else if (!matches.length) return;
    else if (event.key === "Enter") take(matches[current]);
    else if (event.key === "ArrowDown") point(current + 1);
    else if (event.key === "ArrowUp") point(current - 1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}
