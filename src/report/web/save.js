// Figures as files: a picture as PNG, and a chart as SVG or CSV.

// 20 cm at 300 dots an inch.
const printWidth = 2400;

function saveFile(title, ending, blob) {
  const name = `${document.querySelector("h1").textContent} ${title}`.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 100);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name + ending });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function paintColourBar(context, field, width, top) {
  const [left, length] = [0.2 * width, 0.6 * width];
  const gradient = context.createLinearGradient(left, 0, left + length, 0);
  paletteStops[field.palette].forEach((colour, k, all) => gradient.addColorStop(k / (all.length - 1), colour));
  context.fillStyle = gradient;
  context.fillRect(left, top + 24, length, 16);
  Object.assign(context, { fillStyle: "#1d2733", textAlign: "center", font: "14px sans-serif" });
  context.fillText(fieldTitle(field), width / 2, top + 17);
  for (const tick of colourTicks(field)) {
    const x = left + (length * (tick - field.range[0])) / (field.range[1] - field.range[0]);
    context.fillRect(x - 0.5, top + 40, 1, 4);
    context.fillText(valueText(field, tick), x, top + 59);
  }
}

// `paint(context, sharpness)` draws the picture in the page's pixels. The field's colour bar goes under it.
function savePicture(width, height, field, paint) {
  const sharpness = printWidth / width;
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: printWidth, height: Math.round((height + (field ? 68 : 0)) * sharpness) });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(sharpness, sharpness);
  context.font = "12px sans-serif";
  context.save();
  paint(context, sharpness);
  context.restore();
  if (field) {
    paintColourBar(context, field, width, height);
  }
  canvas.toBlob((blob) => saveFile(field?.name ?? "shape", ".png", blob));
}

// A spreadsheet must not run a name as a formula.
function chartCsv(chart) {
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const curves = chart.curves.filter((curve) => curve.x.length);
  const header = [chart.xLabel, ...curves.map(({ name }) => (chart.unit ? `${name}, ${chart.unit}` : name))];
  const number = (value) => (Number.isFinite(value) ? Number(value.toPrecision(7)) : "");
  const rows = chartRows({ curves }).map((row) => row.map(number));
  return [header.map(cell), ...rows].map((row) => row.join(",") + "\n").join("");
}

// `curves` each have a colour and a dash, and `ranges` are the ends of the two axes.
function chartSvg(chart, curves, ranges) {
  const [left, top, width, height] = [70, 34, 550, 290];
  const node = (parent, tag, attributes, text = "") => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    element.textContent = text;
    return parent?.appendChild(element) ?? element;
  };
  const named = [...new Map(curves.map((curve) => [curve.name, curve])).values()];
  const bottom = top + height + 58 + 18 * Math.ceil(named.length / 3);
  const svg = node(null, "svg", { viewBox: `0 0 640 ${bottom}`, "font-family": "sans-serif", "font-size": 13 });
  const axes = plotAxes(ranges, chart.scale === "logarithmic", { x: left, y: top, w: width, h: height });
  const label = (x, y, anchor, text) => node(svg, "text", { x, y, "text-anchor": anchor }, text);
  const stroke = (parent, d, colour, more = {}) => node(parent, "path", { d, fill: "none", stroke: colour, ...more });
  const look = ({ dash }) => ({ "stroke-width": 1.8, "stroke-dasharray": dash?.join(" ") ?? "none" });

  label(left, top - 14, "start", chart.unit ? `${chart.title}, ${chart.unit}` : chart.title);
  label(left + width / 2, top + height + 38, "middle", chart.xLabel);
  for (const { value, text } of axes.x.ticks) {
    stroke(svg, `M${axes.x.placeOf(value)} ${top}v${height}`, "#dde2e8");
    label(axes.x.placeOf(value), top + height + 18, "middle", text);
  }
  for (const { value, text } of axes.y.ticks) {
    stroke(svg, `M${left} ${axes.y.placeOf(value)}h${width}`, "#dde2e8");
    label(left - 7, axes.y.placeOf(value) + 4, "end", text);
  }
  const plot = node(svg, "svg", { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` });
  for (const curve of curves) {
    stroke(plot, curvePath(curve, axes), curve.colour, look(curve));
  }
  stroke(svg, `M${left} ${top}v${height}h${width}`, "#56616e");
  named.forEach((curve, k) => {
    const [x, y] = [left + (width / 3) * (k % 3), top + height + 58 + 18 * Math.floor(k / 3)];
    stroke(svg, `M${x} ${y - 4}h22`, curve.colour, look(curve));
    label(x + 28, y, "start", curve.name);
  });
  return new XMLSerializer().serializeToString(svg);
}
