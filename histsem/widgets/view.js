// Draws a panel's charts in the page's theme, with buttons to save them and their table.
// vl-convert bundles this file with Vega, and supplies `vegaEmbed`.

// Past this many characters a chart is quicker on a canvas. Below, SVG keeps its words as text.
const BIG = 120000;

function element(tag, parent, style = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  made.style.cssText = style;
  made.textContent = text;
  return made;
}

function button(parent, text, action) {
  const made = element("button", parent, "width:auto;height:22px;line-height:22px;margin:0 4px 0 0", text);
  made.className = "jupyter-button widget-button";
  made.onclick = action;
}

function download(name, address) {
  Object.assign(document.createElement("a"), { download: name, href: address }).click();
}

function theme() {
  const read = (name, usual) => getComputedStyle(document.body).getPropertyValue(name).trim() || usual;
  const ink = read("--jp-ui-font-color0", "black");
  const line = read("--jp-border-color2", "#ddd");
  const text = { labelColor: ink, titleColor: ink };
  return {
    background: read("--jp-layout-color0", "white"),
    axis: { ...text, gridColor: line },
    legend: text,
    header: text,
    text: { color: ink },
    rule: { color: ink },
    title: { color: ink, subtitleColor: ink },
    view: { stroke: line },
  };
}

// Separate what changes from move to move from the chart's shape.
function takeApart(text) {
  const { datasets, ...rest } = JSON.parse(text);
  const tables = {};
  const spec = JSON.parse(JSON.stringify(rest), (key, value) => {
    if (key !== "data" || !(value.name in datasets)) return value;
    const name = `table${Object.keys(tables).length}`;
    tables[name] = datasets[value.name];
    return { ...value, name };
  });
  const heading = spec.title.text;
  spec.title.text = { expr: "heading" };
  const shape = JSON.stringify({ ...spec, height: 0, big: text.length > BIG });
  return { spec: { ...spec, datasets: tables, params: [{ name: "heading", value: heading }] }, tables, shape };
}

function render({ model, el }) {
  el.classList.add("histsem-charts");
  const row = element("div", el, "display:flex;flex-wrap:wrap;gap:4px 16px");
  const tools = element("div", el, "margin-top:4px");
  const slots = [];
  let queue = Promise.resolve();

  async function drawOne(slot, text, config) {
    const { spec, tables, shape } = takeApart(text);
    const mould = config.background + shape;
    if (slot.mould === mould && !spec.facet) {
      // Only rows, title or height differ: feeding the drawn chart is quicker than making a new one.
      const view = slot.drawn.view;
      for (const [name, rows] of Object.entries(tables)) view.data(name, JSON.parse(rows));
      await view.height(spec.height).signal("heading", spec.params[0].value).resize().runAsync();
      return;
    }
    const stage = document.createElement("div");
    const renderer = text.length > BIG ? "canvas" : "svg";
    const drawn = await vegaEmbed(stage, spec, { actions: false, config, renderer });
    drawn.view.addEventListener("click", (_, item) => {
      if (item?.datum?.word) model.send({ word: item.datum.word });
    });
    slot.drawn?.finalize();
    slot.figure.replaceChildren(stage);
    Object.assign(slot, { drawn, mould });
  }

  function newSlot() {
    const box = element("div", row, "max-width:100%");
    const slot = { box, figure: element("div", box, "overflow-x:auto") };
    for (const kind of ["svg", "png"]) {
      button(box, `Save ${kind.toUpperCase()}`, async () =>
        download(`chart.${kind}`, await slot.drawn.view.toImageURL(kind, kind === "png" ? 3 : 1)),
      );
    }
    return slot;
  }

  async function draw() {
    const specs = model.get("specs");
    const config = theme();
    for (const slot of slots.splice(specs.length)) {
      slot.drawn?.finalize();
      slot.box.remove();
    }
    for (const [i, text] of specs.entries()) {
      const slot = (slots[i] ??= newSlot());
      const key = config.background + text;
      if (slot.key !== key) await drawOne(slot, text, config);
      slot.key = key;
    }
    tools.hidden = !specs.length;
    el.dataset.drawn = model.get("serial");
  }

  const redraw = () => (queue = queue.then(draw).catch(console.error));
  button(tools, "Save table (CSV)", () => model.send({ csv: el.id }));
  el.id ||= `histsem-${Math.random().toString(36).slice(2)}`;
  model.on("msg:custom", (reply) => {
    if (reply.to !== el.id) return;
    download("table.csv", URL.createObjectURL(new Blob(["\ufeff", reply.csv], { type: "text/csv" })));
  });
  model.on("change:serial", redraw);
  const watcher = new MutationObserver(redraw);
  watcher.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  redraw();
  return () => {
    watcher.disconnect();
    slots.forEach((slot) => slot.drawn?.finalize());
  };
}

export default { render };
