// Draws the graph of each finding. The hops below it say the same without a script.

import * as dagre from "../vendor/dagre/dagre.esm.js";

const SVG = "http://www.w3.org/2000/svg";
const NAME_WIDTH = 7.3; // Of one character, in the fonts that picture.css sets.
const SMALL_WIDTH = 6.4;
const LONGEST = 44;
const MARGINS = 30;
const SMALLEST = 0.8;
const DRAWN_AT_ONCE = 8;

function element(name, attributes = {}, ...children) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

const columns = (text) => [...text].reduce((sum, character) => sum + (character > "\u2e7f" ? 1.7 : 1), 0);

/** Keeps both ends: two blocks may differ only in their type, or only in the end of their name. */
function clipped(text, most) {
  const half = Math.floor((most - 1) / 2);
  return text.length > most ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
}

/** The name, then in small print the calls that lead to it and where it is written. */
function captions(node, words) {
  const [, calls, name] = node.address.match(/^((?:module\.[^.]+\.)*)(.+)$/s);
  const part = { call: words.start, call_end: words.end }[node.kind];
  const where = node.file && `${node.file.split("/").at(-1)}:${node.line}`;
  const small = [calls.slice(0, -1), [part, where].filter(Boolean).join(" · ")].filter(Boolean);
  return { name: clipped(name, LONGEST), small: small.map((line) => clipped(line, LONGEST)) };
}

function edgeCaption(edge, words) {
  if (edge.skipped) return words.skipped.replace("{n}", edge.skipped);
  return edge.relation === "missing" ? words.missing : clipped(edge.via, 30);
}

function laidOut(data, words, rankdir) {
  const graph = new dagre.Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 18, edgesep: 18, ranksep: rankdir === "LR" ? 44 : 30, marginx: 8, marginy: 8 });
  data.nodes.forEach((node, index) => {
    if (!data.edges.some((edge) => edge.from === index || edge.to === index)) return;
    const { name, small } = captions(node, words);
    const width = Math.max(columns(name) * NAME_WIDTH, ...small.map((line) => columns(line) * SMALL_WIDTH)) + 20;
    graph.setNode(String(index), { node, name, small, width, height: 28 + 14 * small.length });
  });
  data.edges.forEach((edge, index) => {
    const caption = edgeCaption(edge, words);
    const size = caption ? { width: columns(caption) * SMALL_WIDTH + 8, height: 16, labelpos: "c" } : {};
    graph.setEdge(String(edge.from), String(edge.to), { edge, caption, ...size }, String(index));
  });
  dagre.layout(graph);
  return graph;
}

/** Rounds the corners of the route, and ends it in an arrowhead. */
function drawnEdge({ edge, caption, points, x, y, width }) {
  const at = (point) => `${point.x} ${point.y}`;
  const middle = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const bends = points.slice(1, -1).map((p, i) => `L${at(middle(points[i], p))}Q${at(p)} ${at(middle(p, points[i + 2]))}`);
  const [before, tip] = points.slice(-2);
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const group = element(
    "g",
    { class: `edge ${edge.relation}${edge.skipped ? " skipping" : ""}` },
    element("path", { class: "route", d: `M${at(points[0])}${bends.join("")}L${at(tip)}` }),
    element("path", { class: "head", d: "M0 0L-8 4V-4Z", transform: `translate(${at(tip)}) rotate(${degrees})` }),
  );
  if (caption) group.append(element("rect", { x: x - width / 2, y: y - 8, width, height: 16 }), element("text", { x, y: y + 4 }, caption));
  return group;
}

function drawnNode({ node, name, small, x, y, width, height }) {
  const top = y - height / 2;
  return element(
    node.url ? "a" : "g",
    { class: `node ${node.kind}${node.reported ? " reported" : ""}`, ...(node.url && { href: node.url }) },
    element("title", {}, node.file ? `${node.address} (${node.file}:${node.line})` : node.address),
    element("rect", { x: x - width / 2, y: top, width, height, rx: 6 }),
    element("text", { class: "name", x, y: top + 18 }, name),
    ...small.map((line, index) => element("text", { x, y: top + 33 + 14 * index }, line)),
  );
}

function draw(figure, room) {
  const data = JSON.parse(figure.querySelector("script").textContent);
  let graph = laidOut(data, figure.dataset, "LR");
  if (graph.graph().width > room) graph = laidOut(data, figure.dataset, "TB");
  // A wide picture shrinks a little, then gives up its grey edges, and beyond that it scrolls.
  if (graph.graph().width * SMALLEST > room) {
    graph = laidOut({ ...data, edges: data.edges.filter((edge) => edge.relation !== "waits") }, figure.dataset, "TB");
  }
  const { width, height } = graph.graph();
  const scale = Math.min(1, Math.max(SMALLEST, room / width));
  const size = { viewBox: `0 0 ${width} ${height}`, width: Math.floor(width * scale), height: Math.ceil(height * scale) };
  const picture = element(
    "svg",
    { ...size, role: "group", "aria-label": figure.dataset.title },
    ...graph.edges().map((key) => drawnEdge(graph.edge(key))),
    ...graph.nodes().map((key) => drawnNode(graph.node(key))),
  );
  const frame = document.createElement("div");
  frame.append(picture);
  figure.prepend(frame);
  figure.hidden = false;
}

// All the cards are equally wide. Measuring each would lay the page out again for each.
const figures = document.querySelectorAll("figure.picture");
const room = figures[0]?.closest("details").clientWidth - MARGINS;
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      draw(target.querySelector("figure.picture"), room);
    }
  },
  { rootMargin: "1500px" },
);
figures.forEach((figure, index) => (index < DRAWN_AT_ONCE ? draw(figure, room) : observer.observe(figure.closest("details"))));

// The pictures have pushed down what the address points at.
document.querySelector(":target")?.scrollIntoView();
