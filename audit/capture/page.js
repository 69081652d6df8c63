// Runs in every frame before the game's own scripts. It notes the game's listeners and timers, and
// answers tab.py's questions. It leaves the game's clock and its random numbers alone.
(careful) => {
  const SLOW_TIMER = 1200; // ms; a quicker one goes off during any first look
  const FAR_OFF = 10000; // ms; a timer that is due later is not waited for
  const LONGEST_TEXT = 60; // characters; more is a panel, not a button
  const SMALLEST_BOARD = 150; // pixels
  const PRESSES = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart", "touchend"];
  const BUTTONS = "button, summary, a[href], .button, .btn, [role=button], [role=menuitem], [role=tab], "
    + "[type=button], [type=submit], [type=reset], [type=image], [type=radio], label:has([type=radio])";
  const TYPED_FIELDS = "textarea, input:not([type=button], [type=submit], [type=reset], [type=radio], "
    + "[type=checkbox], [type=range], [type=number])";
  const listening = new WeakSet(), timers = new Map(), dialogs = [];
  let lastFrame = -Infinity, halting = false, countsLoops = false;

  const wrap = (owner, name, around) => {
    owner[name] = new Proxy(owner[name], {
      apply: (real, self, given) => around((...changed) => real.apply(self, changed), given, self),
    });
  };
  wrap(EventTarget.prototype, "addEventListener", (real, given, target) => {
    if (PRESSES.includes(given[0]) && target instanceof Element) listening.add(target);
    countsLoops ||= given[0] == "animationiteration";
    return real(...given);
  });
  for (const name of ["setTimeout", "setInterval"]) {
    wrap(window, name, (real, given) => {
      const id = real(...given);
      timers.set(id, { set: performance.now(), delay: Number(given[1]) || 0, repeats: name == "setInterval" });
      if (timers.size % 1000 == 0) pending();
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (real, given) => (timers.delete(given[0]), real(...given)));
  }
  wrap(window, "requestAnimationFrame", (real, given) => ((lastFrame = performance.now()), real(...given)));
  for (const name of ["alert", "confirm", "prompt"]) {
    wrap(window, name, (real, given) => {
      dialogs.push(String(given[0] ?? ""));
      if (halting) throw new Error("halted at a dialog");
      return real(...given);
    });
  }
  // An endless CSS animation is decoration. It keeps a board from settling, and a button from being clicked.
  addEventListener("animationstart", ({ target }) => {
    for (const animation of countsLoops ? [] : target.getAnimations({ subtree: true })) {
      if (animation.effect.getTiming().iterations == Infinity) animation.cancel();
    }
  }, true);
  window.open = () => null;
  delete window.SharedWorker; // it would be out of reach when the page is silenced
  if (careful) {
    addEventListener("submit", (event) => event.preventDefault(), true);
    HTMLFormElement.prototype.submit = () => {};
  }

  function pending() {
    const now = performance.now();
    for (const [id, { set, delay, repeats }] of timers) if (!repeats && set + delay < now) timers.delete(id);
    return [...timers.values()].map(({ set, delay }) => ({ delay, left: delay - ((now - set) % (delay || 1)) }));
  }

  function activity() {
    const near = pending().filter(({ left }) => left <= FAR_OFF);
    return {
      due: Math.max(0, ...near.filter(({ delay }) => delay > SLOW_TIMER).map(({ left }) => left)) / 1000,
      running: near.some(({ delay }) => delay <= SLOW_TIMER) || performance.now() - lastFrame < SLOW_TIMER
        || document.getAnimations().some(({ playState }) => playState == "running")
        || [...document.querySelectorAll("video")].some(({ paused }) => !paused),
    };
  }

  function* everything(root = document.body) {
    for (const element of root?.querySelectorAll("*") ?? []) {
      yield element;
      if (element.shadowRoot) yield* everything(element.shadowRoot);
    }
  }
  const boxOf = (thing) => {
    const { left, top, width, height } = thing.getBoundingClientRect();
    return [left, top, width, height].map(Math.round);
  };
  const middle = ([left, top, width, height]) => [left + width / 2, top + height / 2];
  const inWindow = ([x, y]) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const tidy = (text) => String(text ?? "").replace(/\s+/g, " ").trim();
  const ownText = (element) => [...element.childNodes].filter((node) => node.nodeType == 3 && node.data.trim());

  function texts() {
    const found = dialogs.map((words) => ({ words, centre: null })), range = document.createRange();
    for (const element of document.body ? [document.body, ...everything()] : []) {
      for (const node of ownText(element)) {
        range.selectNode(node);
        const box = boxOf(range), centre = middle(box);
        if (box[2] && inWindow(centre) && shown(element)) found.push({ words: tidy(node.data), centre });
      }
    }
    return found;
  }

  function selectorOf(element) {
    const names = [element.id && `#${CSS.escape(element.id)}`,
      element.localName + [...element.classList].map((name) => `.${CSS.escape(name)}`).join("")];
    const alone = names.find((name) => name && element.getRootNode().querySelectorAll(name).length == 1);
    if (alone || !element.parentElement) return alone ?? element.localName;
    const place = [...element.parentElement.children].indexOf(element) + 1;
    return `${selectorOf(element.parentElement)} > ${element.localName}:nth-child(${place})`;
  }

  function reachable(element) {
    const box = boxOf(element), point = middle(box);
    if (box[2] < 4 || box[3] < 4 || !shown(element) || element.closest(":disabled, [inert]")) return false;
    if (!inWindow(point)) return point[0] >= 0 && point[0] < innerWidth && point[1] >= -scrollY && point[1] < document.documentElement.scrollHeight;
    return element.contains(element.getRootNode().elementFromPoint(...point));
  }

  function leavesOrSends(element) {
    const link = element.closest("a[href]"), button = element.closest("button, input"), form = button?.form;
    const elsewhere = link && link.protocol != "javascript:"
      && (link.protocol != location.protocol || link.host != location.host || link.hasAttribute("download"));
    const sends = form && ["submit", "image"].includes(button.type)
      && (form.getAttribute("action")?.match(/^(?!#|javascript:)./) || button.hasAttribute("formaction")
        || form.method == "post" || form.querySelector(TYPED_FIELDS));
    return Boolean(elsewhere || sends || /(https?:)\/\//.test(element.closest("[onclick]")?.getAttribute("onclick")));
  }

  const listens = (element) => listening.has(element) || PRESSES.some((press) => element[`on${press}`]);
  const pointer = (element) => element && getComputedStyle(element).cursor == "pointer";
  const looksPressable = (element) => element.matches(BUTTONS) || (pointer(element) && !pointer(element.parentElement));

  function kindOf(element) {
    if (element.localName == "canvas") return "canvas";
    if (element.matches("a[href]:not([href^='#'], [href^='javascript:'], [href=''])")) return "link";
    if (looksPressable(element)) return "button";
    // A panel may listen on behalf of its buttons, and a click on its middle would hit any one of them.
    const pressable = (one) => looksPressable(one) || listens(one);
    if (listens(element) && [...element.querySelectorAll("*")].filter(pressable).length < 2) return "button";
    return ownText(element).length && !element.parentElement?.closest(BUTTONS) ? "text" : null;
  }

  // The positioned elements that are on top somewhere on the board, with a part of the board beneath them.
  function layersOver(board) {
    const layers = new Set(), [left, top, width, height] = board;
    const isBoard = (one) => one.localName == "canvas" || (boxOf(one)[2] < 1.5 * width && boxOf(one)[3] < 1.5 * height);
    for (const across of [0.2, 0.5, 0.8]) for (const down of [0.2, 0.5, 0.8]) {
      const stack = document.elementsFromPoint(left + across * width, top + down * height);
      for (let layer = stack[0]; layer; layer = layer.parentElement) {
        const beneath = (one) => !layer.contains(one) && !one.contains(layer) && isBoard(one);
        if (["fixed", "absolute"].includes(getComputedStyle(layer).position) && stack.some(beneath)) layers.add(layer);
      }
    }
    const onBoard = (one) => middle(boxOf(one)).every((at, axis) => at > board[axis] && at < board[axis] + board[axis + 2]);
    const holdsBoard = (layer) => {
      const parts = [layer, ...everything(layer)].filter((one) => shown(one) && onBoard(one));
      const tiles = parts.filter((one) => one.localName == "img" || ownText(one).some((node) => tidy(node.data).length <= 2));
      return tiles.length >= 3 || parts.some((one) => one.localName == "canvas");
    };
    return [...layers].filter((layer) => !holdsBoard(layer));
  }

  function choicesOf(element) {
    if (element.localName == "select") {
      return [...element.options].filter((option) => !option.disabled && !option.selected).map((option) => tidy(option.label));
    }
    const [least, most] = [Number(element.min || 2), Number(element.max || 6)];
    if (!element.matches("[type=range], [type=number]") || least < 2 || most > 20) return null;
    return Array.from({ length: most - least + 1 }, (_, at) => String(least + at)).filter((one) => one != element.value);
  }

  function controls(board) {
    const layers = board ? layersOver(board) : [];
    return [...everything()].flatMap((element) => {
      const choices = choicesOf(element), kind = choices ? "choice" : kindOf(element);
      if (!kind || !reachable(element)) return [];
      const said = tidy(element.innerText || element.labels?.[0]?.innerText || element.value || element.textContent);
      if (kind == "text" && said.length > LONGEST_TEXT) return [];
      const named = [element, ...element.querySelectorAll(":scope > :is(img, svg, i, span)")];
      const hints = named.flatMap((one) => ["id", "class", "name", "title", "aria-label", "alt", "onclick", "href"]
        .map((name) => one.getAttribute(name)));
      return (choices ?? [kind == "canvas" || said.length > LONGEST_TEXT ? "" : said]).map((text) => ({
        text, hints: tidy(hints.join(" ")), selector: selectorOf(element), box: boxOf(element),
        kind: leavesOrSends(element) ? "barred" : kind,
        by_text: element.localName != "input" || element.type == "button" || element.type == "submit",
        is_selector: CSS.supports(`selector(:is(*) ${text})`) && /^[\w#.]/.test(text) && Boolean(document.querySelector(text)),
        covers_board: layers.some((layer) => layer.contains(element)),
      }));
    });
  }

  // The page's height, and how far the largest thing that could be a board reaches below the window.
  function extent() {
    const fits = ([, top, width, height]) => height >= SMALLEST_BOARD && height <= innerHeight
      && top < innerHeight && top + height > innerHeight && width < 2 * height && height < 2 * width;
    const [, top, , height] = [...everything()].map(boxOf).filter(fits).sort((a, b) => b[3] - a[3])[0] ?? [0, 0, 0, 0];
    return [document.documentElement.scrollHeight, top + height - innerHeight];
  }

  const scroll = (top) => scrollTo({ top, left: 0, behavior: "instant" });
  const answers = { activity, texts, controls, extent, scroll, halt: (on) => { halting = on; } };
  const { stringify } = JSON;
  // Taking each value from its holder bypasses any toJSON that the page has added to arrays.
  window[Symbol.for("slide-audit")] = (question, given) =>
    stringify(answers[question](given) ?? null, function (key) { return this[key]; });
}
