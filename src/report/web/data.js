// Reads what figure_json.cpp writes. JSON has null for NaN.

function readFigure(json) {
  const bytes = (text) => {
    const letters = atob(text);
    return new Uint8Array(letters.length).map((_, k) => letters.charCodeAt(k)).buffer;
  };
  return JSON.parse(json, (_, value) => {
    if (value?.f32 !== undefined) {
      return new Float32Array(bytes(value.f32));
    }
    if (value?.u32 !== undefined) {
      return new Uint32Array(bytes(value.u32));
    }
    if (value?.u16 !== undefined) {
      const codes = new Float64Array(new Uint16Array(bytes(value.u16)));
      return codes.map((code) => (code === 0xffff ? NaN : value.low + code * value.step));
    }
    return value ?? NaN;
  });
}

// The smallest and the largest finite value.
function extent(values, [low, high] = [Infinity, -Infinity]) {
  for (const value of values) {
    if (Number.isFinite(value)) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

// The index of the item whose cost is least.
function cheapest(items, cost) {
  const costs = Array.from(items, cost);
  return costs.indexOf(extent(costs)[0]);
}
