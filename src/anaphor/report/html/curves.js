// Learning curves: one line for each ticked run of the chosen corpus.
{
  const curves = JSON.parse(document.getElementById("curves-data").textContent);
  const [corpus, loss, chart, legend] = ["curve-corpus", "loss", "chart", "legend"].map((id) =>
    document.getElementById(id),
  );
  const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#8a8a8a"];
  const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];
  const MARGIN = { left: 52, right: 24, top: 12, bottom: 42 };

  const shape = (parent, name, attributes, text = "") => {
    const node = parent.appendChild(document.createElementNS(chart.namespaceURI, name));
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    node.textContent = text;
    return node;
  };

  const pen = (number) => ({
    stroke: COLOURS[number % COLOURS.length],
    "stroke-dasharray": DASHES[Math.floor(number / COLOURS.length) % DASHES.length],
  });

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
    const lines = curves[corpus.value]
      .map((run, number) => ({ run, number, points: run.losses[loss.value] ?? [] }))
      .filter(({ number, points }) => boxes[number].checked && points.length);
    const all = lines.flatMap((line) => line.points);
    if (!all.length) {
      shape(chart, "text", { x: MARGIN.left, y: 40 }, "No ticked run has this loss.");
      return;
    }
    const [right, bottom] = [chart.clientWidth - MARGIN.right, chart.clientHeight - MARGIN.bottom];
    const x = axis([0, ...all.map(([update]) => update)], MARGIN.left, right, right / 120);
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
    for (const { run, number, points } of lines) {
      const pixels = points.map(([update, value]) => [x.at(update), y.at(value)]);
      shape(shape(chart, "polyline", { points: pixels.join(" "), ...pen(number) }), "title", {}, run.label);
      const [cx, cy] = pixels.at(-1);
      shape(chart, "circle", { cx, cy, r: 3.5, fill: pen(number).stroke });
    }
  };

  const showCorpus = () => {
    const runs = curves[corpus.value];
    const names = new Set(runs.flatMap((run) => Object.keys(run.losses)));
    loss.replaceChildren(...[...names].map((name) => new Option(name)));
    legend.replaceChildren();
    runs.forEach((run, number) => {
      const label = legend.appendChild(document.createElement("label"));
      const box = label.appendChild(document.createElement("input"));
      Object.assign(box, { type: "checkbox", checked: run.shown });
      shape(shape(label, "svg", {}), "line", { x1: 0, x2: 28, y1: 5, y2: 5, ...pen(number) });
      label.append(run.label);
    });
    draw();
  };

  if (chart) {
    corpus.addEventListener("change", showCorpus);
    loss.addEventListener("change", draw);
    legend.addEventListener("change", draw);
    window.addEventListener("resize", draw);
    showCorpus();
  }
}
