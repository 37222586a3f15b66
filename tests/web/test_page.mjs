import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { SITE, Tab, enterScratch, launch, meanDifference, native, readPicture, run, serve } from './harness.mjs';

// Small, since the driver is software.
const viewport = { width: 400, height: 300 };
const QUICK = 'antialias off; morph off';
const VIEW = 'load hills.tif; camera -900 -1100 1100 35 -27';

const GEOTIFFS = {
  'hills.tif': '-a_srs EPSG:32612 -ot Int16 -co COMPRESS=DEFLATE -co PREDICTOR=2',
  'degrees.tif': '-a_srs EPSG:4326 -a_ullr 7 46.02 7.03 46 -co COMPRESS=LZW -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16',
  'feet.tif': '-a_srs EPSG:2227+6360 -co COMPRESS=ZSTD -co BIGTIFF=YES -a_scale 0.5 -a_offset 10',
  'mercator.tif': '-a_srs EPSG:3857 -mo AREA_OR_POINT=Point -ot Float64 -co ENDIANNESS=BIG',
  'south up.tif': '-a_srs EPSG:32612 -a_ullr 0 0 1950 1470 -co COMPRESS=LERC',
  'colours.tif': '-a_srs EPSG:32612 -ot Byte -scale 0 900 -b 1 -b 1 -b 1 -a_nodata none -co PHOTOMETRIC=RGB',
};

function makeInputs() {
  const rows = Array.from({ length: 49 }, (_, y) => Array.from({ length: 65 }, (_, x) =>
    x > 30 && x < 34 && y > 20 && y < 23 ? -77 : (500 + 4 * y + 150 * Math.sin(x / 6) * Math.cos(y / 5)).toFixed(1)).join(' '));
  fs.writeFileSync('hills.asc', `ncols 65\nnrows 49\nxllcorner 400000\nyllcorner 4000000\ndx 30\ndy 40\nnodata_value -77\n${rows.join('\n')}\n`);
  for (const [name, options] of Object.entries(GEOTIFFS))
    run('gdal_translate', '-q', ...options.split(' '), 'hills.asc', name);
  fs.mkdirSync('tiles');
  run('gdal_translate', '-q', '-srcwin', '0', '0', '30', '49', 'hills.tif', 'tiles/west.tif');
  run('gdal_translate', '-q', '-srcwin', '30', '0', '35', '49', 'hills.tif', 'tiles/east.tif');
  run('gdal_translate', '-q', '-ot', 'Byte', '-scale', 'hills.asc', 'hills.jpg');
  native('load hills.tif; export hills.png; export hills.exr; export hills.r16 size=33');
  fs.writeFileSync('hills.asc.gz', gzipSync(fs.readFileSync('hills.asc')));
  fs.writeFileSync('cut.tif', fs.readFileSync('hills.tif').subarray(0, 2000));
}

let browser;
before(async () => {
  enterScratch('web');
  makeInputs();
  browser = await launch();
});
after(() => browser.close());

function withTab(threads, options) {
  const own = {};
  before(async () => {
    own.server = await serve(threads);
    own.tab = await Tab.open(browser, own.server.url, { viewport, ...options });
    await own.tab.printed(/^mountains/);
  });
  after(async () => {
    own.server.close();
    await own.tab.page.close();
    assert.deepEqual(own.tab.faults, []);
    assert.deepEqual(own.tab.requests.filter(request => !request.startsWith(`GET ${own.server.url}`)), []);
  });
  return own;
}

async function assertOpensAsNative(tab, name) {
  await tab.printed(/ samples, cells of /);
  const actual = await tab.stats(), expected = JSON.parse(native(`load "${name}"; stats json`).at(-1));
  for (const key of ['width', 'height', 'cell_x', 'cell_y', 'min', 'max', 'voids'])
    assert.ok(Math.abs(actual[key] - expected[key]) <= 1e-6 * Math.abs(expected[key]),
      `${name}: ${key} is ${actual[key]}, not ${expected[key]}`);
}

async function assertExportsAsNative(tab, load, name, keys) {
  assert.equal(await tab.download(`${load}; export ${name} ${keys}`), name);
  native(`${load}; export ${name} ${keys}`);
  assert.ok(fs.readFileSync(`downloads/${name}`).equals(fs.readFileSync(name)), `${name} differs`);
}

async function screenshot(tab, commands) {
  return readPicture(`downloads/${await tab.download(`${commands}; screenshot next`)}`);
}

// The console is open as the line runs, and must not be in the picture.
const picture = (tab, commands) => screenshot(tab, `${commands}; wait 2`);

async function cameraAtRest(tab) {
  for (let before, now; ; before = now) {
    await tab.frames(3);
    now = (await tab.stats()).camera;
    if (String(now) === String(before)) return { x: now[0], y: now[1], z: now[2], heading: now[3] };
  }
}

it('is at most 2 MB compressed, with the larger module and the GeoTIFF decoder', () => {
  const bytes = fs.readdirSync(SITE).filter(name => !name.startsWith('talus-plain'))
    .reduce((sum, name) => sum + gzipSync(fs.readFileSync(`${SITE}/${name}`)).length, 0);
  assert.ok(bytes <= 2e6, `${bytes} bytes`);
});

describe('on a host that allows threads', () => {
  const own = withTab(true);

  it('fills the window with the generated landscape, on threads', async () => {
    const { page } = own.tab;
    assert.ok(page.workers().length > 1);
    assert.deepEqual(await page.locator('canvas').boundingBox(), { x: 0, y: 0, ...viewport });
    assert.ok(await page.locator('#hint').isVisible());
    const { width, max } = await own.tab.stats(QUICK), expected = JSON.parse(native('generate; stats json').at(-1));
    assert.deepEqual({ width, max }, { width: expected.width, max: expected.max });
  });

  it('opens what is dropped or chosen as the native program does', async () => {
    const { tab } = own;
    await tab.choose('hills.asc');
    await assertOpensAsNative(tab, 'hills.asc');
    await tab.page.setViewportSize({ width: 64, height: 64 });
    for (const name of ['hills.png', 'hills.exr', 'hills.r16', 'hills.asc.gz', 'tiles', ...Object.keys(GEOTIFFS)]) {
      await tab.drop(name);
      await assertOpensAsNative(tab, name);
    }
    await tab.drop('hills.jpg');
    await tab.printed(/^hills.jpg: 65x49 samples/);
  });

  // Through small buffers, this would take thousands of frames.
  it('writes and reads a file of several buffers', async () => {
    await assertExportsAsNative(own.tab, 'load hills.tif', 'large.r32', 'size=1200');
    assert.equal((await own.tab.stats('view voxel; load large.r32')).width, 1200);
    await own.tab.type('load hills.tif; view roam');
  });

  it('downloads the meshes that the native program writes', async () => {
    await assertExportsAsNative(own.tab, 'load hills.tif', 'roam.stl', 'error=2');
    await assertExportsAsNative(own.tab, 'load "south up.tif"', 'tin.ply', 'method=tin error=2');
    assert.match(await own.tab.download('export part.obj tiles=2x2 error=5'), /\.zip$/);
    const listing = run('python3', '-c', 'import glob, zipfile; z = zipfile.ZipFile(glob.glob("downloads/part*.zip")[0]); print(z.testzip(), *sorted(z.namelist()))');
    assert.equal(listing.trim(), 'None part_0_0.obj part_0_1.obj part_1_0.obj part_1_1.obj');
  });

  it('draws every mode as the native program does', async () => {
    await own.tab.page.setViewportSize(viewport);
    let history = `${QUICK}; ${VIEW}`, last;
    await own.tab.type(history);
    for (const mode of ['render fill', 'render wire', 'render point', 'render fill; shade flat; tint level',
      'shade smooth; tint off; sea 560; voids hole; contours 50; sides on; grid on; sprite scatter 20; antialias on',
      'sea off; voids auto; contours off; sides off; grid off; sprite clear; antialias off; view voxel']) {
      const actual = await picture(own.tab, mode);
      native(`${history += `; ${mode}`}; screenshot native.png`, viewport);
      const difference = meanDifference(actual, readPicture('native.png'));
      assert.ok(difference < 2.5, `${mode}: differs by ${difference}`);
      assert.ok(!last || meanDifference(actual, last) > difference, `${mode} changed nothing`);
      last = actual;
    }
  });

  it('casts the same voxels with SIMD on threads as without', async () => {
    for (const mode of ['voxelfilter off', 'voxelfilter on; sea 560', 'sea off; voids hole']) {
      const fast = await picture(own.tab, `${mode}; simd on; threads auto`);
      assert.ok(fast.equals(await picture(own.tab, 'simd off; threads 1')), mode);
    }
    await own.tab.type('simd on; threads auto; voids auto; view roam');
  });

  it('flies by the keys and the mouse, and stays open on Esc', async () => {
    const { tab, tab: { page: { keyboard, mouse } } } = own;
    await tab.stats('camera 0 -600 1500 0 -45');
    await keyboard.down('w');
    await tab.frames(4);
    await keyboard.up('w');
    const flown = await cameraAtRest(tab);
    assert.ok(flown.y > -599 && Math.abs(flown.x) < 1e-6, JSON.stringify(flown));
    await mouse.move(200, 150);
    await mouse.down();
    await mouse.move(260, 150);
    await mouse.up();
    assert.ok((await cameraAtRest(tab)).x < -50);
    await mouse.wheel(0, -200);
    assert.ok((await cameraAtRest(tab)).z < flown.z - 50);
    for (const key of ['Escape', 'r', 'Tab', 'v', 'v'])
      await keyboard.press(key);
    const { render, overlay, view } = (await tab.stats()).settings;
    assert.deepEqual([render, overlay, view], ['wire', 'on', 'split']);
    await tab.type('render fill; overlay off; view roam');
  });

  it('says that the context is lost, and shows the same picture when it is back', async () => {
    const { tab, tab: { page } } = own;
    const earlier = await picture(tab, VIEW);
    const loser = await page.evaluateHandle(() => canvas.getContext('webgl2').getExtension('WEBGL_lose_context'));
    await loser.evaluate(it => it.loseContext());
    await tab.message('taken away the graphics context');
    await loser.evaluate(it => it.restoreContext());
    await page.locator('#message').waitFor({ state: 'hidden' });
    assert.ok(earlier.equals(await picture(tab, 'render fill')));
    // What is on the screen, less the buttons at the top and the notices at the bottom.
    await page.screenshot({ path: 'screen.png' });
    const middle = bytes => bytes.subarray(170 * viewport.width, 180 * viewport.width);
    assert.ok(meanDifference(middle(readPicture('screen.png')), middle(earlier)) < 0.5);
  });

  it('names a file that it cannot open, and keeps the terrain', async () => {
    const { tab } = own;
    fs.writeFileSync('huge.raw', '');
    fs.truncateSync('huge.raw', 3e9);
    await tab.drop('huge.raw');
    await tab.message('huge.raw is too large for a browser tab');
    fs.rmSync('huge.raw');
    run('gdal_create', '-outsize', '40000', '30000', '-co', 'SPARSE_OK=YES', '-co', 'TILED=YES', 'vast.tif');
    await tab.drop('vast.tif');
    await tab.message('vast.tif is too large for a browser tab: its 40000x30000 samples');
    await tab.drop('cut.tif');
    await tab.message('cut.tif is a TIFF that is damaged');
    await tab.drop('hills.tif', 'degrees.tif');
    await tab.message('different coordinate systems');
    await tab.page.click('#message button');
    await tab.type('generate 30000');
    await tab.printed(/^error: .*memory/);
    assert.equal((await tab.stats()).width, 65);
  });
});

describe('on any static host, with a touch screen', () => {
  const own = withTab(false, { hasTouch: true, isMobile: true });

  it('loads, draws and exports with no threads', async () => {
    const { tab } = own;
    assert.equal(tab.page.workers().length, 0);
    assert.ok(await tab.page.getByText('pinch to zoom').isVisible());
    await tab.type(QUICK);
    await tab.drop('hills.tif');
    await assertOpensAsNative(tab, 'hills.tif');
    await assertExportsAsNative(tab, 'load hills.tif', 'print.stl', 'width=100 error=3');
    native(`${QUICK}; ${VIEW}; view voxel; screenshot native.png`, viewport);
    assert.ok(meanDifference(await picture(tab, `${VIEW}; view voxel`), readPicture('native.png')) < 0.1);
  });

  it('pans with one finger, and zooms and orbits with two', async () => {
    const { tab } = own;
    async function swipe(from, to) {
      await tab.stats('camera 0 -600 1500 0 -45');
      for (const [type, places] of [['touchStart', from], ['touchMove', to], ['touchEnd', []]])
        await tab.session.send('Input.dispatchTouchEvent', { type, touchPoints: places.map((x, id) => ({ x, y: 150, id })) });
      return cameraAtRest(tab);
    }
    const panned = await swipe([200], [260]);
    assert.ok(panned.x < -50 && panned.heading === 0, JSON.stringify(panned));
    const pinched = await swipe([160, 240], [120, 280]);
    assert.ok(pinched.z < 1200 && Math.abs(pinched.x) < 1, JSON.stringify(pinched));
    assert.ok(Math.abs((await swipe([160, 240], [220, 300])).heading - 15) < 0.01);
    await swipe([200], [200]);
    assert.equal(await tab.page.evaluate(() => document.pointerLockElement), null);
  });
});

it('says that it needs WebGL 2', async () => {
  const server = await serve(false), without = await launch('--disable-webgl2');
  try {
    await (await Tab.open(without, server.url)).message('needs WebGL 2');
  } finally {
    server.close();
    await without.close();
  }
});
