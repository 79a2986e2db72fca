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
import sparkframes.internal.runtime.Counter;

/**
 * Decodes one lane's runs with the fastest decoder at hand. Where that one stumbles, the GOP is
 * decoded again by FFmpeg on one thread, which tells damage from a shortcoming of the decoder.
 */
final class RunDecoder implements Resource {
  private final Reading reading;
  private final Delivery delivery;
  private final Gops gops;
  private final @Nullable GpuStream stream;
  private final Scope owned = new Scope();
  private final PacketCursor cursor;
  private final Bitstream bitstream;
  private @Nullable HardwarePictures hardware;
  private @Nullable SoftwarePictures software;

  /** The next wanted frame of the current run; beyond the run, or -1, when that is done. */
  private int next;

  /** The first GOP that may be decoded: those before it have been given up as damaged. */
  private int firstSoundGop;

  /** With a stream it decodes in hardware. */
  RunDecoder(Reading reading, Delivery delivery, @Nullable GpuStream stream) {
    this.reading = reading;
    this.delivery = delivery;
    this.gops = reading.index().gops();
    this.stream = stream;
    bitstream = Bitstream.of(reading.index().decoderParameters());
    cursor =
        owned.own(reading.index().openCursor(owned.own(reading.source().open(reading.counters()))));
    owned.own(this::closeHardware);
    owned.own(this::closeSoftware);
  }

  void decode(Run run) {
    next = run.firstFrame();
    if (!gops.areFramesTraced()) {
      decodeByCounting(run);
      return;
    }
    while (isWithin(run)) {
      if (stream == null) {
        decodeInSoftware(run);
      } else {
        decodeInHardware(run, stream);
      }
    }
  }

  private void decodeInSoftware(Run run) {
    if (software == null) {
      software = new SoftwarePictures(reading, SoftwarePictures.threadsFor(reading));
    }
    boolean careful = software.blamesRightPacket();
    Optional<Pass.Fault> fault = pass(run, software);
    if (fault.isPresent()) {
      closeSoftware();
      if (careful) {
        skipPast(fault.get());
      } else {
        decodeGopCarefully(run);
      }
    }
  }

  private void decodeInHardware(Run run, GpuStream device) {
    DecoderPolicy policy = reading.policy();
    if (hardware == null) {
      hardware = new HardwarePictures(reading, policy.engines().orElseThrow().decoders(), device);
    }
    Optional<Pass.Fault> fault;
    try {
      fault = pass(run, hardware);
    } catch (FramesException e) {
      if (e.code() != ErrorCode.UNSUPPORTED_FORMAT && e.code() != ErrorCode.OUT_OF_MEMORY) {
        throw e;
      }
      closeHardware();
      policy.fallBack(reading.source().name(), e.code(), e.sentence().replaceFirst("\\.$", ""));
      while (isWithin(run)) {
        decodeInSoftware(run);
      }
      closeSoftware();
      return;
    }
    if (fault.isPresent()) {
      closeHardware();
      // Where FFmpeg would decode a broken picture without a word, the engine's word stands.
      boolean noSecondOpinion =
          fault.get().isInPicture()
              && !SoftwareDecoder.noticesDamage(reading.index().decoderParameters());
      if (policy.isHardwareOnly() || noSecondOpinion) {
        skipPast(fault.get());
      } else {
        policy.fallBack(reading.source().name(), ErrorCode.CORRUPT_INPUT, fault.get().cause());
        decodeGopCarefully(run);
      }
    }
  }

  private void decodeGopCarefully(Run run) {
    int end = gops.firstFrame(gops.containing(next) + 1);
    Run rest = new Run(next, Math.min(run.lastFrame(), end - 1));
    try (SoftwarePictures careful = new SoftwarePictures(reading, 1)) {
      pass(rest, careful).ifPresent(this::skipPast);
    }
  }

  private Optional<Pass.Fault> pass(Run run, PictureDecoder decoder) {
    Run rest = new Run(next, run.lastFrame());
    Pass pass = new Pass(reading, delivery, trueStart(gops.containing(next)), rest, decoder);
    try (pass) {
      return pass.decode(cursor, bitstream);
    } finally {
      next = pass.undeliveredFrame();
    }
  }

  /** An MP4's tables were only sampled, so each start is checked before it is relied on. */
  private int trueStart(int claimed) {
    int gop = claimed;
    while (gop > firstSoundGop && reading.index().packets().arePlainRanges()) {
      Packet packet = cursor.read(gops.firstPacket(gop), gops.firstPacket(gop));
      if (bitstream.inspect(packet.bytes(), packet.sizeBytes()).isStart()) {
        break;
      }
      gop--;
    }
    return gop;
  }

  /** Drops the frames up to the first start that does not lean on the faulty packet. */
  private void skipPast(Pass.Fault fault) {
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
      delivery.damage(next, fault.cause());
      next = reading.wanted().next(resume);
    }
  }

  /** The index has decoded such a stream once already, and knows its damage. */
  private void decodeByCounting(Run run) {
    SoftwarePictures decoder = owned.own(new SoftwarePictures(reading, 1));
    int[] count = {0};
    Consumer<SoftwarePicture> pictures =
        picture -> {
          reading.counters().increment(Counter.FRAMES_SOFTWARE);
          if (count[0]++ == next && isWithin(run)) {
            delivery.frame(next, decoder.copy(picture));
            next = reading.wanted().next(next + 1);
          }
        };
    int last = reading.index().packets().count() - 1;
    for (int number = 0; number <= last && isWithin(run); number++) {
      delivery.throwIfClosed();
      decoder.sendUntagged(cursor.read(number, last), pictures);
    }
    decoder.drainUntagged(pictures);
    if (isWithin(run)) {
      delivery.damage(next, "it has fewer frames than when it was indexed");
    }
  }

  private boolean isWithin(Run run) {
    return next >= 0 && next <= run.lastFrame();
  }

  private void closeHardware() {
    HardwarePictures closing = hardware;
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
