const LOOK = {
  font: { family: getComputedStyle(document.body).fontFamily, size: 13 },
  margin: { t: 30, r: 20, b: 50, l: 70 },
  height: 420,
  hovermode: "closest",
  hoverlabel: { bgcolor: "white", font: { color: "#212529" }, align: "left" },
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  xaxis: { automargin: true, showline: true, linecolor: "#adb5bd" },
  yaxis: { automargin: true, showline: true, linecolor: "#adb5bd" },
};
// Only these buttons are named, so that none can send the data to Plotly's own servers.
const BUTTONS = ["toImage", "zoom2d", "pan2d", "resetScale2d"];

function followPoint({ points: [point], event }) {
  const link = point.data.meta?.link;
  if (!link || point.customdata === undefined) return;
  if (event.ctrlKey || event.metaKey) open(link + point.customdata);
  else location.assign(link + point.customdata);
}

function chooseRegion(form, selected) {
  if (!selected?.range) return;
  for (const side of ["x", "y"]) {
    const [low, high] = [...selected.range[side]].sort((a, b) => a - b);
    form.elements[`${side}_min`].value = Number(low.toPrecision(5));
    form.elements[`${side}_max`].value = Number(high.toPrecision(5));
  }
  form.requestSubmit();
}

// A region means nothing on other axes.
const regionForm = document.querySelector("form:has([name=x_min])");
regionForm?.addEventListener("change", ({ target }) => {
  if (!["property", "unit", "against", "against_unit"].includes(target.name)) return;
  for (const edge of ["x_min", "x_max", "y_min", "y_max"]) regionForm.elements[edge].value = "";
});

for (const plot of document.querySelectorAll(".plot")) {
  const { data, layout = {} } = JSON.parse(plot.querySelector("script").textContent);
  const region = layout.dragmode === "select" && regionForm;
  Plotly.newPlot(plot, data, { template: { layout: LOOK }, height: LOOK.height, ...layout }, {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtons: [region ? [...BUTTONS, "select2d"] : BUTTONS],
    toImageButtonOptions: { format: "svg", filename: "plot" },
  }).then(() => {
    plot.on("plotly_click", followPoint);
    if (region) plot.on("plotly_selected", (selected) => chooseRegion(region, selected));
  });
}
