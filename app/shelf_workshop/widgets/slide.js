// Gives the shared screen the largest lettering with which it fits the display. Everything on it is
// sized in rem except the charts' lettering, so the server is told the scale.

const WIDTH = 1280;
const HEIGHT = 720;
// A slide with no chart to take up the space may have larger text.
const LARGEST_WITHOUT_CHARTS = 1.28;
const SMALLEST = 0.3;
const STEP = 0.04;

function fit(slide) {
  const main = document.querySelector(STREAMLIT.scroller);
  // During a run, parts of the last slide are still there.
  if (!main || document.querySelector(STREAMLIT.running)) return;
  const display = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
  const hasCharts = main.querySelector(`[class*='${STREAMLIT.keyPrefix}chart-']`);
  let scale;
  for (let size = hasCharts ? 1 : LARGEST_WITHOUT_CHARTS; size >= SMALLEST; size -= STEP) {
    scale = Number((display * size).toFixed(3));
    document.documentElement.style.setProperty("--scale", scale);
    document.documentElement.style.setProperty("--size", size);
    if (main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth) break;
  }
  if (hasCharts && scale !== slide.scale) {
    slide.scale = scale;
    slide.report(scale);
  }
}

export default function ({ data, setStateValue }) {
  const first = !window.shelfSlide;
  const slide = (window.shelfSlide ??= {});
  slide.scale = data.scale;
  slide.report = (scale) => setStateValue("scale", scale);
  if (first) {
    const refit = () => fit(slide);
    new MutationObserver((changes) => {
      if (changes.some(({ target }) => !target.closest(STREAMLIT.chart))) refit();
    }).observe(document.body, { childList: true, subtree: true, attributeFilter: [STREAMLIT.runState] });
    window.addEventListener("resize", refit);
    document.fonts.addEventListener("loadingdone", refit);
  }
  fit(slide);
}
