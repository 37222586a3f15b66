// The site in headless Chromium, driven as a user would, beside the native program.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = path.resolve(fileURLToPath(import.meta.url), '../../..');
export const SITE = `${ROOT}/build/web`;
const NATIVE = process.env.TALUS ?? `${ROOT}/build/release/talus`;
const PATIENCE_MS = 120000;
const { chromium } = createRequire(`${ROOT}/build/playwright/`)('playwright-core');

export function enterScratch(name) {
  const folder = `${ROOT}/build/scratch/${name}`;
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  process.chdir(folder);
}

export const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' });

export function native(commands, { width = 64, height = 64 } = {}) {
  return run(NATIVE, '--headless', '--size', `${width}x${height}`, '-c', commands).trim().split('\n');
}

// With `threads`, the project's own server. Otherwise a plain static host, with the site in a folder.
export async function serve(threads) {
  const words = threads ? [`${ROOT}/cmake/serve.py`, SITE, '0']
    : ['-m', 'http.server', '--bind', '127.0.0.1', '--directory', path.dirname(SITE), '0'];
  const server = spawn('python3', ['-u', ...words], { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => server.kill());
  const [said] = await once(server.stdout, 'data');
  return { url: String(said).match(/http:\/\/[\d.:]+\//)[0] + (threads ? '' : 'web/'), close: () => server.kill() };
}

export function launch(...more) {
  return chromium.launch({ executablePath: '/usr/bin/chromium',
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', ...more] });
}

export class Tab {
  lines = []; // that the engine has printed
  faults = []; // exceptions, and the browser's complaints about WebGL
  requests = [];

  static async open(browser, url, options) {
    const tab = new Tab();
    const page = tab.page = await browser.newPage(options);
    tab.session = await page.context().newCDPSession(page);
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('console', message => {
      const text = message.text();
      (/GL_INVALID|WebGL: INVALID|Content Security|RuntimeError/.test(text) ? tab.faults : tab.lines).push(text);
    });
    page.on('pageerror', error => tab.faults.push(error.stack));
    page.on('request', request => tab.requests.push(`${request.method()} ${request.url()}`));
    await page.goto(url);
    return tab;
  }

  // The next line that matches. Those before it are used up, and an error among them is thrown.
  async printed(pattern) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end && !this.page.isClosed();) {
      if (this.faults.length) throw new Error(this.faults.splice(0)[0]);
      const line = this.lines.shift();
      if (line === undefined) await new Promise(resolve => setTimeout(resolve, 20));
      else if (pattern.test(line)) return line;
      else if (line.startsWith('error: ')) throw new Error(line);
    }
    throw new Error(`nothing like ${pattern} was printed`);
  }

  frames(count) {
    return this.page.evaluate(async count => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  // Opens the console, types a line, and closes it again. The keys come at once, as each would
  // otherwise wait for a frame of the software driver.
  async type(commands) {
    const codeOf = key => ({ '`': 'Backquote', Enter: 'Enter' })[key] ?? (/[a-z]/.test(key) ? `Key${key.toUpperCase()}` : 'Comma');
    await Promise.all(['`', ...commands, 'Enter', '`'].map(key =>
      this.session.send('Input.dispatchKeyEvent', { type: 'keyDown', key, code: codeOf(key) })));
  }

  async stats(before) {
    await this.type(before ? `${before}; stats json` : 'stats json');
    return JSON.parse(await this.printed(/^\{"width"/));
  }

  // Returns the file's name, under which it is saved in the folder `downloads`.
  async download(commands) {
    const coming = this.page.waitForEvent('download');
    coming.catch(() => {});
    await this.type(commands);
    await this.printed(/^(saved|exported|wrote) /);
    const download = await coming;
    await download.saveAs(`downloads/${download.suggestedFilename()}`);
    return download.suggestedFilename();
  }

  async choose(...files) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.page.click('#open')]);
    await chooser.setFiles(files);
  }

  async drop(...files) {
    const data = { items: [], files: files.map(file => path.resolve(file)), dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await this.session.send('Input.dispatchDragEvent', { type, x: 50, y: 50, data });
  }

  async message(pattern) {
    await this.page.locator('#message p', { hasText: pattern }).waitFor();
  }
}

// Red, green and blue bytes.
export function readPicture(file) {
  run('gdal_translate', '-q', '-of', 'ENVI', '-b', '1', '-b', '2', '-b', '3', file, 'picture.bin');
  return fs.readFileSync('picture.bin');
}

export function meanDifference(a, b) {
  return a.length === b.length ? a.reduce((sum, level, i) => sum + Math.abs(level - b[i]), 0) / a.length : Infinity;
}
