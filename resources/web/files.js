// Files that are dropped or chosen. They are copied into the engine's file system, which is memory.
import { hideMessage, showProblem, showStatus } from './message.js';

const MEGABYTE = 2 ** 20;
const MOST_BYTES = 1024 * MEGABYTE; // of all such files together
const TOO_LARGE = 'is too large for a browser tab';
const ADVICE = 'Crop it, or open it with the desktop program, which pages large files.';
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

const megabytes = bytes => `${Math.ceil(bytes / MEGABYTE)} MB`;

async function isTiff(file) {
  return !/\.r(aw|8|16|32)$/i.test(file.name) && TIFF_SIGNATURES.includes(await file.slice(0, 4).text());
}

function decodeGeotiff(file, room) {
  const worker = new Worker('geotiff_worker.js');
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = event => reject(new Error(`cannot be decoded: ${event.message ?? 'the decoder did not start'}`));
    worker.postMessage({ file, room });
  }).finally(() => worker.terminate());
}

// Its bytes as the engine reads them, and the code of its coordinate system if it is a GeoTIFF.
async function read(file, room) {
  if (file.size > room)
    throw new Error(`${TOO_LARGE}: it has ${megabytes(file.size)}, and there is room for ${megabytes(room)}. ${ADVICE}`);
  if (!await isTiff(file))
    return { bytes: await file.arrayBuffer() };
  const decoded = await decodeGeotiff(file, room);
  if (decoded.tooLarge)
    throw new Error(`${TOO_LARGE}: its ${decoded.tooLarge} samples do not fit in memory. ${ADVICE}`);
  if (decoded.problem)
    throw new Error(`is a TIFF that is damaged, or of a kind that takes GDAL (${decoded.problem}).`);
  return decoded;
}

// Each file under a dropped entry, with its path.
async function filesUnder(entry) {
  if (entry.isFile)
    return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader(), found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;)
    for (const inner of batch)
      found.push(...await filesUnder(inner));
  return found;
}

class Store {
  #FS;
  #sizes = new Map(); // by path, oldest first

  constructor(FS) {
    this.#FS = FS;
  }

  // Earlier files stay for as long as there is room, so that `load` and scripts can name them.
  put(path, bytes) {
    const FS = this.#FS;
    this.#sizes.delete(path);
    let total = [...this.#sizes.values()].reduce((sum, size) => sum + size, bytes.byteLength);
    for (const [older, size] of this.#sizes) {
      if (total <= MOST_BYTES) break;
      FS.unlink(older);
      this.#sizes.delete(older);
      total -= size;
    }
    FS.mkdirTree(`${FS.cwd()}/${path}`.replace(/[^/]*$/, ''));
    FS.writeFile(path, new Uint8Array(bytes), { canOwn: true });
    this.#sizes.set(path, bytes.byteLength);
  }
}

// Nothing is stored unless everything can be read.
async function take(store, files) {
  let room = MOST_BYTES;
  const contents = [];
  for (const { path, file } of files) {
    showStatus(`Reading ${path}…`);
    try {
      contents.push({ path, ...await read(file, room) });
    } catch (error) {
      const cause = error instanceof RangeError ? `${TOO_LARGE}. ${ADVICE}`
        : error instanceof DOMException ? `cannot be read: ${error.message}` : error.message;
      throw new Error(`${path} ${cause}`);
    }
    room -= contents.at(-1).bytes.byteLength;
  }
  const codes = [...new Set(contents.map(({ code }) => code).filter(Boolean))];
  if (codes.length > 1)
    throw new Error(`These files are in different coordinate systems (EPSG:${codes.join(', EPSG:')}). ` +
      'Joining them takes GDAL, which the desktop program has.');
  for (const { path, bytes } of contents)
    store.put(path, bytes);
}

// Calls `open` with the path of each file or folder, once all of them are there.
export function acceptFiles(FS, open) {
  const store = new Store(FS);
  let earlier = Promise.resolve();
  function accept(finding) {
    earlier = earlier.then(async () => {
      const files = await finding;
      await take(store, files);
      hideMessage();
      new Set(files.map(({ path }) => path.split('/')[0])).forEach(path => open(path));
    }).catch(error => showProblem(error.message));
  }
  const named = file => ({ path: file.name, file });

  const chooser = document.getElementById('chooser');
  document.getElementById('open').onclick = ({ target }) => {
    target.blur();
    chooser.click();
  };
  chooser.onchange = () => {
    accept([...chooser.files].map(named));
    chooser.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'])
    addEventListener(type, event => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
    });
  addEventListener('drop', ({ dataTransfer }) => {
    const found = [...dataTransfer.items].filter(item => item.kind === 'file').map(item =>
      item.webkitGetAsEntry()?.isDirectory ? filesUnder(item.webkitGetAsEntry()) : [named(item.getAsFile())]);
    accept(Promise.all(found).then(lists => lists.flat()));
  });
}
