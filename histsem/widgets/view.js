// Draws a panel's charts in the page's theme, with buttons to save them and their table.
// vl-convert bundles this file with Vega, and supplies `vegaEmbed`.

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

function render({ model, el }) {
  el.classList.add("histsem-charts");
  const row = element("div", el, "display:flex;flex-wrap:wrap;gap:4px 16px");
  const tools = element("div", el, "margin-top:4px");
  const slots = [];
  let queue = Promise.resolve();

  async function drawOne(slot, text, config) {
    const stage = document.createElement("div");
    // Thousands of marks are quicker on a canvas. Otherwise SVG keeps the words readable as text.
    const renderer = text.length > 120000 ? "canvas" : "svg";
    const drawn = await vegaEmbed(stage, JSON.parse(text), { actions: false, config, renderer });
    drawn.view.addEventListener("click", (_, item) => {
      if (item?.datum?.word) model.send({ word: item.datum.word });
    });
    slot.drawn?.finalize();
    slot.figure.replaceChildren(stage);
    slot.drawn = drawn;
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
