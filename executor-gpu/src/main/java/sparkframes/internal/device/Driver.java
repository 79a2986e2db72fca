package sparkframes.internal.device;

import java.util.List;

/** Finds and opens the devices of this machine. Its methods throw {@link DeviceException}. */
public interface Driver {

  /** A card, as far as it is known without opening it. */
  record Card(String name, String uuid, String computeCapability, long totalBytes) {}

  /** The CUDA version that the driver supports, such as {@code 12.6}. */
  String version();

  /** The visible cards, by ordinal. */
  List<Card> cards();

  Device open(int ordinal);
}
