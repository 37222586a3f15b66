// Starts the engine and drives its frames. src/platform/web/page.js is the engine's side of `page`.
import { Downloads } from './downloads.js';
import { acceptFiles } from './files.js';
import { Input } from './input.js';
import { hideMessage, showEnd } from './message.js';

const FOLDER = '/home/web_user';
const MOST_POOL_THREADS = 8; // as in src/platform/web/pool.c
const OTHER_THREADS = 6; // for a task, a first mesh, and the readers of paged terrain

// A module with one function, which has a SIMD instruction.
const SIMD_PROBE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0,
  10, 8, 1, 6, 0, 65, 0, 253, 15, 11]);

const canvas = document.getElementById('canvas');

function loadScript(name) {
  return new Promise((resolve, reject) => document.head.append(Object.assign(
    document.createElement('script'),
    { src: name, onload: resolve, onerror: () => reject(new Error(`${name} could not be fetched`)) })));
}

function createPage(gl, input) {
  return {
    gl,
    events: input.events,
    get clipboard() { return input.clipboard; },
    capturePointer: captured => input.capturePointer(captured),
    setTyping: typing => input.setTyping(typing),
    describe() {
      const scale = devicePixelRatio;
      const width = Math.max(Math.round(canvas.clientWidth * scale), 1);
      const height = Math.max(Math.round(canvas.clientHeight * scale), 1);
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      return { width, height, scale, pointerCaptured: input.pointerCaptured };
    },
  };
}

function fail(error) {
  console.error(error);
  document.body.classList.remove('running');
  showEnd(`Talus has stopped: ${error.message ?? error}`);
}

function drive(engine, game, gl, afterFrame) {
  let lost = false, restored = false;
  canvas.addEventListener('webglcontextlost', event => {
    event.preventDefault(); // which asks for it back
    lost = true;
    restored = false;
    engine._page_lose_graphics(game);
    showEnd('The browser has taken away the graphics context, as it does when graphics memory runs ' +
      'out or the driver restarts. Talus will go on if it comes back.');
  });
  canvas.addEventListener('webglcontextrestored', () => { restored = true; });

  function frame() {
    if (restored) {
      restored = lost = false;
      if (!engine._page_restore_graphics(game))
        throw new Error('the graphics context could not be used again');
      hideMessage();
    }
    return lost || gl.isContextLost() || engine._page_frame(game);
  }

  requestAnimationFrame(function next() {
    try {
      if (!frame()) {
        document.body.classList.remove('running');
        return showEnd('Talus has ended.');
      }
      afterFrame();
      requestAnimationFrame(next);
    } catch (error) {
      fail(error);
    }
  });
}

async function start() {
  // Frames are drawn off screen, with a depth buffer and samples of their own.
  const gl = canvas.getContext('webgl2',
    { alpha: false, antialias: false, depth: false, powerPreference: 'high-performance' });
  if (!gl)
    return showEnd('Talus needs WebGL 2, which this browser lacks or has turned off. Turn on its ' +
      'hardware acceleration, or use a current Chrome, Edge, Firefox or Safari.');
  if (!globalThis.WebAssembly?.validate(SIMD_PROBE))
    return showEnd('Talus needs WebAssembly with SIMD, which this browser lacks or has turned off. ' +
      'Use a current Chrome, Edge, Firefox or Safari.');

  await loadScript(crossOriginIsolated ? 'talus-threaded.js' : 'talus-plain.js');
  const input = new Input(canvas);
  const downloads = new Downloads();
  let lastError;
  const engine = await createTalus({
    page: createPage(gl, input),
    workerCount: Math.min(navigator.hardwareConcurrency, MOST_POOL_THREADS) - 1 + OTHER_THREADS,
    // A command that writes files says so when they are all in place.
    print(line) { console.log(line); downloads.flush(); },
    printErr(line) { console.warn(lastError = line); },
  });
  engine.FS.chdir(FOLDER);
  downloads.watch(engine.FS);
  const game = engine._page_start();
  if (!game)
    throw new Error(lastError);
  acceptFiles(engine.FS, path => input.events.push({ kind: 'file', text: path }));

  let shown = false;
  drive(engine, game, gl, () => {
    if (shown) return;
    shown = true;
    hideMessage();
    document.body.classList.add('running');
  });
}

start().catch(fail);
