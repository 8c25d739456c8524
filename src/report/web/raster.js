// Finds the triangle of a picture's grid under each pixel, so that any field can be read there. It needs no
// WebGL.

class Raster {
  // `view` takes the picture's coordinates to pixels: x to x0 + x * sx, and likewise y.
  constructor(picture, view, width, height) {
    Object.assign(this, { width, height, fluid: picture.velocity[0] });
    this.nodes = new Int32Array(3 * width * height);
    this.weights = new Float32Array(3 * width * height);
    this.px = new Float64Array(this.fluid.length);
    this.py = new Float64Array(this.fluid.length);
    let first = 0;
    for (const { ni, nj, x, y } of picture.sheets) {
      const isRectilinear = x.length < ni * nj;
      for (let k = 0; k < ni * nj; ++k) {
        this.px[first + k] = view.x0 + view.sx * x[isRectilinear ? k % ni : k];
        this.py[first + k] = view.y0 + view.sy * y[isRectilinear ? Math.floor(k / ni) : k];
      }
      for (let j = 0; j + 1 < nj; ++j) {
        for (let k = first + j * ni; k + 1 < first + (j + 1) * ni; ++k) {
          this.addCell(k, k + 1, k + ni + 1, k + ni);
        }
      }
      first += ni * nj;
    }
  }

  // The diagonal runs along a solid's edge, if one crosses the cell.
  addCell(a, b, c, d) {
    if (Number.isNaN(this.fluid[a]) === Number.isNaN(this.fluid[c])) {
      this.addTriangle(a, b, c);
      this.addTriangle(a, c, d);
    } else {
      this.addTriangle(a, b, d);
      this.addTriangle(b, c, d);
    }
  }

  // A solid begins half way between its nodes and the fluid's.
  addTriangle(a, b, c) {
    const { px, py, fluid, nodes, weights } = this;
    const left = Math.max(Math.ceil(Math.min(px[a], px[b], px[c]) - 0.5), 0);
    const right = Math.min(Math.max(px[a], px[b], px[c]) - 0.5, this.width - 1);
    const top = Math.max(Math.ceil(Math.min(py[a], py[b], py[c]) - 0.5), 0);
    const bottom = Math.min(Math.max(py[a], py[b], py[c]) - 0.5, this.height - 1);
    const area = (px[b] - px[a]) * (py[c] - py[a]) - (px[c] - px[a]) * (py[b] - py[a]);
    for (let y = top; y <= bottom; ++y) {
      for (let x = left; x <= right; ++x) {
        const dx = x + 0.5 - px[a];
        const dy = y + 0.5 - py[a];
        const toB = (dx * (py[c] - py[a]) - dy * (px[c] - px[a])) / area;
        const toC = (dy * (px[b] - px[a]) - dx * (py[b] - py[a])) / area;
        if (toB >= -1e-6 && toC >= -1e-6 && toB + toC <= 1 + 1e-6) {
          const at = 3 * (y * this.width + x);
          const wa = Number.isNaN(fluid[a]) ? 0 : 1 - toB - toC;
          const wb = Number.isNaN(fluid[b]) ? 0 : toB;
          const wc = Number.isNaN(fluid[c]) ? 0 : toC;
          const scale = wa + wb + wc < 0.5 ? 0 : 1 / (wa + wb + wc);
          nodes[at] = a;
          nodes[at + 1] = b;
          nodes[at + 2] = c;
          weights[at] = wa * scale;
          weights[at + 1] = wb * scale;
          weights[at + 2] = wc * scale;
        }
      }
    }
  }

  // NaN where there is no fluid.
  inPixel(values, pixel) {
    let sum = NaN;
    for (let at = 3 * pixel; at < 3 * pixel + 3; ++at) {
      if (this.weights[at] !== 0) {
        sum = (sum || 0) + this.weights[at] * values[this.nodes[at]];
      }
    }
    return sum;
  }

  at(values, x, y) {
    const isInside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return isInside ? this.inPixel(values, Math.floor(y) * this.width + Math.floor(x)) : NaN;
  }

  everywhere(values) {
    return new Float64Array(this.width * this.height).map((_, pixel) => this.inPixel(values, pixel));
  }
}

// A canvas of the values in each pixel. Without a field, the fluid has one colour.
function paintRaster({ width, height }, values, field, hasContours) {
  const image = new ImageData(width, height);
  const palette = field ? paletteBytes(field.palette) : [190, 215, 240];
  const [low, high] = field?.range ?? [0, Infinity];
  // Contours lie between round shares of the range, so noise about a uniform value draws none.
  const band = (pixel) => Math.round(clamp((values[pixel] - low) / (high - low), 0, 1) * 24);
  values.forEach((value, pixel) => {
    if (!Number.isNaN(value)) {
      const colour = 4 * Math.round(255 * clamp((value - low) / (high - low), 0, 1));
      const differs = (other) => Math.abs(band(pixel) - band(other)) > 0;
      const isEdge = hasContours && ((pixel % width > 0 && differs(pixel - 1)) || differs(pixel - width));
      for (let part = 0; part < 3; ++part) {
        image.data[4 * pixel + part] = palette[colour + part] * (isEdge ? 0.72 : 1);
      }
      image.data[4 * pixel + 3] = 255;
    }
  });
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
