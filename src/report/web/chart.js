// A line chart, with its legend and the values under the pointer.

const curveColours = ["#2456a6", "#d1492e", "#12805c", "#e09a1a", "#7d4bb5", "#1d9fb8", "#c2458f", "#6b7480"];
const curveDashes = [null, [7, 3], [2, 3], [9, 3, 2, 3]];

function valueAt({ x, y }, at) {
  const next = x.findIndex((value) => value >= at);
  if (next <= 0 || x[next] === at) {
    return x[next] === at ? y[next] : NaN;
  }
  return y[next - 1] + ((y[next] - y[next - 1]) * (at - x[next - 1])) / (x[next] - x[next - 1]);
}

function chartRows(chart) {
  const rows = new Map();
  chart.curves.forEach((curve, column) => {
    curve.x.forEach((x, k) => {
      if (!rows.has(x)) {
        rows.set(x, [x, ...chart.curves.map(() => null)]);
      }
      rows.get(x)[column + 1] = curve.y[k];
    });
  });
  return [...rows.values()].filter((row) => Number.isFinite(row[0])).sort((a, b) => a[0] - b[0]);
}

function chartRange(chart, curves) {
  const counts = (x, y) => !(x < chart.fittedFrom) && (chart.scale !== "logarithmic" || y > 0);
  const [low, high] = extent(curves.flatMap(({ x, y }) => [...y.filter((value, k) => counts(x[k], value))]));
  if (!(high >= low)) {
    return [0.1, 1];
  }
  if (chart.scale === "logarithmic") {
    return [low / 2, high * 2];
  }
  // Round-off must not fill the axis.
  const margin = Math.max(0.06 * (high - low), 1e-3 * Math.abs(high)) || 1;
  return chart.scale === "reversed" ? [high + margin, low - margin] : [low - margin, high + margin];
}

// `options` may have drawPlot's `underlay`, `dots` and `click`. Returns the plot, if there is anything to draw.
function drawChart(figure, chart, options = {}) {
  figure.classList.add("card", "chart");
  add(figure, "h3", chart.unit ? `${chart.title}, ${chart.unit}` : chart.title);
  const samples = chartRows(chart).map(([x]) => x);
  if (samples.length < 2) {
    add(figure, "p.about", "There are too few samples to draw.");
    return null;
  }
  const holder = add(figure, "div.plot");
  const xLabel = add(figure, "p.x-label", chart.xLabel);
  const legend = add(figure, "div.legend");
  add(figure, "p.about", chart.about ?? "");

  // A curve without samples only holds its colour, so that a name has the same one in all charts.
  const holders = [...new Set(chart.curves.map((curve) => curve.name))];
  const names = holders.filter((name) => chart.curves.some((curve) => curve.name === name && curve.x.length));
  const hidden = new Set();
  const colourOf = (name) => curveColours[holders.indexOf(name) % curveColours.length];
  const dashOf = (name) => curveDashes[Math.floor(holders.indexOf(name) / curveColours.length) % curveDashes.length];
  let stressed = null;
  const lookOf = (name) => ({ colour: colourOf(name), dash: dashOf(name), width: name === stressed ? 3.5 : 1.8 });
  const curves = () =>
    chart.curves
      .filter(({ name, x }) => x.length && !hidden.has(name))
      .map((curve) => ({ ...curve, ...lookOf(curve.name) }));
  const stress = (name) => {
    stressed = name;
    plot.redraw();
  };

  const readings = names.map((name) => {
    const entry = addButton(legend, "", null, "Click to hide or show");
    add(entry, "i").style.borderTop = `3px ${dashOf(name) ? "dashed" : "solid"} ${colourOf(name)}`;
    entry.append(name);
    entry.onpointerenter = () => stress(name);
    entry.onpointerleave = () => stress(null);
    entry.onclick = () => {
      if (!hidden.delete(name) && hidden.size + 1 < names.length) {
        hidden.add(name);
      }
      entry.classList.toggle("off", hidden.has(name));
      stress(null);
    };
    return add(entry, "b");
  });
  const read = (at) => {
    const span = ([from, to]) => Math.abs(to - from);
    xLabel.textContent = chart.xLabel + (at === null ? "" : `: ${numberWithin(at, span(plot.axes().x.range))}`);
    names.forEach((name, k) => {
      const found = chart.curves.filter((curve) => curve.name === name).map((curve) => valueAt(curve, at));
      const value = found.find(Number.isFinite);
      const within = chart.scale === "logarithmic" ? value : span(plot.axes().y.range);
      readings[k].textContent = at === null ? "" : numberWithin(value, within);
    });
  };

  const plot = drawPlot(holder, {
    samples,
    curves,
    isLogarithmic: chart.scale === "logarithmic",
    yRange: () => chartRange(chart, curves()),
    point: read,
    underlay: (context, { area, x }) => {
      if (chart.shaded) {
        const [from, to] = chart.shaded.map((at) => clamp(x.placeOf(at), area.x, area.x + area.w));
        context.fillStyle = "#2456a614";
        context.fillRect(from, area.y, to - from, area.h);
      }
    },
    ...options,
  });
  const save = add(figure, "div.zoom");
  const svg = () => {
    const { x, y } = plot.axes();
    return new Blob([chartSvg(chart, curves(), [x.range, y.range])], { type: "image/svg+xml" });
  };
  const csv = () => new Blob([chartCsv(chart)], { type: "text/csv" });
  addButton(save, "SVG", () => saveFile(chart.title, ".svg", svg()), "Save the chart as a drawing");
  addButton(save, "CSV", () => saveFile(chart.title, ".csv", csv()), "Save the chart's numbers");
  return plot;
}
