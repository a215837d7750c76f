"use strict";
// A layer's input as a grid: its padding, the cells that no window reads, and one window.

const CELL = 17;
const MARGIN = 26;
const MOST_CELLS = 20;
const SINGLE_ROW = { size: 1, kernel: 1, stride: 1, dilation: 1, before: 0, after: 0, output: 1 };
const KEYS = {
  input: "input",
  padding: "padding",
  overhang: "past the padding",
  dropped: "never read",
  read: "window",
};

// Text goes in as text and never as markup, so a name from a model can only be read.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// One axis of a window. The input's cells count from 0.
class Axis {
  constructor(strip) {
    Object.assign(this, strip);
    this.reach = this.dilation * (this.kernel - 1) + 1;
    this.end = this.start(Math.max(this.output, 1) - 1) + this.reach;
  }

  start(window) {
    return window * this.stride - this.before;
  }

  // The cells to draw, with a null in place of the middle ones if there are too many.
  get cells() {
    const first = -this.before;
    const count = Math.max(this.size + this.after, this.end) - first;
    const run = (from, length) => Array.from({ length }, (_, index) => from + index);
    const half = MOST_CELLS / 2 - 1;
    if (count <= MOST_CELLS) return run(first, count);
    return [...run(first, half), null, ...run(first + count - half, half)];
  }

  kind(cell) {
    if (cell >= this.size + this.after) return "overhang";
    if (cell < 0 || cell >= this.size) return "padding";
    return cell >= this.end ? "dropped" : "input";
  }

  nearestWindow(cell) {
    const window = Math.round((cell + this.before - (this.reach - 1) / 2) / this.stride);
    return Math.max(Math.min(window, this.output - 1), 0);
  }

  reads(window, cell) {
    const offset = cell - this.start(window);
    return offset >= 0 && offset < this.reach && offset % this.dilation === 0;
  }
}

function axisLabels(axis, place) {
  return axis.cells.map((cell, index) => {
    const isNumbered = cell >= 0 && cell < axis.size && (axis.size < 100 || index % 2 === 0);
    const text = cell === null ? "\u2026" : isNumbered ? String(cell + 1) : "";
    return shape("text", place(MARGIN + index * CELL + CELL / 2), text);
  });
}

function gridCells(rows, columns) {
  return rows.cells.flatMap((row, y) =>
    columns.cells.flatMap((column, x) => {
      if (row === null || column === null) return [];
      const kinds = [rows.kind(row), columns.kind(column)];
      const kind = ["overhang", "padding", "dropped", "input"].find((k) => kinds.includes(k));
      const place = { x: MARGIN + x * CELL, y: MARGIN + y * CELL };
      const rect = shape("rect", { class: `cell ${kind}`, ...place, width: 16, height: 16, rx: 2 });
      return [{ row, column, kind, rect }];
    }),
  );
}

function paddingFigure(strips, example) {
  const [rows, columns] = [SINGLE_ROW, ...strips].slice(-2).map((strip) => new Axis(strip));
  const cells = gridCells(rows, columns);
  const [height, width] = [rows, columns].map((axis) => MARGIN + axis.cells.length * CELL);
  const grid = shape(
    "svg",
    { width, viewBox: `0 12 ${width} ${height - 12}` },
    ...axisLabels(columns, (x) => ({ x, y: MARGIN - 5 })),
    ...(strips.length > 1 ? axisLabels(rows, (y) => ({ x: MARGIN / 2, y: y + 3 })) : []),
    ...cells.map((cell) => cell.rect),
  );
  const status = element("div", "");
  const showWindow = (down, across) => {
    for (const { row, column, rect } of cells) {
      rect.classList.toggle("read", rows.reads(down, row) && columns.reads(across, column));
    }
    const which = strips.length > 1 ? `${down + 1}, ${across + 1}` : across + 1;
    const where = [strips.length > 2 && "last two axes", example && `at ${example}`];
    const heading = [`Window ${which}`, ...where.filter(Boolean)].join("; ");
    status.textContent = `${heading}. Point at a cell to move it.`;
  };
  for (const { row, column, rect } of cells) {
    rect.onpointerenter = () => showWindow(rows.nearestWindow(row), columns.nearestWindow(column));
  }
  showWindow(0, 0);
  const kinds = new Set(["read", ...cells.map((cell) => cell.kind)]);
  const keys = Object.keys(KEYS).filter((kind) => kinds.has(kind));
  const legend = keys.map((kind) => element("span", `key cell ${kind}`, KEYS[kind]));
  return element("figure", "", grid, element("figcaption", "", ...legend, status));
}
