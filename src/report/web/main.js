// Draws each figure of the page from its JSON.

document.addEventListener("DOMContentLoaded", () => {
  const drawers = { chart: drawChart, scene: drawScene, pictures: drawPictures, paths: drawPaths };
  const figures = [...document.querySelectorAll("figure[data-kind]")];
  for (const figure of figures) {
    try {
      drawers[figure.dataset.kind](figure, readFigure(figure.firstChild.textContent));
    } catch (error) {
      add(figure, "p.message", "This browser cannot draw this figure. Its numbers are in the result files.");
      console.error(error);
    }
  }
});
