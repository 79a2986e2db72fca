package sparkframes.internal.ops.resize;

/** The filters of {@code frame_resize}. All but the nearest widen as the picture shrinks. */
public enum ResizeFilter {
  NEAREST,
  BILINEAR,
  BICUBIC,
  LANCZOS,
  AREA
}
