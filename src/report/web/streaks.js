// Evenly spaced streamlines over a picture: each stops where it comes close to an earlier one.

// Lines of [x, y] in the raster's pixels, about `gap` apart, each running with the flow.
function traceStreaks(raster, velocity, view, gap) {
  const cell = gap / 3;
  const columns = Math.ceil(raster.width / cell) + 2;
  const owners = new Int32Array(columns * (Math.ceil(raster.height / cell) + 2));
  const cellOf = (x, y) => (Math.floor(y / cell) + 1) * columns + Math.floor(x / cell) + 1;
  // The velocity comes in 16 bits, so a direction means nothing where the fluid is nearly still.
  const still = 2e-4 * Math.max(...velocity.flatMap((part) => extent(part).map(Math.abs)));
  const heading = (x, y, length) => {
    const [u, v] = velocity.map((part) => raster.at(part, x, y));
    const scale = Math.hypot(u, v) > still ? length / Math.hypot(u * view.sx, v * view.sy) : NaN;
    return [u * view.sx * scale, v * view.sy * scale];
  };

  let owner = 0;
  const follow = (x, y, step) => {
    const points = [];
    for (let last = cellOf(x, y); points.length < 3000; ) {
      const [dx, dy] = heading(x, y, step / 2);
      const [fullX, fullY] = heading(x + dx, y + dy, step);
      [x, y] = [x + fullX, y + fullY];
      const here = cellOf(x, y);
      if (!(dx * fullX + dy * fullY > 0)) {
        break;
      }
      points.push([x, y]);
      if (here !== last && owners[here] !== 0) {
        break;
      }
      owners[here] = owner;
      last = here;
    }
    return points;
  };

  const lines = [];
  const around = [-1, 0, 1].flatMap((row) => [-1, 0, 1].map((column) => row * columns + column));
  for (let x = gap / 2; x < raster.width; x += gap) {
    for (let y = gap / 2; y < raster.height; y += gap) {
      if (around.every((offset) => owners[cellOf(x, y) + offset] === 0)) {
        ++owner;
        const ahead = follow(x, y, 2);
        lines.push([...follow(x, y, -2).reverse(), [x, y], ...ahead]);
      }
    }
  }
  return lines.filter((line) => line.length > gap);
}

function strokeStreaks(context, lines, scale) {
  context.beginPath();
  for (const line of lines) {
    line.forEach(([x, y], k) => context[k ? "lineTo" : "moveTo"](x * scale, y * scale));
    const [tail, tip] = [-1, 1].map((k) => line[(line.length >> 1) + k].map((value) => value * scale));
    const back = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
    context.moveTo(tip[0] + 6 * Math.cos(back - 0.5), tip[1] + 6 * Math.sin(back - 0.5));
    context.lineTo(...tip);
    context.lineTo(tip[0] + 6 * Math.cos(back + 0.5), tip[1] + 6 * Math.sin(back + 0.5));
  }
  for (const [colour, width] of [["#ffffff55", 2.2], ["#10182899", 0.8]]) {
    Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
  }
}
