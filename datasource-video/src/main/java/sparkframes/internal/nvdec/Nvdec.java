package sparkframes.internal.nvdec;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.value.PixelFormat;
import sparkframes.internal.workspace.Counters;

/** The NVDEC engines of one device, driven through libnvcuvid. */
public final class Nvdec implements Gpu.Evictable, Resource {
  /** The number of decode surfaces that the parser asks for with usual encoder settings. */
  private static final int USUAL_LEAST_SURFACES = 9;

  private record Profile(NvdecCodec codec, int chromaFormat, int bitDepth) {}

  private final Gpu gpu;
  private final Cuvid cuvid;
  private final DecoderCache decoders;
  private final Map<Profile, Capabilities> capabilities = new ConcurrentHashMap<>();

  Nvdec(Gpu gpu, Cuvid cuvid) {
    this.gpu = gpu;
    this.cuvid = cuvid;
    this.decoders = new DecoderCache(gpu, cuvid);
  }

  /** Empty where {@link #whyAbsent} gives a reason. */
  public static Optional<Nvdec> of(Gpu gpu) {
    return whyAbsent(gpu).isPresent() ? Optional.empty() : Optional.of(shared(gpu));
  }

  /** Why NVDEC cannot be used at all on this GPU; empty if it can. */
  public static Optional<String> whyAbsent(Gpu gpu) {
    return shared(gpu).cuvid.whyUnavailable();
  }

  /** One line for each codec and pixel format that the device decodes. */
  public static List<String> describe(Gpu gpu) {
    List<String> lines = new ArrayList<>();
    for (NvdecCodec codec : NvdecCodec.values()) {
      for (int chroma : List.of(SurfaceFormat.CHROMA_420, SurfaceFormat.CHROMA_444)) {
        for (int depth : List.of(8, 10, 12)) {
          SurfaceFormat format = new SurfaceFormat(codec, 0, 0, chroma, depth);
          Capabilities found = shared(gpu).capabilities(format);
          if (found.isSupported()) {
            lines.add(
                "%s %s up to %d x %d"
                    .formatted(
                        codec.ffmpegName,
                        format.pixelFormat(),
                        found.maxWidth(),
                        found.maxHeight()));
          }
        }
      }
    }
    return lines;
  }

  /** Why this GPU cannot decode such a stream exactly as FFmpeg does; empty if it can. */
  public Optional<String> whyUnsupported(HardwareFormat format) {
    if (NvdecCodec.named(format.codec()).isEmpty()) {
      return Optional.of("NVDEC is used for h264, hevc and vp9, not " + format.codec());
    }
    Optional<SurfaceFormat> surface = surfaceFormat(format);
    if (surface.isEmpty()) {
      return Optional.of("NVDEC is not used for " + format.pixelFormat());
    }
    return capabilities(surface.get()).whyNot(surface.get());
  }

  /** About how much device memory one decoder of this format takes. */
  public long decoderBytes(HardwareFormat format) {
    return surfaceFormat(format)
        .map(surface -> surface.decoderBytes(USUAL_LEAST_SURFACES + PicturesInFlight.LOOK_AHEAD))
        .orElse(0L);
  }

  /** How many hardware decoding units the GPU has. */
  public int engineCount() {
    SurfaceFormat common = new SurfaceFormat(NvdecCodec.H264, 0, 0, SurfaceFormat.CHROMA_420, 8);
    return Math.max(1, capabilities(common).engineCount());
  }

  /** Opens a decoder for one thread to drive. Nothing else may use the stream meanwhile. */
  public NvdecDecoder open(
      HardwareFormat format, GpuStream stream, Counters counters, NvdecDecoder.Output output) {
    NvdecCodec codec = NvdecCodec.named(format.codec()).orElseThrow();
    return new NvdecDecoder(this, codec, stream, counters, output);
  }

  /** Creates decoders ahead of need, like the one that was used last, until there are so many. */
  public void stockLikeLatest(int count) {
    decoders.stockLikeLatest(count);
  }

  @Override
  public boolean evictOne() {
    return decoders.evictOne();
  }

  @Override
  public void close() {
    decoders.close();
  }

  Cuvid cuvid() {
    return cuvid;
  }

  DecoderCache decoders() {
    return decoders;
  }

  void requireSupported(SurfaceFormat format) {
    Optional<String> reason = capabilities(format).whyNot(format);
    if (reason.isPresent()) {
      throw new FramesException(
          ErrorCode.UNSUPPORTED_FORMAT, "NVDEC cannot take the stream: " + reason.get() + ".");
    }
  }

  private static Nvdec shared(Gpu gpu) {
    return gpu.shared(Nvdec.class, () -> new Nvdec(gpu, new NativeCuvid(gpu)));
  }

  private Capabilities capabilities(SurfaceFormat format) {
    return capabilities.computeIfAbsent(
        new Profile(format.codec(), format.chromaFormat(), format.bitDepth()),
        profile -> {
          gpu.bindThread();
          return Capabilities.query(cuvid, profile.codec, profile.chromaFormat, profile.bitDepth);
        });
  }

  private static Optional<SurfaceFormat> surfaceFormat(HardwareFormat format) {
    PixelFormat pixels = format.pixelFormat();
    if (!pixels.channels().equals("yuv")
        || pixels.chromaShiftX() != pixels.chromaShiftY()
        || pixels.chromaShiftX() > 1) {
      return Optional.empty();
    }
    int chroma = pixels.chromaShiftX() == 0 ? SurfaceFormat.CHROMA_444 : SurfaceFormat.CHROMA_420;
    return NvdecCodec.named(format.codec())
        .map(
            codec ->
                new SurfaceFormat(
                    codec, format.width(), format.height(), chroma, pixels.bitDepth()));
  }
}
