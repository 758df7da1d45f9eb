// What checks.py asks of a page. The tour puts this into every document, beside loadAxe().

window.pageChecks = (() => {
  // Swagger UI is large, and has a test of its own.
  const NOT_OURS = "#swagger-ui";
  // These repeat markup that is checked elsewhere.
  const REPEATED = ".site-header:not(:has(.menu[open])), tbody > tr:nth-child(n + 6)";
  const NOT_INTERFACE = "script, pre, code, kbd, textarea, .mono, .prose, svg text, .changes, [translate=no]";

  const elements = () => [...document.querySelectorAll("body, body *")];
  const isText = (node) => node.nodeType === Node.TEXT_NODE;

  async function runAxe(context, options) {
    if (!window.axe) loadAxe();
    const { violations } = await axe.run(context, { resultTypes: ["violations"], preload: false, ...options });
    return violations
      .filter((rule) => ["serious", "critical"].includes(rule.impact))
      .flatMap((rule) => rule.nodes.slice(0, 3).map((node) => `${rule.id} at ${node.target}: ${node.failureSummary}`));
  }

  function markupFaults() {
    return runAxe({ exclude: [NOT_OURS, REPEATED] }, { rules: { "color-contrast": { enabled: false } } });
  }

  // All that the contrast of an element's text depends on.
  function colouring(element) {
    const { color, fontSize, fontWeight } = getComputedStyle(element);
    const layers = [];
    for (let layer = element; layer; layer = layer.parentElement) {
      const { backgroundColor, opacity } = getComputedStyle(layer);
      if (backgroundColor !== "rgba(0, 0, 0, 0)" || opacity !== "1") layers.push(backgroundColor, opacity);
    }
    return [color, parseFloat(fontSize) >= 18 && fontWeight, ...layers].join();
  }

  // Contrast is by far axe's slowest rule, so it gets one element of each colouring that has not passed yet.
  async function contrastFaults(passed) {
    await new Promise(requestAnimationFrame); // By then theme.js has followed a change of scheme.
    const hasWords = (element) => [...element.childNodes].some((node) => isText(node) && /\w\w/.test(node.data));
    const isShown = (element) => element.checkVisibility({ opacityProperty: true }) && element.offsetWidth > 1;
    const texts = elements().filter((element) => hasWords(element) && isShown(element) && !element.closest(NOT_OURS));
    const samples = new Map(texts.reverse().map((element) => [colouring(element), element]));
    for (const known of passed) samples.delete(known);
    const faults = samples.size ? await runAxe([...samples.values()], { runOnly: ["color-contrast"] }) : [];
    return [faults, [...samples.keys()]];
  }

  // Where an element is cut off: at a card's edge, at the screen's, or nowhere if it can be scrolled to.
  function rightEdge(element) {
    for (let box = element.parentElement; box; box = box.parentElement) {
      const { overflowX } = getComputedStyle(box);
      if (overflowX === "clip") return box.getBoundingClientRect().right;
      if (overflowX !== "visible") return Infinity;
    }
    return document.documentElement.clientWidth;
  }

  function sticksOut(element) {
    if (!element.checkVisibility()) return false;
    const { left, right } = element.getBoundingClientRect();
    const edge = rightEdge(element);
    return edge < Infinity && (right > edge + 1 || left < -1);
  }

  function overflowing() {
    const found = elements().filter(sticksOut);
    const outermost = found.filter((element) => !found.includes(element.parentElement));
    if (outermost.length) return outermost.map((element) => element.cloneNode().outerHTML.slice(0, 160));
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [`the page is ${scrollWidth}px wide`] : [];
  }

  // Hidden text counts too, and so do the words that scripts take from data- attributes.
  function interfaceTexts() {
    const texts = [document.title];
    for (const element of elements().filter((element) => !element.closest("[lang=en]"))) {
      for (const { name, value } of element.attributes) {
        const isSentence = name.startsWith("data-") && /^[A-Z][a-z]| (the|of) /.test(value);
        if (isSentence || ["title", "alt", "placeholder", "aria-label"].includes(name)) texts.push(value);
      }
      if (element.closest(NOT_INTERFACE) || element.tagName === "MARK") continue;
      const parts = [...element.childNodes].filter((node) => isText(node) || node.tagName === "MARK");
      texts.push(parts.map((node) => node.textContent).join(""));
    }
    return texts;
  }

  return { markupFaults, contrastFaults, overflowing, interfaceTexts };
})();
