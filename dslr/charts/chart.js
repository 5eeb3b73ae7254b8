// Shows, hides and moves what Python has drawn. No less-than sign or ampersand may appear here,
// so that it reads the same in an SVG file and inside an HTML page.
const setVisible = (element, isVisible) => element.setAttribute('display', isVisible ? 'inline' : 'none');
const setTransform = (element, x, y, size = 1) => element.setAttribute('transform', `translate(${x} ${y}) scale(${size})`);
const toLocalPoint = (element, x, y) => new DOMPoint(x, y).matrixTransform(element.getScreenCTM().inverse());
const createElement = (name, attributes, ...children) => {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  Object.entries(attributes).forEach(entry => element.setAttribute(...entry));
  element.append(...children);
  return element;
};
// The chart's background and foreground, as attributes that dark mode replaces
const getBoxColors = svg => ({fill: svg.querySelector('.layout > rect').getAttribute('fill'), stroke: svg.getAttribute('fill')});

document.querySelectorAll('svg.dslr:not([data-live])').forEach(svg => {
  svg.setAttribute('data-live', '');
  const selectAll = (selector, root = svg) => [...root.querySelectorAll(selector)];
  const isStandalone = svg === document.documentElement, hashKey = isStandalone ? 'view' : svg.id;
  const layouts = selectAll('.layout'), viewCount = selectAll('.view', layouts[0]).length;
  const [sheet] = selectAll('.sheet'), [dialog] = selectAll('.dialog');
  const getHashParams = () => new URLSearchParams(location.hash.slice(1));
  const isEnlarged = () => dialog ? current > 0 : false;
  let current = 0, layout = layouts[0];

  // Without this, a phone lays the file out 980 pixels wide and then shrinks it.
  if (isStandalone) {
    const meta = document.createElementNS('http://www.w3.org/1999/xhtml', 'meta');
    svg.append(Object.assign(meta, {name: 'viewport', content: 'width=device-width, initial-scale=1'}));
  }

  const fitLayout = () => {
    const pageWidth = (isStandalone ? svg : svg.parentElement).clientWidth;
    const getSize = node => node.dataset.size.split(' ').map(Number);
    layout = layouts.find(node => Math.min(pageWidth, screen.width) >= 0.9 * getSize(node)[0]) || layouts.at(-1);
    layouts.forEach(node => setVisible(node, node === layout));
    const [, height, width] = getSize(layout);
    // On a short screen, the chart shrinks until its bottom is visible, but its text stays legible.
    const maxZoom = layout === layouts[0] ? Math.min(1, Math.max(0.85, innerHeight / height)) : isStandalone ? 3 : 1.3;
    const zoom = sheet ? 1 : Math.min(pageWidth / width, maxZoom);
    svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
    svg.setAttribute('width', width * zoom);
    svg.setAttribute('height', height * zoom);
    // A sheet is too large to draw for each layout, so it is moved into the active one.
    if (sheet) if (!layout.contains(sheet)) selectAll('.slot', layout)[0].append(sheet);
  };

  // The corners of the part of the chart that is on the screen, in the coordinates of `element`.
  const getVisibleCorners = element => {
    const box = (isStandalone ? svg : svg.parentElement).getBoundingClientRect(), viewport = visualViewport;
    return [
      toLocalPoint(element, Math.max(box.left, viewport.offsetLeft), Math.max(box.top, viewport.offsetTop)),
      toLocalPoint(element, Math.min(box.right, viewport.offsetLeft + viewport.width), Math.min(box.bottom, viewport.offsetTop + viewport.height)),
    ];
  };

  // The dialog opens in the middle of that part. If that is too small, the page scrolls to the dialog.
  const centerDialog = () => {
    const [a, b] = getVisibleCorners(sheet), bottom = toLocalPoint(sheet, 0, svg.getBoundingClientRect().bottom).y;
    const {width, height} = dialog.getBBox(), available = [b.x - a.x, b.y - a.y];
    const size = Math.max(0.95, Math.min(1.6 * Math.max(1, 1 / visualViewport.scale), available[0] / width, available[1] / height));
    const top = Math.min(a.y + Math.max(0, available[1] - size * height) / 2, bottom - size * height);
    setTransform(dialog, a.x + Math.max(0, available[0] - size * width) / 2, top, size);
    if (!isStandalone) dialog.scrollIntoView({block: 'nearest', inline: 'nearest'});
  };

  // Once a sheet's column or row names have scrolled away, a strip repeats them at the screen's edge.
  const STRIP_HEIGHT = 30, NAMES_OFFSET = 40;
  const buildNameStrip = () => {
    const names = selectAll('.name').filter((_, i) => i % 2 == 0);  // a column's, then a row's
    const width = Number(names[0].getAttribute('x')) + Number(names.at(-1).getAttribute('x'));
    const background = createElement('rect', {width, height: STRIP_HEIGHT, fill: getBoxColors(svg).fill});
    const copies = names.map(name => {
      const copy = name.cloneNode(true), extraLines = selectAll('tspan', copy).slice(1);
      extraLines.forEach(line => line.remove());
      if (extraLines.length) copy.querySelector('tspan').append('…');
      copy.setAttribute('y', 12);
      copy.removeAttribute('class');
      return copy;
    });
    names[0].parentNode.append(createElement('g', {class: 'sticky', display: 'none'}, background, ...copies));
  };
  const positionNameStrips = () => selectAll('.sticky').forEach((strip, isRows) => {
    const [corner] = getVisibleCorners(strip.parentNode), offset = isRows ? corner.x : corner.y;
    setVisible(strip, offset > -NAMES_OFFSET - (isRows ? STRIP_HEIGHT : 0));
    strip.setAttribute('transform', isRows ? `translate(${offset + STRIP_HEIGHT} 0) rotate(90)` : `translate(0 ${offset})`);
  });

  // The dialog is one history entry, so that Back closes it. The URL of a page belongs to the page,
  // so only a standalone chart writes its view there.
  const updateHistory = previous => {
    const url = isStandalone ? (current ? `#${hashKey}=${current}` : '#') : location.href;
    if (isEnlarged() ? !previous : false) history.pushState({...history.state, dialog: hashKey}, '', url);
    else if (current || history.state?.dialog !== hashKey) history.replaceState(history.state, '', url);
    else history.back();
  };

  const showView = destination => {
    current = (Math.abs(parseInt(destination)) || 0) % viewCount;
    layouts.forEach(node => selectAll('.view', node).forEach((view, i) => setVisible(view, i == current)));
    selectAll('.tip').forEach(tooltip => setVisible(tooltip, false));
    const hasLegend = !selectAll('.view', layout)[current]?.querySelector('.heatmap');
    selectAll('.legend').forEach(legend => setVisible(legend, hasLegend));
    if (!dialog) return;
    setVisible(dialog, current);
    if (current) centerDialog();
  };

  const navigate = destination => {
    const previous = current, rowLength = Math.sqrt(viewCount - 1);
    const step = {next: 1, previous: viewCount - 1, down: rowLength, up: -rowLength}[destination];
    const panel = (current + step + viewCount - 2) % (viewCount - 1) + 1;  // up and down wrap around a column
    showView(['up', 'down'].includes(destination) ? panel : step ? current + step : destination);
    if (current != previous) try { updateHistory(previous); } catch {}  // some frames forbid it
  };

  const handleActivation = event => {
    const button = event.target.closest?.('[data-go]'), entry = event.target.closest?.('[data-toggle]');
    if (!entry) {
      const destination = isEnlarged() ? (button || !dialog.contains(event.target) ? '0' : '') : button?.dataset.go;
      if (destination) event.stopImmediatePropagation();  // or a tooltip would open over the new view
      return destination ? navigate(destination) : 0;
    }
    const isVisible = entry.getAttribute('aria-pressed') === 'false', group = entry.dataset.toggle;
    selectAll(`[data-toggle=${group}]`).forEach(node => {
      node.setAttribute('aria-pressed', isVisible);
      node.setAttribute('opacity', isVisible ? 1 : 0.35);
    });
    selectAll('.' + group).forEach(element => setVisible(element, isVisible));
  };
  svg.addEventListener('click', handleActivation);
  // A standalone chart handles all key events. On a page, only the focused chart does.
  (isStandalone ? document : svg).addEventListener('keydown', event => {
    const vertical = isEnlarged() ? {ArrowUp: 'up', ArrowDown: 'down'} : {};
    const destination = {ArrowRight: 'next', ArrowLeft: 'previous', Escape: '0', ...vertical}[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (destination) navigate(destination); else if (['Enter', ' '].includes(event.key)) handleActivation(event); else return;
    event.preventDefault();
  });
  // A click elsewhere on the page closes the dialog. A link does that by firing popstate.
  if (dialog) document.addEventListener('click', ({target}) => svg.contains(target) || target.closest('a') || navigate('0'));
  addEventListener('resize', fitLayout);
  if (sheet) {
    buildNameStrip();  // for the columns
    buildNameStrip();  // for the rows
    for (const target of [window, visualViewport]) for (const type of ['scroll', 'resize']) target.addEventListener(type, positionNameStrips, true);
    // If the URL opens the dialog, the page's layout and scroll position are not final until it has loaded.
    addEventListener('load', () => setTimeout(() => current ? centerDialog() : 0));
  }
  addEventListener('popstate', () => dialog || getHashParams().has(hashKey) ? showView(getHashParams().get(hashKey)) : 0);
  selectAll('.control').forEach(element => setVisible(element, true));
  fitLayout();
  showView(getHashParams().get(hashKey));
});
