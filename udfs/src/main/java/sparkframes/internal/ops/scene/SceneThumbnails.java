package sparkframes.internal.ops.scene;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import sparkframes.internal.function.Batch;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.samples.FrameRuns;
import sparkframes.internal.value.ColorTags;
import sparkframes.internal.value.Frame;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.value.PixelFormat;

/**
 * Makes the small HSV pictures that scene scores compare, on the GPU. A thumbnail's pixel depends
 * on only four of the frame's, so those are gathered into a mosaic, and only that is converted to
 * RGB.
 */
final class SceneThumbnails {
  private final Batch batch;
  private final LinearTaps across;
  private final LinearTaps down;

  private SceneThumbnails(Batch batch, LinearTaps across, LinearTaps down) {
    this.batch = batch;
    this.across = across;
    this.down = down;
  }

  /**
   * For frames of one format, gray frames that hold hues, saturations and values. The caller closes
   * them.
   */
  static List<Frame> inHsv(Batch batch, List<Frame> frames, ThumbnailSize size) {
    FrameFormat format = frames.get(0).format();
    return new SceneThumbnails(batch, size.across(format), size.down(format)).make(frames);
  }

  private List<Frame> make(List<Frame> frames) {
    try (Scope results = new Scope()) {
      List<Frame> thumbnails =
          batch.newFrames(
              new FrameFormat(
                  3 * across.count(), down.count(), PixelFormat.GRAY, ColorTags.UNTAGGED),
              frames.size());
      thumbnails.forEach(results::own);
      fill(frames, thumbnails);
      results.keepAll();
      return thumbnails;
    }
  }

  private void fill(List<Frame> frames, List<Frame> thumbnails) {
    try (Scope temporary = new Scope()) {
      List<Frame> mosaics = batch.newFrames(mosaicFormat(frames.get(0).format()), frames.size());
      mosaics.forEach(temporary::own);
      gather(frames, mosaics);
      List<Frame> rgb = FrameConversions.toRgb24(batch, mosaics);
      rgb.forEach(temporary::own);
      launch("blend_to_hsv", 1, rgb, thumbnails);
    }
  }

  /** Each gathered pixel takes its chroma along, so the mosaic has none to share. */
  private FrameFormat mosaicFormat(FrameFormat format) {
    return FrameConversions.withFullChroma(format.withSize(2 * across.count(), 2 * down.count()));
  }

  private void gather(List<Frame> frames, List<Frame> mosaics) {
    FrameFormat format = frames.get(0).format();
    PixelFormat pixels = format.pixelFormat();
    int pixelBytes = pixels.samplesPerPixel() * pixels.bytesPerSample();
    int[] planes = new int[4 * 4];
    for (int plane = 0; plane < pixels.planeCount(); plane++) {
      planes[4 * plane] = format.planeOffset(plane);
      planes[4 * plane + 1] = format.rowBytes(plane);
      planes[4 * plane + 2] = pixels.isChromaPlane(plane) ? pixels.chromaShiftX() : 0;
      planes[4 * plane + 3] = pixels.isChromaPlane(plane) ? pixels.chromaShiftY() : 0;
    }
    launch("gather", 2, frames, mosaics, planes, pixels.planeCount(), pixelBytes);
  }

  /** A thread for each pixel of a picture that is {@code scale} times the thumbnail each way. */
  private void launch(
      String entry, int scale, List<Frame> sources, List<Frame> targets, Object... more) {
    GpuStream stream = batch.stream().orElseThrow();
    try (Buffer columns = across.on(stream);
        Buffer rows = down.on(stream)) {
      int width = scale * across.count();
      int height = scale * down.count();
      List<Object> arguments =
          new ArrayList<>(
              List.of(
                  FrameRuns.addresses(sources),
                  FrameRuns.addresses(targets),
                  columns,
                  rows,
                  width,
                  height));
      Collections.addAll(arguments, more);
      stream.launch(
          Kernel.of(getClass(), "thumbnails", entry),
          Grid.covering(width, height, sources.size(), 32, 8),
          arguments.toArray());
    }
  }
}
