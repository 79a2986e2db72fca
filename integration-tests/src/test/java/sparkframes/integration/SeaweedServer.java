package sparkframes.integration;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** SeaweedFS as an S3 server on loopback, with one bucket and one pair of keys. */
final class SeaweedServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String BUCKET = "videos";
  private static final String ACCESS_KEY = "test-access";
  private static final String SECRET_KEY = "test-secret";
  private static final List<String> SERVICES = List.of("master", "volume", "filer", "s3");

  private final Map<String, Integer> ports = freePorts();
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Path log;
  private final Process process;

  /** Skips the test where {@code weed} is not on the PATH. */
  SeaweedServer(Path folder) throws IOException {
    Optional<Path> weed =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .map(entry -> Path.of(entry, "weed"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(
        weed.isPresent(), "SeaweedFS (weed, in conda-forge's seaweedfs) is not on the PATH.");
    Path identities =
        Files.writeString(
            folder.resolve("s3.json"),
            """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}"""
                .formatted(ACCESS_KEY, SECRET_KEY));
    List<String> command =
        new ArrayList<>(
            List.of(
                weed.get().toString(),
                "server",
                "-s3",
                "-dir=" + folder,
                "-s3.config=" + identities,
                "-ip=" + HOST,
                "-ip.bind=" + HOST,
                "-s3.ip.bind=" + HOST,
                "-s3.port.iceberg=0",
                "-master.telemetry=false",
                "-master.electionTimeout=1s",
                "-master.volumeSizeLimitMB=64",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3.localSocket=" + folder.resolve("s3.sock")));
    ports.forEach((flag, port) -> command.add("-" + flag + "=" + port));
    log = folder.resolve("weed.log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  /** With static keys and a named endpoint and region, Hadoop asks nobody else for them. */
  Map<String, String> hadoopSettings() {
    return Map.of(
        "fs.s3a.endpoint", address("s3"),
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.connection.ssl.enabled", "false",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", ACCESS_KEY,
        "fs.s3a.secret.key", SECRET_KEY);
  }

  /** Stores a file, waiting for the server to start, and gives its {@code s3a://} path. */
  String put(Path file, String key) throws Exception {
    URI target =
        URI.create(address("filer"))
            .resolve(new URI(null, null, "/buckets/" + BUCKET + "/" + key, null).toASCIIString());
    HttpRequest upload =
        HttpRequest.newBuilder(target)
            .timeout(Duration.ofSeconds(30))
            .PUT(HttpRequest.BodyPublishers.ofFile(file))
            .build();
    HttpRequest status =
        HttpRequest.newBuilder(URI.create(address("s3") + "/status"))
            .timeout(Duration.ofSeconds(30))
            .build();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
    while (!succeeds(status) || !succeeds(upload)) {
      if (process.waitFor(200, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline) {
        throw new AssertionError("SeaweedFS did not take " + key + ":\n" + Files.readString(log));
      }
    }
    return "s3a://" + BUCKET + "/" + key;
  }

  private boolean succeeds(HttpRequest request) throws InterruptedException {
    try {
      return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() < 300;
    } catch (IOException notListeningYet) {
      return false;
    }
  }

  private String address(String service) {
    return "http://" + HOST + ":" + ports.get(service + ".port");
  }

  private static Map<String, Integer> freePorts() throws IOException {
    Map<String, Integer> ports = new HashMap<>();
    List<ServerSocket> held = new ArrayList<>();
    for (String service : SERVICES) {
      for (String flag : List.of(service + ".port", service + ".port.grpc")) {
        held.add(new ServerSocket(0, 1, InetAddress.getByName(HOST)));
        ports.put(flag, held.get(held.size() - 1).getLocalPort());
      }
    }
    for (ServerSocket socket : held) {
      socket.close();
    }
    return ports;
  }

  @Override
  public void close() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}
