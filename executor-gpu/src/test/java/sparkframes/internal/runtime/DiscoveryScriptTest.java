package sparkframes.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sparkframes.testing.Shared;

class DiscoveryScriptTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 |           | 0 1 2
          3 | 2,1       | 0 1
          3 | GPU-ab,-1 | 0
          3 | 0,5,1     | 0
          3 | ''        | ''
          0 | 0         | ''
          """)
  void listsTheOrdinalsThatCudaWillShow(
      int cards, String visible, String expected, @TempDir Path tools) throws IOException {
    Path fake = tools.resolve("nvidia-smi");
    Files.writeString(fake, "#!/bin/sh\n" + "echo 'GPU 0: Card (UUID: GPU-ab)'\n".repeat(cards));
    Files.setPosixFilePermissions(fake, PosixFilePermissions.fromString("rwx------"));
    ProcessBuilder script = new ProcessBuilder(Shared.repository() + "/bin/find-gpus");
    script.environment().put("PATH", tools + ":" + System.getenv("PATH"));
    script.environment().compute("CUDA_VISIBLE_DEVICES", (name, inherited) -> visible);

    String json = new String(script.start().getInputStream().readAllBytes(), UTF_8);
    assertThat(String.join(" ", ResourceInformation.parseJson(json).addresses()))
        .isEqualTo(expected);
  }
}
