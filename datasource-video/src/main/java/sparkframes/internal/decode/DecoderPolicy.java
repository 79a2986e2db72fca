package sparkframes.internal.decode;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PRORES;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sparkframes.internal.cache.BoundedCache;
import sparkframes.internal.codec.SoftwareDecoder;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.conf.Settings.DecoderChoice;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.nvdec.HardwareFormat;
import sparkframes.internal.nvdec.Nvdec;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Workspace;

/**
 * Chooses NVDEC, the ProRes kernels or software for one reader, as {@code spark.frames.decoder}
 * allows. Every fallback to software is counted, and its reason logged.
 */
final class DecoderPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(DecoderPolicy.class);
  private static final int REASONS_REMEMBERED = 64;

  /** The kernels leave most of a task's memory to its queues and to the other side of a pair. */
  private static final int KERNELS_MEMORY_DIVISOR = 4;

  /** The reasons already logged, so that many files with the same reason give one log line. */
  private static final BoundedCache<String, Boolean> LOGGED =
      BoundedCache.ofCount(REASONS_REMEMBERED);

  private final Workspace workspace;
  private final DecoderChoice choice;
  private final HardwareFormat format;
  private final AtomicBoolean counted = new AtomicBoolean();
  private final @Nullable EngineLoad engines;
  private final @Nullable String obstacle;
  private final boolean usesKernels;
  private final boolean sharesWithCores;

  DecoderPolicy(Workspace workspace, VideoIndex index) {
    this.workspace = workspace;
    choice = workspace.conf().get(Settings.DECODER);
    format = HardwarePictures.hardwareFormat(index.decoderParameters(), index.facts().format());
    Gpu gpu =
        choice == DecoderChoice.SOFTWARE
            ? null
            : workspace.stream().map(GpuStream::gpu).orElse(null);
    boolean suitsKernels =
        choice == DecoderChoice.AUTO && index.decoderParameters().codecId() == AV_CODEC_ID_PRORES;
    obstacle =
        gpu == null
            ? null
            : (suitsKernels ? obstacleToKernels(index) : obstacleOn(gpu, index)).orElse(null);
    boolean usesDevice = gpu != null && obstacle == null;
    usesKernels = usesDevice && suitsKernels;
    engines = gpu != null && usesDevice && !suitsKernels ? EngineLoad.of(gpu) : null;
    // Where only NVDEC notices damage, the verdict would depend on which of the two got a GOP.
    sharesWithCores =
        engines != null
            && choice == DecoderChoice.AUTO
            && SoftwareDecoder.noticesDamage(index.decoderParameters());
  }

  /** Whether frames are decoded on the GPU, by NVDEC or by kernels. */
  boolean usesDevice() {
    return usesKernels || engines != null;
  }

  /** The NVDEC engines, if they can decode the format with which the stream begins. */
  Optional<EngineLoad> engines() {
    return Optional.ofNullable(engines);
  }

  /** Whether idle cores may take some of NVDEC's ranges. */
  boolean sharesWithCores() {
    return sharesWithCores;
  }

  /** Opens the decoder for a stream that {@link #usesDevice}. */
  PictureDecoder openOnDevice(ReadContext context, GpuStream stream) {
    return engines == null
        ? new ProresPictures(context, stream)
        : new HardwarePictures(context, engines.nvdec(), stream);
  }

  /** About the device memory of one NVDEC decoder for the stream. */
  long decoderBytes() {
    return engines == null ? 0 : engines.nvdec().decoderBytes(format);
  }

  /** Whether the user asked for NVDEC and nothing else. */
  boolean isHardwareOnly() {
    return choice == DecoderChoice.NVDEC;
  }

  /** Fails or counts a fallback, if the stream cannot have the decoder that was asked for. */
  void enforce(String file) {
    if (obstacle != null) {
      fallBack(file, ErrorCode.UNSUPPORTED_FORMAT, obstacle);
    } else if (engines == null && isHardwareOnly()) {
      fallBack(file, ErrorCode.NO_GPU, "this task has no GPU");
    }
  }

  /** Records a fallback to software, or throws if the user asked for NVDEC only. */
  void fallBack(String file, ErrorCode code, String reason) {
    if (isHardwareOnly()) {
      throw new FramesException(
          code,
          "%s is nvdec, but NVDEC cannot decode %s: %s."
              .formatted(Settings.DECODER.key(), file, reason));
    }
    if (!counted.getAndSet(true)) {
      workspace.counters().increment(Counter.DECODER_FALLBACKS);
    }
    if (LOGGED.find(reason).isEmpty()) {
      LOGGED.put(reason, true);
      LOG.warn("Decoding {} in software, and other files like it: {}.", file, reason);
    }
  }

  private Optional<String> obstacleOn(Gpu gpu, VideoIndex index) {
    return Nvdec.whyAbsent(gpu)
        .or(() -> Nvdec.of(gpu).orElseThrow().whyUnsupported(format))
        .or(() -> obstacleIn(index));
  }

  private Optional<String> obstacleToKernels(VideoIndex index) {
    long neededBytes = ProresPictures.deviceBytes(workspace, index.facts().format().sizeBytes());
    return neededBytes > workspace.mostReservable() / KERNELS_MEMORY_DIVISOR
        ? Optional.of(Settings.GPU_MEMORY.key() + " is too low to decode its frames on the GPU")
        : obstacleIn(index);
  }

  private static Optional<String> obstacleIn(VideoIndex index) {
    return index.gops().areFramesTraced()
        ? Optional.empty()
        : Optional.of("only FFmpeg's decoder can tell which frames it has");
  }
}
