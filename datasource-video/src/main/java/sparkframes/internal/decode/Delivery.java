package sparkframes.internal.decode;

import sparkframes.internal.frame.Frame;

/** Where a lane's decoding puts its results, in order. */
interface Delivery {
  /** Takes over the frame, also if it throws. It waits while the lane's queue is full. */
  void frame(int number, Frame frame);

  void damage(int frame, String cause);

  /** Throws once the reader has been closed. */
  void throwIfClosed();
}
