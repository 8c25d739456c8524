// Names beside their places, kept clear of each other and, where there is room, of the model.

// `anchors` holds each mark's [x, y], and `covered` those of some points of the model.
function drawLabels(context, marks, anchors, covered, width, height) {
  const cell = 10;
  const columns = Math.ceil(width / cell) + 1;
  const costs = new Float32Array(columns * (Math.ceil(height / cell) + 1));
  const isInView = ([x, y]) => x >= 0 && y >= 0 && x <= width && y <= height;
  const forCells = ({ x, y, w, h }, visit) => {
    for (let row = Math.floor(y / cell); row * cell <= y + h; ++row) {
      for (let column = Math.floor(x / cell); column * cell <= x + w; ++column) {
        visit(row * columns + column);
      }
    }
  };
  const taken = 1000;
  covered.filter(isInView).forEach(([x, y]) => forCells({ x, y, w: 0, h: 0 }, (k) => (costs[k] = 15)));
  anchors.filter(isInView).forEach(([x, y]) => forCells({ x, y, w: 0, h: 0 }, (k) => (costs[k] = 100)));

  const placed = [];
  marks.forEach((mark, k) => {
    if (!isInView(anchors[k])) {
      return;
    }
    const [x, y] = anchors[k];
    const text = mark.name.length > 36 ? mark.name.slice(0, 35) + "\u2026" : mark.name;
    const [w, h] = [context.measureText(text).width + 14, 20];
    let best = { cost: taken };
    for (let reach = 16; reach < 220 && reach < best.cost; reach *= 1.35) {
      for (let turn = 0; turn < 16; ++turn) {
        const [dx, dy] = [Math.cos((turn * Math.PI) / 8), -Math.sin((turn * Math.PI) / 8)];
        const box = { x: x + dx * (reach + w / 2) - w / 2, y: y + dy * (reach + h / 2) - h / 2, w, h, cost: reach };
        if (isInView([box.x, box.y]) && isInView([box.x + w, box.y + h])) {
          forCells(box, (at) => (box.cost += costs[at]));
          best = box.cost < best.cost ? box : best;
        }
      }
    }
    context.fillStyle = context.strokeStyle = markColours[mark.kind];
    context.lineWidth = 1;
    context.beginPath();
    context.arc(x, y, mark.kind === "failure" ? 7 : 2.5, 0, 2 * Math.PI);
    context.fill();
    if (best.cost < taken) {
      forCells(best, (at) => (costs[at] = taken));
      context.moveTo(x, y);
      context.lineTo(clamp(x, best.x, best.x + w), clamp(y, best.y, best.y + h));
      context.stroke();
      placed.push({ ...best, text, colour: markColours[mark.kind] });
    }
  });
  for (const { x, y, w, h, text, colour } of placed) {
    context.fillStyle = colour;
    context.beginPath();
    context.roundRect(x, y, w, h, 4);
    context.fill();
    context.fillStyle = "#fff";
    context.fillText(text, x + 7, y + 14);
  }
}
