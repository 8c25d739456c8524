// Numbers as text.

function numberText(value, digits = 3) {
  if (!Number.isFinite(value)) {
    return "\u2013";
  }
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e7)) {
    return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

// With enough digits to tell apart values within `span` of each other.
function numberWithin(value, span) {
  const more = Math.ceil(Math.log10(Math.abs(value) / span));
  return numberText(Math.abs(value) < 1e-9 * span ? 0 : value, 3 + clamp(more || 0, 0, 5));
}

// About `count` round numbers from `low` to `high`.
function roundSteps(low, high, count) {
  const rough = (high - low) / count;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= 0.75 * rough);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 || 0 }, (_, k) => (first + k) * step);
}
