// A histogram's tooltip, and its switch between shares and counts. As in chart.js, no less-than
// sign or ampersand may appear here.
document.querySelectorAll('svg.dslr:not([data-has-switch]):has(.bins)').forEach(svg => {
  svg.setAttribute('data-has-switch', '');
  const selectAll = (selector, root = svg) => [...root.querySelectorAll(selector)];
  const features = selectAll('.bins').map(({dataset}) => ({name: dataset.name, edges: JSON.parse(dataset.edges), counts: JSON.parse(dataset.counts)}));
  const findFeature = group => features.find(({name}) => name == group.dataset.histogram);
  const listCoordinates = (path, command) => path.getAttribute('d').split(command).slice(1).map(parseFloat);
  const getClassLabel = k => svg.querySelector(`[data-toggle=c${k}] text`)?.firstChild.data.replace(/, [\d,]+ rows?$/, ': ') ?? '';
  const [meaning] = selectAll('[id$=switch] text'), sharesMeaning = meaning.textContent;
  const action = createElement('text', {x: 218, y: 20, 'font-size': 13, 'text-anchor': 'middle'}, 'Show counts');
  meaning.after(createElement('rect', {x: 168, y: 1, width: 100, height: 29, rx: 6, ...getBoxColors(svg)}), action);
  let showsCounts = false;

  // The bar with the largest count gets the height of the bar with the largest share, as on the axes.
  const buildCountPaths = (paths, counts) => {
    const heights = paths.flatMap(path => listCoordinates(path, 'V'));
    const bottom = heights.at(-1), top = heights.reduce((a, b) => Math.min(a, b), bottom);
    const maxCount = Math.max(...counts.map(row => Math.max(...row)));
    return paths.map(path => {
      const remaining = [...counts[path.getAttribute('class').slice(1)], 0];
      return path.getAttribute('d').replace(/V[^H]+/g, () => 'V' + (bottom - (bottom - top) * remaining.shift() / maxCount));
    });
  };

  const toggleCounts = () => {
    showsCounts = !showsCounts;
    for (const axis of selectAll('.counts')) {
      setVisible(axis, showsCounts);
      setVisible(axis.previousElementSibling, !showsCounts);
    }
    meaning.textContent = showsCounts ? 'Heights are row counts.' : sharesMeaning;
    action.textContent = showsCounts ? 'Show shares' : 'Show counts';
    for (const group of selectAll('[data-histogram]')) {
      const paths = selectAll('path', group);
      const next = group.alternatePaths ?? buildCountPaths(paths, findFeature(group).counts);
      group.alternatePaths = paths.map(path => path.getAttribute('d'));
      paths.forEach((path, i) => path.setAttribute('d', next[i]));
    }
  };

  const handlePointer = ({target, clientX, clientY}) => {
    const [i, j] = target.dataset.plot?.split(' ') ?? [];
    const isDiagonal = i ? i == j : false;  // of a pair plot, whose histograms are definitions
    const plot = isDiagonal ? target : target.closest('.histogram');
    if (!plot?.getBoundingClientRect().width) return;
    const group = isDiagonal ? selectAll('[data-histogram]')[i] : plot.querySelector('[data-histogram]');
    const {name, edges, counts} = findFeature(group), path = group.querySelector('path');
    const position = toLocalPoint(plot, clientX, clientY), hidden = listHiddenClasses(svg);
    const bin = path ? listCoordinates(path, 'H').findIndex(right => right > position.x) : -1;
    if (0 > bin) return;
    const classLines = counts.flatMap((row, k) => {
      const total = row.reduce((sum, n) => sum + n);
      return hidden.includes(k) || !row[bin] ? [] : `${getClassLabel(k)}${row[bin].toLocaleString('en')} of ${formatRowCount(total)} (${formatPercent(row[bin], total)})`;
    });
    const decimals = Math.min(100, Math.max(1, 2 - Math.floor(Math.log10(edges[1] - edges[0]))));
    const range = `${name}: ${edges.slice(bin, bin + 2).map(edge => +edge.toFixed(decimals)).join(' to ')}`;
    showTooltip(svg, [range, ...truncateLines(classLines.length ? classLines : ['0 rows'])], {x: clientX, y: clientY});
  };
  svg.addEventListener('mousemove', handlePointer);
  svg.addEventListener('click', event => event.target.closest('.switch') ? toggleCounts() : handlePointer(event));
  svg.addEventListener('keydown', ({key, target}) => {
    if (target.closest('.switch')) if (['Enter', ' '].includes(key)) toggleCounts();
  });
});
