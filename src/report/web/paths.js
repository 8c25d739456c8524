// Pressure, area and flow along a vessel, and the drop between two sections that the reader picks.

// In mmHg. Pressures are means over a section, so a peak drop is max(p1 - p2), and peak to peak is what a
// catheter reports, max p1 - max p2.
function dropBetween(paths, from, to) {
  const isPhysiological = [from, to].every(({ pressure }, k) => pressure.mean > paths.leastFfrPressures[k]);
  return {
    mean: from.pressure.mean - to.pressure.mean,
    peak: extent(from.excess.map((value, k) => value - to.excess[k]))[1],
    peakToPeak: from.pressure.max - to.pressure.max,
    ffr: isPhysiological ? to.pressure.mean / from.pressure.mean : NaN,
    ...paths.drops.find((drop) => drop.from === from.name && drop.to === to.name),
  };
}

function showDrop(holder, drop, varies) {
  holder.replaceChildren();
  addTile(holder, varies ? "Mean drop" : "Pressure drop", numberText(drop.mean), "mmHg", "Pressure at A less that at B.");
  if (varies) {
    addTile(holder, "Peak drop", numberText(drop.peak), "mmHg", "The largest difference at any instant.");
    addTile(holder, "Peak to peak", numberText(drop.peakToPeak), "mmHg", "Peak at A less peak at B, as by catheter.");
  }
  if (Number.isFinite(drop.ffr)) {
    const about = "Mean pressure at B over that at A. It is a true FFR only if the case sets hyperaemic flow.";
    addTile(holder, "FFR", drop.ffr.toFixed(3), "", about);
  } else {
    addTile(holder, "FFR", "\u2013", "", "It needs physiological pressures, and these are not.");
  }
}

// Lists each station once: under the shown route if it is on it, or else under the first that has it.
function listStations(menu, paths, shown) {
  const listed = new Set();
  const addGroup = (label, stations, textOf) => {
    const group = Object.assign(document.createElement("optgroup"), { label });
    stations.forEach((station, k) => {
      if (!listed.has(station)) {
        listed.add(station);
        add(group, "option", textOf(paths.stations[station], k)).value = station;
      }
    });
    if (group.children.length) {
      menu.append(group);
    }
  };
  menu.replaceChildren();
  const named = [...paths.stations.keys()].filter((k) => paths.stations[k].name);
  addGroup("Openings and named sections", named, (station) => station.name);
  for (const route of shown ? [shown, ...paths.routes] : []) {
    const narrowest = cheapest(route.stations, (station) => paths.stations[station].area);
    const textOf = (_, k) => `${numberText(route.distances[k], 4)} mm along${k === narrowest ? " (narrowest)" : ""}`;
    addGroup(route.name, route.stations, textOf);
  }
}

function routeCharts(paths, route, varies) {
  const curve = (name, read) => ({
    name,
    x: route.distances,
    y: route.stations.map((station) => read(paths.stations[station])),
  });
  const spread = (key) =>
    varies
      ? [curve("mean", (s) => s[key].mean), curve("highest", (s) => s[key].max), curve("lowest", (s) => s[key].min)]
      : [curve(key, (s) => s[key].mean)];
  const xLabel = "Distance from the inlet, mm";
  return [
    { title: "Pressure", unit: "mmHg", xLabel, curves: spread("pressure") },
    { title: "Area of the lumen", unit: "mm\u00b2", xLabel, curves: [curve("area", (s) => s.area)] },
    { title: "Flow", unit: "mL/s", xLabel, curves: spread("flow") },
  ];
}

function drawPaths(figure, paths) {
  const varies = paths.times.length > 1;
  const panel = add(figure, "div.card.wide.picker");
  const menus = add(panel, "div.menus");
  const routeMenu = addMenu(menus, "Path", showRoute);
  const ends = ["From A", "To B"].map((text) => addMenu(menus, text, showPicked));
  const tiles = add(panel, "div.tiles");
  const charts = add(figure, "div.charts");
  const inTime = document.createElement("div");
  let route;
  let plots = [];

  // Where a picked station is along the route, if it is on it or beside one that is.
  function distanceOf(menu) {
    const { centre, radius } = paths.stations[menu.value];
    const away = (station) => Math.hypot(...paths.stations[station].centre.map((x, axis) => x - centre[axis]));
    const nearest = cheapest(route.stations, away);
    return away(route.stations[nearest]) < radius ? route.distances[nearest] : NaN;
  }

  function drawEnds(context, { area, x: along }) {
    ends.forEach((menu, k) => {
      const x = along.placeOf(distanceOf(menu));
      context.fillStyle = markColours.picked;
      context.fillRect(x - 0.5, area.y, 1, area.h);
      context.font = "bold 12px sans-serif";
      context.fillText("AB"[k], x > area.x + area.w - 16 ? x - 13 : x + 4, area.y + area.h / 4);
    });
  }

  function moveNearerEnd(distance) {
    const menu = ends[cheapest(ends, (end) => Math.abs(distanceOf(end) - distance) || 0)];
    menu.value = route.stations[cheapest(route.distances, (along) => Math.abs(along - distance))];
    showPicked();
  }

  function showPicked() {
    const picked = ends.map((menu) => paths.stations[menu.value]);
    showDrop(tiles, dropBetween(paths, ...picked), varies);
    plots.forEach((plot) => plot?.redraw());
    if (varies) {
      const curves = picked.map(({ excess }, k) => ({
        name: "AB"[k],
        x: paths.times,
        y: excess.map((value, at) => value + paths.base[at]),
      }));
      inTime.replaceChildren();
      drawChart(inTime, { title: "Pressure at A and B", unit: "mmHg", xLabel: "Time, s", curves });
    }
    document.dispatchEvent(new CustomEvent("picked", { detail: picked }));
  }

  function showRoute() {
    route = paths.routes[routeMenu.selectedIndex];
    ends.forEach((menu, k) => {
      listStations(menu, paths, route);
      menu.value = route ? route.stations.at(-k) : k;
    });
    charts.replaceChildren();
    const options = { underlay: drawEnds, click: moveNearerEnd, dots: true };
    plots = route ? routeCharts(paths, route, varies).map((c) => drawChart(add(charts, "div"), c, options)) : [];
    if (varies) {
      charts.insertBefore(inTime, charts.children[1] ?? null);
    }
    showPicked();
  }

  paths.routes.forEach(({ name }) => add(routeMenu, "option", name));
  routeMenu.parentElement.hidden = paths.routes.length === 0;
  const hint = paths.routes.length ? ", or click a chart below to move the nearer of A and B" : "";
  const samples = varies ? ` Sections are known at ${paths.times.length} instants, so a sharp peak may be missed.` : "";
  add(panel, "p.about", `Choose any two sections${hint}.${samples}`);
  showRoute();
}
