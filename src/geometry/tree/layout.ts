/**
 * A shape of many pieces has two binary trees, both in its own unscaled space: bounds for the nearest point, and
 * a cloud for the direction. A node of either starts with an oriented box: its centre, then three half-axes.
 * A branch's first child follows it.
 */
export interface TreeData {
  /** Segments or triangles as x, y, z per corner, in the order of the leaves of `bounds`. */
  corners: Float64Array;
  /** Boxes that enclose their pieces. */
  bounds: Float64Array;
  /** Boxes with the mass, centre and spread of their share of the shape. */
  cloud: Float64Array;
}

export const AXES_AT = 3;
export const BOX_SIZE = 12;
/** Where the second child is, or 0 in a leaf. */
export const SECOND_AT = 12;

/** The range of `corners` under a node of `bounds`. */
export const START_AT = 13;
export const END_AT = 14;
export const BOUND_SIZE = 15;

/** The mass of a node of `cloud`, as a vector whose length is the mass, so that each axis can be scaled. */
export const MASS_AT = 13;
export const LUMP_SIZE = 16;

/** Numbers per piece in `corners`. */
export const SEGMENT = 6;
export const TRIANGLE = 9;

/** No tree is deeper, so that queries have stacks of a fixed size. */
export const MAX_DEPTH = 64;

/** The most boxes that one walk of a tree may visit on the audio thread. */
export const MAX_VISITS = 4096;

/** The most points of a path or polygon, and the most triangles of a mesh. */
export const MAX_PIECES = 200_000;

/** What a cloud is uniform over, which decides how scale changes its masses. */
export const LENGTH = 1;
export const AREA = 2;
export const VOLUME = 3;
