package sparkframes.internal.frame;

import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;

/**
 * A picture in host or device memory. It owns its handle on the pixels, which nobody changes once
 * the frame has been handed on. Two open frames with equal {@link #key()}s are the same picture.
 */
public record Frame(FrameFormat format, Buffer pixels) implements Resource {

  /** Identifies a picture across the frames that share it. */
  public record Key(FrameFormat format, Buffer.Key pixels) {}

  public Frame {
    if (pixels.sizeBytes() != format.sizeBytes()) {
      throw new FramesException(
          ErrorCode.INVALID_FRAME,
          "A %s frame needs %d bytes of data, but has %d."
              .formatted(format, format.sizeBytes(), pixels.sizeBytes()));
    }
  }

  public boolean isOnDevice() {
    return pixels.isOnDevice();
  }

  /** Another owner of the same pixels, to be closed separately. */
  public Frame share() {
    return new Frame(format, pixels.share());
  }

  public Key key() {
    return new Key(format, pixels.key());
  }

  @Override
  public void close() {
    pixels.close();
  }
}
