// What points.js and histogram.js share. As in chart.js, no less-than sign or ampersand may appear here.
const MAX_CLASS_LINES = 16;
const formatRowCount = n => n.toLocaleString('en') + (n == 1 ? ' row' : ' rows');
const formatPercent = (part, total) => `${+(100 * part / total).toFixed(1)}%`;
const truncateLines = lines => lines.length > MAX_CLASS_LINES ? [...lines.slice(0, MAX_CLASS_LINES), '…'] : lines;
const listHiddenClasses = svg => [...svg.querySelectorAll('[data-toggle][aria-pressed=false]')].map(node => +node.dataset.toggle.slice(1));

// A tooltip is a ring around the marker, and a box of text. It is hidden before each pointer event.
document.querySelectorAll('svg.dslr:is(:has(metadata), :has(.bins)):not(:has(.tip))').forEach(svg => {
  const colors = getBoxColors(svg), ring = createElement('circle', {...colors, r: 8, fill: 'none', 'stroke-width': 2});
  const box = createElement('g', {}, createElement('rect', {rx: 5, ...colors}));
  const tooltip = createElement('g', {class: 'tip', display: 'none', 'pointer-events': 'none'}, ring, box);
  svg.append(tooltip);
  for (const type of ['click', 'mousemove']) svg.addEventListener(type, () => setVisible(tooltip, false), true);
});

// The box keeps its size on the screen however small the chart is drawn, and stays in the viewport.
const showTooltip = (svg, lines, position) => {
  const tooltip = svg.querySelector('.tip'), [ring, box] = tooltip.children, viewport = visualViewport;
  const texts = lines.map((line, k) => createElement('text', {x: 8, y: 18 + 17 * k, 'font-size': 13}, line));
  box.replaceChildren(box.firstChild, ...texts);
  setVisible(tooltip, true);
  const width = 16 + Math.max(...texts.map(text => text.getComputedTextLength())), height = 10 + 17 * lines.length;
  box.firstChild.setAttribute('width', width);
  box.firstChild.setAttribute('height', height);
  const size = Math.max(1, 1 / (svg.getScreenCTM().a * viewport.scale)), marker = toLocalPoint(svg, position.x, position.y);
  const corner = toLocalPoint(svg, viewport.offsetLeft, viewport.offsetTop);
  const right = Math.min(svg.viewBox.baseVal.width, toLocalPoint(svg, viewport.offsetLeft + viewport.width, 0).x);
  const left = Math.max(2, corner.x, Math.min(marker.x - size * width / 2, right - size * width - 2));
  const above = marker.y - size * (height + 14);
  setTransform(ring, marker.x, marker.y, size);
  setTransform(box, left, above > Math.max(0, corner.y) ? above : marker.y + size * 14, size);
};
