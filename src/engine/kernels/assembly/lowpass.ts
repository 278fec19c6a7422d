// Air absorption and occlusion. A recursion cannot run four frames at once, so it runs four rows at once.

import {
  AIR_POLE,
  BUS_SIZE,
  OCCLUSION_POLE,
  ROW_AGE,
  ROW_BYPASSED,
  ROW_FILTERS,
  ROW_SLOPE,
  ROW_START,
} from '../layout';
import { constant, idleRow, ONE, ramp, TINY } from './row';

const lanes: usize = memory.data(4 * 4 * BUS_SIZE, 16);
const woven: usize = memory.data(4 * 4 * BUS_SIZE, 16);
const rows: usize = memory.data(16, 16);
const sources: usize = memory.data(16, 16);

/** Where a lane's filtered samples end up. */
export function laneSignal(lane: i32): usize {
  return lanes + 4 * BUS_SIZE * lane;
}

export function laneRow(lane: i32): usize {
  return load<u32>(rows + 4 * lane);
}

export function fillLane(lane: i32, row: usize, source: usize): void {
  store<u32>(rows + 4 * lane, row);
  store<u32>(sources + 4 * lane, source);
  if (load<i32>(row, 4 * ROW_BYPASSED) === 0) return;
  store<i32>(row, 0, 4 * ROW_BYPASSED);
  for (let pole = 0; pole < 6; pole++) store<f32>(row + 4 * pole, load<f32>(source), 4 * ROW_FILTERS);
}

function gather(field: i32): v128 {
  let value = v128.load32_splat(laneRow(0) + 4 * field);
  value = v128.load32_lane(laneRow(1) + 4 * field, value, 1);
  value = v128.load32_lane(laneRow(2) + 4 * field, value, 2);
  return v128.load32_lane(laneRow(3) + 4 * field, value, 3);
}

function scatter(field: i32, value: v128): void {
  v128.store32_lane(laneRow(0) + 4 * field, value, 0);
  v128.store32_lane(laneRow(1) + 4 * field, value, 1);
  v128.store32_lane(laneRow(2) + 4 * field, value, 2);
  v128.store32_lane(laneRow(3) + 4 * field, value, 3);
}

/** Stores the columns of four vectors, `stride` bytes apart. */
function transpose(a: v128, b: v128, c: v128, d: v128, to: usize, stride: usize): void {
  const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(lowAb, lowCd, 0, 2));
  v128.store(to + stride, v128.shuffle<f64>(lowAb, lowCd, 1, 3));
  v128.store(to + 2 * stride, v128.shuffle<f64>(highAb, highCd, 0, 2));
  v128.store(to + 3 * stride, v128.shuffle<f64>(highAb, highCd, 1, 3));
}

function weave(frames: i32): void {
  const a = load<u32>(sources);
  const b = load<u32>(sources, 4);
  const c = load<u32>(sources, 8);
  const d = load<u32>(sources, 12);
  for (let at = 0; at < 4 * frames; at += 16) {
    inline.always(
      transpose(v128.load(a + at), v128.load(b + at), v128.load(c + at), v128.load(d + at), woven + 4 * at, 16),
    );
  }
}

function unweave(frames: i32): void {
  for (let at = 0; at < 4 * frames; at += 16) {
    const first = woven + 4 * at;
    inline.always(
      transpose(
        v128.load(first),
        v128.load(first, 16),
        v128.load(first, 32),
        v128.load(first, 48),
        lanes + at,
        4 * BUS_SIZE,
      ),
    );
  }
}

/** With a pole of 0 this is exactly `input`. */
function onePole(input: v128, last: v128, pole: v128): v128 {
  return f32x4.add(input, f32x4.mul(pole, f32x4.sub(last, input)));
}

/** Filters the first `count` lanes: four poles for the air, and two for occlusion. */
export function filterLanes(count: i32, frames: i32): void {
  for (let lane = count; lane < 4; lane++) fillLane(lane, idleRow, load<u32>(sources));
  weave(frames);
  const airStart = gather(ROW_START + AIR_POLE);
  const airSlope = gather(ROW_SLOPE + AIR_POLE);
  const wallStart = gather(ROW_START + OCCLUSION_POLE);
  const wallSlope = gather(ROW_SLOPE + OCCLUSION_POLE);
  const one = constant(ONE);
  const antiDenormal = constant(TINY);
  let age = f32x4.convert_i32x4_s(gather(ROW_AGE));
  let air1 = gather(ROW_FILTERS);
  let air2 = gather(ROW_FILTERS + 1);
  let air3 = gather(ROW_FILTERS + 2);
  let air4 = gather(ROW_FILTERS + 3);
  let wall1 = gather(ROW_FILTERS + 4);
  let wall2 = gather(ROW_FILTERS + 5);
  for (let at = woven; at < woven + 16 * frames; at += 16) {
    const air = ramp(airStart, airSlope, age);
    const wall = ramp(wallStart, wallSlope, age);
    air1 = onePole(f32x4.add(v128.load(at), antiDenormal), air1, air);
    air2 = onePole(air1, air2, air);
    air3 = onePole(air2, air3, air);
    air4 = onePole(air3, air4, air);
    wall1 = onePole(air4, wall1, wall);
    wall2 = onePole(wall1, wall2, wall);
    v128.store(at, wall2);
    age = f32x4.add(age, one);
  }
  scatter(ROW_FILTERS, air1);
  scatter(ROW_FILTERS + 1, air2);
  scatter(ROW_FILTERS + 2, air3);
  scatter(ROW_FILTERS + 3, air4);
  scatter(ROW_FILTERS + 4, wall1);
  scatter(ROW_FILTERS + 5, wall2);
  unweave(frames);
}
