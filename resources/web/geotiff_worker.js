// Decodes one GeoTIFF into what src/terrain/io/geotiff_web.c reads.
importScripts('geotiff.js');

const SIGNATURE = 'Talus GeoTIFF 1';
const HEADER = { integers: 16, reals: 40, heightUnit: 112, size: 152 }; // offsets in bytes
const SYSTEM = { noTransform: 0, unknown: 1, geographic: 2, projected: 3, webMercator: 4, unnamedUnit: 5 };
const MOST_SAMPLES = 2 ** 27, SAMPLES_AT_ONCE = 2 ** 22;

// Codes of TIFF, GeoTIFF and EPSG.
const COLOURED = [2, 3, 6]; // RGB, a palette and YCbCr
const MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2, USER_DEFINED = 32767;
const WEB_MERCATOR = [3857, 3785, 900913, 102100, 102113];
const METRES = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000 };
const UNITS_IN_NAMES = { ft: 9002, ftUS: 9003 };
const DEGREES = { 9101: 180 / Math.PI, 9103: 1 / 60, 9104: 1 / 3600, 9105: 0.9 };
const FOOT = 'foot', SURVEY_FOOT = 'US survey foot';
const HEIGHT_UNITS = { 9002: FOOT, 9003: SURVEY_FOOT };
const HEIGHT_SYSTEMS = { 5702: SURVEY_FOOT, 6358: SURVEY_FOOT, 6360: SURVEY_FOOT, 8228: FOOT };

const readTags = (image, ...names) => Promise.all(names.map(name => image.fileDirectory.loadValue(name)));

// From values to heights. With a vertical coordinate system, they are the transform's third axis.
async function scaleAndOffsetOf(image, keys, metadata) {
  const [scale, tie] = await readTags(image, 'ModelPixelScale', 'ModelTiepoint');
  if (keys.VerticalCSTypeGeoKey && scale?.[2] && tie && !metadata.SCALE && !metadata.OFFSET)
    return [scale[2], tie[5] - tie[2] * scale[2]];
  return [Number(metadata.SCALE) || 1, Number(metadata.OFFSET) || 0];
}

// From a sample's column and row to the map's x and y at its centre, or null.
async function transformOf(image, keys) {
  const [matrix, scale, tie] = await readTags(image, 'ModelTransformation', 'ModelPixelScale', 'ModelTiepoint');
  let corner, column, row;
  if (scale && tie)
    [corner, column, row] = [[tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]], [scale[0], 0], [0, -scale[1]]];
  else if (matrix)
    [corner, column, row] = [[matrix[3], matrix[7]], [matrix[0], matrix[4]], [matrix[1], matrix[5]]];
  if (!corner || !(Math.abs(column[0] * row[1] - column[1] * row[0]) > 0))
    return null;
  const half = keys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0 : 0.5;
  return { origin: corner.map((at, k) => at + half * (column[k] + row[k])), column, row };
}

// Turns the transform so that the north-west comes first, and says which ways the samples must follow.
function orient(transform, width, height) {
  if (!transform) return {};
  const { column, row } = transform;
  const columns = column[0] < 0, rows = column[0] * row[1] > column[1] * row[0] !== columns;
  for (const [flipped, step, count] of [[columns, column, width], [rows, row, height]])
    for (let k = 0; flipped && k < 2; k++) {
      transform.origin[k] += (count - 1) * step[k];
      step[k] = -step[k];
    }
  return { columns, rows };
}

function systemOf(keys) {
  if (keys.GTModelTypeGeoKey === MODEL_GEOGRAPHIC)
    return { kind: SYSTEM.geographic, unit: DEGREES[keys.GeogAngularUnitsGeoKey] ?? 1, code: keys.GeographicTypeGeoKey };
  const code = keys.ProjectedCSTypeGeoKey;
  // GeoTIFF 1.1 may leave the unit to the code. The name of a system in feet says that it is.
  const name = [keys.PCSCitationGeoKey, keys.GTCitationGeoKey].join(' ').split(' + ')[0];
  const unit = METRES[keys.ProjLinearUnitsGeoKey ?? UNITS_IN_NAMES[name.match(/\((ft|ftUS)\)/)?.[1]]] ??
    keys.ProjLinearUnitSizeGeoKey;
  if (WEB_MERCATOR.includes(code) || /Pseudo.Mercator|Web.Mercator/i.test(name))
    return { kind: SYSTEM.webMercator, unit: unit ?? 1, code };
  if (keys.GTModelTypeGeoKey !== MODEL_PROJECTED && !unit)
    return { kind: SYSTEM.unknown, unit: 1 };
  return { kind: unit ? SYSTEM.projected : SYSTEM.unnamedUnit, unit: unit ?? 1, code };
}

// A band of rows at a time, so that the file's own numbers are never all in memory.
async function readSamples(image, to, channels, flip) {
  const width = image.getWidth(), height = image.getHeight(), block = image.getTileHeight();
  const band = block * Math.ceil(SAMPLES_AT_ONCE / width / block);
  for (let top = 0; top < height; top += band) {
    const window = [0, top, width, Math.min(top + band, height)];
    const from = channels === 3 ? await image.readRGB({ window, interleave: true })
      : (await image.readRasters({ window, samples: [0] }))[0];
    const tagged = channels === 3 ? NaN : image.getGDALNoData() ?? NaN;
    const nodata = from instanceof Float32Array ? Math.fround(tagged) : tagged;
    for (let y = top, next = 0; y < window[3]; y++) {
      const row = (flip.rows ? height - 1 - y : y) * width;
      for (let x = 0; x < width; x++)
        for (let k = 0; k < channels; k++, next++)
          to[(row + (flip.columns ? width - 1 - x : x)) * channels + k] = from[next] === nodata ? NaN : from[next];
    }
  }
}

async function decode(file, room) {
  const image = await (await GeoTIFF.fromArrayBuffer(await file.arrayBuffer())).getImage();
  const width = image.getWidth(), height = image.getHeight();
  const isRgb = image.getBitsPerSample() === 8 &&
    COLOURED.includes(await image.fileDirectory.loadValue('PhotometricInterpretation'));
  const size = HEADER.size + width * height * (isRgb ? 3 : 4);
  if (width * height > MOST_SAMPLES || size > room)
    return { tooLarge: `${width}x${height}` };

  const keys = image.getGeoKeys() ?? {}, metadata = await image.getGDALMetadata(0) ?? {};
  const transform = await transformOf(image, keys), flip = orient(transform, width, height);
  const system = systemOf(keys);
  const heightUnit = metadata.UNITTYPE ?? HEIGHT_UNITS[keys.VerticalUnitsGeoKey] ?? HEIGHT_SYSTEMS[keys.VerticalCSTypeGeoKey] ?? '';
  const bytes = new ArrayBuffer(size), text = new TextEncoder();
  text.encodeInto(SIGNATURE, new Uint8Array(bytes));
  new Int32Array(bytes, HEADER.integers, 5)
    .set([width, height, image.getSamplesPerPixel(), isRgb, transform ? system.kind : SYSTEM.noTransform]);
  new Float64Array(bytes, HEADER.reals, 9).set([system.unit,
    ...transform ? [...transform.origin, ...transform.column, ...transform.row] : Array(6).fill(0),
    ...await scaleAndOffsetOf(image, keys, metadata)]);
  text.encodeInto(heightUnit, new Uint8Array(bytes, HEADER.heightUnit, HEADER.size - HEADER.heightUnit));
  await readSamples(image, new (isRgb ? Uint8Array : Float32Array)(bytes, HEADER.size), isRgb ? 3 : 1, flip);
  return { bytes, code: system.code === USER_DEFINED ? undefined : system.code };
}

onmessage = async ({ data: { file, room } }) => {
  try {
    const result = await decode(file, room);
    postMessage(result, result.bytes ? [result.bytes] : []);
  } catch (error) {
    postMessage({ problem: String(error.message ?? error) });
  }
};
