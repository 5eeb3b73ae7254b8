// The tooltip of a chart of rows. As in chart.js, no less-than sign or ampersand may appear here.
document.querySelectorAll('svg.dslr:not([data-tips]) metadata').forEach(metadata => {
  const svg = metadata.parentNode, rows = JSON.parse(metadata.textContent);
  svg.setAttribute('data-tips', '');
  const markerCache = {};

  // The markers and boxes of feature i against feature j, with their positions and tooltip lines.
  const listMarkers = (i, j) => {
    const x = rows.features[i], y = rows.features[j], isTransposed = !rows.boxes[`${i} ${j}`];
    const counts = (rows.boxes[isTransposed ? `${j} ${i}` : `${i} ${j}`] || [])
      .map(([cells, sizes]) => Object.fromEntries(cells.map((cell, n) => [cell, sizes[n]])));
    const cells = rows.gridSize / rows.binWidth;
    const getCellIndex = (column, row) => isTransposed ? row * cells + column : column * cells + row;
    const shared = new Set(counts.flatMap(Object.keys).map(Number));
    const formatClass = k => rows.classes[k] ? `${rows.target}: ${rows.classes[k]}` : '';
    const formatRange = (feature, bin) => `${feature.name}: ${[...new Set(feature.ranges[bin].split(','))].join(' to ')}`;
    const getRowCell = row => 0 > Math.min(x.positions[row], y.positions[row]) ? -1  // a missing value
      : getCellIndex(Math.floor(x.positions[row] / rows.binWidth), Math.floor(y.positions[row] / rows.binWidth));
    const rowCells = rows.rowClasses.map((_, row) => getRowCell(row));

    const boxes = [...shared].map(cell => {
      const bins = [Math.floor(cell / cells), cell % cells];
      const [column, row] = isTransposed ? bins.reverse() : bins;
      const listNames = k => counts[k][cell] > rows.maxNamedRows ? []
        : rows.rowNames.filter((_, n) => rowCells[n] == cell ? rows.rowClasses[n] == k : false);
      const getLines = visibleClasses => {
        const total = visibleClasses.reduce((sum, k) => sum + counts[k][cell], 0);
        const classLines = visibleClasses.flatMap(k => [
          formatClass(k) ? `${formatClass(k)} in ${formatRowCount(counts[k][cell])} (${formatPercent(counts[k][cell], total)})` : '',
          ...listNames(k).map(name => '– ' + name),
        ]);
        return [formatRowCount(total), ...truncateLines(classLines), formatRange(x, column), formatRange(y, row)];
      };
      return {gridX: x.centers[column], gridY: y.centers[row], classIndices: [...counts.keys()].filter(k => counts[k][cell]), getLines};
    });
    const singletons = rows.rowClasses.flatMap((k, row) => {
      if (0 > rowCells[row] || shared.has(rowCells[row])) return [];
      const getLines = () => [rows.rowNames[row], formatClass(k), `${x.name}: ${x.values.split(',')[row]}`, `${y.name}: ${y.values.split(',')[row]}`];
      return [{gridX: x.positions[row], gridY: y.positions[row], classIndices: [k], getLines}];
    });
    return i == j ? [] : [...boxes, ...singletons];
  };

  const handlePointer = ({target, clientX, clientY}) => {
    const plot = target.closest?.('[data-plot]');
    if (!plot?.getBoundingClientRect().width) return;  // a click may just have closed it
    const markers = markerCache[plot.dataset.plot] ??= listMarkers(...plot.dataset.plot.split(' '));
    const position = toLocalPoint(plot, clientX, clientY), hidden = listHiddenClasses(svg);
    const distances = markers.map(({gridX, gridY, classIndices}) => classIndices.every(k => hidden.includes(k))
      ? Infinity : Math.hypot(gridX - position.x, rows.gridSize - gridY - position.y));
    const minDistance = Math.min(...distances), marker = markers[distances.indexOf(minDistance)];
    if (minDistance > rows.gridSize / 20) return;
    const lines = marker.getLines(marker.classIndices.filter(k => !hidden.includes(k)));
    showTooltip(svg, lines.filter(Boolean), new DOMPoint(marker.gridX, rows.gridSize - marker.gridY).matrixTransform(plot.getScreenCTM()));
  };
  svg.addEventListener('click', handlePointer);
  svg.addEventListener('mousemove', handlePointer);
});
