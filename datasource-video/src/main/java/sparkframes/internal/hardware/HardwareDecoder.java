package sparkframes.internal.hardware;

import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;

/**
 * Decodes packets in decode order and gives pictures in display order. It throws UNSUPPORTED_FORMAT
 * when the stream turns into one that it cannot take, OUT_OF_MEMORY when its surfaces do not fit,
 * and CORRUPT_INPUT when a packet is refused. After that it can only be closed.
 */
public interface HardwareDecoder extends Resource {

  /**
   * A cropped picture in FFmpeg's planar layout, written by work queued on the decoder's stream.
   * The receiver owns the pixels.
   *
   * @param concealed whether the engine reported an error in it
   */
  record Picture(
      long tag, int width, int height, PixelFormat pixelFormat, Buffer pixels, boolean concealed) {}

  /** Called from inside {@link #send} and {@link #drain}. */
  interface Output {
    /** Asked once for each picture in display order; one that is not wanted is never copied. */
    boolean wants(long tag);

    void accept(Picture picture);
  }

  /**
   * Feeds one packet from host memory: Annex B with its parameter sets for H.264 and HEVC.
   *
   * @param tag at least 0 and rising in display order; it comes back with the packet's picture
   */
  void send(long address, int sizeBytes, long tag);

  /** Gives all remaining pictures. The next packet must be one where decoding can start. */
  void drain();
}
