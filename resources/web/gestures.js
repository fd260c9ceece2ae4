// The mouse, fingers and keys on the map.

function listenToGestures(canvas, camera, { hover, tap, step }) {
  const pointers = new Map();
  const place = (event) => [event.offsetX, event.offsetY];
  const slack = (event) => (event.pointerType === "touch" ? 14 : 3);
  const grip = () => {
    const [one, other = one] = pointers.values();
    return { x: (one[0] + other[0]) / 2, y: (one[1] + other[1]) / 2, span: Math.hypot(one[0] - other[0], one[1] - other[1]) || 1 };
  };
  let isTap = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    isTap = pointers.size === 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return hover(...place(event), slack(event));
    if (isTap && Math.hypot(event.offsetX - last[0], event.offsetY - last[1]) < 2 + slack(event) / 2) return;
    isTap = false;
    hover();
    const before = grip();
    pointers.set(event.pointerId, place(event));
    const after = grip();
    camera.move(after.x - before.x, after.y - before.y, after.span / before.span, before.x, before.y);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && isTap) tap(...place(event), slack(event));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover());
  canvas.addEventListener("dblclick", (event) => camera.move(0, 0, 2, ...place(event)));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      hover();
      // A pinch on a touchpad arrives as a wheel with Ctrl, in smaller steps.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      camera.move(0, 0, 2 ** (-clamp(pixels, -200, 200) / 300), ...place(event));
    },
    { passive: false },
  );

  const keys = {
    ArrowLeft: () => camera.move(60, 0),
    ArrowRight: () => camera.move(-60, 0),
    ArrowUp: () => camera.move(0, 60),
    ArrowDown: () => camera.move(0, -60),
    "+": () => camera.move(0, 0, Math.SQRT2),
    "=": () => camera.move(0, 0, Math.SQRT2),
    "-": () => camera.move(0, 0, Math.SQRT1_2),
    0: () => camera.fit(),
    n: () => step(1),
    p: () => step(-1),
  };
  canvas.addEventListener("keydown", (event) => {
    const act = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    hover();
    act();
  });
  byId("closer").onclick = keys["+"];
  byId("farther").onclick = keys["-"];
  byId("fit").onclick = keys[0];
}
