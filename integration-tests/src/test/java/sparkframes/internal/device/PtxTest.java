package sparkframes.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.runtime.GpuReport;
import sparkframes.testing.Shared;

class PtxTest {
  private static final Pattern ENTRY = Pattern.compile("\\.entry (\\w+)");
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^(\\.\\w+ )?\\.(version|target|func|global|const|shared) .*");

  @BeforeAll
  static void needsKernels() {
    assumeTrue(GpuReport.jarHasKernels(), "This build has no kernels.");
  }

  @Test
  void eachKernelComesAloneWithAllThatItsFileDeclares() throws IOException {
    List<String> modules = modules();
    assertThat(modules).isNotEmpty();
    for (String module : modules) {
      String file = IOUtils.resourceToString("/" + module + ".ptx", StandardCharsets.UTF_8);
      assertThat(entriesIn(file)).as(module).isNotEmpty();
      for (String entry : entriesIn(file)) {
        String alone = Ptx.of(new Kernel(module, entry));
        assertThat(entriesIn(alone)).containsExactly(entry);
        assertThat(declarationsIn(alone)).as(entry).isEqualTo(declarationsIn(file));
        assertThat(alone.replaceAll("//.*", "").strip().endsWith("}")).as(entry).isTrue();
      }
    }
  }

  @Test
  void anAbsentKernelIsNamed() {
    assertThatThrownBy(() -> Ptx.of(Kernel.of(Ptx.class, "probe", "pro")))
        .hasMessageContaining("probe.ptx has no kernel pro");
    assertThatThrownBy(() -> Ptx.of(Kernel.of(Ptx.class, "gone", "probe")))
        .hasMessageContaining("built without sparkframes/internal/device/gone.ptx");
  }

  private static List<String> modules() throws IOException {
    List<String> modules = new ArrayList<>();
    for (String module : List.of("executor-gpu", "datasource-video", "udfs")) {
      Path root = Shared.repository().resolve(module + "/src/main/java");
      try (Stream<Path> files = Files.walk(root)) {
        files
            .map(file -> root.relativize(file).toString())
            .filter(name -> name.endsWith(".cu"))
            .forEach(name -> modules.add(name.replace(".cu", "")));
      }
    }
    return modules;
  }

  private static List<String> entriesIn(String ptx) {
    return ENTRY.matcher(ptx).results().map(entry -> entry.group(1)).toList();
  }

  private static List<String> declarationsIn(String ptx) {
    return DECLARATION.matcher(ptx).results().map(line -> line.group()).toList();
  }
}
