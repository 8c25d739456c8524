// Mouse, touch and keys on a picture. Places and moves are in pixels of the page.

// `on` has drag(dx, dy, shifts), zoom(factor, x, y) and reset(), and may have tap(x, y).
function watchGestures(stage, on) {
  const pointers = new Map();
  let travelled = 0;
  const placeOf = (event) => {
    const box = stage.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const zoomMiddle = (factor) => on.zoom(factor, stage.clientWidth / 2, stage.clientHeight / 2);

  stage.tabIndex = 0;
  stage.oncontextmenu = (event) => event.preventDefault();
  stage.onpointerdown = (event) => {
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    travelled = 0;
  };
  stage.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) {
      return;
    }
    const [x, y] = placeOf(event);
    pointers.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - before[0], y - before[1]);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const apart = (place) => Math.hypot(place[0] - other[0], place[1] - other[1]) + 1;
      on.zoom(apart([x, y]) / apart(before), x, y);
    }
    const shifts = Boolean(other) || event.shiftKey || event.buttons > 1;
    on.drag((x - before[0]) / pointers.size, (y - before[1]) / pointers.size, shifts);
  };
  stage.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled < 4) {
      on.tap?.(...placeOf(event));
    }
  };
  stage.onpointercancel = (event) => pointers.delete(event.pointerId);
  // The wheel scrolls the page until the picture has been clicked.
  stage.onwheel = (event) => {
    if (document.activeElement === stage || event.ctrlKey) {
      event.preventDefault();
      on.zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 500), ...placeOf(event));
    }
  };
  stage.onpointerleave = () => stage.blur();
  stage.onkeydown = (event) => {
    const move = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }[event.key];
    if (move) {
      event.preventDefault();
      on.drag(...move, event.shiftKey);
    }
  };

  const buttons = add(stage, "div.zoom");
  buttons.onpointerdown = (event) => event.stopPropagation();
  addButton(buttons, "+", () => zoomMiddle(1.4), "Zoom in");
  addButton(buttons, "\u2212", () => zoomMiddle(1 / 1.4), "Zoom out");
  addButton(buttons, "Reset", on.reset, "Back to the first view");
  return buttons;
}
