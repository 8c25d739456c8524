// Curves and their axes on a canvas. A drag across a range zooms to it, and a double click zooms out.

// `ranges` are the ends of the two axes, and `area` is where they are drawn.
function plotAxes(ranges, isLogarithmic, area) {
  const axis = ([from, to], start, length, logarithmic, pixelsPerTick) => {
    const scaled = logarithmic ? Math.log10 : (value) => value;
    const span = scaled(to) - scaled(from);
    return {
      range: [from, to],
      placeOf: (value) => start + (length * (scaled(value) - scaled(from))) / span,
      valueAt: (place) => {
        const value = scaled(from) + (span * (place - start)) / length;
        return logarithmic ? 10 ** value : value;
      },
      ticks: axisTicks(from, to, logarithmic, Math.abs(length) / pixelsPerTick),
    };
  };
  return {
    area,
    x: axis(ranges[0], area.x, area.w, false, 80),
    y: axis(ranges[1], area.y + area.h, -area.h, isLogarithmic, 42),
  };
}

function axisTicks(from, to, isLogarithmic, count) {
  const [low, high] = extent([from, to].map((end) => (isLogarithmic ? Math.log10(end) : end)));
  if (isLogarithmic && high - low > 1.5) {
    const powers = roundSteps(low, high, Math.min(count, high - low));
    return powers.map((power) => ({ value: 10 ** power, text: power === 0 ? "1" : `1e${power}` }));
  }
  const values = roundSteps(...extent([from, to]), count);
  return values.map((value) => ({ value, text: numberWithin(value, Math.abs(to - from)) }));
}

// As an SVG path, with a gap at each value that cannot be shown.
function curvePath({ x, y }, axes) {
  const points = Array.from(x, (at, k) => [axes.x.placeOf(at), axes.y.placeOf(y[k])]);
  const isKnown = (point) => point?.every(Number.isFinite);
  const moves = points.map((point, k) =>
    isKnown(point) ? (isKnown(points[k - 1]) ? "L" : "M") + point.map((at) => at.toFixed(2)).join(" ") : "",
  );
  return moves.join("");
}

function paintAxes(context, { area, x, y }) {
  const paint = (colour, ...box) => Object.assign(context, { fillStyle: colour }).fillRect(...box.map(Math.round));
  const label = (textAlign, ...what) => Object.assign(context, { fillStyle: "#56616e", textAlign }).fillText(...what);
  context.save();
  for (const { value, text } of x.ticks) {
    paint("#e8ebef", x.placeOf(value), area.y, 1, area.h);
    label("center", text, x.placeOf(value), area.y + area.h + 16);
  }
  for (const { value, text } of y.ticks) {
    paint("#e8ebef", area.x, y.placeOf(value), area.w, 1);
    label("right", text, area.x - 6, y.placeOf(value) + 4);
  }
  paint("#9aa4b0", area.x, area.y, 1, area.h);
  paint("#9aa4b0", area.x, area.y + area.h, area.w, 1);
  context.restore();
}

function paintDot(context, { x, y }, colour, place, radius) {
  context.fillStyle = colour;
  context.beginPath();
  context.arc(x.placeOf(place[0]), y.placeOf(place[1]), radius, 0, 2 * Math.PI);
  context.fill();
}

// `plot` has `samples`, which are the sorted x of all curves, `isLogarithmic`, yRange(), curves() with a colour, a dash
// and a width each, underlay(context, axes) and point(x), and may have `dots` and click(x). Returns redraw() and axes().
function drawPlot(holder, plot) {
  const canvas = add(holder, "canvas");
  const overlay = add(holder, "canvas");
  const margin = 0.012 * (plot.samples.at(-1) - plot.samples[0]);
  const whole = [plot.samples[0] - margin, plot.samples.at(-1) + margin];
  let zoomed = [];
  let pressed = null;

  const axes = () => {
    const area = { x: 72, y: 6, w: Math.max(holder.clientWidth - 92, 80), h: Math.max(holder.clientHeight - 28, 42) };
    return plotAxes([zoomed[0] ?? whole, zoomed[1] ?? plot.yRange()], plot.isLogarithmic, area);
  };
  let drawn = axes();

  function clip(context) {
    context.beginPath();
    context.rect(drawn.area.x, drawn.area.y, drawn.area.w, drawn.area.h);
    context.clip();
    return context;
  }

  function redraw() {
    drawn = axes();
    const context = freshContext(canvas);
    paintAxes(context, drawn);
    plot.underlay(clip(context), drawn);
    for (const curve of plot.curves()) {
      Object.assign(context, { strokeStyle: curve.colour, lineWidth: curve.width, lineJoin: "round" });
      context.setLineDash(curve.dash ?? []);
      context.stroke(new Path2D(curvePath(curve, drawn)));
      if (plot.dots) {
        curve.x.forEach((x, k) => paintDot(context, drawn, curve.colour, [x, curve.y[k]], 2));
      }
    }
  }

  const placeOf = ({ offsetX, offsetY }) => {
    const { x, y, w, h } = drawn.area;
    return [clamp(offsetX, x, x + w), clamp(offsetY, y, y + h)];
  };
  const sampleAt = ([place]) => {
    const at = drawn.x.valueAt(place);
    return plot.samples[cheapest(plot.samples, (x) => Math.abs(x - at))];
  };
  // 0 across, 1 up or down, and -1 if the pointer has hardly moved.
  const wayTo = (place) => {
    const moves = place.map((at, way) => Math.abs(at - pressed[way]));
    return Math.max(...moves) < 8 ? -1 : Number(moves[1] > moves[0]);
  };

  overlay.onpointerdown = (event) => {
    if (event.button === 0) {
      overlay.setPointerCapture(event.pointerId);
      pressed = placeOf(event);
    }
  };
  overlay.onpointermove = (event) => {
    const place = placeOf(event);
    const context = clip(freshContext(overlay));
    const way = pressed ? wayTo(place) : -1;
    if (way >= 0) {
      const box = [0, 0, holder.clientWidth, holder.clientHeight];
      [box[way], box[way + 2]] = [pressed[way], place[way] - pressed[way]];
      Object.assign(context, { fillStyle: "#80808055" }).fillRect(...box);
    }
    const x = sampleAt(place);
    plot.curves().forEach((curve) => paintDot(context, drawn, curve.colour, [x, valueAt(curve, x)], 3.5));
    plot.point(x);
  };
  overlay.onpointerup = (event) => {
    if (!pressed) {
      return;
    }
    const place = placeOf(event);
    const way = wayTo(place);
    if (way < 0) {
      plot.click?.(sampleAt(place));
    } else {
      const ends = extent([pressed[way], place[way]]).map([drawn.x, drawn.y][way].valueAt);
      // Any closer, and round-off would merge the ticks.
      if (Math.abs(ends[1] - ends[0]) > 1e-7 * Math.abs(ends[0])) {
        zoomed[way] = way === 0 ? ends : ends.reverse();
      }
      freshContext(overlay);
      redraw();
    }
    pressed = null;
  };
  overlay.onpointerleave = () => {
    pressed = null;
    freshContext(overlay);
    plot.point(null);
  };
  overlay.ondblclick = () => {
    zoomed = [];
    freshContext(overlay);
    redraw();
  };

  // This also draws it first. Charts that are added later change the width of this one.
  new ResizeObserver(redraw).observe(holder);
  return { redraw, axes: () => drawn };
}
