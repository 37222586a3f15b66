// node browser.mjs FILE [LOAD_KEY]...: meshing and the voxel pass on one thread, in headless Chromium
// beside the native program. Run .ci/web first, which installs and builds what this needs.
import path from 'node:path';
import { Tab, launch, native, serve } from '../web/harness.mjs';

const TARGET = 3, ROUNDS = Number(process.env.ROUNDS ?? 3), FRAMES = Number(process.env.FRAMES ?? 60);
const viewport = { width: 1280, height: 720 };
const CASES = [
  ['voxels, unfiltered', 'voxel_ms', 'view voxel; voxelfilter off'],
  ['voxels, filtered', 'voxel_ms', 'view voxel; voxelfilter on'],
  ['FIFO queue', 'mesh_ms', 'view roam; queue fifo'],
  ['priority queue', 'mesh_ms', 'view roam; queue priority'],
].filter(([name]) => name.includes(process.env.ONLY ?? ''));

const [file, ...keys] = process.argv.slice(2);
const load = name => `threads 1; load "${name}" ${keys.join(' ')}`;
const server = await serve(true), browser = await launch();
// Between runs the page draws a small picture, which leaves the processor to the native program.
const idle = { width: 64, height: 64 };
const tab = await Tab.open(browser, server.url, { viewport: idle });
// Neither side draws: a software driver would take the processor and its caches from what is timed.
process.env.GALLIUM_NOOP = '1';
await tab.page.evaluate(() => {
  for (const name of ['drawArrays', 'drawArraysInstanced', 'blitFramebuffer', 'clear', 'texSubImage2D'])
    WebGL2RenderingContext.prototype[name] = () => {};
});
await tab.printed(/^mountains/);
await tab.type('unload');
await tab.drop(file);
await tab.printed(/ samples, cells of /);

for (const [name, figure, settings] of CASES) {
  let [inBrowser, natively] = [Infinity, Infinity];
  await tab.stats(`${load(path.basename(file))}; ${settings}`);
  await tab.page.setViewportSize(viewport);
  // The least of several, as the browser optimises the code while it runs.
  await tab.type(`${`bench ${FRAMES}; `.repeat(ROUNDS)} unload`);
  for (let round = 0; round < ROUNDS; round++)
    inBrowser = Math.min(inBrowser, JSON.parse(await tab.printed(/^\{"frames"/))[figure]);
  await tab.page.setViewportSize(idle);
  for (const line of native(`${load(file)}; ${settings}${`; bench ${FRAMES}`.repeat(ROUNDS)}`, viewport).slice(-ROUNDS))
    natively = Math.min(natively, JSON.parse(line)[figure]);
  const ratio = inBrowser / natively;
  console.log(`${name}: ${inBrowser.toFixed(2)} ms, natively ${natively.toFixed(2)} ms: ` +
    `${ratio.toFixed(2)} times${ratio > TARGET ? `, over the target of ${TARGET}` : ''}`);
}
server.close();
await browser.close();
