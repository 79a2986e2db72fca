package sparkframes.internal.hardware;

import java.util.Optional;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.runtime.Counters;

/** The video engines of one device. Tests put a stand-in behind this. */
public interface HardwareDecoders {
  /** Why the engines cannot give FFmpeg's bytes for such a stream; empty if they can. */
  Optional<String> whyUnsupported(HardwareFormat format);

  /** About how much device memory one decoder of this format takes. */
  long decoderBytes(HardwareFormat format);

  /**
   * How many engines the device has: the number of decoders that keeps it busy is about twice it.
   */
  int engineCount();

  /** Starts a decode that one thread drives, on a stream that only it uses. */
  HardwareDecoder open(
      HardwareFormat format, GpuStream stream, Counters counters, HardwareDecoder.Output output);
}
