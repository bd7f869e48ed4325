// Learning curves: one line for each ticked run of the chosen corpus.
if (document.getElementById("chart")) {
  const curves = JSON.parse(document.getElementById("curves-data").textContent);
  const [corpus, loss, chart, readout, legend] = ["curve-corpus", "loss", "chart", "readout", "legend"].map(
    (id) => document.getElementById(id),
  );
  const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];
  const MARGIN = { left: 52, right: 24, top: 12, bottom: 42 };
  // What is drawn, the updates at which it has points, and which of those is being read.
  let [lines, updates, x, place] = [[], [], null, 0];

  const shape = (parent, name, attributes, text = "") => {
    const node = parent.appendChild(document.createElementNS(chart.namespaceURI, name));
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    node.textContent = text;
    return node;
  };

  // Runs of one system share its colour, and differ in their dashes.
  const pen = (run) => {
    const alike = curves[corpus.value].filter((each) => each.colour === run.colour);
    return { stroke: run.colour, "stroke-dasharray": DASHES[alike.indexOf(run) % DASHES.length] };
  };

  // Round ticks that enclose the values, and the map from a value to its pixel.
  const axis = (values, from, to, wanted) => {
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const rough = (most - least || Math.abs(most) || 1) / wanted;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
    const first = Math.floor(least / step);
    const steps = Math.max(1, Math.ceil(most / step) - first);
    return {
      ticks: Array.from({ length: steps + 1 }, (_, tick) => (first + tick) * step),
      at: (value) => from + ((value / step - first) / steps) * (to - from),
    };
  };

  const tickText = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 }).format;

  const draw = () => {
    chart.replaceChildren();
    const boxes = legend.querySelectorAll("input");
    lines = curves[corpus.value]
      .map((run, number) => ({ run, number, points: run.losses[loss.value] ?? [] }))
      .filter(({ number, points }) => boxes[number].checked && points.length);
    const all = lines.flatMap((line) => line.points);
    updates = [...new Set(all.map(([update]) => update))].sort((a, b) => a - b);
    readout.replaceChildren();
    if (!all.length) {
      shape(chart, "text", { x: MARGIN.left, y: 40 }, "No ticked run has this loss.");
      return;
    }
    const [right, bottom] = [chart.clientWidth - MARGIN.right, chart.clientHeight - MARGIN.bottom];
    x = axis([0, ...all.map(([update]) => update)], MARGIN.left, right, right / 120);
    const y = axis(all.map(([, value]) => value), bottom, MARGIN.top, 6);
    for (const tick of y.ticks) {
      shape(chart, "line", { x1: MARGIN.left, x2: right, y1: y.at(tick), y2: y.at(tick) });
      const place = { x: MARGIN.left - 8, y: y.at(tick) + 4, "text-anchor": "end" };
      shape(chart, "text", place, tickText(tick));
    }
    for (const tick of x.ticks) {
      const place = { x: x.at(tick), y: bottom + 18, "text-anchor": "middle" };
      shape(chart, "text", place, tickText(tick));
    }
    const middle = (MARGIN.left + right) / 2;
    shape(chart, "text", { x: middle, y: bottom + 38, "text-anchor": "middle" }, "Updates");
    for (const { run, points } of lines) {
      const pixels = points.map(([update, value]) => [x.at(update), y.at(value)]);
      shape(shape(chart, "polyline", { points: pixels.join(" "), ...pen(run) }), "title", {}, run.label);
      const [cx, cy] = pixels.at(-1);
      shape(chart, "circle", { cx, cy, r: 3.5, fill: run.colour });
    }
    shape(chart, "line", { id: "cursor", y1: MARGIN.top, y2: bottom });
    read(updates.length - 1);
  };

  const nearest = (values, distance) => values.reduce((a, b) => (distance(b) < distance(a) ? b : a));

  // Give each line's loss at its point nearest to an update.
  const read = (number) => {
    if (!updates.length) return;
    place = Math.max(0, Math.min(number, updates.length - 1));
    for (const end of ["x1", "x2"]) chart.querySelector("#cursor").setAttribute(end, x.at(updates[place]));
    const values = lines.map(({ run, points }) => {
      const [update, value] = nearest(points, ([own]) => Math.abs(own - updates[place]));
      const entry = element("span", { className: "system" }, `${run.label}: ${value} at ${update}`);
      entry.style.setProperty("--colour", run.colour);
      return entry;
    });
    readout.replaceChildren(...values);
  };

  const showCorpus = () => {
    const runs = curves[corpus.value];
    const names = new Set(runs.flatMap((run) => Object.keys(run.losses)));
    loss.replaceChildren(...[...names].map((name) => new Option(name)));
    legend.replaceChildren();
    runs.forEach((run) => {
      const label = legend.appendChild(document.createElement("label"));
      const box = label.appendChild(document.createElement("input"));
      Object.assign(box, { type: "checkbox", checked: run.shown });
      shape(shape(label, "svg", {}), "line", { x1: 0, x2: 28, y1: 5, y2: 5, ...pen(run) });
      label.append(run.label);
    });
    draw();
  };

  corpus.addEventListener("change", showCorpus);
  loss.addEventListener("change", draw);
  legend.addEventListener("change", draw);
  addEventListener("resize", draw);
  chart.addEventListener("pointermove", ({ clientX }) => {
    const pixel = clientX - chart.getBoundingClientRect().left;
    if (updates.length) read(nearest([...updates.keys()], (n) => Math.abs(x.at(updates[n]) - pixel)));
  });
  chart.addEventListener("keydown", ({ key }) => read(place + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)));
  for (const [id, checked] of [["all-runs", true], ["no-runs", false]]) {
    document.getElementById(id).addEventListener("click", () => {
      for (const box of legend.querySelectorAll("input")) box.checked = checked;
      draw();
    });
  }
  showCorpus();
}
