// The objects of a 3D view. The camera is orthographic and looks along -z, and the light comes from beside it.

const shading = `
  uniform sampler2D palette;
  uniform float coloured;
  varying float share;
  vec3 shaded(vec3 normal) {
    vec3 colour = texture2D(palette, vec2(mix(0.002, 0.998, clamp(share, 0.0, 1.0)), 0.5)).rgb;
    vec3 light = normalize(vec3(-0.3, 0.45, 1.0));
    float gleam = pow(max(dot(normal, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0), 50.0);
    return mix(vec3(0.88, 0.78, 0.76), colour, coloured) * (0.52 + 0.5 * max(dot(normal, light), 0.0)) + 0.12 * gleam;
  }`;

// A mesh whose vertices each have a `share` of the colour scale.
function colouredMesh(geometry, vertexShader, fragmentShader, uniforms) {
  const palette = new THREE.DataTexture(new Uint8Array(1024), 256, 1);
  const shares = new THREE.BufferAttribute(new Float32Array(geometry.attributes.position.count), 1);
  geometry.setAttribute("vertexShare", shares);
  const material = new THREE.ShaderMaterial({
    uniforms: { palette: { value: palette }, coloured: { value: 0 }, ...uniforms },
    vertexShader: "attribute float vertexShare; varying float share;" + vertexShader,
    fragmentShader: shading + fragmentShader,
    side: THREE.DoubleSide,
  });
  const mesh = new THREE.Mesh(geometry, material);
  mesh.colourBy = (field) => {
    material.uniforms.coloured.value = field ? 1 : 0;
    if (field) {
      const [low, high] = field.range;
      const copies = shares.count / field.values.length;
      shares.array.set(shares.array.map((_, k) => (field.values[Math.floor(k / copies)] - low) / (high - low) || 0));
      palette.image.data.set(paletteBytes(field.palette));
      shares.needsUpdate = palette.needsUpdate = true;
    }
  };
  return mesh;
}

function wallModel({ points, triangles }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(points, 3));
  geometry.setIndex(new THREE.BufferAttribute(triangles, 1));
  geometry.computeVertexNormals();
  const mesh = colouredMesh(
    geometry,
    `varying vec3 facing;
    void main() {
      share = vertexShare;
      facing = normalMatrix * normal;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
    `uniform float glassy;
    varying vec3 facing;
    void main() {
      vec3 normal = normalize(facing.z < 0.0 ? -facing : facing);
      vec4 glass = vec4(0.35, 0.42, 0.5, 0.04 + 0.5 * pow(1.0 - normal.z, 2.5));
      gl_FragColor = mix(vec4(shaded(normal), 1.0), glass, glassy);
    }`,
    { glassy: { value: 0 } },
  );
  mesh.setGlassy = (isGlassy) => {
    mesh.material.uniforms.glassy.value = Number(isGlassy);
    Object.assign(mesh.material, { transparent: isGlassy, depthWrite: !isGlassy });
  };
  return mesh;
}

// Ribbons that always face the camera, shaded as tubes. WebGL's own lines are only a pixel wide.
function streamlineModel(lines) {
  const [positions, tangents, sides, indices] = [[], [], [], []];
  for (const line of lines) {
    for (let k = 0; k < line.length; k += 3) {
      const [before, after] = [Math.max(k - 3, 0), Math.min(k + 3, line.length - 3)];
      if (k > 0) {
        indices.push(...[-2, -1, 0, -1, 1, 0].map((offset) => sides.length + offset));
      }
      for (const side of [-1, 1]) {
        positions.push(line[k], line[k + 1], line[k + 2]);
        tangents.push(...[0, 1, 2].map((axis) => line[after + axis] - line[before + axis]));
        sides.push(side);
      }
    }
  }
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
  geometry.setAttribute("along", new THREE.Float32BufferAttribute(tangents, 3));
  geometry.setAttribute("side", new THREE.Float32BufferAttribute(sides, 1));
  geometry.setIndex(indices);
  return colouredMesh(
    geometry,
    `uniform float halfWidth;
    attribute vec3 along;
    attribute float side;
    varying vec2 across;
    void main() {
      share = vertexShare;
      vec2 ahead = (normalMatrix * along).xy;
      across = side * vec2(-ahead.y, ahead.x) / max(length(ahead), 1e-18);
      gl_Position = projectionMatrix * (modelViewMatrix * vec4(position, 1.0) + vec4(across * halfWidth, 0.0, 0.0));
    }`,
    `varying vec2 across;
    void main() {
      gl_FragColor = vec4(shaded(vec3(across, sqrt(max(1.0 - dot(across, across), 0.0)))), 1.0);
    }`,
    { halfWidth: { value: 0 } },
  );
}

// A cap for a mark with a rim, and a ring for one with a radius.
function markModel({ kind, centre, normal, radius, rim = [] }) {
  const material = new THREE.MeshBasicMaterial({ color: markColours[kind], side: THREE.DoubleSide });
  const [middle, axis] = [centre, normal].map((vector) => new THREE.Vector3(...vector));
  if (rim.length > 0) {
    const count = rim.length / 3;
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute([...rim, ...centre], 3));
    geometry.setIndex(Array.from({ length: count }, (_, k) => [k, (k + 1) % count, count]).flat());
    // A surface may have caps of its own in the same place.
    return new THREE.Mesh(geometry, Object.assign(material, { polygonOffset: true, polygonOffsetFactor: -2 }));
  }
  if (!(radius > 0)) {
    return new THREE.Group();
  }
  const ring = new THREE.Mesh(new THREE.TorusBufferGeometry(1.12 * radius, 0.04 * radius, 8, 48), material);
  ring.position.copy(middle);
  ring.quaternion.setFromUnitVectors(new THREE.Vector3(0, 0, 1), axis);
  return ring;
}
