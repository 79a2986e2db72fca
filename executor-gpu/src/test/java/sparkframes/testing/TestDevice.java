package sparkframes.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/** Where a test runs. */
public enum TestDevice {
  CPU,
  EMULATED,
  CUDA;

  public Workspace open() {
    return open(FramesConf.DEFAULTS);
  }

  public Workspace open(FramesConf conf) {
    assumeTrue(this == CPU, "There is no such device.");
    return Workspaces.open(conf.with(Settings.DEVICE, setting()));
  }

  public Resource install() {
    assumeTrue(this == CPU, "There is no such device.");
    return () -> {};
  }

  /** The value of {@code spark.frames.device} that selects this device. */
  public String setting() {
    return this == CPU ? "cpu" : "gpu";
  }
}
