// Downloads game.wasm and runs it. The cover's data-state is "loading",
// "running", "ended" or "failed".
"use strict";
(() => {
  const $ = (id) => document.getElementById(id);
  const stallLimit = 30_000; // ms without a byte
  const fatal = /^(panic|fatal error): /;

  // The page's element "words" translates what a player reads, with the English as the key.
  let words = {};
  try {
    words = JSON.parse($("words")?.textContent ?? "{}");
  } catch (error) {
    console.warn("the page's words are not JSON:", error.message);
  }
  const say = (phrase) => words?.[phrase] ?? phrase;

  class Failure extends Error {
    constructor(headline, advice, detail = "") {
      super(advice);
      this.headline = headline;
      this.detail = detail;
    }
  }

  const downloadFailed = (detail) =>
    new Failure(say("The game did not download"), say("Check your connection and reload the page."), detail);
  const crashed = (detail) =>
    new Failure(say("The game stopped"), say("It ran into an error. Reload the page to start it again."), detail);

  function show(state, { headline, message, detail, badLink }) {
    if ($("cover").dataset.state === "failed") return; // the first error is the cause
    $("cover").dataset.state = state;
    $("headline").textContent = headline;
    $("message").textContent = message;
    $("detail").textContent = detail;
    $("detail").hidden = !detail;
    $("bar").hidden = true;
    $("cover").hidden = $("reload").hidden = false;
    $("reload").onclick = () => location.reload();
    if (badLink) { // which a reload would only try again
      $("reload").textContent = say("Open the game without it");
      $("reload").onclick = () => location.replace(location.pathname);
    }
  }

  function checkBrowser() {
    if (typeof WebAssembly !== "object") {
      throw new Failure(say("This browser cannot run the game"),
        say("It needs WebAssembly. Update the browser, or turn off its lockdown or strict security mode for this site."));
    }
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) {
      throw new Failure(say("This browser cannot draw the game"),
        say("It needs WebGL 2. Turn on hardware acceleration in the browser's settings, or try another browser."));
    }
    gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  function loadRuntime() {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = "wasm_exec.js";
      script.onload = resolve;
      script.onerror = () => reject(downloadFailed("wasm_exec.js could not be loaded"));
      document.head.append(script);
    });
  }

  // A script sees the bytes after decompression, which Content-Length does not
  // count. Where a static host compresses, the size is unknown and this is 0.
  function sizeOf({ headers }) {
    return Number(headers.get("X-Decoded-Length") ?? (headers.has("Content-Encoding") ? 0 : headers.get("Content-Length")));
  }

  function showProgress(loaded, size) {
    if ($("cover").dataset.state !== "loading") return;
    if (size) $("bar").value = loaded / size;
    $("message").textContent = size ? `${Math.floor(100 * loaded / size)}%` : `${(loaded / 1e6).toFixed(1)} ${say("MB")}`;
  }

  // Compiles while it downloads. The copy is read only to measure progress.
  async function download() {
    const abort = new AbortController();
    let watchdog;
    const feed = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => abort.abort(new Error("the server stopped sending")), stallLimit);
    };
    try {
      feed();
      const response = await fetch("game.wasm", { signal: abort.signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const reader = response.clone().body.getReader();
      const module = response.headers.get("Content-Type") === "application/wasm"
        ? WebAssembly.compileStreaming(response)
        : response.arrayBuffer().then(WebAssembly.compile);
      module.catch(() => {}); // reported once the download is known to be whole
      for (let loaded = 0; ;) {
        const { done, value } = await reader.read();
        if (done) return { module };
        feed();
        showProgress(loaded += value.length, sizeOf(response));
      }
    } catch (error) {
      throw downloadFailed(`game.wasm: ${error.message}`);
    } finally {
      clearTimeout(watchdog);
    }
  }

  // Returns a function that gives the program's panic, or else its last line.
  function watchStandardError() {
    const write = fs.writeSync;
    const decoder = new TextDecoder();
    let tail = "";
    let panic;
    fs.writeSync = function (fd, bytes) {
      if (fd === 2 && !panic) {
        tail = (tail + decoder.decode(bytes, { stream: true })).slice(-2000);
        panic = tail.split("\n").slice(0, -1).find((line) => fatal.test(line));
      }
      return write.call(this, fd, bytes);
    };
    return () => panic ?? tail.trim().split("\n").pop();
  }

  // Chromium answers a key with a frame before it delivers any message, so keys
  // that come as fast as the frames keep every packet out. Asking for each frame
  // by a message puts it behind those that are already waiting.
  function queueFramesBehindMessages() {
    const request = requestAnimationFrame;
    const { port1, port2 } = new MessageChannel();
    const waiting = new Map();
    let latest = 0;
    port1.onmessage = ({ data: id }) => request((time) => {
      const callback = waiting.get(id);
      waiting.delete(id);
      callback?.(time);
    });
    window.requestAnimationFrame = (callback) => {
      waiting.set(++latest, callback);
      port2.postMessage(latest);
      return latest;
    };
    window.cancelAnimationFrame = (id) => void waiting.delete(id);
  }

  // Ebitengine asks for the gamepads in every frame, and does not expect the exception
  // that a page gets where an embedding site or a Permissions-Policy forbids them.
  function tolerateForbiddenGamepads() {
    const get = navigator.getGamepads?.bind(navigator);
    if (!get) return;
    navigator.getGamepads = () => {
      try {
        return get();
      } catch {
        navigator.getGamepads = () => [];
        return [];
      }
    };
  }

  async function run() {
    for (const [id, phrase] of [["headline", "Loading"], ["reload", "Reload"]]) {
      if ($(id).textContent === phrase) $(id).textContent = say(phrase); // unless the page has its own
    }
    checkBrowser();
    const [{ module }] = await Promise.all([download(), loadRuntime()]);
    $("headline").textContent = say("Starting");

    const go = new Go();
    const instance = await module.then((m) => WebAssembly.instantiate(m, go.importObject)).catch((error) => {
      throw new Failure(say("The game could not start"),
        say("Its file is damaged, or this browser is too old or short of memory."), error.message);
    });
    const lastWords = watchStandardError();
    let status = 0;
    go.exit = (code) => { status = code; };
    // A trap in a later frame surfaces in the browser's callback, not in go.run.
    addEventListener("error", (event) => {
      if (event.error instanceof WebAssembly.RuntimeError) show("failed", crashed(event.error.message));
      // Its listeners outlive the program, and their errors would bury the cause.
      else if (go.exited) event.preventDefault();
    });

    $("cover").dataset.state = "running";
    $("cover").hidden = true;
    queueFramesBehindMessages();
    tolerateForbiddenGamepads();
    const exited = go.run(instance);
    document.querySelector("canvas")?.focus();
    await exited;
    // Status 2 is wrong usage, and a page's command line is its query.
    if (status === 2 && !fatal.test(lastWords())) {
      const failure = new Failure(say("This link does not work"), say("The game refused what follows the ? in its address."), lastWords());
      throw Object.assign(failure, { badLink: true });
    }
    if (status !== 0) throw crashed(lastWords() || `exit status ${status}`);
    show("ended", { headline: say("The game has ended"), message: say("Reload the page to play again.") });
  }

  run().catch((error) => show("failed", error instanceof Failure ? error : crashed(String(error))));
})();
