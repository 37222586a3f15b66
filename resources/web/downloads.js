// Hands the user what the engine writes. Every output is put in place by renaming: see src/util/output.h.
import { zip } from './zip.js';

const KEEP_URL_MS = 60000; // while the browser starts the download
const CACHE = '/.cache/talus/'; // paged terrain's indexes are not for the user

const nameOf = path => path.split('/').at(-1);

function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

export class Downloads {
  #FS;
  #renamed = new Set();

  watch(FS) {
    this.#FS = FS;
    const rename = FS.rename;
    FS.rename = (from, to) => {
      rename(from, to);
      this.#renamed.add(FS.lookupPath(to).path);
    };
  }

  // One file comes as it is. Several, such as tiles or the frames of a film, come as one zip.
  flush() {
    if (this.#renamed.size === 0) return;
    const FS = this.#FS;
    const outputs = [...this.#renamed].filter(path => FS.analyzePath(path).exists && !path.includes(CACHE));
    this.#renamed.clear();
    const files = outputs.flatMap(path => this.#filesUnder(path, nameOf(path)));
    if (files.length === 1)
      download(nameOf(files[0].name), [files[0].bytes]);
    else if (files.length > 1)
      download(`${nameOf(outputs[0]).replace(/\.[^.]*$/, '')}.zip`, zip(files));
  }

  #filesUnder(path, name) {
    const FS = this.#FS;
    if (!FS.isDir(FS.stat(path).mode))
      return [{ name, bytes: FS.readFile(path) }];
    return FS.readdir(path).filter(inner => !/^\.\.?$/.test(inner))
      .flatMap(inner => this.#filesUnder(`${path}/${inner}`, `${name}/${inner}`));
  }
}
