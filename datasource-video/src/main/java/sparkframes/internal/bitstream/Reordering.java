package sparkframes.internal.bitstream;

/** What a stream's headers say about pictures that are shown in another order than stored. */
public enum Reordering {
  NONE,
  /** The headers leave it open, as those of many cameras that never reorder do. */
  POSSIBLE,
  /** The headers ask the decoder to hold pictures back. */
  DECLARED
}
