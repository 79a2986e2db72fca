package sparkframes.internal.device;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.device.DeviceException.Kind;

/** NVIDIA's driver. JCuda is loaded only after the driver's own library has been found. */
public final class CudaDriver implements Driver {
  private @Nullable NativeLibrary library;

  @Override
  public String version() {
    load();
    return CudaCalls.driverVersion();
  }

  @Override
  public List<Card> cards() {
    load();
    return CudaCalls.cards();
  }

  @Override
  public Device open(int ordinal) {
    return CudaDevice.open(ordinal, load());
  }

  private synchronized NativeLibrary load() {
    if (library == null) {
      NativeLibrary found = findDriver();
      try {
        loadJcuda();
      } catch (LinkageError e) {
        String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        throw new DeviceException(Kind.REFUSED, "JCuda does not load (" + reason + ")");
      }
      CudaCalls.initialize();
      library = found;
    }
    return library;
  }

  private static NativeLibrary findDriver() {
    if (!"Linux".equals(System.getProperty("os.name"))
        || !"amd64".equals(System.getProperty("os.arch"))) {
      throw new DeviceException(Kind.REFUSED, "GPUs are supported only on Linux x86-64");
    }
    try {
      return NativeLibrary.getInstance("libcuda.so.1");
    } catch (LinkageError e) {
      throw new DeviceException(Kind.REFUSED, "the NVIDIA driver (libcuda.so.1) is not installed");
    }
  }

  /** JCuda unpacks to a fixed path, where an executor could load another's half-written file. */
  private static void loadJcuda() {
    String name = "spark-frames-jcuda-" + System.getProperty("user.name") + ".lock";
    Path lock = Path.of(System.getProperty("java.io.tmpdir"), name);
    try (FileChannel file =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      file.lock();
      CudaCalls.loadBindings();
    } catch (IOException | OverlappingFileLockException e) {
      CudaCalls.loadBindings();
    }
  }
}
