// Pan, zoom and search over the graph, and the panel that tells of a layer or a finding.

const byId = (id) => document.getElementById(id);
const { boxes, findings } = JSON.parse(byId("data").textContent);
const canvas = byId("canvas");
const scene = byId("scene");
const drawn = [...scene.querySelectorAll(".box")];
const edges = [...scene.querySelectorAll(".edge")];

// The view

const USUAL = 0.9;
const LEGIBLE = 0.75;
const FAR = 0.3; // below this the text is left out, which keeps a large graph quick
const bounds = scene.getBBox();
const view = { x: 0, y: 0, scale: 1 };

function moveView(x, y, scale = view.scale) {
  Object.assign(view, { x, y, scale });
  scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  canvas.classList.toggle("far", scale < FAR);
}

function scaleToFit({ width, height }) {
  return Math.min(canvas.clientWidth / (width + 60), canvas.clientHeight / (height + 60), 1.25);
}

function centreOn({ x, y, width, height }, scale) {
  const left = canvas.clientWidth / 2 - (x + width / 2) * scale;
  moveView(left, canvas.clientHeight / 2 - (y + height / 2) * scale, scale);
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(Math.max(view.scale * factor, scaleToFit(bounds) / 2), 4);
  const ratio = scale / view.scale;
  moveView(x - (x - view.x) * ratio, y - (y - view.y) * ratio, scale);
}

function areaOf(indices) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const index of indices) {
    const { e: x, f: y } = drawn[index].transform.baseVal[0].matrix;
    const half = drawn[index].firstChild.width.baseVal.value / 2;
    [left, right] = [Math.min(left, x - half), Math.max(right, x + half)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + 60)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

// Shows the whole graph if that is legible, else as much as it can around the box.
function reveal(index, around = [index]) {
  const isLegible = (area) => scaleToFit(area) >= LEGIBLE;
  const area = [bounds, areaOf([0, ...around]), areaOf(around)].find(isLegible);
  if (area) centreOn(area, area === bounds ? scaleToFit(area) : Math.min(scaleToFit(area), USUAL));
  else centreOn(areaOf([index]), USUAL);
  if (area !== bounds) moveView(view.x, Math.min(view.y, 30));
}

// The panel

function mark(className, items) {
  for (const each of scene.querySelectorAll(`.${className}`)) each.classList.remove(className);
  for (const each of items) each.classList.add(className);
}

function table(rows) {
  const row = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  return element("table", "", ...rows.map(row));
}

let traced; // the finding whose trail is lit

function lightTrail(finding) {
  traced = finding;
  const lit = new Set(finding?.trail);
  const isLit = ({ dataset }) => lit.has(+dataset.from) && lit.has(+dataset.to);
  scene.style.setProperty("--trail", `var(--${finding?.severity ?? "error"})`);
  mark("lit", [...[...lit].map((index) => drawn[index]), ...edges.filter(isLit)]);
  mark("cause", (finding?.causes ?? []).map((index) => drawn[index]));
}

function findingCard(finding, isChosen) {
  const label = element("b", "", `${finding.severity}[${finding.rule}]`);
  const summary = element("summary", "", label, finding.message);
  const card = element("details", finding.severity, summary);
  if (finding.rows.length) card.append(table(finding.rows.map(([a, ...b]) => [a || "...", ...b])));
  if (finding.advice) card.append(element("p", "hint", finding.advice));
  card.append(element("ul", "", ...finding.fixes.map((fix) => element("li", "", fix))));
  card.open = isChosen || finding === traced;
  if (!isChosen && finding.box !== null) summary.onclick = () => showFinding(finding);
  return card;
}

function choose(index) {
  const { name, type, facts, code, inside, strips, example } = boxes[index];
  const own = findings.filter((each) => each.box === index);
  mark("chosen", [drawn[index]]);
  // A layer on the trail can be looked at without putting the trail out.
  if (!drawn[index].classList.contains("lit")) lightTrail(own[0]);
  byId("layer").replaceChildren(
    element("h2", "", name, element("small", "", type)),
    table(facts),
    ...(code ? [element("pre", "", code)] : []),
    ...(strips.length ? [paddingFigure(strips, example)] : []),
    ...own.map((each) => findingCard(each, true)),
    ...(inside.length ? [element("h3", "", "Folded into it"), table(inside)] : []),
  );
  listFindings(findings.filter((each) => each.box !== index), own.length > 0);
}

function listFindings(listed, areOthers) {
  const section = byId("findings");
  section.hidden = listed.length === 0;
  section.replaceChildren(element("h2", "", areOthers ? "Other findings" : "Findings"));
  for (const finding of listed) section.append(findingCard(finding, false));
  section.parentElement.scrollTop = 0;
}

function showFinding(finding) {
  lightTrail(finding);
  choose(finding.box);
  reveal(finding.box, finding.trail);
}

// Search

let matches = [];
let current = 0;

function visitMatch(step) {
  current = (current + step + matches.length) % matches.length || 0;
  const count = matches.length ? `${current + 1} of ${matches.length}` : "no match";
  byId("matches").value = byId("search").value.trim() && count;
  if (!matches.length) return;
  choose(matches[current]);
  reveal(matches[current]);
}

byId("search").oninput = ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  const words = ({ name, type, inside }) => [name, type, ...inside.map(([own]) => own)].join(" ");
  const isMatch = (box) => wanted && words(box).toLowerCase().includes(wanted);
  matches = [...boxes.keys()].filter((index) => isMatch(boxes[index]));
  current = Math.max(matches.findIndex((index) => boxes[index].name.toLowerCase() === wanted), 0);
  mark("match", matches.map((index) => drawn[index]));
  visitMatch(0);
};
byId("search").onkeydown = (event) => {
  if (event.key === "Enter") visitMatch(event.shiftKey ? -1 : 1);
  if (event.key === "Escape") event.target.blur();
  event.stopPropagation();
};

// The pointer and the keys

canvas.onpointerdown = (down) => {
  const start = { ...view };
  let isDrag = false;
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointermove = (move) => {
    const [dx, dy] = [move.clientX - down.clientX, move.clientY - down.clientY];
    isDrag ||= Math.hypot(dx, dy) > 4;
    if (isDrag) moveView(start.x + dx, start.y + dy);
  };
  canvas.onlostpointercapture = () => {
    canvas.onpointermove = null;
    const box = down.target.closest(".box");
    if (box && !isDrag) choose(+box.dataset.box);
  };
};
canvas.onwheel = (event) => {
  event.preventDefault();
  const { left, top } = canvas.getBoundingClientRect();
  const factor = Math.exp(-Math.max(Math.min(event.deltaY, 25), -25) / 100);
  if (event.ctrlKey || event.metaKey) zoom(factor, event.clientX - left, event.clientY - top);
  else moveView(view.x - event.deltaX, view.y - event.deltaY);
};

const pan = (dx, dy) => () => moveView(view.x + dx, view.y + dy);
const ACTIONS = {
  "+": (byId("zoom-in").onclick = () => zoom(1.4)),
  "-": (byId("zoom-out").onclick = () => zoom(1 / 1.4)),
  0: (byId("fit").onclick = () => centreOn(bounds, scaleToFit(bounds))),
  "/": () => byId("search").focus(),
  ArrowUp: pan(0, 84),
  ArrowDown: pan(0, -84),
  ArrowLeft: pan(84, 0),
  ArrowRight: pan(-84, 0),
};
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in ACTIONS)) return;
  event.preventDefault();
  ACTIONS[event.key]();
};

if (findings[0]?.severity === "error" && findings[0].box !== null) {
  showFinding(findings[0]);
} else {
  byId("layer").append(element("p", "hint", "Click a layer to see its shapes and its padding."));
  listFindings(findings, false);
  if (drawn.length) reveal(0);
}
