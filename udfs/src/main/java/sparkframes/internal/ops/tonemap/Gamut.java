package sparkframes.internal.ops.tonemap;

/** The primaries of HDR video, each with its matrix from linear light to BT.709. */
enum Gamut {
  BT2020(
      1.660491f,
      -0.587641f,
      -0.072850f,
      -0.124550f,
      1.132900f,
      -0.008350f,
      -0.018151f,
      -0.100579f,
      1.118730f),
  DISPLAY_P3(1.224940f, -0.224940f, 0, -0.042057f, 1.042057f, 0, -0.019638f, -0.078636f, 1.098274f),
  BT709(1, 0, 0, 0, 1, 0, 0, 0, 1);

  private final float[] toBt709;

  Gamut(float... toBt709) {
    this.toBt709 = toBt709;
  }

  static Gamut of(String primaries) {
    return switch (primaries) {
      case "bt709" -> BT709;
      case "smpte431", "smpte432" -> DISPLAY_P3;
      default -> BT2020;
    };
  }

  /** Row by row. */
  float[] toBt709() {
    return toBt709.clone();
  }
}
