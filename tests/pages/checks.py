"""What can be wrong with the page in a tab. Each check returns its faults, in words."""

import re

NOT_FOR_AXE = [
    "#swagger-ui",  # Not ours to mend.
    # These repeat what is checked elsewhere, and would take most of the time.
    ".site-header:not(:has(.menu[open]))",
    "tbody > tr:nth-child(n + 6)",
]
RUN_AXE = """async ([exclude, only]) => {
  if (!window.axe) loadAxe();
  const options = { resultTypes: ["violations"], preload: false, ...(only && { runOnly: only }) };
  const { violations } = await axe.run({ exclude }, options);
  return violations.filter((rule) => ["serious", "critical"].includes(rule.impact)).flatMap((rule) =>
    rule.nodes.slice(0, 3).map((node) => `${rule.id} at ${node.target}: ${node.failureSummary}`));
}"""

# An element counts if it passes the edge of the screen, or is cut off by a card, and cannot be scrolled to.
FIND_OVERFLOW = """() => {
  const edge = (element) => {
    for (let box = element.parentElement; box; box = box.parentElement) {
      const { overflowX } = getComputedStyle(box);
      if (overflowX === "clip") return box.getBoundingClientRect().right;
      if (overflowX !== "visible") return Infinity;
    }
    return document.documentElement.clientWidth;
  };
  const sticksOut = (element) => {
    const { left, right } = element.getBoundingClientRect();
    return element.checkVisibility() && edge(element) < Infinity && (right > edge(element) + 1 || left < -1);
  };
  const found = [...document.body.querySelectorAll("*")].filter(sticksOut);
  const outermost = found.filter((element) => !found.includes(element.parentElement));
  const faults = outermost.map((element) => element.cloneNode().outerHTML.slice(0, 160));
  const { scrollWidth, clientWidth } = document.documentElement;
  return faults.length || scrollWidth <= clientWidth ? faults : [`the page is ${scrollWidth}px wide`];
}"""

# Hidden text counts too, and so do the words that scripts take from data- attributes.
READ_INTERFACE = """() => {
  const notInterface = "script, pre, code, kbd, textarea, .mono, .prose, svg text, .changes, [lang=en], [translate=no]";
  const texts = [document.title];
  for (const element of document.body.parentElement.querySelectorAll("body, body *")) {
    if (element.closest("[lang=en]")) continue;
    for (const { name, value } of element.attributes) {
      const isSentence = name.startsWith("data-") && /^[A-Z][a-z]| (the|of) /.test(value);
      if (isSentence || ["title", "alt", "placeholder", "aria-label"].includes(name)) texts.push(value);
    }
    if (element.closest(notInterface)) continue;
    const parts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE || node.tagName === "MARK");
    if (element.tagName !== "MARK") texts.push(parts.map((node) => node.textContent).join(""));
  }
  return texts;
}"""

NAMES = {
    *("firstapply", "terraform", "opentofu", "aws", "azure", "gcp", "sqlite", "postgresql", "redis"),
    *("api", "json", "toml", "hcl", "sarif", "html", "markdown", "junit", "checkstyle", "github", "gitlab"),
}
CHINESE = re.compile("[一-鿿]")
QUOTED = re.compile(r'^Error: .*|“.*?”|".*?"|`.*?`')
# Letters that are no part of an id, a path or an address.
WORD = re.compile(r"(?<![\w./@:#-])[A-Za-z]{2,}(?![\w/@(-]|[.:]\w)", re.ASCII)
GRAMMAR = {"the", "is", "are", "was", "of", "to", "this", "that", "with", "and", "has", "you", "your"}


def inaccessible(page):
    """What axe-core rates serious or critical. Only contrast can differ between light and dark."""
    page.emulate_media(color_scheme="dark")
    in_dark = page.evaluate(RUN_AXE, [NOT_FOR_AXE, ["color-contrast", "link-in-text-block"]])
    page.emulate_media(color_scheme="light")
    return page.evaluate(RUN_AXE, [NOT_FOR_AXE, None]) + [f"in the dark, {fault}" for fault in in_dark]


def overflowing(page):
    return [f"overflows: {fault}" for fault in page.evaluate(FIND_OVERFLOW)]


def left_in_english(page, data=()):
    """`data` are words that are the same in every language, such as tags."""
    texts = {" ".join(text.split()) for text in page.evaluate(READ_INTERFACE)}
    return [f"in English: {text}" for text in sorted(texts) if is_english(text, data)]


def is_english(text, data=()):
    """A Chinese sentence may borrow English terms and quote an error, but has no English grammar."""
    words = {word.lower() for word in WORD.findall(QUOTED.sub("", text))}
    return bool(words & GRAMMAR if CHINESE.search(text) else words - NAMES - set(data))
