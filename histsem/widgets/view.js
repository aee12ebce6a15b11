// Draws a panel's charts in the page's theme, with buttons to save them and their tables.
// vl-convert bundles this file with Vega, and supplies `vegaEmbed`.

// Past this many characters a chart is quicker on a canvas. Below, SVG keeps its words as text.
const BIG = 120000;
const SMALL_BUTTON = "width:auto;height:22px;line-height:22px;margin:0 4px 0 0;padding:0 8px";
const GONE = "This panel has lost its connection to Python, and no longer answers.";

function element(tag, parent, style = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  made.style.cssText = style;
  made.textContent = text;
  return made;
}

function button(parent, text, action) {
  const made = element("button", parent, SMALL_BUTTON, text);
  made.className = "jupyter-button widget-button";
  made.onclick = () => action(made);
  return made;
}

function download(words, ending, address) {
  const name = words.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 150);
  Object.assign(document.createElement("a"), { download: name + ending, href: address }).click();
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
  const { datasets, description, ...rest } = JSON.parse(text);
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

// A saved figure is for paper: black on white in any theme, with its settings under the title.
async function save(text, kind, { settings, short }) {
  const spec = JSON.parse(text);
  spec.title.subtitle = [spec.title.subtitle, ...(settings.match(/\S.{0,90}(?=\s|$)/g) ?? [])].filter(Boolean);
  const drawn = await vegaEmbed(document.createElement("div"), spec, { actions: false });
  download(`${spec.title.text} ${short}`, `.${kind}`, await drawn.view.toImageURL(kind, kind === "png" ? 3 : 1));
  drawn.finalize();
}

function copy(code, pressed) {
  // navigator.clipboard is missing on a class's server without HTTPS.
  getSelection().selectAllChildren(code);
  document.execCommand("copy");
  pressed.textContent = "Copied";
}

// Lines to label. A pressed button is the reader's own label, and a framed one our guess.
function drawLines(sheet, feed) {
  const { senses = [], lines = [] } = feed.get("state").labelling ?? {};
  const focused = [...sheet.querySelectorAll("button")].indexOf(document.activeElement);
  sheet.replaceChildren();
  for (const { use, year, left, word, right, label, guess } of lines) {
    const line = element("div", sheet, "display:flex;gap:8px;padding:2px 0;border-top:1px solid #8884");
    line.className = "histsem-line";
    const text = element("div", line, "flex:1;min-width:50%");
    element("i", text, "", `${year} `);
    text.append(`${left} `);
    element("b", text, "color:#D55E00", word);
    text.append(/^[.,;:!?)]/.test(right) ? right : ` ${right}`);
    const choices = element("div", line, "flex:none;max-width:45%");
    for (const sense of senses) {
      const choice = button(choices, sense, () => feed.send({ use, sense }));
      choice.ariaPressed = sense === label;
      choice.classList.toggle("mod-primary", sense === label);
      if (sense === guess) choice.style.border = "1px solid #0072B2";
    }
  }
  sheet.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

function connected(feed) {
  const manager = feed.widget_manager;
  if (feed.comm_live === false) return false;
  if (!("kernel" in manager)) return true;
  return manager.kernel?.connectionStatus === "connected" && manager.kernel.status !== "dead";
}

export default function render(feed, el) {
  el.classList.add("histsem-charts");
  el.id ||= `histsem-${Math.random().toString(36).slice(2)}`;
  element("style", el, "", `.still-${feed.model_id}{display:none}`);
  // On a short screen the charts scroll, so that the controls stay in sight.
  const row = element("div", el, "display:flex;flex-wrap:wrap;gap:4px 16px;overflow-y:auto");
  const sheet = element("div", el, "font-size:12px;line-height:1.35;max-width:900px;max-height:40vh;overflow-y:auto");
  const tools = element("div", el, "margin-top:4px;font-size:12px;max-width:740px");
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
      if (item?.datum?.word) feed.send({ word: item.datum.word });
    });
    slot.drawn?.finalize();
    slot.figure.replaceChildren(stage);
    Object.assign(slot, { drawn, mould });
  }

  function newSlot() {
    const box = element("div", row, "max-width:100%");
    const slot = { box, figure: element("div", box, "overflow-x:auto") };
    for (const kind of ["svg", "png"]) {
      button(box, `Save ${kind.toUpperCase()}`, () => save(slot.text, kind, feed.get("state")));
    }
    return slot;
  }

  function drawTools({ files, code }) {
    tools.replaceChildren();
    for (const label of files) button(tools, label, () => feed.send({ file: label, to: el.id }));
    if (!code) return;
    button(tools, "Copy the Python", (pressed) => copy(line, pressed));
    const line = element("code", tools, "display:block;white-space:pre-wrap;line-height:1.4;margin-top:4px", code);
  }

  function fit() {
    const panel = el.closest(".histsem-panel");
    const around = panel ? panel.offsetHeight - row.offsetHeight : 0;
    row.style.maxHeight = `${Math.max(300, innerHeight - 130 - around)}px`;
    const more = row.scrollHeight > row.clientHeight + 4;
    row.style.boxShadow = more ? "0 8px 6px -6px grey" : "";
    row.tabIndex = more ? 0 : -1;
  }

  async function draw() {
    const [specs, serial, config] = [feed.get("specs"), feed.get("serial"), theme()];
    for (const slot of slots.splice(specs.length)) {
      slot.drawn?.finalize();
      slot.box.remove();
    }
    for (const [i, text] of specs.entries()) {
      const slot = (slots[i] ??= newSlot());
      if (slot.text !== text || slot.paper !== config.background) await drawOne(slot, text, config);
      Object.assign(slot, { text, paper: config.background });
    }
    drawLines(sheet, feed);
    drawTools(feed.get("state"));
    fit();
    el.dataset.drawn = serial;
  }

  let notice;
  function watch() {
    const panel = el.closest(".histsem-panel");
    if (!panel) return;
    fit();
    if (connected(feed) === !notice) return;
    for (const part of panel.children) Object.assign(part, { inert: !notice }).style.opacity = notice ? "" : 0.35;
    if (notice) return (notice = notice.remove());
    const cure = feed.get("state").app ? "Reload the page." : "Choose Run ▸ Run All Cells.";
    notice = element("p", panel, "order:-1;border-left:4px solid #D55E00;padding-left:8px;margin:4px 0", `${GONE} ${cure}`);
    notice.role = "alert";
  }

  function receive(reply, buffers) {
    if (reply.to === el.id) download(reply.name, reply.ending, URL.createObjectURL(new Blob(buffers)));
  }

  const redraw = () => (queue = queue.then(draw).catch(console.error));
  feed.on("msg:custom", receive);
  feed.on("change:serial", redraw);
  const timer = setInterval(watch, 1000);
  const watcher = new MutationObserver(redraw);
  watcher.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  redraw();
  return () => {
    clearInterval(timer);
    watcher.disconnect();
    feed.off("msg:custom", receive);
    feed.off("change:serial", redraw);
    slots.forEach((slot) => slot.drawn?.finalize());
  };
}
