package sparkframes.internal.decode;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.bitstream.Bitstream;
import sparkframes.internal.codec.SoftwareDecoder;
import sparkframes.internal.codec.SoftwarePicture;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.index.Gops;
import sparkframes.internal.index.PacketCursor;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.workspace.Counter;

/**
 * Decodes the ranges of one thread with the fastest decoder available. Where that decoder fails,
 * FFmpeg decodes the GOP again on a single thread, which shows whether the file is damaged or only
 * the fast decoder fell short.
 */
final class RangeDecoder implements Resource {
  private final ReadContext context;
  private final FrameSink sink;
  private final Gops gops;
  private final @Nullable GpuStream stream;
  private final Scope owned = new Scope();
  private final PacketCursor cursor;
  private final Bitstream bitstream;
  private @Nullable PictureDecoder hardware;
  private @Nullable SoftwarePictures software;

  /**
   * False after a range on spare cores. They are slower than NVDEC, so a task that kept them would
   * end long after the others.
   */
  private boolean mayUseCores = true;

  /** The next wanted frame of the current range; beyond the range, or -1, when that is done. */
  private int next;

  /** The first GOP that may be decoded: those before it have been given up as damaged. */
  private int firstSoundGop;

  /** With a GPU stream it decodes on the device; otherwise in software. */
  RangeDecoder(ReadContext context, FrameSink sink, @Nullable GpuStream stream) {
    this.context = context;
    this.sink = sink;
    this.gops = context.index().gops();
    this.stream = stream;
    bitstream = Bitstream.of(context.index().decoderParameters());
    cursor =
        owned.own(context.index().openCursor(owned.own(context.source().open(context.counters()))));
    owned.own(this::closeHardware);
    owned.own(this::closeSoftware);
  }

  void decode(DecodeRange range) {
    next = range.firstFrame();
    if (!gops.areFramesTraced()) {
      decodeByCounting(range);
      return;
    }
    if (stream != null) {
      tryOnSpareCores(range, stream);
    }
    while (isWithin(range)) {
      if (stream == null) {
        decodeInSoftware(range);
      } else {
        decodeInHardware(range, stream);
      }
    }
  }

  private void decodeInSoftware(DecodeRange range) {
    if (software == null) {
      software = new SoftwarePictures(context, SoftwarePictures.threadsFor(context));
    }
    boolean careful = software.blamesRightPacket();
    Optional<DecodeAttempt.Fault> fault = attempt(range, software);
    if (fault.isPresent()) {
      closeSoftware();
      if (careful) {
        skipPast(fault.get());
      } else {
        decodeGopCarefully(range);
      }
    }
  }

  private void decodeInHardware(DecodeRange range, GpuStream device) {
    DecoderPolicy policy = context.policy();
    Optional<DecodeAttempt.Fault> fault;
    try {
      fault = attemptOnDevice(range, device);
    } catch (FramesException e) {
      if (e.code() != ErrorCode.UNSUPPORTED_FORMAT && e.code() != ErrorCode.OUT_OF_MEMORY) {
        throw e;
      }
      closeHardware();
      policy.fallBack(context.source().name(), e.code(), e.sentence().replaceFirst("\\.$", ""));
      while (isWithin(range)) {
        decodeInSoftware(range);
      }
      closeSoftware();
      return;
    }
    if (fault.isPresent()) {
      closeHardware();
      // In some codecs FFmpeg turns a damaged picture into garbage without an error, so it cannot
      // overrule NVDEC's report of damage.
      boolean noSecondOpinion =
          fault.get().isInPicture()
              && !SoftwareDecoder.noticesDamage(context.index().decoderParameters());
      if (policy.isHardwareOnly() || noSecondOpinion) {
        skipPast(fault.get());
      } else {
        policy.fallBack(context.source().name(), ErrorCode.CORRUPT_INPUT, fault.get().cause());
        decodeGopCarefully(range);
      }
    }
  }

  /** A fault only leaves the rest to NVDEC, so the verdict on damage is the same without cores. */
  private void tryOnSpareCores(DecodeRange range, GpuStream device) {
    Optional<PictureDecoder> cores =
        mayUseCores ? SpareCorePictures.openIfItHelps(context, device, range) : Optional.empty();
    mayUseCores = cores.isEmpty();
    if (cores.isPresent()) {
      try (PictureDecoder decoder = cores.get()) {
        var unused = attempt(range, decoder);
      } catch (FramesException e) {
        // NVDEC takes the rest of the range, with less memory.
        if (e.code() != ErrorCode.OUT_OF_MEMORY) {
          throw e;
        }
      }
    }
  }

  private Optional<DecodeAttempt.Fault> attemptOnDevice(DecodeRange range, GpuStream device) {
    if (hardware == null) {
      hardware = context.policy().openOnDevice(context, device);
    }
    long pixels = new DecodeRange(next, range.lastFrame()).pixels(context.index());
    long start = System.nanoTime();
    Optional<DecodeAttempt.Fault> fault = attempt(range, hardware);
    context.policy().engines().ifPresent(it -> it.noteRange(pixels, System.nanoTime() - start));
    return fault;
  }

  private void decodeGopCarefully(DecodeRange range) {
    int end = gops.firstFrame(gops.containing(next) + 1);
    DecodeRange rest = new DecodeRange(next, Math.min(range.lastFrame(), end - 1));
    try (SoftwarePictures careful = new SoftwarePictures(context, 1)) {
      attempt(rest, careful).ifPresent(this::skipPast);
    }
  }

  private Optional<DecodeAttempt.Fault> attempt(DecodeRange range, PictureDecoder decoder) {
    DecodeRange rest = new DecodeRange(next, range.lastFrame());
    DecodeAttempt attempt =
        new DecodeAttempt(context, sink, trueStart(gops.containing(next)), rest, decoder);
    try (attempt) {
      return attempt.decode(cursor, bitstream);
    } finally {
      next = attempt.undeliveredFrame();
    }
  }

  /**
   * The nearest GOP, at or before this one, whose first packet really lets decoding start. The
   * index checked only a few of the keyframes that an MP4's sample table lists.
   */
  private int trueStart(int claimed) {
    int gop = claimed;
    while (gop > firstSoundGop && context.index().packets().arePlainRanges()) {
      Packet packet = cursor.read(gops.firstPacket(gop), gops.firstPacket(gop));
      if (bitstream.inspect(packet.bytes(), packet.sizeBytes()).isStart()) {
        break;
      }
      gop--;
    }
    return gop;
  }

  /** Reports the damage, and skips to the first GOP that does not depend on the faulty packet. */
  private void skipPast(DecodeAttempt.Fault fault) {
    int frame = gops.frameOf(fault.packet());
    int gop = firstSoundGop + 1;
    while (gop < gops.count()
        && gops.firstPacket(gop) <= fault.packet()
        && (frame < 0 || gops.firstFrame(gop) <= frame)) {
      gop++;
    }
    firstSoundGop = Math.min(gop, gops.count());
    int resume = gops.firstFrame(firstSoundGop);
    if (next < resume) {
      sink.damage(next, fault.cause());
      next = context.wanted().next(resume);
    }
  }

  /**
   * For a stream whose frames cannot be traced to packets: decodes from the beginning and counts
   * the frames. Errors are ignored here, because the index decoded the stream too and has recorded
   * its damage.
   */
  private void decodeByCounting(DecodeRange range) {
    SoftwarePictures decoder = owned.own(new SoftwarePictures(context, 1));
    int[] count = {0};
    Consumer<SoftwarePicture> pictures =
        picture -> {
          context.counters().increment(Counter.FRAMES_SOFTWARE);
          if (count[0]++ == next && isWithin(range)) {
            sink.frame(next, decoder.copy(picture));
            next = context.wanted().next(next + 1);
          }
        };
    int last = context.index().packets().count() - 1;
    for (int number = 0; number <= last && isWithin(range); number++) {
      sink.throwIfClosed();
      decoder.sendUntagged(cursor.read(number, last), pictures);
    }
    decoder.drainUntagged(pictures);
    if (isWithin(range)) {
      sink.damage(next, "it has fewer frames than when it was indexed");
    }
  }

  private boolean isWithin(DecodeRange range) {
    return next >= 0 && next <= range.lastFrame();
  }

  private void closeHardware() {
    PictureDecoder closing = hardware;
    hardware = null;
    if (closing != null) {
      closing.close();
    }
  }

  private void closeSoftware() {
    if (software != null) {
      software.close();
      software = null;
    }
  }

  @Override
  public void close() {
    owned.close();
  }
}
